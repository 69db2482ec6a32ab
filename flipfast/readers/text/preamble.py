"""Reads what stands above the first board: titles and the count line."""

from ...errors import BoardError, LimitError, plural, quote
from ...files.stream import Stream
from ...game import size_hint
from ...parsing.boards import Form, has_own_rules
from ...parsing.symbols import PADDING
from ..options import ReadOptions
from .cursor import MAX_TITLE, Cursor, Line

MAX_COUNT_DIGITS = 18
MAX_LIKELY_DIGITS = 12  # No file has a million million boards, so a longer line of cells is never a count.
PATIENCE = 0.5  # seconds without input, after which a note explains the wait
NO_COUNT = "if it is not a count, say so with --count-line no"


class Preamble:
    """The titles and the count line that stand above the boards."""

    def __init__(self) -> None:
        self.count_line: Line | None = None
        self.count_is_doubtful = False  # It could also be cells.
        self.title: Line | None = None  # the last one
        self.titles = 0
        self.first_line: Line | None = None  # of the first board

    def take(self, line: Line, cursor: Cursor, options: ReadOptions) -> bool:
        """Take a count line or a title, or put back the first line of a board. Return whether more may follow."""
        if not self.count_line and self._may_be_the_count(line, cursor, options):
            self.count_line = line
            return not self.count_is_doubtful
        if _is_title(line, cursor, options):
            self.title = line
            self.titles += 1
            return True
        if options.count_line == "yes" and not self.count_line:
            cause = f"expected the number of boards (--count-line), found {quote(line.text.strip())}"
            raise BoardError(cause, line=line.number)
        cursor.put_back([line])
        return False

    def note_titles(self, source: str, options: ReadOptions) -> None:
        if self.title:
            more = f" and {plural(self.titles - 1, 'line')} above it" if self.titles > 1 else ""
            options.note(f"{source}:{self.title.number}: skipped the title {quote(self.title.text)}{more}")

    def _may_be_the_count(self, line: Line, cursor: Cursor, options: ReadOptions) -> bool:
        """Whether a line is the count of boards, or could be. In that case, `count_is_doubtful` is set."""
        words = line.numbers(1)
        if not words or options.count_line == "no":
            return False
        digits = len(words[0])
        if options.count_line == "auto":
            if options.names and _names_a_board(cursor, options):
                return False
            if not options.names and _could_be_cells(line, digits, cursor, options):
                self.count_is_doubtful = digits <= MAX_LIKELY_DIGITS
                return self.count_is_doubtful
        if digits > MAX_COUNT_DIGITS:
            cause = f"these {digits} digits are too many for a count, and are not a row or a board"
            raise LimitError(cause, line=line.number).suggest(size_hint(options.game))
        return True


def _could_be_cells(line: Line, digits: int, cursor: Cursor, options: ReadOptions) -> bool:
    own, size = cursor.parsed(line), cursor.known.game.size
    if own is None or not cursor.is_row(line):
        return False
    if size and digits > MAX_LIKELY_DIGITS:
        return True
    if size and own.fills(size) and not cursor.stream.unread():
        warn_if_waiting(line, cursor.stream, options, "the next line")
    if (below := cursor.peek()) is None:
        return bool(size) or digits > 1
    other = cursor.parsed(below)
    if other and not {*own.alphabets} & {*other.alphabets}:
        return False
    if size:
        return below.size() != size or cursor.is_row(below)
    return digits == (other.size[1] if other and other.form is Form.FLAT else len(below.text.strip(PADDING)))


def warn_if_waiting(count: Line, stream: Stream, options: ReadOptions, until: str) -> bool:
    """If no input arrives, tell whoever is typing why there is no answer yet. Return whether it warned."""
    if not stream.source.is_idle(PATIENCE):
        return False
    where = f"{stream.source.name}:{count.number}"
    options.note(f"{where}: this could be the number of boards, so the answers wait for {until}; {NO_COUNT}")
    return True


def _is_title(line: Line, cursor: Cursor, options: ReadOptions) -> bool:
    if len(line.text) > MAX_TITLE or cursor.parsed(line) or line.size() or line.numbers(1):
        return False
    if line.text.strip(PADDING).lower() == "sep=":  # Excel's hint, `sep=;`
        return True
    from .titles import is_damaged_board

    if not line.is_prose() or has_own_rules(line.text) or is_damaged_board(line, cursor):
        return False
    return not (options.names and _names_a_board(cursor, options))


def _names_a_board(cursor: Cursor, options: ReadOptions) -> bool:
    """Whether a board starts on the next line, even with a size line or a damaged row. This is for --names."""
    from .titles import is_mostly_cells, is_spoiled

    below = cursor.take()
    if below is None:
        return False
    second = cursor.peek()
    cursor.put_back([below])
    if cursor.is_row(below) and below.numbers(1) and not options.game.size:  # a row, or a count or a name?
        return second is not None and cursor.is_row(second) and len(second.words()[0]) == len(below.words()[0])
    if cursor.is_row(below) or (cursor.is_row(second) and below.size()) or has_own_rules(below.text):
        return True
    return is_mostly_cells(below, options.alphabets) or is_spoiled(below.text)
