"""What the readers of text and of columns share: collecting parsed boards, and spacing out reads in bulk."""

from typing import NamedTuple

from ..core.batch import Batch, Damaged, Verbatim
from ..core.grids import Grids
from ..core.puzzle import Puzzle
from ..core.texts import Rows, Slot, Texts

BATCH_BOARDS = 4096  # boards in a batch, when they are read one at a time
MIN_MATCHES = 8  # An attempt to read in bulk that takes fewer boards counts as a failure.
FREE_TRIES = 2  # failures with no wait after them, since a file's first records only settle its symbols and size


class Row:
    """One row of a table, split around the fields that --set writes."""

    def __init__(self, slots: tuple[Slot, ...], kept: list[bytes]) -> None:
        self.slots, self.kept = slots, kept


class ParsedRecord(NamedTuple):
    """One board, as a parser has read it."""

    puzzle: Puzzle
    board: int
    line: int
    name: str | None = None
    claim: str | None = None
    row: Row | None = None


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
        named = Texts.of([name or "" for name in names]) if any(names) else None
        claimed = None if claims[0] is None else Texts.of(claims)
        kept = None if rows[0] is None else rows_of(rows)
        self.ready.append(Batch(puzzle, Grids.of(puzzle.shape, boards), lines, named, claimed, kept))


def rows_of(rows: tuple[Row, ...]) -> Rows:
    kept = zip(*(row.kept for row in rows), strict=True)
    return Rows(rows[0].slots, list(map(Texts.of_bytes, kept)))
