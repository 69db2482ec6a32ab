"""The boards that `bench` times: a sample from the start of the user's own input, or random ones."""

import io
import os
import time
from collections.abc import Sequence
from contextlib import ExitStack, closing
from typing import Any, BinaryIO, NamedTuple, cast

from ...core.batch import Batch
from ...engines import Engines
from ...errors import BoardError, OptionError
from ...files.sink import Sink
from ...files.source import Input
from ...game import usual_symbols
from ...pipeline.driver import Pipeline
from ...pipeline.jobs import Keep
from ...readers.layout import obstacle
from ...readers.options import Reading
from ...writers.boards import BoardWriter
from ..generate.levels import Levels

SAMPLE_BOARDS = 1 << 20
SAMPLE_BYTES = 1 << 25  # when they are packed
RANDOM_CELLS = 1 << 24  # in all the random boards; a 64th of that where Python draws them


class Sample(NamedTuple):
    batches: list[Batch]
    files: list[Input]  # the inputs, in a form that can be read many times
    most: int | None  # how many boards those are good for, if not for all
    missed: str | None  # why the compiled scanner does not read most of the sample, if it does not


def random_boards(folder: str, engines: Engines, reading: Reading) -> Input:
    """Writes them to a file in `folder`, and tells `reading` that it has no count line."""
    if reading.names or reading.needs_a_table:
        raise OptionError("the flags for names and tables need a file")
    shape = engines.own_puzzle("bench with no file").shape
    levels, path = Levels(engines, seed=0), os.path.join(folder, "random boards")
    is_quick = engines.kernel.backend == "native" and shape.states == 2
    count = max((RANDOM_CELLS if is_quick else RANDOM_CELLS // 64) // shape.cells, 1)
    writer = BoardWriter(levels.puzzle, "grid", reading.symbols or usual_symbols(engines.game), engines.kernel)
    with Sink(path) as sink:
        writer.write(sink, levels.blocks(count, "any", repeats=True))
    reading.count_line = "no"
    return Input(path)


def take_sample(inputs: Sequence[Input], reading: Reading, folder: str, seconds: float) -> Sample:
    """What it reads of a pipe is copied to a file in `folder`."""
    with ExitStack() as stack:
        pairs = [_recorded(each, os.path.join(folder, str(number)), stack) for number, each in enumerate(inputs)]
        pipeline = Pipeline([first for first, _ in pairs], reading)
        batches, is_whole = _first_batches(pipeline, time.perf_counter() + seconds)
    if not batches:
        raise BoardError("there is no board to time", inputs[0].name or str(inputs[0].file))
    # The copy of a pipe may end inside a record, after the sample.
    is_cut = not is_whole and any(first is not again for first, again in pairs)
    missed = _why_missed(batches, reading) if pipeline.scanned < 0.9 * pipeline.boards else None
    return Sample(batches, [again for _, again in pairs], pipeline.boards if is_cut else None, missed)


def _first_batches(pipeline: Pipeline, deadline: float) -> tuple[list[Batch], bool]:
    """Enough to time, and whether the input has no more."""
    batches, size = [], 0
    with closing(pipeline.run(Keep())) as items:
        for item in items:
            if isinstance(item, Batch):
                batches.append(Batch(item.puzzle, item.boards, item.lines, source=item.source))
                size += len(item.boards.data)
            is_enough = pipeline.boards >= SAMPLE_BOARDS or size >= SAMPLE_BYTES or time.perf_counter() > deadline
            if batches and is_enough:
                return batches, False
    return batches, True


def _recorded(origin: Input, copy_path: str, stack: ExitStack) -> tuple[Input, Input]:
    """The input to read the first time, and that to read afterwards."""
    pipe, name = origin.file, origin.name
    if isinstance(pipe, str | os.PathLike):
        if os.path.isfile(pipe):
            return origin, origin
        name, pipe = os.fspath(pipe), stack.enter_context(open(pipe, "rb"))  # noqa: SIM115
    copy = stack.enter_context(open(copy_path, "wb"))  # noqa: SIM115
    return Input(cast(BinaryIO, _Recorder(pipe, copy)), name), Input(copy_path, name)


class _Recorder(io.RawIOBase):
    """A pipe that copies what is read from it."""

    def __init__(self, pipe: BinaryIO, copy: BinaryIO) -> None:
        self._pipe, self._copy = pipe, copy

    def read(self, size: int = -1) -> Any:
        data = cast(io.BufferedReader, self._pipe).read1(size)
        self._copy.write(data)
        return data


def _why_missed(batches: list[Batch], reading: Reading) -> str:
    puzzle = batches[-1].puzzle
    if reason := obstacle(puzzle, reading.symbols or ""):
        return reason
    if sum(len(batch.lines) for batch in batches) < 100:
        return "it has too few boards to learn a layout from"
    if any(batch.puzzle is not puzzle for batch in batches):
        return "its boards differ in size, holes or rules"
    return "its records do not keep to one layout, or it is a JSON array, which is read item by item"
