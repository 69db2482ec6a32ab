"""Refuses a board that parses, but that could be read in a second way with another answer."""

import re
from collections.abc import Iterable, Sequence
from itertools import pairwise
from math import isqrt

from ..errors import BoardError, UnclearSizeError
from ..packing import HOLE, Size, pack_rows
from .boards import SIZE_FLAG, Parsed, is_row_or_board
from .symbols import Alphabets

MAX_EXAMINED = 1_000_000  # characters of a board
MOSTLY = 3 / 4
MANY_CELLS = 9  # Fewer cells on a line may well be a row, a count, or part of a title.


def are_mostly_cells(characters: str, alphabets: Iterable[str], least: int) -> bool:
    """Whether there are at least so many characters, and most are symbols of one alphabet, as in a board with typos."""
    lowered = characters.lower()
    counts = (sum(map(lowered.count, {*symbols.lower()})) for symbols in alphabets)
    return len(lowered) >= least and any(cells >= MOSTLY * len(lowered) for cells in counts)


def row_or_board_error(cells: int) -> UnclearSizeError:
    side = isqrt(cells)
    return UnclearSizeError(f"{cells} cells could be a row or a flat {side}x{side} board: {SIZE_FLAG}")


def check_first_board(value: object, parsed: Parsed) -> None:
    """Refuse a board of unclear shape, if neither the game nor an earlier board gives a size."""
    check_blank_edges(value if isinstance(value, str) else "\n".join(parsed.lines), parsed.rows)
    items = [] if isinstance(value, str | bytes) else [line.strip() for line in parsed.lines if line.strip()]
    if is_row_or_board(parsed.cells) and len(items) == parsed.cells:
        raise UnclearSizeError(f"{parsed.cells} single cells could be a column or a flat board: {SIZE_FLAG}")
    if is_row_or_board(parsed.cells) and len(items) == 1 and not items[0].endswith(("/", "|")):
        raise row_or_board_error(parsed.cells)


def check_blank_lines(parsed: Parsed) -> None:
    """Refuse lines that may be several boards of unknown size. A board that is double-spaced throughout is one."""
    numbers = [number for number, line in enumerate(parsed.lines) if line.strip()]
    distances = {below - above for above, below in pairwise(numbers)}
    if len(distances) > 1 or (distances - {1} and may_be_flat_boards(parsed.size)):
        raise UnclearSizeError(f"a blank line may end a board here: give one board at a time, or {SIZE_FLAG}")


def may_be_flat_boards(size: Size) -> bool:
    """Whether each row of a grid could be a whole flat board. A grid that is square is taken to be one board."""
    return size[0] != size[1] and is_row_or_board(size[1])


def may_be_many_boards(size: Size) -> bool:
    """Whether a list of this size is too doubtful to be the only board of a file. It may be a dump of flat boards."""
    return size[1] >= MANY_CELLS and (size[0] != size[1] or is_row_or_board(size[1]))


def check_blank_edges(text: str, rows: Sequence[str]) -> None:
    """Refuse a board of unknown size that may be a drawing whose off cells were left blank.

    Spreadsheets often leave off cells empty. Those at an edge would be lost, and the size would be wrong.
    """
    if _has_off(rows) or "[" in text:
        return
    if _is_drawn_with_spaces(text[:MAX_EXAMINED]):
        raise UnclearSizeError(
            f"this board is indented unevenly and has no cell that is off: if a space means off, write `.` for it; "
            f"if not, {SIZE_FLAG}"
        )
    has_empty_edge = re.search(r"""(?m)(?:^|[/|])[ "']*[,;\t]|[,;\t][ "']*(?:\r?$|[/|])""", text[:MAX_EXAMINED])
    if has_empty_edge and not re.search(r"""[^\s,;"'/|] *[^\s,;"'/|]""", text):  # and each cell is a field
        raise UnclearSizeError(
            f"this board has empty fields at its edges and no cell that is off: if empty means off, fill those fields "
            f"in; if not, {SIZE_FLAG}"
        )


def _is_drawn_with_spaces(text: str) -> bool:
    """Whether a text has only the signs of a drawing, and has uneven indents, a row of spaces, or one padded sign."""
    if not text or text.lower().strip("x*o+ \r\n"):
        return False
    lines = text.splitlines()
    indents = {len(line) - len(line.lstrip()) for line in lines if line.strip()}
    has_row_of_spaces = " " * max(map(len, lines)) in lines
    return len(indents) > 1 or has_row_of_spaces or (len(text.strip()) == 1 and " " in text)


def check_underscores(rows: Sequence[str], alphabets: Alphabets, game_holes: int) -> None:
    """Refuse a drawing in which `_` may mean off, and not a hole. Call it only if no symbols were named."""
    if is_drawn_without_off(rows, alphabets) and pack_rows(rows)[1] & ~game_holes:
        off, on = tuple(alphabets[0])
        raise BoardError(
            f"this board has `{HOLE}` but no cell that is off: if `{HOLE}` means off, write `{off}` for it, and if it "
            "is a hole, write the board in digits"
        ).suggest(f"or give --symbols '{HOLE}{on}' for off, or --symbols '{off}{on}' for a hole")


def is_drawn_without_off(rows: Sequence[str], alphabets: Alphabets) -> bool:
    """Whether a board is in signs such as `x`, and shows none for off. flipfast itself writes only digits and `wb`."""
    return not alphabets[0].isalnum() and not _has_off(rows)


def _has_off(rows: Sequence[str]) -> bool:
    return any("0" in row for row in rows)
