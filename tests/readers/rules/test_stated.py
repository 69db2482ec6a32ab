"""A field that is named like a rule must not state another rule than the one in force."""

import csv
import io
import json
import random
import re
from contextlib import nullcontext
from decimal import Decimal
from pathlib import Path

import pytest
from helpers import answers, as_file, counting_the_parser, grammar_only, middle_tier_only, outcome, run
from hypothesis import given
from oracles import brute_force, plus_buttons, rows_of
from strategies import seeds

from flipfast import FLIP, LIGHTS_OUT, BoardError, Game, solve_file
from flipfast.errors import OptionError

ONE, FLAT = "110/100/000", "1100000010000000"  # The second takes one move as 2x8, and is impossible as 4x4.
LO = {"game": LIGHTS_OUT}


def as_csv(rows):
    writer = csv.DictWriter(out := io.StringIO(), list({key: 0 for row in rows for key in row}))
    writer.writeheader()
    writer.writerows(rows)
    return out.getvalue()


def as_parquet(rows):
    pa, pq = pytest.importorskip("pyarrow"), pytest.importorskip("pyarrow.parquet")
    pq.write_table(pa.table({key: [row.get(key) for row in rows] for key in rows[-1]}), out := io.BytesIO())
    return out.getvalue()


FORMATS = {
    "csv": as_csv,
    "jsonl": lambda rows: "".join(json.dumps(row) + "\n" for row in rows),
    "json": lambda rows: json.dumps({"levels": rows}),
    "parquet": as_parquet,
}
# A value that agrees with Lights Out, and one that does not.
RULES = [
    ("wrap", False, True),
    ("wrap", None, True),
    ("wrap", "NA", "yes"),
    ("wrap", "f", "t"),
    ("wrap", "<NA>", "1.0"),
    ("goal", "#N/A", "on"),
    ("goal", "FALSE", "on"),
    ("holes", "0", "000/000/001"),
    ("states", 0, 3),
    ("pattern", "default", "square"),
    ("pattern", "plus", "knight"),
    ("pattern", None, "111"),
    ("pattern", None, "001"),
    ("states", 2, 3),
    ("goal", "off", "on"),
    ("Goal", "000/000/000", "111/111/110"),
    ("pattern", "010/111/010", "x"),
    ("holes", "000/000/000", "000/000/001"),
    ("buttons", plus_buttons((3, 3)), [[0, 1, 3], [8]]),
]


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize(("field", "same", "other"), RULES, ids=str)
def test_a_late_row_with_another_rule_is_refused(format, field, same, other):
    data = FORMATS[format]([{"board": ONE, field: same}] * 300 + [{"board": ONE, field: other}])
    rule = field.lower()
    for tiers in nullcontext, middle_tier_only:
        with tiers(), counting_the_parser() as parser:
            records, (*_, cause) = outcome(as_file(data), **LO)
        assert len(records) == 300 and parser.call_count < 30
        assert f"--rule-column {rule}=" in cause and (f"--rule-column {rule}," in cause) == (other != "knight")
    assert answers(data, keep_going=True, **LO) == "1\n" * 300 + "Invalid\n"
    assert answers(data, rule_columns={rule: ""}, **LO) == "1\n" * 301


@pytest.mark.parametrize("format", FORMATS)
def test_a_value_agrees_only_with_one_size(format):
    """On a 2x2 board, wrapping changes nothing."""
    rows = [{"board": "11/10", "wrap": True}] * 50 + [{"board": ONE}] * 50 + [{"board": ONE, "wrap": True}]
    with middle_tier_only():
        assert answers(FORMATS[format](rows), keep_going=True, **LO) == "1\n" * 100 + "Invalid\n"


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize(
    ("board", "game", "fields"),
    [
        (FLAT, LIGHTS_OUT, {"width": 8, "height": 2}),
        (FLAT, LIGHTS_OUT, {"rows": 2, "cols": 8}),
        (FLAT, LIGHTS_OUT, {"width": 8}),
        (FLAT, FLIP, {"size": "2x8"}),
        ("110100", LIGHTS_OUT, {"width": 3, "height": 2}),
        ("220/200/000", LIGHTS_OUT, {"states": 3}),
    ],
    ids=str,
)
def test_the_flags_that_a_refusal_names_give_the_answer(format, board, game, fields):
    data = FORMATS[format]([{"board": board, **fields}] * 2)
    with pytest.raises(BoardError) as caught:
        answers(data, game=game)
    flags = re.findall(r"--rule-column (\w+)(?:=(\w+))?(?![\w=])", caught.value.cause)
    assert answers(data, game=game, rule_columns={rule: field or rule for rule, field in flags}) == "1\n1\n"


