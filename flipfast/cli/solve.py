"""Answer every board with the fewest moves that solve it, or Impossible.

other commands, each with its own --help:
  bench      time the compiled path beside pure Python
  show       draw a solution step by step
  generate   write boards, optionally at an exact distance
  check      find wrong answers or wrong pars
  stats      count the boards at each distance
  info       describe a game's solutions
"""

from argparse import ArgumentParser, Namespace

from ..errors import OptionError, plural
from ..pipeline.driver import Pipeline
from ..pipeline.solve_file import solve_file
from ..writers import BINARY_EXTENSIONS, TEXT_EXTENSIONS, Style
from ..writers.templates import FIELDS, FORMATS
from . import flags
from .arguments import any_text
from .messages import note, report_time, say
from .output import add_output_flags, check_extension, sink_from
from .progress import progress

USAGE = "[FILE...]"
EXAMPLES = """\
  echo bwwb bbwb bwwb bwww | flipfast
  flipfast boards.txt --format moves
  flipfast boards.txt --template 'Case #{index}: {distance}' --impossible -1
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
    add("--set", action="append", metavar="FIELD[=ANSWER]", help="write a table back with this field added or replaced")
    flags.add_input_flags(parser)
    flags.add_rule_flags(parser)
    flags.add_engine_flags(parser)


def run(args: Namespace) -> int:
    engines, set_fields = flags.engines_from(args), flags.pairs_from("--set", args.set)
    inputs = [flags.input_from(path) for path in args.files or ["-"]]
    if set_fields and len(inputs) > 1:
        raise OptionError("--set writes one table back, so it takes one file")
    pipeline = Pipeline(inputs, flags.read_options_from(args, engines, set_fields=set_fields), on_error=say)

    with sink_from(args, inputs, rewrites=bool(set_fields)) as sink, progress(args, engines, pipeline, sink):
        writes_text = sink.extension not in BINARY_EXTENSIONS
        if writes_text and not set_fields:
            check_extension(args, sink, _table_format(args, sink.extension))
        summary = solve_file(pipeline, engines, sink, Style(args.format, args.template, args.impossible))

    if writes_text and set_fields:
        check_extension(args, sink, sink.table_format)
    if summary.feasible:
        note(args, f"{plural(summary.feasible, 'answer')} not proven optimal (--any); --format csv shows which")
    report_time(args, engines, summary.boards)
    return 2 if summary.invalid else 0


def _table_format(args: Namespace, extension: str) -> str:
    """Name the format of the output, or return "" for plain text. A template can produce any text format."""
    if args.template is not None:
        return TEXT_EXTENSIONS.get(extension, extension if extension in ("tsv", "json", "md", "html", "xml") else "")
    format: str = args.format or TEXT_EXTENSIONS.get(extension, "")
    return format if format in TEXT_EXTENSIONS else ""
