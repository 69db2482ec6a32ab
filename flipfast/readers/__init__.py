"""Turns an input into batches of boards, whatever its form. Text and text tables both end in records.RecordLoop."""

from collections.abc import Iterator

from ..files.source import Source
from ..files.stream import Stream
from .options import Reading
from .records import Item
from .text import read_text
from .text.cursor import Cursor
from .text.preamble import Kind, read_preamble


def read(source: Source, reading: Reading) -> Iterator[Item]:
    source.identify()
    if source.binary:
        from .arrays import read_binary

        yield from read_binary(source, reading)
        return
    stream = Stream(source, keeps_text=bool(reading.set_fields))
    cursor = Cursor(stream, reading)
    preamble = read_preamble(cursor, reading)
    if preamble.kind is Kind.TEXT:
        yield from read_text(cursor, preamble, reading)
    else:
        from .tables import read_table

        yield from read_table(stream, preamble, reading)
