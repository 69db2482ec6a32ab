"""The Flip Game, 4x4"""

import pytest
from workloads import BASELINES, ROWS, Process, compiled, flipfast, python, scaled, write_boards

from flipfast import Solver, read_boards


def bench_gigabyte(figures, gigabyte):
    """The headline has many rounds, because a shared machine's busy and quiet spells each last for seconds."""
    times = figures.compare(flipfast(gigabyte), Process("wc", "-l", gigabyte), rounds=301)
    figures.time_ratio("1 GB, 50M boards, against `wc -l`", times, key="wc")


def bench_one_thread(figures, gigabyte):
    times = figures.compare(flipfast(gigabyte, "--threads", 1), Process("wc", "-l", gigabyte))
    figures.time_ratio("The same on one thread", times, key="one thread")


def bench_to_a_file(figures, folder, gigabyte):
    answers, ours, copy = folder / "answers.txt", folder / "ours.txt", folder / "copy.txt"
    flipfast(gigabyte, "-o", answers)()
    cat = Process("sh", "-c", 'cat "$0" > "$1"', answers, copy)
    times = figures.compare(flipfast(gigabyte, "-o", ours), cat, rounds=9, removed=[ours, copy])
    figures.time_ratio("The same to a new file (522 MB), against `cat` copying the answers", times, key="file")


@pytest.mark.parametrize("rival", ["single-threaded C", "NumPy"])
def bench_rivals(figures, folder, gigabyte, rival):
    solver = python(BASELINES / "numpy_file.py").command
    if rival != "NumPy":
        solver = [compiled("byte_loop.c", folder, "-O3", "-march=native")]
    sample = write_boards(folder / "sample.txt", ROWS, 50_000)
    assert Process(*solver, sample).output() == flipfast(sample).output()
    times = figures.compare(flipfast(gigabyte), Process(*solver, gigabyte), rounds=7)
    figures.speed_up(f"1 GB, against a {rival} solver", times, key=rival)


def bench_backends_on_a_file(figures, gigabyte):
    times = figures.compare(flipfast(gigabyte), flipfast(gigabyte, "--backend", "python"), rounds=3)
    figures.speed_up("1 GB, against the pure-Python backend", times, key="python")


def bench_bfs(figures, folder):
    boards = [record.board for record in read_boards(write_boards(folder / "in.txt", ROWS, scaled(500)))]
    native, pure = (Solver(backend=backend, method="bfs").distance for backend in ("native", "python"))
    times = figures.compare(lambda: list(map(native, boards)), lambda: list(map(pure, boards)), rounds=9)
    label = "The compiled BFS, one `Board` a call, against its pure twin"
    figures.speed_up(label, [seconds / len(boards) for seconds in times])


def bench_one_board_and_memory(figures, folder, gigabyte):
    one = flipfast(write_boards(folder / "one.txt", ROWS, 1))
    figures.time_ratio("One board, against `python -c pass`", figures.compare(one, python("-c", "pass"), 301))
    figures.memory("Peak memory on 1 GB", flipfast(gigabyte))
