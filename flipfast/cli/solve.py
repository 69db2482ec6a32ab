"""Answer every board with the fewest moves that solve it, or Impossible.

other commands, each with its own --help:
  show       draw a solution step by step
  generate   write boards, optionally at an exact distance
  check      find wrong answers or wrong pars
  stats      count the boards at each distance
"""

from __future__ import annotations

from ..batch import write_answers
from ..errors import plural
from ..formats.templates import FORMATS, make_template
from .progress import Progress

TYPE_CHECKING = False
if TYPE_CHECKING:
    from argparse import _ArgumentGroup

    from .options import Options
    from .parser import Parser

USAGE = "[FILE...]"
EXAMPLES = """\
  echo bwwb bbwb bwwb bwww | flipfast
  flipfast boards.txt --format moves
  flipfast boards.txt --template 'Case #{index}: {distance}' --impossible -1
  flipfast levels.csv --game lights-out -o answers.csv.gz
"""


def add_arguments(parser: Parser, output: _ArgumentGroup) -> None:
    parser.add_argument("files", nargs="*", default=[], metavar="FILE", help="none, or -, is standard input")
    output.add_argument("--format", choices=FORMATS, help="default: distance, or by the extension of -o")
    output.add_argument(
        "--template", metavar="TEXT", help=r"a line with {index} {name} {distance} {moves} {presses} {grid} and \n"
    )
    output.add_argument("--impossible", metavar="TEXT", help="the answer for an impossible board")
    parser.add_input_flags()


def run(options: Options) -> int:
    job = options.job(options.files)
    with options.open_output(job.sources) as output, Progress(options, job, output):
        summary = write_answers(
            job, make_template(options.format, options.template, options.impossible, output), output
        )
    if summary.feasible:
        options.note(f"{plural(summary.feasible, 'answer')} not proven optimal (--any); --format csv shows which")
    options.report_time(job.engines, summary.boards, job.methods)
    return 2 if summary.invalid else 0
