"""The flow of a file: read, solve, and hand the results on in order. It owns the threads and the progress."""

from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing
from typing import TYPE_CHECKING, Generic, TypeVar

from .core.batch import Answers, Batch, Damaged, Verbatim
from .core.puzzle import Puzzle
from .engines import Engines
from .engines.base import MAX_STRIDE
from .errors import BoardError, FlipfastError
from .files.source import Input, Source
from .files.stream import Position
from .kernels.contract import Wanted
from .readers import read
from .readers.reading import Reading
from .readers.run import Run
from .workers import ordered_map

if TYPE_CHECKING:
    from .core.machines import Machines

T = TypeVar("T")

MAX_READERS = 4  # more threads would only queue for the GIL, and hold more memory
FEWEST_FOR_CHUNKS = 1024  # boards; an engine that takes fewer in one call is far slower than any reading


class Portion:
    """How many boards one call takes, and how many calls are worth making at once."""

    def __init__(self, boards: int, threads: int) -> None:
        self.boards, self.threads = boards, threads


class Job(Generic[T]):
    """What to make of each batch. It is called on any thread."""

    def portion(self, puzzle: Puzzle) -> Portion:
        raise NotImplementedError

    def do(self, batch: Batch) -> T:
        raise NotImplementedError

    def do_machines(self, machines: "Machines", before: int) -> T | None:
        """The result for them all, or None to be given a batch for each."""
        return None


class Keep(Job[Batch]):
    """Gives the batches themselves."""

    def portion(self, puzzle: Puzzle) -> Portion:
        return Portion(MAX_STRIDE, 1)

    def do(self, batch: Batch) -> Batch:
        return batch


class Solve(Job[T]):
    """Solves each batch, and gives what `finish` makes of the answers."""

    def __init__(self, engines: Engines, wanted: Wanted) -> None:
        self.engines, self.wanted = engines, wanted

    def portion(self, puzzle: Puzzle) -> Portion:
        engine = self.engines.for_puzzle(puzzle, self.wanted)
        return Portion(engine.stride, engine.threads)

    def do(self, batch: Batch) -> T:
        engine = self.engines.for_puzzle(batch.puzzle, self.wanted)
        return self.finish(batch, engine.solve(batch.boards, self.wanted))

    def finish(self, batch: Batch, answers: Answers) -> T:
        raise NotImplementedError


class _Taken(Generic[T]):
    """A chunk of a run that has been done. The last one ends at a record that differs."""

    def __init__(self, result: T, boards: int, end: Position, is_last: bool) -> None:
        self.result, self.boards, self.end, self.is_last = result, boards, end, is_last


