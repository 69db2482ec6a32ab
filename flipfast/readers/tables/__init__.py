"""What the readers of CSV and JSON share. `read_table` drives the parser of either."""

from collections.abc import Iterator

from ...core.batch import TableFormat
from ...errors import BoardError
from ..records import Item, RecordLoop
from ..text.counts import check_count
from ..text.hints import code_hint
from ..text.preamble import Preamble
from .rows import TableParser


def read_table(records: TableParser, format: str, preamble: Preamble) -> Iterator[Item]:
    options, source = records.options, records.stream.source
    if options.set_fields:
        yield TableFormat(format, source.encoding)
    try:
        yield from RecordLoop(records).items()
    except BoardError as error:
        raise error.suggest(code_hint(preamble.title), is_more_likely=True) from None
    records.fields.finish(has_boards=records.boards > 0)
    check_count(preamble.count_line.as_count() if preamble.count_line else None, records.boards)
