"""The text grammar: the next board, from lines. The fast lane only repeats what this has accepted."""

from __future__ import annotations

from ..errors import BoardError, FlipfastError, plural
from ..game import check_size
from ..notation import PADDING, RUN, alphabet, size_text, spell, to_bits
from . import recovery
from .lines import BLANK
from .model import check_name
from .shapes import SIZE_FLAG, Shapes, is_whole

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ..notation import Size
    from .lines import Line, Lines
    from .model import Reading

SHIFTED = "if a row was lost or doubled above, earlier answers may be shifted"


class Entry:
    """One board as read. It is `repeatable` if the same bytes with other cells would be read the same way."""

    __slots__ = ("bits", "error", "first_row", "name", "name_line", "repeatable", "size")

    def __init__(self, first: Line) -> None:
        self.first_row, self.bits, self.name_line, self.repeatable = first, 0, 0, True
        self.size: Size = (0, 0)
        self.name: str | None = None
        self.error: BoardError | None = None


class Grammar:
    def __init__(self, lines: Lines, reading: Reading) -> None:
        self.lines, self.reading, self.shapes = lines, reading, Shapes(reading.game, reading.pairs)
        self.left_over_hint = ""
        self.one_line = False  # whether the last board stood on one line

    @property
    def state(self) -> tuple[Any, ...]:
        """All that the reading of the next board depends on, apart from the bytes."""
        shapes, lines = self.shapes, self.lines
        return shapes.pairs, shapes.stated, shapes.first, self.one_line, lines.after_blank, lines.ahead[:]

    @state.setter
    def state(self, state: tuple[Any, ...]) -> None:
        shapes, lines = self.shapes, self.lines
        shapes.pairs, shapes.stated, shapes.first, self.one_line, lines.after_blank, lines.ahead = state

    def next_entry(self) -> Entry | None:
        """Read a board. Damage raises, or with --keep-going is stored in the entry."""
        line = self.lines.take()
        if line is None or (self.reading.names and self.is_last_word(line)):
            return None
        entry = Entry(line)
        try:
            line = self._past_size_line(line, entry, self.reading.names)
            if line and self.reading.names:
                line = self._past_name(line, entry)
            if line:
                self._read_board(line, entry)
        except FlipfastError as error:
            raise error.at(None, entry.first_row.number) from None
        return entry

    def is_row(self, line: Line | None) -> bool:
        """Whether a line is a valid row, or a whole board."""
        if line is None or (spelling := line.spelled(self.shapes.pairs)) is None:
            return False
        if self.shapes.size or spelling.form != RUN:
            return self.shapes.try_size(spelling) is not None
        return True

    def plain_names(self, names: list[str]) -> int:
        """How many of these lines, from the first, are names beyond doubt. The fast lane leaves the rest to us."""
        cells = alphabet(self.shapes.pairs[0])[0] + BLANK
        for at, name in enumerate(names):
            if not name.strip(cells) or not name.isprintable() or ("#" in name and name.lstrip(BLANK)[0] == "#"):
                return at
        return len(names)

    def _damage(self, entry: Entry, error: BoardError, line: Line) -> None:
        error.at(None, line.number)
        if not self.reading.keep_going:
            raise error
        entry.error = entry.error or error

    def is_last_word(self, line: Line) -> bool:
        return line.text.strip(PADDING).lower() == "end" and self.lines.peek() is None

    def _past_size_line(self, line: Line, entry: Entry, before_name: bool) -> Line | None:
        """If `line` is `R C`, and not cells or a name, take its size and return the line after it."""
        size = line.size()
        if size is None or (self.reading.game.size and self.is_row(line)):
            return line
        below = self.lines.peek()
        if before_name:
            is_size = below is not None and not self._fits(below, size) and not self.is_row(below) and not below.size()
        else:
            is_size = self._fits(below, size) or not line.spelled(self.shapes.pairs)
        if not is_size:
            entry.repeatable = False
            if max(size) > 10**6 and not before_name and not self.is_row(line):
                check_size(self.reading.game, size)
            return line
        check_size(self.reading.game, size)
        self.shapes.stated = size
        entry.repeatable &= before_name or not self.reading.names
        if below is None:
            self._damage(entry, BoardError(f"no {size_text(size)} board follows this size line"), line)
        return self.lines.take()

    def _fits(self, line: Line | None, size: Size) -> bool:
        spelling = line.spelled(self.shapes.pairs) if line else None
        return spelling is not None and (spelling.size[1] == size[1] or is_whole(spelling, size))

    def _past_name(self, line: Line, entry: Entry) -> Line | None:
        is_row = self.is_row(line)
        if is_row and not self.shapes.size:  # with no size, `1` may yet be a name
            spelling = spell(line.text, self.shapes.pairs)
            is_row = spelling.form != RUN or self._fits(self.lines.peek(), spelling.size)
        if is_row:
            self._damage(entry, BoardError(f"expected a name above this row (--names); {SHIFTED}"), line)
            return line
        try:
            entry.name, entry.name_line = check_name(line.text.strip()), line.number
        except BoardError as error:
            self._damage(entry, error, line)
        below = self.lines.take()
        if below is None:
            self._damage(entry, BoardError("no board follows this name"), line)
        return below and self._past_size_line(below, entry, False)

    def _read_board(self, line: Line, entry: Entry) -> None:
        shapes, entry.first_row = self.shapes, line
        if not self.reading.game.size and len(words := line.words()) == 2 and words[0].isdigit():
            entry.repeatable = False  # with other cells, this could be a size line
        try:
            spelling = spell(line.text, shapes.pairs)
            entry.size = shapes.size_of(spelling)
        except BoardError as error:
            if SIZE_FLAG in error.cause and not shapes.first:  # no board can be read until that is settled
                raise
            if error.column and line.is_prose() and not self.reading.names:
                error.cause += "; if this is a board's name, use --names"
            self._damage(entry, error, line)
            if self.reading.names and shapes.size and recovery.is_a_name(line, shapes.size, self):
                self.lines.put_back([line])
            elif size := recovery.size_begun_by(line, self):
                entry.size = size
                self._read_rows([line], [""], entry)
            return
        shapes.pairs, rows = spelling.pairs, spelling.rows
        self.one_line = is_whole(spelling, entry.size)
        if not self.one_line:
            self._read_rows([line], rows, entry)
        if not entry.error:
            shapes.accept(entry.size)
            entry.bits = to_bits(rows)

    def _read_rows(self, lines: list[Line], rows: list[str], entry: Entry) -> None:
        """Add the rest of a board's rows to its first."""
        while len(lines) < entry.size[0]:
            line = self.lines.take()
            try:
                row = self._row(line, entry.size) if line else None
            except BoardError as error:
                assert line
                self._damage(entry, error, line)
                if not (self.shapes.size or error.column):
                    raise  # with no size to go by, either width could be the right one
                row = None if recovery.begins_a_board(line, entry.size, self) else ""
            if line is None or row is None:
                what = "another board starts" if line else "the file ends"
                self._damage(entry, self._cut_short(len(lines), entry.size, what), lines[-1])
                self.lines.put_back([line] if line else [])
                return
            lines.append(line)
            rows.append(row)
        self._check_blank_lines(lines, entry)

    def _row(self, line: Line, size: Size) -> str | None:
        """The digits of a board's next row, or None if the line is a whole board instead."""
        spelling = spell(line.text, self.shapes.pairs)
        if spelling.form == RUN and len(spelling.rows[0]) == size[1]:
            self.shapes.pairs = spelling.pairs
            return spelling.rows[0]
        if is_whole(spelling, size):
            return None
        found = spelling.size[1] if spelling.form == RUN else f"{size_text(spelling.size)} cells"
        raise BoardError(f"expected a row of {plural(size[1], 'cell')}, found {found}")

    def rows_ahead(self, most: int, past_blanks: bool) -> int:
        """How many valid rows come next, up to `most`."""
        taken: list[Line] = []
        while len(taken) < most and self.is_row(self.lines.peek(past_blanks)) and (line := self.lines.take()):
            taken.append(line)
        self.lines.put_back(taken)
        return len(taken)

    def _check_blank_lines(self, lines: list[Line], entry: Entry) -> None:
        """Blank lines mean nothing, except that they show a lost or doubled row."""
        height = len(lines)
        resumed = [at for at in range(1, height) if lines[at].after_blank]
        if resumed and len(resumed) < height - 1 and not self.shapes.size:
            raise BoardError(f"a blank line stands inside the first board: {SIZE_FLAG}", line=lines[resumed[0]].number)
        if resumed and self.rows_ahead(1, False):
            at = resumed[-1]
            self._damage(entry, self._cut_short(at, entry.size, "a blank line comes"), lines[at - 1])
            self.lines.put_back(lines[at:])
        elif self.reading.keep_going and (spare := recovery.take_spare_rows(lines[0], height, self)):
            self._damage(entry, BoardError(f"this board has {height + spare} rows, not {height}"), lines[0])

    def _cut_short(self, rows: int, size: Size, what: str) -> BoardError:
        hint = self.left_over_hint + ("" if self.shapes.stated else f"; if the boards are not square, {SIZE_FLAG}")
        return BoardError(f"{what} after {plural(rows, 'row')} of a {size_text(size)} board; {SHIFTED}{hint}")
