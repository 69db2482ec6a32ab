"""Times the compiled path beside pure Python, on a sample of boards."""

import copy
import io
import os
import time
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import ExitStack, closing, suppress
from functools import partial
from itertools import chain, combinations, cycle, product, repeat
from typing import Any, BinaryIO, NamedTuple, cast

from ..core.batch import Batch
from ..engines import EngineCache
from ..engines.bfs import is_small
from ..errors import BoardError, LimitError, OptionError
from ..files.sink import Sink
from ..files.source import Input
from ..game import usual_symbols
from ..kernels.contract import Detail
from ..pipeline.driver import Pipeline
from ..pipeline.jobs import PassThrough, SolveAndKeep, process_in_parts
from ..pipeline.solve_file import solve_file
from ..readers.layout import why_not_in_bulk
from ..readers.options import ReadOptions, ignore_note
from ..writers import Style
from ..writers.boards import BoardWriter
from .generate.levels import Levels

SAMPLE_BOARDS = 1 << 20
SAMPLE_BYTES = 1 << 25  # when they are packed
RANDOM_CELLS = 1 << 24  # in all the random boards; a 64th of that where Python draws them


class Sample(NamedTuple):
    """The boards to time."""

    batches: list[Batch]
    files: list[Input]  # the inputs, in a form that can be read many times
    most: int | None  # how many boards those are good for, if not for all
    missed: str | None  # why most of the sample is read record by record, if it is


