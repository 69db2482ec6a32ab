"""Rows that differ are read one at a time. The short cuts on that path may only do, faster, what the parser does."""

import io
import json
import random
from contextlib import nullcontext
from unittest import mock

import pytest
from helpers import answers, as_file, counting_the_parser, everything, grammar_only, middle_tier_only
from hypothesis import given, settings
from oracles import brute_force, rows_of
from strategies import seeds

from flipfast import FLIP, LIGHTS_OUT, Board, FlipfastError, Game, Solver, kernels
from flipfast.engines import EngineCache
from flipfast.readers.fields import FieldParser, _parse
from flipfast.readers.options import ReadOptions
from flipfast.readers.rules.nearest import RuleField

ONE, FLAT = "1100/1000/0000/0000", "1100100000000000"
SIZES = [(3, 3)] * 3 + [(1, 1), (2, 2), (4, 4), (1, 9), (9, 1), (2, 9), (2, 8), (2, 3), (1, 4)]


def without_the_kernel():
    reads_nothing = mock.Mock(**{"read.return_value": None})
    return mock.patch("flipfast.readers.options.plain_reader", lambda *_: reads_nothing)


def read_rows(rows, game=LIGHTS_OUT, symbols=None):
    """For each row: its puzzle, its board and how that was written, or else its error, and the state after it."""
    columns = {rule: f"own {rule}" for rule in ("goal", "holes", "size", "wrap")}
    fields, seen = FieldParser(ReadOptions(game, kernels.choose(), symbols=symbols, rule_columns=columns)), []
    for value, rules, stated in rows:
        used = [(RuleField(columns[rule], rule, True, None), each) for rule, each in rules.items()]
        try:
            puzzle, board = fields.board(value, [*used, *stated])
            seen.append((puzzle.game, puzzle.shape.size, puzzle.holes, board, fields.last.written, fields.known))
        except FlipfastError as error:
            seen.append((type(error), error.cause, fields.known))
    return seen


def any_grid(rng, size, states, symbols):
    """One grid in any form. Some are damaged, have a hole, or show only one of their symbols."""
    values = rng.choice([range(states)] * 4 + [[0], [1]])
    numbers = [[rng.choice(values) for _ in range(size[1])] for _ in range(size[0])]
    letters = [[symbols[cell] for cell in row] for row in numbers]
    if rng.random() < 0.15:
        letters[-1][-1], numbers[-1][-1] = rng.choice(["_", "_", "", "?", " ", "2"]), rng.choice(["_", None, 1.0, 7])
    rows = list(map("".join, letters))
    texts = [joint.join(rows) + rng.choice(["", "", joint]) for joint in ("/", "/", "\n", "\n\n", " ", "")]
    flat_lists = [[cell for row in grid for cell in row] for grid in (numbers, letters)]
    return rng.choice([*texts, *flat_lists, rows, letters, numbers, numbers])


@given(seeds)
@settings(max_examples=2 * settings().max_examples)
def test_the_kernel_reads_a_row_as_the_parser_does(kernel, seed):
    rng = random.Random(seed)
    states, usual = rng.choice([2, 2, 2, 3]), rng.choice(SIZES)
    pairs = rng.sample(["01", "wb", ".x", "-x", ".*"], 2) if states == 2 else ["012"] * 2
    game = Game(goal="off", states=states, size=rng.choice([None, None, usual]))

    def row():
        size, symbols = rng.choice([usual, rng.choice(SIZES)]), pairs[rng.random() < 0.1]
        rules = {
            "goal": any_grid(rng, size, states, symbols),
            "holes": any_grid(rng, size, 2, "01"),
            "size": rng.choice([size, usual]),
            "wrap": rng.choice([True, None]),
        }
        own = {rule: value for rule, value in rules.items() if rng.random() < 0.15}
        stated = [(RuleField("size", "size", False, None), rng.choice([size, "1x9", 3]))] if rng.random() < 0.2 else []
        return any_grid(rng, size, states, symbols), own, stated

    rows, symbols = [row() for _ in range(12)], rng.choice([None, None, pairs[0]])
    with without_the_kernel():
        expected = read_rows(rows, game, symbols)
    assert read_rows(rows, game, symbols) == expected


