"""Fuzzes the reader and the scanner with atheris. `.ci/fuzz` builds and runs it; pytest does not.

Any exception but FlipfastError is a finding, and so is any difference between the fast lane and the grammar.
"""

import contextlib
import gzip
import io
import sys
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["flipfast"]):
    import flipfast
    import flipfast.files.archives
    import flipfast.readers.csv
    import flipfast.readers.json_document
    import flipfast.readers.rule_columns
    import flipfast.readers.tables
    import flipfast.readers.text.titles
    import flipfast.writers.tables

from helpers import chunks_of, grammar_only, outcome
from oracles import PAIR
from strategies import random_text

GAMES = [flipfast.FLIP, flipfast.LIGHTS_OUT, flipfast.Game(goal="off", size=(2, 3)), flipfast.Game(goal="on", size=1)]


def one_input(data):
    if len(data) < 2:
        return
    flags, chunk, text = data[0], data[1], data[2:]
    options = {
        "game": GAMES[flags & 3],
        "names": bool(flags & 4),
        "keep_going": bool(flags & 8),
        "symbols": [None, None, ".#", "10"][flags >> 4 & 3],
    }
    with chunks_of(chunk or 1 << 20):
        found = outcome(io.BytesIO(text), **options)
    if not text.startswith(
        (b"\x1f\x8b", b"BZh", b"\xfd7z", b"\x28\xb5")
    ):  # how much a broken one gives depends on chunks
        with grammar_only():
            assert found == outcome(io.BytesIO(text), **options)
    if flags & 64 and all(board is None or max(board.size) < 9 for board, *_ in found[0]):
        with contextlib.suppress(flipfast.FlipfastError):
            flipfast.solve_file(io.BytesIO(text), io.BytesIO(), format="csv" if flags & 128 else "jsonl", **options)


def write_seeds(folder):
    line = "bwwb/bbwb/bwwb/bwww"
    texts = [
        *(random_text(seed, [(4, 4), (3, 3), (2, 3)][seed % 3], 5, seed % 4 == 0)[0] for seed in range(48)),
        f"Some title\n4\n{PAIR * 2}",
        "name;board\n" + f'"a b";{line}\n' * 9,
        f'{{"name": "a", "board": "{line}"}}\n{{"board": [[1, 0], [0, 1]]}}\n' * 3,
        f'{{"levels": [\n{{"board": "{line}"}}, {{"board": ["10", "01"]}}]}}',
    ]
    for n, data in enumerate([*map(str.encode, texts), PAIR.encode("utf-16"), gzip.compress(PAIR.encode())]):
        Path(folder, f"seed{n}").write_bytes(bytes([n % 3 | (n % 4 == 0 and n < 48) * 4 | 64, 0]) + data)


if __name__ == "__main__":
    write_seeds(sys.argv[1])
    atheris.Setup(sys.argv, one_input)
    atheris.Fuzz()
