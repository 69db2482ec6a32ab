"""Reads boards from a text table: CSV, JSON Lines or a JSON document."""

from collections.abc import Iterator

from ...core.batch import TableFormat, Verbatim
from ...errors import BoardError
from ...files.stream import Stream
from ..detect import Kind, TableStart
from ..options import ReadOptions
from ..records import Item, RecordLoop
from ..text.counts import check_count
from ..text.hints import code_hint
from ..text.preamble import Preamble
from .rows import TableParser


def read_table(stream: Stream, preamble: Preamble, table: TableStart, options: ReadOptions) -> Iterator[Item]:
    preamble.note_titles(stream.source.name, options)
    if options.set_fields:
        yield Verbatim(TableFormat("tsv" if table.delimiter == "\t" else table.kind.value, stream.source.encoding))
    records = table_parser(stream, table, options)
    try:
        yield from RecordLoop(records).items()
    except BoardError as error:
        raise error.suggest(code_hint(preamble.title), is_more_likely=True) from None
    records.fields.note_at_the_end()
    check_count(preamble.count_line.as_count() if preamble.count_line else None, records.boards)


def table_parser(stream: Stream, table: TableStart, options: ReadOptions) -> TableParser:
    if table.kind is Kind.CSV:
        from .csv import CsvParser

        return CsvParser(stream, options, table.delimiter)
    if table.kind is Kind.JSON_LINES:
        from .json_lines import JsonLines

        return JsonLines(stream, options)
    from .json_document import JsonDocument

    return JsonDocument(stream, options)
