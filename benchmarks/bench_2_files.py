"""File forms"""

import shutil

import pytest
from workloads import BASELINES, ROWS, Process, flipfast, python, scaled, write_boards
from xopen import xopen

SPELLINGS = {
    "in upper case": (ROWS, "WB"),
    "in 0 and 1": (ROWS, "01"),
    "with spaces": ("? ? ? ?\n" * 4, "01"),
    "with commas": ("?,?,?,?\n" * 4, "01"),
    "one board a line": ("????/????/????/????\n", "wb"),
    "flat": ("?" * 16 + "\n", "01"),
}
NAMED = "Level @@@@@@@\n" + ROWS
TABLE = "@@@@@@@,Classic," + "?" * 16 + ",@\n", "id,pack,board,par\n"
FORMS = {  # a record, the text above the first, the boards in the smaller file, and flags
    "regular text": (ROWS, "", 5e6, ()),
    "gzip": (ROWS, "", 2e6, ()),
    "UTF-16": (ROWS, "", 1e6, ()),
    "numbered comments": ("# board @@@@@@@\n" + ROWS, "", 3e5, ()),
    "text with no fixed layout": (ROWS.replace("\n", " " * 70 + "\n# @@@@\n"), "", 2e4, ()),
    "named boards": (NAMED, "", 3e5, ("--names",)),
    "CSV": (*TABLE, 3e5, ()),
    "JSON Lines": ('{"name": "level @@@@@@@", "board": "????/????/????/????"}\n', "", 1e5, ()),
}


def gzipped(path, target):
    with open(path, "rb") as plain, xopen(target, "wb", threads=0) as packed:
        shutil.copyfileobj(plain, packed, 1 << 20)
    return target


@pytest.mark.parametrize("spelling", SPELLINGS)
def bench_spellings(figures, folder, spelling):
    record, symbols = SPELLINGS[spelling]
    path = write_boards(folder / "in.txt", record, scaled(1e9 / len(record)), symbols)
    times = figures.compare(flipfast(path), Process("wc", "-l", path))
    figures.time_ratio(f"1 GB {spelling}, against `wc -l`", times, 1.5)


def bench_gzip(figures, folder, gigabyte):
    path = gzipped(gigabyte, folder / "in.gz")
    read = "import sys, xopen\nwith xopen.xopen(sys.argv[1], 'rb') as file:\n while file.read(1 << 20): pass"
    times = figures.compare(flipfast(path), python("-c", read, path), rounds=7)
    figures.time_ratio("1 GB in gzip, against reading it through xopen", times, 1.3)


@pytest.mark.parametrize("format", ["moves", "presses", "csv", "jsonl"])
def bench_output(figures, gigabyte, format):
    commands = flipfast(gigabyte, "--format", format), flipfast(gigabyte)
    sizes = [int(Process("sh", "-c", '"$@" | wc -c', "sh", *command.command).output()) for command in commands]
    rate, default = (size / seconds for size, seconds in zip(sizes, figures.compare(*commands, 7), strict=True))
    label = f"`--format {format}`: bytes written a second, against the default format"
    figures.other(label, f"{rate / default:.2f}x, {rate / 1e9:.1f} GB/s", "at least 0.25x", rate >= default / 4)


@pytest.mark.parametrize("form", ["named boards", "CSV rows with other columns"])
def bench_against_csv_reader(figures, folder, form):
    table = write_boards(folder / "in.csv", TABLE[0], scaled(2e6), "01", TABLE[1])
    ours = flipfast(table) if "CSV" in form else flipfast(write_boards(folder / "in", NAMED, scaled(2e6)), "--names")
    times = figures.compare(ours, python(BASELINES / "csv_loop.py", table), rounds=7)
    figures.time_ratio(f"2M {form}, against a bare `csv.reader` loop", times, 3)


@pytest.mark.parametrize("form", FORMS)
def bench_ten_times_the_input(figures, folder, form):
    record, head, count, flags = FORMS[form]
    paths = [write_boards(folder / f"in{n}", record, n * scaled(count), "01", head) for n in (10, 1)]
    if form == "gzip":
        paths = [gzipped(path, path.with_suffix(".gz")) for path in paths]
    for path in paths if form == "UTF-16" else ():
        path.write_bytes(path.read_text().encode("utf-16"))
    figures.growth(f"Ten times the input: {form}", *(flipfast(path, *flags) for path in paths))