def test_a_refusal_names_both_sides_although_one_has_agreed():
    rows = [{"board": ONE, "rows": 3, "cols": 3}, {"board": 11, "rows": 4, "cols": 3}]
    with pytest.raises(BoardError, match="--rule-column rows --rule-column cols,"):
        answers(json.dumps(rows), **LO)


def test_a_packed_board_has_the_size_of_its_row():
    with pytest.raises(BoardError, match=r":2: 'size' is 3.*--rule-column size"):
        answers('{"board": 19, "size": 4}\n{"board": 11, "size": 3}\n')
    assert answers('{"board": 19, "size": 16}\n') == answers('{"board": 19, "size": 2}\n') == "1\n"
    assert answers('{"width": 64, "height": 64, "levels": [{"board": 19}]}') == "1\n"


@pytest.mark.parametrize(
    "fields",
    [
        {"size": 3, "rows": 3.0, "width": "3", "wrap": "no", "goal": [0] * 9, "states": 2.0, "holes": []},
        {"size": "small", "goal": 5, "pattern": "007", "width": 640, "buttons": 9, "holes": 0, "states": 512},
        {"size": 9, "rows": ONE.split("/"), "wrap": -1.5, "buttons": True, "pattern": [], "cols": 10**9},
        {"width": 9, "height": 1, "pattern": 1},
    ],
    ids=range(4),
)
@pytest.mark.parametrize("format", ["csv", "jsonl", "json"])
@pytest.mark.filterwarnings("error")
def test_a_field_that_agrees_or_holds_no_rule_needs_no_word(format, fields):
    assert answers(FORMATS[format]([{"board": ONE, **fields}] * 3), **LO) == "1\n" * 3


@pytest.mark.parametrize("format", FORMATS)
def test_a_field_that_starts_with_a_number_is_ordinary(format):
    rows = [{"board": ONE, "pattern": name} for name in ["", *map(str, range(300)), "Heart", "square"]]
    with counting_the_parser() as parser:
        assert answers(FORMATS[format](rows), **LO) == "1\n" * len(rows)
    assert parser.call_count < 30


@pytest.mark.parametrize("format", ["csv", "jsonl", "json"])
@pytest.mark.parametrize("zero", [0, False, 0.0])
def test_zero_and_false_turn_no_check_off(format, zero):
    def read(field, values, **options):
        data = FORMATS[format]([{"board": "110/000/000", field: value} for value in values])
        return answers(data, keep_going=True, **options, **LO).split()

    holes, plain = "000/100/000", read("id", [1])[0]
    assert read("holes", [zero, holes, "0" * 9, zero]) == [plain, "Invalid", plain, plain]
    assert read("holes", [holes, zero], rule_columns={"holes": "holes"}) == ["1", plain]
    assert read("goal", [zero, "off", zero, "on"]) == [plain, plain, plain, "Invalid"]
    assert read("goal", ["off", zero]) == [plain, "Invalid"]
    assert read("goal", [zero, 7, "Heart"]) == [plain] * 3


def test_zeros_that_are_a_rule_are_not_empty():
    pack = {"holes": "01/00", "levels": [{"board": "01/00", "holes": holes} for holes in ("0000", 0)]}
    assert answers(json.dumps(pack), rule_columns={"holes": "holes"}, **LO) == "3\n0\n"
    with pytest.raises(BoardError, match="'wrap' is '0'"):
        answers(f"board,wrap\n{ONE},0\n", game=Game(goal="off", wrap=True))


@pytest.mark.parametrize(
    ("format", "field", "value"),
    [
        *[("parquet", field, Decimal("0E-18")) for field in ("wrap", "goal", "holes", "pattern", "size")],
        ("json", "goal", 0.00001),
        ("csv", "pattern", 1.0),
        ("csv", "states", "2.000000000000000000e+00"),
    ],
    ids=str,
)
def test_a_number_in_any_spelling(format, field, value):
    assert answers(FORMATS[format]([{"board": ONE, field: value}] * 2), **LO) == "1\n1\n"


