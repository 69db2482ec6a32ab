"""One 4x4 board at a time"""

import os
from unittest import mock

import user_scripts
from workloads import ROWS, Process, board_texts, compiled, flipfast, scaled, write_boards

from flipfast import distance


def bench_one_call(figures):
    texts = board_texts(scaled(1e5))

    def loop(function):
        return [function(text) for text in texts]

    def in_pure_python():
        with mock.patch.dict(os.environ, FLIPFAST_BACKEND="python"):
            return loop(distance)

    tasks = {"native": lambda: loop(distance), "script": lambda: loop(user_scripts.distance), "pure": in_pure_python}
    assert tasks["native"]() == tasks["script"]() == in_pure_python()
    native, script, pure = figures.race(tasks, 31, per=len(texts)).values()
    figures.add("`distance` of text, against parsing it and looking it up in a dict", native, script)
    figures.add("The same in pure Python", pure, script)


def bench_bfs(figures, folder):
    """The slower ones get fewer boards. Judges compile with -O2."""
    counts = {"native": scaled(1e6), "pure": scaled(2e4), "-O2": scaled(1e4), "-O3": scaled(1e4)}
    paths = {name: write_boards(folder / f"{name}.txt", ROWS, count) for name, count in counts.items()}
    flags = "--method", "bfs", "--threads", 1
    tasks = {
        "native": flipfast(paths["native"], *flags),
        "pure": flipfast(paths["pure"], *flags, "--backend", "python"),
    }
    for level in "-O2", "-O3":
        (folder / level).mkdir()
        tasks[level] = Process(compiled("textbook_bfs.cpp", folder / level, "-std=c++17", level), paths[level])
        assert tasks[level].output() == flipfast(paths[level], *flags).output()
    times = figures.race(tasks, 5, per=counts)
    figures.add("`--method bfs` on one thread, against its pure twin", times["native"], times["pure"])
    for level in "-O2", "-O3":
        figures.add(f"The same, against a textbook BFS in C++ at `{level}`", times["native"], times[level])
