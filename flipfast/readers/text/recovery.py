"""Finds where a damaged board ends, so that under --keep-going the later answers stay in their places."""

import re

from ...errors import BoardError
from ...packing import Size
from ...parsing.boards import blank_decimals, has_own_rules
from ...parsing.symbols import DELIMITERS, MARKS, PADDING, alphabet, fitting
from ..records import JOINED
from .cursor import Cursor, Line

MAX_EXAMINED = 1 << 20  # characters of damaged text, so that a huge line is refused quickly
# A row with a bar in front, single cells between bars, or the rule under a header.
_MARKDOWN_ROW = r"\s*(?:\||\S(?: +\| +\S)+\s*$|:?-{3,}:? *\|[ :|-]*$)"


def is_markdown_table(text: str) -> bool:
    return bool(re.match(_MARKDOWN_ROW, text))


def size_begun_by(line: Line, cursor: Cursor) -> Size | None:
    """Return the size of the board that starts with this damaged row, or None if the line is a whole board."""
    known, below = cursor.known, cursor.parsed(cursor.peek())
    size = known.size or (known.try_size(below) if below else None)
    if size is None or size[0] == 1 or (below and below.fills(size) and not known.first):
        return None
    text = [character for character in line.text[: 4 * size[0] * size[1]] if character not in PADDING]
    cells = max(sum(map(alphabet(each).characters.__contains__, text)) for each in known.alphabets)
    has_row_below = below is not None and below.size == (1, size[1])
    if cursor.on_one_line:  # Then it is a row only if it has just one typo.
        return size if has_row_below and len(text) == size[1] == cells + 1 else None
    is_nearer_a_row_than_a_board = 2 * len(text) < size[1] * (size[0] + 1)
    has_a_rows_fields = has_row_below and 1 < size[1] == 1 + sum(map(line.text.count, DELIMITERS))
    is_row = len(text) == size[1] or has_a_rows_fields or (2 * cells >= len(text) and is_nearer_a_row_than_a_board)
    return size if is_row else None


def is_size_line(line: Line, size: Size, cursor: Cursor) -> bool:
    """Whether `R C` is a size. If it may be a damaged row, the next line must fit."""
    has_a_rows_width = cursor.known.size and cursor.known.size[1] == 2
    if not (has_a_rows_width or fitting(line.text, cursor.known.alphabets)):
        return True
    return cursor.fits(cursor.peek(), size) or (not cursor.known.size and not cursor.parsed(line))


def begins_a_board(line: Line, size: Size, cursor: Cursor, names: bool) -> bool:
    """Whether a line that stands where a row should is the start of the next board, and not a damaged row."""
    stated = line.size()
    if stated and cursor.known.game.size in (None, stated) and is_size_line(line, stated, cursor):
        return True
    return names and is_a_name(line, size, cursor)


def is_a_name(line: Line, size: Size, cursor: Cursor) -> bool:
    """Whether a line is followed by a whole board, or is the closing `end`. A list of lists is never a name."""
    if line.is_list_of_lists():
        return False
    below = cursor.parsed(cursor.peek())
    if below and below.fills(size):
        return True
    return cursor.is_closing_end(line) or cursor.rows_ahead(size[0], True) == size[0]


def count_spare_rows(first: Line, height: int, cursor: Cursor, names: bool) -> int:
    """Count the rows that follow a board and are too few for another. They may be extra rows of this one.

    That can be told only where blank lines or names divide the boards.
    """
    is_first = not cursor.known.first
    if not (first.after_blank or names or is_first):
        return 0
    spare = cursor.rows_ahead(height, False)
    is_divided = names or not is_first or (cursor.after_blank and len(cursor.ahead) == spare)
    return spare if spare < height and is_divided else 0


def is_one_board(lines: list[Line], size: Size | None) -> bool:
    """Whether damaged lines hold exactly one board, so that no board was merged with another or lost."""
    text = "".join(line.text for line in lines)
    if has_own_rules(text):
        return text.count("]") + text.count(":") == 1
    return size is not None and len(_cells(text)) == size[0] * size[1]


def joined_hint(line: Line, size: Size | None, error: BoardError) -> str:
    """Return a hint if a bad line looks like the last line of one file, followed by the first line of another."""
    if size is None:
        return ""
    cells, lengths = _cells(line.text), (size[1], size[0] * size[1])
    for length in lengths:
        rest = cells[length:]
        has_bad_symbol_before = bool(error.column) and len(_cells(line.text[: error.column])) <= length
        is_count_or_size = bool(error.column) and rest.isdigit()
        if not has_bad_symbol_before and (len(rest) in lengths or is_count_or_size):
            return JOINED
    return ""


def _cells(text: str) -> str:
    """Return the characters of a text that are not separators."""
    return blank_decimals(text[:MAX_EXAMINED]).translate(dict.fromkeys(map(ord, MARKS)))
