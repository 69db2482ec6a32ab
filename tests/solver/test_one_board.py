"""The calls on one board: the forms that they take, their short paths, and their help."""

import doctest
import io
import os
import subprocess
import sys
from pathlib import Path
from unittest import mock

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from oracles import ANSWERS, FOUR, PAIR, brute_force, by_elimination, play, rows_of
from strategies import seeds

import flipfast
from flipfast import FLIP, LIGHTS_OUT, Board, BoardError, FlipfastError, Game, Solver
from flipfast.parsing.boards import parse_board

FLAT = [6585 >> cell & 1 for cell in range(16)]


def test_a_loop_over_distance_agrees_with_brute_force(kernel):
    best = brute_force()
    for bits in [*range(0, 65536, 97), *list(best)[::13]]:
        expected = best[bits].bit_count() if bits in best else None
        assert flipfast.distance(bits) == flipfast.distance("/".join(rows_of(bits, (4, 4), "wb"))) == expected


@given(seeds, st.sampled_from([(4, 4), (5, 5), (3, 7), (8, 8), (2, 9)]), st.sampled_from(["off", "either"]))
def test_one_board_agrees_with_elimination(kernel, seed, size, goal):
    moves = [divmod(cell, size[1]) for cell in range(size[0] * size[1]) if seed * 2654435761 >> cell & 1]
    bits = play(seed % 2, moves, size)
    expected, rows = by_elimination(bits, size, goal), rows_of(bits, size)
    for game in Game(goal=goal, size=size), Game(goal=goal):
        assert flipfast.apply(Board.from_bits(seed % 2, size), moves=moves, game=game).bits == bits
        assert flipfast.distance(rows, game=game) == (None if expected is None else expected.bit_count())
        found = flipfast.solve(rows, game=game)
        assert (found and found.presses.bits) == expected
        assert not found or found.goal.bits == play(bits, found.moves, size)


@pytest.mark.parametrize(
    "board",
    [
        6585,
        np.uint16(6585),
        FLAT,
        np.array(FLAT),
        list(np.array(FLAT)),
        list(FOUR.replace("\n", "")),
        FOUR.splitlines(keepends=True),
        (FOUR + "\n").replace("\n", "\r\n").splitlines(keepends=True),
        [" ".join(row) + "\n" for row in FOUR.split()],
    ],
)
def test_the_forms_that_people_try_first(kernel, board):
    assert flipfast.distance(board) == flipfast.solve(board).distance == next(flipfast.solutions(board)).distance == 4


@pytest.mark.parametrize("kind", [bool, np.uint8, np.int64, float, object])
def test_a_large_array_is_packed_as_the_parser_would(kernel, kind):
    board, sized = np.zeros((40, 42), kind), Game(goal="off", size=(40, 42))
    board[0, -2:] = board[1, -1] = 1
    with mock.patch("flipfast.board.parse_board", wraps=parse_board) as parser:
        assert flipfast.solve(board, game=LIGHTS_OUT).moves == flipfast.solve(board.ravel(), game=sized).moves
        assert flipfast.solve(board.T, game=LIGHTS_OUT).moves == ((41, 0),) and parser.called == (kind is object)
    for bad, game, words in (board * 2, LIGHTS_OUT, "row 1, column 41"), (board.T, sized, "found 42x40"):
        with pytest.raises(BoardError, match=words):
            flipfast.distance(bad, game=game)


def test_forms_past_the_kernel():
    assert flipfast.distance(1 << 80 | 1 << 79 | 1 << 71, game=Game(goal="off", size=9)) == 1
    assert flipfast.distance([2, 2, 2, 0], game=Game(goal="off", size=2, states=3)) == 1


@pytest.mark.parametrize(
    ("board", "game", "words"),
    [
        (65536, FLIP, "0 to 2..16 - 1"),
        (-1, FLIP, "0 to 2..16 - 1"),
        (True, FLIP, "found True"),
        (5, LIGHTS_OUT, "with a size"),
        (5, Game(goal="off", size=2, states=3), "two states"),
        (FLAT[:15], FLIP, "expected a row.*a flat list needs"),
        (FLAT, LIGHTS_OUT, "expected a row.*a flat list needs"),
        ([2] * 16, FLIP, "0 or 1"),
    ],
)
def test_near_misses_are_refused(kernel, board, game, words):
    flipfast.distance(FOUR)  # The next call takes the short path.
    with pytest.raises(BoardError, match=words):
        flipfast.distance(board, game=game)


def test_apply_and_canonical_tell_one_board_from_many():
    lines = FOUR.splitlines(keepends=True)
    assert flipfast.canonical(lines) == flipfast.canonical(6585) == flipfast.canonical(FOUR)
    assert flipfast.apply(lines, moves=[(0, 0)]) == flipfast.apply(6585, moves=[(0, 0)]) == Board.from_bits(6570, 4)
    assert flipfast.canonical(lines, game=LIGHTS_OUT) == flipfast.canonical(FOUR, game=LIGHTS_OUT)
    assert flipfast.canonical([0, 19] * 8).shape == flipfast.apply([0, 19] * 8, [2] * 16).shape == (16,)
    assert flipfast.canonical(["110\n", "011\n"], game=Game(goal="off", size=(1, 3))).shape == (2, 1, 3)


