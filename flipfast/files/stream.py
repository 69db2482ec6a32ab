"""A buffer over a source, which is read line by line or scanned in bulk."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from ..errors import LimitError
from .source import Source

MAX_LINE = 64 << 20
LONG_LINE = 256  # bytes. For a longer line, the search for its LF is remembered.


class NeedsInput(Exception):
    """Raised if the buffer runs out while `may_wait` is false."""


class Position(NamedTuple):
    offset: int  # in the input
    lines: int  # that end before it


class Stream:
    """The buffer, `data`, is a window that moves forward over the input.

    It begins at offset `start`. The next byte to read is data[at], and `lines` lines have ended before it.
    """

    def __init__(self, source: Source, keeps_text: bool = False) -> None:
        self.source = source
        self.data, self.start, self.at, self.lines = b"", 0, 0, 0
        self.line_start = 0  # the offset of the last line that was read
        self.ended = False
        self.may_wait = True  # A reader clears this while it holds boards, so it can yield them before it waits.
        self.hold: int | None = None  # an offset that a reader may go back to, even after the window has moved
        self._uncut = 0 if keeps_text else None  # where the text starts that `cut` has not yet given
        self._clear_of_lf = range(0)  # Without this, each line of a CR file would search the whole window for LF.

    @property
    def offset(self) -> int:
        return self.start + self.at

    @property
    def position(self) -> Position:
        return Position(self.start + self.at, self.lines)

    def go_to(self, position: Position) -> None:
        """Move to a position inside the window."""
        self.at, self.lines = position.offset - self.start, position.lines

    @contextmanager
    def holding(self, offset: int) -> Iterator[None]:
        """Keep the bytes from `offset` on in the window during the block, so that a reader can go back to them."""
        hold, self.hold = self.hold, offset if self.hold is None else self.hold
        try:
            yield
        finally:
            self.hold = hold

    def skip_to(self, position: Position) -> None:
        """Move past records that a kernel has read. In a plain file, they may end beyond the window."""
        if position.offset > self.start + len(self.data):
            self._move_window(position.offset, 0)
        self.go_to(position)
        if self._uncut is not None:
            self._uncut = position.offset

    def since(self, offset: int) -> bytes | None:
        """Return the bytes from `offset` to the current position, or None if the window has moved past them."""
        return self.data[offset - self.start : self.at] if offset >= self.start else None

    def cut(self, offset: int) -> bytes:
        """Return the text from the last cut to `offset`. This needs `keeps_text`."""
        assert self._uncut is not None
        text, self._uncut = self.data[self._uncut - self.start : offset - self.start], offset
        return text

    def line(self, limit: int = MAX_LINE) -> str | None:
        """Read a line without its line end, or None at the end. Bytes that are not UTF-8 become surrogates."""
        lf = self.data.find(b"\n", self.at, self.at + LONG_LINE)
        if lf > self.at and self.data.find(b"\r", self.at, lf) < 0:  # the usual line, which needs no more care
            return self._take(lf, lf + 1).decode("utf-8", "surrogateescape")
        if (ends := self._find_line(limit)) is None:
            return None
        return self._take(*ends).decode("utf-8", "surrogateescape")

    def raw_line(self) -> bytes | None:
        """Read a line with its line end. After a CR, this waits for one more byte, which may be an LF."""
        lf = self.data.find(b"\n", self.at, self.at + LONG_LINE)
        if lf > self.at and self.data.find(b"\r", self.at, lf - 1) < 0:  # the usual line, which needs no more care
            return self._take(lf + 1, lf + 1)
        ends = self._find_line(MAX_LINE)
        if ends and ends[1] == len(self.data) and self.data.endswith(b"\r"):
            self.fill()
            ends = self._find_line(MAX_LINE)
        return None if ends is None else self._take(ends[1], ends[1])

    def whole_lines(self, size: int) -> bytes:
        """Return the lines that end in the window's next `size` bytes, without reading them."""
        self.skip_half_crlf()
        data, at, stop = self.data, self.at, min(self.at + size, len(self.data))
        # A CR at the very end may be half of a CRLF.
        return data[at : max(data.rfind(b"\n", at, stop), data.rfind(b"\r", at, max(stop - 1, 0))) + 1]

    def take_lines(self, size: int) -> bytes:
        """Read the lines that end in the window's next `size` bytes, and give each of them an LF."""
        lines = self.whole_lines(size)
        self.at += len(lines)
        lines = lines.replace(b"\r\n", b"\n").replace(b"\r", b"\n") if b"\r" in lines else lines
        self.lines += lines.count(b"\n")
        return lines

    def skip_half_crlf(self) -> None:
        """Skip the LF of a CRLF whose CR has already been read."""
        if self.at and self.data.startswith(b"\r\n", self.at - 1):
            self.at += 1

    def unread(self) -> int:
        return len(self.data) - self.at

    def fill(self, count: int = 1, stop_at_line_end: bool = False) -> None:
        """Read at least `count` more bytes into the window, and drop those that are no longer needed.

        One extra byte is kept at the front, because it may be the CR of a CRLF.
        """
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

    def read_ahead(self, count: int) -> None:
        """Read `count` more bytes. A plain file is read in one call, with the unread bytes, which spares a copy."""
        if self.source.is_worth_chunks and self.hold is None and self._uncut is None:
            self._move_window(self.offset, self.unread() + count)
        else:
            self.fill(count)

    def _move_window(self, offset: int, size: int) -> None:
        """Fill the window from a plain file, with the byte before `offset` and `size` more."""
        self.data, self.start, self.at = self.source.read_at(offset - 1, size + 1) or b"\0", offset - 1, 1
        self._clear_of_lf = range(0)
        self.source.seek(self.start + len(self.data))

    def _take(self, end: int, after: int) -> bytes:
        text, self.line_start = self.data[self.at : end], self.start + self.at
        self.at = after
        self.lines += 1
        return text

    def _find_line(self, limit: int) -> tuple[int, int] | None:
        """Return where the next line's text ends in the window, and where the line after it starts."""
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
