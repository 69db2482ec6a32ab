from pathlib import Path
from unittest import mock

import pytest
from helpers import answers, run
from oracles import FOUR, NONE, PAIR, brute_force, flip_text

from flipfast.cli import main
from flipfast.tools.check.templates import TemplateClaims

ONE = "bbww\nbwww\nwwww\nwwww\n"


def check(boards, claims, *flags):
    Path("boards.txt").write_text(boards)
    return run("check", "boards.txt", "-", *flags, stdin=claims)


def test_every_verdict():
    status, out, err = check(FOUR * 5 + NONE * 2 + ONE, "4\n6\n3\n-1\nfour\n2\nIMPOSSIBLE\n")
    assert (status, err.splitlines()[-1]) == (1, "8 checked, 6 wrong")
    assert out.splitlines() == [
        "boards.txt: board 2: not-optimal: claimed 6, optimal 4",
        "boards.txt: board 3: too-low: claimed 3, optimal 4",
        "boards.txt: board 4: solvable: claimed impossible, optimal 4",
        "boards.txt: board 5: malformed: expected a whole number, in 'four'",
        "boards.txt: board 6: unsolvable: claimed 2, but the board is impossible",
        "boards.txt: board 8: missing: no answer",
    ]
    assert check(FOUR, "\ufeff4 \r\n\r\n7\r\n")[:2] == (1, "boards.txt: board 2: extra: no board for the answer '7'\n")


@pytest.mark.parametrize(
    ("format", "claim", "verdict"),
    [
        ("moves", "1 r1c1", None),
        ("moves", "R1C1", None),
        ("moves", "[[0, 0]]", None),
        ("moves", "r1c1, r2c2, r2c2", "not-optimal"),
        ("moves", "1 r1c2", "does-not-solve"),
        ("moves", "0", "does-not-solve"),
        ("moves", "2 r1c1", "malformed"),
        ("moves", "r5c1", "malformed"),
        ("moves", "r0c1", "malformed"),
        ("cells", "0", None),
        ("cells", "[5, 0, 5]", "not-optimal"),
        ("cells", "16", "malformed"),
        ("presses", "1000/0000/0000/0000", None),
        ("presses", "0100/0000/0000/0000", "does-not-solve"),
        ("presses", "10/00", "malformed"),
    ],
)
def test_moves_are_replayed(format, claim, verdict):
    status, out, _ = check(ONE, claim, "--format", format)
    assert (status, out.split(": ")[2:3]) == ((1, [verdict]) if verdict else (0, []))
    if verdict == "not-optimal":
        assert check(ONE, claim, "--format", format, "--any")[:2] == (0, "")


@pytest.mark.parametrize(
    ("claims", "wrong"),
    [
        ("1000\n0000\n0000\n0000\n-1\n10\n00\n", []),
        ("1 0 0 0\r\n0 0 0 0\r\n0 0 0 0\r\n0 0 0 0\r\n\r\nImpossible\r\n\r\n1,0\r\n\r\n0,0", []),
        ("[[1. 0. 0. 0.]\n [0. 0. 0. 0.]\n [0. 0. 0. 0.]\n [0. 0. 0. 0.]]\n-1\n10/00\n", []),
        ("1000000000000000\n-1\n1000\n", []),
        ("1000\n0000\n0100\n0000\n-1\n10\n00\n", ["board 1: does-not-solve"]),
        ("1O00\n000\n0000\n0000\n-1\n10\n00\n", ["board 1: malformed"]),
        ("1000\n0000\n0000\n-1\n10\n00\n10\n00\n", ["board 1: malformed", "board 4: extra"]),
        ("1000\n0000\n-1\n10\n00\n", ["board 1: malformed"]),
    ],
    ids=["rows", "spaces and blank lines", "printed", "flat", "wrong", "typos", "a lost row", "two lost rows"],
)
def test_presses_with_a_line_for_each_row(claims, wrong, capfd):
    Path("boards.txt").write_text("1100/1000/0000/0000\n1000/0000/0000/0000\n11/10\n")
    Path("claims.txt").write_bytes(claims.encode())
    assert main(["check", "boards.txt", "claims.txt", "--game", "lights-out", "--format", "presses"]) == bool(wrong)
    assert [": ".join(line.split(": ")[1:3]) for line in capfd.readouterr().out.splitlines()] == wrong