GUARDS = {
    "the first board gives the size": ([[[1, 0], [0, 1]], "1001"], {}),
    "numbers show that a drawing has holes": (["xx/xx", [[1, 0], [0, 1]], "x_/xx"], {}),
    "text settles the symbols": ([[[1, 0], [0, 1]], "10/01", "bw/wb"], {}),
    "long rows may be flat boards": (["10/01", ["110100000", "000001011"]], {}),
    "flat cells are square": (["11000000/10000000", "1100000010000000"], {}),
    "a row's own size counts": (["10/01", "10/01"], {"size": 3}),
    "a goal is no list of symbols": (["10/01"], {"goal": ["1", "0", "0", "1"]}),
}


@pytest.mark.parametrize("case", GUARDS)
def test_a_row_that_needs_the_parser_gets_it(kernel, case):
    values, last_rules = GUARDS[case]
    rows = [*((value, {}, ()) for value in values[:-1]), (values[-1], last_rules, ())]
    with without_the_kernel():
        expected = read_rows(rows)
    assert read_rows(rows) == expected


def test_plain_rows_of_any_size_do_not_reach_the_parser(kernel):
    rows = [(value, {}, ()) for value in ["10/01", "110/100/000", "1001", [[1, 0, 0], [0, 1, 1]], ["11", "10"]]]
    with mock.patch("flipfast.readers.fields._parse", side_effect=_parse) as parse:
        read_rows(rows)
    assert parse.call_count == 1


def as_csv(rows):
    return ",".join(rows[0]) + "\n" + "".join(",".join(map(str, row.values())) + "\n" for row in rows)


def as_lines(rows):
    return "".join(json.dumps(row) + "\n" for row in rows)


def counting(board, field="size", first=4):
    """Rows whose field starts as a shape, and then counts something."""
    return [{field: first, "board": board}] + [{field: 20 + n, "board": board} for n in range(300)]


@pytest.mark.parametrize("write", [as_csv, as_lines, json.dumps])
@pytest.mark.parametrize("tiers", [nullcontext, middle_tier_only])
@pytest.mark.parametrize(("board", "field"), [(ONE, "size"), (ONE, "height"), (FLAT, "size")])
def test_a_shape_field_that_goes_on_to_count_is_read_in_bulk(kernel, write, tiers, board, field):
    with tiers(), counting_the_parser() as parser:
        assert answers(write(counting(board, field))) == "1\n" * 301
    assert parser.call_count < 30


COUNTING_GUARDS = {
    "a flat board after rows": (counting(ONE), {"size": "2x8", "board": FLAT}, FLIP),
    "a shape that is no number": (counting(FLAT), {"size": "2x8", "board": FLAT}, FLIP),
    "the same in quotes": (counting(FLAT), {"size": '"2x8"', "board": FLAT}, FLIP),
    "a packed board after rows": (counting(19)[:1] * 101 + counting(ONE), {"size": 3, "board": 19}, FLIP),
    "a packed board after flat ones": (counting(19)[:1] * 101 + counting(FLAT), {"size": 3, "board": 19}, FLIP),
    "a packed board after others": (counting(19), {"size": 3, "board": 19}, FLIP),
    "one side": (counting(FLAT, "width"), {"width": 8, "board": FLAT}, LIGHTS_OUT),
    "a game that is not square": (
        counting(FLAT, first="2x8"),
        {"size": 4, "board": FLAT},
        Game(goal="off", size=(2, 8)),
    ),
}


@pytest.mark.parametrize("case", COUNTING_GUARDS)
@pytest.mark.parametrize("tiers", [nullcontext, middle_tier_only])
def test_such_a_field_still_refuses_another_shape(kernel, case, tiers):
    rows, odd, game = COUNTING_GUARDS[case]
    writers = [as_lines] if "packed" in case else [as_csv] if "quotes" in case else [as_csv, as_lines]
    for write in writers:
        with tiers():
            seen, _ = everything(write([*rows, odd]), game)
        assert len(seen) == len(rows) + 1 and "not the rule in force" in seen[-1]


def test_a_value_that_agrees_with_one_size_is_checked_for_another():
    rows = [{"board": board, "wrap": True} for board in ["11/10", "110/100/000"] * 3]
    with grammar_only():
        assert answers(as_lines(rows), game=LIGHTS_OUT, keep_going=True) == "1\nInvalid\n" * 3


