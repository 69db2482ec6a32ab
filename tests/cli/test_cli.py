import os
import shutil
import subprocess
import sys
import zlib
from pathlib import Path

import pytest
from helpers import COMMAND, run
from oracles import ANSWERS, FOUR, NONE, PAIR

import flipfast

LIT = "11111\n" * 5


def test_the_judges_samples(kernel):
    assert run(stdin="bwwb bbwb bwwb bwww") == (0, "4\n", "")
    assert run("solve", "--method", "bfs", "-", stdin="bwbw wwww bbwb bwwb\n") == (0, "Impossible\n", "")


def test_files_are_numbered_through():
    Path("a.txt").write_text("2\n" + PAIR)
    Path("-b.txt").write_text(NONE.upper())
    assert run("a.txt", "--template", "{index}:{distance}", "-", "./-b.txt", "--impossible", "-1", stdin=FOUR)[1] == (
        "1:4\n2:-1\n3:4\n4:-1\n"
    )
    assert run("--", "-b.txt")[1] == "Impossible\n"


def test_answers_come_before_the_error():
    Path("in.txt").write_text(FOUR + "bwbw\nwwww\nbbxb\n")
    assert run("in.txt") == (2, "4\n", "in.txt:7:3: expected 'b' or 'w', found 'x'\n")
    status, out, err = run("--keep-going", stdin=FOUR + "N/A\n" + NONE)
    assert (status, out) == (2, "4\nInvalid\nImpossible\n") and err.startswith("<stdin>:5:1: ")


def test_a_limit_comes_in_its_turn():
    status, out, err = run("--game", "lights-out", "--max-nullity", 1, stdin="00000\n" * 5 + LIT)
    assert (status, out) == (2, "0\n") and err.startswith("<stdin>:6: ") and "--any" in err


def test_any_is_marked():
    flags = "--game", "lights-out", "--max-nullity", 1, "--any"
    assert "1 answer not proven optimal" in run(*flags, stdin=LIT)[2]
    assert run(*flags, "--format", "csv", stdin=LIT * 300)[1].count(",feasible,") == 300
    assert "not proven optimal" in run("show", "-", *flags, stdin=LIT)[1]
    assert "not proven optimal" in run("stats", *flags, stdin=LIT)[2]


@pytest.mark.parametrize(
    ("flags", "board", "answer"),
    [
        ("--size 4 --pattern plus", FOUR, "4"),
        ("--game flip --size 5", LIT, "0"),
        ("--game lights-out", LIT, "15"),
        ("--goal on", LIT, "0"),
        ("--goal 010111010 --size 3", "000000000", "1"),
        ("--goal .#./###/.#. --symbols .#", ".../.../...", "1"),
        ("--goal off --symbols -+ --pattern square", "+++/+++/+++", "1"),
        ("--goal off --wrap --size 1x4", "1101", "1"),
    ],
)
def test_rules(flags, board, answer):
    assert run(*flags.split(), stdin=board) == (0, answer + "\n", "")


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ("--size 5", "--goal"),
        ("--wrap", "--game"),
        ("--size 0 --goal off", "ROWSxCOLS"),
        ("--size 1000000000 --goal off", "16384"),
        ("--goal dark", "either, off, on or a grid"),
        ("--threads 0", "--threads"),
        ("--form moves", "unrecognized"),
        ("--format csv --template x", "not both"),
        ("stats -o out.npy", "writes text"),
        ("--quiet stats", "the command comes first"),
        ("generate many", "whole number"),
    ],
)
def test_bad_flags(flags, words):
    status, out, err = run(*flags.split(), stdin=PAIR)
    assert (status, out) == (2, "") and words in err


def test_notes_time_and_version(kernel):
    assert "skipped the title 'Round two'" in run(stdin="Round two\n" + PAIR)[2]
    status, out, err = run("--quiet", "--time", "--threads", 3, stdin="Round two\n" + PAIR)
    names = f"backend {kernel.backend}, kernel {kernel.name}"
    assert (status, out) == (0, ANSWERS) and err.startswith(f"2 boards, method table, {names}, threads 3, ")
    for command in ([], ["generate"]):
        assert run(*command, "--version")[1] == f"flipfast {flipfast.__version__} ({names})\n"


def test_a_file_name_cannot_reach_the_terminal_raw():
    assert run("no\x1b[2Jwhere")[2].startswith("no\\x1b[2Jwhere: ")


