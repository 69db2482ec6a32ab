"""Joins the lines of a list in brackets, as `print(array)`, `pprint` and `json.dump` write a board, into one line."""

from contextlib import suppress
from itertools import accumulate

from ...errors import LimitError
from ...files.stream import MAX_LINE, Stream
from ...packing import Size
from ...parsing.boards import MAX_SIDE
from ...parsing.symbols import PADDING

MANY_ROWS = 256  # A list of the wrong size is still joined up to here, so that its error can give that size.
_NO_PADDING = dict.fromkeys(map(ord, PADDING))


def join_list(first: str, stream: Stream, size: Size | None) -> tuple[str, tuple[int, ...]]:
    """Read the rest of the list that `first` opens. Return its text, and the offset in it of each later line.

    A list that is never closed keeps only the lines that look like its own, so that it spoils no other board.
    """
    texts, kept, end = [first], 1, stream.position
    outline = first.translate(_NO_PADDING)  # Only its first two characters and its end matter.
    start, rows, lines_in_row = stream.offset, first.count("]"), 0
    most_rows = max(size[0], MANY_ROWS) if size else MAX_SIDE
    with stream.holding(stream.line_start), suppress(LimitError):
        while not _is_closed(outline) and (text := stream.line()) is not None:
            marks = text.translate(_NO_PADDING)
            rows += marks.count("]")
            lines_in_row = 0 if "]" in marks else lines_in_row + 1
            is_too_long = rows > most_rows + 1 or lines_in_row > MAX_SIDE + 1 or stream.offset - start > MAX_LINE
            if is_too_long or _starts_another(marks, outline):
                break
            texts.append(text)
            outline = outline[:2] + outline[2:][-1:] + marks
            # A lone `[` may yet turn out to open the next board.
            if marks not in ("", "[") and ("[" in marks or "]" in marks or _indent(text) > _indent(first)):
                kept, end = len(texts), stream.position
        stream.go_to(end)
    return " ".join(texts[:kept]), tuple(accumulate(len(text) + 1 for text in texts[: kept - 1]))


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
