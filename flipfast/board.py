"""The board: a grid of cells, each on or off."""

from __future__ import annotations

from .errors import BoardError, OptionError, as_integer, quote, whole_number
from .frozen import Frozen
from .notation import PAIRS, RUN, one_line, size_text, spell, spell_rows, to_bits, to_rows

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any

    from numpy.typing import NDArray

    from .notation import Pairs, Size


class Board(Frozen):
    """A board, from text, rows (strings or lists) or a 2-D array. Cell (row, col) is bit `row * cols + col`."""

    __slots__ = ("size", "bits")
    size: tuple[int, int]
    bits: int

    def __init__(self, cells: Board | str | Iterable[Any]) -> None:
        board = as_board(cells)
        super().__init__(board.size, board.bits)

    @classmethod
    def from_bits(cls, bits: int, size: int | tuple[int, int]) -> Board:
        rows, cols = size = as_size(size)
        if (number := as_integer(bits)) is None or number >> rows * cols:
            raise BoardError(f"the bits of a {size_text(size)} board are 0 to 2**{rows * cols} - 1, not {quote(bits)}")
        return trusted(number, size)

    def __str__(self) -> str:
        return "\n".join(to_rows(self.bits, self.size)).replace("0", "w").replace("1", "b")

    def __repr__(self) -> str:
        return f"Board({one_line(self.bits, self.size)!r})"

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        import numpy

        digits = numpy.frombuffer("".join(to_rows(self.bits, self.size)).encode(), numpy.uint8)
        return numpy.asarray(digits.reshape(self.size) & 1, dtype)


def trusted(bits: int, size: Size) -> Board:
    """A board from values that are known to be right."""
    board = object.__new__(Board)
    object.__setattr__(board, "size", size)
    object.__setattr__(board, "bits", bits)
    return board


def as_size(size: object) -> Size:
    """(rows, cols), from that pair, the side of a square, or text such as `5` or `3x5`."""
    sides: Any = size
    if isinstance(size, str):
        sides = [int(side) if side.strip().isdecimal() else side for side in size[:99].lower().split("x")]
    sides = list(sides) if isinstance(sides, list | tuple) else [sides]
    try:
        rows, cols = (whole_number("size", side, 1) for side in (sides * 2 if len(sides) == 1 else sides))
    except ValueError:
        raise OptionError(f"a size is N or ROWSxCOLS, each 1 or more; found {quote(size)}") from None
    return rows, cols


def as_board(cells: Any, size: Size | None = None, pairs: Pairs = PAIRS) -> Board:
    """A single board in any form and of any size. Flat text takes `size` if it has that many cells."""
    if isinstance(cells, Board):
        return cells
    if isinstance(cells, bytes | bytearray):
        cells = cells.decode(errors="surrogateescape")
    if isinstance(cells, str):
        lines = [line for line in cells.replace("\r", "\n").split("\n") if line.strip()]
        is_list = cells.lstrip().startswith("[") and cells.count("[") != len(lines)
        spelling = spell(" ".join(lines), pairs) if len(lines) < 2 or is_list else spell_rows(lines, pairs)
    elif (
        hasattr(cells, "__iter__")
        and getattr(cells, "ndim", None) != 0
        and not isinstance(cells, set | frozenset | dict)
    ):
        spelling = spell_rows(
            cells.__array__() if hasattr(cells, "__array__") and not hasattr(cells, "tolist") else cells, pairs
        )
    else:
        raise BoardError(f"expected a board as text, rows or a 2-D array, found {quote(cells)}")
    if not size or spelling.form != RUN or len(spelling.rows[0]) != size[0] * size[1]:
        size = spelling.size
    return trusted(to_bits(spelling.rows), size)
