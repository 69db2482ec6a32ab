"""Hostile input gets a clear refusal, under a cap on memory and processor time."""

import gzip
import sys
from pathlib import Path

import pytest
from helpers import run
from oracles import PAIR

resource = pytest.importorskip("resource")
pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs RLIMIT_DATA")


def refusal(*arguments, megabytes=400, **options):
    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (megabytes << 20, megabytes << 20))
        resource.setrlimit(resource.RLIMIT_CPU, (20, 20))

    status, out, err = run(*arguments, "--threads", 2, preexec_fn=cap, **options)
    assert (status, out) == (2, "") and len(err) < 400
    return err


def archive(start, filler, megabytes):
    return gzip.compress(start) + gzip.compress(filler * ((1 << 20) // len(filler))) * megabytes


def test_a_gigabyte_line():
    with open("line.txt", "wb") as file:
        file.truncate(1 << 30)
    assert refusal("line.txt") == "line.txt:1: this line is longer than the limit of 64 MiB\n"


@pytest.mark.parametrize("start", [b"", b"id,board\n", b'{"board": "', b"# "])
def test_an_archive_of_one_endless_line(start):
    assert "64 MiB" in refusal(stdin=archive(start, b"b", 8000))


@pytest.mark.slow
def test_a_quote_that_never_closes():
    assert "quote" in refusal(stdin=archive(b'id,board\n1,"', b"b" * 63 + b"\n", 8000), megabytes=900)


@pytest.mark.parametrize("start", [b"[\n{},", b"[{}"])
@pytest.mark.slow
def test_an_endless_json_array(start):
    assert "256 MiB" in refusal(stdin=archive(start, b" " * 63 + b"\n"[: b"\n" in start], 8000), megabytes=900)


@pytest.mark.parametrize("filler", [b"1", b"1 ", b"11 ", b"1/", b"[1],", b"Title "])
@pytest.mark.slow
def test_the_longest_lines_that_are_read(filler):
    assert refusal("--game", "lights-out", stdin=archive(b"", filler, 60), megabytes=900).startswith("<stdin>:1:")


@pytest.mark.parametrize("text", ["[" * 100_000, '{"a":' * 100_000, '[{"board":' + "[" * 100_000], ids=len)
def test_deep_nesting(text):
    assert "nested more than 32 deep" in refusal(stdin=text)


@pytest.mark.parametrize("count", [10**30, 10**30 + 7, "9" * 5000], ids=["0 and 1", "other digits", "5000 digits"])
def test_a_huge_count(count):
    assert ":1: " in refusal(stdin=f"{count}\n{PAIR}") and "count" in refusal("--goal", "off", stdin=f"{count}\n{PAIR}")


@pytest.mark.parametrize("size", ["1000000000 1000000000", "999999999 4"])
@pytest.mark.parametrize("flags", [(), ("--game", "lights-out")])
def test_a_huge_size(size, flags):
    Path("in.txt").write_text(f"{size}\n{PAIR}")
    assert "in.txt:1: a board is at most 16384x16384" in refusal("in.txt", *flags)