class Pipeline:
    """Reads one input after another, and numbers their boards through. `on_error` hears of each damaged board.

    Another thread may watch `source`, `position` and the counts.
    """

    def __init__(
        self, inputs: Sequence[Input], reading: Reading, on_error: Callable[[BoardError], object] | None = None
    ) -> None:
        self.inputs, self.reading, self._on_error = inputs, reading, on_error
        self.source: Source | None = None
        self.position = 0  # roughly how many bytes of the source lie behind the boards that are done
        self.boards = 0  # that are done, the damaged ones too
        self.damaged = 0
        self.scanned = 0  # boards that the scanner has read

    def run(self, job: Job[T]) -> Generator[T | Damaged | Verbatim, None, None]:
        for origin in self.inputs:
            with Source(origin) as source:
                self.source, self.position = source, 0
                try:
                    yield from self._results(source, job)
                except FlipfastError as error:
                    raise _placed(error, source) from None

    def _results(self, source: Source, job: Job[T]) -> Iterator[T | Damaged | Verbatim]:
        for item in read(source, self.reading):
            if isinstance(item, Batch):
                yield from self._batch(item, source, job)
            elif isinstance(item, Run):
                yield from self._take_run(item, job)
            elif isinstance(item, Damaged):
                yield self._damaged(item, source)
            elif isinstance(item, Verbatim):
                yield item
            else:
                yield from self._machines(item, source, job)

    def _batch(self, batch: Batch, source: Source, job: Job[T]) -> Iterator[T]:
        if batch.was_scanned:
            self.scanned += len(batch.lines)
        for count, result in in_portions(batch.placed(source.name, self.boards), job):
            self.boards += count
            yield result
        self.position = source.done

    def _machines(self, machines: "Machines", source: Source, job: Job[T]) -> Iterator[T]:
        result = job.do_machines(machines, self.boards)
        if result is None:
            for batch in machines.batches():
                yield from self._batch(batch, source, job)
        else:
            self.boards += len(machines.lines)
            self.position = source.done
            yield result

    def _damaged(self, record: Damaged, source: Source) -> Damaged:
        record = record._replace(error=_placed(record.error, source), source=source.name, before=self.boards)
        self.boards += 1
        self.damaged += 1
        if self._on_error:
            self._on_error(record.error)
        return record

    def _take_run(self, run: Run, job: Job[T]) -> Iterator[T]:
        """Take the file in chunks for as long as it keeps to the layout. The reader goes on from where that ends."""
        portion, total = job.portion(run.layout.puzzle), run.stream.source.total or 0
        if portion.boards < FEWEST_FOR_CHUNKS:
            return
        size = run.chunk_size(portion.boards)
        # A run may be short, so the threads start only after a first chunk has kept to it.
        first_stop = min(run.stream.offset + size, total)
        yield from self._chunks(run, job, size, first_stop, threads=1)
        if run.stream.offset >= first_stop:
            yield from self._chunks(run, job, size, total, min(portion.threads, MAX_READERS))

    def _chunks(self, run: Run, job: Job[T], size: int, stop: int, threads: int) -> Iterator[T]:
        """Each thread scans a chunk, learns from the chunk before where it must have started, and does the job."""
        from .pool import Relay

        layout, stream, name = run.layout, run.stream, run.stream.source.name
        starts = range(stream.offset, stop, size)
        first, boards_before = stream.position, self.boards
        relay = Relay(first)

        def take(number: int) -> _Taken[T] | None:
            chunk_stop = min(starts[number] + size, stop)
            stretch = run.scan(starts[number], chunk_stop)
            start, count = relay.receive(number), stretch.scanned.records
            if start is None or start.offset != stretch.start or not count:
                relay.stop_after(number)
                return None
            end = Position(stretch.end, start.lines + count * layout.lines)
            is_last = end.offset < chunk_stop
            if is_last:
                relay.stop_after(number)
            relay.pass_on(end)
            batch = layout.batch(stretch.scanned, stretch.data, start.lines)
            before = boards_before + (start.lines - first.lines) // layout.lines
            return _Taken(job.do(batch.placed(name, before)), count, end, is_last)

        end = first
        with closing(ordered_map(take, range(len(starts)), threads, relay)) as chunks:
            for taken in chunks:
                if taken is None:
                    break
                end = taken.end
                self.boards += taken.boards
                self.scanned += taken.boards
                self.position = end.offset
                yield taken.result
                if taken.is_last:
                    break
        stream.skip_to(end)


def in_portions(batch: Batch, job: Job[T]) -> Iterator[tuple[int, T]]:
    """Do a job on a batch, in parts that it takes in one call. Gives each part's number of boards, and its result."""

    def do(part: Batch) -> tuple[int, T]:
        try:
            return len(part.lines), job.do(part)
        except FlipfastError as error:
            raise error.at(batch.source, part.lines[0]) from None

    try:
        portion = job.portion(batch.puzzle)
    except FlipfastError as error:
        raise error.at(batch.source, batch.lines[0]) from None
    if len(batch.lines) <= portion.boards:
        return iter([do(batch)])
    starts = range(0, len(batch.lines), portion.boards)
    return ordered_map(lambda start: do(batch.slice(start, portion.boards)), starts, portion.threads)


ErrorType = TypeVar("ErrorType", bound=FlipfastError)


def _placed(error: ErrorType, source: Source) -> ErrorType:
    if source.binary:
        error.in_rows = True
    return error.at(source.name)
