"""Every entrance reads a board in the same way, or refuses it. None guesses."""

import csv
import io
import json
import pprint
import random
import warnings
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest
from helpers import answers, as_file, run
from hypothesis import given, settings
from hypothesis import strategies as st
from oracles import by_elimination, rows_of
from strategies import seeds

import flipfast
from flipfast import FLIP, LIGHTS_OUT, Board, BoardError, Game, apply, canonical, distance, distances, read_boards

ONE = "1100/1000/0000/0000"
FLAT = list(map(int, ONE.replace("/", "")))
LO = {"game": LIGHTS_OUT}


def forms_of(bits, size, symbols):
    """One board in every documented form. The flat ones come last, since they do not show the size."""
    rows = rows_of(bits, size, symbols)
    grid = [list(map(int, row)) for row in rows_of(bits, size)]
    shaped = ["/".join(rows) + "/", "|".join(rows) + "|", json.dumps(grid), pprint.pformat(grid, width=size[1] * 3 + 4)]
    shaped += [grid, np.array(grid), Board.from_bits(bits, size), rows, [row + "\r\n" for row in rows]]
    if size[0] > 1:
        shaped += ["/".join(rows), "\n".join(rows), "\r\n\r\n".join(rows), "\n".join(map(",".join, rows))]
    if min(size) > 1:
        shaped += [" ".join(rows), json.dumps(rows), str(np.array(grid))]
    cells = "".join(rows)
    return shaped, [cells, " ".join(cells), [cell for row in grid for cell in row], np.ravel(grid), bits]


def only_board(text, game):
    record, *others = read_boards(as_file(text), game=game, count_line="no")
    if others and not game.size and record.board.size == (1, 1):
        raise BoardError("with no size, the boards of a text file are square, so each line of one cell is a board")
    assert not others
    return record.board


def readings(value, game):
    """Yield the size and the distance from each entrance that accepts the value."""

    def through(board):
        return board.size, distance(board, game=Game(goal="off"))

    def in_a_column():
        found = flipfast.solve_many([value], game=game)
        assert distances([value], game=game) == found.distances
        size = found.presses.shape[1:] if found.presses.ndim == 3 else game.size
        return size, None if found.distances[0] < 0 else found.distances[0]

    def as_canonical():
        found = canonical(value, game=game)
        return through(found) if isinstance(found, Board) else None

    entrances = [lambda: (through(apply(value, moves=[], game=game))[0], distance(value, game=game))]
    entrances += [in_a_column, as_canonical]
    if not game.size:
        entrances.append(lambda: through(Board(value)))
    if isinstance(value, str):
        csv.writer(table := io.StringIO()).writerows([["id", "board"], [1, value]])
        entrances += [lambda: through(only_board(value, game)), lambda: through(only_board(table.getvalue(), game))]
    if isinstance(value, str | list | int):
        entrances.append(lambda: through(only_board(json.dumps({"board": value}), game)))
    for entrance in entrances:
        with suppress(BoardError):
            if found := entrance():
                yield found


SIZES = [(3, 3), (4, 4), (5, 5), (2, 2), (2, 3), (3, 4), (1, 4), (1, 5), (1, 9), (2, 9), (2, 8), (4, 1), (9, 1)]


