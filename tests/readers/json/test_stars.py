"""A star in a path stands for every key of one object, so levels can be keyed by id."""

import json
import random
import re
from contextlib import nullcontext
from pathlib import Path

import pytest
from helpers import answers, as_file, grammar_only
from hypothesis import given
from oracles import flip_answers, rows_of
from strategies import seeds

from flipfast import LIGHTS_OUT, BoardError, Game, read_boards
from flipfast.cli import main

ONE, SEVEN = "110/100/000", "111/100/100"
LO = {"game": LIGHTS_OUT}
SPELLINGS = ["/".join, "".join, list, lambda rows: [list(map(int, row)) for row in rows]]


def grid(board):
    return [list(map(int, row)) for row in board.split("/")]


@given(seeds)
def test_keyed_levels_are_read_in_the_order_of_the_file(seed):
    rng, boards = random.Random(seed), []
    spell, is_bare = rng.choice(SPELLINGS), rng.random() < 0.5

    def level():
        boards.append(rng.getrandbits(16))
        board = spell(rows_of(boards[-1], (4, 4)))
        return board if is_bare else {"par": "PAR", "grid": board}

    def value():
        return level() if rng.random() < 0.7 else [level() for _ in range(rng.choice([0, 1, 30]) if boards else 1)]

    levels = {f"{rng.choice(['1.', 'é ', ''])}{n}": value() for n in rng.sample(range(99), rng.choice([1, 3, 60]))}
    levels |= {} if is_bare else {"version": 2, "title": "Dawn", "next": None}
    pack, above = rng.choice([(levels, ""), ({"v1.2": levels, "theme": {"grid": True}}, ".v1.2")])
    text, column = json.dumps(pack, indent=rng.choice([None, 1])), above + (".*" if is_bare else ".*.grid")
    with rng.choice([nullcontext, grammar_only])():
        assert [record.board.bits for record in read_boards(as_file(text), column=column)] == boards
    if not is_bare:
        pars = iter(flip_answers(boards).replace("Impossible", "null").split())
        labelled = re.sub('"PAR"', lambda _: next(pars), text)
        assert answers(text, column=column, set_fields={"par": "distance"}) == labelled


@pytest.mark.parametrize("indent", [None, 1])
@pytest.mark.parametrize(
    ("pack", "column", "path"),
    [
        ({"1.1": {"grid": ONE}, "1.2": {"grid": SEVEN}}, "grid", ".*.grid"),
        ({"levels": {"a": {"board": ONE}, "b": {"board": SEVEN}}}, None, ".levels.*.board"),
        ({"a": {"data": {"board": ONE}}, "b": {"Data": {"board": SEVEN}}}, None, ".*.data.board"),
        ({"a": grid(ONE), "b": grid(SEVEN)}, None, ".*"),
        ({"easy": [ONE], "hard": [SEVEN]}, None, ".*"),
    ],
    ids=range(5),
)
def test_an_error_offers_the_star_and_never_takes_it_unasked(pack, column, path, indent):
    text = json.dumps(pack, indent=indent)
    with pytest.raises(BoardError, match=re.escape(f"--column {path!r}")):
        answers(text, column=column, **LO)
    assert answers(text, column=path, **LO) == "1\n7\n"


def test_places_that_differ_in_two_keys_get_no_star():
    with pytest.raises(BoardError, match=r"choose one with --column$"):
        answers(json.dumps({"a": {"x": {"board": ONE}}, "b": {"y": {"board": ONE}}}), **LO)


@pytest.mark.parametrize(
    ("path", "first", "damaged"),
    [
        (".*.board", {"board": ONE}, [{"bord": ONE}, {}, {"board": None}, ["tag"], ONE]),
        (".*.data.board", {"data": {"board": ONE}}, [{"error": "x"}, {"data": None}, {"board": ONE}]),
        (".*", grid(ONE), [None, 2, "TODO", {"board": ONE}, [[1, 1, 0], [1, 0]]]),
    ],
    ids=range(3),
)
def test_a_damaged_level_keeps_its_place_and_has_its_line(path, first, damaged):
    for value in damaged:
        lines = [f'"{n}": {json.dumps(each)}' for n, each in enumerate([first] * 30 + [value, first], 1)]
        text, errors = "{" + ",\n".join(lines) + "}", []
        found = answers(text, column=path, keep_going=True, on_error=errors.append, **LO)
        assert found == "1\n" * 30 + "Invalid\n1\n" and [error.line for error in errors] == [31]


