"""Fuzzes the readers and the scanner with atheris. `.ci/fuzz` builds and runs it; pytest does not.

Any exception but FlipfastError is a finding, and so is any difference between the scanner and the full rules.
"""

import contextlib
import importlib
import inspect
import io
import sys
from pathlib import Path

import atheris
from helpers import outcome
from oracles import PAIR
from strategies import random_text

import flipfast
from flipfast.files import source
from flipfast.readers.records import Backoff, RecordLoop

TRACED = """readers.tables.csv readers.syntax.csv_rows readers.tables.fields readers.tables.json_lines
    readers.tables.json_document readers.syntax.json_values readers.sizes readers.text.counts readers.text.grammar
    readers.text.own_rules readers.text.preamble readers.text.recovery readers.text.layouts readers.text.titles"""
GAMES = [flipfast.FLIP, flipfast.LIGHTS_OUT, flipfast.Game(goal="off", size=(2, 3)), flipfast.Game(goal="on", size=1)]
IS_DUE, FOLLOW = Backoff.is_due, RecordLoop._scan_layout
followed = []


def trace_branches():
    """Branches only, and not in the innermost loops: tracing all that atheris can is several times slower."""
    for name in TRACED.split():
        module = importlib.import_module(f"flipfast.{name}")
        owners = [module, *(value for value in vars(module).values() if inspect.isclass(value))]
        for value in [value for owner in owners for value in vars(owner).values()]:
            if inspect.isfunction(value) and value.__code__.co_filename == module.__file__:
                value.__code__ = atheris.patch_code(value.__code__, False)


def noting_follow(loop, layout):
    won = yield from FOLLOW(loop, layout)
    followed.append(won)
    return won


def one_input(data):
    text = data[2:]
    # How much a broken archive gives depends on the pieces, and the binary formats are read by their own libraries.
    if len(data) < 2 or text.startswith((*source.ARCHIVES, *source.BINARY)):
        return
    flags, piece = data[0], data[1]
    options = {
        "game": GAMES[flags & 3],
        "names": bool(flags & 4),
        "keep_going": bool(flags & 8),
        "symbols": [None, None, ".#", "10"][flags >> 4 & 3],
    }
    # Plain assignments: `mock.patch` would take longer than the reading.
    source.PIECE, Backoff.is_due = 32 + piece, IS_DUE
    followed.clear()
    found = outcome(io.BytesIO(text), **options)
    if any(followed):
        source.PIECE, Backoff.is_due = 1 << 20, lambda _: False
        assert found == outcome(io.BytesIO(text), **options)
    if flags >> 6 == 3 and found[0] and all(board is None or max(board.size) < 9 for board, *_ in found[0]):
        output = {"set_fields": {"par": "moves"}} if piece & 1 else {"format": "jsonl"}
        with contextlib.suppress(flipfast.FlipfastError):
            flipfast.solve_file(io.BytesIO(text), io.BytesIO(), **output, **options)


def write_seeds(folder):
    line = "bwwb/bbwb/bwwb/bwww"
    texts = [
        *(random_text(seed, [(4, 4), (3, 3), (2, 3)][seed % 3], 4, seed % 4 == 0)[0] for seed in range(48)),
        f"Some title\n4\n{PAIR * 2}",
        "name;board;par\n" + '"a";10/01;1\né;11/01;\n' * 2,
        '{"name":"a","board":"1"}\n' * 3,
        f'{{"levels": [\n{{"board": "{line}"}}, {{"board": ["10", "01"]}}]}}',
        '{"n":1.5,"board":[1]}\n' * 3,
        "[#.] (0,1) (0) {1,2}\n2x2:edb7,e\n1_/01\n",
        '["10/01", "11/11"]',
        "2\n2\n1.0 0.0\n0.0 1.0\n# . #\n",
    ]
    for n, data in enumerate([*map(str.encode, texts), PAIR.encode("utf-16")]):
        flags = n % 3 | (n % 4 == 0) * 4 if n < 48 else 1 | 3 << 6
        Path(folder, f"seed{n}").write_bytes(bytes([flags, 255]) + data)


if __name__ == "__main__":
    trace_branches()
    RecordLoop._scan_layout = noting_follow
    write_seeds(sys.argv[1])
    atheris.Setup(sys.argv, one_input)
    atheris.Fuzz()
