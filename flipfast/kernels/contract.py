"""The types and helpers that both backends share with their callers.

Grids are passed as bytes: each has a fixed width, is little-endian, and has cell i in bit i. Distances are int32.
"""

import sys
from _thread import allocate_lock
from array import array
from collections.abc import Callable, Iterable, Sequence
from enum import IntEnum
from functools import reduce
from itertools import islice
from operator import or_
from typing import Any

Bytes = bytes | bytearray | memoryview
Numbers = Sequence[int]  # an array or a typed memoryview
# Takes one packed board of two states. Returns its optimal presses, or None if it is impossible.
PressesFor = Callable[[int], int | None]

IMPOSSIBLE = -1  # the distance of a board that cannot be solved
KERNEL_CELLS = 1024  # the largest board that is scanned, multiplied and rendered in bulk
WORD_CODES = {2: "H", 8: "Q"}  # the `array` type of a grid of so many bytes


class Detail(IntEnum):
    """How much of an answer to work out. Each level includes those before it."""

    DISTANCES = 0
    PRESSES = 1
    TIES = 2  # how many optimal solutions there are, and the buttons that any of them presses


class LazyNumbers(Sequence[int]):
    """The first `count` numbers of an iterator, which is not run until one of them is needed."""

    def __init__(self, count: int, numbers: Iterable[int]) -> None:
        self._count, self._numbers, self._lock = count, numbers, allocate_lock()
        self._listed: list[int] = []

    def __len__(self) -> int:
        return self._count

    def __getitem__(self, index: Any) -> Any:
        with self._lock:  # Threads may slice one batch at the same time.
            self._listed = self._listed or list(islice(self._numbers, self._count))
        return self._listed[index]


class KernelAnswers:
    """A kernel's answers for many boards. The parts that were not asked for are empty."""

    def __init__(self, distances: Numbers, presses: Bytes = b"", ways: Numbers = (), hints: Bytes = b"") -> None:
        self.distances, self.presses, self.ways, self.hints = distances, presses, ways, hints


# The kinds of step in a layout, as in scan.h.
FIXED, MARK, TEXT, CSV_FIELD, JSON_STRING, JSON_SCALAR, JSON_VALUE = range(7)


class Step:
    """One part of a record's layout.

    FIXED is a run of known bytes, some of which are cells. MARK takes no bytes, and reports its offset. The other kinds
    are gaps, which vary in length. A gap matches the ASCII bytes in `text`, and any UTF-8 character beyond ASCII. It
    must not start with a byte of `not_first`. If `needed` is not empty, the gap must hold one of its bytes.
    """

    def __init__(
        self, kind: int, text: bytes = b"", cells: Sequence[int] = (), not_first: bytes = b"", needed: bytes = b""
    ) -> None:
        self.kind = kind
        self.text = text
        self.cells = cells  # offsets in a FIXED text
        self.not_first = not_first
        self.needed = needed


class Scanned:
    """The records that matched a layout: their packed boards, the offset after the last, and each mark's offsets."""

    def __init__(self, records: int, end: int, boards: Bytes, marks: Sequence[Numbers]) -> None:
        self.records, self.end, self.boards, self.marks = records, end, boards, marks


# The kinds of piece in a line of output, as in render.h.
BY_DISTANCE, GRID_BYTE, INDEX, WAYS, SPAN = range(5)


class Piece:
    """One part of a line of output.

    BY_DISTANCE writes texts[distance + 1]. GRID_BYTE looks up one byte of the column's grid in `texts`, and adds 256 to
    the index if an earlier byte of that grid is not 0. SPAN copies the column's text.
    """

    def __init__(self, kind: int, texts: Sequence[bytes] = (), column: int = 0, byte: int = 0) -> None:
        self.kind, self.texts, self.column, self.byte = kind, texts, column, byte


class RenderColumn:
    """One value to write for each board: a grid of `width` bytes, or the text from `starts` to `ends`."""

    def __init__(self, data: Bytes, width: int = 0, starts: Numbers = (), ends: Numbers = ()) -> None:
        self.data, self.width, self.starts, self.ends = data, width, starts, ends


def pack(grids: Iterable[int], width: int) -> bytes:
    """Join grids into one buffer, at `width` bytes each."""
    if width in WORD_CODES and sys.byteorder == "little":
        return array(WORD_CODES[width], grids).tobytes()
    return b"".join([grid.to_bytes(width, "little") for grid in grids])


def unpack(data: Bytes, width: int) -> list[int]:
    """Split a buffer into grids of `width` bytes."""
    view = memoryview(data)
    if width == 2 and sys.byteorder == "little":
        return view.cast("H").tolist()
    if width == 8 and sys.byteorder == "little":
        return view.cast("Q").tolist()
    return [int.from_bytes(view[start : start + width], "little") for start in range(0, len(view), width)]


def span(basis: Sequence[int]) -> list[int]:
    """List every XOR of basis vectors. Bit i of an entry's index says whether it includes basis[i]."""
    vectors = [0]
    for vector in basis:
        vectors += [other ^ vector for other in vectors]
    return vectors


def first_of(one: int, other: int) -> int:
    """Break a tie between grids with equally many presses. The winner leaves alone the first cell that differs."""
    differ = one ^ other
    return other if differ & -differ & one else one


def with_fewest_presses(solutions: list[int]) -> list[int]:
    """Keep the solutions that have the fewest presses."""
    fewest = min(map(int.bit_count, solutions), default=0)
    return [solution for solution in solutions if solution.bit_count() == fewest]


def answers_from(optima: Iterable[list[int]], wanted: Detail, width: int) -> KernelAnswers:
    """Build the answers from a list of optimal solutions for each board. An empty list means impossible."""
    distances, ways = array("i"), array("q")
    presses, hints = [], []
    for tied in optima:
        distances.append(tied[0].bit_count() if tied else IMPOSSIBLE)
        if wanted >= Detail.PRESSES:
            presses.append(reduce(first_of, tied) if tied else 0)
        if wanted >= Detail.TIES:
            ways.append(len(tied))
            hints.append(reduce(or_, tied, 0))
    return KernelAnswers(distances, pack(presses, width), ways, pack(hints, width))
