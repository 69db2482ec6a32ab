"""A job is what the pipeline makes of each batch. `Solve` is the base of those that need the answers."""

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Generic, TypeVar

from ..core.batch import Answers, Batch
from ..core.puzzle import Puzzle
from ..core.workers import ordered_map
from ..engines import Engines
from ..engines.base import MAX_BOARDS_PER_CALL
from ..errors import FlipfastError
from ..files.source import Source
from ..kernels.contract import Wanted
from ..readers.layout import Layout

if TYPE_CHECKING:
    from ..core.machines import Machines

T = TypeVar("T")
# From the offset and the size of a chunk, to how many records at its start keep to the layout, and their result.
Shortcut = Callable[[int, int], tuple[int, T]]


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

    def shortcut(self, layout: Layout, source: Source) -> Shortcut[T] | None:
        """If one kernel can scan these records and do the job too, with no batch in between."""
        return None

    def do_machines(self, machines: "Machines", before: int) -> T | None:
        """The result for them all, or None to be given a batch for each."""
        return None


class Keep(Job[Batch]):
    """Gives the batches themselves."""

    def portion(self, puzzle: Puzzle) -> Portion:
        return Portion(MAX_BOARDS_PER_CALL, 1)

    def do(self, batch: Batch) -> Batch:
        return batch


class Solve(Job[T]):
    """Solves each batch, and gives what `finish` makes of the answers."""

    def __init__(self, engines: Engines, wanted: Wanted) -> None:
        self.engines, self.wanted = engines, wanted

    def portion(self, puzzle: Puzzle) -> Portion:
        engine = self.engines.for_puzzle(puzzle, self.wanted)
        return Portion(engine.boards_per_call, engine.threads)

    def do(self, batch: Batch) -> T:
        engine = self.engines.for_puzzle(batch.puzzle, self.wanted)
        return self.finish(batch, engine.solve(batch.boards, self.wanted))

    def finish(self, batch: Batch, answers: Answers) -> T:
        raise NotImplementedError


class SolveOnly(Solve[tuple[Batch, Answers]]):
    """Gives each batch with its answers."""

    def finish(self, batch: Batch, answers: Answers) -> tuple[Batch, Answers]:
        return batch, answers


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
