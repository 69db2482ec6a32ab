"""`check` blames no answer that belongs to another board, or that only seems wrong because an earlier one is."""

import json
import random
import re
from pathlib import Path

import numpy as np
import pytest
from helpers import answers
from hypothesis import given
from oracles import PAIR, brute_force, flip_answers, flip_text, rows_of
from strategies import seeds

from flipfast import BoardError
from flipfast.cli import main
from flipfast.files.source import Input, open_source

ONE = "1100/1000/0000/0000"


@pytest.fixture
def check(capfd):
    return lambda *arguments: (main(["check", *arguments]), *capfd.readouterr())


def write_table(name, rows):
    if name.endswith(".parquet"):
        table = pytest.importorskip("pyarrow").Table.from_pylist(rows)
        pytest.importorskip("pyarrow.parquet").write_table(table, name, row_group_size=300)
    elif name.endswith(".csv"):
        Path(name).write_text("board,par\n" + "".join(f'"{row["board"]}",{row["par"]}\n' for row in rows))
    else:
        Path(name).write_text(
            json.dumps({"levels": rows}) if name.endswith("json") else "\n".join(map(json.dumps, rows))
        )


TABLES = pytest.mark.parametrize("name", ["a.csv", "a.jsonl", "a.json", "a.parquet"])
SPELLINGS = ["/".join, "".join, list, lambda rows: [list(map(int, row)) for row in rows]]


@TABLES
@pytest.mark.parametrize("spell", SPELLINGS, ids=range(4))
def test_answers_to_other_boards_stop_the_check(check, name, spell):
    Path("boards.txt").write_text(flip_text(range(1000)))
    pars = flip_answers(range(1000)).split()
    rows = [{"board": spell(rows_of(bits, (4, 4))), "par": par} for bits, par in enumerate(pars)]
    write_table(name, rows)
    assert check("boards.txt", name, "--answer-column", "par")[:2] == (0, "")
    write_table(name, [*rows[:998], rows[999], rows[998]])
    status, out, err = check("boards.txt", name, "--answer-column", "par")
    place = {"a.csv": ":1000:", "a.jsonl": ":999:", "a.json": ":1:", "a.parquet": ": row 999:"}[name]
    assert (status, out) == (2, "") and err.startswith(name + place)
    assert "board 999 of boards.txt" in err and "each pack on its own" in err


@TABLES
@pytest.mark.parametrize("values", [range(1, 1001), ["-"] * 1000, ["Dusk"] * 1000], ids=["numbers", "marks", "names"])
def test_a_field_that_holds_no_boards_is_not_compared(check, name, values):
    Path("boards.txt").write_text("11/10\n" * 1000)
    write_table(name, [{"board": value, "par": 1} for value in values])
    assert check("boards.txt", name, "--answer-column", "par", "--game", "lights-out")[:2] == (0, "")


@pytest.mark.parametrize(
    ("boards", "same", "other", "flags"),
    [
        ("##./#../...", "110/100/000", "##./#../..#", ["--symbols", ".#"]),
        ("110/100/001", "110/100/00_", "111/100/000", ["--holes", "000/000/001"]),
        ("110/100/000", "000/000/000", "000/000/001", []),
        ("220/200/000", "220200000", "120200000", ["--states", "3"]),
        ("0010/0111/0010/0000", "10011100100000", "010111010", []),
        ("0000/0001/0011/1001", "100111001", "010111010", ["--goal", "0000/0001/0001/1110"]),
        ("[##] (0,1) (1)", "[##] (0,1) (1)", "[##] (0) (1)", []),
    ],
)
def test_a_board_may_be_spelled_otherwise_among_the_answers(check, boards, same, other, flags):
    Path("boards.txt").write_text(boards)
    for value, status in (same, 0), (other, 2):
        write_table("a.csv", [{"board": value, "par": 1}])
        assert check("boards.txt", "a.csv", "--answer-column", "par", "--game", "lights-out", *flags)[0] == status


def test_answers_that_look_like_no_board_are_found_in_a_pack(check):
    Path("boards.txt").write_text(ONE)
    Path("a.json").write_text(json.dumps({"runs": [{"moves": "r1c1", "frames": [ONE]}]}))
    for column in "moves", ".runs.moves":
        assert check("boards.txt", "a.json", "--answer-column", column, "--format", "moves")[0] == 0


