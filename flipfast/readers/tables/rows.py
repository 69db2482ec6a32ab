"""What CSV and JSON share: turning a row into a record, splitting it for --set, and making a layout of it."""

import math
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from ...core.batch import Damaged, Verbatim
from ...core.texts import Slot, Span
from ...errors import BoardError, FlipfastError
from ...files.stream import Stream
from ...packing import pack_rows
from ...parsing.symbols import alphabet
from ..batches import ParsedRecord, Row, rows_of
from ..fields import Columns, FieldParser
from ..layout import AFTER, BEFORE, MAX_RECORD, Capture, Layout, LayoutSpec, Point, cells_in, compile_layout
from ..options import ReadOptions
from ..records import JOINED, LATER_SHIFTED, RecordParser
from ..rules.nearest import Stated


class Edit(NamedTuple):
    """For --set: an answer replaces a record's bytes from `start` to `end`."""

    start: int
    end: int
    slot: Slot


def name_text(value: Any) -> str:
    if value is None:
        return ""
    return (value.decode(errors="backslashreplace") if isinstance(value, bytes) else str(value)).strip()


class TableParser(RecordParser):
    """The base of the parsers for CSV and JSON."""

    name_of = staticmethod(name_text)
    long_match = 1 << 13
    outer: Stated = ()  # the fields for rules in the objects around the current row, the nearest first

    def __init__(self, stream: Stream, options: ReadOptions) -> None:
        self.stream, self.options = stream, options
        self.fields = FieldParser(options, stream.source.name)
        self.last: ParsedRecord | None = None  # the record just read, if a layout may be made of it

    def entry(
        self, value: Any, values: Sequence[Any], columns: Columns, line: int, row: Row | None
    ) -> ParsedRecord | Damaged:
        """Make a record from the `value` of a row's board, and the `values` of all its fields."""
        name = None if columns.name is None else self.name_of(values[columns.name])
        stated = [(field, values[at]) for at, field in columns.rules]
        stated += self.outer
        try:
            puzzle, board = self.fields.board(value, stated)
        except BoardError as error:
            loses_a_value = has_a_value(values, columns, self.options)
            return self.damaged(error, line, name, row)._replace(loses_a_value=loses_a_value)
        except FlipfastError as error:
            raise error.at(None, line) from None
        claim = None if columns.claim is None else claim_text(values[columns.claim])
        self.last = ParsedRecord(puzzle, board, line, name, claim, row)
        return self.last

    def damaged(self, error: BoardError, line: int, name: str | None = None, row: Row | None = None) -> Damaged:
        """Raise a row's error, or under --keep-going return it. With no `row`, --set copies the row unchanged."""
        error.at(None, line)
        if not self.options.keep_going:
            raise error
        return Damaged(error, line, name or None, rows_of((row,)) if row else None)

    def merged(self, error: BoardError) -> BoardError:
        """Add to the error for a line that may hold two records."""
        error.cause += f"; {LATER_SHIFTED}" if self.options.keep_going else ""
        return error.suggest(JOINED)

    def cut(self, start: int, end: int, edits: Sequence[Edit]) -> Row:
        """Split the record from `start` to `end` around its edits. Any text since the last record is kept with it."""
        kept = []
        for edit in edits:
            kept.append(self.stream.cut(start + edit.start))
            self.stream.cut(start + edit.end)
        kept.append(self.stream.cut(end))
        return Row(tuple([edit.slot for edit in edits]), kept)

    def rest(self) -> Verbatim | None:
        """Return the text after the last row, if --set has to copy it."""
        return (self.stream.cut(self.stream.offset) or None) if self.options.set_fields else None

    def spec(self, record: bytes, board: Span, symbols: str, edits: Sequence[Edit]) -> LayoutSpec | None:
        """Describe the last record's layout, apart from its gaps. Return None if it cannot have one."""
        if not self.last or len(record) > MAX_RECORD or not record.endswith((b"\n", b"\r")):
            return None
        cells = cells_in(record, *board, symbols)
        digits = bytes(record[cell] for cell in cells).decode("latin-1").translate(alphabet(symbols).to_plain)
        if not digits.isdigit() or pack_rows([digits], len(symbols))[0] != self.last.board:
            return None
        slots = tuple([edit.slot for edit in edits])
        kept = _kept(edits, len(record)) if edits else []
        return LayoutSpec(record, self.last.puzzle, symbols, cells, kept=kept, slots=slots)

    def fixed_fields(self, columns: Columns) -> set[int]:
        """Return the fields that a layout has to hold as they are, apart from the cells: the board and its rules."""
        stated, board = self.fields.stated, self.fields.last
        rules = [at for at, field in columns.rules if field.is_used or not stated.takes_any_value(field, board)]
        return {columns.board, *rules}

    def counting_fields(self, columns: Columns) -> list[int]:
        """List those of the fixed fields in which any other number would do as well."""
        stated, board = self.fields.stated, self.fields.last
        return [at for at, field in columns.rules if stated.takes_any_number(field, board)]

    def settled_symbols(self) -> str | None:
        """Return the symbols that every later board in text must use, or None if they are not certain."""
        if self.last and self.last.puzzle.game != self.options.game:  # each such row chooses its own
            return self.options.symbols or "01"
        return self.fields.known.symbols

    def compiled(self, spec: LayoutSpec) -> Iterator[Layout]:
        if layout := compile_layout(spec, self.state(), self.options.kernel):
            yield layout


def claim_text(value: Any) -> str:
    """Convert a claimed answer to text. A NaN is empty, since that is how a column of numbers holds a gap."""
    is_gap = value is None or (isinstance(value, float) and math.isnan(value))
    return "" if is_gap else str(value)


def has_a_value(row: Sequence[Any] | dict[int, Any], columns: Columns, options: ReadOptions) -> bool:
    """Whether any field of --set holds more than a damaged row gets, which is nothing or the status `invalid`."""
    old = [(field, claim_text(row[at]).strip()) for field, at in columns.targets.items() if at is not None]
    return any(text and (options.set_fields[field], text) != ("status", "invalid") for field, text in old)


def _kept(edits: Sequence[Edit], length: int) -> list[Capture]:
    """List the parts of a record around its edits. A new field goes after the gap that ends at its place."""
    kept = []
    start: Point = 0, BEFORE
    for edit in edits:
        kept.append(Capture(start, (edit.start, AFTER if edit.slot.prefix else BEFORE)))
        start = edit.end, AFTER
    return [*kept, Capture(start, (length, AFTER))]
