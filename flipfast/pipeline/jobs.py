"""A job is what the pipeline makes of each batch. `Solve` is the base of those that need the answers."""

from collections.abc import Callable, Iterator
from typing import Generic, TypeVar

from ..core.batch import Answers, Batch
from ..core.puzzle import Puzzle
from ..core.workers import ordered_map
from ..engines import EngineCache
from ..engines.base import MAX_BOARDS_PER_CALL
from ..errors import FlipfastError
from ..files.source import Source
from ..kernels.contract import Detail
from ..readers.layout import Layout

T = TypeVar("T")
# Takes a chunk's offset and size. Returns how many records at its start match the layout, and the result for them.
FusedStep = Callable[[int, int], tuple[int, T]]


class BatchLimits:
    """How many boards one call takes, and how many calls are worth making at once."""

    def __init__(self, boards: int, threads: int) -> None:
        self.boards, self.threads = boards, threads


class Job(Generic[T]):
    """What to make of each batch. It is called on any thread."""

    def limits(self, puzzle: Puzzle) -> BatchLimits:
        raise NotImplementedError

    def process(self, batch: Batch) -> T:
        raise NotImplementedError

    def fused(self, layout: Layout, source: Source) -> FusedStep[T] | None:
        """If one kernel can scan these records and do the job too, with no batch in between."""
        return None


class PassThrough(Job[Batch]):
    """Gives the batches themselves."""

    def limits(self, puzzle: Puzzle) -> BatchLimits:
        return BatchLimits(MAX_BOARDS_PER_CALL, 1)

    def process(self, batch: Batch) -> Batch:
        return batch


class Solve(Job[T]):
    """Solves each batch, and gives what `finish` makes of the answers."""

    def __init__(self, engines: EngineCache, wanted: Detail) -> None:
        self.engines, self.wanted = engines, wanted

    def limits(self, puzzle: Puzzle) -> BatchLimits:
        engine = self.engines.for_puzzle(puzzle, self.wanted)
        return BatchLimits(engine.boards_per_call, engine.threads)

    def process(self, batch: Batch) -> T:
        engine = self.engines.for_puzzle(batch.puzzle, self.wanted)
        return self.finish(batch, engine.solve(batch.boards, self.wanted))

    def finish(self, batch: Batch, answers: Answers) -> T:
        raise NotImplementedError


class SolveAndKeep(Solve[tuple[Batch, Answers]]):
    """Gives each batch with its answers."""

    def finish(self, batch: Batch, answers: Answers) -> tuple[Batch, Answers]:
        return batch, answers


def process_in_parts(batch: Batch, job: Job[T]) -> Iterator[tuple[int, T]]:
    """Do a job on a batch, in parts that it takes in one call. Gives each part's number of boards, and its result."""

    def process(part: Batch) -> tuple[int, T]:
        try:
            return len(part.lines), job.process(part)
        except FlipfastError as error:
            raise error.at(batch.source, part.lines[0]) from None

    try:
        limits = job.limits(batch.puzzle)
    except FlipfastError as error:
        raise error.at(batch.source, batch.lines[0]) from None
    if len(batch.lines) <= limits.boards:
        return iter([process(batch)])
    starts = range(0, len(batch.lines), limits.boards)
    return ordered_map(lambda start: process(batch.slice(start, limits.boards)), starts, limits.threads)
