"""Reads boards from a text table: CSV, JSON Lines or a JSON document."""

from collections.abc import Iterator

from ...core.batch import TableFormat, Verbatim
from ...files.stream import Stream
from ..options import ReadOptions
from ..records import Item, RecordLoop
from ..text.counts import check_count
from ..text.cursor import Count
from ..text.preamble import Kind, Preamble
from .rows import TableParser

FORMATS = {Kind.CSV: "csv", Kind.JSON_LINES: "jsonl", Kind.JSON: "json"}


def read_table(stream: Stream, preamble: Preamble, options: ReadOptions) -> Iterator[Item]:
    preamble.note_titles(stream.source.name, options)
    if options.set_fields:
        yield Verbatim(
            TableFormat("tsv" if preamble.delimiter == "\t" else FORMATS[preamble.kind], stream.source.encoding)
        )
    records = table_parser(stream, preamble, options)
    yield from RecordLoop(records).items()
    records.fields.note_at_the_end()
    check_count(Count(preamble.count_line) if preamble.count_line else None, records.boards)


def table_parser(stream: Stream, preamble: Preamble, options: ReadOptions) -> TableParser:
    if preamble.kind is Kind.CSV:
        from .csv import CsvParser

        return CsvParser(stream, options, preamble.delimiter)
    if preamble.kind is Kind.JSON_LINES:
        from .json_lines import JsonLines

        return JsonLines(stream, options)
    from .json_document import JsonDocument

    return JsonDocument(stream, options)
