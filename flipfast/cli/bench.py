"""Time the compiled path beside pure Python, on your boards or, with no file, on random ones.

The job `file` reads, solves and writes. The job `solve` solves boards that are in memory, by each method that applies.
The exit status is 1 if two rows give different answers.
"""

import io
import os
import platform
import tempfile
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, suppress
from typing import Any, BinaryIO, cast

from ..core.batch import Answers, Batch
from ..engines import Engines
from ..errors import BoardError, OptionError, plural
from ..files.source import Input
from ..game import FLIP
from ..kernels.contract import Found
from ..packing import DIGITS
from ..readers.reading import Reading
from ..tools.bench import Row, Sample, disagreement, methods_for, take_sample, time_file, time_solving
from ..tools.generate import Levels
from ..workers import usable_cores
from ..writers.boards import board_template
from ..writers.lines import Lines
from . import flags
from .messages import note, say
from .output import check_name, sink_from

USAGE = "[FILE...]"
EXAMPLES = """\
  flipfast bench --seconds 1
  flipfast bench boards.txt --seconds 1 --format csv
  flipfast bench --game lights-out --size 5 --seconds 1
"""
RANDOM_CELLS = 1 << 24  # in all the random boards
SAMPLING_SHARE = 0.1  # of the time
COLUMNS = ("job", "method", "backend", "boards", "seconds", "boards_per_second", "speedup")


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("files", nargs="*", default=[], metavar="FILE", help="- is standard input")
    parser.add_argument("--seconds", type=float, default=5, metavar="S", help="for the whole run (default: 5)")
    parser.add_argument("--format", choices=("table", "csv"), help="default: table, or by the extension of -o")
    parser.add_argument("-o", "--output", metavar="FILE", help="write here, safely")
    parser.add_argument("--quiet", action="store_true", help="hide notes")
    flags.add_input_flags(parser)
    flags.add_rule_flags(parser)
    flags.add_engine_flags(parser, threads="1, for both backends")


def run(args: Namespace) -> int:
    if not 0 < args.seconds < float("inf"):
        raise OptionError(f"--seconds must be above 0; found {args.seconds}")
    if args.threads is None:
        args.threads = 1
    engines = flags.engines_from(args)
    backends = sorted({engines.kernel.backend, "python"}) if args.backend == "auto" else [args.backend]
    if args.backend == "auto" and len(backends) == 1:
        note(args, "the compiled extension is not in use, so there are only the rows of pure Python")

    with ExitStack() as stack:
        sink = stack.enter_context(sink_from(args, [Input(path) for path in args.files]))
        format = args.format or ("csv" if sink.extension == "csv" else "table")
        check_name(args, sink, "csv" if format == "csv" else "")
        folder = stack.enter_context(tempfile.TemporaryDirectory())
        reading = flags.reading_from(args, engines)
        inputs, sample, most = _sample(args, engines, reading, folder, stack)
        rows = list(_rows(args, backends, inputs, reading, sample, most, methods_for(sample, engines)))
        lines = _csv(rows) if format == "csv" else _table(rows, engines, sample)
        sink.write("".join(line + "\n" for line in lines).encode())

    if pair := disagreement(rows):
        say("flipfast: the answers differ between " + " and ".join(" ".join(row[:3]) for row in pair))
        return 1
    return 0


class _Recorder(io.RawIOBase):
    """A pipe that copies what is read from it, so that it can be read again."""

    def __init__(self, pipe: BinaryIO, copy: BinaryIO) -> None:
        self._pipe, self._copy = pipe, copy

    def read(self, size: int = -1) -> Any:
        data = cast(io.BufferedReader, self._pipe).read1(size)
        self._copy.write(data)
        self._copy.flush()
        return data


