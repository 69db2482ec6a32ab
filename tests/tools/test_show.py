import json
from pathlib import Path
from xml.etree import ElementTree

from helpers import run
from oracles import FOUR, NONE, PAIR


def test_each_move_is_marked():
    assert run("show", "100/011/010", "--game", "lights-out", "--goal", "010/001/010")[0] == 0
    assert run("show", "110/101/011", "--game", "lights-out")[1].splitlines() == [
        "Start       1. r1c1     2. r3c3",
        " 1  1  0    [0] 0  0     0  0  0",
        " 1  0  1     0  0  1     0  0  0",
        " 0  1  1     0  1  1     0  0 [0]",
        "",
        "Solved in 2 moves",
    ]


def test_a_path_wins_and_index_picks():
    Path("bbbbbbbbbbbbbbbb").write_text(PAIR)
    assert run("show", "bbbbbbbbbbbbbbbb")[1].endswith("Solved in 4 moves\n")
    assert run("show", "bbbbbbbbbbbbbbbb", "--index", 2)[1].endswith("Impossible\n")
    assert run("show", "wwwwwwwwwwwwwwww")[1].endswith("Solved in 0 moves\n")
    assert "holds 2 boards" in run("show", "-", "--index", 3, stdin=PAIR)[2]
    assert "neither a file nor a board" in run("show", "nowhere.txt")[2]
    assert run("show", "-", stdin=FOUR[5:] + NONE)[:2] == (2, "")


def test_a_large_board_is_one_picture():
    out = run("show", ("1" * 19 + "/") * 19, "--game", "lights-out")[1]
    assert out.count("[1]") == 141 and len(out.splitlines()) == 22


def test_svg_keeps_a_name_as_text():
    name = "<script>[bold]&\x1b é"
    assert run("show", "-", "-o", "x.svg", stdin=json.dumps({"name": name, "board": FOUR}))[:2] == (0, "")
    picture = ElementTree.parse("x.svg").getroot()
    text = "".join(picture.itertext()).replace("\xa0", " ")
    assert "<script>[bold]&\\x1b é" in text and "Solved in 4 moves" in text and text.count("●") == 5 * 16
    assert Path("x.svg").read_text("utf-8").count('fill="#e5432e"') == 4 * 3  # three characters of each pressed cell
    assert run("show", "-", "-o", "y.svg", stdin=json.dumps({"name": "a\ufffe\uffff", "board": FOUR}))[0] == 0
    assert "a\\ufffe\\uffff" in "".join(ElementTree.parse("y.svg").getroot().itertext())
    assert "http" not in Path("x.svg").read_text("utf-8").replace("http://www.w3.org/2000/svg", "")
