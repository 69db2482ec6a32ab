"""Times the compiled path beside pure Python, on a sample of boards."""

import copy
import io
import time
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing
from functools import partial
from itertools import combinations, cycle, product
from typing import Any, BinaryIO, NamedTuple, cast

from ...engines import Engines
from ...engines.bfs import is_small
from ...errors import LimitError
from ...files.sink import Sink
from ...kernels.contract import Wanted
from ...pipeline.driver import Pipeline
from ...pipeline.jobs import SolveOnly, in_portions
from ...pipeline.solve_file import Render, write_answers
from ...readers.options import Reading, say_nothing
from ...writers import Style, make_writer
from .samples import Sample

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


Timing = Callable[[Sample, Engines, float], Row]  # for so many seconds


def time_all(
    sample: Sample, reading: Reading, engines: Engines, backends: Sequence[str], seconds: float
) -> Iterator[Row]:
    """A row for each backend: on the file, and then in memory by each method. They share the `seconds` evenly."""
    methods, settings = _methods_for(sample, engines), engines.settings
    share = seconds / (len(backends) * (1 + len(methods)))

    def fresh(backend: str, method: str) -> Engines:
        return Engines(engines.game, backend, method, settings.workers.threads, settings.max_nullity, settings.optimal)

    timings: list[tuple[Timing, str]] = [
        (partial(_time_file, reading=reading), engines.method),
        *((_time_solving, method) for method in methods),
    ]
    for (timing, method), backend in product(timings, backends):
        try:
            yield timing(sample, fresh(backend, method), share)
        except LimitError as error:
            if backend == backends[0]:
                raise
            reading.note(f"a row is left out, as pure Python has lower limits: {error}")


def _methods_for(sample: Sample, engines: Engines) -> list[str]:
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


def _time_file(sample: Sample, engines: Engines, seconds: float, reading: Reading) -> Row:
    """Read, solve and write the input again and again."""
    first, reading = _Head(COMPARED_BYTES), copy.copy(reading)
    reading.kernel, reading.note = engines.kernel, say_nothing

    def passes() -> Generator[int, None, None]:
        output = first
        while True:
            pipeline, done = Pipeline(sample.files, reading), 0
            with Sink(cast(BinaryIO, output)) as sink:
                writer = make_writer(sink, Style(), {}, engines.kernel)
                for _ in write_answers(pipeline, Render(engines, writer)):
                    yield pipeline.boards - done
                    done = pipeline.boards
                    if sample.most is not None and done >= sample.most:
                        break
            output = _Head(0)

    with closing(passes()) as counts:
        boards, taken = _repeat(counts, seconds)
    return Row("file", "+".join(sorted(engines.methods_used)), engines.kernel.backend, boards, taken, bytes(first.kept))


def _time_solving(sample: Sample, engines: Engines, seconds: float) -> Row:
    """Solve the sample again and again. The engine's set-up is not timed."""
    job, distances = SolveOnly(engines, Wanted.DISTANCES), bytearray()
    job.portion(sample.batches[0].puzzle)

    def passes() -> Generator[int, None, None]:
        for number, batch in enumerate(cycle(sample.batches)):
            for count, (_, answers) in in_portions(batch, job):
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
