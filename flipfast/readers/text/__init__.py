"""Reads boards from plain text.

preamble.py reads what stands above the first board, grammar.py parses each board, and cursor.py supplies the lines.
"""

from collections.abc import Iterator

from ...core.batch import Damaged
from ...errors import BoardError, FlipfastError, quote
from ...game import FLIP
from ..options import ReadOptions
from ..records import Item, RecordLoop
from .counts import check_count
from .cursor import Count, Cursor
from .grammar import Grammar
from .preamble import Preamble


def read_text(cursor: Cursor, preamble: Preamble, options: ReadOptions) -> Iterator[Item]:
    """Yield the boards that follow the preamble, and check them against its count line."""
    count = _settle_count_line(cursor, preamble, options)
    first = preamble.first_line = cursor.ahead[-1] if cursor.ahead else None
    grammar = Grammar(cursor, options, lone_sizes=count is not None or options.count_line == "no")
    try:
        if first:
            preamble.note_titles(cursor.stream.source.name, options)
        if first and options.needs_a_table:
            raise BoardError(f"found no table with the field {quote(options.board_field)}", line=first.number)
        for item in RecordLoop(grammar).items():
            if isinstance(item, Damaged):
                _add_hint(item.error, cursor, preamble, grammar.boards, options)
            yield item
        if preamble.title and not count and not grammar.boards:
            raise BoardError("found text, but no board", line=preamble.title.number)
    except FlipfastError as error:
        _add_hint(error, cursor, preamble, grammar.boards, options)
        raise
    _check_last_count(cursor, count, grammar.boards, options)


def _settle_count_line(cursor: Cursor, preamble: Preamble, options: ReadOptions) -> Count | None:
    """Return the first count. A line that could be a count or cells is put back if it turns out to be cells."""
    if (line := preamble.count_line) is None:
        return None
    if preamble.count_is_doubtful:
        from .doubtful_count import is_count_line

        if not is_count_line(line, cursor, options):
            cursor.put_back([line])
            return None
    cursor.last_count = line.as_count()
    return cursor.last_count


def _check_last_count(cursor: Cursor, first: Count | None, boards: int, options: ReadOptions) -> None:
    """Check the count at the end of the input. Above one board of N rows, a first line `N` is its size instead."""
    known, side = cursor.known, first.promised if first and options.count_line == "auto" else 0
    # The judges of the Flip Game write counts, and never its size.
    may_be_a_size = boards == 1 and side > 1 and known.game != FLIP and not known.size_line_numbers
    if first and may_be_a_size and known.first == (side, side):
        options.note(f"{cursor.stream.source.name}:{first.line}: read {side} as the size of the only board")
    else:
        check_count(cursor.last_count, boards)


def _add_hint(error: FlipfastError, cursor: Cursor, preamble: Preamble, boards: int, options: ReadOptions) -> None:
    from .hints import add_hint

    add_hint(error, cursor, preamble, boards, options)