def test_a_bare_checkout_needs_only_the_standard_library():
    shutil.copytree(Path(flipfast.__file__).parent, "flipfast", ignore=shutil.ignore_patterns("*.so", "*.pyd"))

    def bare(*flags):
        done = subprocess.run(
            [sys.executable, "-S", "-m", "flipfast", *flags], input=PAIR, capture_output=True, text=True
        )
        return done.returncode, done.stdout + done.stderr

    assert bare() == (0, ANSWERS) and "backend python" in bare("--version")[1]
    Path("flipfast/kernels/native.pyx").unlink(missing_ok=True)  # An install made with no compiler looks like this.
    status, message = bare("--backend", "native")
    assert status == 2 and "C compiler" in message and "source folder" not in message + bare("--version")[1]
    Path("flipfast/kernels/native.pyx").touch()
    for flags in ["--version"], ["--backend", "native"], ["bench", "-", "--seconds", "0.1"]:
        assert f"whose extension is not built: run `pip install -e .` in {Path.cwd()}" in bare(*flags)[1]
    status, message = bare("show", "-")
    assert status == 2 and "rich" in message and "Traceback" not in message


@pytest.mark.parametrize("boards", [[], ["in.txt"]], ids=["pipe", "file"])
def test_a_small_4x4_job_loads_only_what_it_uses(boards):
    Path("in.txt").write_text(PAIR * 50)
    # What argparse imports for itself differs between Pythons, so it is loaded first.
    script = (
        "import argparse, sys; argparse.ArgumentParser().add_argument('x'); old = {*sys.modules};"
        "from flipfast.cli import main; main(); print(*{*sys.modules} - old)"
    )
    command = [sys.executable, "-P", "-c", script, *boards]
    out = subprocess.run(command, input=PAIR * 50, capture_output=True, text=True).stdout
    assert out.startswith(ANSWERS * 50)
    assert not {"numpy", "rich", "xopen", "pyarrow", "isal", "json", "csv", "threading"} & {*out.split()}
    unused = ["engines.algebra", "readers.tables", "readers.arrays", "tools", "solver", "core.pool"]
    unused += ["readers.text.recovery", "parsing.buttons", "core.symmetry"]
    assert not {f"flipfast.{name}" for name in unused} & {*out.split()}


@pytest.mark.parametrize(
    "talk",
    [
        [(FOUR, "4"), (NONE + "\n", "Impossible"), (FOUR + "bw", "4"), (NONE[2:], "Impossible")],
        [(FOUR.replace("\n", "    \r\n"), "4")] * 5 + [(NONE, "Impossible")],
        [("id,board\n1," + FOUR.replace("\n", "/") + "\n", "4"), ("2," + "w" * 16 + "\n", "0")],
        [('{"board": "wwwwwwwwwwwwwwww"}\n', "0")] * 2,
    ],
)
@pytest.mark.skipif(os.name != "posix", reason="waits on a pipe")
def test_a_pipe_is_answered_before_the_next_wait(talk):
    import select

    with subprocess.Popen(COMMAND, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0) as process:
        for question, answer in talk:
            process.stdin.write(question.encode())
            assert (
                select.select([process.stdout], [], [], 30)[0] and process.stdout.readline() == f"{answer}\n".encode()
            )
        process.stdin.close()
        assert process.wait() == 0


@pytest.mark.skipif(os.name != "posix", reason="waits on a pipe")
def test_live_input_gets_an_answer_or_a_reason():
    import select

    packer = zlib.compressobj(wbits=31)
    gzipped = packer.compress(FOUR.encode()) + packer.flush(zlib.Z_SYNC_FLUSH)
    for question, stream, start in [
        (gzipped, "stdout", b"4\n"),
        (b"1100100000000000\n", "stdout", b"1\n"),
        (b"1100\n1000\n0000\n0000\n", "stderr", b"note: <stdin>:1: this could be the number of boards"),
    ]:
        pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
        with subprocess.Popen(COMMAND, bufsize=0, **pipes) as process:
            process.stdin.write(question)
            answer = getattr(process, stream)
            assert select.select([answer], [], [], 30)[0] and answer.readline().startswith(start)
            process.kill()


def test_values_that_look_like_flags():
    for flags in ["--impossible", "--"], ["--impossible=--"], ["--impossible", "--", "--", "-"]:
        assert run(*flags, stdin=NONE)[1] == "--\n"


def test_info():
    assert run("info")[1] == "cells\t16\nbuttons\t16\nstates\t2\nnullity\t4\nsolutions\t16\n"
    assert run("info", "--game", "lights-out", "--size", "1x2", "--quiet-patterns")[1] == "11/\n"
    assert "nullity\t8192\n" in run("info", "--game", "lights-out", "--size", 10239)[1]
