"""The size rules: what a line of cells is, given the game and what the file has shown so far."""

from __future__ import annotations

from ..errors import BoardError, plural
from ..game import check_size, size_hint
from ..notation import JOINED, LISTED, RUN, SPACED, size_text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..game import Game
    from ..notation import Pairs, Size, Spelling

SIZE_FLAG = "give the size with --size ROWSxCOLS"


class Shapes:
    """What one file has settled about its boards."""

    def __init__(self, game: Game, pairs: Pairs) -> None:
        self.game, self.pairs = game, pairs
        self.stated = game.size  # by the game or a size line
        self.first: Size | None = None  # of the first board

    def size_of(self, spelling: Spelling, whole: bool = False) -> Size:
        """The size of the board that a line holds or, unless it must be `whole` (a table's field), begins."""
        rows, cols = found = spelling.size
        if self.stated:
            height, width = self.stated
            is_flat = spelling.form == RUN and cols == height * width
            if found == self.stated or is_flat or (spelling.form == RUN and cols == width and not whole):
                return self.stated
            if spelling.form != RUN:
                raise self._misfit(f"a {size_text(self.stated)} board", size_text(found))
            raise self._misfit(f"{plural(height * width, 'cell')}" if whole else self.row_text(width), str(cols))

        side = round(cols**0.5)
        maybe_flat = side * side == cols >= 9
        size = found
        if spelling.form == RUN:
            size = (side, side) if whole else (cols, cols)
            if whole and side * side != cols:
                raise BoardError(f"{plural(cols, 'cell')} make no square board: are some lost? If not, {SIZE_FLAG}")
            if self.first and (cols == self.first[0] * self.first[1] if whole else cols == self.first[1]):
                size = self.first
        if maybe_flat and ((spelling.form == RUN and not whole) or (spelling.form == LISTED and rows != cols)):
            raise BoardError(f"{cols} cells could be a row or a flat {side}x{side} board: {SIZE_FLAG}")
        if spelling.form == JOINED and rows != cols:
            raise BoardError(f"this board is {size_text(found)}, not square: is a row lost? If not, {SIZE_FLAG}")
        if spelling.form == SPACED and size != self.first and not (whole and rows == cols):
            raise BoardError(f"these groups of cells could be one row or a board: {SIZE_FLAG}")
        if spelling.form in (RUN, SPACED) and self.first not in (None, size):
            raise BoardError(
                f"found {plural(rows * cols, 'cell')}, but the first board is {size_text(self.first or size)}"
                + ": were leading zeros dropped?" * whole
            )
        check_size(self.game, size)
        return size

    def row_text(self, width: int) -> str:
        return f"a row of {plural(width, 'cell')}"

    def accept(self, size: Size) -> None:
        self.first = self.first or size

    def _misfit(self, expected: str, found: str) -> BoardError:
        return BoardError(f"expected {expected}, found {found}{size_hint(self.game)}")


def is_whole(spelling: Spelling, size: Size) -> bool:
    return len(spelling.rows) * len(spelling.rows[0]) == size[0] * size[1]
