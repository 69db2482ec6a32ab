"""Detects the format of a text file: plain boards, CSV, JSON Lines or a JSON document."""

from typing import TYPE_CHECKING, Literal

from ..errors import LimitError
from ..files.formats import field_key
from ..files.stream import Position, Stream
from ..packing import DIGITS
from ..parsing.boards import AS_FLAT_BOARDS, holds_a_board
from .options import ReadOptions
from .text.cursor import MAX_TITLE, Cursor, Line
from .text.preamble import Preamble

if TYPE_CHECKING:
    from .tables.rows import TableParser

MAX_HEADER_LINES = 16


class TableStart:
    """The format of a table, and the place at which it starts."""

    def __init__(self, format: Literal["csv", "tsv", "json", "jsonl"], start: Position, delimiter: str = "") -> None:
        self.format, self.start, self.delimiter = format, start, delimiter

    def parser(self, stream: Stream, options: ReadOptions) -> "TableParser":
        if self.delimiter:
            from .csv.parser import CsvParser

            return CsvParser(stream, options, self.delimiter)
        if self.format == "jsonl":
            from .json.lines import JsonLines

            return JsonLines(stream, options)
        from .json.document import JsonDocument

        return JsonDocument(stream, options)


def detect(cursor: Cursor, options: ReadOptions) -> tuple[Preamble, TableStart | None]:
    """Read up to the first board, or to the start of a table. Return what stood above it, and the table if any."""
    stream, preamble, table = cursor.stream, Preamble(), None
    while isinstance(line := _take(cursor, options), Line):
        stream.hold = line.offset  # A table's reader starts again from here.
        if table := _table_at(line, cursor, options):
            break
        if not line.is_comment and not preamble.take(line, cursor, options):
            break
        if not cursor.ahead:
            stream.hold = None
    else:
        table = line
    stream.hold = None
    if table:
        stream.go_to(table.start)
    return preamble, table


def _take(cursor: Cursor, options: ReadOptions) -> Line | TableStart | None:
    """Return the next line. A JSON document on one huge line is recognized by its start, so it is not held twice."""
    try:
        return cursor.take(with_comments=True, limit=MAX_TITLE)
    except LimitError:
        from .json.detect import starts_a_document

        stream = cursor.stream
        head = stream.data[stream.at : stream.at + MAX_TITLE].decode("utf-8-sig", "replace")
        if starts_a_document(head, options):
            return TableStart("json", stream.position)
    try:
        return cursor.take()
    except LimitError as error:
        raise error.suggest(AS_FLAT_BOARDS if head.startswith("[") and not options.game.size else "") from None


def _table_at(line: Line, cursor: Cursor, options: ReadOptions) -> TableStart | None:
    """Return the table that starts on this line, if one does."""
    text = line.text.strip()
    is_code = text.startswith("{") and text[1:].lstrip()[:1] in (*DIGITS, "{")  # a C array, which fails as text
    if text.startswith(("{", "[")) and not is_code:
        from .json.detect import is_document

        if is_document(text, bool(line.joined), cursor.peek_text, options):
            return TableStart("json", line.position)
        if text.startswith("{"):
            return TableStart("jsonl", line.position)
    delimiter = _header_delimiter(line, cursor, options) if len(text) <= MAX_TITLE else ""
    return TableStart("tsv" if delimiter == "\t" else "csv", line.position, delimiter) if delimiter else None


def _header_delimiter(line: Line, cursor: Cursor, options: ReadOptions) -> str:
    """Return the delimiter with which a line is a CSV header, or "" if it is not one."""
    field, text = field_key(options.board_field), line.text.strip()
    if text.count('"') % 2 and not line.is_comment:
        text = _with_quoted_lines(line, cursor)
    if field not in text.casefold() or (options.names and text.casefold() == field and not options.column):
        return ""
    from .csv.rows import header_delimiter, split

    delimiter = header_delimiter(text, field)
    if not (delimiter and line.is_comment):
        return delimiter
    # A line such as `# of moves,board` is a header only if a row of it follows.
    names, values = list(map(field_key, split(text, delimiter))), split(cursor.peek_text(), delimiter)
    is_header = len(names) == len(values) > 1 and holds_a_board(values[names.index(field)], options.alphabets)
    return delimiter if is_header else ""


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
