"""Reads CSV, with commas, semicolons or tabs."""

from collections.abc import Iterator
from contextlib import suppress

from ...core.batch import Damaged, Verbatim
from ...core.texts import Slot
from ...errors import FlipfastError, listed
from ...files.escaping import csv_field
from ...files.stream import Stream
from ...kernels.contract import CSV_FIELD, TEXT, Step
from ...packing import DIGITS
from ..batches import ParsedRecord
from ..layout import PRINTABLE, Gap, Layout, capture
from ..options import ReadOptions
from ..tables.blocks import Block, BlockParser, LineBlock
from ..tables.rows import Edit
from .header import Header, Role
from .rows import CsvError, CsvRow, CsvRows, csv_reader, field_spans, unquote

BOM_LEAD = b"\xef"
_DIGITS = Step(TEXT, DIGITS.encode())


class CsvParser(BlockParser):
    """Parses one row at a time, under the last header."""

    def __init__(self, stream: Stream, options: ReadOptions, delimiter: str) -> None:
        super().__init__(stream, options)
        self._delimiter, self._rows = delimiter, CsvRows(stream, delimiter)
        self._header: Header
        self._header_line = 0  # of the last header, or 0 before the first
        self._row: CsvRow | None = None
        self._has_noted_blank = False

    def state(self) -> object:
        return self._columns, self._header.keys, self._header.width, self.fields.known

    def next_record(self) -> ParsedRecord | Damaged | Verbatim | None:
        self.last, blank = None, None
        while row := self._rows.next_row(strict=bool(self._header_line)):
            role = self._header.role_of(row.fields, row.lines) if self._header_line else Role.HEADER
            if role is Role.HEADER:
                if header := self._adopt(row):
                    return header
            elif role is not Role.SKIPPED:
                self._note_blank(blank)
                self._row = row
                return self._record(row, role)
            elif self._row and self._header.may_be_null(row, self.stream):
                blank = blank or row
        return self.rest()

    def layouts(self) -> Iterator[Layout]:
        row, columns = self._row, self._columns
        symbols = self.settled_symbols()
        if not row or not symbols or len(row.fields) != self._header.width or len(row.lines) > 1:
            return
        spans = field_spans(row.raw, self._delimiter)
        fixed = self.fixed_fields(columns)
        spec = self.spec(row.raw, spans[columns.board], symbols, self._edits(row))
        if not spec or fixed & {columns.name, columns.claim}:
            return
        inside = PRINTABLE.translate(None, b'"' + self._delimiter.encode())
        steps = [Step(CSV_FIELD, inside, not_first=b"" if at else BOM_LEAD) for at in range(len(spans))]
        name, claim = (None if at is None else capture(*spans[at], unquote) for at in (columns.name, columns.claim))
        gaps = [Gap(*span, steps[at]) for at, span in enumerate(spans) if at not in fixed]
        gaps += [Gap(*spans[at], _DIGITS) for at in self.counting_fields(columns)]
        yield from self.compiled(spec._replace(gaps=gaps, name=name, claim=claim))

    def split_block(self, size: int) -> Block:
        """Take the rows up to the first for which `next_record` would do more than make a record or skip it."""
        block, header, delimiter = LineBlock(self.stream, size), self._header, self._delimiter
        lines, boards, starts, rows = block.lines, block.boards, block.lines_above, []
        width, board, board_field = header.width, header.board, header.fields[header.board]
        columns, has_comments = self._columns, "#" in block.text
        keeps_rows = columns.name is not None or columns.claim is not None or bool(columns.rules)
        reader, start = csv_reader(lines, delimiter, strict=True), 0
        with suppress(CsvError):
            for fields in reader:
                count, end = len(fields), reader.line_num
                # Asking each row for its role would take several times as long. A row that passes these tests can only
                # be a record, provided that its text is a board, which the kernel checks.
                text = fields[board] if count > board else ""
                has_text = text != "" and text != board_field
                is_plain = (
                    has_text
                    and (count <= width or not any(fields[width:]))
                    and (count >= width or len(fields[board - 1]) != len(text))
                    and (end - start == 1 or delimiter not in lines[end - 1] or end - start == 1 + text.count("\n"))
                    and not (has_comments and fields[0].startswith("# "))
                )
                if is_plain or (has_text and header.role_of(fields, lines[start:end]) is Role.RECORD):
                    boards.append(text)
                    starts.append(start)
                    if keeps_rows:
                        rows.append(fields)
                elif (count or width == 1) and not self._is_passed_in_silence(fields, lines, start, end):
                    block.meets_parser = True
                    break
                start = end
        starts.append(start)
        block.names, block.claims = _column(rows, columns.name), _column(rows, columns.claim)
        block.rule_like = [(field, _column(rows, at)) for at, field in columns.rules]
        return block

    def _is_passed_in_silence(self, fields: list[str], lines: list[str], start: int, end: int) -> bool:
        """Whether a row changes nothing and needs no note: it is skipped, or it is the same header again."""
        if self._header.fields[self._header.board] in fields:
            return fields == self._header.fields
        if fields:
            return self._header.role_of(fields, lines[start:end]) is Role.SKIPPED
        # In a table of one column, the first blank line needs a note, unless it is the end of a CR CR LF.
        follows_a_cr = lines[start - 1][-1] == "\r" if start else self.stream.data.endswith(b"\r", 0, self.stream.at)
        return self._has_noted_blank or (follows_a_cr and lines[start] == "\r\n")

    def _adopt(self, row: CsvRow) -> Verbatim | None:
        """Use this header for the rows below it. Joined files have several headers, whose fields may differ."""
        try:
            header = Header(row, self._delimiter, self.options)
            self._columns = self.fields.columns(row.fields)
        except FlipfastError as error:
            raise error.at(None, row.line) from None
        # A header is read again if the input had to be waited for, and gets no second note then.
        if 0 < self._header_line < row.line and header.keys != self._header.keys:
            fields = listed(row.fields)
            self.options.note(f"{self.stream.source.name}:{row.line}: read as a new header, with the fields {fields}")
        self._header, self._header_line = header, max(row.line, self._header_line)
        if not self.options.set_fields:
            return None
        new = [self._delimiter + csv_field(name) for name, at in self._columns.targets.items() if at is None]
        end = self.stream.offset - len(row.raw) + len(row.raw.rstrip(b"\r\n"))
        return self.stream.cut(end) + "".join(new).encode(errors="surrogateescape")

    def _note_blank(self, blank: CsvRow | None) -> None:
        """Warn of the first blank line between two rows that may be a null."""
        if blank and not self._has_noted_blank:
            self._has_noted_blank = True
            self.options.note(
                f"{self.stream.source.name}:{blank.line}: blank lines are skipped: if one stands for a missing value, "
                'write it as ""'
            )

    def _record(self, row: CsvRow, role: Role) -> ParsedRecord | Damaged:
        header, values = self._header, self._header.values_of(row)
        if role is Role.JOINS_ROWS:
            raise header.error_for(row, role)
        if role is Role.MISSHAPEN:
            error = header.error_for(row, role)
            if len(row.fields) == 2 * header.width - 1:
                error = self.merged(error)
            name = None if self._columns.name is None else values[self._columns.name].strip()
            return self.damaged(error, row.line, name if name and name.isprintable() else None)
        end = self.stream.offset
        cut = self.cut(end - len(row.raw), end, self._edits(row)) if self.options.set_fields else None
        return self.entry(values[self._columns.board], values, self._columns, row.line, cut)

    def _edits(self, row: CsvRow) -> list[Edit]:
        """List the edits for --set, in the order of the columns. A field that the row lacks is added at its end."""
        if not self.options.set_fields:
            return []
        spans, width = field_spans(row.raw, self._delimiter)[: self._header.width], self._header.width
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


def _column(rows: list[list[str]], at: int | None) -> list[str]:
    return [] if at is None else [fields[at] if at < len(fields) else "" for fields in rows]