def random_boards(folder: str, engines: EngineCache, options: ReadOptions) -> Input:
    """Write random boards to a file in `folder`, and tell `options` that it has no count line."""
    if options.names or options.needs_a_table:
        raise OptionError("the flags for names and tables need a file")
    shape = engines.own_puzzle("bench with no file").shape
    levels, path = Levels(engines, seed=0), os.path.join(folder, "random boards")
    is_quick = engines.kernel.backend == "native" and shape.states == 2
    count = max((RANDOM_CELLS if is_quick else RANDOM_CELLS // 64) // shape.cells, 1)
    writer = BoardWriter(levels.puzzle, "grid", options.symbols or usual_symbols(engines.game), engines.kernel)
    with Sink(path) as sink:
        writer.write(sink, levels.blocks(count, "any", repeats=True))
    options.count_line = "no"
    return Input(path)


def take_sample(inputs: Sequence[Input], options: ReadOptions, folder: str, seconds: float) -> Sample:
    """Read the start of the inputs. What is read from a pipe is copied to a file in `folder`."""
    with ExitStack() as stack:
        pairs = [_recorded(each, os.path.join(folder, str(number)), stack) for number, each in enumerate(inputs)]
        pipeline = Pipeline([first for first, _ in pairs], options)
        batches, is_whole = _first_batches(pipeline, time.perf_counter() + seconds)
    if not batches:
        raise BoardError("there is no board to time", inputs[0].label)
    # The copy of a pipe may end inside a record, after the sample.
    is_cut = not is_whole and any(first is not again for first, again in pairs)
    missed = _why_missed(batches, options) if pipeline.scanned < 0.9 * pipeline.boards else None
    return Sample(batches, [again for _, again in pairs], pipeline.boards if is_cut else None, missed)


def _first_batches(pipeline: Pipeline, deadline: float) -> tuple[list[Batch], bool]:
    """Read enough batches to time. Also return whether those are the whole input."""
    batches, size = [], 0
    with closing(pipeline.run(PassThrough())) as items:
        for item in items:
            if isinstance(item, Batch):
                batches.append(Batch(item.puzzle, item.boards, item.lines, source=item.source))
                size += len(item.boards.data)
            is_enough = pipeline.boards >= SAMPLE_BOARDS or size >= SAMPLE_BYTES or time.perf_counter() > deadline
            if batches and is_enough:
                return batches, False
    return batches, True


def _recorded(origin: Input, copy_path: str, stack: ExitStack) -> tuple[Input, Input]:
    """Return the input to read the first time, and the one to read after that. They differ for a pipe."""
    pipe: Any = origin.file
    if isinstance(pipe, str | os.PathLike):
        if os.path.isfile(pipe):
            return origin, origin
        pipe = stack.enter_context(open(pipe, "rb"))  # noqa: SIM115
    copy = stack.enter_context(open(copy_path, "wb"))  # noqa: SIM115
    return Input(cast(BinaryIO, _Recorder(pipe, copy)), origin.label), Input(copy_path, origin.label)


class _Recorder(io.RawIOBase):
    """A pipe that copies what is read from it."""

    def __init__(self, pipe: BinaryIO, copy: BinaryIO) -> None:
        self._pipe, self._copy = pipe, copy

    def read(self, size: int = -1) -> Any:
        data = cast(io.BufferedReader, self._pipe).read1(size)
        self._copy.write(data)
        return data


def _why_missed(batches: list[Batch], options: ReadOptions) -> str:
    puzzle = batches[-1].puzzle
    if reason := why_not_in_bulk(puzzle.shape, options.symbols or ""):
        return reason
    if sum(len(batch.lines) for batch in batches) < 100:
        return "it has too few boards"
    if any(batch.puzzle.own_holes for batch in batches):
        return "its boards have holes of their own"
    if options.rule_columns or any(batch.puzzle.has_own_rules for batch in batches):
        return "its boards have rules of their own"
    if any(batch.puzzle.shape.size != puzzle.shape.size for batch in batches):
        return "its boards differ in size"
    return "its records have a form that only the Python parser knows"


COMPARED_BYTES = 1 << 22  # of a file's answers


class Row(NamedTuple):
    """One line of the result."""

    job: str  # "file" or "solve"
    method: str
    backend: str
    boards: int
    seconds: float
    answers: bytes  # to the first boards, for comparing the rows of one job

    @property
    def rate(self) -> float:
        return self.boards / self.seconds


Timing = Callable[[Sample, EngineCache, float], Row]  # for so many seconds


def time_all(
    sample: Sample, options: ReadOptions, engines: EngineCache, backends: Sequence[str], seconds: float
) -> Iterator[Row]:
    """Time each backend on the file, and then in memory by each method. The rows share the `seconds` evenly."""
    methods, settings = _methods_for(sample, engines), engines.settings
    share = seconds / (len(backends) * (1 + len(methods)))
    flags = settings.workers.threads, settings.max_nullity, settings.optimal
    timings: list[tuple[Timing, str]] = [(partial(_time_file, options=options), engines.method)]
    timings += [(_time_solving, method) for method in methods]
    for (timing, method), backend in product(timings, backends):
        try:
            yield timing(sample, EngineCache(engines.game, backend, method, *flags), share)
        except LimitError as error:
            if backend == backends[0]:
                raise
            options.note(f"a row is left out, as pure Python has lower limits: {error}")


def _methods_for(sample: Sample, engines: EngineCache) -> list[str]:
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

    def __init__(self, capacity: int) -> None:
        self.kept, self._capacity = bytearray(), capacity
        self.after_write: Callable[[], None] = lambda: None

    def write(self, data: Any) -> int:
        view = memoryview(data)
        self.kept += view[: self._capacity - len(self.kept)]
        self.after_write()
        return len(view)


class _Stop(Exception):
    """Ends a pass over the input."""


def _time_file(sample: Sample, engines: EngineCache, seconds: float, options: ReadOptions) -> Row:
    """Read, solve and write the input again and again, until the time is up."""
    first, options = _Head(COMPARED_BYTES), copy.copy(options)
    options.kernel, options.note = engines.kernel, ignore_note
    deadline = time.perf_counter() + seconds

    def one_pass(output: _Head) -> int:
        pipeline = Pipeline(sample.files, options)

        def stop_if_done() -> None:
            if time.perf_counter() >= deadline or (sample.most is not None and pipeline.boards >= sample.most):
                raise _Stop

        output.after_write = stop_if_done
        with suppress(_Stop), Sink(cast(BinaryIO, output)) as sink:
            solve_file(pipeline, engines, sink, Style())
        return pipeline.boards

    boards, taken = _repeat(map(one_pass, chain([first], repeat(_Head(0)))), seconds)
    return Row("file", "+".join(sorted(engines.methods_used)), engines.kernel.backend, boards, taken, bytes(first.kept))


def _time_solving(sample: Sample, engines: EngineCache, seconds: float) -> Row:
    """Solve the sample again and again. The engine's set-up is not timed."""
    job, distances = SolveAndKeep(engines, Detail.DISTANCES), bytearray()
    job.limits(sample.batches[0].puzzle)

    def passes() -> Generator[int, None, None]:
        for number, batch in enumerate(cycle(sample.batches)):
            for count, (_, answers) in process_in_parts(batch, job):
                if number < len(sample.batches):
                    distances.extend(bytes(answers.distances))
                yield count

    with closing(passes()) as counts:
        boards, taken = _repeat(counts, seconds)
    return Row("solve", engines.method, engines.kernel.backend, boards, taken, bytes(distances))


def disagreement(rows: Sequence[Row]) -> tuple[Row, Row] | None:
    """Find two rows of one job whose answers differ on the boards that they share."""
    for one, other in combinations(rows, 2):
        shared = min(len(one.answers), len(other.answers))
        if one.job == other.job and one.answers[:shared] != other.answers[:shared]:
            return one, other
    return None
