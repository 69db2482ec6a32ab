"""Find wrong answers: a contestant's output, a model's move lists, or a level pack's pars.

Each failure is one line. The exit status is 1 if an answer is wrong, and 2 if a board is bad.
"""

import os
from argparse import ArgumentParser, Namespace
from contextlib import ExitStack, closing

from ..engines import EngineCache
from ..errors import BoardError, OptionError, plural
from ..files.escaping import printable
from ..files.sink import Sink
from ..files.source import Input, open_source
from ..files.stream import Stream
from ..pipeline.driver import Meter, Pipeline
from ..tools.check.claims import AnswerFile
from ..tools.check.compare import Claims, Comparison, ListedClaims
from ..tools.check.grids import GridClaims
from ..tools.check.verdicts import CLAIMS
from ..writers.placeholders import Field
from ..writers.templates import Template, make_template
from . import flags
from .arguments import Once, any_text
from .messages import note, report_time, say
from .output import add_output_flags, text_sink_from
from .progress import progress

USAGE = "BOARDS [ANSWERS] | FILE... --suffix .EXT"
EXAMPLES = """\
  flipfast boards.txt | flipfast check boards.txt -
  flipfast boards.txt --format moves | flipfast check boards.txt - --format moves --any
  printf 'Case 1: 4\\nCase 2: NO\\n' | flipfast check boards.txt - --template 'Case {index}: {distance}' --impossible NO
  flipfast check levels.csv --game lights-out --answer-column par
"""
TABLE_EXTENSIONS = (".csv", ".tsv", ".json", ".jsonl", ".ndjson")


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("files", nargs="+", metavar="FILE", help="the boards, then the answers, one a line; - is standard input")
    add("--suffix", type=any_text, metavar=".EXT", help="each FILE holds boards, and has its answers in such a file")
    add("--answer-column", action=Once, metavar="NAME", help="the answers' field: in ANSWERS if given, else in BOARDS")
    add("--format", choices=CLAIMS, help="what an answer is (default: distance); cells are 0-based flat indices")
    add("--template", type=any_text, metavar="TEXT", help="the answers are written as solve writes them with this")
    add("--impossible", type=any_text, metavar="TEXT", help="an impossible board's answer, in a template or a distance")
    add_output_flags(parser)
    flags.add_solving_flags(parser)


def run(args: Namespace) -> int:
    _check_flags(args)
    inputs = [flags.input_from(args.files[0])] if args.suffix is None else flags.inputs_from(args.files)
    if args.suffix is not None:
        from .suffix import answer_paths

        paths = answer_paths(inputs, args.suffix)
    else:
        paths = args.files[1:]
    answers = list(map(flags.input_from, paths))

    with text_sink_from(args, inputs + answers) as sink:
        checker = Checker(args, sink, Meter(inputs), has_answer_files=bool(answers))
        with progress(args, checker.engines, checker.meter, sink):
            if args.suffix is None:
                checker.check(inputs[0], answers[0] if answers else None)
            else:
                checker.check_each(inputs, paths)

    if checker.wrong and not (checker.template or args.answer_column) and paths[0].lower().endswith(TABLE_EXTENSIONS):
        note(args, f"{paths[0]} was read as one answer a line: if it is a table, name the field with --answer-column")
    if checker.other_format:
        note(args, f"a malformed answer would solve its board under --format {checker.other_format}")
    say(checker.totals())
    report_time(args, checker.engines, checker.meter.boards)
    if checker.invalid or checker.bad_files:
        return 2
    return 1 if checker.wrong or checker.missing_files else 0


