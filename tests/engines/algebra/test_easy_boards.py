"""The search whose cost grows with a board's distance: against brute force, and past the limits of the others."""

import random
from unittest import mock

import numpy as np
import pytest
from helpers import answers, run
from hypothesis import given
from oracles import all_optima, play, plus_buttons, rows_of
from strategies import seeds

import flipfast
from flipfast import LIGHTS_OUT, Board, Game, LimitError, Solver
from flipfast.engines.algebra import shortest
from flipfast.engines.algebra.shortest import near, search


def scrambled(side, presses, pattern="plus"):
    moves = sorted(divmod(cell, side) for cell in random.Random(presses).sample(range(side * side), presses))
    return Board.from_bits(play(0, moves, (side, side), pattern), side), tuple(moves)


def only_the_easy_search(tiny):
    return (
        mock.patch.object(shortest, "FEW", -1),
        mock.patch.object(near, "TINY", tiny),
        mock.patch.object(search.Search, "_best", side_effect=LimitError("no other search")),
    )


@given(seeds)
def test_it_lists_every_lightest_grid(seed):
    rng = random.Random(seed)
    buttons, basis, solutions = rng.choice([9, 14, 40, 200]), [], [0]
    for _ in range(rng.randint(0, 10)):
        if (row := rng.getrandbits(buttons) & rng.getrandbits(buttons)) not in solutions:
            basis.append(row)
            solutions += [each ^ row for each in solutions]
    first = rng.getrandbits(buttons)
    fewest = min((first ^ each).bit_count() for each in solutions)
    with mock.patch.object(near, "TINY", 0):
        found = near.NullSpace(basis).lightest(first, near.Budget(1 << 30))
    assert sorted(found) == sorted(first ^ each for each in solutions if (first ^ each).bit_count() == fewest)


@given(seeds)
def test_any_buttons_agree_with_brute_force(seed):
    rng = random.Random(seed)
    cells, goal = rng.randint(2, 7), rng.choice(["off", "either"])
    buttons = [rng.sample(range(cells), rng.randint(0, 2)) for _ in range(rng.randint(8, 10))]
    best, game = all_optima(buttons, cells, 2, goal), Game(goal=goal, size=(1, cells), buttons=buttons)
    boards = rng.choices(list(best), k=8)
    few, tiny, no_other = only_the_easy_search(rng.choice([0, 6]))
    with few, tiny, no_other, mock.patch("flipfast.engines.algebra.shortest.easy.TINY", rng.choice([0, 6])):
        solver = Solver(game, method="linear")
        plain, tied = solver.solve_many(np.array(boards)), solver.solve_many(np.array(boards), ties=True)
    assert plain.presses.tolist() == tied.presses.tolist() == [list(best[board][0]) for board in boards]
    assert tied.ways.tolist() == [len(best[board]) for board in boards]
    assert tied.hints.tolist() == [[max(each) for each in zip(*best[board], strict=True)] for board in boards]


@pytest.mark.parametrize("goal", ["off", "either"])
@pytest.mark.parametrize("size", [(4, 4), (5, 5), (9, 9), (2, 7), (1, 5), (11, 5), (16, 16)], ids=str)
def test_plain_grids_agree_with_trying_every_solution(size, goal):
    game, rng = Game(goal=goal, size=size), np.random.default_rng(1)
    presses = rng.random((40, *size)) < rng.random((40, 1, 1))
    boards = flipfast.apply(np.zeros_like(presses), presses, game=game)
    expected = Solver(game).solve_many(boards, ties=True)
    few, tiny, no_other = only_the_easy_search(0)
    with few, tiny, no_other:
        assert Solver(game, method="linear").solve_many(boards, ties=True) == expected


@pytest.mark.parametrize(
    ("side", "presses", "pattern"), [(79, 100, "plus"), (123, 1, "plus"), (123, 300, "plus"), (19, 20, "row-column")]
)
def test_an_easy_board_is_not_refused(kernel, side, presses, pattern):
    board, moves = scrambled(side, presses, pattern)
    (solution,) = flipfast.solutions(board, game=Game(goal="off", pattern=pattern))
    assert (solution.moves, solution.optimal) == (moves, True)


def test_either_colour_is_a_goal():
    board, moves = scrambled(123, 30)
    other_colour = Board.from_bits(board.bits ^ (2 ** (123 * 123) - 1), 123)
    assert flipfast.solve(other_colour, game=Game(goal="either")).moves == moves


def test_doubled_buttons_multiply_the_ways():
    game = Game(goal="off", size=6, buttons=plus_buttons((6, 6)) * 2)
    assert answers(str(scrambled(6, 5)[0]), game=game, template="{distance} {ways}") == "5 32\n"
    assert flipfast.distance(scrambled(6, 36)[0], game=game) == 36
    with pytest.raises(LimitError, match="too many to list"):
        flipfast.solutions(scrambled(6, 36)[0], game=game)


@pytest.mark.slow
def test_a_hard_board_is_still_refused():
    with pytest.raises(LimitError, match=r"2\^80 solutions"):
        flipfast.solve(scrambled(123, 7500)[0], game=LIGHTS_OUT)


def test_a_given_limit_still_holds():
    board, moves = scrambled(39, 3)
    with pytest.raises(LimitError, match=r"2\^32 solutions.*limit of 2\^8"):
        Solver(LIGHTS_OUT, max_nullity=8).solve(board)
    assert not Solver(LIGHTS_OUT, max_nullity=8, optimal=False).solve(board).optimal
    assert Solver(LIGHTS_OUT, optimal=False).solve(board).moves == moves


def test_any_says_which_boards_it_proved():
    boards = [scrambled(39, presses)[0] for presses in (5, 700, 1, 20)] * 80
    found = Solver(LIGHTS_OUT, optimal=False).solve_many(boards)
    assert found.optimal.tolist() == [True, False, True, True] * 80
    assert found.distances[found.optimal].tolist() == [5, 1, 20] * 80
    text = "".join("/".join(rows_of(board.bits, board.size)) + "\n" for board in boards)
    _, out, err = run("--game", "lights-out", "--any", "--format", "csv", stdin=text)
    assert [row.split(",")[3] for row in out.split()[1:]] == ["optimal", "feasible", "optimal", "optimal"] * 80
    assert "80 answers not proven" in err
