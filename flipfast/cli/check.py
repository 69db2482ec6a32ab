"""Find wrong answers: a contestant's output, a model's move lists, or a level pack's pars.

Each failure is one line. The exit status is 1 if an answer is wrong, and 2 if a board is bad.
"""

from __future__ import annotations

from argparse import _ArgumentGroup
from itertools import chain

from ..checker import CLAIMS, Checker
from ..errors import BoardError, OptionError
from ..formats.claims import read_claims
from ..formats.templates import printable
from .options import Options, as_source, say
from .parser import Parser
from .progress import Progress

USAGE = "BOARDS [ANSWERS]"
EXAMPLES = """\
  flipfast boards.txt | flipfast check boards.txt -
  flipfast boards.txt --format moves | flipfast check boards.txt - --format moves --any
  flipfast check levels.csv --game lights-out --answer-column par
"""


def add_arguments(parser: Parser, output: _ArgumentGroup) -> None:
    add = parser.add_argument
    add("boards", metavar="BOARDS", help="the board file")
    add("answers", nargs="?", metavar="ANSWERS", help="one answer a line; - is standard input")
    add("--answer-column", metavar="NAME", help="the answers' field: in ANSWERS if given, else in BOARDS")
    add("--format", choices=CLAIMS, help="what an answer is (default: distance); cells are 0-based flat indices")
    parser.add_input_flags()


def run(options: Options) -> int:
    if options.answers is None and not options.answer_column:
        raise OptionError("give a file of ANSWERS, or their field with --answer-column")
    if options.answers == options.boards == "-":
        raise OptionError("only one of BOARDS and ANSWERS can be standard input")
    format, allow_longer = options.format or "distance", options.any
    if format == "distance":  # only the optimum shows that a number is too low
        options.any = False
    elif allow_longer:  # and a replay needs none
        options.max_nullity = 0

    job = options.job([options.boards], None if options.answers else options.answer_column)
    answers = [as_source(options.answers)] if options.answers else []
    claims = chain.from_iterable(read_claims(*answers[0], options.answer_column)) if answers else None
    checker = Checker(job, claims, format, allow_longer)
    name = job.sources[0][1] or options.boards
    with options.open_output([*job.sources, *answers]) as output, Progress(options, job, output):
        for lines in checker.failures():
            output.write("".join([printable(f"{name}: {line}") + "\n" for line in lines]).encode())
        if not job.done:
            raise BoardError("there is no board to check", name)
    say(f"{checker.checked} checked, {checker.wrong} wrong" + f", {job.invalid} invalid" * bool(job.invalid))
    options.report_time(job.engines, job.done, job.methods)
    return 2 if job.invalid else 1 if checker.wrong else 0
