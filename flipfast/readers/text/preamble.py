"""Reads what stands above the first board: titles, the count line, or the start of a table."""

from enum import Enum

from ...errors import BoardError, LimitError, plural, quote
from ...files.formats import field_key
from ...files.stream import Position, Stream
from ...game import size_hint
from ...packing import DIGITS
from ...parsing.boards import Form
from ...parsing.symbols import PADDING
from ..options import ReadOptions
from .cursor import Cursor, Line, has_own_rules

MAX_COUNT_DIGITS = 18
MAX_LIKELY_DIGITS = 12  # No file has a million million boards, so a longer line of cells is never a count.
MAX_TITLE = 1 << 20  # characters, in a header too
MAX_HEADER_LINES = 16
PATIENCE = 0.5  # seconds without input, after which a note explains the wait
NO_COUNT = "if it is not a count, say so with --count-line no"


class Kind(Enum):
    """The format of a text file."""

    TEXT = "text"
    CSV = "CSV"
    JSON_LINES = "JSON Lines"
    JSON = "a JSON document"


class Preamble:
    """What was found above the boards. Afterwards the cursor is at the first board, or the stream at the table."""

    def __init__(
        self,
        kind: Kind,
        delimiter: str,
        count_line: Line | None,
        count_is_doubtful: bool,
        title: Line | None,
        titles: int,
    ) -> None:
        self.kind = kind
        self.delimiter = delimiter
        self.count_line = count_line
        self.count_is_doubtful = count_is_doubtful  # it could also be cells
        self.title = title  # the last one
        self.titles = titles

    def note_titles(self, source: str, options: ReadOptions) -> None:
        if self.title:
            more = f" and {plural(self.titles - 1, 'line')} above it" if self.titles > 1 else ""
            options.note(f"{source}:{self.title.number}: skipped the title {quote(self.title.text)}{more}")


class _Table:
    def __init__(self, kind: Kind, start: Position, delimiter: str = "") -> None:
        self.kind, self.start, self.delimiter = kind, start, delimiter


def read_preamble(cursor: Cursor, options: ReadOptions) -> Preamble:
    stream, table = cursor.stream, None
    count, is_doubtful, title, titles = None, False, None, 0
    while not is_doubtful:
        if not cursor.ahead:
            stream.hold = None
        line = _take(cursor, options)
        if not isinstance(line, Line):
            table = line
            break
        stream.hold = line.offset  # a table's reader starts again from here
        if table := _table_at(line, cursor, options):
            break
        if line.is_comment:
            continue
        if not count and (is_count := _is_count(line, cursor, options)) is not False:
            count, is_doubtful = line, is_count is None
        elif _is_title(line, cursor, options):
            title, titles = line, titles + 1
        elif options.count_line == "yes" and not count:
            cause = f"expected the number of boards (--count-line), found {quote(line.text.strip())}"
            raise BoardError(cause, line=line.number)
        else:
            cursor.put_back([line])
            break
    stream.hold = None
    if table is None:
        return Preamble(Kind.TEXT, "", count, is_doubtful, title, titles)
    stream.go_to(table.start)
    return Preamble(table.kind, table.delimiter, count, False, title, titles)


def _take(cursor: Cursor, options: ReadOptions) -> Line | _Table | None:
    """Return the next line. A JSON document on one huge line is recognized by its start, so it is not held twice."""
    try:
        return cursor.take(with_comments=True, limit=MAX_TITLE)
    except LimitError:
        from ..syntax.json_values import starts_a_document

        stream = cursor.stream
        head = stream.data[stream.at : stream.at + MAX_TITLE].decode("utf-8-sig", "replace")
        if starts_a_document(head, options):
            return _Table(Kind.JSON, stream.position)
        return cursor.take()


def _table_at(line: Line, cursor: Cursor, options: ReadOptions) -> _Table | None:
    """Return the table that starts on this line, if one does."""
    text = line.text.strip()
    is_code = text.startswith("{") and text[1:].lstrip()[:1] in (*DIGITS, "{")  # a C array, which fails as text
    if text.startswith(("{", "[")) and not is_code:
        from ..syntax.json_values import is_document

        if is_document(text, lambda: below.text.strip() if (below := cursor.peek()) else None, options):
            return _Table(Kind.JSON, line.position)
        if text.startswith("{"):
            return _Table(Kind.JSON_LINES, line.position)
    delimiter = _header_delimiter(line, cursor, options) if len(text) <= MAX_TITLE else ""
    return _Table(Kind.CSV, line.position, delimiter) if delimiter else None


def _header_delimiter(line: Line, cursor: Cursor, options: ReadOptions) -> str:
    """Return the delimiter with which a line is a CSV header, or "" if it is not one."""
    field, text = field_key(options.board_field), line.text.strip()
    if text.count('"') % 2 and not line.is_comment:
        text = _with_quoted_lines(line, cursor)
    if field not in text.casefold() or (options.names and text.casefold() == field and not options.column):
        return ""
    from ..syntax.csv_rows import header_delimiter, is_header_of

    delimiter = header_delimiter(text, field)
    if delimiter and line.is_comment:  # such as `# of moves,board`: a header only if a row of it follows
        below = cursor.peek()
        return delimiter if below and is_header_of(text, below.text, delimiter, field, options.alphabets) else ""
    return delimiter


def _with_quoted_lines(line: Line, cursor: Cursor) -> str:
    """Join a line that leaves a quote open with the lines up to the one that closes it."""
    taken: list[Line] = []
    text = line.text
    while text.count('"') % 2 and len(taken) < MAX_HEADER_LINES and not cursor.is_row(cursor.peek()):
        if (below := cursor.take()) is None:
            break
        taken.append(below)
        text += "\n" + below.text
    cursor.put_back(taken)
    return line.text.strip() if text.count('"') % 2 else text


def _is_count(line: Line, cursor: Cursor, options: ReadOptions) -> bool | None:
    """Whether a line is the count of boards. Return None if it could be either a count or cells."""
    words = line.numbers(1)
    if not words or options.count_line == "no":
        return False
    digits = len(words[0])
    if options.count_line == "auto":
        if options.names and _names_a_board(cursor, options):
            return False
        if not options.names and _could_be_cells(line, digits, cursor, options):
            return None if digits <= MAX_LIKELY_DIGITS else False
    if digits > MAX_COUNT_DIGITS:
        cause = f"these {digits} digits are too many for a count, and are not a row or a board"
        raise LimitError(cause + size_hint(options.game), line=line.number)
    return True


def _could_be_cells(line: Line, digits: int, cursor: Cursor, options: ReadOptions) -> bool:
    own, is_sized = cursor.parsed(line), bool(cursor.known.game.size)
    if own is None or (is_sized and not cursor.is_row(line)):
        return False
    if is_sized and digits > MAX_LIKELY_DIGITS:
        return True
    size = cursor.known.game.size
    if size and own.fills(size) and not cursor.stream.unread():
        warn_if_waiting(line, cursor.stream, options, "the next line")
    if (below := cursor.peek()) is None:
        return is_sized or digits > 1
    other = cursor.parsed(below)
    if other and not {*own.alphabets} & {*other.alphabets}:
        return False
    if is_sized:
        return below.size() != cursor.known.game.size or cursor.is_row(below)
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

    if not line.is_prose() or has_own_rules(line.text) or is_damaged_board(line, options.alphabets, options.game.size):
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
