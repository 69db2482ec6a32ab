"""The loop that reads text and text tables: it parses one record, and then lets a kernel read those like it.

The scanner is the fastest, and takes records that are spaced exactly alike. The tokenizer takes text of any spacing.
"""

from collections.abc import Generator, Iterator
from enum import Enum
from typing import Any, NamedTuple

from ..core.batch import Batch, Damaged, Verbatim
from ..core.grids import Grids
from ..core.puzzle import Puzzle
from ..core.texts import Rows, Slot, Texts
from ..errors import BoardError, FlipfastError
from ..files.stream import NeedsInput, Position, Stream
from .layout import MAX_RECORD, Layout
from .run import Run

Item = Batch | Damaged | Verbatim | Run

JOINED = "if files were joined here, the first had no final newline: give the files as arguments instead"
LATER_SHIFTED = "later answers may be shifted"

BATCH_BOARDS = 4096  # boards in a batch, when they are read one at a time
MIN_MATCHES = 8  # An attempt to read in bulk that takes fewer boards counts as a failure.
FREE_TRIES = 2  # failures with no wait after them, since a file's first records only settle its symbols and size
SCANNER_ONLY = 8  # The tokenizer is not tried on so many first boards, so a tidy or a tiny file never loads it.
LONG_MATCH = 1 << 18  # bytes. On shorter runs of one layout, the tokenizer is faster than starting the scanner.
LONGEST_TURN = 1 << 24  # bytes that the tokenizer may read before the scanner is tried again


class Row:
    """One row of a table, split around the fields that --set writes."""

    def __init__(self, is_json: bool, slots: tuple[Slot, ...], kept: list[bytes]) -> None:
        self.is_json, self.slots, self.kept = is_json, slots, kept


class ParsedRecord(NamedTuple):
    """One board, as a parser has read it."""

    puzzle: Puzzle
    board: int
    line: int
    name: str | None = None
    claim: str | None = None
    row: Row | None = None


class Outcome(Enum):
    """Why a parser returned no record."""

    END = "the input is over"
    NEEDS_INPUT = "the window ends inside the next record, and the stream may not wait"


class RecordParser:
    """Parses one format a record at a time. It is slow, but it knows every rule and words every error."""

    stream: Stream
    boards = 0  # The loop counts the records here, whether the parser or a kernel has read them.

    def next_record(self) -> ParsedRecord | Damaged | Verbatim | None:
        raise NotImplementedError

    def layouts(self) -> Iterator[Layout]:
        """Yield the layouts of the record just read, the strictest first."""
        return iter(())

    def read_untidy(self, stop: int) -> Iterator[Batch]:
        """Yield the boards that the tokenizer takes from here on. It starts no new piece after offset `stop`."""
        return iter(())

    def state(self) -> object:
        """Return everything, apart from the bytes, that decides how the next record is read."""
        return None

    def mark(self) -> Any:
        return self.stream.position

    def rewind(self, mark: Any) -> None:
        self.stream.go_to(mark)

    def read(self) -> ParsedRecord | Damaged | Verbatim | Outcome:
        """Parse the next record. If the buffer ends inside it and the stream may not wait, go back to its start."""
        mark = self.mark()
        try:
            return self.next_record() or Outcome.END
        except NeedsInput:
            self.rewind(mark)
            return Outcome.NEEDS_INPUT


