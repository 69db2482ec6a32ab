"""Any open file can be a source or a destination, whatever wraps it."""

import codecs
import gzip
import io
import os
import tarfile
import tempfile
from pathlib import Path
from types import SimpleNamespace

import pytest

from flipfast import BoardError, FlipfastError, solve_file
from flipfast.files.source import Input, open_source

ONE = "1100/1000/0000/0000\n"
LABEL = {"set_fields": {"par": "distance"}}


class Proxy:
    """Passes everything on, and has an encoding even if it is binary, as the lazy files of Click do."""

    encoding = None

    def __init__(self, file):
        self._file = file

    def __getattr__(self, name):
        return getattr(self._file, name)


def solved(source, **options):
    solve_file(source, out := io.BytesIO(), **options)
    return out.getvalue().decode()


@pytest.mark.parametrize("mode", ["b", "t"])
def test_a_wrapper_is_asked_what_it_holds(mode):
    Path("in.txt").write_text(ONE)
    with open("in.txt", f"r{mode}") as source, open("out.txt", f"w{mode}") as dest:
        solve_file(Proxy(source), Proxy(dest))
    assert Path("out.txt").read_text() == "1\n"


def test_a_file_that_takes_anything_gets_bytes_unless_it_says_that_it_is_text():
    parts, texts = [], []

    class Log(io.TextIOBase):
        write = staticmethod(texts.append)

    solve_file(io.StringIO(ONE), SimpleNamespace(write=parts.append))
    solve_file(SimpleNamespace(read=io.BytesIO(ONE.encode()).read1), Log())
    assert b"".join(parts) == b"1\n" and "".join(texts) == "1\n"


@pytest.mark.parametrize("encoding", ["cp949", "gbk", "big5", "shift_jis", "iso2022_jp", "utf-16", "utf-8"])
@pytest.mark.parametrize(
    "wrap",
    [
        lambda file, encoding: codecs.getwriter(encoding)(file),
        lambda file, encoding: codecs.StreamReaderWriter(file, *codecs.lookup(encoding)[2:]),
        lambda file, encoding: SimpleNamespace(write=codecs.getwriter(encoding)(file).write),
    ],
    ids=["getwriter", "reader and writer", "a wrapper"],
)
def test_a_writer_of_the_codecs_module_gets_text(wrap, encoding):
    solve_file(io.StringIO(ONE), wrap(out := io.BytesIO(), encoding))
    assert out.getvalue() == "1\n".encode(encoding)


@pytest.mark.parametrize("encoding", ["utf-8", None])
def test_a_file_that_takes_anything_and_has_an_encoding_gets_only_text(encoding):
    """tqdm's wrapper of standard output is such a file."""
    parts = []
    solve_file(io.StringIO(ONE), SimpleNamespace(write=parts.append, encoding=encoding))
    assert "".join(parts) == "1\n"


def test_a_wrapper_around_a_file_that_is_never_a_terminal():
    Path("in.txt").write_text(ONE)
    with tarfile.open("a.tar", "w") as archive:
        archive.add("in.txt")
    with tarfile.open("a.tar") as archive:
        assert solved(io.TextIOWrapper(archive.extractfile("in.txt"))) == "1\n"
    parts = []
    solve_file("in.txt", SimpleNamespace(write=parts.append, isatty=lambda: parts.isatty()))
    assert b"".join(parts) == b"1\n"


def test_a_wrapper_that_only_passes_reads_on_keeps_the_fast_path():
    with tempfile.NamedTemporaryFile() as file:
        file.write(ONE.encode())
        for wrapped in file, Proxy(file.file):
            file.seek(0)
            with open_source(Input(wrapped)) as source:
                assert source.is_plain_file


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    "wrap",
    [
        lambda file, encoding: codecs.getreader(encoding)(file),
        lambda file, encoding: codecs.StreamReaderWriter(file, *codecs.lookup(encoding)[2:]),  # as codecs.open gives
        lambda file, encoding: codecs.EncodedFile(file, "utf-8", encoding),
    ],
    ids=["getreader", "open", "EncodedFile"],
)
def test_a_file_that_is_decoded_is_never_measured(wrap, encoding):
    Path("in.txt").write_text(f"# {'é' * 20}\n" + ONE * 20_000, encoding)
    with open("in.txt", "rb") as file:
        assert solved(wrap(file, encoding)) == "1\n" * 20_000


@pytest.mark.parametrize("stored", ["utf-8-sig", "utf-16"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le"])
@pytest.mark.parametrize("wrap", [io.TextIOWrapper, lambda file, encoding: codecs.getwriter(encoding)(file)])
def test_a_labelled_table_has_one_byte_order_mark(wrap, encoding, stored):
    dest = wrap(out := io.BytesIO(), encoding)
    solve_file(io.BytesIO(f"board\n{ONE}".encode(stored)), dest, **LABEL)
    text = out.getvalue().decode("utf-8" if "8" in encoding else "utf-16-le")
    assert text.split() == ["\ufeffboard,par", f"{ONE.strip()},1"]


@pytest.mark.parametrize("wrap", [io.TextIOWrapper, lambda file, encoding: codecs.getwriter(encoding)(file)])
def test_an_encoding_that_has_no_byte_order_mark_gets_none(wrap):
    dest = wrap(out := io.BytesIO(), "cp1252")
    solve_file(io.BytesIO(f"name,board\nCafé,{ONE}".encode("utf-8-sig")), dest, **LABEL)
    assert out.getvalue().decode("cp1252").split() == ["name,board,par", f"Café,{ONE.strip()},1"]


@pytest.mark.parametrize("start", ["", "board\n", "My levels\n", '{"levels": [\n'])
def test_a_decoding_error_names_no_wrong_line(start):
    Path("in.txt").write_bytes((start + ONE * 20_000).encode() + b"# \xe9\n")
    with open("in.txt", encoding="utf-8") as source, pytest.raises(BoardError, match="pass its path") as caught:
        solved(source)
    assert (caught.value.source, caught.value.line) == ("in.txt", None)


def test_an_error_that_a_look_ahead_meets_is_not_lost():
    """A title is compared with the board below it, and that trial passes over any error."""
    with pytest.raises(BoardError, match="cut off"):
        solved(io.BytesIO(gzip.compress(b"Level 1\n\n\n")[:-8]))


@pytest.mark.skipif(os.name != "posix", reason="needs non-blocking pipes")
@pytest.mark.parametrize("wrap", [io.TextIOWrapper, codecs.getwriter("utf-8")])
def test_a_non_blocking_pipe_in_text_mode_is_refused(wrap):
    reading, writing = os.pipe()
    os.write(writing, ONE.encode())
    for end in reading, writing:
        os.set_blocking(end, False)
    with open(reading) as source, wrap(open(writing, "wb", 0)) as dest:
        with pytest.raises(FlipfastError, match="non-blocking"):
            solved(source)
        with pytest.raises(FlipfastError, match="non-blocking"):
            solve_file(io.StringIO(ONE), dest)
