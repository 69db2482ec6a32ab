"""CSV, with commas, semicolons or tabs."""

from __future__ import annotations

import csv
import io
from collections.abc import Iterator
from itertools import chain
from typing import TYPE_CHECKING, Any

from ..errors import BoardError, FlipfastError, LimitError, plural
from ..notation import MARKS, PADDING
from .fields import Fields, field_indices
from .model import Batch, Reading
from .stream import MAX_LINE

if TYPE_CHECKING:
    from ..kernels import Kernel
    from .lines import Line, Lines

MAX_FIELDS = 1 << 20


def _reader(lines: Any, delimiter: str) -> Any:
    if csv.field_size_limit() < MAX_LINE:  # the module has no setting for one reader alone
        csv.field_size_limit(MAX_LINE)
    # Without `strict`, a quote that is never closed swallows the rest of the file in silence.
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)


def _header(text: str, delimiter: str) -> list[str]:
    fields: list[str] = next(csv.reader([text], delimiter=delimiter, skipinitialspace=True))
    return fields


def _alike(one: str, other: str) -> bool:
    """Whether two fields could be boards of one size."""
    return len(one) == len(other) and len({*(one + other).lower()} - {*MARKS}) <= 2


def header_delimiter(text: str, column: str) -> str:
    """The delimiter with which a line is a header that names `column`, or "" if it is none."""
    _reader((), ",")
    found = {delimiter: _header(text, delimiter) for delimiter in ",;\t"}
    naming = [d for d, fields in found.items() if column in (field.strip(PADDING).casefold() for field in fields)]
    return max(naming, key=lambda delimiter: len(found[delimiter]), default="")


class CsvTable:
    """The rows under a header."""

    def __init__(self, lines: Lines, header: Line, delimiter: str) -> None:
        self._lines, self._header_line, self._block_end = lines, header.number, 0
        self.header = _header(header.text, delimiter)
        self._rows = _reader(chain.from_iterable(self._blocks()), delimiter)
        self._delimiter, self._comments = delimiter, True
        self.keeps_empty_fields = False  # in a table of one column, `""` is then a value and not an empty row

    def batches(self, reading: Reading, kernel: Kernel) -> Iterator[Batch]:
        try:
            board, name, answer = field_indices(self.header, reading)
        except BoardError as error:
            raise error.at(None, self._header_line) from None
        fields, self._comments = Fields(reading, kernel), board > 0 or "#" not in reading.pairs[0]
        for lines, (values, names, answers) in self.columns(board, name, answer):
            yield from fields.batches(values, lines, [text.strip() for text in names], answers)

    def columns(
        self, main: int, second: int | None = None, third: int | None = None
    ) -> Iterator[tuple[list[int], tuple[list[Any], list[Any], list[Any]]]]:
        """Line numbers and up to three columns, a block at a time. A damaged row has a BoardError as its main value."""
        rows, width, first_line, title = self._rows, len(self.header), self._header_line + 1, self.header[main].strip()
        while True:
            lines: list[int] = []
            columns: tuple[list[Any], list[Any], list[Any]] = [], [], []
            failure: FlipfastError | None = None
            (mains, seconds, thirds), before = columns, rows.line_num
            try:
                for row in rows:
                    start, before = before, rows.line_num
                    if len(row) != width or not (value := row[main]).strip() or title in value or row[0][:2] == "# ":
                        row = self._tidy(row, main)
                        value = row and row[main]
                    if row:
                        lines.append(first_line + start)
                        mains.append(value)
                        if second is not None:
                            seconds.append(row[second])
                        if third is not None:
                            thirds.append(row[third])
                    if before == self._block_end:  # pass these on before waiting for more
                        break
                else:
                    yield lines, columns
                    return
            except csv.Error as error:
                kind = LimitError if "limit" in str(error) else BoardError
                failure = kind(f"this row is not valid CSV ({error}): is a quote stray or missing?")
            except FlipfastError as error:
                failure = error
            yield lines, columns
            if failure:
                raise failure.at(None, first_line + before)

    def _tidy(self, row: list[Any], main: int) -> list[Any]:
        """An unusual row at the header's width, or nothing for an empty row, a comment or the header again."""
        width = len(self.header)
        if self.keeps_empty_fields and width == 1 and row == [""]:
            return row
        used = len(row)
        while used and not row[used - 1].strip(PADDING + "\x1a"):
            used -= 1
        if used == 0 or (self._comments and row[0].startswith("# ") and (used == 1 or len(row) != width)):
            return []
        if len(row) == width and row[main].strip(PADDING) == self.header[main].strip(PADDING):
            return []
        error = None
        # Empty fields may be left off the end, but a field lost on the left would bring in the board to the right.
        shifted = 0 < main < len(row) < width and _alike(row[main - 1], row[main])
        if used > width or len(row) <= main or shifted:
            error = BoardError(f"this row has {plural(len(row), 'field')}, but the header has {width}")
        row = [*row[:width], *[""] * (width - len(row))]
        row[main] = error or row[main]
        return row

    def _blocks(self) -> Iterator[io.StringIO]:
        stream = self._lines.stream
        ahead = self._lines.drain(self._header_line + 1)
        stream.lines = self._header_line
        for block in chain([ahead], iter(stream.block, "")):
            count = block.count("\n")
            if "\r" in block:
                count += block.count("\r") - block.count("\r\n")
            if len(block) > MAX_FIELDS and block.count(self._delimiter) > MAX_FIELDS * (count + 1):
                raise LimitError(f"a row has at most {MAX_FIELDS} fields")
            self._block_end += count
            stream.lines += count
            if "\ufeff" in block:  # files that were joined
                block = block.removeprefix("\ufeff").replace("\n\ufeff", "\n").replace("\r\ufeff", "\r")
            yield io.StringIO(block, newline="")
