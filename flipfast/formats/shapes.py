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

    @property
    def size(self) -> Size | None:
        return self.stated or self.first

    def accept(self, size: Size) -> None:
        self.first = self.first or size

    def size_of(self, spelling: Spelling, whole: bool = False) -> Size:
        """The size of the board that a line holds or, unless it must be `whole` (a table's field), begins."""
        if self.stated:
            return self._as_stated(spelling, self.stated, whole)
        size = self._inferred(spelling, whole)
        if spelling.form in (RUN, SPACED) and self.first and self.first != size:
            cells, hint = plural(len("".join(spelling.rows)), "cell"), ": were leading zeros dropped?" * whole
            raise BoardError(f"found {cells}, but the first board is {size_text(self.first)}{hint}")
        check_size(self.game, size)
        return size

    def try_size(self, spelling: Spelling) -> Size | None:
        try:
            return self.size_of(spelling)
        except BoardError:
            return None

    def _as_stated(self, spelling: Spelling, size: Size, whole: bool) -> Size:
        found, cells = spelling.size, size[0] * size[1]
        if found == size or (spelling.form == RUN and found[1] in (cells, cells if whole else size[1])):
            return size
        if spelling.form != RUN:
            cause = f"a {size_text(size)} board, found {size_text(found)}"
        else:
            cause = f"{plural(cells, 'cell') if whole else 'a row of ' + plural(size[1], 'cell')}, found {found[1]}"
        raise BoardError(f"expected {cause}{size_hint(self.game)}")

    def _inferred(self, spelling: Spelling, whole: bool) -> Size:
        """With no stated size, a list of rows has its own and any other board is square."""
        (rows, cols), form, first = spelling.size, spelling.form, self.first
        side = round(cols**0.5)
        if form == RUN and whole:
            if first and cols == first[0] * first[1]:
                return first
            if side * side != cols:
                raise BoardError(f"{plural(cols, 'cell')} make no square board: are some lost? If not, {SIZE_FLAG}")
            return side, side
        if side * side == cols >= 9 and (form == RUN or (form == LISTED and rows != cols)):
            raise BoardError(f"{cols} cells could be a row or a flat {side}x{side} board: {SIZE_FLAG}")
        if form == RUN:
            return first if first and cols == first[1] else (cols, cols)
        if form == JOINED and rows != cols:
            raise BoardError(f"this board is {rows}x{cols}, not square: is a row lost? If not, {SIZE_FLAG}")
        if form == SPACED and (rows, cols) != first and not (whole and rows == cols):
            raise BoardError(f"these groups of cells could be one row or a board: {SIZE_FLAG}")
        return rows, cols


def is_whole(spelling: Spelling, size: Size) -> bool:
    return len(spelling.rows) * len(spelling.rows[0]) == size[0] * size[1]
