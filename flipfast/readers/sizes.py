"""Decides the size of the board that a line holds, from the game and from what the file has shown so far."""

from collections.abc import Sequence
from math import isqrt
from typing import NamedTuple

from ..errors import BoardError, UnclearSizeError, plural
from ..game import Game, check_size, hole_bits, size_hint
from ..packing import Size, size_text
from ..parsing.boards import SIZE_FLAG, Form, Parsed, is_row_or_board
from ..parsing.doubts import check_underscores, is_drawn_without_off, may_be_flat_boards, row_or_board_error
from ..parsing.symbols import PAIRS, Alphabets


class FileState(NamedTuple):
    """What a file has shown so far about the symbols and the size of its boards."""

    game: Game
    alphabets: Alphabets  # that fit all its cells so far
    stated: Size | None  # by the game or a size line
    first: Size | None = None  # the size of the first board
    size_line_numbers: int = 0  # The last size line had this many: 2 in `R C`, and 1 in `N`. It is 0 before the first.
    doubts_holes: bool = False  # `_` may mean off, until the file shows another symbol for that.

    @classmethod
    def at_start(cls, game: Game, alphabets: Alphabets) -> "FileState":
        return cls(game, alphabets, game.size, doubts_holes=alphabets == PAIRS)

    @property
    def symbols(self) -> str | None:
        """The symbols that every later board in text must use, or None if they are not yet certain."""
        return self.alphabets[0] if len(self.alphabets) == 1 and not self.doubts_holes else None

    @property
    def is_settled(self) -> bool:
        """Whether a board leaves this state as it is, if it is written in numbers or in `symbols`."""
        return self.first is not None and (not self.doubts_holes or self.alphabets == PAIRS)

    @property
    def size(self) -> Size | None:
        return self.stated or self.first

    def after(self, alphabets: Alphabets, size: Size | None = None) -> "FileState":
        """Return the state after a row in these alphabets, or after a whole board of this size."""
        first = self.first or size
        if alphabets == self.alphabets and first == self.first:
            return self
        return self._replace(alphabets=alphabets, first=first)

    def after_board(self, rows: Sequence[str], alphabets: Alphabets, size: Size) -> "FileState":
        """Return the state after a whole board. Refuse the board if its `_` may mean off."""
        known = self.after(alphabets, size)
        if not self.doubts_holes:
            return known
        check_underscores(rows, alphabets, hole_bits(self.game))
        shows_no_off = alphabets == PAIRS or is_drawn_without_off(rows, alphabets)  # Numbers leave all the pairs open.
        return known._replace(doubts_holes=shows_no_off)

    def size_of(self, parsed: Parsed, is_field: bool = False) -> Size:
        """Return the size of the board that a line holds or begins. A table's field always holds a whole board."""
        if self.stated:
            return self._as_stated(parsed, self.stated, is_field)
        size = self._of_field(parsed) if is_field else self._of_line(parsed)
        if parsed.form in (Form.FLAT, Form.GROUPS) and self.first and self.first != size:
            cause = f"found {plural(parsed.cells, 'cell')}, but the first board is {size_text(self.first)}"
            if not is_field:
                raise BoardError(f"{cause}: if the sizes differ, put a size line ROWS COLS above each board")
            raise BoardError(f"{cause}: {SIZE_FLAG if parsed.fills(self.first) else 'were leading zeros dropped?'}")
        check_size(self.game, size)
        return size

    def try_size(self, parsed: Parsed) -> Size | None:
        try:
            return self.size_of(parsed)
        except BoardError:
            return None

    def _as_stated(self, parsed: Parsed, size: Size, is_field: bool) -> Size:
        found = parsed.size
        is_flat = parsed.form is Form.FLAT
        if found == size or (is_flat and parsed.fills(size)) or (is_flat and not is_field and found[1] == size[1]):
            return size
        if not is_flat:
            cause = f"a {size_text(size)} board, found {size_text(found)}"
        elif is_field:
            cause = f"{plural(size[0] * size[1], 'cell')}, found {found[1]}"
        else:
            cause = f"a row of {plural(size[1], 'cell')}, found {found[1]}"
        raise BoardError(f"expected {cause}").suggest(size_hint(self.game, "wb" in parsed.alphabets))

    def _of_field(self, parsed: Parsed) -> Size:
        """Find the size of a field when none is stated. Flat cells are square; joined rows have any shape."""
        rows, cols = parsed.size
        if parsed.form is Form.FLAT:
            if self.first and parsed.fills(self.first) and not is_row_or_board(cols):
                return self.first
            if isqrt(cols) ** 2 != cols:
                cause = f"{plural(cols, 'cell')} make no square board: are some lost? If not, {SIZE_FLAG}"
                raise UnclearSizeError(cause)
            return isqrt(cols), isqrt(cols)
        if parsed.form is Form.JOINED or rows == cols:
            return rows, cols
        return self._of_line(parsed)

    def _of_line(self, parsed: Parsed) -> Size:
        """Find the size of a line when none is stated. A list of rows has any shape; other boards are square."""
        (rows, cols), form = parsed.size, parsed.form
        if (form is Form.FLAT and is_row_or_board(cols)) or (form is Form.LISTED and may_be_flat_boards(parsed.size)):
            raise row_or_board_error(cols)
        if form is Form.FLAT:
            return self.first if self.first and cols == self.first[1] else (cols, cols)
        if form is Form.JOINED and rows != cols:
            raise UnclearSizeError(f"this board is {rows}x{cols}, not square: is a row lost? If not, {SIZE_FLAG}")
        if form is Form.GROUPS and (rows, cols) != self.first:
            raise UnclearSizeError(f"these groups of cells could be one row or a board: {SIZE_FLAG}")
        return rows, cols
