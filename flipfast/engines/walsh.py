"""The lightest of very many solutions.

Solution number `counter` is `start`, XOR the quiet vectors that the counter's bits pick. A cell's *signature* lists the
quiet vectors that hold it, so the cell is pressed if start ^ parity(signature & counter) is 1. Score each unpressed
cell +1 and each pressed one -1: the scores of all solutions are then one Walsh-Hadamard transform of the cells' scores
under `start`, summed by signature, and the first peak is the tie-break's winner.
"""

from __future__ import annotations

import sys
from array import array
from collections import Counter
from contextlib import closing

from ..kernels.contract import BLOCK_BITS
from ..parallel import ordered_map
from .gf2 import pick

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from ..kernels import Kernel

SLAB = 1 << 18  # cells whose signatures are held at once


def lightest_of_many(start: int, quiet: Sequence[int], cells: int, kernel: Kernel, threads: int) -> int:
    signatures, weights = _terms(start, quiet, cells)
    blocks = 1 << max(len(quiet) - BLOCK_BITS, 0)
    step = max(1024 // kernel.slowdown // (1 + len(weights) // 4096), 1)

    def search(first: int) -> tuple[int, int]:
        return kernel.peak(signatures, weights, first, min(first + step, blocks))

    with closing(ordered_map(search, range(0, blocks, step), threads)) as peaks:
        _, counter = max(peaks, key=lambda peak: peak[0])
    return start ^ pick(quiet, counter)


def _terms(start: int, quiet: Sequence[int], cells: int) -> tuple[Sequence[int], Sequence[int]]:
    """The distinct signatures, and the sum of their cells' scores."""
    keys: Counter[int] = Counter()
    for first in range(0, cells, SLAB):
        keys.update(_transpose([start, *quiet], first, min(SLAB, cells - first)))
    scores: dict[int, int] = {}
    for key, count in keys.items():
        scores[key >> 1] = scores.get(key >> 1, 0) + (-count if key & 1 else count)
    return array("Q", scores), array("i", scores.values())


def _transpose(vectors: Sequence[int], first: int, count: int) -> Sequence[int]:
    """A word for each of `count` cells, whose bit i is that cell of vectors[i]."""
    words, ones, keep = bytearray(8 * count), int.from_bytes(b"\1" * count), (1 << count) - 1
    for byte in range((len(vectors) + 7) // 8):
        total = 0
        for bit, vector in enumerate(vectors[8 * byte : 8 * byte + 8]):  # binary digits give each cell its own byte
            total |= (int.from_bytes(f"{vector >> first & keep:b}".encode()) & ones) << bit
        words[byte if sys.byteorder == "little" else 7 - byte :: 8] = total.to_bytes(count, "little")
    return memoryview(words).cast("Q")
