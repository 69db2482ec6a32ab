"""Draw a board's solution step by step: in colour on a terminal, as ASCII in a pipe, or as SVG with -o x.svg."""

from __future__ import annotations

import os
from argparse import _ArgumentGroup

from ..batch import Job
from ..board import Board, as_board, trusted
from ..errors import BoardError, OptionError, plural, quote, whole_number
from ..formats.templates import printable
from ..solver import solution_of
from .options import Options
from .parser import Parser

USAGE = "BOARD|FILE"
EXAMPLES = """\
  flipfast show bwwb/bbwb/bwwb/bwww
  flipfast show levels.csv --game lights-out --index 2 -o solution.svg
"""


def add_arguments(parser: Parser, output: _ArgumentGroup) -> None:
    parser.add_argument("board", metavar="BOARD|FILE", help="a path that exists, - for standard input, or a board")
    parser.add_argument("--index", type=int, metavar="N", help="which board of the file, from 1 (default: 1)")
    parser.add_input_flags()


def run(options: Options) -> int:
    from ..picture import Picture

    job, index = options.job([options.board]), whole_number("--index", options.index, 1)
    is_file = options.board == "-" or os.path.lexists(options.board)
    board, name = _from_file(job, index) if is_file else (_from_text(job, options.board, index), None)
    with options.open_output(job.sources) as output:
        picture = Picture(job.engines.game, board, solution_of(board, job.engines), name and printable(name))
        if output.extension == "svg":
            output.write(picture.svg().encode())
        else:
            output.write(
                picture.coloured().encode()
                if output.is_terminal
                else picture.text().encode("ascii", "backslashreplace")
            )
    options.report_time(job.engines, 1, {job.engines.method_for(board.size)})
    return 0


def _from_text(job: Job, text: str, index: int) -> Board:
    try:
        board = as_board(text, job.engines.game.size, job.reader.reading.pairs)
    except BoardError as error:
        raise BoardError(f"{quote(text)} is no file, and no board ({error})") from None
    if index != 1:
        raise OptionError(f"--index {index} needs a file of boards")
    return board


def _from_file(job: Job, index: int) -> tuple[Board, str | None]:
    """The file is read to its end, because a lost row may only show there."""
    found = None
    for batch in job.reader.read(*job.sources[0]):
        if 0 <= (at := index - 1 - batch.index) < len(batch):
            if batch.error:
                raise batch.error
            found = trusted(batch.boards[at], batch.size), batch.names[at] if batch.names else None
    if found is None:
        name = job.sources[0][1] or str(job.sources[0][0])
        raise BoardError(f"there is no board {index}: the file holds {plural(job.reader.boards, 'board')}", name)
    return found
