"""Fuzzes the readers and their kernels with atheris. `.ci/fuzz` builds and runs it; pytest does not.

Any exception but FlipfastError is a finding, and so is any difference between the kernels and the full rules.
"""

import contextlib
import importlib
import inspect
import io
import sys
import tempfile
from pathlib import Path

import atheris
from helpers import chunks_of, outcome
from oracles import PAIR
from strategies import random_text, untidy_text

import flipfast
from flipfast.files import source
from flipfast.readers import records
from flipfast.readers.batches import Backoff
from flipfast.readers.records import RecordLoop

TRACED = """readers.csv.header readers.csv.parser readers.csv.rows readers.detect readers.fields readers.sizes
    readers.json.boards readers.json.detect readers.json.document readers.json.lines readers.json.objects
    readers.json.paths readers.json.places readers.json.text readers.json.values readers.json.walk
    readers.rules.nearest readers.rules.stated readers.rules.values parsing.doubts
    readers.text.counts readers.text.doubtful_count readers.text.grammar readers.text.hints readers.text.lists
    readers.text.own_rules readers.text.preamble readers.text.recovery readers.text.tidy readers.text.titles"""
GAMES = [flipfast.FLIP, flipfast.LIGHTS_OUT, flipfast.Game(goal="off", size=(2, 3)), flipfast.Game(goal="on", size=1)]
GAMES += [flipfast.Game(goal="off", states=3), flipfast.Game(goal="either", size=2)]
IS_DUE, READ_IN_BULK = Backoff.is_due, RecordLoop._read_in_bulk
bulk_items = []


def trace_branches():
    """Branches only, and not in the innermost loops: tracing all that atheris can is several times slower."""
    for name in TRACED.split():
        module = importlib.import_module(f"flipfast.{name}")
        owners = [module, *(value for value in vars(module).values() if inspect.isclass(value))]
        for value in [value for owner in owners for value in vars(owner).values()]:
            if inspect.isfunction(value) and value.__code__.co_filename == module.__file__:
                value.__code__ = atheris.patch_code(value.__code__, False)


def noting_bulk_items(loop):
    for item in READ_IN_BULK(loop):
        bulk_items.append(item)
        yield item


def one_input(data):
    text = data[2:]
    # How much a broken archive gives depends on the pieces, and the binary formats are read by their own libraries.
    if len(data) < 2 or text.startswith((*source.ARCHIVES, *source.BINARY)):
        return
    flags, piece = data[0], data[1]
    options = {
        "game": GAMES[flags & 3 if piece & 2 else 4 + flags % 2],
        "names": bool(flags & 4),
        "keep_going": bool(flags & 8),
        "symbols": [None, None, ".#", "10"][flags >> 4 & 3] if piece & 2 else None,
    }
    # Plain assignments: `mock.patch` would take longer than the reading.
    source.PIECE, Backoff.is_due = 32 + piece, IS_DUE
    bulk_items.clear()
    found = outcome(io.BytesIO(text), **options)
    if bulk_items:
        source.PIECE, Backoff.is_due = 1 << 20, lambda _: False
        assert found == outcome(io.BytesIO(text), **options)
    if flags >> 6 == 3 and found[0] and all(board is None or max(board.size) < 9 for board, *_ in found[0]):
        output = {"set_fields": {"par": "moves"}} if piece & 1 else {"format": "jsonl"}
        with contextlib.suppress(flipfast.FlipfastError):
            flipfast.solve_file(io.BytesIO(text), io.BytesIO(), **output, **options)
    if flags >> 6 == 2 and options["game"].size:
        check_the_fused_loop(text, options)


def check_the_fused_loop(text, options):
    """It serves only a long run in a real file, so the text is repeated, and the chunks are made small."""

    def answers(file):
        output = io.BytesIO()
        with contextlib.suppress(flipfast.FlipfastError):
            flipfast.solve_file(file, output, **options)
        return output.getvalue()

    Backoff.is_due = IS_DUE
    with tempfile.TemporaryFile() as file, chunks_of(256):
        file.write(text * 40)
        file.seek(0)
        assert answers(file) == answers(io.BytesIO(text * 40))


def write_seeds(folder):
    line = "bwwb/bbwb/bwwb/bwww"
    texts = [
        *(random_text(seed, [(4, 4), (3, 3), (2, 3)][seed % 3], 4, seed % 4 == 0)[0] for seed in range(48)),
        *(untidy_text(seed, (4, 4), 8)[0] for seed in range(8)),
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
    Path(folder, "fused").write_bytes(bytes([2 << 6, 255]) + PAIR.encode())


if __name__ == "__main__":
    trace_branches()
    RecordLoop._read_in_bulk, records.SCANNER_ONLY = noting_bulk_items, 0
    write_seeds(sys.argv[1])
    atheris.Setup(sys.argv, one_input)
    atheris.Fuzz()
