"""A number in the board's field is a packed board."""

import json

import pytest
from helpers import answers, run
from oracles import flip_answers, play

import flipfast
from flipfast import LIGHTS_OUT, BoardError, Game


def as_lines(numbers):
    return "".join(f'{{"board": {number}}}\n' for number in numbers)


def test_json_numbers(kernel):
    numbers = [1, 0, 10, 11, 1, 0, 19, 65535] * 40
    assert answers(as_lines(numbers)) == answers(json.dumps([{"board": n} for n in numbers])) == flip_answers(numbers)
    assert answers(as_lines(["19.0"])) == "1\n"
    assert answers(as_lines([play(0, [(19, 19)], (20, 20))]), game=Game(goal="off", size=20)) == "1\n"


@pytest.mark.parametrize(
    ("number", "game", "message"),
    [
        (19, LIGHTS_OUT, "needs a game with a size"),
        (19, Game(goal="off", size=4, states=3), "two states only"),
        *((number, flipfast.FLIP, r"0 to 2\*\*16 - 1") for number in (-1, 65536, 1.5, "NaN", 1001011001101001)),
        (1e17, Game(goal="off", size=8), r"0 to 2\*\*53 - 1"),
        ("true", flipfast.FLIP, "expected a board"),
    ],
)
def test_bad_numbers(number, game, message):
    with pytest.raises(BoardError, match=f":1: .*{message}"):
        answers(as_lines([number]), game=game)


def test_numbers_that_look_like_flat_boards_get_a_note():
    assert "read as a packed board" in run(stdin=as_lines([110, 1]))[2]
    assert run(stdin=as_lines([110, 19]))[2] == ""


def test_each_rows_own_rules_apply():
    rows = [{"board": 19, "size": 4, "goal": "off"}, {"board": 511 ^ 11, "size": 3, "goal": "on"}]
    options = {"game": LIGHTS_OUT, "rule_columns": {"size": "size", "goal": "goal"}}
    assert answers(json.dumps(rows), **options) == "1\n1\n"
    with pytest.raises(BoardError, match="needs both rows and cols"):
        answers('{"board": 5, "rows": 2}', game=LIGHTS_OUT, rule_columns={"rows": "rows"})
    pa, pq = pytest.importorskip("pyarrow"), pytest.importorskip("pyarrow.parquet")
    pq.write_table(pa.Table.from_pylist(rows), "t.parquet")
    with open("t.parquet", "rb") as file:
        assert answers(file.read(), **options) == "1\n1\n"


@pytest.mark.parametrize("kind", ["int64", "float32", "float64"])
@pytest.mark.parametrize("game", [LIGHTS_OUT, Game(goal="off", size=4)], ids=["no size", "4x4"])
def test_a_column_of_any_number_type_takes_each_rows_size(kind, game):
    pa, pq = pytest.importorskip("pyarrow"), pytest.importorskip("pyarrow.parquet")
    sides = [3] * 300 + [4] * 300
    boards = pa.array([play(0, [(0, 0)], (side, side)) for side in sides], kind)
    pq.write_table(pa.table({"board": boards, "size": sides}), "t.parquet")
    with open("t.parquet", "rb") as file:
        assert answers(file.read(), game=game, rule_columns={"size": "size"}) == "1\n" * 600


@pytest.mark.parametrize(("kind", "value", "bits"), [("float32", 2.0**30, 24), ("bool", True, 64)])
def test_a_column_that_cannot_hold_its_boards(kind, value, bits):
    pa = pytest.importorskip("pyarrow")
    pytest.importorskip("pyarrow.parquet").write_table(pa.table({"board": pa.array([value], kind)}), "t.parquet")
    with pytest.raises(BoardError, match=rf"row 1: .*0 to 2\*\*{bits} - 1"):
        flipfast.solve_file("t.parquet", "out.txt", game=Game(goal="off", size=8))
