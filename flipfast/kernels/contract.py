"""What the kernels and their callers agree on, whichever backend runs."""

from __future__ import annotations

import struct

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

WORD_CELLS = 64  # the largest board that the kernels take
MAX_RECORD = 1024  # the longest layout, in bytes
BLOCK_BITS = 14  # `peak` tries this many bits of the counter at once
INDEX, DISTANCE, BOARD, PRESSES = range(4)  # what a piece of a line is made from


def pack(grids: Iterable[int], cells: int) -> Sequence[int]:
    """Boards or presses as the engines take them: words where they fit, and otherwise a list."""
    values = list(grids)  # no `array`, whose import would add 2% to the time of a gigabyte
    return memoryview(struct.pack(f"{len(values)}Q", *values)).cast("Q") if cells <= WORD_CELLS else values


def better(one: int | None, other: int) -> int:
    """The tie-break: fewer presses win, then the grid without the first cell in which the two differ."""
    if one is None:
        return other
    extra, differ = one.bit_count() - other.bit_count(), one ^ other
    return other if extra > 0 or (extra == 0 and differ & -differ & one) else one


def lightest(starts: Iterable[int], goals: Sequence[int], quiet: Sequence[int], unmet: int) -> list[int | None]:
    """The `lightest` kernel for grids of any size, with None for impossible."""
    winners = []
    for start in starts:
        best = None
        for goal in goals:
            if not (presses := start ^ goal) & unmet:
                best = better(best, min(map(presses.__xor__, quiet), key=int.bit_count))
        winners.append(best)
    return winners
