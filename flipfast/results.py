"""What the public operations return. Later releases may add fields, at the end."""

from functools import lru_cache
from itertools import repeat
from typing import TYPE_CHECKING, Any, ClassVar

from .board import Board
from .errors import BoardError
from .frozen import Frozen
from .game import Game
from .packing import cells_on, weight_of

if TYPE_CHECKING:
    from numpy.typing import NDArray


class Moves(tuple[tuple[int, int], ...]):
    """A tuple of (row, col) pairs. Its type lets `apply` tell it from the rows of a grid that is two cells wide."""

    __slots__ = ()

    def __getitem__(self, index: Any) -> Any:
        found = super().__getitem__(index)
        return Moves(found) if isinstance(index, slice) else found


class Solution(Frozen):
    """The buttons to press, the goal that they reach, and whether no shorter way exists. Always truthy."""

    __slots__ = ("presses", "goal", "optimal")
    presses: Board
    goal: Board
    optimal: bool

    def __init__(self, presses: Board, goal: Board, optimal: bool) -> None:
        set_presses, set_goal, set_optimal = self._setters  # as in Board, for speed
        set_presses(self, presses)
        set_goal(self, goal)
        set_optimal(self, optimal)

    def __repr__(self) -> str:
        fields = f"presses={self.presses!r}, goal={self.goal!r}, optimal={self.optimal!r}"
        return f"Solution(distance={self.distance}, moves={self.moves}, {fields})"

    @property
    def distance(self) -> int:
        return weight_of(self.presses._packed, self.presses.states)

    @property
    def moves(self) -> tuple[tuple[int, int], ...]:
        """The presses as 0-based (row, col) pairs, in row-major order."""
        presses = self.presses
        if presses._packed <= 0xFFFF and presses.states == 2:
            return _few_moves(presses._packed, presses.size[1])
        return _moves(presses._packed, presses.size[1], presses.states)


def _moves(presses: int, cols: int, states: int = 2) -> Moves:
    return Moves(map(divmod, cells_on(presses, states), repeat(cols)))


# The 4x4 game has only 2,048 different solutions, and listing the moves of one takes longer than finding it.
_few_moves = lru_cache(maxsize=4096)(_moves)


class Solutions(Frozen):
    """Arrays with an entry for each board. An impossible board has distance -1 and no presses.

    `ways` and `hints` are None unless ties were asked for.
    """

    __slots__ = ("distances", "presses", "optimal", "ways", "hints")
    _added: ClassVar[dict[str, object]] = {"ways": None, "hints": None}
    distances: "NDArray[Any]"
    presses: "NDArray[Any]"
    optimal: "NDArray[Any]"
    ways: "NDArray[Any] | None"
    hints: "NDArray[Any] | None"

    def __init__(
        self,
        distances: "NDArray[Any]",
        presses: "NDArray[Any]",
        optimal: "NDArray[Any]",
        ways: "NDArray[Any] | None" = None,
        hints: "NDArray[Any] | None" = None,
    ) -> None:
        self.__setstate__((distances, presses, optimal, ways, hints))

    def __eq__(self, other: object) -> bool:
        from numpy import array_equal

        fields = self.__slots__
        return isinstance(other, Solutions) and all(array_equal(getattr(self, f), getattr(other, f)) for f in fields)


class Record(Frozen):
    """A board as read from a file. Under `keep_going` a damaged one has an `error` in place of its `board`.

    `game` is None unless the record has rules of its own.
    """

    __slots__ = ("board", "name", "source", "line", "error", "game")
    _added: ClassVar[dict[str, object]] = {"game": None}
    board: Board | None
    name: str | None
    source: str
    line: int
    error: BoardError | None
    game: Game | None

    def __init__(
        self,
        board: Board | None,
        name: str | None,
        source: str,
        line: int,
        error: BoardError | None = None,
        game: Game | None = None,
    ) -> None:
        self.__setstate__((board, name, source, line, error, game))


class Summary(Frozen):
    """Counts of all the boards answered, and of those that were impossible, damaged, or not proven optimal."""

    __slots__ = ("boards", "impossible", "invalid", "feasible")
    boards: int
    impossible: int
    invalid: int
    feasible: int

    def __init__(self, boards: int, impossible: int, invalid: int, feasible: int) -> None:
        self.__setstate__((boards, impossible, invalid, feasible))
