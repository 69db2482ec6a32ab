"""Joins the lines of a list in brackets, as `print(array)`, `pprint` and `json.dump` write a board, into one line."""

import re
from contextlib import suppress

from ...errors import LimitError
from ...files.stream import MAX_LINE, Stream
from ...packing import Size
from ...parsing.boards import MAX_SIDE
from ...parsing.symbols import PADDING

MANY_ROWS = 256  # A list of the wrong size is still joined up to here, so that its error can give that size.
LONG_LIST = 1 << 17  # bytes. The rest of a longer list is read in large pieces, since it may have millions of lines.
_NO_PADDING = dict.fromkeys(map(ord, PADDING + "\n"))


def join_list(first: str, stream: Stream, size: Size | None) -> tuple[str, str]:
    """Read the rest of the list that `first` opens. Return its lines, and the limit at which it was cut, if any.

    A list that is never closed keeps only the lines that look like its own, so that it spoils no other board.
    """
    texts, kept, end, limit = [first], 1, stream.position, ""
    outline = first.translate(_NO_PADDING)  # Only its first two characters and its end matter.
    start, rows, lines_in_row = stream.offset, first.count("]"), 0
    most_rows = max(size[0], MANY_ROWS) if size else MAX_SIDE
    with stream.holding(stream.line_start), suppress(LimitError):
        while not _is_closed(outline) and (text := _next_lines(stream, outline, stream.offset - start)) is not None:
            marks = text.translate(_NO_PADDING)
            if _starts_another(marks, outline):
                break
            # A lone `[` may yet turn out to open the next board.
            is_own = marks not in ("", "[") and ("[" in marks or "]" in marks or _indent(text) > _indent(first))
            rows += marks.count("]")
            lines_in_row = 0 if "]" in marks else lines_in_row + 1 + text.count("\n")
            if passed := _passed_limit(rows, most_rows, lines_in_row, stream.offset - start):
                limit = passed if is_own else ""
                break
            texts.append(text)
            outline = outline[:2] + outline[2:][-1:] + marks
            if is_own:
                kept, end = len(texts), stream.position
        stream.go_to(end)
    return "\n".join(texts[:kept]), limit


def _next_lines(stream: Stream, outline: str, length: int) -> str | None:
    """Read a line of a list that has come to this length. If that is long, read all that is at hand before its end."""
    if length < LONG_LIST:
        return stream.line()
    if outline.startswith("[["):  # The first of the two brackets that end it may have been read already.
        closing = re.compile(rb"\][\s,]*\]").search(stream.data, stream.data.rfind(b"]", 0, stream.at))
    else:
        closing = re.compile(rb"\]").search(stream.data, stream.at)
    if lines := stream.take_lines(max(closing.start() - stream.at, 0) if closing else stream.unread()):
        return lines[:-1].decode(errors="surrogateescape")
    if not closing:  # The buffer holds the whole list, so it has to grow in few steps.
        stream.fill(min(length, MAX_LINE // 4))
    return stream.line()


def _passed_limit(rows: int, most_rows: int, lines_in_row: int, length: int) -> str:
    if rows > most_rows + 1:  # The list's own bracket is counted too.
        return f"{most_rows} rows"
    if lines_in_row > MAX_SIDE + 1:
        return f"{MAX_SIDE} items"
    return f"{MAX_LINE >> 20} MiB" if length > MAX_LINE else ""


def _is_closed(outline: str) -> bool:
    """Whether a list has ended. Counting the brackets would not do, as one of them may be the typo."""
    return ("]]" if outline.startswith("[[") else "]") in outline


def _starts_another(marks: str, outline: str) -> bool:
    """Whether a line starts something that cannot be a part of this board: a JSON object, or a list as deep as it."""
    if marks.startswith(("{", "[[")):
        return True
    is_between_rows = outline == "[" or (outline.startswith("[[") and not outline.endswith("["))
    return marks.startswith("[") and not is_between_rows


def _indent(text: str) -> int:
    return len(text) - len(text.lstrip())
