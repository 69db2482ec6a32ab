"""Reads a record with the full rules of its format, and then lets the scanner repeat its layout."""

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

BATCH_BOARDS = 4096  # boards in a batch, when they are read one at a time
MIN_MATCHES = 8  # boards that a layout has to win
FREE_TRIES = 2  # failures that cost no wait, as a file's first records only settle its symbols and size
DOUBLINGS = 9  # of the wait after that


class Row:
    """One row of a table, cut open for --set."""

    def __init__(self, is_json: bool, slots: tuple[Slot, ...], kept: list[bytes]) -> None:
        self.is_json, self.slots, self.kept = is_json, slots, kept


class ParsedRecord(NamedTuple):
    """One board, as read by the full rules."""

    puzzle: Puzzle
    board: int
    line: int
    name: str | None = None
    claim: str | None = None
    row: Row | None = None


class Outcome(Enum):
    END = "the input is over"
    NEEDS_INPUT = "the window ends inside the next record, and the stream may not wait"


class RecordParser:
    """The full rules of a format."""

    stream: Stream

    def next_record(self) -> ParsedRecord | Damaged | Verbatim | None:
        raise NotImplementedError

    def layouts(self) -> Iterator[Layout]:
        """Layouts of the record just read, the strictest first."""
        return iter(())

    def state(self) -> object:
        """All that the reading of the next record depends on, apart from the bytes."""
        return None

    def mark(self) -> Any:
        return self.stream.position

    def rewind(self, mark: Any) -> None:
        self.stream.go_to(mark)

    def read(self) -> ParsedRecord | Damaged | Verbatim | Outcome:
        mark = self.mark()
        try:
            return self.next_record() or Outcome.END
        except NeedsInput:
            self.rewind(mark)
            return Outcome.NEEDS_INPUT


class RecordLoop:
    """`boards` counts the records so far, those of its runs too."""

    def __init__(self, records: RecordParser) -> None:
        self._records, self._stream = records, records.stream
        self._gathered = BatchBuilder()
        self._layout: Layout | None = None
        self.boards = 0

    def items(self) -> Iterator[Item]:
        gathered, backoff = self._gathered, Backoff()
        while True:
            self._stream.may_wait = not gathered
            try:
                record = self._records.read()
            except FlipfastError:
                yield from gathered.take()
                raise
            self._stream.may_wait = True
            if isinstance(record, Outcome):
                yield from gathered.take()
                if record is Outcome.END:
                    return
                continue
            gathered.add(record)
            self.boards += not isinstance(record, Verbatim)
            if isinstance(record, ParsedRecord) and backoff.is_due():
                backoff.note((yield from self._repeat()))
            if gathered.ready:
                yield from gathered.take_ready()

    def _repeat(self) -> Generator[Item, None, int]:
        """Try the last layout that served, and then those of the record just read. Returns how many boards it won."""
        last = self._layout
        if last and last.state == self._records.state() and (won := (yield from self._follow(last))):
            return won
        for layout in self._records.layouts():
            if won := (yield from self._follow(layout)):
                self._layout = layout
                return won
        return 0

    def _follow(self, layout: Layout) -> Generator[Item, None, int]:
        """Take records for as long as they keep to the layout."""
        stream, lines_before = self._stream, self._stream.lines
        while (scanned := layout.scanner.scan(stream.data, stream.at, len(stream.data))).records:
            batch = layout.batch(scanned, stream.data, stream.lines)
            stream.skip_to(Position(stream.start + scanned.end, stream.lines + scanned.records * layout.lines))
            yield from self._gathered.take()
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
        won = (stream.lines - lines_before) // layout.lines
        self.boards += won
        return won


class Backoff:
    """Spaces out attempts that keep failing, so that an irregular file pays little for them."""

    def __init__(self) -> None:
        self._failures = self._wait = 0

    def is_due(self) -> bool:
        self._wait -= 1
        return self._wait < 0

    def note(self, boards: int) -> None:
        """Record how many boards an attempt won."""
        self._failures = 0 if boards >= MIN_MATCHES else self._failures + 1
        self._wait = (1 << min(self._failures, FREE_TRIES + DOUBLINGS)) >> (FREE_TRIES + 1)


class BatchBuilder:
    """Collects boards that are read one at a time into batches. Those that are `ready` can take no more."""

    def __init__(self) -> None:
        self.ready: list[Batch | Damaged | Verbatim] = []
        self._entries: list[ParsedRecord] = []

    def __bool__(self) -> bool:
        return bool(self._entries or self.ready)

    def add(self, record: ParsedRecord | Damaged | Verbatim) -> None:
        if not isinstance(record, ParsedRecord):
            self._close()
            self.ready.append(record)
            return
        if self._entries and not self._belongs(record):
            self._close()
        self._entries.append(record)

    def take(self) -> list[Batch | Damaged | Verbatim]:
        self._close()
        return self.take_ready()

    def take_ready(self) -> list[Batch | Damaged | Verbatim]:
        ready, self.ready = self.ready, []
        return ready

    def _belongs(self, entry: ParsedRecord) -> bool:
        last = self._entries[-1]
        same_slots = entry.row is None or last.row is None or entry.row.slots == last.row.slots
        return entry.puzzle is last.puzzle and same_slots and len(self._entries) < BATCH_BOARDS

    def _close(self) -> None:
        if not self._entries:
            return
        (puzzle, *_), boards, lines, names, claims, rows = zip(*self._entries, strict=True)
        self._entries = []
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
