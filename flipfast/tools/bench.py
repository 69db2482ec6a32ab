"""Times the compiled path beside pure Python, on a sample from the start of the user's own input."""

import copy
import io
import time
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing
from itertools import combinations, cycle
from typing import Any, BinaryIO, NamedTuple, cast

from ..answering import Answer, write_answers
from ..core.batch import Answers, Batch
from ..engines import Engines
from ..engines.bfs import is_small
from ..files.sink import Sink
from ..files.source import Input
from ..kernels.contract import Wanted
from ..pipeline import Keep, Pipeline, Solve, in_portions
from ..readers.layout import obstacle
from ..readers.reading import Reading, say_nothing
from ..writers import Style, make_writer

SAMPLE_BOARDS = 1 << 20
SAMPLE_BYTES = 1 << 25  # when they are packed
COMPARED_BYTES = 1 << 22  # of a file's answers


class Row(NamedTuple):
    job: str  # "file" or "solve"
    method: str
    backend: str
    boards: int
    seconds: float
    answers: bytes  # to the first boards, for comparing the rows of one job

    @property
    def rate(self) -> float:
        return self.boards / self.seconds


class Sample(NamedTuple):
    batches: list[Batch]
    boards: int  # the damaged ones too
    is_whole: bool  # whether the input has no more
    missed: str | None  # why the compiled scanner does not read most of it, if it does not


def take_sample(inputs: Sequence[Input], reading: Reading, seconds: float) -> Sample:
    pipeline, deadline = Pipeline(inputs, reading), time.perf_counter() + seconds
    batches, size, is_whole = [], 0, True
    with closing(pipeline.run(Keep())) as items:
        for item in items:
            if isinstance(item, Batch):
                batches.append(Batch(item.puzzle, item.boards, item.lines, source=item.source))
                size += len(item.boards.data)
            is_enough = pipeline.boards >= SAMPLE_BOARDS or size >= SAMPLE_BYTES or time.perf_counter() > deadline
            if batches and is_enough:
                is_whole = False
                break
    missed = _why_missed(batches, reading) if batches and pipeline.scanned < 0.9 * pipeline.boards else None
    return Sample(batches, pipeline.boards, is_whole, missed)


def _why_missed(batches: list[Batch], reading: Reading) -> str:
    puzzle = batches[-1].puzzle
    if reason := obstacle(puzzle, reading.symbols or ""):
        return reason
    if sum(len(batch.lines) for batch in batches) < 100:
        return "it has too few boards to learn a layout from"
    if any(batch.puzzle is not puzzle for batch in batches):
        return "its boards differ in size, holes or rules"
    return "its records do not keep to one layout, or it is a JSON array, which is read item by item"


def methods_for(sample: Sample, engines: Engines) -> list[str]:
    if engines.method != "auto":
        return [engines.method]
    return ["bfs", "table", "linear"] if all(is_small(batch.puzzle) for batch in sample.batches) else ["linear"]


def _repeat(passes: Iterator[int], seconds: float) -> tuple[int, float]:
    """Take counts of boards until the time is up. Returns their sum, and how long it took."""
    start, boards = time.perf_counter(), 0
    for count in passes:
        boards += count
        if time.perf_counter() - start >= seconds:
            break
    return boards, time.perf_counter() - start


class _Head(io.RawIOBase):
    """A file that keeps only its first bytes."""

    def __init__(self, room: int) -> None:
        self.kept, self._room = bytearray(), room

    def write(self, data: Any) -> int:
        view = memoryview(data)
        self.kept += view[: self._room - len(self.kept)]
        return len(view)


def time_file(inputs: Sequence[Input], reading: Reading, engines: Engines, most: int | None, seconds: float) -> Row:
    """Read, solve and write the input again and again, each time up to `most` boards."""
    first, reading = _Head(COMPARED_BYTES), copy.copy(reading)
    reading.kernel, reading.note = engines.kernel, say_nothing

    def passes() -> Generator[int, None, None]:
        output = first
        while True:
            pipeline, done = Pipeline(inputs, reading), 0
            with Sink(cast(BinaryIO, output)) as sink:
                writer = make_writer(sink, Style(), {}, engines.kernel)
                for _ in write_answers(pipeline, Answer(engines, writer)):
                    yield pipeline.boards - done
                    done = pipeline.boards
                    if most is not None and done >= most:
                        break
            output = _Head(0)

    with closing(passes()) as counts:
        boards, taken = _repeat(counts, seconds)
    return Row("file", "+".join(sorted(engines.methods_used)), engines.kernel.backend, boards, taken, bytes(first.kept))


class _Distances(Solve[Answers]):
    def finish(self, batch: Batch, answers: Answers) -> Answers:
        return answers


def time_solving(sample: Sample, engines: Engines, seconds: float) -> Row:
    """Solve the sample again and again. The engine's set-up is not timed."""
    job, distances = _Distances(engines, Wanted.DISTANCES), bytearray()
    job.portion(sample.batches[0].puzzle)

    def passes() -> Generator[int, None, None]:
        for number, batch in enumerate(cycle(sample.batches)):
            for count, answers in in_portions(batch, job):
                if number < len(sample.batches):
                    distances.extend(bytes(answers.distances))
                yield count

    with closing(passes()) as counts:
        boards, taken = _repeat(counts, seconds)
    return Row("solve", engines.method, engines.kernel.backend, boards, taken, bytes(distances))


def disagreement(rows: Sequence[Row]) -> tuple[Row, Row] | None:
    """Two rows of one job whose answers differ, on the boards that they share."""
    for one, other in combinations(rows, 2):
        shared = min(len(one.answers), len(other.answers))
        if one.job == other.job and one.answers[:shared] != other.answers[:shared]:
            return one, other
    return None
