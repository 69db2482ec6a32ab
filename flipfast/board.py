"""The board: a grid of cells, each on or off, or in one of up to ten states."""

from collections.abc import Iterable
from functools import cache
from operator import length_hint
from typing import TYPE_CHECKING, Any, ClassVar

from .errors import BoardError, OptionError, as_integer, quote, whole_number
from .frozen import Frozen
from .packing import DIGITS, Size, one_line, pack_rows, to_digits, to_rows
from .parsing.boards import Form, flat_size, is_row_or_board, parse_board
from .parsing.doubts import check_blank_lines, check_first_board, check_underscores
from .parsing.symbols import PAIRS, Alphabets, alphabets_for, ascii_values, reword_symbols_hint

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from .kernels import Kernel
    from .kernels.scan.plain import PlainReader


class Board(Frozen):
    """A board, made from text, from rows (strings or lists) or from a 2-D array. In text, `_` is a hole."""

    __slots__ = ("size", "_packed", "states", "_holes")
    _added: ClassVar[dict[str, object]] = {"states": 2, "_holes": 0}
    size: tuple[int, int]
    _packed: int
    states: int
    _holes: int

    def __init__(self, cells: "Board | str | Iterable[Any]", states: int | None = None) -> None:
        if states is not None:
            states = as_states(states)
        if states in (None, 2) and (plain := any_size_reader().read(cells)):
            (size, packed), states, holes = plain, 2, 0
        else:
            board = as_board(cells, states=states or (cells.states if isinstance(cells, Board) else 2), game_holes=0)
            size, packed, states, holes = board.size, board._packed, board.states, board._holes
        _set_size(self, size)
        _set_packed(self, packed)
        _set_states(self, states)
        _set_holes(self, holes)

    @classmethod
    def from_bits(cls, bits: int, size: int | tuple[int, int]) -> "Board":
        """Make a board from an integer in which cell (row, col) is bit `row * cols + col`."""
        return from_packed(bits, as_size(size), 2)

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
        if self.size[0] == 1 and is_row_or_board(self.size[1]):  # Without the slash, it would read back as a square.
            text += "/"
        return text.replace("0", "w").replace("1", "b") if self.states == 2 else text

    def __repr__(self) -> str:
        text = one_line(digit_rows(self))
        return f"Board({text!r})" if self.states == 2 else f"Board({text!r}, states={self.states})"

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> "NDArray[Any]":
        import numpy

        digits = to_digits(self._packed, self.size[0] * self.size[1], self.states)
        return numpy.asarray(numpy.frombuffer(digits.encode(), numpy.uint8).reshape(self.size) - ord("0"), dtype)


# A board is made for most calls. Setting its fields with these takes half the time of the loop in `__setstate__`.
_set_size, _set_packed, _set_states, _set_holes = Board._setters


def make_board(packed: int, size: Size, states: int = 2, holes: int = 0) -> Board:
    """Make a board from packed cells, without checking them."""
    board = object.__new__(Board)
    _set_size(board, size)
    _set_packed(board, packed)
    _set_states(board, states)
    _set_holes(board, holes)
    return board


def plain_reader(
    kernel: "Kernel", alphabets: Alphabets, states: int, size: Size | None, flat: bool = False, packed: bool = False
) -> "PlainReader":
    """Make the kernel's reader of plain values. Given a size, it can take `flat` cells and `packed` integers too."""
    integer_limit = 1 << min(size[0] * size[1], 64) if size and packed and states == 2 else 0
    return kernel.PlainReader(Board, list(map(ascii_values, alphabets)), states, size, flat, integer_limit)


@cache
def any_size_reader() -> "PlainReader":
    from .kernels import choose

    try:
        kernel = choose()
    except OptionError:  # Making a value must not depend on FLIPFAST_BACKEND.
        kernel = choose("python")
    return plain_reader(kernel, PAIRS, 2, None)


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


def as_board(
    cells: Any,
    size: Size | None = None,
    states: int = 2,
    alphabets: Alphabets = (),
    flat_lists: bool = False,
    game_holes: int | None = None,
) -> Board:
    """Convert one grid in any form to a Board. Flat cells get `size` if there are that many, or else `flat_size`.

    A list of single cells is flat only with `flat_lists`, or if `size` is one row. `game_holes` is given for a board to
    be played, since only there can `_` be mistaken for a hole.
    """
    if isinstance(cells, Board):
        if cells.states == states:
            return cells
        cells, alphabets = one_line(digit_rows(cells)), ()
    takes_symbols, alphabets = bool(alphabets), alphabets or alphabets_for(None, states)
    may_be_flat = size is not None and (size[0] == 1 or (flat_lists and length_hint(cells) == size[0] * size[1]))
    try:
        parsed = parse_board(cells, alphabets, flat_lists=may_be_flat)
        if not size:
            check_first_board(cells, parsed)
            check_blank_lines(parsed)
        if game_holes is not None and alphabets == PAIRS:
            check_underscores(parsed.rows, parsed.alphabets, game_holes)
    except BoardError as error:
        if not takes_symbols:
            reword_symbols_hint(error)
        raise
    if parsed.form is not Form.FLAT:
        size = parsed.size
    elif not size or not parsed.fills(size):
        size = flat_size(parsed.cells)
    packed, holes = pack_rows(parsed.rows, states)
    return make_board(packed, size, states, holes)


def checked_bits(number: Any, size: Size, states: int, float_bits: int) -> int:
    """Check a packed integer. `float_bits` is how many bits a float holds exactly, or 0 if no float will do."""
    if states > 2:
        raise BoardError("packed integers are for two states only")
    is_float = isinstance(number, float) and float_bits > 0
    bits = min(size[0] * size[1], float_bits) if is_float else size[0] * size[1]
    if (not is_float and as_integer(number) is None) or not 0 <= number < 1 << bits or number % 1:
        hint = "" if quote(number).strip("01") else "; for a flat board, save these digits as text"
        raise BoardError(f"a packed board is an integer from 0 to 2**{bits} - 1, not {quote(number)}{hint}")
    return int(number)


def from_packed(number: Any, size: Size | None, states: int, float_bits: int = 0) -> Board:
    if not size:
        raise BoardError("a packed integer needs a game with a size: give --size, or size= to Game")
    return make_board(checked_bits(number, size, states, float_bits), size)
