"""Boards as people paste and save them: lists over several lines, Markdown, and the exports of spreadsheets."""

import io
import json
import pprint
import random
from pathlib import Path

import numpy as np
import pytest
from helpers import answers, as_file, chunks_of, counting_the_parser, outcome
from hypothesis import given
from hypothesis import strategies as st
from oracles import ANSWERS, FOUR, NONE, rows_of
from strategies import seeds

from flipfast import FLIP, LIGHTS_OUT, Board, BoardError, FlipfastError, Game, distances, read_boards, solve_file
from flipfast.cli import main

ONE = "1100/1000/0000/0000"
LO = {"game": LIGHTS_OUT}


def grid(rows):
    return [list(map(int, row)) for row in rows]


PRINTERS = {
    "print": lambda rows: str(np.array(grid(rows))),
    "print of floats": lambda rows: str(np.array(grid(rows), float)),
    "print of symbols": lambda rows: str(np.array(list(map(list, rows)))),
    "wrapped rows": lambda rows: np.array2string(np.array(grid(rows)), max_line_width=7),
    "pprint": lambda rows: pprint.pformat(grid(rows), width=3 * len(rows[0]) + 4),
    "pprint of strings": lambda rows: pprint.pformat(rows, width=10),
    "json": lambda rows: json.dumps(grid(rows), indent=2),
    "json of strings": lambda rows: json.dumps(rows, indent="\t"),
    "a row to a line": lambda rows: "[\n" + "".join(f"  {row},\n" for row in grid(rows)) + "]",
}


def some_boards(count, size=(4, 4)):
    rng = random.Random(0)
    return [rows_of(rng.getrandbits(size[0] * size[1]), size) for _ in range(count)]


@pytest.mark.parametrize("write", PRINTERS.values(), ids=PRINTERS)
@pytest.mark.parametrize(("size", "game"), [((4, 4), FLIP), ((3, 5), LIGHTS_OUT), ((10, 10), LIGHTS_OUT)], ids=str)
@pytest.mark.parametrize(("count", "name", "chunk"), [(1, "", 1), (3, "level\n", 1), (12, "", 1 << 16)])
def test_lists_over_several_lines(write, size, game, count, name, chunk):
    boards = some_boards(count, size)
    text = "".join(f"{name}{write(rows)}\n" for rows in boards)
    with chunks_of(chunk):
        records = list(read_boards(as_file(text), game=game, names=bool(name)))
    height = text.count("\n") // count
    assert [record.board for record in records] == list(map(Board, boards))
    assert [record.line for record in records] == list(range(1 + bool(name), height * count + 1, height))


@given(seeds, st.sampled_from([grid, list]))
def test_line_breaks_inside_brackets_never_matter(seed, form):
    rng, boards = random.Random(seed), some_boards(3)
    gaps = ["", "", " ", "\n", "\r\n", "\n  ", "\n\n"]
    tokens = (json.dumps(form(rows), separators=(",", ":")).replace("[", "[ ").replace("]", " ]") for rows in boards)
    texts = ["".join(token + rng.choice(gaps) for token in each.replace(",", " , ").split()) for each in tokens]
    assert [record.board for record in read_boards(as_file("\n".join(texts)))] == list(map(Board, texts))
    assert list(map(Board, texts)) == list(map(Board, boards))


@pytest.mark.parametrize("write", PRINTERS.values(), ids=PRINTERS)
@pytest.mark.parametrize("names", [False, True])
@pytest.mark.parametrize("damaged", [0, 1])
def test_one_typo_spoils_one_list(write, names, damaged):
    boards = some_boards(3)
    text = write(boards[damaged])
    cells = [at for at, character in enumerate(text) if character in "01"]
    typos = [text[:at] + typo + text[at + 1 :] for at in (cells[0], cells[6], cells[-1]) for typo in ("q", "7", "")]
    for typo in *typos, text[:-1]:
        texts = [typo if n == damaged else write(rows) for n, rows in enumerate(boards)]
        data = "".join("level\n" * names + each + "\n" for each in texts)
        records, error = outcome(as_file(data), keep_going=True, names=names)
        assert [board for board, *_ in records] == [None if n == damaged else Board(boards[n]) for n in range(3)], data
        assert error is None


