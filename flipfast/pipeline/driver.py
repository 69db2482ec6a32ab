"""The flow of a file: read, do a job on each batch, and hand the results on in order, with the count so far."""

from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing
from typing import TYPE_CHECKING, TypeVar

from ..core.batch import Batch, Damaged, Verbatim
from ..errors import BoardError, FlipfastError
from ..files.source import Input, Source
from ..readers import read
from ..readers.options import Reading
from ..readers.run import Run
from .jobs import Job, in_portions

if TYPE_CHECKING:
    from ..core.machines import Machines

T = TypeVar("T")

MAX_READERS = 4  # more threads would only queue for the GIL, and hold more memory
FEWEST_FOR_CHUNKS = 1024  # boards; an engine that takes fewer in one call is far slower than any reading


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
        """Take the file in chunks for as long as it keeps to the layout.

        The reader waits meanwhile. This moves its stream past the records that were taken, and it goes on from there.
        """
        portion, file_end = job.portion(run.layout.puzzle), run.stream.source.total or 0
        if portion.boards < FEWEST_FOR_CHUNKS:
            return
        size = run.chunk_size(portion.boards)
        # A run may be short, so the threads start only after a first chunk has kept to it.
        first_stop = min(run.stream.offset + size, file_end)
        yield from self._chunks(run, job, range(run.stream.offset, first_stop, size), threads=1)
        if run.stream.offset >= first_stop:
            threads = min(portion.threads, MAX_READERS)
            yield from self._chunks(run, job, range(run.stream.offset, file_end, size), threads)

    def _chunks(self, run: Run, job: Job[T], offsets: range, threads: int) -> Iterator[T]:
        from .chunks import by_shortcut, by_steps

        reached = run.stream.position
        if shortcut := job.shortcut(run.layout, run.stream.source):
            chunks = by_shortcut(run, shortcut, offsets, threads)
        else:
            chunks = by_steps(run, job, offsets, threads, self.boards)
        with closing(chunks):
            for taken in chunks:
                if taken is None:
                    break
                reached = taken.end
                self.boards += taken.boards
                self.scanned += taken.boards
                self.position = reached.offset
                yield taken.result
                if taken.is_last:
                    break
        run.stream.skip_to(reached)


ErrorType = TypeVar("ErrorType", bound=FlipfastError)


def _placed(error: ErrorType, source: Source) -> ErrorType:
    if source.binary:
        error.in_rows = True
    return error.at(source.name)