@pytest.mark.parametrize("size", SIZES, ids=str)
@given(seeds, st.sampled_from(["01", "wb", ".x"]))
@settings(max_examples=settings().max_examples // 15)
def test_every_entrance_agrees(size, seed, symbols):
    bits = random.Random(seed).getrandbits(size[0] * size[1])
    presses = by_elimination(bits, size)
    right = size, None if presses is None else presses.bit_count()
    shaped, flat = forms_of(bits, size, symbols)
    for value in shaped + flat:
        assert set(readings(value, Game(goal="off", size=size))) == {right}, value
    for value in shaped:
        found = set(readings(value, LIGHTS_OUT))
        assert found == {right} or (not found and size in [(1, 9), (2, 9), (9, 1)]), value
    for value in flat:
        found = set(readings(value, LIGHTS_OUT))
        assert found <= {right} if size[0] == size[1] > 2 else len(found) <= 1, value


@pytest.mark.parametrize("size", [*SIZES, (1, 1), (1, 16), (9, 9)], ids=str)
@pytest.mark.parametrize("states", [2, 3])
def test_what_flipfast_writes_reads_back(size, states):
    game = Game(goal="off", size=size, states=states)
    for board in flipfast.generate(3, game=game, distance="any", repeats=True, seed=1):
        assert Board(str(board), states) == eval(repr(board)) == board
        assert Board(board, 4).cells == board.cells
        assert apply(str(board), moves=[], game=Game(goal="off", states=states)) == board


def test_flat_cells_are_a_square_unless_the_size_says_otherwise(kernel):
    assert distance("1" * 25, **LO) == distance("1" * 25 + "\n", **LO) == distances(["1" * 25], **LO) == 15
    assert distance("1" * 25 + "/", **LO) == distance("1" * 25, game=Game(goal="off", size=(1, 25))) == 9
    assert distance("1" * 24, **LO) == 8 and str(Board("1" * 9 + "/")) == "b" * 9 + "/"
    assert Game(goal="off", pattern="010111010") == LIGHTS_OUT
    assert Game(goal="000000000").size == Game(goal="off", holes="000010000").size == (3, 3)


@pytest.mark.parametrize(
    ("call", "value", "words"),
    [
        (distances, ONE.split("/"), "flat 2x2 board or one row.*--size"),
        (distances, [list("1110")], "flat 2x2 board or one row"),
        (distances, ["11001000/00000000"] * 40 + ["1100100000000000"], r"boards\[40\].*first board is 2x8.*--size"),
        (answers, "Board\n1100\n1000\n0000\n0000\n", ":2: .*--size"),
        (distance, ["1" * 25], "a row or a flat 5x5"),
        (distance, ["1" * 25 + "\n"], "a row or a flat 5x5"),
        (distance, list("110100000"), "a column or a flat board"),
        (distance, [cell + "\n" for cell in "110100000"], "a column or a flat board"),
        (canonical, ["110100000", "110100001"], "a row or a flat 3x3.*--size"),
        (canonical, ["110100000\n", "110100001\n"], "a row or a flat 3x3"),
        (canonical, np.ones((2, 16), int), "a row or a flat 4x4"),
        (distance, "110\n100\n000\n\n110\n100\n000", "a blank line may end a board"),
        (distance, "11\r\n10\r\n\r\n11\r\n10\r\n", "a blank line may end a board"),
        (distance, "11\n\n10\n\n\n11\n\n10", "a blank line may end a board"),
        (distance, "110100000\n\n110100001", "a blank line may end a board"),
        (distance, ["11\n", "10\n", "\n", "11\n", "10\n"], "a blank line may end a board"),
        (distance, ["11", "10", "", "11", "10"], "a blank line may end a board"),
        (distances, ["11\n10\n11\n10"] * 40 + ["11\n10\n\n11\n10"], r"boards\[40\]: a blank line"),
        (distance, ["x  ", " x ", "  x"], "a space means off"),
        (distance, ["xxx", "   ", "xxx"], "a space means off"),
    ],
)
def test_two_readings_with_no_size_are_refused(kernel, call, value, words):
    with pytest.raises(BoardError, match=words):
        call(value, **LO)


@pytest.mark.parametrize("lines", [["010111010"], ("010111010\n",), ["010111010\n", "\n"]])
def test_the_only_line_of_a_file_may_be_a_flat_grid(kernel, lines):
    calls = Board, lambda grid: Game(goal=grid), lambda grid: Game(goal="off", pattern=grid)
    for call in *calls, lambda board: distance(board, **LO):
        with pytest.raises(BoardError, match="a row or a flat 3x3"):
            call(lines)
    assert Board(["010111010/"]).size == Board([list("010111010")]).size == (1, 9)


@pytest.mark.parametrize("flat", [FLAT, tuple(FLAT), np.array(FLAT), np.array(FLAT, float), np.array(FLAT, bool)])
def test_one_flat_board_is_not_many_packed_ones(flat):
    np.save("flat.npy", flat)
    calls = canonical, distances, flipfast.solve_many, lambda boards: apply(boards, [2] * 16)
    for call in *calls, lambda presses: apply([2] * 16, presses), lambda _: distances(Path("flat.npy")):
        with pytest.raises(BoardError, match="one flat grid or 16 packed ones"):
            call(flat)
    assert distance(flat) == distances([flat]) == distances([19, *FLAT[1:]])[0] == 1
    assert not distances([0] * 16).any() and distances([1], game=Game(goal="off", size=1)) == 1


@pytest.mark.parametrize("game", [LIGHTS_OUT, Game(goal="off", size=(3, 4))])
def test_line_ends_and_iterators_do_not_change_one_board_into_many(game):
    rows = ["1101", "1000", "0000"]
    for lines in [row + "\n" for row in rows], [*rows, ""], iter(rows):
        assert canonical(lines, game=game) == canonical("/".join(rows), game=game)
    assert apply(iter(["/".join(rows)] * 2), moves=[0, 1], game=game).shape == (2, 3, 4)


@pytest.mark.parametrize("on", "xX*o+")
def test_an_underscore_in_a_drawing_may_mean_off(kernel, on):
    drawn = "_X__/XX__/____/___X".replace("X", on)
    files = [drawn, drawn.replace("/", "\n"), f"board\n{drawn}", json.dumps({"board": drawn.split("/")})]
    files += [f"{header}{(cell * 4 + '/') * 4}\n" * 20 + drawn for cell in (on, "_") for header in ("", "board\n")]
    for text in files:
        with pytest.raises(BoardError, match=r"no cell that is off.*--symbols"):
            answers(text)
    for call in Board, distance, canonical, lambda board: distances([board]), lambda board: canonical(board.split("/")):
        with pytest.raises(BoardError, match="no cell that is off"):
            call(drawn)
    assert answers(drawn, symbols=f"_{on}") == "Impossible\n" and answers(drawn, symbols=f".{on}") == "0\n"


def test_an_underscore_that_can_only_be_a_hole(kernel):
    ring, holed = "xxx/x_x/xxx", Game(goal="off", holes="000/010/000")
    assert distance(ring, game=holed) == distance("111/1_1/111", **LO) == distance("bbb/b_b/bbb", **LO) == 8
    assert answers(ring, game=holed) == answers(f"board\n{ring}", game=holed) == "8\n"
    assert answers(f"board,holes\n{ring},000/010/000", rule_columns={"holes": "holes"}, **LO) == "8\n"
    assert answers(f".../.../...\n{ring}", **LO) == answers(f"board\n.../.../...\n{ring}", **LO) == "0\n8\n"
    assert apply("110/100/000", "x__/___/___", **LO).bits == 0  # Among presses, a hole and off are the same.
    with pytest.raises(BoardError, match="no cell that is off"):
        distance("_xx/x_x/xxx", game=holed)
    with pytest.raises(BoardError, match="no cell that is off"):
        answers("xxx/xxx/xxx\n___/___/___", game=Game(goal="on"))


def test_named_symbols_settle_an_underscore_on_the_command_line():
    status, _, error = run("show", "xxx/x_x/xxx", "--game", "lights-out")
    assert status == 2 and "no cell that is off" in error
    assert "Solved in 8 moves" in run("show", "xxx/x_x/xxx", "--game", "lights-out", "--symbols", ".x")[1]


def test_masked_cells_are_refused_at_any_depth():
    boards = np.ma.array(np.ones((2, 4, 4), int), mask=[np.zeros((4, 4)), np.eye(4)])
    for value in list(boards), tuple(boards), list(map(list, boards)), list(boards.reshape(2, 16)):
        for call in distances, canonical:
            with pytest.raises(BoardError, match=r"boards\[1\]"):
                call(value)
    assert distances([boards[0]]).tolist() == [0]


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("1100/1000/TODO", ONE),
        ("1100/n/a/0000/null", ONE),
        ("1100 | see page two", ONE.replace("/", "|")),
        ("1 1 0 0/to be done", "/".join(map(" ".join, ONE.split("/")))),
        ("1100 NA NaN null", ONE.replace("/", " ")),
        ('["1100", null, missing]', json.dumps(ONE.split("/"))),
        ("[[1, 1, 0, 0], and the rest]", str([list(map(int, row)) for row in ONE.split("/")])),
    ],
)
def test_a_line_with_a_whole_row_above_a_board_on_one_line_is_damaged(first, second):
    assert answers(f"{first}\n{second}\n", keep_going=True) == "Invalid\n1\n"