@pytest.mark.parametrize("wrap", [False, True])
@pytest.mark.parametrize("method", ["auto", "linear"])
def test_rows_with_a_goal_each_share_one_engine(kernel, wrap, method):
    rng, rows, expected = random.Random(0), [], []
    for _ in range(20):
        goal, boards = rng.getrandbits(9), [rng.getrandbits(9) for _ in range(rng.choice([1, 1, 5]))]
        rows += [{"board": "/".join(rows_of(bits, (3, 3))), "goal": "".join(rows_of(goal, (3, 3)))} for bits in boards]
        best = brute_force((3, 3), goal, "plus", wrap)
        expected += ["/".join(rows_of(best[bits], (3, 3))) if bits in best else "Impossible" for bits in boards]
    solver = Solver(Game(goal="off", wrap=wrap), method=method)
    with mock.patch.object(EngineCache, "_make", autospec=True, side_effect=EngineCache._make) as make:
        solver.solve_file(as_file(as_csv(rows)), out := io.BytesIO(), rule_columns={"goal": "goal"}, format="presses")
    assert out.getvalue().decode().split() == expected and make.call_count == 1


@given(seeds)
def test_a_goal_in_a_row_is_solved_as_the_goal_of_the_game(seed):
    rng = random.Random(seed)
    states, (rows, cols) = rng.choice([2, 3, 4, 6, 10]), rng.choice([(2, 2), (3, 3), (2, 5), (4, 5)])

    def grid():
        return "/".join("".join(str(rng.randrange(states)) for _ in range(cols)) for _ in range(rows))

    rules = {"states": states, "holes": rng.choice([None, [[1] + [0] * (cols - 1)] + [[0] * cols] * (rows - 1)])}
    goal, boards = grid(), [grid(), grid(), grid()[:-1] + "_"]
    flags = rng.choice([{}, {"optimal": False, "max_nullity": 0}])
    solutions = list(map(Solver(Game(goal=goal, **rules), **flags).solve, boards))
    text = as_csv([{"board": board, "goal": goal} for board in boards])
    solver, out = Solver(Game(goal="off", **rules), **flags), io.BytesIO()
    solver.solve_file(as_file(text), out, rule_columns={"goal": "goal"}, format="presses")
    found = [None if line == "Impossible" else Board(line, states) for line in out.getvalue().decode().split()]
    assert found == [each and each.presses for each in solutions]


@pytest.mark.parametrize("write", ["{}\n{}\n".format, "[{},\n{}]".format])
@pytest.mark.parametrize("number", ["-0", "1" * 100, "7" * 5000], ids=lambda number: str(len(number)))
def test_odd_integers_keep_their_spelling(write, number):
    row = f'{{"name": {number}, "board": "{ONE}"}}'
    with grammar_only():
        assert answers(write(row, row), template="{name}") == f"{number}\n" * 2
        flat = write(*[f'{{"board": {"1" * 100}}}'] * 2)
        assert answers(flat, game=Game(goal="on", size=10)) == "0\n0\n"


@given(seeds)
def test_set_finds_the_members_of_any_object(seed):
    rng = random.Random(seed)
    values = [0, -1.5e10, 10**120, None, 'a "par": 1}', "é\\", [], {}, {"par": [{"x": "]"}]}, [[1, 2], "{"]]

    def space():
        return rng.choice(["", "", " ", "\t "])

    def row(par):
        members = [(json.dumps(key), json.dumps(rng.choice(values), ensure_ascii=False)) for key in ['a"}', ":", "é"]]
        members = rng.sample([*members, ('"board"', f'"{ONE}"'), *[('"par"', "PAR")] * par], 4 + par)
        inside = ",".join(f"{space()}{key}{space()}:{space()}{value}{space()}" for key, value in members)
        return "{" + inside.rstrip() + "NEW" * (not par) + space() + "}" + space()

    rows = [row(rng.random() < 0.5) for _ in range(4)]
    text = rng.choice(["\n".join(rows), "[" + ",".join(rows) + "]"])
    labelled = answers(text.replace("PAR", "[9]").replace("NEW", ""), set_fields={"par": "distance"})
    assert labelled == text.replace("PAR", "1").replace("NEW", ', "par": 1')
