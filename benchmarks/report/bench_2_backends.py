"""The compiled path beside pure Python"""

import numpy as np
import pytest
from workloads import BASELINES, ROWS, Process, compiled, flipfast, python, scaled, write_boards

from flipfast import Solver


def bench_backends_on_a_file(figures, gigabyte):
    times = figures.compare(flipfast(gigabyte), flipfast(gigabyte, "--backend", "python"), rounds=3)
    figures.speed_up("1 GB, against the pure-Python backend", times, key="python")


def bench_backends_on_an_untidy_file(figures, untidy):
    times = figures.compare(flipfast(untidy), flipfast(untidy, "--backend", "python"), rounds=3)
    figures.speed_up("5M untidy boards, against the pure-Python backend", times)


def bench_untidy_in_pure_python(figures, untidy):
    ours, script = flipfast(untidy, "--backend", "python"), python(BASELINES / "simple_script.py", untidy)
    figures.time_ratio(
        "5M untidy boards in pure Python, against the simple script", figures.compare(ours, script, rounds=3)
    )


def bench_bfs_and_its_twin(figures):
    boards = np.random.default_rng(0).integers(0, 1 << 16, scaled(5000), np.uint16)
    native, pure = (Solver(backend=backend, method="bfs", threads=1).distances for backend in ("native", "python"))
    times = figures.compare(lambda: native(boards), lambda: pure(boards), rounds=7)
    figures.speed_up("The BFS for each board, against its pure twin", [seconds / len(boards) for seconds in times])


def bench_one_call_or_many(figures):
    boards, solver = np.random.default_rng(0).integers(0, 2, (scaled(1e5), 4, 4), np.uint8), Solver()
    times = figures.compare(lambda: solver.distances(boards), lambda: list(map(solver.distance, boards)), rounds=3)
    figures.speed_up("`distances` on 100,000 boards in an array, against a loop over `distance`", times)


@pytest.mark.parametrize("level", ["-O2", "-O3"])
def bench_textbook_bfs(figures, folder, level):
    """The rival gets fewer boards, so the times are for one board. Judges compile with -O2."""
    counts = scaled(1e6), scaled(1e4)
    many, few = (write_boards(folder / f"{number}.txt", ROWS, count) for number, count in enumerate(counts))
    rival, flags = Process(compiled("textbook_bfs.cpp", folder, "-std=c++17", level), few), ["--method", "bfs"]
    assert rival.output() == flipfast(few, *flags).output()
    times = figures.compare(flipfast(many, *flags, "--threads", 1), rival, rounds=3)
    label = f"`--method bfs` on one thread, against a textbook BFS in C++ at `{level}`"
    figures.speed_up(label, [seconds / count for seconds, count in zip(times, counts, strict=True)])
