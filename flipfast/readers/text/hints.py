"""Guesses what a text file was meant to be, if its first board fails. An error gets only the most likely hint."""

import re

from ...errors import FlipfastError, LostRowError, UnclearSizeError, quote
from ...packing import Size
from ...parsing.boards import AS_PACKED, has_own_rules, is_row_or_board
from ...parsing.symbols import DELIMITERS, PADDING, SIZE_WITH_X
from ..options import ReadOptions
from .cursor import Cursor, Line
from .preamble import NO_COUNT, Preamble
from .recovery import is_markdown_table
from .titles import BOOLEANS, MAX_EXAMINED

_CODE = r"""^\s*(?:<[?!/a-zA-Z]|#include|#define|import |def |//|/\*)|[{}]|\w\s*=\s*[\[({"']|\);"""
AS_CODE = "this looks like XML or source code, which flipfast does not read: export the boards as text, CSV or JSON"
# A pattern for the first line or its title, and the hint that goes with it. The first that matches is given.
_SIGNS = {
    r"(?i)^\W*(?:0x[0-9a-f]+\b|[0-9]+[5-9][0-9]*\W*$)": AS_PACKED,
    r"^\s*(?:array|tensor)\(": "this is the repr of an array: use print, numpy.save or numpy.savetxt",
    r"^\s*\[.*\s\.\.\.,?\s": "NumPy shortened this array with `...`: save it with numpy.save or numpy.savetxt",
    BOOLEANS: "cells are not True and False: save them as 1 and 0",
    r"^\s*\[\[\[": "this is a 3-D array: print each board on its own, or save them all with numpy.save",
    r"""[]"]\s*\]\[""": "two lists run together here: write a newline after each",
    _CODE: AS_CODE,
}


def code_hint(title: Line | None) -> str:
    return AS_CODE if title and re.search(_CODE, title.text[:MAX_EXAMINED]) else ""


def add_hint(error: FlipfastError, cursor: Cursor, preamble: Preamble, boards: int, options: ReadOptions) -> None:
    """Add what the start of the file suggests to an error that came after so many boards."""
    count, first = preamble.count_line, preamble.first_line
    if isinstance(error, UnclearSizeError):  # Its cause names the way out.
        return
    if not boards:
        error.suggest(_first_board_hint(preamble.title, first, options), is_more_likely=True)
    number = count.as_count().promised if count else 0
    if count and count is first and isinstance(error, LostRowError):
        error.suggest(f"if line {count.number} is a count, say so with --count-line yes", boards == number)
    if count and count is not first and not options.game.size and cursor.fits(first, (0, number)):  # or a size?
        error.suggest(f"line {count.number} was read as a count: {NO_COUNT}", is_more_likely=boards == 1)


def _first_board_hint(title: Line | None, line: Line | None, options: ReadOptions) -> str:
    """Return a hint that is more likely than the error's own, if there is one. The board starts on `line`."""
    above, text = (each.text[:MAX_EXAMINED] if each else "" for each in (title, line))
    if has_own_rules(text) or is_markdown_table(text):
        return ""
    for pattern, hint in _SIGNS.items():
        if re.search(pattern, text) or re.search(pattern, above):
            return hint
    if title and re.fullmatch(SIZE_WITH_X, above):
        return f"line {title.number} was skipped as a title: a size line is written ROWS COLS"
    if len(options.alphabets[0]) == 2 and _has_labels(above, text, options.game.size):
        return "if the first column is an index or the rows and columns have labels, save the cells without them"
    fields, size = re.split(r"[,;\t]", text), options.game.size
    has_empty_cells = fields[-2:] == ["", ""] or (size and len(fields) == size[1] and "" in fields)
    if has_empty_cells and line and not line.is_prose():
        return "if an empty field stands for a cell that is off, fill it with 0"
    if re.fullmatch(r"[A-Z][a-z]{2,}", text.strip()) and not options.names and line and not line.is_prose():
        return "if this is a title, start it with `# `"
    return _header_hint(title, line, options) if title else ""


def _header_hint(title: Line, line: Line | None, options: ReadOptions) -> str:
    """Return a hint if a title may be the header of a table that lacks the board's field."""
    text = title.text[:MAX_EXAMINED]
    delimiter = max(DELIMITERS, key=text.count)
    has_fields = delimiter in text.strip(PADDING) and (line is None or delimiter in line.text)
    if not (has_fields or options.needs_a_table):
        return ""
    fields = ", ".join(quote(name.strip(PADDING)) for name in text.split(delimiter, 20)[:20])
    wanted = quote(options.board_field)
    return f"line {title.number} has the fields {fields}, but no {wanted}: name the board's field with --column"


def _has_labels(above: str, text: str, size: Size | None) -> bool:
    """Whether a row seems to start with a label or an index, or to be a header that numbers the columns."""
    label, *cells = re.split(r"\s*[,;\t]\s*|\s+", text.strip())
    if len(cells) >= 2 and [label, *cells] == list(map(str, range(len(cells) + 1))):  # as pandas numbers its columns
        return True
    if len(cells) < 2 or not all(len(cell) == 1 or re.fullmatch(r"[0-9]\.0+", cell) for cell in cells):
        return False
    if size:
        is_a_wider_row = label in ("0", "1") and not above  # such as one of a 5x5 board in the Flip Game
        return len(cells) == size[0] * size[1] or (len(cells) == size[1] and not is_a_wider_row)
    return not label or above[:1] in (*",;\t ",) or is_row_or_board(len(cells))
