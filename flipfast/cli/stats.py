"""Count the boards at each distance, in files or in a whole game."""

from argparse import ArgumentParser, Namespace

from ..errors import OptionError, plural
from ..kernels.contract import IMPOSSIBLE
from ..pipeline.driver import Pipeline
from ..tools.stats import file_census
from . import flags
from .messages import note, report_time, say
from .output import add_output_flags, text_sink_from
from .progress import progress

USAGE = "[FILE...|--all]"
EXAMPLES = """\
  flipfast stats boards.txt
  flipfast stats --all --game lights-out --size 5
"""
BAR = 40


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("files", nargs="*", default=[], metavar="FILE", help="none, or -, is standard input")
    parser.add_argument("--all", action="store_true", help="count every board of the game")
    add_output_flags(parser)
    flags.add_solving_flags(parser)


def run(args: Namespace) -> int:
    if args.all and args.files:
        raise OptionError("give files or --all, not both")
    engines = flags.engines_from(args)
    inputs = [] if args.all else flags.inputs_from(args.files or ["-"])
    pipeline = Pipeline(inputs, flags.read_options_from(args, engines), on_error=say)
    with text_sink_from(args, inputs) as sink:
        with progress(args, engines, pipeline.meter):
            if args.all:
                from ..tools.census import game_census

                counts, all_proven = game_census(engines), engines.for_puzzle(engines.own_puzzle("")).proven
            else:
                counts, all_proven = file_census(pipeline, engines)
        solvable = {distance: counts[distance] for distance in sorted(counts) if distance >= 0}
        rows = [(str(distance), count) for distance, count in solvable.items()]
        rows += [row for row in (("Impossible", counts[IMPOSSIBLE]), ("Invalid", pipeline.damaged)) if row[1]]
        lines = _with_bars(rows) if sink.is_terminal and rows else [f"{label}\t{count}" for label, count in rows]
        sink.write("".join(line + "\n" for line in lines).encode())

    total, summary = counts.total() + pipeline.damaged, ""
    if solvable:
        mean = sum(distance * count for distance, count in solvable.items()) / sum(solvable.values())
        summary = f", {sum(solvable.values())} solvable, mean {mean:.2f}, maximum {max(solvable)}"
    say(f"total {plural(total, 'board')}{summary}")
    if not all_proven:
        note(args, "some distances are not proven optimal (--any)")
    report_time(args, engines, total)
    return 2 if pipeline.damaged else 0


def _with_bars(rows: list[tuple[str, int]]) -> list[str]:
    """Add bars to the rows of solvable boards. The impossible boards get none, as they would dwarf the rest."""
    most = max([count for label, count in rows if label.isdigit()], default=1)
    left, right = max(len(label) for label, _ in rows), max(len(str(count)) for _, count in rows)
    lines = []
    for label, count in rows:
        bar = "█" * round(BAR * count / most) or "▏"
        lines.append(f"{label:>{left}}  {count:>{right}}  {bar if label.isdigit() else ''}".rstrip())
    return lines
