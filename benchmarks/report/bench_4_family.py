"""The Lights Out family"""

import random

import numpy as np
from rivals import NumpySolver, NumpyStatesSolver, cp_sat, least_images
from threadpoolctl import threadpool_limits
from workloads import BASELINES, GAME, SCALE, flipfast, python, random_boards, scaled

from flipfast import LIGHTS_OUT, Board, Game, Solver, apply, canonical, distances
from flipfast.engines.algebra.howell import howell_of
from flipfast.engines.algebra.linear import system_of

HARD_SIDE = 79 if SCALE == 1 else 39  # On tiny inputs, a smaller size stands in.
THREE_STATES = Game(goal="off", size=5, states=3)


def from_scratch(board):
    system_of.cache_clear()
    return Solver(LIGHTS_OUT).solve(board)


def bench_arrays(figures):
    boards, rival = random_boards(5), NumpySolver(5)
    assert (distances(boards, game=LIGHTS_OUT) == rival.distances(boards)).all()
    label = "`distances` on 5M random 5x5 boards, against a tuned NumPy solver"
    figures.compare(label, lambda: distances(boards, game=LIGHTS_OUT), lambda: rival.distances(boards), 31)


def bench_three_states(figures):
    game = THREE_STATES
    boards, rival = random_boards(5, 1e6, states=3), NumpyStatesSolver(game)
    assert (distances(boards, game=game) == rival.distances(boards)).all()
    with threadpool_limits(1):  # more make these small products slower, and go on spinning during flipfast's turn
        label = "The same on 1M boards of three states"
        figures.compare(label, lambda: distances(boards, game=game), lambda: rival.distances(boards), 31)


def bench_one_board_of_three_states(figures):
    presses = random_boards(5, states=3, count=1)[0]
    board = np.array(apply(np.zeros_like(presses), presses, game=THREE_STATES))

    def solve():
        howell_of.cache_clear()
        return Solver(THREE_STATES).solve(board).distance

    assert solve() == cp_sat(board, 3)
    label = "One such board, set-up included, against CP-SAT proving its optimum"
    figures.compare(label, solve, lambda: cp_sat(board, 3), 15)


def bench_nullity_64(figures):
    lit = Board.from_bits(2 ** (HARD_SIDE**2) - 1, HARD_SIDE)
    figures.time("All-on 79x79, which has 2^64 solutions", lambda: from_scratch(lit), 3)


def bench_easy_board(figures):
    moves = [divmod(cell, 123) for cell in random.Random(0).sample(range(123 * 123), 1000)]
    board = apply(Board.from_bits(0, 123), moves=moves, game=LIGHTS_OUT)
    assert from_scratch(board).distance == 1000
    figures.time("123x123, 1,000 presses from solved", lambda: from_scratch(board), 5)


def bench_canonical(figures):
    boards = random_boards(5, 1e6)
    assert (canonical(boards, game=LIGHTS_OUT) == least_images(boards)).all()
    label = "`canonical` on 1M 5x5 boards, against NumPy code for that one size"
    figures.compare(label, lambda: canonical(boards, game=LIGHTS_OUT), lambda: least_images(boards), 7)


def bench_huge_board(figures, folder):
    side = 10_000 if SCALE == 1 else 100
    cells = np.random.default_rng(0).integers(ord("0"), ord("1") + 1, (side, side + 1), np.uint8)
    cells[:, -1] = ord("\n")
    (path := folder / "in.txt").write_bytes(cells.tobytes())
    figures.time("A 10,000 x 10,000 board from a file", flipfast(path, *GAME, "--size", side), 5)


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
    figures.compare("10,000 machine lines, against trying `itertools.combinations`", ours, rival, 7)
