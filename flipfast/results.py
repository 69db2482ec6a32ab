"""What the public operations return. Later releases may add fields, at the end."""

from __future__ import annotations

from .frozen import Frozen
from .notation import cells_on

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from numpy.typing import NDArray

    from .board import Board
    from .errors import BoardError


class Solution(Frozen):
    """The cells to press, the goal that they reach, and whether no shorter way exists. Always truthy."""

    __slots__ = ("presses", "goal", "optimal")
    presses: Board
    goal: Board
    optimal: bool

    @property
    def distance(self) -> int:
        return self.presses.bits.bit_count()

    @property
    def moves(self) -> tuple[tuple[int, int], ...]:
        """The pressed cells as 0-based (row, col) pairs, in row-major order."""
        return tuple(cells_on(self.presses.bits, self.presses.size))


class Solutions(Frozen):
    """Arrays with an entry for each board. An impossible board has distance -1 and no presses."""

    __slots__ = ("distances", "presses", "optimal")
    distances: NDArray[Any]
    presses: NDArray[Any]
    optimal: NDArray[Any]

    def __eq__(self, other: object) -> bool:
        from numpy import array_equal

        fields = self.__slots__
        return isinstance(other, Solutions) and all(array_equal(getattr(self, f), getattr(other, f)) for f in fields)


class Record(Frozen):
    """A board as read from a file. Under `keep_going` a damaged one has an `error` in place of its `board`."""

    __slots__ = ("board", "name", "source", "line", "error")
    board: Board | None
    name: str | None
    source: str
    line: int
    error: BoardError | None


class Summary(Frozen):
    """Counts of all the boards answered, and of those that were impossible, damaged, or not proven optimal."""

    __slots__ = ("boards", "impossible", "invalid", "feasible")
    boards: int
    impossible: int
    invalid: int
    feasible: int
