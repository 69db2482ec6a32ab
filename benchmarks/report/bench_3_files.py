"""Tables, data sets and answers"""

import io
import json
import random

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import user_scripts
from workloads import CSV, GAME, JSON_LINES, ROWS, board_texts, flipfast, python, random_boards, scaled, write_boards

from flipfast import LIGHTS_OUT, solve_file

READERS = {
    "CSV": "scan_csv(sys.argv[1], schema_overrides={'board': polars.String}).select('board').collect()",
    "JSON Lines": "scan_ndjson(sys.argv[1]).select('board').collect()",
}


def answers(path, **options):
    solve_file(path, output := io.BytesIO(), **options)
    return output.getvalue()


@pytest.mark.parametrize("form", READERS)
def bench_tables(figures, folder, form):
    record, header = CSV if form == "CSV" else (JSON_LINES, "")
    path = write_boards(folder / "table", record, scaled(5e6), "01", header)
    polars = python("-c", f"import polars, sys; polars.{READERS[form]}", path)
    figures.compare(f"5M rows of {form}, against Polars only reading the boards' column", flipfast(path), polars, 9)


@pytest.mark.parametrize("form", ["CSV with an optional field and blank lines", "A JSON pack of objects"])
def bench_irregular_tables(figures, folder, form):
    texts, rng, path = board_texts(scaled(2e5)), random.Random(0), folder / "table"
    if form.startswith("CSV"):
        ends, script = ["\n", "\n", "\n\n", ",hard\n"], user_scripts.answer_csv
        path.write_text("id,board,note\n" + "".join(f"{n},{text}{rng.choice(ends)}" for n, text in enumerate(texts)))
    else:
        script = user_scripts.answer_pack
        path.write_text(json.dumps({"levels": [{"id": n, "board": text} for n, text in enumerate(texts)]}, indent=2))
    assert answers(path) == script(path)
    label = f"{form}, for each board, against a script"
    figures.compare(label, lambda: answers(path), lambda: script(path), 11, per=len(texts))


def random_grid(rng, side):
    return [[rng.randrange(2) for _ in range(side)] for _ in range(side)]


def bench_labelling_a_pack(figures, folder):
    rng, path = random.Random(0), folder / "pack.json"
    levels = [{"id": n, "grid": random_grid(rng, 5), "par": 0} for n in range(scaled(4e4))]
    path.write_text(json.dumps({"levels": levels}))

    def ours():
        return answers(path, game=LIGHTS_OUT, column="grid", set_fields={"par": "distance"})

    assert ours() == user_scripts.label_pack(path)
    label = "`--set` on a JSON pack, for each level, against a loop over `distance`"
    figures.compare(label, ours, lambda: user_scripts.label_pack(path), 7, per=len(levels))


def bench_mixed_sizes(figures, folder):
    rng, path = random.Random(0), folder / "pack.json"
    levels = [{"id": n, "grid": random_grid(rng, rng.randint(3, 7))} for n in range(scaled(4e4))]
    path.write_text(json.dumps({"levels": levels}))

    def ours():
        return answers(path, game=LIGHTS_OUT, column="grid")

    assert ours() == user_scripts.answer_mixed_pack(path)
    label = "A JSON pack of mixed sizes, for each level, against such a loop"
    figures.compare(label, ours, lambda: user_scripts.answer_mixed_pack(path), 7, per=len(levels))


def bench_sorted_by_size(figures, folder):
    rng = random.Random(0)
    grids = [random_grid(rng, rng.randint(3, 7)) for _ in range(scaled(1e5))]
    texts = ["/".join("".join(map(str, row)) for row in grid) for grid in grids]
    for name, rows in ("mixed.csv", texts), ("sorted.csv", sorted(texts, key=len)):
        (folder / name).write_text("id,board\n" + "".join(f"{n},{text}\n" for n, text in enumerate(rows)))

    def reading(name):
        return lambda: answers(folder / name, game=LIGHTS_OUT)

    label = "CSV of 3x3 to 7x7 boards, sorted by size, for each board, against the same rows unsorted"
    figures.compare(label, reading("sorted.csv"), reading("mixed.csv"), 5, per=len(texts))


def bench_record_by_record(figures, folder):
    texts = [text if n % 2 else "bbw/bww/www" for n, text in enumerate(board_texts(scaled(5e4)))]
    (path := folder / "in.txt").write_text("\n".join(texts))
    label = "Text that is read record by record, as its size keeps changing, for each board"
    figures.time(label, lambda: answers(path, game=LIGHTS_OUT), 5, per=len(texts))


def bench_npy(figures, folder):
    np.save(path := folder / "in.npy", random_boards(5))
    load = python("-c", "import numpy, sys; numpy.load(sys.argv[1]).max()", path)
    figures.compare("5M 5x5 boards in `.npy`, against loading it and taking `.max()`", flipfast(path, *GAME), load, 15)


def bench_parquet(figures, folder):
    cells = random_boards(5).reshape(-1)
    lists = pa.ListArray.from_arrays(np.arange(0, len(cells) + 1, 25, dtype=np.int32), cells)
    pq.write_table(pa.table({"board": lists}), path := folder / "in.parquet")
    read = python("-c", "import pyarrow.parquet as pq, sys; pq.ParquetFile(sys.argv[1]).read(columns=['board'])", path)
    figures.compare("The same as lists in Parquet, against pyarrow reading that column", flipfast(path, *GAME), read, 7)


def bench_check(figures, folder):
    boards, claims = write_boards(folder / "in.txt", ROWS, scaled(5e6)), folder / "answers.txt"
    template = "--template", "Case #{index}: {distance}"
    flipfast(boards, *template, "-o", claims)()
    assert user_scripts.count_wrong(boards, claims) == 0
    ours, label = flipfast("check", boards, claims, *template), "`check --template` of 5M answers, against a script"
    figures.compare(label, ours, lambda: user_scripts.count_wrong(boards, claims), 5)
