"""Stops `check` if a table of answers has boards too, and they are not the boards that are being checked."""

from collections.abc import Iterable
from contextlib import suppress
from itertools import islice
from typing import Any

from ...board import as_board
from ...core.batch import Batch
from ...core.grids import Grids
from ...core.puzzle import Puzzle
from ...errors import BoardError, FlipfastError
from ...files.formats import field_key
from ...files.source import Source
from ...parsing.boards import has_own_rules
from ...parsing.doubts import MANY_CELLS
from ...readers.options import ReadOptions
from ...readers.text.own_rules import parse_own_rules

COMPARED_ROWS = 1000


class TableBoards:
    """The values in the board's field of a table of answers, as far as they are compared."""

    def __init__(self, options: ReadOptions) -> None:
        self._options = options
        self._key = field_key(options.last_key)
        self._source: Source
        self._rows: list[tuple[int, Any]] = []  # each with its line

    @property
    def room(self) -> int:
        return COMPARED_ROWS - len(self._rows)

    def field_among(self, fields: Iterable[str]) -> int | None:
        """Find the board's field. A table that was joined from two may have it twice."""
        return next((at for at, field in enumerate(fields) if field_key(field) == self._key), None)

    def add(self, source: Source, rows: Iterable[tuple[int, Any]]) -> None:
        self._source = source
        self._rows += islice(rows, self.room)

    def compare(self, batch: Batch, start: int, count: int) -> None:
        """Compare some boards of a batch with the rows whose answers they get."""
        first = batch.before + start
        for n, (line, value) in enumerate(self._rows[first : first + count], start):
            if self._is_another_board(value, batch.puzzle, batch.boards[n]):
                error = BoardError(
                    f"this row has another board than board {batch.before + n + 1} of {batch.source}: put the answers "
                    "in the order of the boards or, if these are two packs, check each pack on its own",
                    line=line,
                )
                self._source.place(error)
                raise error

    def _is_another_board(self, value: Any, puzzle: Puzzle, board: int) -> bool:
        """Whether a value is a valid board, and is not this one in the file's symbols or in the usual ones."""
        shape, matches = puzzle.shape, []
        if not isinstance(value, str | bytes | list) or _may_be_a_number(value, shape.cells):
            return False
        for alphabets in self._options.alphabets, ():
            with suppress(FlipfastError):
                if isinstance(value, str) and has_own_rules(value):
                    other, cells = parse_own_rules(value, self._options.game)
                    return (other.game, cells) != (puzzle.game, board)
                grid = as_board(value, shape.size, shape.states, alphabets, flat_lists=True)
                if grid.size == shape.size:
                    both = Grids.of(shape, [grid._packed, board]).without(puzzle.holes)
                    matches.append(both[0] in (both[1], *puzzle.goals))  # It may show the board after the moves.
                elif min(grid.size) > 1:  # One row may be just a mark, such as `-`.
                    matches.append(False)
        return bool(matches) and not any(matches)


def _may_be_a_number(value: Any, cells: int) -> bool:
    """Whether a text may just count the boards, or may be a flat board that has lost its leading zeros."""
    digits = value.strip().removesuffix(".0") if isinstance(value, str) else ""
    return digits.isdigit() and (len(digits) < MANY_CELLS or (len(digits) < cells and digits[0] != "0"))
