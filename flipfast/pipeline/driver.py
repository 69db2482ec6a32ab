"""Drives a job over the inputs: reads each, calls the job on its batches, and yields the results in order."""

from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing
from typing import TypeVar

from ..core.batch import Batch, Damaged, Verbatim
from ..core.texts import Texts, is_utf8
from ..errors import BoardError
from ..files.source import Input, Source, open_source
from ..readers import read
from ..readers.options import ReadOptions
from ..readers.run import Run
from .jobs import Job, process_in_parts

T = TypeVar("T")

BAD_NAME = "the name of this board is not valid UTF-8: save the file as UTF-8"
MAX_READERS = 4  # More threads would only queue for the GIL, and hold more memory.
MIN_CHUNK_BOARDS = 1024  # An engine that takes fewer boards in a call is so slow that reading on threads gains nothing.


class Meter:
    """How far the reading of some inputs has come. The progress bar reads this from another thread."""

    def __init__(self, inputs: Sequence[Input]) -> None:
        self.inputs = inputs
        self.source: Source | None = None  # the input that is being read
        self.earlier_bytes = 0  # the size of the inputs before it
        self.position = 0  # roughly how many of its bytes are done
        self.boards = 0

    def begin(self, source: Source) -> None:
        if self.source:
            self.earlier_bytes += self.source.total or self.position
        self.source, self.position = source, 0


class Pipeline:
    """Reads one input after another, and numbers their boards in one sequence.

    `on_error` is called for each damaged board. Several pipelines may share one `meter`.
    """

    def __init__(
        self,
        inputs: Sequence[Input],
        options: ReadOptions,
        on_error: Callable[[BoardError], object] | None = None,
        meter: Meter | None = None,
    ) -> None:
        self.inputs, self.options, self._on_error = inputs, options, on_error
        self.meter = meter or Meter(inputs)
        self.boards = 0  # how many boards are done, the damaged ones included
        self.damaged = 0
        self.scanned = 0  # how many were read in bulk by a kernel

    def run(self, job: Job[T]) -> Generator[T | Damaged | Verbatim, None, None]:
        """Yield the job's result for each batch. Damaged and Verbatim items pass through, in their places."""
        for origin in self.inputs:
            with open_source(origin) as source:
                self.meter.begin(source)
                yield from self._results(source, job)

    def _results(self, source: Source, job: Job[T]) -> Iterator[T | Damaged | Verbatim]:
        for item in read(source, self.options):
            if isinstance(item, Batch) and job.shows_names and item.names and not item.names.is_utf8:
                yield from self._process_with_bad_names(item, item.names, source, job)
            elif isinstance(item, Batch):
                yield from self._process_batch(item, source, job)
            elif isinstance(item, Run):
                yield from self._process_run(item, job)
            elif isinstance(item, Damaged):
                yield self._report_damaged(item, source)
            else:
                yield item

    def _process_batch(self, batch: Batch, source: Source, job: Job[T]) -> Iterator[T]:
        if batch.was_scanned:
            self.scanned += len(batch.lines)
        for count, result in process_in_parts(batch._replace(source=source.name, before=self.boards), job):
            self._count(count)
            yield result
        self.meter.position = source.done

    def _process_with_bad_names(self, batch: Batch, names: Texts, source: Source, job: Job[T]) -> Iterator[T | Damaged]:
        """Process a batch one board at a time. A board whose name is not valid is damaged."""
        for n, line in enumerate(batch.lines):
            if is_utf8(names[n]):
                yield from self._process_batch(batch.slice(n, 1), source, job)
            elif self.options.keep_going:
                yield self._report_damaged(Damaged(BoardError(BAD_NAME, line=line), line), source)
            else:
                raise BoardError(BAD_NAME, line=line)

    def _count(self, boards: int) -> None:
        self.boards += boards
        self.meter.boards += boards

    def _report_damaged(self, record: Damaged, source: Source) -> Damaged:
        source.place(record.error)
        name = record.name if is_utf8(record.name or "") else None
        record = record._replace(name=name, source=source.name, before=self.boards)
        self._count(1)
        self.damaged += 1
        if self._on_error:
            self._on_error(record.error)
        return record

    def _process_run(self, run: Run, job: Job[T]) -> Iterator[T]:
        """Process the file in chunks for as long as it matches the run's layout. `run.end` reports how far that is."""
        limits, file_end = job.limits(run.layout.puzzle), run.source.total or 0
        if limits.boards < MIN_CHUNK_BOARDS:
            return
        size = run.chunk_size(limits.boards)
        # A run may be short, so the threads start only after a whole first chunk has matched.
        first_stop = min(run.end.offset + size, file_end)
        yield from self._process_chunks(run, job, range(run.end.offset, first_stop, size), threads=1)
        if first_stop <= run.end.offset < file_end:
            threads = min(limits.threads, MAX_READERS)
            yield from self._process_chunks(run, job, range(run.end.offset, file_end, size), threads)

    def _process_chunks(self, run: Run, job: Job[T], offsets: range, threads: int) -> Iterator[T]:
        # Only a large file gets here, so a small one never loads the threads.
        from .chunks import fused_chunks, scanned_chunks

        if fused_step := job.fused(run.layout, run.source):
            chunks = fused_chunks(run, fused_step, offsets, threads)
        else:
            chunks = scanned_chunks(run, job, offsets, threads, self.boards)
        with closing(chunks):
            for chunk in chunks:
                if chunk is None:
                    break
                run.end = chunk.end
                self._count(chunk.boards)
                self.scanned += chunk.boards
                self.meter.position = chunk.end.offset
                yield chunk.result
                if chunk.is_last:
                    break
