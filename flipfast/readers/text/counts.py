"""Checks count lines, which give the number of boards. Files that were joined have several."""

from ...errors import BoardError, plural
from .cursor import Count, Cursor, Line
from .preamble import MAX_COUNT_DIGITS, NO_COUNT

SHIFTED = "if a row was lost or doubled above, earlier answers may be shifted"
AS_NAMES = "if the numbers above the boards are their names, use --names"


def check_count(count: Count | None, boards: int) -> None:
    """Check the last count line at the end of the input. `boards` is the number of boards in the whole input."""
    if count is None or (found := boards - count.before) == count.promised:
        return
    cause = f"this count line promises {plural(count.promised, 'board')}, but the file has {found}"
    if count.before:
        raise BoardError(f"{cause} below it", line=count.line).suggest(AS_NAMES)
    raise BoardError(f"{cause}; {SHIFTED}", line=count.line).suggest(NO_COUNT)


def is_next_count(line: Line, cursor: Cursor, boards: int) -> bool:
    """Whether a line is the count of a joined file: the last count has been met, and the line cannot be cells."""
    count = cursor.last_count
    return count is not None and boards - count.before == count.promised and _is_number(line, cursor)


def number_hint(line: Line, cursor: Cursor, boards: int) -> str:
    """Return the hint for a lone number that stands where a later board should start."""
    cells, size, count = cursor.parsed(line), cursor.known.size, cursor.last_count
    if not _is_number(line, cursor) or (cells and size and cells.cells > size[1]):  # It may be a wider row.
        return ""
    found = boards - count.before if count else 0
    if count is None or found > count.promised or (found, line.as_count().promised) == (1, count.promised + 1):
        return AS_NAMES
    promise = f"line {count.line} promises {plural(count.promised, 'board')}, and has had {found}"
    return f"if this is a count, it comes too early: {promise}"


def _is_number(line: Line, cursor: Cursor) -> bool:
    words = line.numbers(1)
    return bool(words) and len(words[0]) <= MAX_COUNT_DIGITS and not cursor.is_row(line)
