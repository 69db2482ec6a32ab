"""The loop that reads text and text tables: it parses one record, and then lets a kernel read those like it.

The scanner is the fastest, and takes records that are spaced exactly alike. Where it does badly, the middle tier takes
over: the tokenizer for text, and blocks of rows for tables.
"""

from collections.abc import Generator, Iterator
from itertools import chain
from typing import Any

from ..core.batch import Batch, Damaged, Verbatim
from ..errors import FlipfastError
from ..files.stream import NeedsInput, Position, Stream
from .batches import Backoff, BatchBuilder, ParsedRecord
from .layout import MAX_RECORD, Layout
from .run import Run

Item = Batch | Damaged | Verbatim | Run

JOINED = "if files were joined here, the first had no final newline: give the files as arguments instead"
LATER_SHIFTED = "later answers may be shifted"

SCANNER_ONLY = 8  # The middle tier is not tried on so many first boards, so a tidy or a tiny file never loads it.
# The middle tier's turn is so many long matches, which is 16 MiB of text. A failed try of the scanner takes as long as
# tokenizing half a megabyte, so shorter turns would show in the time of an untidy file.
TURN = 64


class RecordParser:
    """Parses one format a record at a time. It is slow, but it knows every rule and words every error."""

    stream: Stream
    boards = 0  # The loop counts the records here, whether the parser or a kernel has read them.
    long_match: int  # bytes. On shorter runs of one layout, the middle tier is faster than starting the scanner.

    def next_record(self) -> ParsedRecord | Damaged | Verbatim | None:
        """Parse the next record, or return None at the end."""
        raise NotImplementedError

    def layouts(self) -> Iterator[Layout]:
        """Yield the layouts of the record just read, the strictest first."""
        return iter(())

    def read_middle_tier(self, stop: int) -> Iterator[Batch]:
        """Yield the boards that the middle tier takes from here on. It starts no new piece after offset `stop`."""
        return iter(())

    def state(self) -> object:
        """Return everything, apart from the bytes, that decides how the next record is read."""
        return None

    def mark(self) -> Any:
        """Return what `rewind` needs to go back here, if the buffer should end inside the next record."""
        return self.stream.position

    def rewind(self, mark: Any) -> None:
        self.stream.go_to(mark)


class RecordLoop:
    """Alternates between a parser and the kernels."""

    def __init__(self, parser: RecordParser) -> None:
        self._parser, self._stream = parser, parser.stream
        self._pending = BatchBuilder()
        self._layout: Layout | None = None  # the last one that matched
        self._turn_end = 0  # the offset at which the middle tier's turn ends

    def items(self) -> Iterator[Item]:
        parser, pending, backoff = self._parser, self._pending, Backoff()
        while (record := (yield from self._parse())) is not None:
            yield from self._pass_on(record)
            if isinstance(record, ParsedRecord) and backoff.is_due():
                boards_before = parser.boards
                for item in self._read_in_bulk():
                    yield from self._pass_on(item)
                backoff.note(parser.boards - boards_before)
        yield from pending.take()

    def _parse(self) -> Generator[Item, None, ParsedRecord | Damaged | Verbatim | None]:
        """Return the parser's next record. The pending boards are yielded before an error, or a wait for input."""
        parser, stream, pending = self._parser, self._stream, self._pending
        mark, stream.may_wait = parser.mark(), not pending
        try:
            return parser.next_record()
        except NeedsInput:
            parser.rewind(mark)
            yield from pending.take()
            return (yield from self._parse())
        except FlipfastError:
            yield from pending.take()
            raise
        finally:
            stream.may_wait = True

    def _pass_on(self, item: ParsedRecord | Item) -> Iterator[Item]:
        """Yield an item in its place, or keep it for a batch. Then count its boards."""
        if isinstance(item, Batch | Run):
            yield from self._pending.take()
            yield item
            boards = len(item.lines) if isinstance(item, Batch) else item.boards
        else:
            self._pending.add(item)
            yield from self._pending.take_ready()
            boards = 0 if isinstance(item, Verbatim) else 1
        self._parser.boards += boards

    def _read_in_bulk(self) -> Iterator[Batch | Run]:
        """Try the scanner. If it does badly, give the middle tier a turn, which ends early if that reads nothing."""
        parser, stream = self._parser, self._stream
        if stream.offset >= self._turn_end:
            start, is_early = stream.offset, parser.boards <= SCANNER_ONLY
            yield from self._try_layouts()
            if is_early or stream.offset - start >= parser.long_match:
                return
            self._turn_end = stream.offset + TURN * parser.long_match
            if stream.offset > start:  # The next record may need the parser, and would then end the turn at once.
                return
        boards_before = parser.boards
        yield from parser.read_middle_tier(self._turn_end)
        if parser.boards == boards_before:
            self._turn_end = 0

    def _try_layouts(self) -> Iterator[Batch | Run]:
        """Try the last layout that matched, and then those of the record just read."""
        parser, boards_before = self._parser, self._parser.boards
        last = [self._layout] if self._layout and self._layout.state == parser.state() else []
        for layout in chain(last, parser.layouts()):
            yield from self._scan_layout(layout)
            if parser.boards > boards_before:
                self._layout = layout
                return

    def _scan_layout(self, layout: Layout) -> Iterator[Batch | Run]:
        """Scan records for as long as they match the layout."""
        stream = self._stream
        while (scanned := layout.scanner.scan(stream.data, stream.at, len(stream.data))).records:
            batch = layout.batch(scanned, stream.data, stream.lines)
            stream.skip_to(Position(stream.start + scanned.end, stream.lines + scanned.records * layout.lines))
            yield batch
            if stream.ended or stream.unread() >= (layout.length if layout.is_fixed else MAX_RECORD):
                break
            if stream.source.is_worth_chunks:
                # The pipeline reads on from here by itself, on threads, and reports how far it got.
                run = Run(layout, stream.source, stream.position)
                yield run
                stream.skip_to(run.end)
            elif stream.unread():
                break  # that may be a whole record of another layout, which must not wait for more input
            if stream.unread() < MAX_RECORD:
                stream.fill()
