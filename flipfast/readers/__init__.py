"""Reads boards from an input in any format, and yields them in batches."""

from collections.abc import Iterator

from ..files.source import Source
from ..files.stream import Stream
from .detect import detect
from .options import ReadOptions
from .records import Item
from .text import read_text
from .text.cursor import Cursor


def read(source: Source, options: ReadOptions) -> Iterator[Item]:
    """Detect the input's format, and yield what the reader of that format finds."""
    if source.binary:
        from .arrays import read_binary

        yield from read_binary(source, options)
        return
    stream = Stream(source, keeps_text=bool(options.set_fields))
    cursor = Cursor(stream, options)
    preamble, table = detect(cursor, options)
    if table is None:
        yield from read_text(cursor, preamble, options)
    else:
        from .tables import read_table

        preamble.note_titles(source.name, options)
        yield from read_table(table.parser(stream, options), table.format, preamble)
