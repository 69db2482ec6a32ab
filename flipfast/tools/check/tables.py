"""Reads the rows of a table of answers in CSV or JSON, as the names and the values of their fields."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from ...errors import BoardError, quote
from ...files.stream import Stream
from ...game import LIGHTS_OUT
from ...kernels import Kernel
from ...readers.csv.header import Header, Role
from ...readers.csv.rows import CsvRows
from ...readers.detect import detect
from ...readers.json.lines import next_line
from ...readers.json.objects import as_object
from ...readers.json.values import parse
from ...readers.json.walk import Document
from ...readers.options import ReadOptions
from ...readers.text.cursor import Cursor


class TextRow(NamedTuple):
    line: int
    names: Sequence[str]
    values: Sequence[Any]


class TextTable:
    """The table that has the field `column`, which may be a path in JSON. `key` is that field's name in the `rows`."""

    def __init__(self, stream: Stream, column: str, kernel: Kernel) -> None:
        self._stream, self._options = stream, ReadOptions(LIGHTS_OUT, kernel, column=column, reads_boards=False)
        self.null_line = 0  # the first blank line that was skipped, although it may stand for a null
        _, table = detect(Cursor(stream, self._options), self._options)
        if table is None:
            raise BoardError(f"found no table with the field {quote(column)}")
        if table.delimiter:
            self.key, self.rows = column, self._csv_rows(table.delimiter)
        elif table.format == "jsonl":
            self.key, self.rows = self._options.json_field, self._json_lines()
        else:
            document = Document(stream, self._options)
            self.key, self.rows = document.place.field or column, _json_items(document)

    def _csv_rows(self, delimiter: str) -> Iterator[TextRow]:
        rows, header = CsvRows(self._stream, delimiter), None
        while row := rows.next_row(strict=header is not None):
            if header is None or (role := header.role_of(row.fields, row.lines)) is Role.HEADER:
                header = Header(row, delimiter, self._options)
            elif role is Role.RECORD:
                yield TextRow(row.line, header.fields, header.values_of(row))
            elif role is not Role.SKIPPED:
                raise header.error_for(row, role)
            elif header.may_be_null(row, self._stream):
                self.null_line = self.null_line or row.line

    def _json_lines(self) -> Iterator[TextRow]:
        while (text := next_line(self._stream)) is not None:
            yield _json_row(parse(text, self._stream.lines), self._stream.lines)


def _json_items(document: Document) -> Iterator[TextRow]:
    while item := document.take():
        if item.part.lacks_record:
            raise document.place.lacking_error().at(None, item.line)
        yield _json_row(item.value, item.line)


def _json_row(value: Any, line: int) -> TextRow:
    item = as_object(value, line)
    return TextRow(line, item.keys, item.values)