def test_lists_keep_the_shapes_and_errors_of_arrays(kernel):
    grid = np.reshape(FLAT, (4, 4)).tolist()
    assert flipfast.solve_many([grid, grid]).presses.shape == (2, 4, 4)
    assert flipfast.solve_many([FLAT, FLAT]).presses.shape == (2, 16)
    assert flipfast.distances([FOUR.split(), Board(FOUR), FOUR, grid, FLAT] * 3).tolist() == [4] * 15
    with pytest.raises(BoardError, match=r"boards\[1, 3, 0\]: expected 0 or 1"):
        flipfast.distances([grid, [*grid[:3], [2, 0, 0, 0]]])
    with pytest.raises(BoardError, match=r"boards\[3\]"):
        flipfast.distances([FOUR, FOUR, FOUR, 6585])


def test_the_only_line_of_a_file_is_read_as_its_text():
    assert flipfast.distance([FOUR.replace("\n", "") + "\n"]) == flipfast.distance(["/".join(FOUR.split()) + "\n"]) == 4


def test_a_binary_file_with_an_encoding_is_not_text():
    class Body(io.BytesIO):
        encoding = "utf-8"

    dest = Body()
    flipfast.solve_file(Body(FOUR.encode()), dest)
    assert dest.getvalue() == b"4\n"


def test_the_shortcuts_follow_the_backend(monkeypatch):
    for backend in "python", "native", "python":
        monkeypatch.setenv("FLIPFAST_BACKEND", backend)
        assert flipfast.distance(FOUR) == 4 and flipfast.solver._latest[-1].backend == backend


def test_a_board_needs_no_backend():
    script = "import flipfast; assert flipfast.Board('10/01').bits == 9"
    assert not subprocess.run([sys.executable, "-Pc", script], env={**os.environ, "FLIPFAST_BACKEND": "?"}).returncode


@pytest.mark.parametrize("shape", [(2, 4, 4), (2, 16)])
def test_a_memoryview_of_many_boards(shape):
    boards = memoryview(np.array([Board(FOUR).cells] * 2, np.uint8).reshape(shape))
    assert flipfast.distances(boards).tolist() == [4, 4]
    assert (flipfast.canonical(boards) == flipfast.canonical(np.asarray(boards))).all()


def test_rows_that_are_memoryviews(kernel):
    rows = [memoryview(bytearray(row)) for row in Board(FOUR).cells]
    assert Board(rows) == Board(FOUR) and flipfast.distance(rows) == flipfast.distances([rows]) == 4
    with pytest.raises(BoardError, match="expected 0 or 1"):
        Board([rows, rows])


def test_text_files():
    Path("in.txt").write_text("café\n" + FOUR, "cp1252")
    with open("in.txt", encoding="cp1252") as source, open("out.txt", "w", encoding="utf-16") as dest:
        flipfast.solve_file(source, dest, names=True, template="{name} {distance}")
    assert Path("out.txt").read_text("utf-16") == "café 4\n"
    rest = io.StringIO("skip this line!\n" + PAIR)
    rest.readline()
    assert [record.line for record in flipfast.read_boards(rest)] == [1, 5]
    table = io.BytesIO("board\n1100/1000/0000/0000\n".encode("utf-16"))
    flipfast.solve_file(table, out := io.StringIO(), set_fields={"par": "distance"})
    assert out.getvalue() == "\ufeffboard,par\n1100/1000/0000/0000,1\n"


def test_standard_streams_keep_their_order():
    script = "import sys, flipfast; print('a'); flipfast.solve_file(sys.stdin, sys.stdout); print('b')"
    done = subprocess.run([sys.executable, "-Pc", script], input=PAIR, capture_output=True, text=True)
    assert done.stdout == f"a\n{ANSWERS}b\n"


def test_text_files_that_cannot_hold_the_data():
    Path("in.txt").write_text("café\n" + FOUR, "utf-8")
    with open("in.txt", encoding="ascii") as source, pytest.raises(BoardError, match=r"in\.txt: .*pass its path"):
        list(flipfast.read_boards(source))
    with open("out.txt", "w", encoding="ascii") as dest, pytest.raises(FlipfastError, match="cannot hold"):
        flipfast.solve_file("in.txt", dest, names=True, template="{name}")


@pytest.mark.parametrize("documented", [flipfast, flipfast.distance])
def test_the_examples_in_help(documented):
    examples = doctest.DocTestParser().get_doctest(documented.__doc__, {"distance": flipfast.distance}, "help", "", 0)
    result = doctest.DocTestRunner().run(examples)
    assert result.attempted and not result.failed


def test_the_typed_keywords_of_solve_file_are_those_of_the_method():
    assert set(flipfast.solver.FileOptions.__annotations__) == set(Solver.solve_file.__kwdefaults__)


@pytest.mark.parametrize(("board", "states"), [("#./..", 2), ("_x/xx", 2), ("13/21", 3)])
def test_a_call_that_takes_no_symbols_names_what_works(board, states):
    game = Game(goal="off", states=states)
    Path("in.txt").write_text(board)
    for call in (
        lambda: flipfast.distance(board, game=game),
        lambda: flipfast.distances([board], game=game),
        lambda: flipfast.distances(Path("in.txt"), game=game),
        lambda: flipfast.canonical([board] * 2, game=game),
        lambda: Board(board, states),
    ):
        with pytest.raises(BoardError, match=r"str\.translate.*read_boards") as caught:
            call()
        assert "--symbols" not in str(caught.value)
    with pytest.raises(BoardError, match="--symbols"):
        list(flipfast.read_boards("in.txt", game=game))


def test_a_goal_in_other_symbols_names_the_way_out_for_the_command_and_for_python():
    with pytest.raises(BoardError, match=r"--symbols names another pair.*in Python convert the text"):
        Game(goal="#./..")
