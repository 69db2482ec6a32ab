"""The fast lane: the grammar reads a board, and a kernel then takes every following record of the same layout."""

from __future__ import annotations

from ..errors import FlipfastError
from .layout import Backoff, Layout, learn
from .model import Batch, Gatherer
from .stream import WouldWait

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator

    from ..kernels import Kernel
    from .grammar import Entry, Grammar

    Place = tuple[Layout, int, int, int]  # a layout, and a record's offset, lines before it and boards before it


class Lane:
    """Reads the boards of a text file.

    Reading threads guess that the current run of records goes on into their chunks, scan them, and `prepare` the
    consumer's result. A guess is used only if the run does arrive at that very place, so a wrong one only costs time.
    """

    def __init__(self, grammar: Grammar, kernel: Kernel, index: int, prepare: Callable[[Batch], object]) -> None:
        self._grammar, self._stream, self._kernel = grammar, grammar.lines.stream, kernel
        self._index, self._prepare = index, prepare
        self._layout: Layout | None = None
        self._run: Place | None = None

    def batches(self) -> Iterator[Batch]:
        grammar, stream, gathered, backoff = self._grammar, self._stream, Gatherer(), Backoff()
        while True:
            stream.settle()
            at, offset, lines, state = stream.at, stream.offset, stream.lines, grammar.state
            stream.patient = not gathered
            try:
                entry = grammar.next_entry()
            except WouldWait:
                stream.at, stream.lines, grammar.state = at, lines, state
                yield from gathered.take()
                continue
            except FlipfastError:
                yield from gathered.take()
                raise
            stream.patient = True
            if entry is None:
                yield from gathered.take()
                return
            if entry.error:
                gathered.add_damaged(entry.error, entry.first_row.number, entry.name)
            else:
                gathered.add(entry.size, entry.bits, entry.first_row.number, entry.name)
            self._index += 1

            if backoff.due():
                before = self._index
                yield from self._follow(gathered)
                for label in self._labels(entry, lines):
                    if self._index == before and self._learn(entry, label, offset + at, lines, state):
                        yield from self._follow(gathered)
                backoff.note(self._index - before)
            if gathered.batches:
                yield from gathered.take()

    def look_ahead(self, offset: int, data: bytes, fresh: int) -> tuple[Place, Batch] | None:
        """On a reading thread: take the records that end in the part of a chunk from `fresh` on."""
        if (run := self._run) is None or run[1] > fresh:
            return None
        layout, start, lines, index = run
        skipped = (fresh - start) // layout.length
        start, lines, index = start + skipped * layout.length, lines + skipped * layout.lines, index + skipped
        if start < offset:
            return None
        batch = layout.read(memoryview(data)[start - offset :], lines)
        if batch and self._run is run:
            batch.index = index
            batch.prepared = self._prepare(batch)
        return (layout, start, lines, index), batch

    def _labels(self, entry: Entry, lines: int) -> list[int]:
        """The line that may differ from record to record: the name; else none (-1) or, failing that, a comment."""
        if entry.name_line:
            return [entry.name_line - lines - 1]
        comment = self._grammar.lines.last_comment
        return [-1, comment - lines - 1] if lines < comment < entry.first_row.number else [-1]

    def _learn(self, entry: Entry, label: int, start: int, lines: int, state: tuple[object, ...]) -> bool:
        """Adopt the layout of the record that began at offset `start`, if the next such record would be read alike."""
        stream, grammar, pairs = self._stream, self._grammar, self._grammar.shapes.pairs
        if entry.error or not entry.repeatable or len(pairs) > 1 or grammar.lines.ahead or grammar.state != state:
            return False
        if start < stream.offset:
            return False
        record, board_start = stream.data[start - stream.offset : stream.at], entry.first_row.offset - start
        if label >= 0:
            parts = record.splitlines(keepends=True)
            board_start -= len(parts.pop(label))
            record = b"".join(parts)
        layout = learn(record, board_start, pairs[0], entry.size, self._kernel)
        if layout is None or layout.lines + (label >= 0) != stream.lines - lines:
            return False
        layout.lines, layout.board_line = stream.lines - lines, entry.first_row.number - lines - 1
        layout.label_line, layout.state = label, state
        self._layout = layout
        return True

    def _follow(self, gathered: Gatherer) -> Iterator[Batch]:
        """Take records for as long as they keep to the layout."""
        layout, stream = self._layout, self._stream
        if layout is None or layout.state != self._grammar.state:
            return
        stream.settle()
        for batch in (self._labelled_records if layout.label_line >= 0 else self._records)(layout):
            yield from gathered.take()
            stream.lines += len(batch) * layout.lines
            self._index += len(batch)
            yield batch

    def _records(self, layout: Layout) -> Iterator[Batch]:
        stream, guessed = self._stream, False
        while True:
            place = layout, stream.offset + stream.at, stream.lines, self._index
            if stream.foresight and stream.foresight[0] == place:
                batch, stream.foresight = stream.foresight[1], None
            else:
                batch = layout.read(memoryview(stream.data)[stream.at :], stream.lines)
            stream.at += len(batch) * layout.length
            ran_out = len(stream.data) - stream.at < layout.length
            if batch:
                if not guessed:
                    self._run, guessed = place, True
                yield batch
            # A pipe may hold a whole board that is shorter than the layout: that is for the grammar, with no waiting.
            if not (batch and ran_out) or stream.ended or (stream.live and stream.at < len(stream.data)):
                return
            stream.fill()

    def _labelled_records(self, layout: Layout) -> Iterator[Batch]:
        """Lift the names or comments out of a stretch of lines, and scan the rest."""
        grammar, stream, stretch = self._grammar, self._stream, 4096
        while True:
            lines = stream.data[stream.at : stream.at + stretch].splitlines(keepends=True)[:-1]
            del lines[len(lines) - len(lines) % layout.lines :]
            labels = lines[layout.label_line :: layout.lines]
            del lines[layout.label_line :: layout.lines]
            batch = layout.read(memoryview(b"".join(lines)), stream.lines)
            if grammar.reading.names:
                batch.names = names = [name.decode("utf-8", "surrogateescape").strip() for name in labels[: len(batch)]]
                batch = batch.part(0, grammar.plain_names(names))
            else:
                batch = batch.part(0, grammar.lines.plain_comments(labels))
            stream.at += len(batch) * layout.length + sum(map(len, labels[: len(batch)]))
            if not batch:
                return
            yield batch
            if len(batch) < len(labels):
                return
            stretch = min(4 * stretch, 1 << 16)
