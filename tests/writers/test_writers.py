import csv
import io
import json
import random
from pathlib import Path
from unittest import mock

import numpy as np
import pytest
from helpers import answers, as_file
from hypothesis import given, settings
from hypothesis import strategies as st
from oracles import FOUR, NONE, PAIR, flip_answers, flip_text, play, rows_of
from strategies import seeds, sizes

from flipfast import Board, FlipfastError, Game, Solver, apply, solve, solve_file, solve_many

TEMPLATE = r"{name}:{index}{index} {{{moves}}}\n{grid}|{name}|{presses}é{distance}"


def expected_line(format, index, name, bits, game):
    """Each format, spelled out from its description."""
    size, solution = game.size, solve(Board.from_bits(bits, game.size), game=game)
    board = "/".join(rows_of(bits, size)) + "/" * (size[0] == 1)
    record = {"index": index, "name": name, "board": board, "status": "impossible"}
    record |= dict.fromkeys(["distance", "presses", "moves"])
    distance = moves = presses = grid = "none"
    if solution:
        rows = rows_of(solution.presses.bits, size)
        pairs = [[r, c] for r, row in enumerate(rows) for c, cell in enumerate(row) if cell == "1"]
        distance, moves = len(pairs), " ".join(f"r{r + 1}c{c + 1}" for r, c in pairs)
        presses, grid = "/".join(rows) + "/" * (size[0] == 1), "\n".join(map(" ".join, rows))
        record |= {"status": "optimal", "distance": distance, "presses": presses, "moves": pairs}
    return {
        "distance": f"{distance}",
        "moves": f"{distance} {moves}".strip() if solution else "none",
        "presses": presses,
        "csv": ",".join("" if value is None else str(value) for value in list(record.values())[:-1]),
        "jsonl": json.dumps(record),
        None: f"{name or ''}:{index}{index} {{{moves}}}\n{grid}|{name or ''}|{presses}é{distance}",
    }[format] + "\n"


@pytest.mark.parametrize("format", ["distance", "moves", "presses", "csv", "jsonl", None])
@settings(max_examples=settings().max_examples // 10)
@given(seeds, sizes(2, 70) | st.sampled_from([(4, 4), (5, 5), (8, 8), (1, 5)]), st.booleans())
def test_formats_one_by_one_and_in_bulk(kernel, format, seed, size, names):
    rng, game = random.Random(seed), Game(goal="off", size=size)
    cells = [divmod(cell, size[1]) for cell in range(size[0] * size[1])]
    boards = [0, *(play(0, rng.sample(cells, rng.randint(1, len(cells))), size) for _ in range(9))]
    boards = (boards + [rng.getrandbits(len(cells)) for _ in range(5)]) * 20
    labels = [f"level {n}" if names else None for n in range(len(boards))]
    lines = ["/".join(rows_of(bits, size)) + "/\n" for bits in boards]
    text = "".join(f"{label}\n" * names + line for label, line in zip(labels, lines, strict=True))
    found = answers(
        text, game=game, names=names, format=format, template=None if format else TEMPLATE, impossible="none"
    )
    expected = [expected_line(format, n + 1, labels[n], bits, game) for n, bits in enumerate(boards)]
    assert found == "index,name,board,status,distance,presses\n" * (format == "csv") + "".join(expected)


def named(name, times):
    return (json.dumps({"name": name, "board": FOUR.split()}) + "\n") * times


@pytest.mark.parametrize("times", [1, 300])
@pytest.mark.parametrize("name", ["=1+1", "+1", "-1", "@SUM(A1)", '=A1,"x"', "x;=1", "a\nb", "Zoë"])
def test_names_stay_text(name, times):
    rows = list(csv.DictReader(io.StringIO(answers(named(name, times), format="csv"))))
    assert [row["name"] for row in rows] == ["'" * (name[0] in "=+-@") + name] * times
    assert [json.loads(line)["name"] for line in answers(named(name, times), format="jsonl").splitlines()] == [
        name
    ] * times


@pytest.mark.parametrize("options", [{"format": "csv"}, {"format": "jsonl"}, {"template": "{name}"}], ids=str)
def test_control_characters_are_spelled_out(options):
    text = answers(named("a\x1b[2J\x07\x9b\x7f\u202eb", 1), **options)
    assert "[2J" in text and text.replace("\n", "").isprintable()


def test_invalid_boards():
    text = FOUR + NONE.replace("wwww", "wqww")
    assert answers(text, keep_going=True, format="csv").endswith("\n2,,,invalid,,\n")
    last = json.loads(answers(text, keep_going=True, format="jsonl").splitlines()[1])
    assert last == dict.fromkeys(["name", "board", "distance", "presses", "moves"]) | {"index": 2, "status": "invalid"}


@pytest.mark.parametrize(
    "template", ["{name.__class__}", "{0}", "{}", "{name[0]}", "{index:>99}", "{name!r}", "{", "{x}"]
)
def test_a_template_reaches_only_its_fields(template):
    with pytest.raises(FlipfastError, match="--template"):
        answers(PAIR, template=template)


@pytest.mark.parametrize("length", [0, 14, 15, 16, 17, 31, 32, 33, 70])
def test_no_answer_is_lost_however_long_its_line(kernel, length):
    """The kernels copy lines in steps of 16 and 32 bytes, in batches from memory and in chunks from a file."""
    boards, word = range(6000), "x" * length
    Path("in.txt").write_text(flip_text(boards))
    out = io.BytesIO()
    solve_file("in.txt", out, impossible=word)
    assert out.getvalue().decode() == flip_answers(boards).replace("Impossible", word)


@pytest.mark.parametrize("count", [0, 1, 300])
def test_json_is_the_objects_of_jsonl_in_one_array(kernel, count):
    text = ("N/A\n" + PAIR) * count
    array, lines = (
        answers(FOUR * min(count, 1) + text, format=format, keep_going=True) for format in ("json", "jsonl")
    )
    assert array == ("[\n" + ",\n".join(lines.splitlines()) + "\n]\n" if count else "[]\n")


def test_hints_as_text_and_as_an_array():
    assert answers(PAIR, format="hints") == answers(PAIR, template="{hints}")
    solve_file(as_file(PAIR), "hints.npy", format="hints")
    assert np.load("hints.npy").tolist() == solve_many([FOUR, NONE], ties=True).hints.tolist()


def test_easy_boards_among_hard_ones_are_called_optimal(kernel):
    game, rng = Game(goal="off", size=20, wrap=True), random.Random(0)
    empty, solver = Board.from_bits(0, 20), Solver(game, optimal=False)
    easy = apply(empty, moves=[(1, 1), (9, 9), (15, 3)], game=game)
    hard = apply(empty, Board.from_bits(rng.getrandbits(400), 20), game=game)
    with mock.patch("flipfast.writers.lines.BULK", 0):
        solver.solve_file(as_file(f"{easy}\n{hard}\n" * 20), out := io.StringIO(), format="csv")
    assert [line.split(",")[3] for line in out.getvalue().splitlines()[1:]] == ["optimal", "feasible"] * 20