UNREADABLE = [
    ("pattern", "diagonal"),
    ("pattern", "Heart"),
    ("pattern", "T"),
    ("holes", [[2, 2]]),
    ("holes", "2,2"),
    ("goal", "white"),
    ("goal", "11/11"),
    ("goal", "1111111111"),
    ("goal", "1.11111E+08"),
    ("wrap", "both"),
    ("states", ["red", "green"]),
    ("buttons", ["ok"]),
]


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize(("field", "value"), UNREADABLE, ids=str)
def test_a_first_value_that_cannot_be_read_is_refused(format, field, value):
    data = FORMATS[format]([{"board": ONE, field: value}] * 2)
    with pytest.raises(BoardError, match=f"cannot be read.*--rule-column {field}= and.* --{field}$"):
        answers(data, **LO)
    assert answers(data, keep_going=True, **LO) == "Invalid\n" * 2
    assert answers(data, rule_columns={field: ""}, **LO) == "1\n" * 2


@pytest.mark.parametrize("missing", ["NA", "none", "default", float("nan"), [], None])
def test_a_value_that_is_missing_leaves_the_commands_rule(missing):
    rows = [{"board": "111/100/100", "wrap": wrap} for wrap in (missing, "t")]
    assert answers(json.dumps(rows), rule_columns={"wrap": "wrap"}, **LO) == "7\n1\n"


def test_a_refused_row_makes_no_field_ordinary():
    text = f"board,states,goal\n{ONE},3,222/222/222\n{ONE},2,111/111/111\n"
    assert answers(text, keep_going=True, **LO) == "Invalid\nInvalid\n"


def test_a_field_that_is_used_is_not_checked():
    text = f"board,goal,wrap\n{ONE},on,true\n"
    assert answers(text, name_column="goal", set_fields={"wrap": "distance"}, **LO) == f"board,goal,wrap\n{ONE},on,1\n"
    assert answers("board,wrap,torus\n111/100/100,false,true\n", rule_columns={"wrap": "torus"}, **LO) == "1\n"
    assert answers('{"board": "[##] (0) (1)", "wrap": true}') == "2\n"


def test_a_board_past_the_limit_of_the_stated_rule():
    row = {"board": "/".join(["0" * 70] * 70), "goal": "0" * 4900, "wrap": False}
    assert answers(json.dumps(row), **LO) == "0\n"
    with pytest.raises(BoardError, match="--rule-column wrap"):
        answers(json.dumps(row | {"wrap": True}), **LO)


@pytest.mark.parametrize("tiers", [nullcontext, grammar_only])
def test_the_objects_around_the_levels(tiers):
    levels = [{"board": ONE, "goal": 5}] * 20  # This counts something, so it overrides no goal of the pack.
    worlds = [{"levels": levels, "states": 2}] * 20 + [{"levels": levels, "states": 3}, {"levels": levels}]
    text = json.dumps({"size": 22, "worlds": worlds})
    with tiers():
        with pytest.raises(BoardError, match=r"'\.worlds\.states' is 3.*--states"):
            answers(text, **LO)
        assert answers(text, keep_going=True, **LO) == "1\n" * 400 + "Invalid\n" * 20 + "1\n" * 20
        assert answers(text, rule_columns={"states": ""}, **LO) == "1\n" * 440
        assert answers(text, rule_columns={"states": "states"}, **LO) == "1\n" * 400 + "2\n" * 20 + "1\n" * 20
    for pack in {"levels": levels, "goal": "on"}, {"goal": "on", "boards": [ONE]}:
        with pytest.raises(BoardError, match="--goal"):
            answers(json.dumps(pack), **LO)
    assert answers(json.dumps({"states": 3, "rows": levels}), game=Game(goal="off", states=3)) == "2\n" * 20


@pytest.mark.filterwarnings("error")
def test_a_level_overrides_the_rule_of_its_pack():
    pack = {"states": 3, "levels": [{"board": ONE, "states": 2}, {"board": ONE, "states": None}]}
    assert answers(json.dumps(pack), rule_columns={"states": "states"}, **LO) == "1\n2\n"
    assert answers(json.dumps({"k": 3, "boards": [ONE]}), rule_columns={"states": "k"}, **LO) == "2\n"


@pytest.mark.parametrize(
    ("rule", "value", "board", "words"),
    [("pattern", "sqare", ONE, "sqare"), ("goal", "Turn them off", ONE, "Turn"), ("size", 4, "1100/1000/0000", "4x4")],
)
def test_a_rule_of_the_pack_that_does_not_fit_damages_its_levels(rule, value, board, words):
    for pack in {rule: value, "levels": [{"board": board}]}, [{rule: value, "boards": [board]}] * 2:
        with pytest.raises(BoardError, match=words):
            answers(json.dumps({"worlds": pack}), rule_columns={rule: rule}, **LO)


