"""Tables, data sets and wide boards"""

import numpy as np
import polars
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from workloads import (
    CSV,
    GAME,
    JSON_LINES,
    ROWS,
    Process,
    flipfast,
    python,
    random_boards,
    scaled,
    write_boards,
    write_untidy,
)

from flipfast import LIGHTS_OUT, distances

READERS = {
    "CSV": "scan_csv(sys.argv[1], schema_overrides={'board': polars.String}).select('board').collect()",
    "JSON Lines": "scan_ndjson(sys.argv[1]).select('board').collect()",
}


@pytest.mark.parametrize("form", READERS)
def bench_tables(figures, folder, form):
    record, header = CSV if form == "CSV" else (JSON_LINES, "")
    path = write_boards(folder / "table", record, scaled(5e6), "01", header)
    times = figures.compare(flipfast(path), python("-c", f"import polars, sys; polars.{READERS[form]}", path), 9)
    figures.time_ratio(f"5M rows of {form}, against Polars only reading the boards' column", times)


def bench_set(figures, folder):
    path = write_boards(folder / "in.csv", CSV[0], scaled(5e6), "01", CSV[1])
    times = figures.compare(flipfast(path, "--set", "distance"), flipfast(path), 9)
    figures.time_ratio("That CSV with `--set distance`, against plain answers", times)


def bench_names(figures, folder):
    record = "Level @@@@@@@\n" + ROWS
    path = write_boards(folder / "in.txt", record, scaled(1e9 / len(record)))
    times = figures.compare(flipfast(path, "--names"), Process("wc", "-l", path), 9)
    figures.time_ratio("1 GB of named boards, against `wc -l`", times)


@pytest.mark.parametrize("extra", ["comments", "names"])
def bench_untidy_extras(figures, folder, extra):
    above = (lambda n: f"level {n}\n") if extra == "names" else (lambda n: f"# level {n}\n" * (n % 10 == 0))
    path, flags = write_untidy(folder / "in.txt", scaled(5e6), above), ["--names"] * (extra == "names")
    times = figures.compare(flipfast(path, *flags), Process("wc", "-l", path), 9)
    figures.time_ratio(f"5M untidy boards with {extra}, against `wc -l`", times)


def bench_three_state_text(figures, folder):
    path = write_boards(folder / "in.txt", "?????\n" * 5, scaled(5e6), "012")
    times = figures.compare(flipfast(path, *GAME, "--states", 3), Process("wc", "-l", path), 9)
    figures.time_ratio("5M 5x5 boards of three states as text, against `wc -l`", times)


def bench_own_json_lines(figures, folder):
    flipfast(write_boards(folder / "in.txt", ROWS, scaled(5e6)), "-o", path := folder / "answers.jsonl")()
    times = figures.compare(flipfast(path), Process("wc", "-l", path), 9)
    figures.time_ratio("5M rows of `--format jsonl`, read back, against `wc -l`", times)


@pytest.mark.parametrize("side", [10, 19])
def bench_wide_boards(figures, folder, side):
    path = write_boards(folder / "in.txt", ("?" * side + "\n") * side, scaled(5e6), "01")
    times = figures.compare(flipfast(path, *GAME, "--size", side), Process("wc", "-l", path), 9)
    figures.time_ratio(f"5M random {side}x{side} boards as text, against `wc -l`", times)


def bench_npy(figures, folder):
    np.save(path := folder / "in.npy", random_boards(5))
    times = figures.compare(
        flipfast(path, *GAME), python("-c", "import numpy, sys; numpy.load(sys.argv[1]).max()", path)
    )
    figures.time_ratio("5M 5x5 boards in `.npy`, against loading it and taking `.max()`", times)


def list_column():
    cells = random_boards(5).reshape(-1)
    return pa.ListArray.from_arrays(np.arange(0, len(cells) + 1, 25, dtype=np.int32), cells)


def bench_parquet(figures, folder):
    pq.write_table(pa.table({"board": list_column()}), path := folder / "in.parquet")
    read = "import pyarrow.parquet as pq, sys; pq.ParquetFile(sys.argv[1]).read(columns=['board'])"
    times = figures.compare(flipfast(path, *GAME), python("-c", read, path), 7)
    figures.time_ratio("The same as lists in Parquet, against pyarrow reading that column", times)


def bench_polars_column(figures, folder):
    pq.write_table(pa.table({"board": list_column()}), path := folder / "in.parquet")
    column = polars.read_parquet(path)["board"]
    times = figures.compare(lambda: distances(column, game=LIGHTS_OUT), lambda: pq.read_table(path), 7)
    figures.time_ratio("`distances` on that column in Polars, against the same, in one process", times)


def bench_check(figures, folder):
    boards, answers = write_boards(folder / "in.txt", ROWS, scaled(5e6)), folder / "answers.txt"
    flipfast(boards, "-o", answers)()
    times = figures.compare(flipfast("check", boards, answers), flipfast(boards))
    figures.time_ratio("`check` of 5M distances, against solving the file", times)
