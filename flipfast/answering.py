"""Answers a file: the pipeline's batches go through an engine and a writer."""

from collections.abc import Iterator
from contextlib import closing
from typing import Any, NamedTuple

from .core.batch import SURE_BELOW, Answers, Batch, Damaged, Verbatim
from .core.puzzle import Puzzle
from .engines import Engines
from .kernels.contract import IMPOSSIBLE
from .pipeline import FEWEST_FOR_CHUNKS, Pipeline, Portion, Solve
from .results import Summary
from .writers.base import Writer

OUTPUT_BYTES = 5 << 19  # for one batch, so that memory stays small however long the lines are


class Answered(NamedTuple):
    part: Any  # of the output
    impossible: int
    feasible: int  # solved, but not proven optimal


class Answer(Solve[Answered]):
    def __init__(self, engines: Engines, writer: Writer[Any]) -> None:
        super().__init__(engines, writer.wanted)
        self._writer = writer

    def portion(self, puzzle: Puzzle) -> Portion:
        boards, threads = super().portion(puzzle)
        if boards > FEWEST_FOR_CHUNKS:
            boards = min(boards, max(OUTPUT_BYTES // self._writer.bytes_per_board(puzzle), FEWEST_FOR_CHUNKS))
        return Portion(boards, threads)

    def finish(self, batch: Batch, answers: Answers) -> Answered:
        count_between, distances = self.engines.kernel.count_between, answers.distances
        feasible = 0 if answers.proven else len(distances) - count_between(distances, IMPOSSIBLE, SURE_BELOW - 1)
        return Answered(self._writer.render(batch, answers), count_between(distances, IMPOSSIBLE, IMPOSSIBLE), feasible)


def answer_all(pipeline: Pipeline, engines: Engines, writer: Writer[Any]) -> Summary:
    impossible = feasible = 0
    for answered in write_answers(pipeline, engines, writer):
        impossible += answered.impossible
        feasible += answered.feasible
    writer.finish()
    return Summary(pipeline.boards, impossible, pipeline.damaged, feasible)


def write_answers(pipeline: Pipeline, engines: Engines, writer: Writer[Any]) -> Iterator[Answered]:
    """Yields after each batch that it has written."""
    with closing(pipeline.run(Answer(engines, writer))) as results:
        for result in results:
            if isinstance(result, Damaged):
                writer.write_damaged(result)
            elif isinstance(result, Verbatim):
                writer.write_verbatim(result)
            else:
                writer.write(result.part)
                yield result