def test_answers_at_several_places_name_their_own_flag(check):
    Path("boards.txt").write_text(ONE)
    results = {"inputs": [ONE], "results": [{"distance": 1}]}
    Path("a.json").write_text(json.dumps(results))
    assert check("boards.txt", "a.json", "--answer-column", "distance")[0] == 0
    Path("a.json").write_text(json.dumps({"mean": {"distance": 3}, **results}))
    assert "choose one with --answer-column" in check("boards.txt", "a.json", "--answer-column", "distance")[2]
    assert check("boards.txt", "a.json", "--answer-column", ".results.distance")[0] == 0


def test_the_par_of_a_world_is_not_taken_for_that_of_its_level(check):
    Path("a.json").write_text(json.dumps({"worlds": [{"par": 2, "levels": [{"board": ONE, "par": 1}]}]}))
    assert check("a.json", "a.json", "--answer-column", "par")[:2] == (2, "")
    assert check("a.json", "a.json", "--answer-column", ".worlds.levels.par")[0] == 0


def test_a_row_that_lacks_its_wrapped_answer_is_an_error(check):
    Path("boards.txt").write_text(f"{ONE}\n" * 2)
    Path("a.json").write_text(json.dumps([{"run": {"par": 1}}, {"par": 1}]))
    status, out, err = check("boards.txt", "a.json", "--answer-column", ".run.par")
    assert (status, out) == (2, "") and "nothing at '.run.par'" in err


def test_a_joined_table_may_have_the_boards_twice(check):
    Path("boards.txt").write_text(ONE)
    Path("a.csv").write_text(f"board,par,board\n{ONE},1,{ONE}\n")
    assert check("boards.txt", "a.csv", "--answer-column", "par")[0] == 0
    pa, pq = pytest.importorskip("pyarrow"), pytest.importorskip("pyarrow.parquet")
    pq.write_table(pa.table([[ONE], [1], [ONE]], ["board", "par", "board"]), "a.parquet")
    assert check("boards.txt", "a.parquet", "--answer-column", "par")[0] == 0


GRID = ["1000", "0000", "0000", "0000"]


@pytest.mark.parametrize(
    ("between_rows", "between_grids"),
    [
        ("\n", "\n\n"),
        ("\r\n", "\r\n```\r\n```\r\n"),
        ("\n", "\n# next\n"),
        ("\n\n", "\n\n\n"),
        ("\n\n", "\n```\n```\n"),
    ],
)
@pytest.mark.parametrize("damaged", [[0], [1], [3], [1, 2]], ids=str)
@pytest.mark.parametrize("rows", [1, 3, 5])
def test_a_lost_or_doubled_row_spoils_only_its_grid(check, between_rows, between_grids, damaged, rows):
    if rows == 1 and len(damaged) > 1:  # Two single rows may be the start of one grid.
        rows = 3
    Path("boards.txt").write_text(f"{ONE}\n" * 4)
    grids = [between_rows.join((GRID * 2)[: rows if n in damaged else 4]) for n in range(4)]
    Path("a.txt").write_bytes(between_grids.join(grids).encode())
    status, out, _ = check("boards.txt", "a.txt", "--format", "presses")
    assert status == 1
    assert [line.split(": ")[1:3] for line in out.splitlines()] == [[f"board {n + 1}", "malformed"] for n in damaged]


@pytest.mark.parametrize("between_grids", ["", "\n"])
@pytest.mark.parametrize("stray", range(12))
def test_a_stray_blank_line_spoils_no_grid(check, between_grids, stray):
    Path("boards.txt").write_text(f"{ONE}\n" * 3)
    lines = [f"{row}\n" + between_grids * (n % 4 == 3) + "\n" * (n == stray) for n, row in enumerate(GRID * 3)]
    for text in "".join(lines), "".join(lines).replace("\n", "\n\n"):
        Path("a.txt").write_text(text)
        assert check("boards.txt", "a.txt", "--format", "presses")[:2] == (0, "")


@given(seeds)
def test_right_grids_pass_whatever_their_gaps(check, seed):
    rng, boards, lines = random.Random(seed), [], []
    wrong = rng.choice([None, rng.randrange(8)])
    for n in range(8):
        size = rng.choice([(2, 2), (3, 3), (3, 3), (3, 4), (2, 3)])
        bits = rng.getrandbits(size[0] * size[1])
        presses = brute_force(size, "off").get(bits)
        boards.append(json.dumps(rows_of(bits, size)))
        if n == wrong:
            lines += rows_of((presses or 0) ^ 1, size)
        else:
            lines += ["Impossible"] if presses is None else rows_of(presses, size)
    Path("boards.txt").write_text("\n".join(boards))
    Path("a.txt").write_text("".join(line + rng.choice(["\n", "\n", "\n\n", "\n# note\n\n"]) for line in lines))
    _, out, _ = check("boards.txt", "a.txt", "--format", "presses", "--game", "lights-out")
    assert [line.split(": ")[1] for line in out.splitlines()] == ([] if wrong is None else [f"board {wrong + 1}"])


