"""Find wrong answers: a contestant's output, a model's move lists, or a level pack's pars.

Each failure is one line. The exit status is 1 if an answer is wrong, and 2 if a board is bad.
"""

from argparse import ArgumentParser, Namespace
from contextlib import ExitStack, closing

from ..engines import EngineCache
from ..errors import BoardError, FlipfastError, OptionError
from ..files.escaping import printable
from ..files.source import Input, Source
from ..files.stream import Stream
from ..pipeline.driver import Pipeline
from ..tools.check.claims import read_claims
from ..tools.check.compare import Claims, ListedClaims, failure_lines
from ..tools.check.verdicts import CLAIMS
from ..writers.templates import Template, make_template
from . import flags
from .arguments import any_text
from .messages import note, report_time, say
from .output import add_output_flags, check_extension, sink_from
from .progress import progress

USAGE = "BOARDS [ANSWERS]"
EXAMPLES = """\
  flipfast boards.txt | flipfast check boards.txt -
  flipfast boards.txt --format moves | flipfast check boards.txt - --format moves --any
  printf 'Case 1: 4\\nCase 2: NO\\n' | flipfast check boards.txt - --template 'Case {index}: {distance}' --impossible NO
  flipfast check levels.csv --game lights-out --answer-column par
"""
TABLE_EXTENSIONS = (".csv", ".tsv", ".json", ".jsonl", ".ndjson")


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("boards", metavar="BOARDS", help="the board file")
    add("answers", nargs="?", metavar="ANSWERS", help="one answer a line; - is standard input")
    add("--answer-column", metavar="NAME", help="the answers' field: in ANSWERS if given, else in BOARDS")
    add("--format", choices=CLAIMS, help="what an answer is (default: distance); cells are 0-based flat indices")
    add("--template", type=any_text, metavar="TEXT", help="the answers are written as solve writes them with this")
    add(
        "--impossible",
        type=any_text,
        metavar="TEXT",
        help="the answer for an impossible board, in a template or among distances",
    )
    add_output_flags(parser)
    flags.add_input_flags(parser)
    flags.add_rule_flags(parser)
    flags.add_engine_flags(parser)


def run(args: Namespace) -> int:
    _check_flags(args)
    template = _template(args)
    engines = _engines(args, template)
    boards, answers = flags.input_from(args.boards), flags.input_from(args.answers) if args.answers else None
    options = flags.read_options_from(args, engines, answer_column=None if answers else args.answer_column)
    pipeline, name, wrong = Pipeline([boards], options, on_error=say), boards.name or args.boards, 0

    with ExitStack() as stack:
        sink = stack.enter_context(sink_from(args, [boards, answers] if answers else [boards]))
        check_extension(args, sink)
        stack.enter_context(progress(args, engines, pipeline, sink))
        for lines in failure_lines(pipeline, engines, _claims(args, answers, template, engines, stack)):
            sink.write("".join([printable(f"{name}: {line}") + "\n" for line in lines]).encode())
            wrong += len(lines)
        if not pipeline.boards:
            raise BoardError("there is no board to check", name)

    if wrong and not (template or args.answer_column) and str(args.answers).lower().endswith(TABLE_EXTENSIONS):
        note(
            args, f"{args.answers} was read as one answer a line: if it is a table, name the field with --answer-column"
        )
    summary = f"{pipeline.boards - pipeline.damaged} checked, {wrong} wrong"
    say(f"{summary}, {pipeline.damaged} invalid" if pipeline.damaged else summary)
    report_time(args, engines, pipeline.boards)
    if pipeline.damaged:
        return 2
    return 1 if wrong else 0


def _check_flags(args: Namespace) -> None:
    if args.answers is None and not args.answer_column:
        raise OptionError("give a file of ANSWERS, or their field with --answer-column")
    if args.answers == args.boards == "-":
        raise OptionError("only one of BOARDS and ANSWERS can be standard input")
    if args.template is not None and (args.format or args.answer_column):
        raise OptionError("--template says all about the answers, so it takes no --format or --answer-column")
    if args.impossible is not None and (args.format not in (None, "distance") or args.answer_column):
        raise OptionError("--impossible goes with --template, or with a file of distances")


def _template(args: Namespace) -> Template | None:
    if args.template is None and args.impossible is None:
        return None
    return make_template("distance", args.template, "Impossible" if args.impossible is None else args.impossible)


def _engines(args: Namespace, template: Template | None) -> EngineCache:
    """Under --any, replaying moves needs no optimum. Any number does, as only the optimum shows that it is too low."""
    is_replay = template.shows_only_presses if template else args.format not in (None, "distance")
    game = flags.game_from(args, args.symbols)
    if args.any and is_replay:
        return EngineCache(game, args.backend, args.method, args.threads, max_nullity=0, optimal=False)
    return EngineCache(game, args.backend, args.method, args.threads, args.max_nullity)


def _claims(
    args: Namespace, answers: Input | None, template: Template | None, engines: EngineCache, stack: ExitStack
) -> Claims:
    if answers and template:
        from ..tools.check.templates import TemplateClaims

        source = stack.enter_context(Source(answers))
        try:
            source.identify()
        except FlipfastError as error:
            raise error.at(source.name) from None
        return TemplateClaims(Stream(source), template, args.any)
    listed = stack.enter_context(closing(read_claims(answers, args.answer_column, engines.kernel))) if answers else None
    return ListedClaims(listed, args.format or "distance", args.any, engines)
