"""A window on a source, read by lines or by runs of records."""

from typing import NamedTuple

from ..errors import LimitError
from .source import Source

MAX_LINE = 64 << 20
LONG_LINE = 256  # from here on, it pays to remember where the next LF is


class NeedsInput(Exception):
    """The window has run out while the stream may not wait."""


class Position(NamedTuple):
    offset: int  # in the input
    lines: int  # that end before it


class Stream:
    """
    The input:   . . . . . . |  data                            | . . . . .
                             ^ start       ^ offset = start + at
                                           `lines` lines end before here
    """

    def __init__(self, source: Source, keeps_text: bool = False) -> None:
        self.source = source
        self.data, self.start, self.at, self.lines = b"", 0, 0, 0
        self.line_start = 0  # the offset of the last line that was read
        self.ended = False
        self.may_wait = True  # a reader that holds answers back clears this, to pass them on before any wait
        self.hold: int | None = None  # an offset that a reader may go back to, even after the window has moved
        self._uncut = 0 if keeps_text else None  # where the text starts that `cut` has not yet given
        self._clear_of_lf = range(0)  # spares a file of CR line ends a search of the whole window for each line

    @property
    def offset(self) -> int:
        return self.start + self.at

    @property
    def position(self) -> Position:
        return Position(self.start + self.at, self.lines)

    def go_to(self, position: Position) -> None:
        """Move within the window."""
        self.at, self.lines = position.offset - self.start, position.lines

    def skip_to(self, position: Position) -> None:
        """Move forward past records that a scanner has taken, which in a plain file may be past the window."""
        if position.offset > self.start + len(self.data):
            self.data, self.start = self.source.read_at(position.offset - 1, 1) or b"\0", position.offset - 1
            self._clear_of_lf = range(0)
            self.source.seek(position.offset)
        self.go_to(position)
        if self._uncut is not None:
            self._uncut = position.offset

    def since(self, offset: int) -> bytes | None:
        """The bytes from `offset` to here, if the window still has them."""
        return self.data[offset - self.start : self.at] if offset >= self.start else None

    def cut(self, offset: int) -> bytes:
        """For a stream that keeps its text: all from the last cut to `offset`."""
        assert self._uncut is not None
        text, self._uncut = self.data[self._uncut - self.start : offset - self.start], offset
        return text

    def line(self, limit: int = MAX_LINE) -> str | None:
        """The next line without its end, or None after the last. Bytes that are not UTF-8 become surrogates."""
        lf = self.data.find(b"\n", self.at, self.at + LONG_LINE)
        if lf > self.at and self.data.find(b"\r", self.at, lf) < 0:  # the usual line, which needs no more care
            return self._take(lf, lf + 1).decode("utf-8", "surrogateescape")
        if (ends := self._find_line(limit)) is None:
            return None
        return self._take(*ends).decode("utf-8", "surrogateescape")

    def raw_line(self) -> bytes | None:
        """The next line with its end. After a CR that means waiting for one more byte."""
        ends = self._find_line(MAX_LINE)
        if ends and ends[1] == len(self.data) and self.data.endswith(b"\r"):
            self.fill()
            ends = self._find_line(MAX_LINE)
        return None if ends is None else self._take(ends[1], ends[1])

    def skip_half_crlf(self) -> None:
        """Step over the second half of a CRLF whose first half ended the window or a record."""
        if self.at and self.data.startswith(b"\r\n", self.at - 1):
            self.at += 1

    def unread(self) -> int:
        return len(self.data) - self.at

    def fill(self, count: int = 1, stop_at_line_end: bool = False) -> None:
        """Move the window on by `count` bytes or more, keeping what is needed and the byte before it, maybe a CR."""
        pieces = []
        while count > 0 and not self.ended:
            if not self.may_wait:
                raise NeedsInput
            piece = self.source.read()
            self.ended = not piece
            pieces.append(piece)
            count -= len(piece)
            if stop_at_line_end and (b"\n" in piece or b"\r" in piece):
                break
        if any(pieces):
            needed = min(offset for offset in (self.offset, self.hold, self._uncut) if offset is not None)
            keep = max(needed - 1, self.start)
            self.data = b"".join([memoryview(self.data)[keep - self.start :], *pieces])
            self.at -= keep - self.start
            self.start, self._clear_of_lf = keep, range(0)

    def _take(self, end: int, after: int) -> bytes:
        text, self.line_start = self.data[self.at : end], self.start + self.at
        self.at = after
        self.lines += 1
        return text

    def _find_line(self, limit: int) -> tuple[int, int] | None:
        """Where the next line's text ends in the window, and where the line after it starts."""
        while True:
            self.skip_half_crlf()
            data, at = self.data, self.at
            lf = self._clear_of_lf.stop if at in self._clear_of_lf else data.find(b"\n", at)
            if lf < 0:
                lf = len(data)
            if lf - at > LONG_LINE:
                self._clear_of_lf = range(at, lf)
            cr = data.find(b"\r", at, lf)
            end = lf if cr < 0 else cr
            if end - at > limit:
                raise LimitError(f"this line is longer than the limit of {limit >> 20} MiB", line=self.lines + 1)
            if end < len(data):
                return end, lf + 1 if lf - end <= 1 and lf < len(data) else end + 1
            if self.ended:
                return (end, end) if at < end else None
            self.fill(limit + 1 - (end - at), stop_at_line_end=True)