@pytest.mark.parametrize(
    ("board", "answer", "blamed"),
    [
        ("010/111/010", "Impossible", [1, 2]),
        ("010/111/010", "000\n000\n100", [1, 2]),
        ("000/000/000", "000\n000\n000", [1]),
        ("010/1?1/010", "000\n010\n000", [1]),
    ],
)
@pytest.mark.parametrize("others", [1, 10])
def test_a_doubled_last_row_is_found_whatever_follows(check, board, answer, blamed, others):
    Path("boards.txt").write_text(f"110/100/000\n{board}\n" + "000/001/011\n" * others)
    Path("a.txt").write_text(f"100\n000\n000\n000\n\n{answer}\n" + "\n000\n000\n001\n" * others)
    out = check("boards.txt", "a.txt", "--format", "presses", "--game", "lights-out", "--keep-going")[1]
    assert [line.split(": ")[1] for line in out.splitlines()] == [f"board {n}" for n in blamed]


def test_a_stray_gap_before_a_last_grid_that_has_lost_a_row(check):
    """No later answer is right in either reading, but only one of them ends where the file does."""
    Path("boards.txt").write_text("100/001/010\n011/111/010\n")
    Path("a.txt").write_text("110\n101\n\n010\n101\n011\n")
    out = check("boards.txt", "a.txt", "--format", "presses", "--game", "lights-out")[1]
    assert [line.split(": ")[1] for line in out.splitlines()] == ["board 2"]


def test_a_doubled_last_row_is_found_before_many_wrong_grids(check):
    Path("boards.txt").write_text("110/100/000\n" * 9)
    Path("a.txt").write_text("100\n000\n000\n000\n" + "\n111\n111\n111\n" * 8)
    out = check("boards.txt", "a.txt", "--format", "presses", "--game", "lights-out")[1]
    assert out.count("malformed") == 1 and out.startswith("boards.txt: board 1: malformed")


@pytest.mark.parametrize("grid", ["1000\n\n0000\n0000\n0000\n", "1000\n0000\n0000\n\n0000\n"])
def test_a_gap_at_the_same_place_in_each_grid(check, grid):
    Path("boards.txt").write_text(f"{ONE}\n" * 2)
    Path("a.txt").write_text(grid * 2)
    assert check("boards.txt", "a.txt", "--format", "presses")[:2] == (0, "")


@pytest.mark.parametrize(
    ("claim", "given_format", "named"),
    [
        ([0, 8], "moves", ["cells"]),
        ([0, 8], "distance", ["cells"]),
        ([[0, 0], [2, 2]], "distance", ["moves"]),
        ("100/000/001", "distance", ["presses"]),
        ([0, 7], "distance", []),
    ],
    ids=str,
)
def test_the_format_that_would_read_a_malformed_answer_is_named_once(check, claim, given_format, named):
    Path("a.json").write_text(json.dumps([{"board": "110/101/011", "solution": claim}] * 3))
    status, out, err = check("a.json", "--answer-column", "solution", "--game", "lights-out", "--format", given_format)
    assert (status, out.count("malformed"), re.findall(r"--format (\w+)", out + err)) == (1, 3, named)


@pytest.mark.parametrize("flags", [["--impossible", "-1"], ["--template", "{distance}"]])
def test_an_array_of_answers_is_not_read_as_text(check, flags):
    Path("boards.txt").write_text(PAIR)
    np.save("a.npy", [4, -1])
    status, out, err = check("boards.txt", "a.npy", *flags)
    assert (status, out) == (2, "") and err.startswith("a.npy: ") and f"{flags[0]}" in err
    assert check("boards.txt", "a.npy")[0] == 0


def test_an_error_keeps_the_place_in_its_own_file():
    np.save("a.npy", [4, -1])
    with pytest.raises(BoardError, match="<input>:2:3: "), open_source(Input("a.npy")):
        answers(PAIR.replace("bbwb", "bbxb", 1))
