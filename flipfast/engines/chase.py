"""The plain plus pattern at any size, a row at a time."""

from __future__ import annotations

from functools import lru_cache

from ..game import is_plain, move_masks
from .gf2 import System

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from ..game import Game
    from ..notation import Size


class Chase(System):
    """Once the first row's presses are chosen the rest are forced: only the cell below can still put out a light.

    What stays lit in the last row is linear in the first row's presses, so they are the only unknowns. They are also
    the board's lowest cells, which makes the free unknowns and the order of the quiet vectors those of the whole board.
    """

    def __init__(self, size: Size) -> None:
        self._size, self._full = size, (1 << size[1]) - 1
        # Chasing commutes with spreading a row sideways, and spreading cell i gives cells i - 1 and i + 1. So one
        # chase gives the first column, and each further column follows from the two before it.
        before, columns = 0, [self._chase(1, [0] * size[0]).pop()]
        for _ in range(size[1] - 1):
            last = columns[-1]
            columns.append(last << 1 & self._full ^ last >> 1 ^ before)
            before = last
        super().__init__(columns)

    def solve(self, target: int) -> int:
        lights = split_rows(target, self._size)
        return self._spread(super().solve(self._chase(0, lights).pop()), lights)

    def quiet(self) -> list[int]:
        return [self._spread(first, [0] * self._size[0]) for first in super().quiet()]

    def _spread(self, first: int, lights: list[int]) -> int:
        return join_rows(self._chase(first, lights)[:-1], self._size[1])

    def _chase(self, first: int, lights: list[int]) -> list[int]:
        """Each row's presses, and then what stays lit in the last row."""
        rows, above, row, full = [first], 0, first, self._full
        for lit in lights:
            above, row = row, lit ^ above ^ row ^ row >> 1 ^ row << 1 & full
            rows.append(row)
        return rows


@lru_cache(maxsize=4)
def system_of(game: Game, size: Size) -> System:
    return Chase(size) if is_plain(game) else System(move_masks(game, size))


def plus_effect(presses: int, size: Size) -> int:
    """The cells that a grid of presses flips, under the plain plus pattern."""
    rows, cols = size
    inner = presses & ~join_rows([1] * rows, cols), presses & ~join_rows([1 << cols - 1] * rows, cols)
    return presses ^ inner[0] >> 1 ^ inner[1] << 1 ^ presses >> cols ^ presses << cols & (1 << rows * cols) - 1


def split_rows(bits: int, size: Size) -> list[int]:
    rows, cols = size
    if rows * cols <= 4096:
        return [bits >> start & (1 << cols) - 1 for start in range(0, rows * cols, cols)]
    data = bits.to_bytes(rows * cols // 8 + 1, "little")  # shifting the whole board for each row would be quadratic
    return [
        int.from_bytes(data[start // 8 : (start + cols) // 8 + 1], "little") >> start % 8 & (1 << cols) - 1
        for start in range(0, rows * cols, cols)
    ]


def join_rows(rows: Sequence[int], cols: int) -> int:
    while len(rows) > 1:
        rows = [low | high << cols for low, high in zip(rows[::2], [*rows[1::2], 0], strict=False)]
        cols *= 2
    return rows[0]