class RecordLoop:
    """Alternates between a parser and the kernels."""

    def __init__(self, parser: RecordParser) -> None:
        self._parser, self._stream = parser, parser.stream
        self._pending = BatchBuilder()
        self._layout: Layout | None = None
        self._turn = self._turn_end = 0  # the length of the tokenizer's turn, and the offset at which it ends

    def items(self) -> Iterator[Item]:
        pending, backoff = self._pending, Backoff()
        while True:
            self._stream.may_wait = not pending
            try:
                record = self._parser.read()
            except FlipfastError:
                yield from pending.take()
                raise
            self._stream.may_wait = True
            if isinstance(record, Outcome):
                yield from pending.take()
                if record is Outcome.END:
                    return
                continue
            pending.add(record)
            self._parser.boards += not isinstance(record, Verbatim)
            if isinstance(record, ParsedRecord) and backoff.is_due():
                boards_before = self._parser.boards
                yield from self._read_in_bulk()
                backoff.note(self._parser.boards - boards_before)
            if pending.ready:
                yield from pending.take_ready()

    def _read_in_bulk(self) -> Iterator[Item]:
        """Try the scanner, and then the tokenizer. While the scanner does badly, the tokenizer's turns get longer."""
        stream, start = self._stream, self._stream.offset
        if self._parser.boards <= SCANNER_ONLY:
            yield from self._try_layouts()
            return
        if start >= self._turn_end:
            yield from self._try_layouts()
            did_well = stream.offset - start >= LONG_MATCH
            self._turn = 0 if did_well else min(2 * self._turn + MAX_RECORD, LONGEST_TURN)
            self._turn_end = stream.offset + self._turn
        boards_before = self._parser.boards
        for batch in self._parser.read_untidy(self._turn_end):
            self._parser.boards += len(batch.lines)
            yield from self._pending.take()
            yield batch
        if self._parser.boards == boards_before:
            self._turn_end = 0

    def _try_layouts(self) -> Iterator[Item]:
        """Try the last layout that matched, and then those of the record just read."""
        last = self._layout
        if last and last.state == self._parser.state() and (yield from self._scan_layout(last)):
            return
        for layout in self._parser.layouts():
            if (yield from self._scan_layout(layout)):
                self._layout = layout
                return

    def _scan_layout(self, layout: Layout) -> Generator[Item, None, int]:
        """Scan records for as long as they match the layout. Return how many did."""
        stream, lines_before = self._stream, self._stream.lines
        while (scanned := layout.scanner.scan(stream.data, stream.at, len(stream.data))).records:
            batch = layout.batch(scanned, stream.data, stream.lines)
            stream.skip_to(Position(stream.start + scanned.end, stream.lines + scanned.records * layout.lines))
            yield from self._pending.take()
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
        matched = (stream.lines - lines_before) // layout.lines
        self._parser.boards += matched
        return matched


class Backoff:
    """Waits longer after each attempt that fails, so that an irregular file spends little time on attempts.

    Each wait is one record longer than the last. Equal waits could land on the same bad spot of a pattern every time.
    """

    def __init__(self) -> None:
        self._failures = self._wait = 0

    def is_due(self) -> bool:
        self._wait -= 1
        return self._wait < 0

    def note(self, boards: int) -> None:
        """Record how many boards an attempt matched."""
        self._failures = 0 if boards >= MIN_MATCHES else self._failures + 1
        self._wait = self._failures - FREE_TRIES


class BatchBuilder:
    """Collects boards that are parsed one at a time into batches. Finished batches are in `ready`."""

    def __init__(self) -> None:
        self.ready: list[Batch | Damaged | Verbatim] = []
        self._records: list[ParsedRecord] = []

    def __bool__(self) -> bool:
        return bool(self._records or self.ready)

    def add(self, record: ParsedRecord | Damaged | Verbatim) -> None:
        if not isinstance(record, ParsedRecord):
            self._close()
            self.ready.append(record)
            return
        if self._records and not self._belongs(record):
            self._close()
        self._records.append(record)

    def take(self) -> list[Batch | Damaged | Verbatim]:
        self._close()
        return self.take_ready()

    def take_ready(self) -> list[Batch | Damaged | Verbatim]:
        ready, self.ready = self.ready, []
        return ready

    def _belongs(self, entry: ParsedRecord) -> bool:
        last = self._records[-1]
        same_slots = entry.row is None or last.row is None or entry.row.slots == last.row.slots
        return entry.puzzle is last.puzzle and same_slots and len(self._records) < BATCH_BOARDS

    def _close(self) -> None:
        if not self._records:
            return
        (puzzle, *_), boards, lines, names, claims, rows = zip(*self._records, strict=True)
        self._records = []
        self.ready.append(
            Batch(
                puzzle,
                Grids.of(puzzle.shape, boards),
                lines,
                Texts.of([name or "" for name in names]) if any(names) else None,
                None if claims[0] is None else Texts.of(claims),
                None if rows[0] is None else rows_of(rows),
            )
        )


def rows_of(rows: tuple[Row, ...]) -> Rows:
    kept = zip(*(row.kept for row in rows), strict=True)
    return Rows(rows[0].is_json, rows[0].slots, list(map(Texts.of_bytes, kept)))


def check_name(name: str) -> str:
    try:
        name.encode()
    except UnicodeEncodeError:
        raise BoardError("the name is not valid UTF-8: save the file as UTF-8") from None
    return name
