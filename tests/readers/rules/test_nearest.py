"""The nearest shape and the nearest moves hold, however each is spelled, or else the level is refused."""

import json
import random

import pytest
from helpers import answers
from hypothesis import assume, given, settings
from oracles import by_elimination, plus_buttons, rows_of
from strategies import seeds

from flipfast import LIGHTS_OUT, BoardError, Game

FLAT, SEVEN = "110010000000", "111/100/100"  # The first takes 1 move as 3x4, and 6 as 4x3.
SIDES = {"rows": "rows", "cols": "cols"}
SHAPES = [
    shape
    for rows, cols in [(3, 4), (4, 3)]
    for shape in [{"size": f"{rows}x{cols}"}, {"rows": rows, "cols": cols}, {"height": rows, "width": cols}]
]
SQUARE_BUTTONS = [[n for n in range(9) if abs(n // 3 - m // 3) < 2 > abs(n % 3 - m % 3)] for m in range(9)]
MOVES = [{"pattern": "plus"}, {"pattern": "square"}, {"wrap": True}, {"wrap": False}, {"buttons": SQUARE_BUTTONS}]


def answer(layers, board, columns, game=LIGHTS_OUT):
    """Answer two levels in a world of a pack. The second meets what the first has left in the caches."""
    pack, world, level = layers
    text = json.dumps({**pack, "worlds": [{**world, "levels": [{"board": board, **level}] * 2}]})
    first, second = answers(text, game=game, rule_columns=columns, keep_going=True).split()
    assert first == second
    return first


def distance(bits, size, **rules):
    presses = by_elimination(bits, size, **rules)
    return "Impossible" if presses is None else str(presses.bit_count())


@given(seeds)
@settings(max_examples=2 * settings().max_examples)
@pytest.mark.filterwarnings("ignore:.*no record has")
def test_the_nearest_shape_holds(seed):
    rng = random.Random(seed)
    layers, size = [rng.choice([{}, *SHAPES]) for _ in range(3)], rng.choice([(3, 4), (4, 3)])
    columns = rng.choice([{}, {"size": "size"}, SIDES, SIDES | {"size": "size"}])
    game, nearest, bits = Game(goal="off", size=size), {}, rng.getrandbits(12)
    for layer in filter(None, layers):
        nearest, size = layer, (3, 4) if SHAPES.index(layer) < 3 else (4, 3)
    found = answer(layers, rng.choice([bits, "".join(rows_of(bits, size))]), columns, game)
    may_refuse = not set(nearest) <= set(columns) and (size != game.size or columns)
    assert found == distance(bits, size) or (found == "Invalid" and may_refuse)


@given(seeds)
@settings(max_examples=2 * settings().max_examples)
def test_the_nearest_moves_hold(seed):
    rng, holding = random.Random(seed), {}
    command, *layers = (rng.choice([{}, *MOVES]) for _ in range(4))
    # If a wrap replaces buttons and is then turned off, the pattern that those had replaced may come back.
    assume(layers != [{"buttons": SQUARE_BUTTONS}, {"wrap": True}, {"wrap": False}])
    for layer in command, *layers:
        if "buttons" in layer:
            holding = {}
        elif "pattern" in layer or layer.get("wrap"):
            holding.pop("buttons", None)
        holding |= layer
    columns = {rule: rule for rule in ("pattern", "wrap", "buttons") if rng.random() < 0.6}
    rules, bits = {"pattern": "square"} if "buttons" in holding else holding, rng.getrandbits(9)
    found = answer(layers, bits, columns, Game(goal="off", size=3, **command))
    may_refuse = any(rule not in columns for layer in layers for rule in layer)
    assert found == distance(bits, (3, 3), **rules) or (found == "Invalid" and may_refuse)


@pytest.mark.parametrize(
    ("layers", "board", "columns", "expected"),
    [
        ([{"rows": 4, "cols": 3}, {}, {"size": "3x4"}], FLAT, SIDES, "Invalid"),
        ([{"rows": 4, "cols": 3}, {}, {"size": "3x4"}], FLAT, SIDES | {"size": "size"}, "1"),
        ([{"rows": 4, "cols": 3}, {}, {"size": "4x3"}], FLAT, SIDES, "6"),
        ([{"rows": 4, "cols": 3}, {}, {"height": 3, "width": 4}], FLAT, SIDES, "Invalid"),
        ([{"rows": 4, "cols": 3}, {}, {"height": 480, "width": 640}], FLAT, SIDES, "6"),
        ([{"rows": 4, "cols": 3}, {"height": 3}, {"width": 4}], FLAT, SIDES, "Invalid"),
        ([{"height": 4, "width": 3}, {}, {"rows": 3, "cols": 4}], FLAT, {"rows": "height", "cols": "width"}, "Invalid"),
        ([{}, {}, {"rows": 4, "cols": 3, "size": "3x4"}], FLAT, SIDES, "Invalid"),
        ([{}, {}, {"rows": 4, "cols": 3, "size": "3x4"}], FLAT, SIDES | {"size": "size"}, "6"),
        ([{"size": "large"}, {}, {"rows": 3, "cols": 4}], FLAT, SIDES | {"size": "size"}, "1"),
        ([{"size": 4}, {"cols": 4}, {"rows": 3}], 19, SIDES, "1"),
        ([{"buttons": SQUARE_BUTTONS}, {}, {"pattern": "plus"}], SEVEN, {"buttons": "buttons"}, "Invalid"),
        ([{"buttons": SQUARE_BUTTONS}, {}, {"pattern": "plus"}], SEVEN, {}, "7"),
        ([{"pattern": "square"}, {}, {"buttons": SQUARE_BUTTONS}], "110/110/000", {"pattern": "pattern"}, "1"),
        ([{"pattern": "knight"}, {}, {"buttons": plus_buttons((3, 3))}], SEVEN, {}, "7"),
        ([{}, {}, {"pattern": "plus", "buttons": SQUARE_BUTTONS}], "110/110/000", {"buttons": "buttons"}, "1"),
        ([{"goal": "on"}, {}, {"goal": 0}], SEVEN, {}, "Invalid"),
    ],
    ids=range(17),
)
def test_rival_fields(layers, board, columns, expected):
    assert answer(layers, board, columns) == expected


def test_a_named_field_beats_the_usual_one_beside_it():
    text = f"board,height,rows\n{FLAT},3,4\n{'0' * 16},,2\n"
    assert answers(text, game=LIGHTS_OUT, rule_columns={"rows": "height"}, keep_going=True) == "1\nInvalid\n"


def test_a_pack_that_spells_its_sides_in_two_ways_has_a_way_out():
    text = json.dumps({"rows": 4, "cols": 3, "levels": [{"board": FLAT}, {"board": FLAT, "height": 3, "width": 4}]})
    with pytest.raises(BoardError, match=r"rows=height .*cols=width.*the pack's shape with --size$"):
        answers(text, game=LIGHTS_OUT, rule_columns=SIDES)
    game = Game(goal="off", size=(4, 3))
    assert answers(text, game=game, rule_columns={"rows": "height", "cols": "width"}) == "6\n1\n"


def test_a_rule_that_one_level_replaces_still_holds_for_the_next():
    levels = [{"board": SEVEN, "wrap": False}] * 20 + [{"board": SEVEN}]
    assert answers(json.dumps({"wrap": True, "levels": levels}), game=LIGHTS_OUT, keep_going=True).split() == [
        *["7"] * 20,
        "Invalid",
    ]


def test_a_shape_that_a_board_in_rows_ignores_is_checked_for_a_flat_one():
    rows = [{"board": "1100/1000/0000/0000", "size": size} for size in (4, 99)]
    rows += [{"board": board, "size": "2x8", "wrap": False} for board in ("1100/1000/0000/0000", "1100100000000000")]
    assert answers(json.dumps(rows), keep_going=True).split() == ["1", "1", "1", "Invalid"]


def test_a_shape_that_one_packed_board_cannot_have_is_checked_for_the_next():
    rows = [{"board": 19, "size": 4}, {"board": 1 << 15, "size": 3}, {"board": 19, "size": 3}]
    assert answers(json.dumps(rows), keep_going=True).split() == ["1", "Impossible", "Invalid"]


@pytest.mark.parametrize("columns", [{}, {"wrap": "wrap"}])
@pytest.mark.parametrize(
    "text",
    [
        '{"wrap": false, "wrap": true, "levels": [{"board": "%s"}]}',
        '[{"wrap": true, "Wrap": false, "boards": ["%s"]}]',
        '{"board": "%s", "wrap": false, "wrap": true}',
        "board,wrap,wrap\n%s,false,true",
    ],
    ids=range(4),
)
def test_a_rule_that_is_stated_twice_is_refused(text, columns):
    with pytest.raises(BoardError, match=r":[12]: \w+ fields are named '\.?wrap'"):
        answers(text % SEVEN, game=LIGHTS_OUT, rule_columns=columns)


def test_two_columns_of_one_name_that_change_nothing_are_read():
    text = f"board,wrap,width,height,wrap,width\n{SEVEN},no,640,480,no,640\n"
    assert answers(text, game=LIGHTS_OUT) == "7\n"
