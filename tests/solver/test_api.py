import io
import pickle
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from oracles import ANSWERS, FOUR, NONE, PAIR, play
from strategies import game_of, rules, seeds, sizes

import flipfast
from flipfast import FLIP, LIGHTS_OUT, Board, BoardError, FlipfastError, Game, Solver


def test_public_names_stay():
    names = """FLIP LIGHTS_OUT Board BoardError FlipfastError Game LimitError Record Solution Solutions Solver Summary
        apply canonical distance distances generate read_boards solutions solve solve_file solve_many"""
    assert sorted(flipfast.__all__) == sorted(names.split())
    assert all(hasattr(flipfast, name) and name in dir(flipfast) for name in flipfast.__all__)


@pytest.mark.parametrize(
    "cells",
    [
        "bww\nwbb",
        "\n  B W W\r\n  W B B\n",
        "100/011",
        "100 011",
        b"x..|.xx|",
        "[[1, 0, 0],\n [0, 1, 1]]",
        "[[1 0 0]\n [0 1 1]]",
        ["bww", "wbb"],
        [list("bww"), list("wbb")],
        ((True, False, False), (0, 1.0, 1)),
        np.array([[1, 0, 0], [0, 1, 1]]),
        np.array(["100", "011"]),
        Board("100/011"),
    ],
    ids=repr,
)
def test_board_forms(cells):
    board = Board(cells)
    assert (board.size, board.bits, str(board)) == ((2, 3), 0b110001, "bww\nwbb")
    assert board == Board.from_bits(0b110001, (2, 3)) == eval(repr(board))
    assert np.asarray(board).tolist() == [[1, 0, 0], [0, 1, 1]]


@pytest.mark.parametrize(
    "cells",
    ["", [], [[]], "10/1", "1q", ["wb", "01"], [[0, 2]], [[0, None]], [1, 0], 5, None, np.zeros((2, 2, 2))],
    ids=repr,
)
def test_not_boards(cells):
    with pytest.raises(BoardError):
        Board(cells)


def test_flat_text_takes_the_size_of_the_game():
    assert flipfast.distance(FOUR.replace("\n", "")) == 4
    assert Board("1001").size == (1, 4) and flipfast.distance("111", game=LIGHTS_OUT) == 1
    with pytest.raises(BoardError, match="expected a 4x4 board, found 3x3"):
        flipfast.distance("101/010/101")


def test_solution():
    solution = flipfast.solve("wwbb/wbbb/bbbb/bbbb")
    assert (solution.distance, solution.moves, solution.goal.bits, solution.optimal) == (1, ((0, 0),), 0xFFFF, True)
    assert repr(solution).startswith("Solution(distance=1, moves=((0, 0),), presses=Board('1000/")
    assert flipfast.solve("wwww/wwww/wwww/wwww") and flipfast.solve(NONE) is None


@given(rules(sizes(1, 100)), seeds)
def test_apply_plays_the_rules(rule, seed):
    size, game = rule[0], game_of(*rule)
    boards, presses = np.random.default_rng(seed).integers(0, 2, (2, 3, *size))
    moves = [np.argwhere(grid).tolist() for grid in presses]
    expected = [play(Board(board).bits, pressed, size, *rule[2:]) for board, pressed in zip(boards, moves, strict=True)]
    assert [Board(grid).bits for grid in flipfast.apply(boards, presses, game=game)] == expected
    assert flipfast.apply(boards[0], presses[0], game=game).bits == expected[0]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [((FOUR, "10/01"), "presses are 2x2"), (("bwwq/bbwb/bwwb/bwww", FOUR), "found 'q'"), (([FOUR] * 2, [FOUR]), "fit")],
)
def test_apply_refuses(arguments, words):
    with pytest.raises(BoardError, match=words):
        flipfast.apply(*arguments)


def test_values_are_frozen_and_pickle():
    record = next(flipfast.read_boards(io.BytesIO(PAIR.encode())))
    summary = flipfast.solve_file(io.BytesIO(PAIR.encode()), io.BytesIO())
    game = Game(goal="010/111/010", pattern="101/010/101", wrap=True)
    for value in (Board(FOUR), game, FLIP, flipfast.solve(FOUR), record, summary, flipfast.solve_many([FOUR, NONE])):
        assert pickle.loads(pickle.dumps(value)) == value
        with pytest.raises(AttributeError):
            setattr(value, value.__slots__[0], None)
    assert {Game(goal="either", size=(4, 4), pattern="010/111/010")} == {FLIP}
    solver = pickle.loads(pickle.dumps(Solver(game, backend="python")))
    assert (solver.game, solver.backend) == (game, "python")
    error = pickle.loads(pickle.dumps(BoardError("why").at("file", 3)))
    assert (str(error), error.source, error.line, error.column) == ("file:3: why", "file", 3, None)


@pytest.mark.parametrize(
    "call",
    [
        lambda: Game(goal="dark"),
        lambda: Game(goal="off", size=0),
        lambda: Game(goal="off", size=(2, 3, 4)),
        lambda: Game(goal="10/01", size=3),
        lambda: Game(goal="off", pattern="11/11"),
        lambda: Board.from_bits(16, 2),
        lambda: Board.from_bits(-1, 2),
        lambda: Board.from_bits(0.0, 2),
        lambda: Solver("flip"),
        lambda: flipfast.distance(FOUR, game=[]),
        lambda: flipfast.generate(1, game="flip"),
        lambda: flipfast.read_boards(io.BytesIO(), game="flip"),
        lambda: flipfast.read_boards(io.BytesIO(), column=5),
        lambda: Game(goal="off", wrap="no"),
        lambda: Solver(threads=np.array([1, 2])),
        lambda: Solver(threads=0),
        lambda: Solver(method="guess"),
        lambda: Solver(LIGHTS_OUT).nullity,
        lambda: flipfast.solve_file(5, io.BytesIO()),
        lambda: flipfast.solve_file(io.BytesIO(), None),
        lambda: flipfast.read_boards(io.BytesIO(), symbols="ww"),
    ],
)
def test_bad_arguments(call):
    with pytest.raises(FlipfastError) as caught:
        call()
    assert isinstance(caught.value, ValueError)


def test_solve_file_takes_paths_and_open_files(capfd):
    Path("in.txt").write_bytes(("Some title\n" + PAIR * 40000).encode())
    summary = flipfast.solve_file(Path("in.txt"), "out.txt")
    assert (summary.boards, summary.impossible, summary.invalid) == (80000, 40000, 0)
    with open("in.txt", "rb") as source, open("again.txt", "wb") as dest:
        source.read(len("Some title\n" + PAIR))
        flipfast.solve_file(source, dest)
        assert source.read() == b"" and not dest.closed
    assert Path("out.txt").read_text() == ANSWERS * 40000 == ANSWERS + Path("again.txt").read_text()
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize("pattern", ["knight", "k"])
def test_a_bad_pattern_lists_every_name(pattern):
    with pytest.raises(ValueError, match=r"plus, square, row-column, \+, x or a grid"):
        Game(goal="off", pattern=pattern)
