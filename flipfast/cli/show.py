"""Draw a board's solution step by step: in colour on a terminal, as ASCII in a pipe, or as SVG with -o x.svg."""

import os
from argparse import ArgumentParser, Namespace

from ..core.batch import Batch, Damaged
from ..core.texts import is_utf8
from ..errors import BoardError, OptionError, plural, quote, whole_number
from ..files.escaping import printable
from ..pipeline.driver import BAD_NAME, Pipeline
from ..pipeline.jobs import PassThrough
from ..readers.batches import ParsedRecord
from ..solver.one_board import OneBoard
from ..tools.show import Picture
from . import flags
from .messages import report_time
from .output import add_output_flags, text_sink_from
from .progress import progress

USAGE = "BOARD|FILE"
EXAMPLES = """\
  flipfast show bwwb/bbwb/bwwb/bwww
  flipfast show levels.csv --game lights-out --index 2 -o solution.svg
"""


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("board", metavar="BOARD|FILE", help="a path that exists, - for standard input, or a board")
    parser.add_argument(
        "--index", type=int, default=1, metavar="N", help="which board of the file, from 1 (default: 1)"
    )
    add_output_flags(parser)
    flags.add_solving_flags(parser)


def run(args: Namespace) -> int:
    engines, index = flags.engines_from(args), whole_number("--index", args.index, 1)
    inputs, options = [flags.input_from(args.board)], flags.read_options_from(args, engines)
    one = OneBoard(engines, options.alphabets)
    if args.board == "-" or os.path.lexists(args.board):
        chosen = _from_file(Pipeline(inputs, options), index)
    else:
        chosen = _from_text(args.board, one, index)
    with text_sink_from(args, inputs) as sink:
        with progress(args, engines, None):
            solution = one.solution(chosen.puzzle, chosen.board)
        picture = Picture(chosen.puzzle, chosen.board, solution, printable(chosen.name or ""))
        if sink.extension == "svg":
            sink.write(picture.svg().encode())
        elif sink.is_terminal:
            sink.write(picture.coloured().encode())
        else:
            sink.write(picture.text().encode("ascii", "backslashreplace"))
    report_time(args, engines, 1)
    return 0


def _from_text(text: str, one: OneBoard, index: int) -> ParsedRecord:
    if index != 1:
        raise OptionError(f"--index {index} needs a file of boards, and {quote(text)} is not a file")
    try:
        return ParsedRecord(*one.read(text), line=1)
    except BoardError as error:
        raise BoardError(f"{quote(text)} is neither a file nor a board of this game ({error})") from None


def _from_file(pipeline: Pipeline, index: int) -> ParsedRecord:
    """Find a board of a file. The whole file is read, because a lost row may show only at its end."""
    chosen = None
    for item in pipeline.run(PassThrough()):
        if isinstance(item, Damaged) and item.before + 1 == index:
            raise item.error
        if isinstance(item, Batch) and 0 <= (at := index - 1 - item.before) < len(item.lines):
            chosen = ParsedRecord(item.puzzle, item.boards[at], item.lines[at], item.names[at] if item.names else None)
            if not is_utf8(chosen.name or ""):
                raise BoardError(BAD_NAME, item.source, chosen.line)
    if chosen is None:
        cause = f"there is no board {index}: the file holds {plural(pipeline.boards, 'board')}"
        raise BoardError(cause, pipeline.inputs[0].label)
    return chosen