@pytest.mark.parametrize("title", ["Lights Out - Lights Out", "1000 random boards", "Seed 1000", "Pack 2/100"])
@pytest.mark.parametrize("board", [ONE, ONE.replace("/", "\n"), ONE.replace("/", ""), ONE.replace("/", ",")])
def test_a_title_has_no_whole_row(title, board):
    assert answers(f"{title}\n{board}\n") == "1\n"


@pytest.mark.parametrize("text", [f"My levels\n{ONE}", f"board\n{ONE}\n\n{ONE}", f"board\n{ONE}\nid,board\n1,{ONE}"])
@pytest.mark.parametrize(
    "call",
    [
        lambda path: list(read_boards(path)),
        lambda path: distances(path),
        lambda path: canonical(path, game=FLIP),
        lambda path: flipfast.solve_file(path, io.BytesIO()),
        lambda path: flipfast.Solver().solve_many(path),
    ],
)
def test_a_note_is_a_warning_at_the_callers_line(text, call):
    Path("notes.txt").write_text(text)
    with warnings.catch_warnings(record=True, action="always") as seen:
        call(Path("notes.txt"))
    places = [(each.category, each.filename, each.lineno) for each in seen]
    assert places == [(UserWarning, __file__, call.__code__.co_firstlineno)]
    assert str(seen[0].message).startswith("notes.txt:")


def test_a_command_is_a_command_even_beside_a_file_of_its_name():
    for name in "bench", "info", "help":
        Path(name).write_text(ONE)
    assert "nullity" in run("info")[1] and "usage" in run("help")[1] and "usage" in run("bench", "--help")[1]
    assert run("./bench") == (0, "1\n", "")
