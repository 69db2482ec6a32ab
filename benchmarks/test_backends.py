"""The compiled extension beside pure Python, on one thread each. Run it with `pytest benchmarks`.

Each test prints one table, with a `native` and a `python` row that do the same work.
"""

import io

import numpy as np
import pytest
from workloads import ROWS, write_boards, write_untidy

from flipfast import Solver

pytestmark = pytest.mark.parametrize("backend", ["native", "python"])


def time_distances(benchmark, backend, method, count):
    """Time `distances` on random 4x4 boards in memory. The algebra, a separate method, checks the answers."""
    boards = np.random.default_rng(0).integers(0, 1 << 16, count, np.uint16)
    solver = Solver(backend=backend, method=method, threads=1)
    solver.distances(boards[:1])  # The set-up is not timed.
    distances = benchmark(solver.distances, boards)
    assert (distances == Solver(method="linear").distances(boards)).all()


def time_file(benchmark, backend, path):
    """Time reading, solving and writing a file."""

    def answers(solver):
        output = io.BytesIO()
        solver.solve_file(path, output)
        return output.getvalue()

    assert benchmark(answers, Solver(backend=backend, threads=1)) == answers(Solver(method="linear"))


@pytest.mark.benchmark(group="BFS: one search for each of 1,000 boards")
def test_bfs(benchmark, backend):
    time_distances(benchmark, backend, "bfs", 1000)


@pytest.mark.benchmark(group="Table: one look-up for each of 1,000,000 boards")
def test_table(benchmark, backend):
    time_distances(benchmark, backend, "table", 1_000_000)


@pytest.mark.benchmark(group="One call: `distance` of one board as text")
def test_one_call(benchmark, backend):
    assert benchmark(Solver(backend=backend).distance, "bwwb/bbwb/bwwb/bwww") == 4


@pytest.mark.benchmark(group="File: read, solve and write 1,000,000 boards")
def test_file(benchmark, backend, tmp_path):
    time_file(benchmark, backend, write_boards(tmp_path / "boards.txt", ROWS, 1_000_000))


@pytest.mark.benchmark(group="Untidy file: the same for 200,000 boards with uneven spacing")
def test_untidy_file(benchmark, backend, tmp_path):
    time_file(benchmark, backend, write_untidy(tmp_path / "boards.txt", 200_000))
