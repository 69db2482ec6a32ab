"""Boards in a text table: CSV, JSON Lines or a JSON document."""

from collections.abc import Iterator

from ...core.batch import TableFormat, Verbatim
from ...files.stream import Stream
from ..options import Reading
from ..records import Item, RecordLoop
from ..text.counts import check_count
from ..text.preamble import Kind, Preamble
from .rows import TableRecords

FORMATS = {Kind.CSV: "csv", Kind.JSON_LINES: "jsonl", Kind.JSON: "json"}


def read_table(stream: Stream, preamble: Preamble, reading: Reading) -> Iterator[Item]:
    preamble.note_titles(stream.source.name, reading)
    if reading.set_fields:
        yield Verbatim(
            TableFormat("tsv" if preamble.delimiter == "\t" else FORMATS[preamble.kind], stream.source.encoding)
        )
    records = table_records(stream, preamble, reading)
    loop = RecordLoop(records)
    yield from loop.items()
    records.fields.note_missing_rules()
    check_count(preamble.count_line, loop.boards)


def table_records(stream: Stream, preamble: Preamble, reading: Reading) -> TableRecords:
    if preamble.kind is Kind.CSV:
        from .csv import CsvRecords

        return CsvRecords(stream, reading, preamble.delimiter)
    if preamble.kind is Kind.JSON_LINES:
        from .json_lines import JsonLines

        return JsonLines(stream, reading)
    from .json_document import JsonDocument

    return JsonDocument(stream, reading)