def _sample(
    args: Namespace, engines: Engines, reading: Reading, folder: str, stack: ExitStack
) -> tuple[list[Input], Sample, int | None]:
    """Inputs that can be read many times, the sample from their start, and how many boards they are good for."""
    paths = args.files or [_write_random_boards(os.path.join(folder, "random boards"), engines, reading)]
    first_time, again, has_a_pipe = [], [], False
    for number, path in enumerate(paths):
        origin = flags.input_from(path)
        if path == "-" or not os.path.isfile(path):
            pipe = origin.file if path == "-" else stack.enter_context(open(path, "rb"))  # noqa: SIM115
            copy = stack.enter_context(open(os.path.join(folder, str(number)), "wb"))  # noqa: SIM115
            origin = Input(cast(BinaryIO, _Recorder(cast(BinaryIO, pipe), copy)), origin.name or path)
            path, has_a_pipe = copy.name, True
        first_time.append(origin)
        again.append(Input(path, origin.name))
    sample = take_sample(first_time, reading, SAMPLING_SHARE * args.seconds)
    if not sample.batches:
        raise BoardError("there is no board to time", first_time[0].name or paths[0])
    # The copy of a pipe may end inside a record, after the sample.
    return again, sample, sample.boards if has_a_pipe and not sample.is_whole else None


def _write_random_boards(path: str, engines: Engines, reading: Reading) -> str:
    if reading.names or reading.needs_a_table:
        raise OptionError("the flags for names and tables need a file")
    levels = Levels(engines, seed=0)
    puzzle = levels.puzzle
    symbols = reading.symbols or ("wb" if engines.game == FLIP else DIGITS)
    lines = Lines(board_template(puzzle, "grid", symbols), engines.kernel)
    is_quick = engines.kernel.releases_gil and puzzle.shape.states == 2
    count = max((RANDOM_CELLS if is_quick else RANDOM_CELLS // 64) // puzzle.shape.cells, 1)
    reading.count_line = "no"
    with open(path, "wb") as file:
        for boards in levels.blocks(count, "any", repeats=True):
            file.write(lines.render(Batch(puzzle, boards, range(len(boards))), Answers(puzzle, Found(()))))
    return path


def _rows(
    args: Namespace,
    backends: Sequence[str],
    inputs: Sequence[Input],
    reading: Reading,
    sample: Sample,
    most: int | None,
    methods: Sequence[str],
) -> Iterator[Row]:
    seconds = (1 - SAMPLING_SHARE) * args.seconds / (len(backends) * (1 + len(methods)))

    def engines(backend: str, method: str) -> Engines:
        return Engines(reading.game, backend, method, args.threads, args.max_nullity, not args.any)

    for backend in backends:
        yield time_file(inputs, reading, engines(backend, args.method), most, seconds)
    for method in methods:
        for backend in backends:
            yield time_solving(sample, engines(backend, method), seconds)


def _speedup(row: Row, rows: Sequence[Row]) -> float | None:
    same = [each for each in rows if (each.job, each.backend) == (row.job, "python")]
    return next((row.rate / each.rate for each in same if row.job == "file" or each.method == row.method), None)


def _csv(rows: Sequence[Row]) -> Iterator[str]:
    yield ",".join(COLUMNS)
    for row in rows:
        speedup = _speedup(row, rows)
        figures = [str(row.boards), f"{row.seconds:.4f}", f"{row.rate:.1f}", f"{speedup:.2f}" if speedup else ""]
        yield ",".join([row.job, row.method, row.backend, *figures])


def _table(rows: Sequence[Row], engines: Engines, sample: Sample) -> Iterator[str]:
    machine = f"{_processor()}, {plural(usable_cores(), 'core')}, Python {platform.python_version()}"
    yield f"{machine}, kernel {engines.kernel.name}, {plural(engines.workers.threads, 'thread')}"
    cells = [["job", "method", "backend", "boards", "seconds", "boards/s", "speedup"]]
    for row in rows:
        speedup = _speedup(row, rows) if row.backend != "python" else None
        figures = [f"{row.boards:,}", f"{row.seconds:.2f}", f"{row.rate:,.0f}", f"{speedup:,.1f}x" if speedup else ""]
        cells.append([row.job, row.method, row.backend, *figures])
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for line in cells:
        padded = [
            text.ljust(width) if at < 3 else text.rjust(width)
            for at, (text, width) in enumerate(zip(line, widths, strict=True))
        ]
        yield "  ".join(padded).rstrip()
    if sample.missed:
        yield f"The input misses the compiled scanner: {sample.missed}."


def _processor() -> str:
    with suppress(OSError), open("/proc/cpuinfo") as file:
        for line in file:
            if line.startswith("model name"):
                return line.partition(":")[2].strip()
    return platform.processor() or platform.machine()
