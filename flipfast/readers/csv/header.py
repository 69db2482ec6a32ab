"""Tells what a row of CSV is, given the header above it: a record, a comment, another header, or a damaged row."""

from enum import Enum

from ...errors import BoardError, plural
from ...files.formats import field_key
from ...files.stream import Stream
from ...parsing.boards import has_own_rules, holds_a_board, is_row_or_board, try_line
from ...parsing.symbols import MARKS, PADDING
from ..fields import required_index
from ..options import ANSWERS, RULE_OF_FIELD, ReadOptions
from ..text.cursor import Line, is_fence
from ..text.titles import is_mostly_cells, is_spoiled
from .rows import CsvRow

CR_CR_LF = b"\r\r\n"  # Python's `csv` can end a row with this on Windows. It is not a blank line.
USUAL_FIELDS = ("id", "index", "name", "title", "level", "label", "par", *RULE_OF_FIELD, *ANSWERS)


class Role(Enum):
    """What a row below a header is."""

    RECORD = "a row with a board's field"
    SKIPPED = "an empty row, a comment or a code fence"
    HEADER = "the header of a joined table"
    MISSHAPEN = "a row with too few fields or too many"
    JOINS_ROWS = "several rows that ditto marks have made into one"


class Header:
    """The header of a table. `board` is the place of the board's field."""

    def __init__(self, row: CsvRow, delimiter: str, options: ReadOptions) -> None:
        if _has_a_board(row.fields, options):
            raise BoardError("this header holds a board: if it is a row, put a header above it", line=row.line)
        board = required_index(row.fields, options.board_field, line=row.line)
        self.fields, self.keys, self.width, self.board = row.fields, _keys(row.fields), len(row.fields), board
        self._board_key = field_key(row.fields[board])
        self._delimiter, self._options, self._alphabets = delimiter, options, options.alphabets

    def role_of(self, fields: list[str], lines: list[str]) -> Role:
        """Decide what a row is, from its fields and the lines that it came from."""
        if self._is_next_header(fields):
            return Role.HEADER
        if self._is_skipped(fields, lines[0]):
            return Role.SKIPPED
        if len(lines) > 1 and self._joins_rows(fields, lines):
            return Role.JOINS_ROWS
        return Role.MISSHAPEN if len(fields) != self.width and self._is_misshapen(fields) else Role.RECORD

    def values_of(self, row: CsvRow) -> list[str]:
        """Return a row's fields, with any empty ones that it leaves off its end."""
        return [*row.fields, *[""] * (self.width - len(row.fields))]

    def error_for(self, row: CsvRow, role: Role) -> BoardError:
        """Say what is wrong with a row that is MISSHAPEN, or that JOINS_ROWS."""
        if role is Role.MISSHAPEN:
            cause = f"this row has {plural(len(row.fields), 'field')}, but the header has {self.width}"
        else:
            cause = f"a quote here is closed on line {row.line + len(row.lines) - 1}, which joins lines that look like "
            cause += "rows: if those are ditto marks, write the values out"
        return BoardError(cause, line=row.line)

    def may_be_null(self, row: CsvRow, stream: Stream) -> bool:
        """Whether the row just read is a blank line in a table of one column, which is how Polars writes a null."""
        return self.width == 1 and not row.fields and not stream.data.endswith(CR_CR_LF, 0, stream.at)

    def _is_next_header(self, fields: list[str]) -> bool:
        """Whether a row is the header of a joined table. If it could also be a damaged row, it is not."""
        if self._board_key not in "".join(fields).casefold():
            return False
        names, before = _keys(fields), self.keys
        if names == before or _has_a_board(fields, self._options):
            return names == before
        # Every field of a header is a word, but pandas leaves the first one empty.
        words = names if names[:1] != [""] else names[1:]
        if self._board_key not in names or not all(any(map(str.isalpha, word)) for word in words):
            return False
        if self.board < len(fields) and self._may_be_a_board(fields[self.board]):
            return False
        others = set(names) - {self._board_key}
        if not others:
            return self.board == 0
        return len(names) > len(before) or not others.isdisjoint([*before, *USUAL_FIELDS])

    def _may_be_a_board(self, field: str) -> bool:
        line, alphabets = Line(field, 0, 0, False), self._alphabets
        has_cells = bool(line.parsed(alphabets)) or is_mostly_cells(line, alphabets)
        return has_cells or has_own_rules(field) or is_spoiled(field)

    def _is_skipped(self, fields: list[str], line: str) -> bool:
        if _used(fields) == 0:  # in a table of one column, `""` is how an empty field is written
            return not (self.width == 1 and fields == [""] and '"' in line)
        return self._is_comment(fields) or (len(fields) == 1 and is_fence(fields[0], self._alphabets))

    def _is_comment(self, fields: list[str]) -> bool:
        board = self.board
        if not fields[0].startswith("# ") or (board == 0 and "#" in self._alphabets[0]):
            return False
        if len(fields) > 1 and board > 0 and fields[0][2:].strip().isdigit():  # a row that is named like `# 1`
            return False
        if _used(fields) == 1:
            return True
        if len(fields) == self.width:
            return False
        return board >= len(fields) or not is_mostly_cells(Line(fields[board], 0, 0, False), self._alphabets)

    def _is_misshapen(self, fields: list[str]) -> bool:
        """Whether a row has too few fields or too many. Empty ones may be left off its end, or added there."""
        board, width = self.board, self.width
        if len(fields) >= width:
            return _used(fields) > width
        # A field that is lost on the left would bring in the board to the right.
        return len(fields) <= board or (board > 0 and _alike(fields[board - 1], fields[board]))

    def _joins_rows(self, fields: list[str], lines: list[str]) -> bool:
        """Whether two ditto marks in a column have been read as one quoted field, which swallows rows."""
        board, alphabets = self.board, self._alphabets
        if min(lines[-1].count(self._delimiter), lines[0].count(self._delimiter)) < max(board, 1):
            return False
        text = fields[board] if board < len(fields) else ""
        # If all the line breaks are inside a valid board, they are those of its rows.
        if text.count("\n") == len(lines) - 1 and holds_a_board(" ".join(text.split()), alphabets):
            return False
        first, last = (line.rstrip("\r\n").split(self._delimiter) for line in (lines[0], lines[-1]))
        has_two_marks = any(one.strip() == other.strip() == '"' for one, other in zip(first, last, strict=False))
        return has_two_marks or all(holds_a_board(each[board], alphabets) for each in (first, last))


def _has_a_board(fields: list[str], options: ReadOptions) -> bool:
    """Whether any field is a valid board. With no size, a short word such as `1000` is taken for a name."""
    size, boards = options.game.size, filter(None, (try_line(field, options.alphabets) for field in fields))
    return any(map(has_own_rules, fields)) or any(
        each.cells >= 4 and (each.fills(size) if size else len(each.rows) > 1 or is_row_or_board(each.cells))
        for each in boards
    )


def _keys(header: list[str]) -> list[str]:
    return [field_key(field) for field in header[: _used(header)]]


def _used(fields: list[str]) -> int:
    """Count a row's fields, leaving out the empty ones at its end."""
    used = len(fields)
    while used and not fields[used - 1].strip(PADDING + "\x1a"):
        used -= 1
    return used


def _alike(one: str, other: str) -> bool:
    """Whether two fields could be boards of one size."""
    return len(one) == len(other) and len({*(one + other).lower()} - {*MARKS}) <= 2
