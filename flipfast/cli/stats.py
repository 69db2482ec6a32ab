"""Count the boards at each distance, in files or in a whole game."""

from __future__ import annotations

from ..census import file_census, game_census
from ..errors import OptionError, plural
from .options import say
from .progress import Progress

TYPE_CHECKING = False
if TYPE_CHECKING:
    from argparse import _ArgumentGroup

    from .options import Options
    from .parser import Parser

USAGE = "[FILE...|--all]"
EXAMPLES = """\
  flipfast stats boards.txt
  flipfast stats --all --game lights-out --size 5
"""
BAR = 40


def add_arguments(parser: Parser, output: _ArgumentGroup) -> None:
    parser.add_argument("files", nargs="*", default=[], metavar="FILE", help="none, or -, is standard input")
    parser.add_argument("--all", action="store_true", help="count every board of the game, up to 30 cells")
    parser.add_input_flags()


def run(options: Options) -> int:
    if options.all and options.files:
        raise OptionError("give files or --all, not both")
    job = options.job(options.files)
    with options.open_output(() if options.all else job.sources) as output:
        if options.all:
            counts = game_census(job.engines)
        else:
            with Progress(options, job):
                counts = file_census(job)
        solvable = {distance: counts[distance] for distance in sorted(counts) if distance >= 0}
        rows = [(str(distance), count) for distance, count in solvable.items()]
        rows += [(label, count) for label, count in (("Impossible", counts.get(-1)), ("Invalid", job.invalid)) if count]
        lines = _with_bars(rows) if output.is_terminal and rows else [f"{label}\t{count}" for label, count in rows]
        output.write("".join(line + "\n" for line in lines).encode())

    total, summary = sum(counts.values()) + job.invalid, ""
    if solvable:
        mean = sum(distance * count for distance, count in solvable.items()) / sum(solvable.values())
        summary = f", {sum(solvable.values())} solvable, mean {mean:.2f}, maximum {max(solvable)}"
    say(f"total {plural(total, 'board')}{summary}")
    if job.engines.unproven:
        options.note("some distances are not proven optimal (--any)")
    options.report_time(job.engines, total, job.methods)
    return 2 if job.invalid else 0


def _with_bars(rows: list[tuple[str, int]]) -> list[str]:
    """The bars compare the solvable boards, which the impossible ones would often dwarf."""
    most = max([count for label, count in rows if label.isdigit()], default=1)
    left, right = max(len(label) for label, _ in rows), max(len(str(count)) for _, count in rows)
    bars = ["█" * round(BAR * count / most) or "▏" if label.isdigit() else "" for label, count in rows]
    return [f"{label:>{left}}  {n:>{right}}  {bar}".rstrip() for (label, n), bar in zip(rows, bars, strict=True)]
