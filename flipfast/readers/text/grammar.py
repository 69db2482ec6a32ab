"""The grammar of text files: parses the next board from lines. The scanner only repeats what this has accepted."""

from collections.abc import Iterator
from contextlib import suppress

from ...core.batch import Batch, Damaged
from ...core.puzzle import puzzle_of
from ...errors import BoardError, FlipfastError, LimitError, LostRowError, UnclearSizeError, plural
from ...game import check_size, size_hint
from ...packing import HOLE, Size, pack_rows, size_text
from ...parsing.boards import AS_FLAT_BOARDS, SIZE_FLAG, Form, Parsed, has_own_rules, parse_line
from ...parsing.doubts import check_blank_edges, may_be_many_boards
from ...parsing.symbols import fitting
from ..batches import ParsedRecord
from ..layout import Layout, compile_layout
from ..options import ReadOptions
from ..records import LATER_SHIFTED, RecordParser
from .counts import SHIFTED, is_next_count, number_hint
from .cursor import Cursor, Line, Mark, State
from .tidy import bare_name, layout_specs

ABSURD_SIDE = 10**6  # A line `R C` with a larger number is not a damaged row, so it is refused as a size.


class Draft:
    """A record that is being read. It is `repeatable` if the same bytes with other cells would be read the same way."""

    __slots__ = ("error", "first", "lacks_rows", "name", "name_line", "repeatable", "rows")

    def __init__(self, first: Line) -> None:
        self.first = first  # the line on which its board starts, once that is known
        self.rows: list[Line] = []
        self.name: str | None = None
        self.name_line: Line | None = None
        self.error: BoardError | None = None
        self.lacks_rows = False
        self.repeatable = True


