"""Splits CSV into rows with the `csv` module, and finds where each field is in the bytes."""

import importlib.util
import re
from collections.abc import Iterable
from typing import Any, NamedTuple

from ...errors import BoardError, FlipfastError, LimitError
from ...files.formats import field_key
from ...files.stream import MAX_LINE, Stream
from ...parsing.symbols import DELIMITERS

MAX_FIELDS = 1 << 20


def _own_csv_module() -> Any:
    """Load a private copy of the `csv` parser, so that raising its limit on fields does not affect the caller."""
    spec = importlib.util.find_spec("_csv")
    assert spec and spec.loader
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    module.field_size_limit(2 * MAX_LINE)
    return module


_csv = _own_csv_module()
CsvError = _csv.Error


class CsvRow(NamedTuple):
    """The fields of a row, the number of its first line, its bytes, and its lines as text."""

    fields: list[str]
    line: int
    raw: bytes
    lines: list[str]


class CsvRows:
    """Reads the rows of a stream."""

    def __init__(self, stream: Stream, delimiter: str) -> None:
        self._stream, self._delimiter = stream, delimiter
        self._lines: list[str] = []
        self._raw = bytearray()
        self._reader = csv_reader(iter(self._next_line, None), delimiter, strict=True)

    def next_row(self, strict: bool = True) -> CsvRow | None:
        """Read a row, or return None at the end.

        With `strict`, a quote that is never closed is an error. Otherwise it would silently swallow the rest of the
        file.
        """
        self._lines, self._raw, line = [], bytearray(), self._stream.lines + 1
        reader = self._reader if strict else csv_reader(iter(self._next_line, None), self._delimiter)
        try:
            fields = next(reader, None)
        except CsvError as error:
            raise BoardError(f"this row is not valid CSV ({error}): is a quote stray or missing?", line=line) from None
        except FlipfastError as error:
            raise error.at(None, line) from None
        return None if fields is None else CsvRow(fields, line, bytes(self._raw), self._lines)

    def _next_line(self) -> str | None:
        line = self._stream.raw_line()
        if line is None:
            return None
        self._raw += line
        if len(self._raw) > MAX_LINE:
            raise LimitError(f"this row is longer than the limit of {MAX_LINE >> 20} MiB: is a quote stray or missing?")
        if len(line) > MAX_FIELDS and line.count(self._delimiter.encode()) > MAX_FIELDS:
            raise LimitError(f"a row has at most {MAX_FIELDS} fields")
        self._lines.append(line.decode(errors="surrogateescape").removeprefix("\ufeff"))  # as in joined files
        return self._lines[-1]


def csv_reader(lines: Iterable[str], delimiter: str, strict: bool = False) -> Any:
    return _csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=strict)


def split(text: str, delimiter: str) -> list[str]:
    fields: list[str] = next(csv_reader(text.splitlines(keepends=True) if '"' in text else [text], delimiter), [])
    return fields


def field_spans(raw: bytes, delimiter: str) -> list[tuple[int, int]]:
    """Find the start and the end of each field in a valid row, including its quotes."""
    field = re.compile(rb' *+"(?:[^"]++|"")*+"|[^%s\r\n]*+' % delimiter.encode())
    spans, at = [], 3 if raw.startswith("\ufeff".encode()) else 0
    while found := field.match(raw, at):
        spans.append(found.span())
        at = found.end() + 1
        if not raw.startswith(delimiter.encode(), found.end()):
            break
    return spans


def unquote(text: str) -> str:
    """Return the trimmed value of a field that the scanner has read."""
    return (text[1:-1].replace('""', '"') if text.startswith('"') else text).strip()


def header_delimiter(text: str, field: str) -> str:
    """Return the delimiter that makes a line a header with this field, or "" if there is none."""
    headers = {delimiter: split(text, delimiter) for delimiter in DELIMITERS}
    naming = [delimiter for delimiter, names in headers.items() if field in map(field_key, names)]
    return max(naming, key=lambda delimiter: len(headers[delimiter]), default="")
