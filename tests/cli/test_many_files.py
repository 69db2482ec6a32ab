"""Patterns, --suffix and {file}."""

import gzip
import subprocess
import sys
from pathlib import Path

import pytest
from helpers import run
from oracles import FOUR, PAIR, flip_answers, flip_text

ANSWERS = "4\nImpossible\n"


@pytest.fixture(autouse=True)
def judge(scratch_folder):
    Path("judge/sub").mkdir(parents=True)
    Path("judge/a.in").write_text(PAIR)
    Path("judge/b.1.in").write_text(flip_text([0]))
    Path("judge/c.in.gz").write_bytes(gzip.compress(PAIR.encode()))


def written(pattern):
    return {path.name: path.read_text() for path in Path().glob(pattern)}


@pytest.mark.parametrize("suffix", [".out", "out"])
def test_each_input_gets_an_answer_file(suffix):
    assert run("judge/*", "--suffix", suffix) == (0, "", "")
    assert written("judge/*.out") == {"a.out": ANSWERS, "b.1.out": "0\n", "c.out": ANSWERS}


def test_a_folder_is_made_and_the_suffix_chooses_the_format():
    assert run("judge/*.in", "--suffix", "-answers.csv", "-o", "new/deep")[0] == 0
    tables = written("new/deep/*")
    assert [tables[name].splitlines()[1][:2] for name in ("a-answers.csv", "b.1-answers.csv")] == ["1,", "1,"]


def test_each_table_is_written_back():
    Path("x.csv").write_text("board\nbwwbbbwbbwwbbwww\n")
    assert run("*.csv", "--set", "distance", "--suffix", ".csv", "-o", "out")[0] == 0
    assert written("out/*") == {"x.csv": "board,distance\nbwwbbbwbbwwbbwww,4\n"}


def test_a_bad_file_keeps_its_old_answers_and_the_others_go_on():
    Path("judge/a.in").write_text(PAIR + "bwqb\n")
    Path("judge/a.out").write_text("old")
    status, _, errors = run("judge/a.in", "judge/gone.in", "judge/b.1.in", "--suffix", ".out")
    assert status == 2 and "a.in:9:3" in errors and "gone.in: No such file" in errors
    assert written("judge/*.out") == {"a.out": "old", "b.1.out": "0\n"}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["judge/*.in", "--suffix", ".in"], "it is an input"),
        (["judge/b.1.in", "judge/a.in", "judge/../judge/a.in", "--suffix", ".out"], "of both"),
        (["--suffix", ".out"], "named files"),
        (["judge/a.in", "--suffix", "/x.out"], "the end of a file's name"),
        (["judge/*.in", "--suffix", ".out", "--format", "csv", "--template", "x"], "not both"),
        (["judge"], "*.in"),
        (["judge/*.txt"], "judge/*.txt: no file"),
    ],
)
def test_refusals_come_once_and_before_anything_is_written(arguments, message):
    status, output, errors = run(*arguments)
    assert (status, output, errors.count("\n")) == (2, "", 1) and message in errors
    assert not written("**/*.out") and Path("judge/a.in").read_text() == PAIR


def test_a_file_whose_name_looks_like_a_pattern_is_itself():
    Path("[a].in").write_text(PAIR)
    assert run("[a].in")[1] == ANSWERS
    assert run("stats", "**/[ab]*.in")[1] == "0\t1\n4\t1\nImpossible\t1\n"


@pytest.mark.parametrize("backend", ["native", "python"])
def test_the_field_file(backend):
    for name in "xy":
        Path(name).write_text(flip_text(range(600)))
    output = run("x", "y", "-", "--template", "{file} {distance}", "--backend", backend, stdin=PAIR)[1]
    expected = [f"{name} {answer}" for name in "xy" for answer in flip_answers(range(600)).split()]
    assert output.splitlines() == [*expected, "<stdin> 4", "<stdin> Impossible"]


def test_check_each():
    run("judge/*", "--suffix", ".out")
    assert run("check", "judge/*.in*", "--suffix", ".out") == (0, "", "5 checked, 0 wrong\n")
    Path("judge/a.out").write_text("5\nImpossible\n")
    Path("judge/c.out").unlink()
    status, output, errors = run("check", "judge/*.in*", "--suffix", ".out")
    assert [line.split(": ")[1:3] for line in output.splitlines()] == [
        ["board 1", "not-optimal"],
        ["missing", f"there is no answer file {Path('judge/c.out')}"],
    ]
    assert (status, errors.splitlines()[-1]) == (1, "3 checked, 1 wrong, 1 answer file missing")
    Path("judge/b.1.in").write_text("bwqb\n")
    status, _, errors = run("check", "judge/*.in", "--suffix", ".out")
    assert status == 2 and errors.endswith("2 checked, 1 wrong, 1 bad file\n")


def test_the_pattern_for_a_folder_matches_its_files():
    Path("run[1]").mkdir()
    Path("run[1]/a.in").write_text(FOUR)
    assert run(run("run[1]")[2].split()[-1])[:2] == (0, "4\n")


@pytest.mark.parametrize("stop", ["SystemExit(143)", "KeyboardInterrupt"])
def test_a_signal_before_the_clean_up_leaves_no_temporary_file(stop):
    Path("a.in").write_text(FOUR)
    script = (
        "from flipfast.cli import script; from flipfast.files.sink import Sink\n"
        f"def interrupted(*_): raise {stop}\n"
        "Sink.__exit__ = interrupted; script()"
    )
    assert subprocess.run([sys.executable, "-Pc", script, "a.in", "--suffix", ".out"]).returncode != 0
    assert sorted(path.name for path in Path().iterdir()) == ["a.in", "judge"]
