"""Answers a file: the pipeline's batches go through an engine and a writer."""

from collections.abc import Iterator
from contextlib import closing
from typing import TYPE_CHECKING, Any

from ..core.batch import SURE_BELOW, Answers, Batch, Damaged, Verbatim
from ..core.puzzle import Puzzle
from ..engines import Engines
from ..files.source import Source
from ..kernels.contract import IMPOSSIBLE
from ..readers.layout import Layout
from ..results import Summary
from ..writers.base import Writer
from .driver import FEWEST_FOR_CHUNKS, MAX_READERS, Pipeline
from .jobs import Portion, Shortcut, Solve

if TYPE_CHECKING:
    from ..core.machines import Machines

OUTPUT_BYTES = 10 << 20  # shared among the threads, so that memory stays small however long the lines are


class Rendered:
    def __init__(self, part: Any, impossible: int, feasible: int) -> None:
        self.part = part  # of the output
        self.impossible = impossible
        self.feasible = feasible  # solved, but not proven optimal


class Render(Solve[Rendered]):
    """The job that solves a batch and has a writer render the answers.

    Counting the impossible boards is one more pass over the answers, so it is done only on request.
    """

    def __init__(self, engines: Engines, writer: Writer[Any], counts_impossible: bool = False) -> None:
        super().__init__(engines, writer.wanted)
        self.writer, self._counts_impossible = writer, counts_impossible

    def portion(self, puzzle: Puzzle) -> Portion:
        portion = super().portion(puzzle)
        if portion.boards <= FEWEST_FOR_CHUNKS:
            return portion
        room = OUTPUT_BYTES // min(portion.threads, MAX_READERS)
        fitting = max(room // self.writer.bytes_per_board(puzzle), FEWEST_FOR_CHUNKS)
        return Portion(min(portion.boards, fitting), portion.threads)

    def finish(self, batch: Batch, answers: Answers) -> Rendered:
        count_between, distances = self.engines.kernel.count_between, answers.distances
        feasible = 0 if answers.proven else len(distances) - count_between(distances, IMPOSSIBLE, SURE_BELOW - 1)
        impossible = count_between(distances, IMPOSSIBLE, IMPOSSIBLE) if self._counts_impossible else 0
        return Rendered(self.writer.render(batch, answers), impossible, feasible)

    def shortcut(self, layout: Layout, source: Source) -> Shortcut[Rendered] | None:
        table = self.engines.for_puzzle(layout.puzzle, self.wanted).table
        renderer = self.writer.distance_renderer(layout.puzzle) if table else None
        fused = self.engines.kernel.fuse(layout.scanner, table, renderer) if table and renderer else None
        if fused is None:
            return None

        def answer(offset: int, size: int) -> tuple[int, Rendered]:
            mapped = fused.answer_file(*source.locate(offset), size)
            boards, impossible, lines = mapped or fused.answer(source.read_at(offset, size))
            return boards, Rendered(lines, impossible, feasible=0)

        return answer

    def do_machines(self, machines: "Machines", before: int) -> Rendered | None:
        found = self.engines.solve_machines(machines) if self.writer.shows_only_distances else None
        if found is None:
            return None
        batch = machines.stand_in().placed("", before)
        return self.finish(batch, Answers(batch.puzzle, found))


def answer_all(pipeline: Pipeline, job: Render) -> Summary:
    impossible = feasible = 0
    for rendered in write_answers(pipeline, job):
        impossible += rendered.impossible
        feasible += rendered.feasible
    job.writer.finish()
    return Summary(pipeline.boards, impossible, pipeline.damaged, feasible)


def write_answers(pipeline: Pipeline, job: Render) -> Iterator[Rendered]:
    """Yields after each batch that it has written."""
    writer = job.writer
    with closing(pipeline.run(job)) as results:
        for result in results:
            if isinstance(result, Damaged):
                writer.write_damaged(result)
            elif isinstance(result, Verbatim):
                writer.write_verbatim(result)
            else:
                writer.write(result.part)
                yield result
