"""Under --keep-going: how far a damaged board reaches, so that the answers after it stay in their places."""

from __future__ import annotations

from ..notation import PADDING, alphabet
from .shapes import is_whole

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..notation import Size
    from .grammar import Grammar
    from .lines import Line


def size_begun_by(line: Line, grammar: Grammar) -> Size | None:
    """The size of the board whose first row is this damaged line; None if the line stands for a whole board."""
    shapes, size = grammar.shapes, grammar.shapes.size
    below = grammar.lines.peek()
    spelling = below.spelled(shapes.pairs) if below else None
    if size is None and spelling:
        size = shapes.try_size(spelling)
    if size is None or size[0] == 1 or grammar.one_line or (spelling and is_whole(spelling, size) and not shapes.first):
        return None
    text = [character for character in line.text[: 4 * size[0] * size[1]] if character not in PADDING]
    cells = max(sum(map(alphabet(pair)[0].__contains__, text)) for pair in shapes.pairs)
    nearer_a_row_than_a_board = 2 * len(text) < size[1] * (size[0] + 1)
    return size if len(text) == size[1] or (2 * cells >= len(text) and nearer_a_row_than_a_board) else None


def begins_a_board(line: Line, size: Size, grammar: Grammar) -> bool:
    """Whether a line that stands where a row should is the start of the next board, rather than a damaged row."""
    if line.size() and not line.spelled(grammar.shapes.pairs):
        return True
    return grammar.reading.names and is_a_name(line, size, grammar)


def is_a_name(line: Line, size: Size, grammar: Grammar) -> bool:
    """Whether a whole board follows a line, or it is the closing `end`."""
    below = grammar.lines.peek()
    spelling = below.spelled(grammar.shapes.pairs) if below else None
    if spelling and is_whole(spelling, size):
        return True
    return grammar.is_last_word(line) or grammar.rows_ahead(size[0], True) == size[0]


def take_spare_rows(first: Line, height: int, grammar: Grammar) -> int:
    """Where blank lines or names divide the boards, too few rows for another board belong to the one just read."""
    lines, names, is_first = grammar.lines, grammar.reading.names, not grammar.shapes.first
    if not (first.after_blank or names or is_first):
        return 0
    spare = grammar.rows_ahead(height, False)
    divided = names or not is_first or (lines.after_blank and len(lines.ahead) == spare)
    if not (0 < spare < height and divided):
        return 0
    del lines.ahead[-spare:]
    return spare
