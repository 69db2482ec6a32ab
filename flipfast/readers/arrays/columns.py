"""Reads boards from a column of values. The parser reads one value, and the similar ones after it are read in bulk."""

from collections.abc import Iterator, Sequence
from typing import Any

from ...core.batch import Batch, Damaged, Verbatim
from ...core.grids import Grids
from ...errors import BoardError, FlipfastError
from ..batches import Backoff, BatchBuilder, ParsedRecord
from ..fields import FieldParser
from ..options import ReadOptions
from ..rules.stated import RowBoard, StatedColumns

FIRST_BLOCK = 256  # values; each block that is regular to its end makes the next one 16 times as long


class Column:
    """A sequence of values, each of which holds one board."""

    def __len__(self) -> int:
        raise NotImplementedError

    def value(self, n: int) -> Any:
        """Return value number n, in any form that a table's field may have."""
        raise NotImplementedError

    def repeat(self, model: RowBoard, start: int, stop: int) -> Grids | None:
        """Read boards from `start` on, while they are like `model`. Value `start - 1` is known to be like it."""
        raise NotImplementedError


class ListColumn(Column):
    """A column of Python objects."""

    def __init__(self, values: Sequence[Any], fields: FieldParser) -> None:
        self._values, self._fields = values, fields

    def __len__(self) -> int:
        return len(self._values)

    def value(self, n: int) -> Any:
        return self._values[n]

    def repeat(self, model: RowBoard, start: int, stop: int) -> Grids | None:
        return self._fields.pack(model, self._values[start:stop])


def read_column(
    column: Column, first_line: int, fields: FieldParser, options: ReadOptions, rules: StatedColumns = ()
) -> Iterator[Batch | Damaged | Verbatim]:
    """Yield the boards of a column, whose table has the fields `rules`. Value n counts as line `first_line + n`."""
    gathered, backoff, at = BatchBuilder(), Backoff(), 0
    while at < len(column):
        line = first_line + at
        stated = [(field, values[at]) for field, values in rules]
        at += 1
        try:
            puzzle, board = fields.board(column.value(at - 1), stated)
        except FlipfastError as error:
            if not (options.keep_going and isinstance(error, BoardError)):
                yield from gathered.take()
                raise error.at(None, line) from None
            gathered.add(Damaged(error.at(None, line), line))
            continue
        gathered.add(ParsedRecord(puzzle, board, line))
        if not options.rule_columns and backoff.is_due():
            start = at
            for boards in _repeats(column, start, fields, rules):
                yield from gathered.take()
                yield Batch(puzzle, boards, range(first_line + at, first_line + at + len(boards)), was_scanned=True)
                at += len(boards)
            backoff.note(at - start)
        yield from gathered.take_ready()
    yield from gathered.take()


def _repeats(column: Column, start: int, fields: FieldParser, rules: StatedColumns) -> Iterator[Grids]:
    """Yield the boards from `start` on that are like the last one that the parser has read."""
    model, block = fields.last, FIRST_BLOCK
    while start < len(column):
        stop = min(start + block, len(column))
        stated = [(field, values[start:stop]) for field, values in rules]
        agreeing = fields.stated.count_agreeing(model, stated, stop - start)
        boards = column.repeat(model, start, start + agreeing) if agreeing else None
        if boards:
            yield boards
        if not boards or len(boards) < block:
            return
        start += block
        block *= 16
