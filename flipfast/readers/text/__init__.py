"""Reads boards from plain text.

preamble.py reads what stands above the first board, grammar.py parses each board, and cursor.py supplies the lines.
"""

from collections.abc import Iterator

from ...core.batch import Damaged
from ...errors import BoardError, FlipfastError, quote
from ..options import ReadOptions
from ..records import Item, RecordLoop
from .counts import check_count
from .cursor import Cursor, Line
from .grammar import Grammar
from .preamble import NO_COUNT, Preamble


def read_text(cursor: Cursor, preamble: Preamble, options: ReadOptions) -> Iterator[Item]:
    """Yield the boards that follow the preamble, and check them against its count line."""
    count, short_board_hint = preamble.count_line, ""
    if count and preamble.count_is_doubtful and not _is_count_line(count, cursor, options):
        cursor.put_back([count])
        short_board_hint = f"; if line {count.number} is a count, say so with --count-line yes"
        count = None
    first = cursor.ahead[-1] if cursor.ahead else None
    if first:
        preamble.note_titles(cursor.stream.source.name, options)
    if first and options.needs_a_table:
        cause = f"found no table with the field {quote(options.board_field)}"
        raise BoardError(cause + _hint(preamble, first, options), line=first.number)

    if count:
        cursor.note_count(count.as_count())
    lone_sizes = count is not None or options.count_line == "no"
    grammar = Grammar(cursor, options, lone_sizes, short_board_hint)
    is_first = True
    try:
        for item in RecordLoop(grammar).items():
            if is_first and isinstance(item, Damaged):
                item.error.cause += _hint(preamble, first, options)
            is_first = False
            yield item
    except FlipfastError as error:
        if is_first:
            error.cause += _hint(preamble, first, options)
        if count and cursor.fits(first, (0, count.as_count().promised)):  # it may have been the size of the first board
            error.cause += f"; line {count.number} was read as a count: {NO_COUNT}"
        raise
    side = count.as_count().promised if count and options.count_line == "auto" else 0
    if count and side > 1 and grammar.boards == 1 and not cursor.known.stated and cursor.known.first == (side, side):
        options.note(f"{cursor.stream.source.name}:{count.number}: read {side} as the size of the only board")
    else:
        check_count(cursor.last_count, grammar.boards)
    if preamble.title and not count and not grammar.boards:
        raise BoardError(f"found text, but no board{_hint(preamble, None, options)}", line=preamble.title.number)


def _is_count_line(count: Line, cursor: Cursor, options: ReadOptions) -> bool:
    from .doubtful_count import is_count_line

    return is_count_line(count, cursor, options)


def _hint(preamble: Preamble, first: Line | None, options: ReadOptions) -> str:
    from .titles import first_board_hint

    return first_board_hint(preamble.title, first, options.game.size, options.board_field, options.names)
