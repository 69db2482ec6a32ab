"""Answer every board with the fewest moves that solve it, or Impossible.

other commands, each with its own --help:
  bench      time the compiled path beside pure Python
  show       draw a solution step by step
  generate   write boards, optionally at an exact distance
  check      find wrong answers or wrong pars
  stats      count the boards at each distance
  info       describe a game's solutions
"""

import os
from argparse import ArgumentParser, Namespace

from ..engines import EngineCache
from ..errors import OptionError, plural
from ..files.formats import ARROW_EXTENSIONS
from ..files.sink import Sink
from ..files.source import Input
from ..pipeline.driver import Meter, Pipeline
from ..pipeline.solve_file import solve_file
from ..readers.options import ReadOptions
from ..results import Summary
from ..writers import BINARY_EXTENSIONS, TABLE_FORMATS, TEXT_EXTENSIONS, Style
from ..writers.templates import FIELDS, FORMATS
from . import flags
from .arguments import any_text
from .messages import note, report_time, say
from .output import add_output_flags, check_extension, exit_on_signals, sink_from
from .progress import progress

USAGE = "[FILE...]"
EXAMPLES = """\
  echo bwwb bbwb bwwb bwww | flipfast
  flipfast boards.txt --format moves
  flipfast boards.txt --template 'Case #{index}: {distance}' --impossible -1
  flipfast '*.txt' --suffix .out
  flipfast levels.csv --game lights-out -o answers.csv.gz
  flipfast levels.csv --game lights-out --set par=distance --set ways
"""


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("files", nargs="*", default=[], metavar="FILE", help="none, or -, is standard input")
    add = add_output_flags(parser).add_argument
    add("--format", choices=FORMATS, help="default: distance, or by the extension of -o")
    fields = " ".join(f"{{{name}}}" for name in FIELDS)
    add("--template", type=any_text, metavar="TEXT", help=rf"a line with {fields} and \n")
    add("--impossible", type=any_text, default="Impossible", metavar="TEXT", help="the answer for an impossible board")
    add("--suffix", type=any_text, metavar=".EXT", help="write each FILE's answers beside it, or in the folder -o")
    add("--set", action="append", metavar="FIELD[=ANSWER]", help="write a table back with this field added or replaced")
    flags.add_solving_flags(parser)


def run(args: Namespace) -> int:
    engines, set_fields = flags.engines_from(args), flags.pairs_from("--set", args.set)
    inputs = flags.inputs_from(args.files or ["-"])
    options = flags.read_options_from(args, engines, set_fields=set_fields)
    if args.suffix is not None:
        return _solve_each(args, engines, inputs, options)
    if set_fields and len(inputs) > 1:
        raise OptionError("--set writes one table back, so it takes one file, or --suffix")

    if not args.files and os.isatty(0):
        note(args, f"waiting for boards; end with {'Ctrl-Z' if os.name == 'nt' else 'Ctrl-D'}, or see flipfast --help")
    pipeline = Pipeline(inputs, options, on_error=say)
    with sink_from(args, inputs, rewrites=bool(set_fields)) as sink, progress(args, engines, pipeline.meter, sink):
        summary = _solve(args, engines, pipeline, sink)
    _report(args, engines, summary.boards, summary.feasible)
    return 2 if summary.invalid else 0


def _solve(args: Namespace, engines: EngineCache, pipeline: Pipeline, sink: Sink, with_notes: bool = True) -> Summary:
    """Answer the pipeline's boards into the sink. `with_notes` warns of output that may mislead."""
    summary = solve_file(pipeline, engines, sink, Style(args.format, args.template, args.impossible))
    if not with_notes:
        return summary
    table_format = sink.table_format or _table_format(args, sink.extension)
    if sink.extension not in BINARY_EXTENSIONS:
        check_extension(args, sink, table_format, writes_json=not args.set)
    if (
        args.rule_column
        and not args.set
        and args.template is None
        and (table_format or sink.extension in ARROW_EXTENSIONS)
    ):
        note(args, "a table of answers leaves out the fields of --rule-column; --set keeps them, as in --set distance")
    return summary


def _solve_each(args: Namespace, engines: EngineCache, inputs: list[Input], options: ReadOptions) -> int:
    """Answer each input into a file of its own, for --suffix."""
    from .suffix import answer_paths, for_each

    paths, meter = answer_paths(inputs, args.suffix, args.output), Meter(inputs)
    if args.output is not None:
        os.makedirs(args.output, exist_ok=True)
    exit_on_signals()
    invalid = unproven = 0

    def solve_one(origin: Input, path: str) -> None:
        nonlocal invalid, unproven
        with Sink(path) as sink:
            summary = _solve(args, engines, Pipeline([origin], options, say, meter), sink, path == paths[0])
        invalid += summary.invalid
        unproven += summary.feasible

    with progress(args, engines, meter):
        bad_files = for_each(inputs, paths, solve_one)
    _report(args, engines, meter.boards, unproven)
    return 2 if bad_files or invalid else 0


def _report(args: Namespace, engines: EngineCache, boards: int, unproven: int) -> None:
    if unproven:
        note(args, f"{plural(unproven, 'answer')} not proven optimal (--any); --format csv shows which")
    report_time(args, engines, boards)


def _table_format(args: Namespace, extension: str) -> str:
    """Name the format of the output, or return "" for plain text. A template can produce any text format."""
    if args.template is not None:
        return TEXT_EXTENSIONS.get(extension, extension if extension in ("tsv", "json", "md", "html", "xml") else "")
    format: str = args.format or TEXT_EXTENSIONS.get(extension, "")
    return format if format in TABLE_FORMATS else ""