@pytest.mark.parametrize("format", ["distance", "moves", "presses"])
def test_its_own_answers_pass(format):
    boards = flip_text(range(3000))
    assert check(boards, answers(boards, format=format), "--format", format) == (0, "", "3000 checked, 0 wrong\n")
    for table in ("csv", "jsonl") if format != "moves" else ("jsonl",):
        written, flags = answers(boards, format=table), ("--format", format, "--answer-column", format)
        assert check(boards, written, *flags)[0] == run("check", "-", *flags, stdin=written)[0] == 0


def test_pars_in_a_column():
    boards = [text.replace("\n", "/") for text in (FOUR, NONE, ONE, "wwww\n" * 4)]
    Path("levels.csv").write_text("Par;board\n4.0;{}\n;{}\n2;{}\n;{}\n".format(*boards))
    status, out, _ = run("check", "levels.csv", "--answer-column", "par")
    assert status == 1 and [line.split(": ")[1:3] for line in out.splitlines()] == [
        ["board 3", "not-optimal"],
        ["board 4", "solvable"],
    ]


def test_an_empty_field_in_a_table_of_one_column():
    assert check(PAIR + ONE, 'par\n4\n""\n1\n\n', "--answer-column", "par") == (0, "", "3 checked, 0 wrong\n")


def test_bad_boards_exit_2():
    assert check("", "4\n")[0] == check(FOUR + "oops\n", "4\n4\n")[0] == run("check", "boards.txt")[0] == 2
    assert check(FOUR + "N/A\n" + NONE, "4\n9\n-1\n", "--keep-going")[:2] == (2, "")
    status, _, err = run("check", "-", "--answer-column", "par", stdin=answers(PAIR, format="csv"))
    assert status == 2 and "no field is named 'par'" in err


def test_a_replay_needs_no_optimum_under_any():
    rules = "--game", "lights-out", "--size", 123
    board = run("generate", 1, *rules, "--seed", 1)[1]
    claims = run(*rules, "--any", "--template", "{index}: {moves}", stdin=board)[1]
    assert check(board, claims, *rules, "--any", "--template", "{index}: {moves}")[:2] == (0, "")


def test_a_word_for_impossible_needs_no_template():
    for flags in [], ["--format", "distance"]:
        assert check(PAIR, "4\nNO\n", "--impossible", "NO", *flags)[:2] == (0, "")
    assert "malformed: expected '{distance}', in 'no'" in check(PAIR, "4\nno\n", "--impossible", "NO")[1]


def test_a_table_of_answers_with_no_column_gets_a_note():
    Path("boards.txt").write_text(PAIR)
    Path("answers.csv").write_text(answers(PAIR, format="csv"))
    status, _, err = run("check", "boards.txt", "answers.csv")
    assert status == 1 and "--answer-column" in err


TEMPLATES = ["Case #{index}: {distance}", "{distance}\\n{grid}\\n", "{moves}", "\\n{index} {presses} "]


@pytest.mark.parametrize("template", TEMPLATES)
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r", " \n\n"])
def test_only_the_answers_that_differ_are_judged(template, line_end, capfd):
    boards = [*brute_force(), *range(2, 3000)]
    Path("in.txt").write_text(flip_text(boards))
    boards[1000], boards[6000] = boards[3000], boards[1]
    written = answers(flip_text(boards), template=template, impossible="NO")
    Path("out.txt").write_bytes(written.replace("\n", line_end).encode())
    with mock.patch.object(TemplateClaims, "_verdict", autospec=True, side_effect=TemplateClaims._verdict) as judged:
        assert main(["check", "in.txt", "out.txt", "--template", template, "--impossible", "NO", "--quiet"]) == 1
    out = capfd.readouterr().out
    assert out.startswith("in.txt: board 1001: ")
    if template != "{moves}":  # There a solved board has an empty line, so the later answers are out of step.
        assert [line.split(": ")[1] for line in out.splitlines()] == ["board 1001", "board 6001"]
        assert judged.call_count < 10


def test_a_note_shows_the_first_wrong_board():
    boards = f"one\n{FOUR}two\n{NONE}three\n{FOUR}"
    first = "note: boards.txt:7: first wrong: board 2, 'two', 'bwbw/wwww/bbwb/bwwb'"
    assert check(boards, "4\n3\n5\n", "--names")[2] == f"{first}\n3 checked, 2 wrong\n"
    for claims in "4\n4\n", "4\n4\n-1\n4\n":
        assert f"{first}; answers are missing or extra, so they may be shifted" in check(boards, claims, "--names")[2]
    assert "note" not in check(boards, "4\n-1\n4\n4\n", "--names")[2]
    assert "'11/10'" in check("xx/x.", "2", "--game", "lights-out")[2]
    assert "'##/#.'" in check("##/#.", "2", "--game", "lights-out", "--symbols", ".#")[2]
