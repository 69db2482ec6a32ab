"""Reads boards from a column of values. The parser reads one value, and the similar ones after it are read in bulk."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from ...core.batch import Batch, Damaged, Verbatim
from ...core.grids import Grids
from ...core.puzzle import Puzzle
from ...errors import BoardError, FlipfastError
from ...kernels import Kernel
from ...kernels.contract import Bytes
from ..layout import MAX_RECORD, LayoutSpec, cells_in, compile_layout
from ..options import ReadOptions
from ..records import Backoff, BatchBuilder, ParsedRecord
from ..tables.fields import FieldParser

FIRST_BLOCK = 256  # values; each block that is regular to its end makes the next one 16 times as long


class Column:
    """A sequence of values, each of which holds one board."""

    def __len__(self) -> int:
        raise NotImplementedError

    def value(self, n: int) -> Any:
        """Return value number n, in any form that a table's field may have."""
        raise NotImplementedError

    def repeat(self, model: int, start: int, stop: int, puzzle: Puzzle, symbols: str | None) -> Grids | None:
        """Read boards from `start` on, for as long as they have the same form as value number `model`.

        `symbols` are the symbols of the text, or None if they are not yet certain.
        """
        raise NotImplementedError


class ListColumn(Column):
    """A column of Python objects."""

    def __init__(self, values: Sequence[Any], kernel: Kernel) -> None:
        self._values, self._kernel = values, kernel

    def __len__(self) -> int:
        return len(self._values)

    def value(self, n: int) -> Any:
        return self._values[n]

    def repeat(self, model: int, start: int, stop: int, puzzle: Puzzle, symbols: str | None) -> Grids | None:
        text, values = self._values[model], self._values[start:stop]
        if not isinstance(text, str) or not text.isascii():
            return None
        try:
            data = "".join(values).encode()
        except (TypeError, ValueError):
            return None
        if set(map(len, values)) != {len(text)}:
            data = data[: len(text) * next(n for n, value in enumerate(values) if len(value) != len(text))]
        return scan_like(text.encode(), data, puzzle, symbols, self._kernel)


def scan_like(model: bytes, data: Bytes, puzzle: Puzzle, symbols: str | None, kernel: Kernel) -> Grids | None:
    """Scan boards from texts that follow each other directly, and that are each as long as the model."""
    if not symbols or len(model) > MAX_RECORD:
        return None
    layout = compile_layout(LayoutSpec(model, puzzle, symbols, cells_in(model, 0, len(model), symbols)), None, kernel)
    return Grids(puzzle.shape, layout.scanner.scan(data, 0, len(data)).boards) if layout else None


def read_column(
    column: Column, first_line: int, fields: FieldParser, options: ReadOptions, rules: Mapping[str, Sequence[Any]] = {}
) -> Iterator[Batch | Damaged | Verbatim]:
    """Yield the boards of a column. Value n counts as line `first_line + n`.

    `rules` has a column of values for each rule that varies.
    """
    gathered, backoff, at = BatchBuilder(), Backoff(), 0
    while at < len(column):
        line = first_line + at
        at += 1
        try:
            puzzle, board = fields.board(column.value(at - 1), {rule: each[at - 1] for rule, each in rules.items()})
        except FlipfastError as error:
            if not (options.keep_going and isinstance(error, BoardError)):
                yield from gathered.take()
                raise error.at(None, line) from None
            gathered.add(Damaged(error.at(None, line), line))
            continue
        gathered.add(ParsedRecord(puzzle, board, line))
        if not rules and backoff.is_due():
            model, alphabets = at - 1, fields.known.alphabets
            for boards in _repeats(column, model, puzzle, alphabets[0] if len(alphabets) == 1 else None):
                yield from gathered.take()
                yield Batch(puzzle, boards, range(first_line + at, first_line + at + len(boards)), was_scanned=True)
                at += len(boards)
            backoff.note(at - model - 1)
        yield from gathered.take_ready()
    yield from gathered.take()


def _repeats(column: Column, model: int, puzzle: Puzzle, symbols: str | None) -> Iterator[Grids]:
    start, block = model + 1, FIRST_BLOCK
    while start < len(column):
        boards = column.repeat(model, start, min(start + block, len(column)), puzzle, symbols)
        if boards:
            yield boards
        if not boards or len(boards) < block:
            return
        start += block
        block *= 16
