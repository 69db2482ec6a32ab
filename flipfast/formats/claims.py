"""Claimed answers, from a file of their own: one a line, or a column of a table."""

from __future__ import annotations

import io
from collections.abc import Generator, Iterator
from typing import TYPE_CHECKING

from ..errors import BoardError, FlipfastError, quote
from ..game import LIGHTS_OUT
from ..notation import PADDING
from .grammar import Grammar
from .lines import Lines
from .model import Reading
from .preamble import CSV, Preamble
from .source import Source
from .stream import Stream

if TYPE_CHECKING:
    from .source import PathOrFile


def read_claims(file: PathOrFile, name: str | None, column: str | None) -> Generator[list[object], None, None]:
    """The answers, some at a time."""
    source = Source(file, name)
    chunks = source.chunks(1)
    try:
        yield from _column(Stream(chunks), column) if column else _lines(Stream(chunks))
    except FlipfastError as error:
        raise error.at(source.name) from None
    finally:
        chunks.close()
        source.close()


def _lines(stream: Stream) -> Iterator[list[object]]:
    while block := stream.block():
        text = io.StringIO(block, newline=None)
        while lines := text.readlines(1 << 16):
            stream.lines += len(lines)
            yield [claim for line in lines if (claim := line.strip(PADDING + "\n")) and not claim.startswith("# ")]


def _column(stream: Stream, column: str) -> Iterator[list[object]]:
    from .fields import field_index
    from .json_tables import JsonTable
    from .tables import CsvTable

    reading = Reading(LIGHTS_OUT, column=column)
    lines = Lines(stream, reading.pairs)
    preamble = Preamble(Grammar(lines, reading))
    preamble.read()
    if preamble.first is None:
        raise BoardError(f"found no table with the field {quote(column)}")
    if preamble.kind == CSV:
        table = CsvTable(lines, preamble.first, preamble.delimiter)
        table.keeps_empty_fields = True
        for numbers, (values, _, _) in table.columns(field_index(table.header, column) or 0):
            for number, value in zip(numbers, values, strict=True):
                if isinstance(value, BoardError):
                    raise value.at(None, number)
            yield values
        return
    for rows in JsonTable(lines, preamble.first, column).rows():
        for number, row in rows:
            try:
                if isinstance(row, BoardError):
                    raise row
                yield [row.values[field_index(row.keys, column)]]
            except BoardError as error:
                raise error.at(None, number) from None
