"""Reads boards from a text table: CSV, JSON Lines or a JSON document."""

from collections.abc import Iterator

from ...core.batch import TableFormat
from ...errors import BoardError
from ...files.stream import Stream
from ..detect import TableStart
from ..options import ReadOptions
from ..records import Item, RecordLoop
from ..text.counts import check_count
from ..text.hints import code_hint
from ..text.preamble import Preamble
from .rows import TableParser


def read_table(stream: Stream, preamble: Preamble, table: TableStart, options: ReadOptions) -> Iterator[Item]:
    preamble.note_titles(stream.source.name, options)
    if options.set_fields:
        yield TableFormat("tsv" if table.delimiter == "\t" else table.format, stream.source.encoding)
    records = table_parser(stream, table, options)
    try:
        yield from RecordLoop(records).items()
    except BoardError as error:
        raise error.suggest(code_hint(preamble.title), is_more_likely=True) from None
    records.fields.finish(has_boards=records.boards > 0)
    check_count(preamble.count_line.as_count() if preamble.count_line else None, records.boards)


def table_parser(stream: Stream, table: TableStart, options: ReadOptions) -> TableParser:
    if table.format == "csv":
        from .csv import CsvParser

        return CsvParser(stream, options, table.delimiter)
    if table.format == "jsonl":
        from .json_lines import JsonLines

        return JsonLines(stream, options)
    from .json_document import JsonDocument

    return JsonDocument(stream, options)
