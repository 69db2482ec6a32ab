"""The histogram by groups and the worst board, against trying every grid of presses."""

import math
import random
from collections import Counter

import pytest
from helpers import run
from hypothesis import assume, given
from oracles import all_optima
from strategies import seeds

from flipfast import LIGHTS_OUT, Game, LimitError, Solver
from flipfast.core.puzzle import puzzle_of
from flipfast.engines.algebra import groups


def random_game(rng, states=2, goals=("off", "on")):
    cells, goal = rng.randint(1, 9 if states == 2 else 4), rng.choice(goals)
    count = rng.choice([cells, rng.randint(1, 11 if states == 2 else 5)])
    buttons = [rng.sample(range(cells), rng.randint(0, cells)) for _ in range(count)]
    holes = {cell for cell in range(cells) if rng.random() < 0.15}
    grid = [[int(cell in holes) for cell in range(cells)]]
    game = Game(goal=goal, size=(1, cells), buttons=buttons, holes=grid, states=states)
    return game, all_optima(buttons, cells, states, goal, holes)


@given(seeds)
def test_the_histogram_agrees_with_brute_force(seed):
    game, best = random_game(random.Random(seed))
    puzzle = puzzle_of(game, game.size, 0)
    assume(groups.can_count(puzzle))
    assert groups.histogram(puzzle) == Counter(sum(ways[0]) for ways in best.values())
    assert groups.histogram(puzzle, unique=True) == Counter(sum(ways[0]) for ways in best.values() if len(ways) == 1)


@pytest.mark.parametrize(("states", "goals"), [(2, ["off", "on"]), (2, ["either"]), (3, ["off", "either"])])
@given(seeds)
def test_the_worst_board_agrees_with_brute_force(states, goals, seed):
    game, best = random_game(random.Random(seed), states, goals)
    assert sum(best[Solver(game).worst().cells[0]][0]) == max(sum(ways[0]) for ways in best.values())


@pytest.mark.parametrize(
    ("side", "distance"), [(4, 7), (5, 15), (11, 65), (14, 123), (17, 199), (24, 375), (35, 721), (77, 4239)]
)
def test_the_worst_squares(side, distance):
    solver = Solver(Game(goal="off", size=side))
    assert solver.distance(solver.worst()) == distance


def test_info_adds_the_worst_board():
    facts = dict(line.split("\t") for line in run("info", "--worst")[1].splitlines())
    assert (facts["nullity"], facts["worst"], run(stdin=facts["worst-board"])[1]) == ("4", "6", "6\n")


def test_a_game_with_no_quiet_pattern_has_a_row_of_binomials():
    status, out, _ = run("stats", "--all", "--game", "lights-out", "--size", 6)
    assert (status, out) == (0, "".join(f"{distance}\t{math.comb(36, distance)}\n" for distance in range(37)))


def test_a_quarter_of_the_17x17_boards_can_be_solved():
    counts = groups.histogram(puzzle_of(LIGHTS_OUT, (17, 17), 0))
    assert (counts.total(), counts[1], max(counts)) == (2**287, 289, 199)


def test_limits(monkeypatch):
    assert [side for side in (6, 11, 41, 53, 64, 66) if groups.can_count(puzzle_of(LIGHTS_OUT, (side, side), 0))] == [
        6,
        41,
    ]
    for game in Game(goal="off", size=9), Game(goal="either", size=6):
        with pytest.raises(LimitError, match=r"2\^30 boards.*nullity 6"):
            Solver(game).worst()
    monkeypatch.setattr(groups, "MAX_STEPS", 5)
    with pytest.raises(LimitError, match="limit of work"):
        Solver(Game(goal="off", size=11)).worst()
