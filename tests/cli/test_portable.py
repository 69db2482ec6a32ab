"""The jobs that differ most between operating systems. These tests use nothing that Windows lacks."""

import os
import subprocess
from pathlib import Path
from unittest import mock

import numpy as np
import pytest
from helpers import COMMAND, chunks_of, run
from oracles import ANSWERS, PAIR, flip_answers, flip_text

from flipfast import Solver, distances


@pytest.mark.parametrize("backend", ["native", "python"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n"], ids=["LF", "CRLF"])
def test_the_main_job(backend, line_end):
    Path("in.txt").write_bytes(flip_text(range(65536), line_end).encode())
    expected = 0, flip_answers(range(65536)), ""
    assert run("in.txt", "--backend", backend) == expected
    assert run("--backend", backend, stdin=Path("in.txt").read_bytes()) == expected


def test_a_folder_with_a_suffix():
    Path("judge").mkdir()
    for name in "1.in", "2.in":
        Path("judge", name).write_text(PAIR)
    pattern = os.path.join("judge", "*.in")
    assert run(pattern, "--suffix", ".out") == run(pattern, "--suffix", ".out") == (0, "", "")
    assert Path("judge/2.out").read_bytes() == ANSWERS.encode()
    assert run("check", pattern, "--suffix", ".out") == (0, "", "4 checked, 0 wrong\n")


def test_set_in_place():
    Path("t.csv").write_bytes(b"board\r\n" + b"bwwbbbwbbwwbbwww\r\n" * 20000)
    assert run("t.csv", "--set", "par=distance", "-o", "t.csv") == (0, "", "")
    assert Path("t.csv").read_bytes() == b"board,par\r\n" + b"bwwbbbwbbwwbbwww,4\r\n" * 20000
    assert os.listdir() == ["t.csv"]


@pytest.mark.parametrize("argument", ["in.txt", "--help", "--version"])
def test_a_closed_pipe_ends_the_command_in_silence(argument):
    Path("in.txt").write_text(PAIR)
    reader, writer = os.pipe()
    os.close(reader)
    buffered = {key: value for key, value in os.environ.items() if key != "PYTHONUNBUFFERED"}
    done = subprocess.run([*COMMAND, argument], stdout=writer, stderr=subprocess.PIPE, env=buffered)
    os.close(writer)
    assert (done.returncode, done.stderr) == (141, b"")


def test_files_are_read_in_place_without_pread(monkeypatch):
    monkeypatch.delattr(os, "pread", raising=False)
    boards = range(3000)
    Path("in.txt").write_text("".join(f"level {n}\n{flip_text([n])}" for n in boards))
    with chunks_of(1000):
        Solver(threads=3).solve_file("in.txt", "out.txt", names=True)
    assert Path("out.txt").read_text() == flip_answers(boards)

    np.save("in.npy", np.zeros((2, 4, 4), "u1"))
    with mock.patch("tempfile.TemporaryFile", side_effect=AssertionError("the file was copied")):
        assert distances(Path("in.npy")).tolist() == [0, 0]
