"""A large file of 4x4 boards, tidy and untidy"""

import pytest
from workloads import BASELINES, ROWS, Process, compiled, flipfast, python, scaled, write_boards, write_untidy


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


def bench_untidy(figures, untidy):
    ours, script = flipfast(untidy), python(BASELINES / "simple_script.py", untidy)
    assert ours.output() == script.output()
    figures.speed_up("5M untidy boards, against a simple Python script", figures.compare(ours, script, rounds=5))


def bench_untidy_and_wc(figures, untidy):
    figures.time_ratio("The same, against `wc -l`", figures.compare(flipfast(untidy), Process("wc", "-l", untidy), 31))


def bench_one_board_and_memory(figures, folder, gigabyte):
    one = flipfast(write_boards(folder / "one.txt", ROWS, 1))
    figures.time_ratio("One board, against `python -c pass`", figures.compare(one, python("-c", "pass"), 301))
    figures.memory("Peak memory on 1 GB", flipfast(gigabyte))
    figures.memory("Peak memory on 50M untidy boards", flipfast(write_untidy(folder / "untidy.txt", scaled(50e6))))


def bench_many_files(figures, folder):
    for number in range(scaled(5000)):
        (folder / f"{number}.in").write_text("bwwb\nbbwb\nbwwb\nbwww\n")
    loop = "import flipfast, glob, sys\nfor p in glob.glob(sys.argv[1]): flipfast.solve_file(p, p[:-2] + 'out')"
    times = figures.compare(flipfast(folder / "*.in", "--suffix", ".out"), python("-c", loop, folder / "*.in"), 3)
    figures.time_ratio("5,000 one-board files with `--suffix`, against a Python loop over `solve_file`", times)
