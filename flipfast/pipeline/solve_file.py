"""The main job: answer every board of a file. The command and `Solver.solve_file` both end up here.

    text --readers--> Batch of packed boards --engine--> Answers --writer--> lines of output

The Pipeline (driver.py) reads the boards and calls the job below on each batch, on several threads if the file is
large. For 4x4 boards the engine is the breadth-first search in kernels/bfs.pxi.
"""

from contextlib import closing
from typing import Any

from ..core.batch import Answers, Batch, Damaged
from ..core.puzzle import Puzzle
from ..engines import EngineCache
from ..files.sink import Sink
from ..files.source import Source
from ..readers.layout import Layout
from ..results import Summary
from ..writers import Style, make_writer
from ..writers.base import Writer
from .driver import MAX_READERS, MIN_CHUNK_BOARDS, Pipeline
from .jobs import BatchLimits, FusedStep, Solve

OUTPUT_BYTES = 10 << 20  # The threads share this much output, so memory stays small however long the lines are.


def solve_file(
    pipeline: Pipeline, engines: EngineCache, sink: Sink, style: Style, counts_impossible: bool = False
) -> Summary:
    """Write an answer to `sink` for each board that the pipeline reads, in the order of the input.

    Counting the impossible boards is one more pass over the answers, so it is done only on request.
    """
    writer = make_writer(sink, style, pipeline.options.set_fields, engines.kernel)
    job = SolveAndRender(engines, writer, counts_impossible)
    impossible = unproven = 0
    with closing(pipeline.run(job)) as results:
        for result in results:
            if isinstance(result, Rendered):
                writer.write(result.output)
                impossible += result.impossible
                unproven += result.unproven
            elif isinstance(result, Damaged):  # a board that cannot be read, under --keep-going
                writer.write_damaged(result)
            else:  # Under --set, this is a table's format, or the text around its rows.
                writer.write(result)
    writer.finish()
    return Summary(pipeline.boards, impossible, pipeline.damaged, unproven)


class Rendered:
    """The output for one batch, with how many of its boards are impossible or not proven optimal."""

    def __init__(self, output: Any, impossible: int, unproven: int) -> None:
        self.output, self.impossible, self.unproven = output, impossible, unproven


class SolveAndRender(Solve[Rendered]):
    """The job that solves a batch and renders its answers. Its base class, in jobs.py, calls the engine."""

    def __init__(self, engines: EngineCache, writer: Writer[Any], counts_impossible: bool = False) -> None:
        super().__init__(engines, writer.wanted)
        self.writer, self._counts_impossible = writer, counts_impossible
        self.shows_names = writer.shows_names

    def finish(self, batch: Batch, answers: Answers) -> Rendered:
        """Turn the engine's answers into output."""
        impossible = unproven = 0
        if self._counts_impossible:
            impossible = answers.count_impossible(self.engines.kernel)
        if not answers.proven:  # This happens only under --any.
            unproven = answers.count_unproven(self.engines.kernel)
        return Rendered(self.writer.render(batch, answers), impossible, unproven)

    def limits(self, puzzle: Puzzle) -> BatchLimits:
        """Take as many boards as the engine does, or fewer if their output would be large."""
        limits = super().limits(puzzle)
        if limits.boards <= MIN_CHUNK_BOARDS:
            return limits
        bytes_per_thread = OUTPUT_BYTES // min(limits.threads, MAX_READERS)
        boards_that_fit = max(bytes_per_thread // self.writer.bytes_per_board(puzzle), MIN_CHUNK_BOARDS)
        return BatchLimits(min(limits.boards, boards_that_fit), limits.threads)

    def fused(self, layout: Layout, source: Source) -> FusedStep[Rendered] | None:
        """Offer one compiled loop that reads the boards, looks them up and writes their lines, in one pass.

        It is only a speed-up, for a large and regular file whose answers are plain distances.
        """
        table = self.engines.for_puzzle(layout.puzzle, self.wanted).table
        renderer = self.writer.distance_renderer(layout.puzzle) if table else None
        loop = self.engines.kernel.fuse(layout.scanner, table, renderer) if table and renderer else None
        if loop is None:
            return None

        def answer_chunk(offset: int, size: int) -> tuple[int, Rendered]:
            # Mapping the file spares a copy. Where the system cannot map it, the chunk is read.
            mapped = loop.answer_file(*source.locate(offset), size)
            boards, impossible, lines = mapped or loop.answer(source.read_at(offset, size))
            return boards, Rendered(lines, impossible, unproven=0)

        return answer_chunk
