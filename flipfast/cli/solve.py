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
from ..errors import OptionError, listed, plural
from ..files.formats import ARROW_EXTENSIONS, TEXT_EXTENSIONS
from ..files.sink import Sink
from ..files.source import Input
from ..pipeline.driver import Meter, Pipeline
from ..pipeline.solve_file import solve_file
from ..readers.options import ReadOptions
from ..results import Summary
from ..writers import TABLE_FORMATS, Style
from ..writers.placeholders import FIELDS
from ..writers.templates import FORMATS
from . import flags
from .arguments import any_text
from .messages import note, report_time, say
from .output import add_output_flags, exit_on_signals, sink_from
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
    style = Style(args.format, args.template, args.impossible)
    if args.suffix is not None:
        return _solve_each(args, engines, inputs, options, style)
    if set_fields and len(inputs) > 1:
        raise OptionError("--set writes one table back, so it takes one file, or --suffix")

    if not args.files and os.isatty(0):
        note(args, f"waiting for boards; end with {'Ctrl-Z' if os.name == 'nt' else 'Ctrl-D'}, or see flipfast --help")
    pipeline = Pipeline(inputs, options, on_error=say)
    with sink_from(args, inputs, rewrites=bool(set_fields)) as sink, progress(args, engines, pipeline.meter, sink):
        summary = solve_file(pipeline, engines, sink, style, counts_impossible=bool(set_fields))
    _report(args, engines, options, sink.extension, summary)
    return 2 if summary.invalid else 0


def _solve_each(args: Namespace, engines: EngineCache, inputs: list[Input], options: ReadOptions, style: Style) -> int:
    """Answer each input into a file of its own, for --suffix."""
    from .suffix import answer_paths, for_each

    paths = answer_paths(inputs, args.suffix, args.output, keeps_partitions=bool(options.set_fields))
    meter = Meter(inputs)
    extension = Sink(paths[0]).extension  # This refuses a name that we do not write, before the folder is made.
    if args.output is not None:
        for folder in {args.output, *map(os.path.dirname, paths)}:
            os.makedirs(folder, exist_ok=True)
    exit_on_signals()
    summaries: list[Summary] = []

    def solve_one(origin: Input, path: str) -> None:
        with Sink(path) as sink:
            pipeline = Pipeline([origin], options, say, meter)
            summary = solve_file(pipeline, engines, sink, style, counts_impossible=bool(options.set_fields))
        summaries.append(summary)

    with progress(args, engines, meter):
        bad_files = for_each(inputs, paths, solve_one)
    total = Summary(
        boards=meter.boards,
        impossible=sum(each.impossible for each in summaries),
        invalid=sum(each.invalid for each in summaries),
        feasible=sum(each.feasible for each in summaries),
    )
    _report(args, engines, options, extension, total)
    return 2 if bad_files or total.invalid else 0


def _report(args: Namespace, engines: EngineCache, options: ReadOptions, extension: str, summary: Summary) -> None:
    is_table = args.format in TABLE_FORMATS if args.format else extension in (*TEXT_EXTENSIONS, *ARROW_EXTENSIONS)
    if is_table and options.rule_columns and not args.set and args.template is None:
        note(args, "a table of answers leaves out the fields of --rule-column; --set keeps them, as in --set distance")
    emptied = [field for field, answer in options.set_fields.items() if answer not in ("status", "canonical")]
    if summary.impossible and emptied:
        note(args, f"--set left {listed(emptied)} empty for {plural(summary.impossible, 'impossible board')}")
    if summary.feasible:
        note(args, f"{plural(summary.feasible, 'answer')} not proven optimal (--any); --format csv shows which")
    report_time(args, engines, summary.boards)