class Grammar(RecordParser):
    """Parses boards in plain text. With `lone_sizes`, a line `N` above rows of N cells is a size line."""

    long_match = 1 << 18

    def __init__(self, cursor: Cursor, options: ReadOptions, lone_sizes: bool) -> None:
        self.stream, self._cursor, self._options = cursor.stream, cursor, options
        self._lone_sizes, self._looks_for_spare_rows = lone_sizes, options.keep_going
        self._before = cursor.mark()
        self.draft: Draft | None = None  # of the last record
        self._entry: ParsedRecord | None = None

    def state(self) -> State:
        return self._cursor.state()

    def mark(self) -> Mark:
        self.stream.skip_half_crlf()
        self._before = self._cursor.mark()
        return self._before

    def rewind(self, mark: Mark) -> None:
        self._cursor.rewind(mark)

    def layouts(self) -> Iterator[Layout]:
        state, entry, draft = self.state(), self._entry, self.draft
        if not (entry and draft and draft.repeatable) or state != self._before.state or state.ahead:
            return
        start = self._before.position
        for spec in layout_specs(self.stream, start, entry.puzzle, state.known, draft.rows, draft.name_line):
            if layout := compile_layout(spec, state, self._options.kernel):
                yield layout

    def read_middle_tier(self, stop: int) -> Iterator[Batch]:
        from .untidy import read_untidy

        example = self.draft.first.text if self.draft else ""
        return read_untidy(self._cursor, self._options, example, self.boards, stop)

    def next_record(self) -> ParsedRecord | Damaged | None:
        """Parse the next board. Damage raises an error, or under --keep-going returns a Damaged record."""
        cursor, names = self._cursor, self._options.names
        line = cursor.take()
        while line and is_next_count(line, cursor, self.boards) and not self._continues_lone_sizes(line):
            cursor.last_count = line.as_count(self.boards)
            line = cursor.take()
        if line is None or cursor.is_end_mark(line) or (names and cursor.is_closing_end(line)):
            return None
        self.draft = draft = Draft(line)
        self._entry = None
        try:
            if names:
                line = self._past_size_line(line, draft, before_name=True)
                line = line and self._past_name(line, draft)
            if line and has_own_rules(line.text):
                self._entry = self._read_own_rules(line, draft)
            elif line and (line := self._past_size_line(line, draft, before_name=False)):
                self._entry = self._read_board(line, draft)
        except FlipfastError as error:
            raise error.at(None, draft.first.number) from None
        if draft.error is None:
            return self._entry
        from .recovery import is_one_board

        if not is_one_board(draft.rows or [draft.first], cursor.known.size):
            draft.error.cause += f"; {LATER_SHIFTED}"
        return Damaged(draft.error, draft.first.number, draft.name)

    def _damage(self, draft: Draft, error: BoardError, line: Line) -> None:
        """Raise an error, or under --keep-going keep the record's first error."""
        line.place(error)
        if not self._options.keep_going:
            raise error
        draft.lacks_rows |= isinstance(error, LostRowError)
        draft.error = draft.error or error

    def _past_size_line(self, line: Line, draft: Draft, before_name: bool) -> Line | None:
        """If `line` is a size line, adopt its size and return the next line. Otherwise return `line`."""
        cursor, game = self._cursor, self._options.game
        size = self._stated_size(line, draft, before_name) or (None if before_name else self._lone_size(line))
        if size is None:
            return line
        check_size(game, size)
        cursor.note_size_line(line, size)
        below = cursor.take()
        if below is None:
            self._damage(draft, BoardError(f"no {size_text(size)} board follows this size line"), line)
        return below

    def _stated_size(self, line: Line, draft: Draft, before_name: bool) -> Size | None:
        """Read a line `R C` as a size, unless it is a row or a name."""
        cursor, size = self._cursor, line.size()
        if size and self._options.game.states > 2 and not before_name and cursor.is_row(line):
            return size if self._is_size_and_not_row(size) else None
        if size is None or (self._options.game.size and cursor.is_row(line)):
            return None
        if before_name:
            below = cursor.peek()
            is_size = below is not None and not (cursor.fits(below, size) or cursor.is_row(below) or below.size())
        else:
            from .recovery import is_size_line

            is_size = is_size_line(line, size, cursor)
            if max(size) > ABSURD_SIDE and not cursor.is_row(line):
                check_size(self._options.game, size)
        draft.repeatable &= is_size
        return size if is_size else None

    def _is_size_and_not_row(self, size: Size) -> bool:
        """Decide from the next line whether `1 2` is a size. With more states, it could be two cells."""
        cursor, stated = self._cursor, self._options.game.size
        below = cursor.peek()
        if below is None or not cursor.fits(below, size) or stated not in (None, size):
            return False
        if not cursor.is_row(below) or len(below.words()) != 2:
            return True
        if not stated:
            raise UnclearSizeError(f"this could be a size line or a row of two cells: {SIZE_FLAG}")
        return False

    def _lone_size(self, line: Line) -> Size | None:
        """Read a line `N` as the side of a square, if a row or a board of that size follows."""
        cursor, size = self._cursor, line.size(sides=1) if self._lone_sizes else None
        if size is None:
            return None
        as_cells, known_size = cursor.parsed(line), cursor.known.size
        if as_cells and known_size and as_cells.fills(known_size):
            return None
        if as_cells and size == (1, 1) and (not known_size or known_size[1] == 1):
            return None
        below = cursor.parsed(cursor.peek())
        return size if below and below.size in (size, (1, size[1])) else None

    def _continues_lone_sizes(self, line: Line) -> bool:
        """Whether a line `N` is one more size line in a file that has such lines, and so is not a count."""
        return self._cursor.known.size_line_numbers == 1 and self._lone_size(line) is not None

    def _past_name(self, line: Line, draft: Draft) -> Line | None:
        """Take `line` as the board's name, and return the line after it."""
        cursor = self._cursor
        if self._is_row_and_not_name(line):
            self._damage(draft, LostRowError(f"expected a name above this row (--names); {SHIFTED}"), line)
            return line
        draft.name, draft.name_line = bare_name(line.text), line
        below = cursor.take()
        while below and below.text == line.text and not (below.after_blank or cursor.is_row(below) or below.size()):
            self._damage(draft, BoardError("this name is repeated"), below)
            below = cursor.take()
        if below is None:
            self._damage(draft, BoardError("no board follows this name"), line)
        return below

    def _is_row_and_not_name(self, line: Line) -> bool:
        """Whether a line is a row, and so cannot be a name. Lines such as `1_1` and `1.0` are names."""
        cursor, known = self._cursor, self._cursor.known
        if line.is_list_of_lists():
            return True
        if not cursor.is_row(line) or not fitting(line.text, known.alphabets):
            return False
        parsed = parse_line(line.text, known.alphabets)
        if any(HOLE in row for row in parsed.rows):
            return False
        # With no size, `1` may yet be a name.
        return bool(known.size) or parsed.form is not Form.FLAT or cursor.fits(cursor.peek(), parsed.size)

    def _read_own_rules(self, line: Line, draft: Draft) -> ParsedRecord | None:
        from .own_rules import parse_own_rules

        draft.first, draft.repeatable = line, False
        try:
            puzzle, board = parse_own_rules(line.text, self._options.game)
        except BoardError as error:
            self._damage(draft, error, line)
            return None
        self._cursor.on_one_line = True
        return ParsedRecord(puzzle, board, line.number, draft.name)

    def _read_board(self, line: Line, draft: Draft) -> ParsedRecord | None:
        cursor, known = self._cursor, self._cursor.known
        draft.first, draft.rows = line, [line]
        if line.passed_limit:
            error = LimitError(f"this list has more than {line.passed_limit}, which is too much for one board")
            raise error.suggest(size_hint(known.game) if known.game.size else AS_FLAT_BOARDS)
        if not known.game.size and len(words := line.words()) == 2 and words[0].isdigit():
            draft.repeatable = False  # with other cells, this could be a size line
        try:
            parsed = parse_line(line.text, known.alphabets)
            size = known.size_of(parsed)
        except BoardError as error:
            self._pass_damaged_board(line, draft, error)
            return None
        if not known.size:
            self._check_only_list(parsed, draft)
        cursor.note_symbols(parsed)
        cursor.on_one_line = parsed.fills(size)
        rows = list(parsed.rows)
        if not cursor.on_one_line:
            self._read_rows(rows, size, draft)
        if draft.error:
            return None
        if not known.first and not any("0" in row for row in rows):
            self._check_blanks_as_cells(rows, draft.rows, has_size=bool(known.size))
        cursor.note_board(size, rows)
        board, holes = pack_rows(rows, known.game.states)
        return ParsedRecord(puzzle_of(known.game, size, holes), board, line.number, draft.name)

    def _check_only_list(self, parsed: Parsed, draft: Draft) -> None:
        """Refuse a first list that may hold flat boards, unless a name, a count of 1 or a second board settles it."""
        count = self._cursor.last_count
        is_one_board = draft.name is not None or self.boards > 0 or (count is not None and count.promised == 1)
        is_doubtful = parsed.form is Form.LISTED and may_be_many_boards(parsed.size)
        if is_doubtful and not is_one_board and self._cursor.peek() is None:
            cause = f"this list could be one {size_text(parsed.size)} board or {plural(parsed.size[0], 'flat board')}"
            raise UnclearSizeError(f"{cause}: {SIZE_FLAG}")

    def _check_blanks_as_cells(self, rows: list[str], lines: list[Line], has_size: bool) -> None:
        """Refuse a first board with no off cell, if it may be a drawing that leaves those blank."""
        if not has_size:
            check_blank_edges("\n".join([line.text for line in lines]), rows)
        inside = [line.empty_row for line in lines[1:] if line.empty_row]
        if inside and lines[0].has_fields():
            raise UnclearSizeError(
                "this row of empty fields stands in a board with no cell that is off: if empty means off, fill the "
                "fields in; if not, remove the row",
                line=inside[0],
            )

    def _pass_damaged_board(self, line: Line, draft: Draft, error: BoardError) -> None:
        """Report a board whose first line is bad, and skip the rest of its rows."""
        from .recovery import is_a_name, is_markdown_table, joined_hint, size_begun_by

        cursor, names, known = self._cursor, self._options.names, self._cursor.known
        if is_markdown_table(line.text):
            error = BoardError("this looks like a Markdown table").suggest("write the rows without bars, or use CSV")
        elif isinstance(error, UnclearSizeError) and not known.first:  # no board can be read until that is settled
            raise error
        else:  # In the first board, other rules are more likely than files that were joined.
            hint = joined_hint(line, known.size, error) or ("" if names else self._names_hint(line, error))
            error.suggest(hint, is_more_likely=self.boards > 0)
        self._damage(draft, error, line)
        if names and known.size and is_a_name(line, known.size, cursor):
            cursor.put_back([line])
        elif size := size_begun_by(line, cursor):
            self._read_rows([""], size, draft)

    def _names_hint(self, line: Line, error: BoardError) -> str:
        """Return the hint for a line that may be a board's name."""
        is_words = error.column and line.is_prose() and {*"[/|"}.isdisjoint(line.text)
        return "if this is a board's name, use --names" if is_words else number_hint(line, self._cursor, self.boards)

    def _read_rows(self, rows: list[str], size: Size, draft: Draft) -> None:
        """Read the remaining rows of a board, and append them to `rows`."""
        cursor, lines = self._cursor, draft.rows
        while len(lines) < size[0]:
            line = cursor.take()
            row = self._next_row(line, size, draft) if line else None
            if line is None or row is None:
                what = "another board starts" if line else "the file ends"
                self._damage(draft, self._cut_short(len(lines), size, what), lines[-1])
                cursor.put_back([line] if line else [])
                return
            lines.append(line)
            rows.append(row)
        self._check_blank_lines(size, draft)

    def _next_row(self, line: Line, size: Size, draft: Draft) -> str | None:
        """Return the digits of a board's next row, "" if it is damaged, or None if another board starts here."""
        cursor = self._cursor
        try:
            parsed = parse_line(line.text, cursor.known.alphabets)
            if parsed.form is Form.FLAT and len(parsed.rows[0]) == size[1]:
                cursor.note_symbols(parsed)
                return parsed.rows[0]
            if parsed.fills(size):
                return None
            found = parsed.size[1] if parsed.form is Form.FLAT else f"{size_text(parsed.size)} cells"
            raise BoardError(f"expected a row of {plural(size[1], 'cell')}, found {found}")
        except BoardError as error:
            from .recovery import begins_a_board, joined_hint

            error.suggest(joined_hint(line, size, error), is_more_likely=True)
            self._damage(draft, error, line)
            if not (cursor.known.size or error.column):
                raise  # with no size to go by, either width could be the right one
            return None if begins_a_board(line, size, cursor, self._options.names) else ""

    def _check_blank_lines(self, size: Size, draft: Draft) -> None:
        """Use the blank lines around a board to detect a lost or doubled row."""
        cursor, lines, height = self._cursor, draft.rows, size[0]
        resumed = [at for at in range(1, height) if lines[at].after_blank]
        if resumed and len(resumed) < height - 1 and not cursor.known.size:
            cause = f"a blank line stands inside the first board: {SIZE_FLAG}"
            raise UnclearSizeError(cause, line=lines[resumed[0]].number)
        if resumed and cursor.rows_ahead(1, False):
            at = resumed[-1]
            self._damage(draft, self._cut_short(at, size, "a blank line comes"), lines[at - 1])
            cursor.put_back(lines[at:])
            del lines[at:]
        elif self._looks_for_spare_rows:
            from .recovery import count_spare_rows

            spare = count_spare_rows(lines[0], height, cursor, self._options.names)
            if spare and self._next_board_lacks_rows(size):
                for _ in range(spare):
                    cursor.take()
                self._damage(draft, BoardError(f"this board has {height + spare} rows, not {height}"), lines[0])

    def _next_board_lacks_rows(self, size: Size) -> bool:
        """Try the next record, and go back. If it has all its rows, even with a typo, they are not spare ones."""
        trial = Grammar(self._cursor, self._options, self._lone_sizes)
        trial._looks_for_spare_rows = False
        with self._cursor.trial(), suppress(FlipfastError):
            self._cursor.note_board(size)
            trial.next_record()
        if trial.draft is None:
            return False
        # The count line of a joined file may have been taken for one of its rows.
        has_a_count = any(is_next_count(row, self._cursor, self.boards + 1) for row in trial.draft.rows)
        return trial.draft.lacks_rows or has_a_count

    def _cut_short(self, rows: int, size: Size, what: str) -> BoardError:
        error = LostRowError(f"{what} after {plural(rows, 'row')} of a {size_text(size)} board; {SHIFTED}")
        return error.suggest("" if self._cursor.known.stated else f"if the boards are not square, {SIZE_FLAG}")
