"""Reads CSV, with commas, semicolons or tabs."""

from collections.abc import Iterator

from ...core.batch import Damaged, Verbatim
from ...core.texts import Slot
from ...errors import BoardError, plural
from ...files.escaping import csv_field
from ...files.formats import field_key
from ...files.stream import Stream
from ...kernels.contract import CSV_FIELD, Step
from ...parsing.symbols import MARKS, PADDING
from ..layout import PRINTABLE, Gap, Layout, capture
from ..options import ANSWERS, ReadOptions
from ..records import ParsedRecord
from ..syntax.csv_rows import CsvRow, CsvRows, field_spans, holds_a_board, unquote
from ..text.cursor import Line, has_own_rules
from ..text.titles import is_mostly_cells, is_spoiled
from .fields import RULE_LIKE
from .rows import Edit, TableParser

BOM_LEAD = b"\xef"
USUAL_FIELDS = ("id", "index", "name", "title", "level", "label", "par", *RULE_LIKE, *ANSWERS)


class CsvParser(TableParser):
    """Parses one row at a time, under the last header."""

    def __init__(self, stream: Stream, options: ReadOptions, delimiter: str) -> None:
        super().__init__(stream, options)
        self._delimiter, self._rows = delimiter, CsvRows(stream, delimiter)
        self._header: list[str] = []
        self._row: CsvRow | None = None
        self._has_noted_blank = False

    def state(self) -> object:
        return self._header, self.fields.known

    def next_record(self) -> ParsedRecord | Damaged | Verbatim | None:
        self.last, blank = None, None
        while row := self._rows.next_row(strict=bool(self._header)):
            if not self._header or self._is_header(row.fields):
                if header := self._adopt(row):
                    return header
            elif not self._is_skipped(row):
                self._note_blank(blank)
                self._row = row
                return self._record(row)
            elif not row.fields and len(self._header) == 1 and not self._follows_a_cr(row):
                self.null_line = self.null_line or row.line
                blank = blank or (row if self._row else None)
        return self.rest()

    def layouts(self) -> Iterator[Layout]:
        row, columns = self._row, self._columns
        symbols = self.settled_symbols()
        if not row or not symbols or len(row.fields) != len(self._header) or len(row.raw.splitlines()) > 1:
            return
        spans = field_spans(row.raw, self._delimiter)
        fixed = {columns.board, *columns.rules.values()}
        spec = self.spec(row.raw, spans[columns.board], symbols, self._edits(row))
        if not spec or row.raw.startswith(BOM_LEAD) or fixed & {columns.name, columns.claim}:
            return
        inside = PRINTABLE.translate(None, b'"' + self._delimiter.encode())
        steps = [Step(CSV_FIELD, inside, not_first=b"" if at else BOM_LEAD) for at in range(len(spans))]
        name, claim = (None if at is None else capture(*spans[at], unquote) for at in (columns.name, columns.claim))
        gaps = [Gap(*span, steps[at]) for at, span in enumerate(spans) if at not in fixed]
        yield from self.compiled(spec._replace(gaps=gaps, name=name, claim=claim))

    def _adopt(self, row: CsvRow) -> Verbatim | None:
        """Use this header for the rows below it. Joined files have several headers, whose fields may differ."""
        try:
            self._columns = self.fields.columns(row.fields)
        except BoardError as error:
            raise error.at(None, row.line) from None
        self._header = row.fields
        self._board_key = field_key(row.fields[self._columns.board])
        if not self.options.set_fields:
            return None
        new = [self._delimiter + csv_field(name) for name, at in self._columns.targets.items() if at is None]
        end = self.stream.offset - len(row.raw) + len(row.raw.rstrip(b"\r\n"))
        return Verbatim(self.stream.cut(end) + "".join(new).encode(errors="surrogateescape"))

    def _follows_a_cr(self, blank: CsvRow) -> bool:
        """Whether a blank line is only the rest of a CR CR LF, which Python's `csv` can write on Windows."""
        return self.stream.data.endswith(b"\r\r\n", 0, self.stream.at) and blank.raw == b"\r\n"

    def _note_blank(self, blank: CsvRow | None) -> None:
        """Warn of a blank line inside a table of one column, since Polars writes a null like that."""
        if blank and not self._has_noted_blank:
            self._has_noted_blank = True
            self.options.note(
                f"{self.stream.source.name}:{blank.line}: blank lines are skipped: if one stands for a missing value, "
                'write it as ""'
            )

    def _is_header(self, fields: list[str]) -> bool:
        """Whether a row is the header of a joined table. If it could also be a damaged row, it is not."""
        if self._board_key not in "".join(fields).casefold():
            return False
        names, before = ([field_key(field) for field in each[: _used(each)]] for each in (fields, self._header))
        if names == before:
            return True
        # Every field of a header is a word, but pandas leaves the first one empty.
        words = names if names[:1] != [""] else names[1:]
        if self._board_key not in names or not all(any(map(str.isalpha, word)) for word in words):
            return False
        if self._columns.board < len(fields) and self._may_be_a_board(fields[self._columns.board]):
            return False
        others = set(names) - {self._board_key}
        if not others:
            return self._columns.board == 0
        return len(names) > len(before) or not others.isdisjoint([*before, *USUAL_FIELDS])

    def _may_be_a_board(self, field: str) -> bool:
        line, alphabets = Line(field, 0, 0, False), self.options.alphabets
        return (
            bool(line.parsed(alphabets))
            or is_mostly_cells(line, alphabets)
            or has_own_rules(field)
            or is_spoiled(field)
        )

    def _is_skipped(self, row: CsvRow) -> bool:
        """Whether a row is empty, or a comment."""
        fields, board, width = row.fields, self._columns.board, len(self._header)
        used = _used(fields)
        if used == 0:  # in a table of one column, `""` is how an empty field is written
            return not (width == 1 and fields == [""] and b'"' in row.raw)
        if not fields[0].startswith("# ") or (board == 0 and "#" in self.options.alphabets[0]):
            return False
        if len(fields) > 1 and board > 0 and fields[0][2:].strip().isdigit():  # a row that is named like `# 1`
            return False
        if used == 1:
            return True
        if len(fields) == width:
            return False
        return board >= len(fields) or not is_mostly_cells(Line(fields[board], 0, 0, False), self.options.alphabets)

    def _record(self, row: CsvRow) -> ParsedRecord | Damaged:
        fields, board, width = row.fields, self._columns.board, len(self._header)
        self._check_dittos(row)
        # Empty fields may be left off the end, but a field lost on the left would bring in the board to the right.
        is_shifted = 0 < board < len(fields) < width and _alike(fields[board - 1], fields[board])
        values = [*fields, *[""] * (width - len(fields))]
        if is_shifted or len(fields) <= board or (len(fields) > width and _used(fields) > width):
            error = BoardError(f"this row has {plural(len(fields), 'field')}, but the header has {width}")
            if len(fields) == 2 * width - 1:
                error = self.merged(error)
            name = None if self._columns.name is None else values[self._columns.name].strip()
            return self.damaged(error, row.line, name if name and name.isprintable() else None)
        end = self.stream.offset
        cut = self.cut(end - len(row.raw), end, self._edits(row)) if self.options.set_fields else None
        return self.entry(values, self._columns, row.line, cut)

    def _check_dittos(self, row: CsvRow) -> None:
        """Refuse two ditto marks in a column. They would read as one quoted field, and swallow rows."""
        if b'"' not in row.raw or len(lines := row.raw.splitlines()) < 2:
            return
        first, last = (line.decode(errors="replace").split(self._delimiter) for line in (lines[0], lines[-1]))
        board = self._columns.board
        if min(len(first), len(last)) <= max(board, 1):
            return
        has_two_marks = any(one.strip() == other.strip() == '"' for one, other in zip(first, last, strict=False))
        if not has_two_marks and not all(holds_a_board(each[board], self.options.alphabets) for each in (first, last)):
            return
        raise BoardError(
            f"a quote here is closed on line {row.line + len(lines) - 1}, which joins lines that look like rows: "
            "if those are ditto marks, write the values out",
            line=row.line,
        )

    def _edits(self, row: CsvRow) -> list[Edit]:
        """List the edits for --set, in the order of the columns. A field that the row lacks is added at its end."""
        if not self.options.set_fields:
            return []
        spans, width = field_spans(row.raw, self._delimiter)[: len(self._header)], len(self._header)
        places = {}
        for field, at in self._columns.targets.items():
            if at is None:
                at, width = width, width + 1
            places[at] = self.options.set_fields[field]
        edits, last, end = [], len(spans) - 1, spans[-1][1]
        for at, answer in sorted(places.items()):
            if at < len(spans):
                edits.append(Edit(*spans[at], Slot("", answer)))
            else:
                edits.append(Edit(end, end, Slot(self._delimiter * (at - last), answer)))
                last = at
        return edits


def _used(fields: list[str]) -> int:
    """Count a row's fields, leaving out the empty ones at its end."""
    used = len(fields)
    while used and not fields[used - 1].strip(PADDING + "\x1a"):
        used -= 1
    return used


def _alike(one: str, other: str) -> bool:
    """Whether two fields could be boards of one size."""
    return len(one) == len(other) and len({*(one + other).lower()} - {*MARKS}) <= 2
