import random

import pytest
from hypothesis import assume, given, settings
from oracles import brute_force, by_elimination, goals_of, play, rank_of
from strategies import game_of, rules, seeds, sizes

from flipfast import LIGHTS_OUT, Board, Game, LimitError, Solver, apply
from flipfast.engines.algebra import shortest
from flipfast.engines.algebra.shortest import walsh


def presses_of(solver, boards):
    found = solver.solve_many(boards)
    assert list(found.distances) == list(solver.distances(boards))
    pairs = list(zip(found.distances.tolist(), found.presses.tolist(), strict=True))
    assert all(distance == presses.bit_count() or (distance, presses) == (-1, 0) for distance, presses in pairs)
    return [None if distance < 0 else presses for distance, presses in pairs]


def scrambled(rng, size, goal="off", pattern="plus", wrap=False):
    moves = [divmod(cell, size[1]) for cell in range(size[0] * size[1]) if rng.random() < 0.5]
    return play(rng.choice(goals_of(goal, size)), moves, size, pattern, wrap)


@settings(max_examples=settings().max_examples // 2)
@given(rules(sizes(1, 12)), seeds)
def test_methods_agree_with_brute_force(kernel, rule, seed):
    rng, best = random.Random(seed), brute_force(*rule)
    boards = [rng.getrandbits(rule[0][0] * rule[0][1]) for _ in range(8)] + rng.choices(list(best), k=12)
    for method in ("bfs", "table", "linear"):
        assert presses_of(Solver(game_of(*rule), method=method), boards) == list(map(best.get, boards)), method


@pytest.mark.parametrize("method", ["bfs", "table"])
def test_a_full_rank_game_queues_every_board(kernel, method):
    solver = Solver(Game(goal="off", size=4, wrap=True), method=method)
    assert solver.distance(Board.from_bits(0xFFFF, 4)) == 16


@settings(max_examples=settings().max_examples // 2)
@given(rules(sizes(17, 120)), seeds)
def test_linear_agrees_with_row_reduction(kernel, rule, seed):
    rng, solver, cells = random.Random(seed), Solver(game_of(*rule)), rule[0][0] * rule[0][1]
    assume(solver.nullity <= 12)
    boards = [scrambled(rng, *rule), rng.getrandbits(cells)]
    expected = [by_elimination(bits, *rule) for bits in boards]
    assert presses_of(solver, boards) == expected
    if solver.nullity <= 6:  # with this many boards the engine builds its tables
        assert presses_of(solver, boards * cells) == expected * cells


@pytest.mark.parametrize(
    "rule",
    [
        ((19, 19), "off", "plus", False),
        ((4, 4), "either", "plus", False),
        ((9, 19), "either", "plus", False),
        ((19, 9), "on", "plus", False),
        ((8, 8), "off", "square", False),
        ((6, 6), "either", "plus", True),
    ],
    ids=str,
)
def test_the_transform_keeps_the_tie_break(kernel, rule, monkeypatch):
    monkeypatch.setattr(shortest, "FEW", 0)
    monkeypatch.setattr(walsh, "SLAB", 50)
    boards = [scrambled(random.Random(1), *rule), 2 ** (rule[0][0] * rule[0][1]) - 1]
    solver = Solver(game_of(*rule), method="linear", threads=3)
    assert presses_of(solver, boards) == [by_elimination(bits, *rule) for bits in boards]


@settings(max_examples=6)
@given(sizes(32768, 50000, side=250), seeds)
@pytest.mark.slow
def test_replaying_reaches_the_goal_on_large_boards(kernel, size, seed):
    bits = scrambled(random.Random(seed), size)
    solution = Solver(LIGHTS_OUT, optimal=False, max_nullity=16).solve(Board.from_bits(bits, size))
    assert play(bits, solution.moves, size) == 0


def test_scores_beyond_16_bits(kernel):
    """Any other solution of a few presses adds a quiet grid, which is thousands of cells."""
    size = (209, 209)
    solver = Solver(Game(goal="off", size=size))
    assert 9 < solver.nullity <= 20
    moves = ((0, 0), (0, 1), (0, 7), (100, 3), (208, 208))
    assert solver.solve(Board.from_bits(play(0, moves, size), size)).moves == moves


@pytest.mark.parametrize(("side", "nullity"), [(1, 0), (4, 4), (5, 2), (9, 8), (19, 16), (39, 32), (61, 40), (79, 64)])
def test_nullity(side, nullity):
    assert Solver(Game(goal="off", size=side)).nullity == nullity


def test_all_on_39():
    solution = Solver(LIGHTS_OUT, backend="native").solve(["1" * 39] * 39)
    assert solution.distance == 561 and solution.optimal
    assert play(2**1521 - 1, solution.moves, (39, 39)) == 0


def test_past_the_nullity_limit(kernel):
    lit, solver = Board(["1" * 61] * 61), Solver(LIGHTS_OUT, max_nullity=32)
    with pytest.raises(LimitError, match=r"2\^40 .*--max-nullity 40.*--any"):
        solver.solve(lit)
    assert solver.distance(Board.from_bits(0, 61)) == 0
    assert solver.distance(Board.from_bits(1, 61)) is None
    found = Solver(LIGHTS_OUT, optimal=False).solve(lit)
    assert not found.optimal and apply(lit, found, game=LIGHTS_OUT).bits == 0
    assert found == Solver(LIGHTS_OUT, optimal=False, backend="python").solve(lit)


def test_any_is_marked_only_where_it_did_not_search(kernel):
    boards = [scrambled(random.Random(seed), (5, 5)) for seed in range(30)] + [0]
    game = Game(goal="off", size=5)
    best, quick = (Solver(game, optimal=False, max_nullity=limit).solve_many(boards) for limit in (None, 1))
    assert best.optimal.all() and quick.optimal.tolist() == [False] * 30 + [True]
    assert not apply(boards, quick.presses, game=game).any()
    pairs = list(zip(best.presses.tolist(), quick.presses.tolist(), strict=True))
    assert all(rank_of(a, 25) <= rank_of(b, 25) for a, b in pairs) and any(a != b for a, b in pairs)


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: Game(goal="off", size=16385), "16384x16384"),
        (lambda: Game(goal="off", size=65, wrap=True), "4096 cells.*plus pattern"),
        (lambda: Solver(Game(goal="off", pattern="square")).distance(Board.from_bits(0, 65)), "4096 cells"),
        (lambda: Solver(Game(goal="off", size=5), method="bfs"), "--method linear"),
        (lambda: Solver(LIGHTS_OUT, max_nullity=99).distance(["1" * 123] * 123), "cannot go past 64"),
    ],
)
def test_limits_name_the_way_out(make, words):
    with pytest.raises(LimitError, match=words):
        make()
