"""The Lights Out family"""

import random
from unittest import mock

import numpy as np
import pytest
from rivals import NumpySolver, NumpyStatesSolver, cp_sat, least_images
from threadpoolctl import threadpool_limits
from workloads import BASELINES, GAME, SCALE, Process, flipfast, python, random_boards, scaled

from flipfast import LIGHTS_OUT, Board, Game, LimitError, Solver, apply, canonical, distances
from flipfast.engines.algebra.howell import howell_of
from flipfast.engines.algebra.linear import system_of
from flipfast.engines.algebra.shortest import search

# On tiny inputs, smaller sizes that split stand in.
SPLIT_SIDE, HARD_SIDE = (39, 79) if SCALE == 1 else (64, 39)
THREE_STATES = Game(goal="off", size=5, states=3)


def solvable_board(side):
    presses = Board.from_bits(random.Random(0).getrandbits(side * side), side)
    return apply(Board.from_bits(0, side), presses, game=LIGHTS_OUT)


def from_scratch(board, threads=None):
    system_of.cache_clear()
    return Solver(LIGHTS_OUT, threads=threads).solve(board)


def by_walsh(board, threads=None):
    with mock.patch.dict(search.SPLIT_ABOVE, native=64):
        return from_scratch(board, threads)


def bench_arrays(figures):
    boards, rival = random_boards(5), NumpySolver(5)
    assert (distances(boards, game=LIGHTS_OUT) == rival.distances(boards)).all()
    times = figures.compare(lambda: distances(boards, game=LIGHTS_OUT), lambda: rival.distances(boards), rounds=31)
    figures.speed_up("`distances` on 5M random 5x5 boards, against a tuned NumPy solver", times)


def bench_three_states(figures):
    game = THREE_STATES
    boards, rival = random_boards(5, 1e6, states=3), NumpyStatesSolver(game)
    assert (distances(boards, game=game) == rival.distances(boards)).all()
    with threadpool_limits(1):  # more make these small products slower, and go on spinning during flipfast's turn
        times = figures.compare(lambda: distances(boards, game=game), lambda: rival.distances(boards), rounds=31)
    figures.speed_up("The same on 1M boards of three states", times)


def bench_one_board_of_three_states(figures):
    presses = random_boards(5, states=3, count=1)[0]
    board = np.array(apply(np.zeros_like(presses), presses, game=THREE_STATES))

    def solve():
        howell_of.cache_clear()
        return Solver(THREE_STATES).solve(board).distance

    assert solve() == cp_sat(board, 3)
    times = figures.compare(solve, lambda: cp_sat(board, 3))
    figures.speed_up("One such board, set-up included, against CP-SAT proving its optimum", times)


def bench_split(figures):
    board = solvable_board(SPLIT_SIDE)
    assert from_scratch(board) == by_walsh(board)
    times = figures.compare(lambda: from_scratch(board, 1), lambda: by_walsh(board, 1), rounds=7)
    figures.speed_up("A random 39x39, set-up included, against the Walsh search; one thread each", times)


def bench_nullity_64(figures):
    lit, board = Board.from_bits(2 ** (HARD_SIDE**2) - 1, HARD_SIDE), solvable_board(SPLIT_SIDE)
    times = figures.compare(lambda: from_scratch(lit), lambda: by_walsh(board), rounds=3)
    figures.time_ratio("All-on 79x79 (2^64 solutions), against the Walsh search on 39x39 (2^32)", times)


def bench_easy_boards(figures):
    def scrambled(side, presses):
        cells = random.Random(0).sample(range(side * side), presses)
        return apply(Board.from_bits(0, side), moves=[divmod(cell, side) for cell in cells], game=LIGHTS_OUT)

    def without_the_easy_search(board):
        with mock.patch.object(search.EasySearch, "optima", return_value=[]):
            return from_scratch(board)

    def refuse(board):
        with pytest.raises(LimitError):
            from_scratch(board)

    easy, large, hard = scrambled(HARD_SIDE, 100), scrambled(123, 1000), solvable_board(123)
    assert (from_scratch(easy).distance, from_scratch(large).distance) == (100, 1000)
    times = figures.compare(lambda: from_scratch(easy), lambda: without_the_easy_search(easy), rounds=3)
    figures.speed_up("79x79, 100 presses from solved, set-up included, against the split search", times)
    for label, task in (
        ("Proving 123x123, 1,000 presses from solved", lambda: from_scratch(large)),
        ("Refusing a random 123x123", lambda: refuse(hard)),
    ):
        figures.time_ratio(f"{label}, against that split search", (figures.median(task), times[1]))


def bench_worst_board(figures):
    worst, histogram = (
        flipfast(*command, *GAME, "--size", 17) for command in (["info", "--worst"], ["stats", "--all"])
    )
    times = figures.compare(histogram, worst, rounds=5)
    figures.time_ratio("17x17: the histogram of its 2^289 boards, against finding its worst board", times)


def bench_canonical(figures):
    boards = random_boards(5, 1e6)
    assert (canonical(boards, game=LIGHTS_OUT) == least_images(boards)).all()
    times = figures.compare(lambda: canonical(boards, game=LIGHTS_OUT), lambda: least_images(boards), rounds=7)
    figures.time_ratio("`canonical` on 1M 5x5 boards, against NumPy code for that one size", times)


def bench_huge_board(figures, folder):
    side = 10_000 if SCALE == 1 else 100
    cells = np.random.default_rng(0).integers(ord("0"), ord("1") + 1, (side, side + 1), np.uint8)
    cells[:, -1] = ord("\n")
    (path := folder / "in.txt").write_bytes(cells.tobytes())
    times = figures.compare(flipfast(path, *GAME, "--size", side), Process("wc", "-l", path), rounds=5)
    figures.time_ratio("A 10,000 x 10,000 board from a file, against `wc -l`", times)


def machine_line(rng):
    """4 to 10 lights and about as many buttons, up to 13. Random presses set the lights."""
    count = rng.randint(4, 10)
    buttons = [sorted(rng.sample(range(count), rng.randint(1, count - 1))) for _ in range(count + rng.randint(-2, 3))]
    pressed = [button for button in buttons if rng.random() < 0.5]
    lights = "".join(".#"[sum(cell in button for button in pressed) % 2] for cell in range(count))
    listed = " ".join(f"({','.join(map(str, button))})" for button in buttons)
    return f"[{lights}] {listed} {{{','.join(str(rng.randint(1, 99)) for _ in range(count))}}}\n"


def bench_machines(figures, folder):
    rng = random.Random(0)
    (path := folder / "in.txt").write_text("".join(machine_line(rng) for _ in range(scaled(10_000))))
    ours, rival = flipfast(path), python(BASELINES / "machines.py", path)
    assert ours.output() == rival.output()
    figures.time_ratio("10,000 machine lines, against trying `itertools.combinations`", figures.compare(ours, rival, 7))
