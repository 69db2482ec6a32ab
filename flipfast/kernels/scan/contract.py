"""The types that both tokenizers share with their caller. A tidy file never loads them."""

from typing import NamedTuple

from ..contract import Bytes, Numbers, Step

# The classes of a byte, as in tokens.h. Those below SPACE are the values of cells.
SPACE, DELIMITER, SLASH, HASH, LINE_END, OTHER = range(10, 16)
# The ways in which a line may hold cells: `10`, `1001`, `10 01` and `10/01`. SPACED allows `1 0` and `1 0 0 1` too.
# COUNTED allows count lines between the boards.
ROW, FLAT, GROUPED, JOINED, SPACED, COUNTED = 1, 2, 4, 8, 16, 32


class Spelling(NamedTuple):
    """What the tokenizer accepts as a record."""

    size: tuple[int, int]
    width: int
    symbols: bytes
    any_case: bool
    classes: bytes  # the class of each byte
    forms: int
    example: bytes  # One more form of a row or a board, if not empty: a line with a `?` for each cell.
    size_line: bytes  # It may stand above any board.
    name: Step | None  # If there is one, each board has a line that matches it.


class Tokens(NamedTuple):
    """The records that the tokenizer took."""

    boards: Bytes
    lines: Numbers  # on which each board starts
    name_starts: Numbers
    name_ends: Numbers
    end: int  # the offset after them, and after a count line that follows them
    lines_to_end: int
    reach: int  # the offset after the record that was left out
    last_count: tuple[int, int, int] | None  # what the last count line promises, its number, and the records above it