def test_a_typo_in_a_list_has_its_own_line_and_column():
    assert outcome(as_file(f"{ONE}\n[[1, 1, 0, 0],\n\n [1, 0, q, 0],\n [0, 0, 0, 0]]\n"))[1][1:3] == (4, 9)


@pytest.mark.parametrize("start", ["[[1, 1, 0, 0],\n", "[\n  [\n    1,\n", '[\n  "1100",\n'])
@pytest.mark.parametrize("rest", ["1100\n", " [1, 0, 0, 0],\n", "\n"])
def test_an_unclosed_list_does_not_read_the_rest_of_the_file(start, rest):
    file = io.BytesIO((start + rest * (20_000_000 // len(rest))).encode())
    with pytest.raises(FlipfastError, match=r":1: .*(not closed|more than 16384 rows)"):
        list(read_boards(file, **LO))
    assert file.tell() < 2_000_000


def test_an_unclosed_list_spoils_no_plain_board_below_it():
    text = f"{ONE}\n[[1 1 0 0]\n [1 0 0 0]\n [0 0 0 0]\n [0 0 0 0\n{ONE}\n{ONE}\n"
    assert answers(text, keep_going=True) == "1\nInvalid\n1\n1\n"


def test_tidy_lists_are_read_in_bulk(kernel):
    boards = some_boards(500)
    with counting_the_parser() as grammar:
        records = read_boards(as_file("".join(PRINTERS["print"](rows) + "\n\n" for rows in boards)))
        assert [record.board for record in records] == list(map(Board, boards))
    assert grammar.call_count < 10


@pytest.mark.parametrize(
    ("value", "size", "expected"),
    [
        ([[[1, 1], [1, 0]]] * 2, None, "1\n1\n"),
        (["11/1q", "11/10"], None, "Invalid\n1\n"),
        (["[#.] (0,1) (0)"] * 2, None, "1\n1\n"),
        (["110", "011"], (1, 3), "1\n1\n"),
        ([[True, True], [True, False]], 2, "1\n"),
        ([], None, ""),
    ],
)
@pytest.mark.parametrize("indent", [0, 2])
def test_other_indented_arrays_are_still_json(value, size, expected, indent):
    assert answers(json.dumps(value, indent=indent), game=Game(goal="off", size=size), keep_going=True) == expected


@pytest.mark.parametrize(
    "text",
    [
        f"```text\n{FOUR}```\n\n  ~~~~\n{NONE}  ~~~~\n",
        f"Two boards\n```\n2\n{FOUR}{NONE}```",
        "```csv\nboard\n{}\n{}\n```\n".format(*("/".join(each.split()) for each in (FOUR, NONE))),
        "```\nid,board\n1,{}\n2,{}\n```\n".format(*("/".join(each.split()) for each in (FOUR, NONE))),
        "```json\n" + json.dumps({"levels": [{"board": FOUR}, {"board": NONE}]}) + "\n```\n",
        "```json\n" + json.dumps([FOUR.split(), NONE.split()], indent=1) + "\n```\n",
        "```\n" + json.dumps({"board": FOUR}) + "\n" + json.dumps({"board": NONE}) + "\n```\n",
    ],
    ids=range(7),
)
def test_code_fences_are_skipped(text):
    assert answers(text) == ANSWERS


@pytest.mark.parametrize(
    ("blocks", "game", "words"),
    [
        (["1100\n1000", "0000\n0000"], LIGHTS_OUT, ":6: .*inside the first board"),
        (["1100\n1000\n0000", "0000\n" * 4 + "0000"], FLIP, ":4: .*after 3 rows"),
    ],
)
def test_a_fence_divides_boards_as_a_blank_line_does(blocks, game, words):
    with pytest.raises(BoardError, match=words):
        answers("".join(f"```\n{block}\n```\n" for block in blocks), game=game)


@pytest.mark.parametrize("above", ["", f"{ONE}\n", "board\n"])
def test_a_board_on_the_line_of_a_fence_is_not_lost(above):
    with pytest.raises(BoardError, match="found '`'"):
        answers(f"{above}```1100100000000000\n{ONE}\n```\n")


@pytest.mark.parametrize("first", [str(np.eye(2) > 0), "[[true,false],[false,true]]", "TRUE,FALSE\nFALSE,TRUE"])
def test_a_board_of_booleans_is_no_title(first):
    with pytest.raises(BoardError, match=r":1:.*not True and False"):
        answers(f"{first}\n11\n10\n", **LO)


@pytest.mark.filterwarnings("ignore:.*skipped the title")
@pytest.mark.parametrize("title", ["[[Level pack]]", "True/False levels", "Café,,"])
@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_titles_that_are_near_to_those(title, encoding):
    assert answers(f"{title}\r\n1,1,0\r\n1,0,0\r\n0,0,0\r\n".encode(encoding), **LO) == "1\n"


def test_a_row_of_symbols_is_no_fence():
    assert answers("~~~\n~~#\n~##\n", symbols="~#", **LO) == "1\n"


def test_fences_around_answers():
    Path("in.txt").write_text(FOUR + NONE)
    Path("out.txt").write_text("```text\n4\n```\n```text\nImpossible\n```\n")
    assert main(["check", "in.txt", "out.txt"]) == 0


EXCEL = "name,board\r\n" + f"Tea,{ONE}\r\n" * 30 + f"Café,{ONE}\r\n" * 30


def test_a_name_is_checked_only_where_it_is_shown(kernel):
    Path("in.csv").write_bytes(EXCEL.encode("cp1252"))
    assert distances(Path("in.csv")).tolist() == [1] * 60 and main(["show", "in.csv", "--index", "30"]) == 0
    assert answers(f"Café\n{FOUR}".encode("cp1252"), names=True) == "4\n"
    solve_file("in.csv", "out.csv", set_fields={"par": "distance"})
    assert Path("out.csv").read_bytes().count(f"Café,{ONE},1\r\n".encode("cp1252")) == 30
    for options in {"format": "csv"}, {"format": "json"}, {"template": "{name}"}:
        with pytest.raises(BoardError, match=r"in\.csv:32: .*UTF-8"):
            solve_file("in.csv", io.BytesIO(), **options)
    assert outcome("in.csv")[1][1] == 32 and main(["show", "in.csv", "--index", "31"]) == 2
    Path("out.txt").write_text("Tea 1\n" * 30 + "Café 1\n" * 30, "utf-8")
    assert main(["check", "in.csv", "out.txt", "--template", "{name} {distance}"]) == 2
    damaged = (EXCEL + "Café,?\r\n").encode("cp1252")
    assert answers(damaged, template="{name} {distance}", keep_going=True) == "Tea 1\n" * 30 + " Invalid\n" * 31


def test_a_bad_name_cannot_go_into_parquet():
    pytest.importorskip("pyarrow")
    with pytest.raises(BoardError, match="UTF-8"):
        solve_file(as_file(EXCEL.encode("cp1252")), "out.parquet")


@pytest.mark.parametrize(
    ("line", "name"), [("Dusk,,", "Dusk"), (";Dusk ; ;", "Dusk"), ("Dusk, late\t\t", "Dusk, late"), ("; 7", "; 7")]
)
@pytest.mark.parametrize("gap", ["", "\n"], ids=["tidy", "untidy"])
def test_the_empty_fields_beside_a_name_are_dropped(kernel, line, name, gap):
    text = "".join(f"{line}\n1,1,0\n1,0,0\n0,0,0\n{gap * (n % 3)}" for n in range(300))
    assert answers(text, names=True, template="{name}", **LO) == f"{name}\n" * 300


@pytest.mark.parametrize("side", [3, 4, 10])
def test_a_lone_size_that_the_game_repeats(side):
    text = f"{side}\n" + ("0" * side + "\n") * side
    assert answers(text, **LO) == answers(text, game=Game(goal="off", size=side)) == "0\n"


@pytest.mark.parametrize(("text", "game"), [(f"4\n{ONE}", FLIP), (f"3\n{ONE}", LIGHTS_OUT)])
def test_any_other_number_above_one_board_is_a_count(text, game):
    with pytest.raises(BoardError, match=r"promises . boards, but the file has 1"):
        answers(text, game=game)


HINTS = ["--game lights-out", "--names", "--count-line", "--column", "--symbols", "--states", "--size", "packed"]
HINTS += ["Markdown", "newline", "too early", "labels", "source code", "shortened", "fill it with 0"]
HINTS += ["not closed", "3-D"]


@pytest.mark.parametrize(
    ("text", "game", "hint"),
    [
        ("11111\n10001\n10001\n10001\n11111\n", FLIP, "--game lights-out"),
        ("110\n100\n000\n", FLIP, "--game lights-out"),
        ("1 1 1 1 1\n" * 5, FLIP, "--game lights-out"),
        ("Levels\n" + "01111110\n" * 8, FLIP, "--game lights-out"),
        (f"{ONE}\n" + "11111\n" * 5, FLIP, "--game lights-out"),
        (PRINTERS["json"](["11111"] * 5), FLIP, "--game lights-out"),
        ("0x13,\n0x27,\n", FLIP, "packed"),
        ("0x11\n", FLIP, "packed"),
        ("0x13, 0x27,\n", FLIP, "packed"),
        ("6585\n19\n", FLIP, "packed"),
        ("board\n0x13\n", FLIP, "packed"),
        ("120\n201\n012\n", LIGHTS_OUT, "--states"),
        ("110\n100\n", LIGHTS_OUT, "--size"),
        (f"1\n{FOUR}2\n{NONE}3\n{FOUR}", FLIP, "--names"),
        (f"3\n{FOUR}1\n{NONE}", FLIP, "too early"),
        (f"{FOUR}Level 2\n{FOUR}", FLIP, "--names"),
        (f"pack,rows\nClassic,{ONE}\n", FLIP, "--column"),
        ("3\n" + "110\n100\n000\n" * 2, LIGHTS_OUT, "--count-line"),
        ("| 1 | 1 | 0 |\n| 1 | 0 | 0 |\n| 0 | 0 | 0 |\n", LIGHTS_OUT, "Markdown"),
        (f"| name | board |\n|---|---|\n| Dusk | {ONE} |\n", FLIP, "Markdown"),
        ("c0 | c1 | c2\n--- | --- | ---\n1 | 1 | 0\n", LIGHTS_OUT, "Markdown"),
        (str(np.ones((40, 40), int)), LIGHTS_OUT, "shortened"),
        (str(np.ones((2, 3, 3), int)), LIGHTS_OUT, "3-D"),
        (PRINTERS["json"](["11", "10"]) * 2, LIGHTS_OUT, "newline"),
        (PRINTERS["json of strings"](["11", "10"]) * 2, LIGHTS_OUT, "newline"),
        ("[[1, 1], [1, 0]]" * 2, LIGHTS_OUT, "newline"),
        (",1,0,0\n" + "1,0,0,0\n" * 3, FLIP, "fill it with 0"),
        ("1,1,0,\n" * 4, FLIP, "fill it with 0"),
    ],
    ids=range(28),
)
def test_an_error_has_one_hint(text, game, hint):
    with pytest.raises(FlipfastError) as caught:
        answers(text, game=game)
    assert [each for each in HINTS if each in caught.value.cause] == [hint], caught.value.cause
