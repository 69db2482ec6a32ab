"""The Flip Game itself: the sample file, and all 65,536 boards against brute force, on both backends."""

from collections import Counter
from pathlib import Path

import pytest
from helpers import answers, run
from oracles import brute_force, flip_answers, flip_text

from flipfast import Solver

SAMPLE = Path(__file__).parent.parent / "docs/sample.txt"
EVERY_BOARD = range(65536)


@pytest.mark.parametrize("backend", ["native", "python"])
def test_the_sample(backend):
    assert run(SAMPLE, "--backend", backend) == (0, "4\nImpossible\n1\n", "")


def test_brute_force_finds_the_known_number_of_boards_at_each_distance():
    counts = Counter(presses.bit_count() for presses in brute_force().values())
    assert [counts[distance] for distance in range(8)] == [2, 32, 228, 880, 1562, 1136, 256, 0]


@pytest.mark.parametrize("method", ["bfs", "table", "linear"])
@pytest.mark.slow
def test_every_board_gets_the_best_presses(kernel, method):
    found = Solver(method=method).solve_many(EVERY_BOARD)
    best = [brute_force().get(board) for board in EVERY_BOARD]
    assert found.presses.tolist() == [presses or 0 for presses in best]
    assert found.distances.tolist() == [-1 if presses is None else presses.bit_count() for presses in best]
    if method != "bfs":  # The others have a quicker way for distances alone.
        assert Solver(method=method).distances(EVERY_BOARD).tolist() == found.distances.tolist()


def test_a_file_of_every_board(kernel):
    assert answers(flip_text(EVERY_BOARD)) == flip_answers(EVERY_BOARD)