@pytest.mark.parametrize("column", [None, ".worlds.boards", ".*.boards"])
@pytest.mark.parametrize("game", [FLIP, LIGHTS_OUT])
def test_flat_boards_have_the_size_of_their_world(column, game):
    worlds = [{"size": 3, "boards": ["110100000"] * 2}, {"size": "2x3", "boards": ["110100", "000000"]}]
    text = json.dumps({"worlds": worlds})
    assert answers(text, game=game, column=column, rule_columns={"size": "size"}) == "1\n1\n1\n0\n"


@pytest.mark.parametrize("format", ["jsonl", "json"])
def test_a_rule_column_that_no_record_has(format):
    Path("pack").write_text(text := FORMATS[format]([{"board": ONE, "rules": {"wrap": True}, "par": 7}] * 2))
    with pytest.raises(BoardError, match=r"^pack: no record has the field 'rules\.wrap'"):
        solve_file("pack", "pack", rule_columns={"wrap": "rules.wrap"}, set_fields={"par": "distance"}, **LO)
    assert Path("pack").read_text() == text
    with pytest.warns(UserWarning, match="no record has the field 'Wrap'"):
        assert answers(text, rule_columns={"wrap": "Wrap"}, **LO) == "1\n1\n"


def test_a_pack_with_no_level_lacks_no_field():
    with pytest.warns(UserWarning, match="no record has the field 'torus'"):
        assert answers('{"levels": []}', rule_columns={"wrap": "torus"}, **LO) == ""


SQUARE = ["1100", "1000", "0000", "0000"]


@pytest.mark.parametrize(
    ("pack", "column"),
    [
        ({"levels": [{"size": 2, "board": SQUARE}]}, ".levels.board"),
        ({"size": 2, "levels": [{"board": ["1110"] * 2}, {"board": [[1, 1, 0, 0]] * 4}]}, ".levels.board"),
        ({"size": 2, "a": "11/10", "b": ["1?00", *SQUARE[1:]]}, ".*"),
        ({"size": 2, "boards": [SQUARE]}, None),
    ],
    ids=range(4),
)
def test_a_size_from_the_file_splits_no_square_board(pack, column):
    options = {"column": column, "rule_columns": {"size": "size"}, "keep_going": True}
    with pytest.raises(BoardError, match=r"one 4x4 board.*give --size 2x2$"):
        answers(json.dumps(pack), **options, **LO)
    assert len(answers(json.dumps(pack), game=Game(goal="off", size=2), **options).split()) >= 4


@pytest.mark.parametrize(
    ("key", "column", "boards"),
    [
        ("boards", None, 4),
        ("Boards", ".*", 4),
        ("grids", "grid", 4),
        ("levels", ".levels", 3),
        ("levels", ".levels", 5),
    ],
)
def test_flat_boards_that_are_called_so_or_make_no_square(key, column, boards):
    text = json.dumps({"size": 2, key: ["1110"] * boards})
    assert answers(text, column=column, rule_columns={"size": "size"}, **LO) == "1\n" * boards


def test_square_worlds_of_several_sizes_have_a_way_out():
    text = json.dumps([{"size": 2, "levels": ["1110"] * 4}, {"size": 3, "levels": ["110100000"] * 9}])
    with pytest.raises(BoardError, match=r"for several sizes, give --column level$"):
        answers(text, column=".levels", rule_columns={"size": "size"}, **LO)
    assert answers(text, column="level", rule_columns={"size": "size"}, **LO) == "1\n" * 13


@pytest.mark.parametrize(("size", "levels"), [(2, ["11/10"] * 4), (2, ["1110", *["11/10"] * 3]), (1, ["1"])])
def test_boards_in_rows_and_a_single_cell_have_one_reading(size, levels):
    text = json.dumps({"worlds": [{"size": 3, "levels": ["110100000"] * 2}, {"size": size, "levels": levels}]})
    assert answers(text, column=".worlds.levels", rule_columns={"size": "size"}, **LO) == "1\n" * (2 + len(levels))


# For each rule: its usual value, another one with the oracle's keywords for it, and one that cannot be read.
VARIED = {
    "wrap": (False, True, {"wrap": True}, "both"),
    "pattern": ("plus", "square", {"pattern": "square"}, "diagonal"),
    "goal": ("off", "on", {"goal": "on"}, [[2, 2]]),
}