@pytest.mark.parametrize(("path", "level"), [(".*", grid(SEVEN)), (".*.board", {"board": SEVEN})])
@pytest.mark.parametrize(("rule", "value", "distance"), [("wrap", True, 1), ("goal", grid("111/111/111"), 6)])
def test_a_rule_beside_the_levels_is_no_level(path, level, rule, value, distance):
    text = json.dumps({"size": [3, 3], "a": level, rule: value})
    with pytest.raises(BoardError, match=f"--rule-column {rule},"):
        answers(text, column=path, **LO)
    assert answers(text, column=path, rule_columns={rule: rule}, **LO) == f"{distance}\n"


def test_a_rule_that_is_set_aside_is_passed_over_unless_it_may_be_a_level():
    text = json.dumps({"wrap": True, "a": SEVEN, "holes": "1_0/100/000"})
    assert answers(text, column=".*", rule_columns={"wrap": "", "holes": ""}, **LO) == "7\n1\n"


@pytest.mark.parametrize("path", [".*.board", ".*.levels.board"])
@pytest.mark.parametrize(
    ("rule", "value"), [("buttons", [{"0": 1, "1": 1}]), ("holes", [{"row": 1, "col": 1}]), ("wrap", {"x": True})]
)
def test_a_rule_that_holds_objects_is_no_world(path, rule, value):
    levels = [{"board": "11/00"}]
    text = json.dumps({rule: value, "w": {"levels": levels} if "levels" in path else levels})
    with pytest.raises(BoardError, match=f"--rule-column {rule}="):
        answers(text, column=path, **LO)
    assert answers(text, column=path, rule_columns={rule: ""}, **LO) == "2\n"
    if rule == "buttons":
        assert answers(text, column=path, rule_columns={rule: rule}, **LO) == "1\n"


def test_long_rows_that_make_no_square_may_be_flat_boards():
    text = json.dumps({"easy": ["110010000000", "000000000000"]})
    with pytest.raises(BoardError, match="flat boards or the rows of one board"):
        answers(text, column=".*", keep_going=True, **LO)
    assert answers(text, column=".*", game=Game(goal="off", size=(3, 4))) == "1\n0\n"
    assert answers(json.dumps({"a": ["0" * 9] * 9}), column=".*", **LO) == "0\n"


@pytest.mark.parametrize("stray", [ONE, grid(ONE), [None, ONE, SEVEN]], ids=range(3))
@pytest.mark.parametrize(("path", "world"), [(".*.*", {"1": ONE}), (".*.levels.board", {"levels": [{"board": ONE}]})])
def test_boards_that_the_rest_of_the_path_misses_are_not_lost(stray, path, world):
    text = json.dumps({"a": world, "b": stray, "tags": ["easy"], "c": world})
    assert answers(text, column=path, keep_going=True, **LO) == "1\nInvalid\n1\n"


def test_levels_may_be_named_like_a_rule():
    worlds = {"wrap": [{"board": SEVEN, "wrap": True}], "holes": {"board": ONE}, "plain": [{"board": SEVEN}]}
    assert answers(json.dumps(worlds), column=".*.board", rule_columns={"wrap": "wrap"}, **LO) == "1\n1\n7\n"
    text = json.dumps({"wrap": [ONE], "rows": grid(SEVEN), "size": ONE})
    with pytest.raises(BoardError, match="--rule-column wrap="):
        answers(text, column=".*", **LO)
    assert answers(text, column=".*", rule_columns={"wrap": ""}, **LO) == "1\n7\n1\n"


def test_a_star_on_one_long_line():
    text = json.dumps({"a": ONE, "x" * (1 << 20): SEVEN})
    assert answers(text, column=".*", **LO) == "1\n7\n"


def test_keyed_levels_are_checked_and_repaired_in_place(capfd):
    Path("pack.json").write_text(json.dumps({"a": {"grid": ONE, "par": 1}, "b": {"grid": SEVEN, "par": 9}}, indent=1))
    flags = "--game", "lights-out", "--column", ".*.grid"
    assert main(["check", "pack.json", "--answer-column", "par", *flags]) == 1
    assert "pack.json:6: first wrong: board 2" in capfd.readouterr().err
    assert main(["pack.json", "--set", "par=distance", "-o", "pack.json", *flags]) == 0
    assert main(["check", "pack.json", "pack.json", "--answer-column", ".*.par", *flags]) == 0


@pytest.mark.parametrize("note", ["1.0", "1", "001", "2024/05/01"])
def test_a_version_or_a_date_is_no_level(note):
    assert answers(json.dumps({"version": note, "a": {"board": ONE}}), column=".*.board", **LO) == "1\n"
    with pytest.raises(BoardError):
        answers(json.dumps({"version": note, "a": ONE}), column=".*", **LO)


