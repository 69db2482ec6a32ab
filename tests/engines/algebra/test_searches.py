"""The split search and the Walsh search: against each other, and against trying every solution."""

import random
from unittest import mock

import numpy as np
import pytest
from hypothesis import given, settings
from oracles import play
from strategies import seeds

from flipfast import LIGHTS_OUT, Board, Game, LimitError, Solver, apply, generate
from flipfast.core.puzzle import puzzle_of
from flipfast.engines import EngineCache
from flipfast.engines.algebra import shortest
from flipfast.engines.algebra.chase import Chase
from flipfast.engines.algebra.gf2 import Elimination
from flipfast.engines.algebra.shortest import rankings, search, split
from flipfast.engines.algebra.shortest.quarters import quarters_of
from flipfast.engines.algebra.shortest.walsh import WalshSearch


@settings(max_examples=settings().max_examples // 2)
@given(seeds)
def test_both_find_every_optimum_with_any_classes(kernel, seed):
    rng = random.Random(seed)
    buttons = rng.choice([3, 12, 40, 300, 1100])
    quiet = [rng.getrandbits(buttons) & rng.getrandbits(buttons) for _ in range(rng.randint(1, 9))]
    first, chosen = rng.getrandbits(buttons), [rng.randrange(4) for _ in range(buttons)]
    classes = [[button for button in range(buttons) if chosen[button] == number] for number in range(4)]
    solutions = [first]
    for grid in quiet:
        solutions += [solution ^ grid for solution in solutions]
    fewest = min(map(int.bit_count, solutions))
    expected = [counter for counter, solution in enumerate(solutions) if solution.bit_count() == fewest]
    flags = EngineCache(LIGHTS_OUT, threads=2).settings
    with mock.patch.object(split, "BLOCK_BYTES", rng.choice([1000, 1 << 19])):
        for each in split.SplitSearch(quarters_of(quiet, classes), flags), WalshSearch(quiet, buttons, flags):
            assert (each.best(first, True), each.best(first, False)) == (expected, expected[:1])


def kinds_of_presses(size):
    rng = np.random.default_rng(size)
    scattered, tile = rng.integers(0, 2, size), np.tile(rng.integers(0, 2, (3, 2)), size)[: size[0], : size[1]]
    return np.array(
        [scattered, scattered ^ scattered[::-1], scattered ^ scattered[::-1, ::-1], rng.random(size) < 0.02, tile]
    )


@pytest.mark.parametrize("goal", ["off", "either"])
@pytest.mark.parametrize(
    ("size", "wrap"), [((19, 19), False), ((23, 23), False), ((19, 39), False), ((10, 10), True)], ids=str
)
def test_the_split_search_agrees_with_the_walsh_search(kernel, size, wrap, goal, monkeypatch):
    monkeypatch.setattr(shortest, "FEW", 0)
    game, presses = Game(goal=goal, size=size, wrap=wrap), kinds_of_presses(size)
    boards = np.concatenate([apply(np.zeros_like(presses), presses, game=game), np.ones((1, *size), np.uint8)])
    monkeypatch.setitem(search.SPLIT_ABOVE, kernel.backend, 0)
    with mock.patch.object(WalshSearch, "best", side_effect=AssertionError("these rules split")):
        by_split, untied = Solver(game).solve_many(boards, ties=True), Solver(game).solve_many(boards)
    monkeypatch.setitem(search.SPLIT_ABOVE, "native", 64)
    assert by_split == Solver(game, backend="native").solve_many(boards, ties=True)
    assert (untied.presses == by_split.presses).all()


@pytest.mark.parametrize(("size", "wrap"), [((47, 47), False), ((20, 20), True)], ids=str)
@pytest.mark.slow
def test_they_agree_at_the_walsh_searchs_limit(size, wrap, monkeypatch):
    game, presses = Game(goal="off", size=size, wrap=wrap), kinds_of_presses(size)[1:2]
    boards = apply(np.zeros_like(presses), presses, game=game)
    by_split = Solver(game, backend="native").solve_many(boards, ties=True)
    monkeypatch.setitem(search.SPLIT_ABOVE, "native", 64)
    assert by_split == Solver(game, backend="native").solve_many(boards, ties=True)


@pytest.mark.parametrize(("backend", "side", "distance"), [("python", 39, 561), ("native", 61, 1629)])
def test_published_optima(backend, side, distance):
    """From OEIS A075464."""
    solution = Solver(LIGHTS_OUT, backend=backend).solve(["1" * side] * side)
    assert solution.distance == distance and play(2 ** (side * side) - 1, solution.moves, (side, side)) == 0


@pytest.mark.parametrize(("module", "limit"), [(split, "MAX_WORK"), (rankings, "MAX_LISTED")])
@pytest.mark.slow
def test_past_the_limit_of_work(module, limit, monkeypatch):
    monkeypatch.setattr(module, limit, 100)
    with pytest.raises(LimitError, match=r"limit of work.*--any"):
        Solver(LIGHTS_OUT, backend="native").solve(["1" * 61] * 61)
    # Where the Walsh search is allowed, it takes over.
    assert Solver(LIGHTS_OUT, backend="native").distance(["1" * 39] * 39) == 561


@pytest.mark.slow
def test_rules_that_do_not_split_keep_their_limit():
    game = Game(goal="off", size=19, pattern="row-column")
    presses = Board.from_bits(random.Random(0).getrandbits(19 * 19), 19)
    with pytest.raises(LimitError, match=r"2\^36 solutions.*limit of 2\^32"):
        Solver(game, backend="native").solve(apply(Board.from_bits(0, 19), presses, game=game))


@settings(max_examples=settings().max_examples * 2)
@given(seeds)
def test_polynomials_agree_with_elimination(seed):
    rng = random.Random(seed)
    size = rng.choice([(rng.randint(1, 24), rng.randint(1, 24)), (19, 19), (9, 19), (23, 11), (5, 17), (4, 4)])
    puzzle, cells = puzzle_of(LIGHTS_OUT, size, 0), size[0] * size[1]
    chase, elimination = Chase(size), Elimination(puzzle.masks, cells)
    assert (chase.quiet(), chase.impossible_bits) == (elimination.quiet(), elimination.impossible_bits)
    solvable = play(0, [divmod(cell, size[1]) for cell in range(cells) if rng.random() < 0.5], size)
    assert chase.solve(solvable) == elimination.solve(solvable)
    other = rng.getrandbits(cells)
    assert bool(chase.solve(other) & chase.impossible_bits) == bool(elimination.solve(other) & chase.impossible_bits)


def test_a_very_large_grid():
    moves = ((0, 0), (4999, 5000), (9999, 9999))
    board = apply(Board.from_bits(0, 10_000), moves=moves, game=LIGHTS_OUT)
    assert board.bits.bit_count() == 11
    assert Solver(LIGHTS_OUT).solve(board).presses.bits == sum(1 << row * 10_000 + col for row, col in moves)


def test_unique_levels():
    game = Game(goal="off", size=5)
    solver = Solver(game)
    assert {
        len(list(solver.solutions(board))) for board in generate(40, game=game, distance=10, unique=True, seed=1)
    } == {1}
    with pytest.raises(LimitError, match="no board with one optimal solution needs 6 moves"):
        generate(1, distance=6, unique=True)


def test_ties_need_a_full_search():
    with pytest.raises(LimitError, match="--max-nullity"):
        Solver(Game(goal="off", size=5), optimal=False, max_nullity=1).solve_many([0], ties=True)