@given(seeds)
def test_a_level_has_the_nearest_rule_or_is_damaged(seed):
    rng, expected = random.Random(seed), []
    uses = {rule: rng.choice(["checked", "column", "aside"]) for rule in VARIED}
    is_keyed, depth = rng.random() < 0.5, rng.randrange(1, 4)

    def some_rules():
        choices = {rule: [usual, usual, other, bad, None, "NA"] for rule, (usual, other, _, bad) in VARIED.items()}
        return {rule: rng.choice(values) for rule, values in choices.items() if rng.random() < 0.3}

    def answer(bits, nearest):
        keywords = {"goal": "off", "pattern": "plus", "wrap": False}
        for rule, value in nearest.items():
            usual, other, its_keywords, _ = VARIED[rule]
            if uses[rule] == "column" and value == other:
                keywords |= its_keywords
            elif uses[rule] != "aside" and value != usual:
                return "Invalid"
        presses = brute_force((3, 3), **keywords).get(bits)
        return "Impossible" if presses is None else str(presses.bit_count())

    def make(depth, around):
        own = some_rules()
        nearest = around | {rule: value for rule, value in own.items() if value not in (None, "NA")}
        if not depth:
            expected.append(answer(bits := rng.getrandbits(9), nearest))
            return {"board": "/".join(rows_of(bits, (3, 3))), **own}
        below = [make(depth - 1, nearest) for _ in range(rng.choice([1, 3, 20] if depth == 1 else [1, 2]))]
        fields = [*own.items(), ("in", {f"n{n}": each for n, each in enumerate(below)} if is_keyed else below)]
        return dict(rng.sample(fields, len(fields)))

    text = json.dumps(make(depth, {}), indent=rng.choice([None, 1]))
    columns = {rule: rule if use == "column" else "" for rule, use in uses.items() if use != "checked"}
    column = ".in.*" * depth + ".board" if is_keyed else None
    assert answers(text, column=column, rule_columns=columns, keep_going=True, **LO).split() == expected


def test_a_nearer_size_overrides_the_sides_of_its_pack():
    pack = {"rows": 5, "cols": 5, "levels": [{"board": 35}, {"size": 3, "board": 11}, {"cols": 3, "board": 11}]}
    columns = {rule: rule for rule in ("size", "rows", "cols")}
    assert answers(json.dumps(pack), rule_columns=columns, **LO) == "1\n1\n1\n"


@pytest.mark.parametrize(("rule", "value", "distance"), [("wrap", "1", 1), ("wrap", "1.00", 1), ("states", "3", 14)])
def test_a_rule_may_be_a_decimal(rule, value, distance):
    data = as_parquet([{"board": "111/100/100", rule: Decimal(value)}])
    with pytest.raises(BoardError, match="not the rule in force"):
        answers(data, **LO)
    assert answers(data, rule_columns={rule: rule}, **LO) == f"{distance}\n"


def test_a_right_par_is_not_overwritten():
    Path("pack.csv").write_text(text := "board,wrap,par\n111/100/100,true,1\n")
    with pytest.raises(BoardError, match="wrap"):
        solve_file("pack.csv", "pack.csv", set_fields={"par": "distance"}, **LO)
    assert Path("pack.csv").read_text() == text


def test_setting_aside_needs_neither_a_game_nor_a_table():
    for text in f"board,width,height\n{FLAT},8,2\n", FLAT:
        status, out, err = run("--rule-column", "width=", "--rule-column", "rows=", "--format", "csv", stdin=text)
        assert (status, err) == (0, "") and "impossible" in out
    with pytest.raises(OptionError, match="must be one of"):
        answers(FLAT, rule_columns={"width": "width"})


def test_any_column_of_parquet_may_be_named_like_a_rule():
    pa, pq = pytest.importorskip("pyarrow"), pytest.importorskip("pyarrow.parquet")
    columns = [
        [ONE] * 2,
        pa.array([[2**60]] * 2, pa.list_(pa.timestamp("ms"))),
        [b"\xff", b"\0"],
        [{"x": 1}] * 2,
        [False, True],
    ]
    pq.write_table(pa.table(columns, ["board", "goal", "pattern", "size", "wrap"]), out := io.BytesIO())
    assert answers(out.getvalue(), keep_going=True, **LO) == "Invalid\nInvalid\n"
    assert answers(out.getvalue(), keep_going=True, rule_columns={"pattern": ""}, **LO) == "1\nInvalid\n"
