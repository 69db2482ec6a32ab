"""Input in which a board, a name or an answer could vanish or change in silence."""

import gzip
import json
import random
from pathlib import Path

import numpy as np
import pytest
from helpers import answers, as_file, grammar_only, outcome, run
from oracles import FOUR, NONE, PAIR

from flipfast import LIGHTS_OUT, BoardError, Game, LimitError, distances, solve_file

ONE = "1100/1000/0000/0000"


@pytest.mark.parametrize("cell", ["{}", "{}.0", "{}.000000000000000000e+00"])
@pytest.mark.parametrize("gap", [",", "\t", " ", ";", ", "])
def test_a_damaged_first_board_is_never_a_title(cell, gap):
    rng = random.Random(0)
    for bad in ["nan", "NULL", "n/a", "#N/A", "None", "<NA>", "missing", "0.5", "2", "-1", "7.25"] * 3:
        boards = [[cell.format(rng.randrange(2)) for _ in range(16)], [cell.format(1)] * 16]
        for at in rng.sample(range(16), rng.randint(1, 3)):
            boards[0][at] = bad
        text = "".join(gap.join(board) + "\n" for board in boards)
        assert answers(text, keep_going=True) == "Invalid\n0\n", text


@pytest.mark.parametrize("first", ["0,1,2,0,1,2,3,0,1", "110,NULL,000", "1.0,nan,nan", "b,w,NULL,b,w,w,b,b,w"])
def test_other_damaged_first_lines(first):
    with pytest.raises(BoardError) as caught:
        answers(f"{first}\n110/100/000\n", game=Game(goal="off", size=3))
    assert caught.value.line == 1


@pytest.mark.parametrize(
    "title", ["Levels 1, 10 and 11", "Level 1 2 3", "0,1,2,3", "Set 1 of 1", "2026-12-27", "NULL set"]
)
def test_a_title_is_still_a_title(title):
    assert answers(f"{title}\n{ONE}\n") == "1\n"


@pytest.mark.parametrize("row", ["B,Board,1", "Bonus,,board", "B,board,hard", "board,,3", ",board,", "B,Board"])
def test_a_row_is_not_taken_for_a_header(row):
    with pytest.raises(BoardError) as caught:
        answers(f"name,board,par\nA,{ONE},9\n{row}\nC,{ONE},9\n", set_fields={"par": "distance"})
    assert caught.value.line == 3


@pytest.mark.parametrize("header", ["name,board", "board,name", "Id,Board", "who,when,board", ",name,board"])
def test_joined_tables_with_other_headers_read(header):
    row = ",".join(ONE if name == "board" else "3" for name in header.lower().split(","))
    assert answers(f"name,board\nA,{ONE}\n{header}\n{row}\n") == "1\n1\n"


@pytest.mark.parametrize("after", [f"{ONE}\n\n", "bwwb\nbbwb\n\nbwwb\nbwww\n\n"], ids=["one line", "blank inside"])
def test_keep_going_leaves_what_follows_a_board(after):
    text = f"{FOUR}\n{NONE}{after}{FOUR}".replace(ONE, "bbww/bwww/wwww/wwww")
    assert outcome(as_file(text), keep_going=True) == outcome(as_file(text))
    assert answers(text, keep_going=True).split()[:2] == ["4", "Impossible"]


@pytest.mark.parametrize(
    ("claims", "status", "words"),
    [
        pytest.param("4\n\n4\n", 2, "claims.csv:3: this blank line may be a null", id="a null"),
        pytest.param("4\n\n-1\n4\n\n", 0, "3 checked, 0 wrong", id="blank lines that do no harm"),
        pytest.param('4\n""\n4\n', 0, "3 checked, 0 wrong", id="a quoted null"),
        pytest.param("4\r\r\n-1\r\r\n5\r\r\n", 1, "3 checked, 1 wrong", id="CR CR LF"),
    ],
)
def test_a_blank_line_in_one_column_of_answers(claims, status, words):
    Path("boards.txt").write_text(PAIR + FOUR)
    Path("claims.csv").write_bytes(f"distance\n{claims}".encode())
    found, _, errors = run("check", "boards.txt", "claims.csv", "--answer-column", "distance")
    assert found == status and words in errors


@pytest.mark.parametrize("name", ["1.10", "1e3", "-0", "2.50", "true", "12"])
def test_a_json_name_keeps_its_spelling(kernel, name):
    row = f'{{"name": {name}, "board": "{ONE}"}}'
    assert answers(f"{row}\n" * 300, template="{name}") == f"{name}\n" * 300
    with grammar_only():
        assert answers(f"[{row}]", template="{name}") == f"{name}\n"


def test_a_pack_with_no_levels():
    assert answers(json.dumps({"v": 1, "levels": []})) == ""


@pytest.mark.parametrize(("name", "is_packed"), [("x.csv", True), ("x.csv.xz", True), ("x.csv.gz", False)])
def test_a_file_keeps_its_compression_in_place(name, is_packed):
    pack, unpack = (gzip.compress, gzip.decompress) if is_packed else (bytes, bytes)
    Path(name).write_bytes(pack(f"board\n{ONE}\n".encode()))
    solve_file(name, name, set_fields={"par": "distance"})
    assert unpack(Path(name).read_bytes()) == f"board,par\n{ONE},1\n".encode()


def test_a_table_of_answers_says_that_it_drops_the_rules():
    table, flags = "board,goal\n001/011/111,111/111/111\n", ["--game", "lights-out", "--rule-column", "goal"]
    assert "--set keeps them" in run(*flags, "--format", "jsonl", stdin=table)[2]
    assert run(*flags, stdin=table)[2] == run(*flags, "--set", "distance", stdin=table)[2] == ""


def test_a_row_of_empty_fields_is_found_below_many_others():
    with pytest.raises(BoardError, match="1002: this row of empty fields"):
        answers(",,\n" * 1000 + "1,1\n,\n1,1\n", game=LIGHTS_OUT)


@pytest.mark.parametrize("boards", [[ONE], [ONE.split("/")], [list(map(list, ONE.split("/")))]])
def test_npy_strings_of_bytes(boards):
    np.save("t.npy", np.array(boards, "S"))
    assert distances(Path("t.npy")).tolist() == [1]


def test_an_unknown_npy_version():
    with open("t.npy", "wb") as file:
        np.lib.format.write_array(file, np.zeros((1, 4, 4), "u1"), version=(2, 0))
    Path("t.npy").write_bytes(Path("t.npy").read_bytes().replace(b"NUMPY\2", b"NUMPY\4"))
    with pytest.raises(LimitError, match=r"version 4\.0"):
        distances(Path("t.npy"))
