"""Lights Out at any size"""

import numpy as np
import pytest
from rivals import NumpySolver, cp_sat
from workloads import SCALE, Process, compiled, flipfast, python, scaled, write_boards

from flipfast import LIGHTS_OUT, Board, Solver, apply, distances
from flipfast.engines.chase import system_of

GAME = "--game", "lights-out"


def random_boards(side):
    return np.random.default_rng(0).integers(0, 2, (scaled(5e6), side, side), np.uint8)


def solvable_board(side):
    presses = np.random.default_rng(0).integers(0, 2, (1, side, side), np.uint8)
    return apply(np.zeros_like(presses), presses, game=LIGHTS_OUT)[0]


def board_file(folder, side):
    (folder / f"{side}.txt").write_text(f"{Board(solvable_board(side))}\n")
    return folder / f"{side}.txt", *GAME, "--size", side


@pytest.mark.parametrize("side", [5, 7])
def bench_arrays_against_numpy(figures, side):
    boards, rival = random_boards(side), NumpySolver(side)
    assert (distances(boards, game=LIGHTS_OUT) == rival.distances(boards)).all()
    times = figures.compare(lambda: distances(boards, game=LIGHTS_OUT), lambda: rival.distances(boards), rounds=31)
    figures.speed_up(f"`distances` on 5M {side}x{side} boards, against a tuned NumPy solver", times, 5)


@pytest.mark.parametrize("side", [5, 7])
def bench_arrays_against_max(figures, side):
    boards = random_boards(side)
    times = figures.compare(lambda: distances(boards, game=LIGHTS_OUT), boards.max, rounds=31)
    figures.time_ratio(f"`distances` on 5M {side}x{side} boards, against `boards.max()`", times)


def bench_text(figures, folder):
    path = write_boards(folder / "in.txt", "?????\n" * 5, scaled(1e9 / 30), "01")
    times = figures.compare(flipfast(path, *GAME), Process("wc", "-l", path))
    figures.time_ratio("1 GB of 5x5 boards, against `wc -l`", times, 2.5)


@pytest.mark.parametrize("threads", [None, 1])
def bench_39(figures, folder, threads):
    system, lit, bits = system_of(LIGHTS_OUT, (39, 39)), 2**1521 - 1, 27 if SCALE == 1 else 20
    (folder / "grids").write_bytes(b"".join(g.to_bytes(192, "little") for g in (system.solve(lit), *system.quiet())))
    gray = Process(compiled("gray.c", folder, "-O3", "-march=native"), bits, stdin=folder / "grids")

    def solve():
        assert Solver(LIGHTS_OUT, threads=threads).solve(Board.from_bits(lit, 39)).distance == 561

    ours, part = figures.compare(solve, gray, rounds=5)
    label = (
        f"All-on 39x39{', one thread' * (threads == 1)}, against a Gray-code search (2^{bits} steps timed, and scaled)"
    )
    figures.speed_up(label, (ours, part * 2 ** (32 - bits)), None if threads else 15)


def bench_19(figures):
    board, limit, proofs = solvable_board(19), 3 * SCALE, []
    times = figures.compare(lambda: Solver(LIGHTS_OUT).solve(board), lambda: proofs.append(cp_sat(board, limit)), 3)
    outcome = "its proof" if all(proofs) else f"stopped at {limit:g} s with no proof"
    figures.speed_up(f"A random 19x19, set-up included, against CP-SAT ({outcome})", times, 1000)


def bench_1000(figures, folder):
    times = figures.compare(flipfast(*board_file(folder, 1000)), python("-c", "import numpy"))
    figures.time_ratio('One 1000x1000 board from a file, against `python -c "import numpy"`', times, 1)


def bench_4096(figures, folder):
    large, small = (flipfast(*board_file(folder, side), "--any") for side in (4096, 1024))
    label = "A solvable 4096x4096 board, against 1024x1024 (both `--any`: far too many solutions to compare)"
    figures.time_ratio(label, figures.compare(large, small, rounds=5), 80)
    peak = large.peak_megabytes()
    figures.other("Peak memory on that board", f"{peak:.0f} MB", "at most 256 MB", peak <= 256)