@pytest.mark.parametrize("other", [{"author": "me"}, ["easy"]])
def test_an_object_or_an_array_that_is_no_level_names_the_way_out(other):
    text = json.dumps({"meta": other, "a": {"board": ONE}})
    with pytest.raises(BoardError, match=r"if this is no level, give --keep-going$"):
        answers(text, column=".*.board", **LO)
    errors = []
    assert answers(text, column=".*.board", keep_going=True, on_error=errors.append, **LO) == "Invalid\n1\n"
    assert errors[0].cause.endswith("* takes every object and array")


def test_keep_going_is_advised_only_where_it_helps(capfd):
    Path("pack.json").write_text(json.dumps({"a": {"board": ONE}, "b": {"board": {"x": ONE}}}))
    Path("rows.json").write_text(json.dumps([{"data": {"board": ONE}}, {}]))
    for command in (
        "check pack.json --column .*.board --answer-column par",
        "pack.json --column .*.board --name-column id",
        "pack.json --column .*.board",
        "rows.json --keep-going",
    ):
        assert main([*command.split(), "--game", "lights-out"]) == 2
        assert "--keep-going" not in capfd.readouterr().err


@pytest.mark.parametrize(
    ("pack", "column"),
    [
        ({"a": ["1?/00", "11/00"], "b": ["11/10"]}, ".*"),
        ({"a": ["1?0/100/000"] * 2, "b": ["11/10"]}, ".*"),
        ({"a": [None, None], "b": "11/10"}, ".*"),
        ({"a": [[[1, 2], [0, 0]]] * 2, "b": "11/10"}, ".*"),
        ({"a": [ONE, SEVEN], "b": {"1": "11/10"}}, ".*.*"),
        ({"boards": [["1?/00", "11/00"], "11/10"]}, None),
        ({"boards": [[[[1, 2], [0, 0]]] * 2, "11/10"]}, None),
    ],
    ids=range(7),
)
def test_one_answer_for_several_boards_is_never_given_in_silence(pack, column):
    errors = []
    assert answers(json.dumps(pack), column=column, keep_going=True, on_error=errors.append, **LO) == "Invalid\n1\n"
    assert errors[0].cause.endswith("later answers may be shifted")


@pytest.mark.parametrize(
    "pack",
    [
        {"a": {"par": 1, "grid": ONE}, "b": {"par": 1, "grid": ONE}},
        {"version": 2, "levels": {"a": {"par": 1, "grid": ONE}, "b": {"par": 1, "grid": ONE}}},
        {"sea": {"levels": [{"par": 1, "grid": ONE}]}, "hill": {"levels": [{"grid": ONE}]}},
        {"easy": [{"par": 1, "grid": ONE}], "hard": [{"grid": ONE}]},
    ],
    ids=range(4),
)
def test_the_errors_for_keyed_levels_lead_to_their_path(pack):
    with pytest.raises(BoardError, match=r"inside them 'par', 'grid'$"):
        answers(text := json.dumps(pack), **LO)
    with pytest.raises(BoardError, match="take them all with") as caught:
        answers(text, column="grid", **LO)
    assert answers(text, column=caught.value.cause.split("'")[-2], **LO) == "1\n1\n"


@pytest.mark.parametrize("path", [".levels.*.board", ".levels[].board", ".levels.0.board"])
def test_an_array_needs_no_star_or_index(path):
    with pytest.raises(BoardError, match="passes through arrays with no star"):
        answers(json.dumps({"levels": [{"board": ONE}]}, indent=1), column=path, **LO)


@pytest.mark.parametrize("holes", [{"board": "10/00"}, {"keyboard": 1}], ids=str)
def test_a_rule_that_names_the_boards_field_is_no_empty_world(holes):
    text = json.dumps({"holes": holes, "w": {"levels": [{"board": "11/00"}]}})
    with pytest.raises(BoardError, match="--rule-column holes="):
        answers(text, column=".*.levels.board", **LO)
    assert answers(text, column=".*.levels.board", rule_columns={"holes": ""}, **LO) == "2\n"


def test_a_row_that_is_named_like_a_shape_and_lacks_its_record_keeps_its_place():
    text = json.dumps({"a": {"data": {"board": ONE}}, "size": {"board": ONE}})
    assert answers(text, column=".*.data.board", keep_going=True, **LO) == "1\nInvalid\n"
