"""Files of 4x4 boards, tidy and untidy"""

from workloads import BASELINES, ROWS, Process, compiled, flipfast, python, scaled, write_boards, write_untidy


def bench_gigabyte(figures, folder):
    """The rounds are long, so they spread over many of a shared machine's busy and quiet spells."""
    path, sample = write_boards(folder / "in.txt", ROWS, scaled(50e6)), write_boards(folder / "few.txt", ROWS, 50_000)
    in_c, in_numpy = (
        [compiled("byte_loop.c", folder, "-O3", "-march=native")],
        python(BASELINES / "numpy_file.py").command,
    )
    assert Process(*in_c, sample).output() == Process(*in_numpy, sample).output() == flipfast(sample).output()
    answers, ours, copy = folder / "answers.txt", folder / "ours.txt", folder / "copy.txt"
    flipfast(path, "-o", answers)()
    copy_answers = Process("sh", "-c", 'cat "$0" > "$1"', answers, copy)
    tasks = {
        # A virtual machine gives idle memory back, and the first program that writes a large file waits for it.
        "not reported": copy_answers,
        "flipfast, to a real file": flipfast(path, "-o", ours),
        "cat": copy_answers,
        "flipfast, pure Python": flipfast(path, "--backend", "python"),
        "NumPy": Process(*in_numpy, path),
        "C: byte loop and table": Process(*in_c, path),
        "flipfast": flipfast(path),
        "wc -l (only counts lines)": Process("wc", "-l", path),
        "flipfast, one thread": flipfast(path, "--threads", 1),
    }
    _, to_file, cat, pure, numpy, c, native, wc, one_thread = figures.race(tasks, 21, removed=[ours, copy]).values()
    figures.add("1 GB, 50M boards, against `wc -l`", native, wc)
    figures.add("The same, against a single-threaded C solver", native, c)
    figures.add("The same, against a NumPy solver", native, numpy)
    figures.add("The same, against the pure-Python backend", native, pure)
    figures.add("The same on one thread", one_thread)
    figures.add("The same to a new file (522 MB), against `cat` copying the answers", to_file, cat)
    figures.memory("Peak memory on that gigabyte", flipfast(path))


def bench_untidy(figures, folder):
    path = write_untidy(folder / "in.txt", scaled(5e6))
    tasks = {
        "script": python(BASELINES / "simple_script.py", path),
        "pure": flipfast(path, "--backend", "python"),
        "native": flipfast(path),
        "wc": Process("wc", "-l", path),
    }
    assert tasks["native"].output() == tasks["script"].output()
    script, pure, native, wc = figures.race(tasks, 11).values()
    figures.add("5M untidy boards, against a simple Python script", native, script)
    figures.add("The same, against `wc -l`", native, wc)
    figures.add("The same in pure Python, against that script", pure, script)


def bench_one_board(figures, folder):
    one = flipfast(write_boards(folder / "one.txt", ROWS, 1))
    figures.compare("One board, against `python -c pass`", one, python("-c", "pass"), 301)


def bench_many_files(figures, folder):
    for number in range(scaled(5000)):
        (folder / f"{number}.in").write_text("bwwb\nbbwb\nbwwb\nbwww\n")
    loop = "import flipfast, glob, sys\nfor p in glob.glob(sys.argv[1]): flipfast.solve_file(p, p[:-2] + 'out')"
    ours, baseline = flipfast(folder / "*.in", "--suffix", ".out"), python("-c", loop, folder / "*.in")
    figures.compare("5,000 one-board files with `--suffix`, against a Python loop over `solve_file`", ours, baseline, 5)
