"""Processes a run on threads, a chunk at a time. The chunks start at `offsets`, and are yielded in that order."""

import threading
from collections.abc import Generator
from typing import Generic, TypeVar

from ..core.workers import ordered_map
from ..files.stream import Position
from ..readers.run import Run
from .jobs import FusedStep, Job

T = TypeVar("T")


class ChunkResult(Generic[T]):
    """The job's result for one chunk. `is_last` means that it stopped at a record that does not match.

    A chunk in which no record matches gives None instead.
    """

    def __init__(self, result: T, boards: int, end: Position, is_last: bool) -> None:
        self.result, self.boards, self.end, self.is_last = result, boards, end, is_last


class Relay:
    """Passes the place at which each chunk ended to the next chunk. That is None once the run has ended."""

    def __init__(self, start: Position) -> None:
        self._changed = threading.Condition(threading.Lock())
        self._place: Position | None = start
        self._turn = 0

    def receive(self, turn: int) -> Position | None:
        """Wait until all the earlier chunks have passed their ends on."""
        with self._changed:
            self._changed.wait_for(lambda: self._turn == turn or self._place is None)
            return self._place

    def pass_on(self, place: Position | None) -> None:
        with self._changed:
            self._place = self._place and place  # A run that has ended stays so.
            self._turn += 1
            self._changed.notify_all()


def fused_chunks(
    run: Run, fused_step: FusedStep[T], offsets: range, threads: int
) -> Generator[ChunkResult[T] | None, None, None]:
    """Process each chunk with one call. All records have the same length, so each chunk knows its start."""
    layout, origin = run.layout, run.end

    def take(start: int) -> ChunkResult[T] | None:
        stop = min(start + offsets.step, offsets.stop)
        count, result = fused_step(start, stop - start)
        end = start + count * layout.length
        lines = origin.lines + (end - origin.offset) // layout.length * layout.lines
        return ChunkResult(result, count, Position(end, lines), is_last=end < stop) if count else None

    return ordered_map(take, offsets, threads)


def scanned_chunks(
    run: Run, job: Job[T], offsets: range, threads: int, boards_before: int
) -> Generator[ChunkResult[T] | None, None, None]:
    """Scan each chunk, confirm its start against the end of the previous chunk, and then do the job on it."""
    layout, origin, name = run.layout, run.end, run.source.name
    relay = Relay(origin)

    def take(number: int) -> ChunkResult[T] | None:
        stop = min(offsets[number] + offsets.step, offsets.stop)
        try:
            chunk = run.scan(offsets[number], stop)
        except Exception:  # Later chunks must not wait for this one.
            relay.receive(number)
            relay.pass_on(None)
            raise
        count, expected = chunk.scanned.records, relay.receive(number)
        # The run ended in an earlier chunk, or the scan guessed a wrong start, or its first record differs.
        if expected is None or expected.offset != chunk.start or not count:
            relay.pass_on(None)
            return None
        end = Position(chunk.end, expected.lines + count * layout.lines)
        is_last = end.offset < stop
        relay.pass_on(None if is_last else end)
        batch = layout.batch(chunk.scanned, chunk.data, expected.lines)
        before = boards_before + (expected.lines - origin.lines) // layout.lines
        return ChunkResult(job.process(batch._replace(source=name, before=before)), count, end, is_last)

    return ordered_map(take, range(len(offsets)), threads, on_stop=lambda: relay.pass_on(None))
