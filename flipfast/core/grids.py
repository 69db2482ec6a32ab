"""Many boards, or many grids of presses, in one buffer."""

from collections.abc import Iterable, Iterator

from ..board import Board, make_board
from ..kernels.contract import Bytes, pack, unpack
from ..packing import Size, widen


class Shape:
    """The size of a grid and the number of states of its cells. A packed grid takes `width` bytes."""

    __slots__ = ("size", "states", "cells", "width")

    def __init__(self, size: Size, states: int = 2) -> None:
        self.size, self.states = size, states
        self.cells = cells = size[0] * size[1]
        if states > 2:
            self.width = cells
        elif cells <= 16:
            self.width = 2
        else:
            self.width = (cells + 63) // 64 * 8

    def board(self, packed: int, holes: int = 0) -> Board:
        return make_board(packed, self.size, self.states, holes)


class Grids:
    """Packed grids of one shape, one after another. Each is a little-endian integer, as packing.py describes."""

    __slots__ = ("shape", "data")

    def __init__(self, shape: Shape, data: Bytes) -> None:
        self.shape, self.data = shape, data

    @classmethod
    def of(cls, shape: Shape, values: Iterable[int]) -> "Grids":
        return cls(shape, pack(values, shape.width))

    def __len__(self) -> int:
        return len(self.data) // self.shape.width

    def __getitem__(self, n: int) -> int:
        width = self.shape.width
        return int.from_bytes(self.data[n * width : (n + 1) * width], "little")

    def values(self) -> list[int]:
        return unpack(self.data, self.shape.width)

    def slice(self, start: int, count: int) -> "Grids":
        width = self.shape.width
        return Grids(self.shape, memoryview(self.data)[start * width : (start + count) * width])

    def parts(self, count: int) -> Iterator["Grids"]:
        return (self.slice(start, count) for start in range(0, len(self), count))

    def without(self, cells: int) -> "Grids":
        """Return these grids with 0 in the given cells of each."""
        if not cells:
            return self
        bits = cells if self.shape.states == 2 else widen(cells, self.shape.states) * 0xFF
        return self._of_integer(int.from_bytes(self.data, "little") & ~self._everywhere(bits))

    def minus(self, grid: int) -> "Grids":
        """Subtract one grid from each of these, cell by cell, modulo the states."""
        states, together = self.shape.states, int.from_bytes(self.data, "little")
        if states == 2:
            return self._of_integer(together ^ self._everywhere(grid))
        # Adding K to each cell first means that no cell borrows from the next.
        lifted = together + self._everywhere(widen((1 << self.shape.cells) - 1, states) * states - grid)
        return Grids(self.shape, bytes([cell % states for cell in self._of_integer(lifted).data]))

    def _everywhere(self, grid: int) -> int:
        """Repeat a grid once for each of these, as one integer."""
        return int.from_bytes(grid.to_bytes(self.shape.width, "little") * len(self), "little")

    def _of_integer(self, together: int) -> "Grids":
        return Grids(self.shape, together.to_bytes(len(self.data), "little"))
