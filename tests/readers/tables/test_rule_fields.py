"""A field that is named like a rule must not state another rule than the one in force."""

import csv
import io
import json
import re
from contextlib import nullcontext
from pathlib import Path

import pytest
from helpers import answers, as_file, counting_the_parser, grammar_only, middle_tier_only, outcome, run
from oracles import plus_buttons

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
    ("pattern", "default", "square"),
    ("pattern", "plus", "knight"),
    ("pattern", None, "111"),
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
        assert f"--rule-column {rule}," in cause and f"--rule-column {rule}=" in cause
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


def test_a_packed_board_has_the_size_of_its_row():
    with pytest.raises(BoardError, match=r":2: 'size' is 3.*--rule-column size"):
        answers('{"board": 19, "size": 4}\n{"board": 11, "size": 3}\n')
    assert answers('{"board": 19, "size": 16}\n') == answers('{"board": 19, "size": 2}\n') == "1\n"
    assert answers('{"width": 64, "height": 64, "levels": [{"board": 19}]}') == "1\n"


@pytest.mark.parametrize(
    "fields",
    [
        {"size": 3, "rows": 3.0, "width": "3", "wrap": "no", "goal": [0] * 9, "states": 2.0, "holes": []},
        {"size": "small", "goal": 5, "pattern": "Heart", "width": 640, "buttons": 9, "holes": 0, "states": 512},
        {"size": 9, "rows": ONE.split("/"), "wrap": {"x": 1}, "buttons": ["ok"], "pattern": [], "cols": 10**9},
        {"width": 9, "height": 1, "pattern": 1},
    ],
    ids=range(4),
)
@pytest.mark.parametrize("format", ["csv", "jsonl", "json"])
@pytest.mark.filterwarnings("error")
def test_a_field_that_agrees_or_holds_no_rule_needs_no_word(format, fields):
    assert answers(FORMATS[format]([{"board": ONE, **fields}] * 3), **LO) == "1\n" * 3


@pytest.mark.parametrize("format", FORMATS)
def test_a_field_that_starts_with_no_rule_is_ordinary(format):
    rows = [{"board": ONE, "pattern": name} for name in ["", "Heart", *map(str, range(300)), "square"]]
    with counting_the_parser() as parser:
        assert answers(FORMATS[format](rows), **LO) == "1\n" * len(rows)
    assert parser.call_count < 30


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
    levels = [{"board": ONE, "goal": 5}] * 20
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


def test_a_field_of_the_pack_that_is_no_rule_is_not_inherited():
    pack = {"goal": "Turn them off", "states": 3, "levels": [{"board": ONE}, {"board": ONE, "goal": ONE}]}
    assert answers(json.dumps(pack), rule_columns={"goal": "goal", "states": "states"}, **LO) == "2\n0\n"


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
    assert answers(out.getvalue(), keep_going=True, **LO) == "1\nInvalid\n"
