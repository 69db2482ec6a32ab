"""Time the compiled path beside pure Python, on your boards or, with no file, on random ones.

The job `file` reads, solves and writes. The job `solve` solves boards that are in memory, by each method that applies.
The exit status is 1 if two rows give different answers.
"""

import platform
import tempfile
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, suppress

from ..core.workers import usable_cores
from ..engines import EngineCache
from ..errors import OptionError, plural
from ..kernels.builds import check_not_stale, unbuilt_source_note
from ..tools.bench import Row, Sample, disagreement, random_boards, take_sample, time_all
from . import flags
from .messages import note, say
from .output import text_sink_from

USAGE = "[FILE...]"
EXAMPLES = """\
  flipfast bench --seconds 1
  flipfast bench boards.txt --seconds 1 --format csv
  flipfast bench --game lights-out --size 5 --seconds 1
"""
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
    parser.set_defaults(threads=1)


def run(args: Namespace) -> int:
    if not 0 < args.seconds < float("inf"):
        raise OptionError(f"--seconds must be above 0; found {args.seconds}")
    engines = flags.engines_from(args)
    backends = sorted({engines.kernel.backend, "python"}) if args.backend == "auto" else [args.backend]
    if "native" in backends:
        check_not_stale()
    if args.backend == "auto" and len(backends) == 1:
        reason = unbuilt_source_note() or "the compiled extension is not in use"
        note(args, f"there are only the rows of pure Python, because {reason}")

    inputs = flags.inputs_from(args.files)
    with ExitStack() as stack:
        sink = stack.enter_context(text_sink_from(args, inputs))
        format = args.format or ("csv" if sink.extension == "csv" else "table")
        folder = stack.enter_context(tempfile.TemporaryDirectory())
        options = flags.read_options_from(args, engines)
        inputs = inputs or [random_boards(folder, engines, options)]
        sample = take_sample(inputs, options, folder, SAMPLING_SHARE * args.seconds)
        rows = list(time_all(sample, options, engines, backends, (1 - SAMPLING_SHARE) * args.seconds))
        lines = _csv(rows) if format == "csv" else _table(rows, engines, sample)
        sink.write("".join(line + "\n" for line in lines).encode())

    if pair := disagreement(rows):
        say("flipfast: the answers differ between " + " and ".join(" ".join(row[:3]) for row in pair))
        return 1
    return 0


def _speedup(row: Row, rows: Sequence[Row]) -> float | None:
    same = [each for each in rows if (each.job, each.backend) == (row.job, "python")]
    return next((row.rate / each.rate for each in same if row.job == "file" or each.method == row.method), None)


def _csv(rows: Sequence[Row]) -> Iterator[str]:
    yield ",".join(COLUMNS)
    for row in rows:
        speedup = _speedup(row, rows)
        figures = [str(row.boards), f"{row.seconds:.4f}", f"{row.rate:.1f}", f"{speedup:.2f}" if speedup else ""]
        yield ",".join([row.job, row.method, row.backend, *figures])


def _table(rows: Sequence[Row], engines: EngineCache, sample: Sample) -> Iterator[str]:
    yield f"{machine()}, kernel {engines.kernel.name}, {plural(engines.workers.threads, 'thread')}"
    cells = [["job", "method", "backend", "boards", "seconds", "boards/s", "speedup"]]
    for row in rows:
        speedup = _speedup(row, rows) if row.backend != "python" else None
        figures = [f"{row.boards:,}", f"{row.seconds:.2f}", f"{row.rate:,.0f}", f"{speedup:,.1f}x" if speedup else ""]
        cells.append([row.job, row.method, row.backend, *figures])
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for line in cells:
        words, numbers = map(str.ljust, line[:3], widths), map(str.rjust, line[3:], widths[3:])
        yield "  ".join([*words, *numbers]).rstrip()
    if sample.missed:
        yield f"The input is read record by record, in Python: {sample.missed}."


def machine() -> str:
    return f"{_processor()}, {plural(usable_cores(), 'core')}, Python {platform.python_version()}"


def _processor() -> str:
    with suppress(OSError), open("/proc/cpuinfo") as file:
        for line in file:
            if line.startswith("model name"):
                return line.partition(":")[2].strip()
    return platform.processor() or platform.machine()
