"""The board: a grid of cells, each on or off, or in one of up to ten states."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, ClassVar

from .errors import BoardError, OptionError, as_integer, quote, whole_number
from .frozen import Frozen
from .packing import DIGITS, Size, one_line, pack_rows, size_text, to_digits, to_rows
from .parsing.boards import Form, check_blank_edges, parse_board
from .parsing.symbols import Alphabets, alphabets_for

if TYPE_CHECKING:
    from numpy.typing import NDArray


class Board(Frozen):
    """A board, made from text, from rows (strings or lists) or from a 2-D array. In text, `_` is a hole."""

    __slots__ = ("size", "_packed", "states", "_holes")
    _added: ClassVar[dict[str, object]] = {"states": 2, "_holes": 0}
    size: tuple[int, int]
    _packed: int
    states: int
    _holes: int

    def __init__(self, cells: "Board | str | Iterable[Any]", states: int | None = None) -> None:
        if states is None:
            states = cells.states if isinstance(cells, Board) else 2
        self.__setstate__(as_board(cells, states=as_states(states)).__getstate__())

    @classmethod
    def from_bits(cls, bits: int, size: int | tuple[int, int]) -> "Board":
        """Make a board from an integer in which cell (row, col) is bit `row * cols + col`."""
        rows, cols = size = as_size(size)
        if (number := as_integer(bits)) is None or number >> rows * cols:
            raise BoardError(f"the bits of a {size_text(size)} board are 0 to 2**{rows * cols} - 1, not {quote(bits)}")
        return make_board(number, size)

    @property
    def bits(self) -> int:
        if self.states != 2:
            raise BoardError(f"a board of {self.states} states has no bits: use its cells")
        return self._packed

    @property
    def cells(self) -> tuple[tuple[int, ...], ...]:
        """The rows, as integers. A hole is 0."""
        return tuple([tuple(map(int, row)) for row in to_rows(self._packed, self.size, self.states)])

    @property
    def holes(self) -> "Board | None":
        """A grid with 1 for each missing cell, or None if the board has no holes."""
        return make_board(self._holes, self.size) if self._holes else None

    def __str__(self) -> str:
        text = "\n".join(digit_rows(self))
        return text.replace("0", "w").replace("1", "b") if self.states == 2 else text

    def __repr__(self) -> str:
        text = one_line(digit_rows(self))
        return f"Board({text!r})" if self.states == 2 else f"Board({text!r}, states={self.states})"

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> "NDArray[Any]":
        import numpy

        digits = to_digits(self._packed, self.size[0] * self.size[1], self.states)
        return numpy.asarray(numpy.frombuffer(digits.encode(), numpy.uint8).reshape(self.size) - ord("0"), dtype)


def make_board(packed: int, size: Size, states: int = 2, holes: int = 0) -> Board:
    """Make a board from packed cells, without checking them."""
    return Board._unchecked(size, packed, states, holes)


def digit_rows(board: Board) -> list[str]:
    """Write each row as digits, with `_` for a hole."""
    return to_rows(board._packed, board.size, board.states, board._holes)


def as_size(size: object) -> Size:
    """Convert a pair, the side of a square, or text such as `5` or `3x5`, to (rows, cols)."""
    sides: Any = size
    if isinstance(size, str):
        sides = [int(side) if side.strip().isdecimal() else side for side in size[:99].lower().split("x")]
    sides = list(sides) if isinstance(sides, list | tuple) else [sides]
    try:
        rows, cols = (whole_number("size", side, 1) for side in (sides * 2 if len(sides) == 1 else sides))
    except ValueError:
        raise OptionError(f"a size is N or ROWSxCOLS, each 1 or more; found {quote(size)}") from None
    return rows, cols


def as_states(states: object) -> int:
    number = as_integer(states)
    if number is None or not 2 <= number <= len(DIGITS):
        raise OptionError(f"a cell has 2 to {len(DIGITS)} states; found {quote(states)}")
    return number


def as_board(cells: Any, size: Size | None = None, states: int = 2, alphabets: Alphabets = ()) -> Board:
    """Convert one board in any form to a Board. Flat text gets `size` if it has that many cells."""
    if isinstance(cells, Board):
        if cells.states == states:
            return cells
        cells, alphabets = digit_rows(cells), ()
    is_one_row = size is not None and size[0] == 1
    parsed = parse_board(cells, alphabets or alphabets_for(None, states), flat_lists=is_one_row)
    if not size and isinstance(cells, str):
        check_blank_edges(cells, parsed.rows)
    if not size or parsed.form is not Form.FLAT or not parsed.fills(size):
        size = parsed.size
    packed, holes = pack_rows(parsed.rows, states)
    return make_board(packed, size, states, holes)
