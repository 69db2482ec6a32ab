"""The Flip Game, 4x4"""

import pytest
from workloads import BASELINES, FLIPFAST, ROWS, Process, compiled, flipfast, python, scaled, write_boards

from flipfast import FLIP, Solver, read_boards
from flipfast.engines import Engines


def bench_gigabyte(figures, gigabyte):
    times = figures.compare(flipfast(gigabyte), Process("wc", "-l", gigabyte), rounds=41)
    figures.time_ratio("1 GB, 50M boards, against `wc -l`", times, 1.5, key="wc")


@pytest.mark.parametrize("form", ["CRLF", "blank lines between", "a count line"])
def bench_forms(figures, folder, form):
    record = {"CRLF": ROWS.replace("\n", "\r\n"), "blank lines between": ROWS + "\n"}.get(form, ROWS)
    path = write_boards(folder / "in.txt", record, scaled(50e6), head=f"{scaled(50e6)}\n" * (form == "a count line"))
    times = figures.compare(flipfast(path), Process("wc", "-l", path))
    figures.time_ratio(f"The same with {form}, against `wc -l`", times, 1.5)


def bench_odd_lines(figures, folder, gigabyte):
    path = write_boards(folder / "in.txt", ROWS, scaled(50e6), odd="# a comment\n")
    times = figures.compare(flipfast(path), flipfast(gigabyte))
    figures.time_ratio("One odd line in 100,000 boards, against the clean file", times, 2)


def bench_one_thread(figures, gigabyte):
    times = figures.compare(flipfast(gigabyte, "--threads", 1), Process("wc", "-l", gigabyte))
    figures.time_ratio("1 GB on one thread, against `wc -l`", times, key="one thread")


def bench_to_a_file(figures, folder, gigabyte):
    times = figures.compare(flipfast(gigabyte, "-o", folder / "out.txt"), Process("wc", "-l", gigabyte), rounds=7)
    figures.time_ratio("1 GB answered to a real file (522 MB, `-o`), against `wc -l`", times)


def bench_from_a_pipe(figures, gigabyte):
    ours, theirs = (Process("sh", "-c", 'cat "$0" | "$@"', gigabyte, *reader) for reader in ([FLIPFAST], ["wc", "-l"]))
    figures.time_ratio("1 GB through a pipe from `cat`, against `wc -l` on that pipe", figures.compare(ours, theirs, 7))


@pytest.mark.parametrize(("rival", "target"), [("NumPy", 20), ("single-threaded C", 4)])
def bench_rivals(figures, folder, gigabyte, rival, target):
    solver = python(BASELINES / "numpy_file.py").command
    if rival != "NumPy":
        solver = [compiled("byte_loop.c", folder, "-O3", "-march=native")]
    sample = write_boards(folder / "sample.txt", ROWS, 50_000)
    assert Process(*solver, sample).output() == flipfast(sample).output()
    times = figures.compare(flipfast(gigabyte), Process(*solver, gigabyte), rounds=9)
    figures.speed_up(f"1 GB, against a {rival} solver", times, target, key=rival)


def bench_backends_on_a_file(figures, gigabyte):
    times = figures.compare(flipfast(gigabyte), flipfast(gigabyte, "--backend", "python"), rounds=3)
    figures.speed_up("1 GB, against the pure-Python backend", times, key="python")


def bench_pure_python(figures, folder):
    path = write_boards(folder / "in.txt", ROWS, scaled(5e6))
    ours, loop = flipfast(path, "--backend", "python"), python(BASELINES / "line_loop.py", path)
    assert ours.output() == loop.output()
    figures.speed_up("The pure-Python backend on 100 MB, against a plain line loop", figures.compare(ours, loop, 5), 4)


def bench_bfs(figures, folder):
    boards = [record.board.bits for record in read_boards(write_boards(folder / "in.txt", ROWS, scaled(500)))]
    native, pure = (Solver(backend=backend, method="bfs", threads=1) for backend in ("native", "python"))
    times = figures.compare(lambda: native.distances(boards), lambda: pure.distances(boards))
    figures.speed_up("Compiled BFS for each board, against its pure twin", [t / len(boards) for t in times], 60)


def bench_contest_program(figures, folder):
    path = write_boards(folder / "in.txt", ROWS, count := scaled(20_000))
    ours = flipfast(path, "--method", "bfs", "--threads", 1)
    contest = Process(compiled("contest.cpp", folder, "-O2", "-std=c++17"), stdin=path)
    assert ours.output() == contest.output()
    times = [seconds / count for seconds in figures.compare(ours, contest, rounds=3)]
    figures.speed_up("Compiled BFS for each board, one thread, against the usual C++ program", times, 5)


def bench_table(figures):
    native, pure = (lambda backend=backend: Engines(FLIP, backend).for_size((4, 4)) for backend in ("native", "python"))
    figures.speed_up("Building the table, against its pure twin", figures.compare(native, pure, rounds=51))


def bench_one_board_and_memory(figures, folder, gigabyte):
    one = Process(FLIPFAST, stdin=write_boards(folder / "one.txt", ROWS, 1))
    figures.time_ratio("One board, against `python -c pass`", figures.compare(one, python("-c", "pass"), 51), 4)
    small, large = (flipfast(p).peak_megabytes() for p in (write_boards(folder / "a", ROWS, scaled(5e6)), gigabyte))
    figure = f"{small:.0f} MB and {large:.0f} MB"
    figures.other("Peak memory on 100 MB and on 1 GB", figure, "at most 64 MB", max(small, large) <= 64)
