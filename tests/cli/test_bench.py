import csv
import itertools
import math
from pathlib import Path
from unittest import mock

import pytest
from helpers import run
from oracles import FOUR, PAIR, flip_text

from flipfast.cli import main
from flipfast.kernels import bfs
from flipfast.tools.bench import take_sample

QUICK = "--seconds", 0.3
LIGHTS_OUT = "--game", "lights-out"
JOBS = [("file", "table"), ("solve", "bfs"), ("solve", "table"), ("solve", "linear")]


def whole_sample():
    """Let the sample be the whole input, however slow the machine is."""
    return mock.patch("flipfast.cli.bench.take_sample", lambda *arguments: take_sample(*arguments[:-1], math.inf))


def rows_of(text):
    return {(row["job"], row["method"], row["backend"]): row for row in csv.DictReader(text.splitlines())}


@pytest.mark.slow
def test_a_row_for_each_job_method_and_backend():
    Path("in.txt").write_text(flip_text(range(5000)))
    for source, stdin in ([], ""), (["in.txt"], ""), (["-"], PAIR * 400_000):
        status, out, _ = run("bench", *source, *QUICK, "--format", "csv", stdin=stdin)
        rows = rows_of(out)
        assert status == 0 and list(rows) == [
            (*job, each) for job, each in itertools.product(JOBS, ("native", "python"))
        ]
        for job in JOBS:
            native, pure = (float(rows[*job, each]["boards_per_second"]) for each in ("native", "python"))
            assert abs(float(rows[*job, "native"]["speedup"]) - native / pure) < 0.01 + native / pure / 100


@pytest.mark.parametrize(
    ("text", "flags", "reason"),
    [
        (PAIR * 400, (), None),
        (f"2\n{PAIR}" * 400, (), None),
        (PAIR, (), "it has too few boards"),
        ("⬜⬛⬛⬜\n" * 400, ("--symbols", "⬜⬛"), "its symbols are not ASCII"),
        ("1_/01\n" * 400, LIGHTS_OUT, "its boards have holes of their own"),
        ("[#.] (0,1) (0)\n" * 400, LIGHTS_OUT, "its boards have rules of their own"),
        ("10/01\n100/010/001\n" * 400, LIGHTS_OUT, "its boards differ in size"),
        (f"1\n{FOUR}".replace("\n", "\xa0\n") * 400, (), "only the Python parser"),
    ],
    ids=range(8),
)
def test_the_table_says_why_a_file_is_read_record_by_record(text, flags, reason, capfd):
    Path("in.txt").write_text(text, "utf-8")
    with whole_sample():
        assert main(["bench", "in.txt", "--seconds", "0.05", *flags]) == 0
    out = capfd.readouterr().out
    assert "1 thread" in out and ("record by record" in out) == bool(reason) and (reason or "") in out


def test_without_the_extension():
    status, out, err = run("bench", *QUICK, "--format", "csv", env={"FLIPFAST_BACKEND": "python"})
    assert status == 0 and {backend for *_, backend in rows_of(out)} == {"python"} and "extension" in err


def test_a_difference_exits_1(capfd):
    Path("in.txt").write_text(FOUR)
    with mock.patch.object(bfs.Search, "presses_to", return_value=1):
        assert main(["bench", "in.txt", "--seconds", "0.2"]) == 1
    assert "answers differ" in capfd.readouterr().err


def test_damaged_input_is_refused(capfd):
    Path("in.txt").write_text(FOUR + "bwqw\n")
    with whole_sample():
        assert main(["bench", "in.txt", "--seconds", "0.05"]) == 2
    assert capfd.readouterr().err == "in.txt:5:3: expected 'b' or 'w', found 'q'\n"


def test_refusals():
    assert (
        run("bench", "-", *QUICK)[0] == run("bench", "--seconds", 0)[0] == run("bench", "--game", "lights-out")[0] == 2
    )


def test_a_board_past_the_limits_of_pure_python_gets_the_other_rows():
    rules = "--game", "lights-out", "--size", 1, "--states", 3, "--buttons", "(0)" * 12
    status, out, err = run("bench", "-", *QUICK, *rules, "--format", "csv", stdin="1/\n")
    assert status == 0 and {backend for *_, backend in rows_of(out)} == {"native"} and "left out" in err
