"""A window on an input's chunks, read by lines or by runs of records."""

from __future__ import annotations

from ..errors import LimitError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

    from .source import Chunk

MAX_LINE = 64 << 20
BLOCK = 1 << 17  # as Python strings and lists, text takes many times its size


class WouldWait(Exception):
    """The window has run out while the stream is not `patient`."""


class Stream:
    """
    The input:   . . . . . . |  data                            | . . . . .
                             ^ offset      ^ offset + at
                                           `lines` lines end before here
    """

    def __init__(self, chunks: Iterator[Chunk], live: bool = False) -> None:
        self._chunks, self.data, self.offset, self.at, self.lines = chunks, b"", 0, 0, 0
        self.ended, self.live = False, live  # live: more input may be long in coming
        self.patient = True  # a reader that holds answers back clears this, to pass them on before any wait
        self.foresight: Any = None  # what a reading thread made of the newest chunk
        self._clear_of_lf = range(0)  # spares a file of CR line ends a search of the whole window for each line

    def line(self, limit: int = 0) -> str | None:
        """The next line without its end, or None after the last. Bytes that are not UTF-8 become surrogates."""
        while True:
            self.settle()
            data, at = self.data, self.at
            if at in self._clear_of_lf:
                end = self._clear_of_lf.stop
            else:
                end = data.find(b"\n", at)
                end = len(data) if end < 0 else end
                if end - at > 256:
                    self._clear_of_lf = range(at, end)
            if (cr := data.find(b"\r", at, end)) >= 0:
                after, end = cr + 1 + (cr + 1 == end < len(data)), cr
            elif end < len(data) or (self.ended and at < end):
                after = min(end + 1, len(data))
            elif self.ended:
                return None
            else:
                self._fill_line(limit or MAX_LINE)
                continue
            if end - at > (limit or MAX_LINE):
                raise self._too_long(limit or MAX_LINE)
            self.at, self.lines = after, self.lines + 1
            return data[at:end].decode("utf-8", "surrogateescape")

    def settle(self) -> None:
        """Step over the second half of a CRLF whose first half ended a chunk or a record."""
        if self.at and self.data.startswith(b"\r\n", self.at - 1):
            self.at += 1

    def block(self) -> str:
        """Some whole lines of the window, with their ends; at least one, unless the input is over.

        The caller counts them.
        """
        while True:
            self.settle()
            data, at = self.data, self.at
            if not (end := data.rfind(b"\n", at, at + BLOCK) + 1):
                end = data.rfind(b"\n", at) + 1
                end = len(data) if self.ended else max(end, data.rfind(b"\r", max(at, end), -1) + 1)
            if end > at or self.ended:
                self.at = end
                return data[at:end].decode("utf-8", "surrogateescape")
            self._fill_line(MAX_LINE)

    def peek(self, count: int) -> bytes:
        """At least the next `count` bytes, or all that are left."""
        self.fill(count - (len(self.data) - self.at))
        self.settle()
        return self.data[self.at :]

    def fill(self, count: int = 1, stop_at_line_end: bool = False) -> None:
        """Move the window on by `count` bytes or more, keeping what is unread and the one byte before it."""
        keep = max(self.at - 1, 0)
        start, end = self.offset + keep, self.offset + len(self.data)
        parts: list[bytes | memoryview] = [memoryview(self.data)[keep:]]
        wanted = end + count
        while end < wanted and not self.ended:
            if not self.patient:
                raise WouldWait
            chunk = next(self._chunks, None)
            if chunk is None:
                self.ended = True
                break
            offset, data, self.foresight = chunk
            fresh = end - offset
            if offset <= start:
                start, parts = offset, [data]
            else:
                parts.append(memoryview(data)[fresh:])
            end = offset + len(data)
            if stop_at_line_end and (data.find(b"\n", fresh) >= 0 or data.find(b"\r", fresh) >= 0):
                break
        if end > self.offset + len(self.data):
            self.at += self.offset - start
            self.data, self.offset, self._clear_of_lf = b"".join(parts), start, range(0)

    def _fill_line(self, limit: int) -> None:
        room = limit + 1 - (len(self.data) - self.at)
        if room <= 0:
            raise self._too_long(limit)
        self.fill(room, stop_at_line_end=True)

    def _too_long(self, limit: int) -> LimitError:
        return LimitError(f"this line is longer than the limit of {limit >> 20} MiB", line=self.lines + 1)