class Checker:
    """Checks board files against their answers, writes each failure to `sink`, and keeps the totals."""

    def __init__(self, args: Namespace, sink: Sink, meter: Meter, has_answer_files: bool) -> None:
        self._args, self._sink, self.meter = args, sink, meter
        self.template = _template(args)
        self.engines = _engines(args, self.template)
        own_column = None if has_answer_files else args.answer_column
        self._options = flags.read_options_from(args, self.engines, answer_column=own_column)
        self.wrong = self.invalid = self.missing_files = self.bad_files = 0
        self.other_format = ""  # one in which a malformed answer would have solved its board

    def check(self, boards: Input, answers: Input | None) -> None:
        pipeline = Pipeline([boards], self._options, self._report_invalid, self.meter)
        with ExitStack() as stack:
            claims = self._claims(answers, stack)
            comparison = Comparison(pipeline, self.engines, claims)
            for lines in comparison.failure_lines():
                if claims.file and claims.file.doubt:  # Then these may be the wrong boards to blame.
                    raise claims.file.doubt
                self._write(boards, lines)
                self.wrong += len(lines)
        self.other_format = self.other_format or claims.other_format
        if comparison.note():
            note(self._args, comparison.note())
        if not pipeline.boards:
            raise BoardError("there is no board to check", boards.label)

    def check_each(self, inputs: list[Input], paths: list[str]) -> None:
        """Check each input against the answer file at its path, for --suffix."""
        from .suffix import for_each

        def check_one(boards: Input, path: str) -> None:
            if os.path.exists(boards.label) and not os.path.exists(path):
                self._write(boards, [f"missing: there is no answer file {path}"])
                self.missing_files += 1
            else:
                self.check(boards, Input(path))

        self.bad_files = for_each(inputs, paths, check_one)

    def totals(self) -> str:
        parts = [f"{self.meter.boards - self.invalid} checked", f"{self.wrong} wrong"]
        if self.invalid:
            parts.append(f"{self.invalid} invalid")
        if self.missing_files:
            parts.append(f"{plural(self.missing_files, 'answer file')} missing")
        if self.bad_files:
            parts.append(plural(self.bad_files, "bad file"))
        return ", ".join(parts)

    def _claims(self, answers: Input | None, stack: ExitStack) -> Claims:
        args, file = self._args, None
        if answers and self.template:
            from ..tools.check.templates import TemplateClaims

            source = stack.enter_context(open_source(answers))
            if source.binary:
                raise OptionError("this file of answers is not text, so leave out --template and --impossible")
            return TemplateClaims(Stream(source), self.template, args.any, self.engines.kernel)
        has_grids = args.format == "presses" and not args.answer_column
        if answers:
            file = AnswerFile(answers, args.answer_column, self._options, keeps_gaps=has_grids)
            stack.enter_context(closing(file.texts))
        if file and has_grids:
            return GridClaims(file, args.any, self.engines)
        return ListedClaims(file, args.format or "distance", args.any, self.engines)

    def _write(self, boards: Input, lines: list[str]) -> None:
        name = boards.label
        self._sink.write("".join([printable(f"{name}: {line}") + "\n" for line in lines]).encode())

    def _report_invalid(self, error: BoardError) -> None:
        say(error)
        self.invalid += 1


def _check_flags(args: Namespace) -> None:
    if args.suffix is None and len(args.files) > 2:
        raise OptionError("give one file of BOARDS and one of ANSWERS; to check many files, give --suffix")
    if args.suffix is None and len(args.files) == 1 and not args.answer_column:
        raise OptionError("give a file of ANSWERS, their field with --answer-column, or --suffix")
    if args.files == ["-", "-"]:
        raise OptionError("only one of BOARDS and ANSWERS can be standard input")
    if args.template is not None and (args.format or args.answer_column):
        raise OptionError("--template gives the whole form of the answers, so it takes no --format or --answer-column")
    if args.impossible is not None and (args.format not in (None, "distance") or args.answer_column):
        raise OptionError("--impossible goes with --template, or with a file of distances")


def _template(args: Namespace) -> Template | None:
    if args.template is None and args.impossible is None:
        return None
    template = make_template("distance", args.template, "Impossible" if args.impossible is None else args.impossible)
    if not any(isinstance(part, Field) and part.is_answer for part in template.solvable):
        raise OptionError("--template has no field to check, such as {distance}")
    return template


def _engines(args: Namespace, template: Template | None) -> EngineCache:
    """Make the engines. Under --any, replaying moves needs no optimum, but judging a number always does."""
    is_replay = template.shows_only_presses if template else args.format not in (None, "distance")
    game = flags.game_from(args, args.symbols)
    if args.any and is_replay:
        return EngineCache(game, args.backend, args.method, args.threads, max_nullity=0, optimal=False)
    return EngineCache(game, args.backend, args.method, args.threads, args.max_nullity)
