"""A job is what the pipeline does with each batch of boards. `Solve` is the base of the jobs that need answers."""

from collections.abc import Callable, Iterable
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
    """The most boards for one call of a job, and how many calls are worth making at once."""

    def __init__(self, boards: int, threads: int) -> None:
        self.boards, self.threads = boards, threads


class Job(Generic[T]):
    """Turns each batch into a result. Any thread may call it."""

    shows_names = False  # whether the names are written out or returned, and so must be valid

    def limits(self, puzzle: Puzzle) -> BatchLimits:
        return BatchLimits(MAX_BOARDS_PER_CALL, 1)

    def process(self, batch: Batch) -> T:
        raise NotImplementedError

    def fused(self, layout: Layout, source: Source) -> FusedStep[T] | None:
        """Return a step that scans a chunk and does the job in one compiled loop, or None if there is none."""
        return None


class PassThrough(Job[Batch]):
    """Returns each batch as it is."""

    def process(self, batch: Batch) -> Batch:
        return batch


class Solve(Job[T]):
    """Solves each batch with the engine for its puzzle, and passes the answers to `finish`."""

    def __init__(self, engines: EngineCache, wanted: Detail, most_boards: int = MAX_BOARDS_PER_CALL) -> None:
        self.engines, self.wanted, self._most_boards = engines, wanted, most_boards

    def limits(self, puzzle: Puzzle) -> BatchLimits:
        engine = self.engines.for_puzzle(self._solved_as(puzzle), self.wanted)
        return BatchLimits(min(engine.boards_per_call, self._most_boards), engine.threads)

    def process(self, batch: Batch) -> T:
        puzzle = self._solved_as(batch.puzzle)
        boards = batch.boards if puzzle is batch.puzzle else batch.boards.minus(batch.puzzle.goals[0])
        return self.finish(batch, self.engines.for_puzzle(puzzle, self.wanted).solve(boards, self.wanted))

    def _solved_as(self, puzzle: Puzzle) -> Puzzle:
        """Return the puzzle whose engine solves these boards.

        The presses that take a board to a goal take their difference to all off. So rows that each have a goal of their
        own share one engine.
        """
        goal = puzzle.game.goal
        return puzzle if isinstance(goal, str) or goal == self.engines.game.goal else puzzle.with_goal_off()

    def finish(self, batch: Batch, answers: Answers) -> T:
        raise NotImplementedError


class SolveAndKeep(Solve[tuple[Batch, Answers]]):
    """Returns each batch with its answers."""

    def finish(self, batch: Batch, answers: Answers) -> tuple[Batch, Answers]:
        return batch, answers


def process_in_parts(batch: Batch, job: Job[T]) -> Iterable[tuple[int, T]]:
    """Split a batch to fit the job's limits. Return each part's number of boards and its result."""
    try:
        # One board fits any limits. Where the puzzle keeps changing, looking them up would slow most batches.
        limits = job.limits(batch.puzzle) if len(batch.lines) > 1 else None
    except FlipfastError as error:
        raise error.at(batch.source, batch.lines[0]) from None
    if limits is None or len(batch.lines) <= limits.boards:
        return [_process(batch, job)]
    starts = range(0, len(batch.lines), limits.boards)
    return ordered_map(lambda start: _process(batch.slice(start, limits.boards), job), starts, limits.threads)


def _process(batch: Batch, job: Job[T]) -> tuple[int, T]:
    try:
        return len(batch.lines), job.process(batch)
    except FlipfastError as error:
        raise error.at(batch.source, batch.lines[0]) from None
