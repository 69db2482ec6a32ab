"""Write random boards: distinct, solvable and not yet solved, unless the flags say otherwise."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator

from ..core.batch import Batch
from ..core.grids import Grids
from ..core.puzzle import Puzzle
from ..engines import EngineCache
from ..errors import OptionError
from ..files.formats import ARROW_EXTENSIONS, TEXT_EXTENSIONS
from ..files.sink import Sink
from ..game import usual_symbols
from ..packing import HOLE
from ..parsing.symbols import alphabets_for
from ..pipeline.jobs import process_in_parts
from ..pipeline.solve_file import SolveAndRender
from ..tools.generate.levels import Levels
from ..writers import TABLE_FORMATS, Style, make_writer
from ..writers.boards import BoardWriter
from . import flags
from .arguments import any_text
from .messages import report_time
from .output import add_output_flags, sink_from
from .progress import progress

USAGE = "COUNT|all"
EXAMPLES = """\
  flipfast generate 10 --distance 0-6 --count-line yes --seed 1
  flipfast generate 50 --game lights-out --size 5 --distance 6-15 --up-to-symmetry --format json
  flipfast generate 1000000 --repeats --distance any -o many.txt
"""


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("count", metavar="COUNT|all", help="how many boards; all lists every match, in a game of up to 2^30 boards")
    add("--distance", metavar="K|A-B|impossible|any", help="the true optimum; a range is spread evenly, ascending")
    add("--unique", action="store_true", help="only boards with exactly one optimal solution")
    add("--up-to-symmetry", action="store_true", help="no board is a rotation or a mirror image of another")
    add("--seed", type=int, metavar="S", help="the same seed gives the same boards")
    add("--repeats", action="store_true", help="allow a board to come again, and stream in flat memory")
    add = add_output_flags(parser).add_argument
    add("--format", choices=("grid", "line", *TABLE_FORMATS, "tatham"), help="default: grid, or by the extension of -o")
    add("--symbols", type=any_text, metavar="PAIR", help="the characters for off and on")
    add("--count-line", choices=("yes", "no"), default="no", help="start with the number of boards")
    flags.add_rule_flags(parser)
    flags.add_engine_flags(parser)


def run(args: Namespace) -> int:
    engines = flags.engines_from(args)
    levels = Levels(engines, args.seed, args.unique, args.up_to_symmetry)
    count = int(args.count) if args.count.isdecimal() and len(args.count) < 99 else args.count
    with sink_from(args) as sink, progress(args, engines, None, sink):
        format = _format(args, sink)
        blocks = levels.blocks(count, args.distance, args.repeats)
        if format in TABLE_FORMATS:
            _write_table(levels.puzzle, blocks, format, engines, sink)
        elif format == "npy":
            from ..writers.npy import write_boards

            write_boards(sink, levels.puzzle.shape, blocks)
        else:
            writer = BoardWriter(levels.puzzle, format, _symbols(args, engines), engines.kernel)
            writer.write(sink, blocks, levels.count if args.count_line == "yes" else None)
    report_time(args, engines, levels.count)
    return 0


def _format(args: Namespace, sink: Sink) -> str:
    """Choose the format, and check the other output flags against it."""
    format: str = args.format or TEXT_EXTENSIONS.get(sink.extension, "grid")
    if sink.extension == "npy":
        if args.format:
            raise OptionError("a .npy file holds the boards as an array, so it takes no --format", sink.name)
        format = "npy"
    elif sink.extension in ARROW_EXTENSIONS:
        format = args.format or "csv"
        if format != "csv":
            raise OptionError(f"a .{sink.extension} file holds a table, so it takes no --format {format}", sink.name)
    if args.symbols and format not in ("grid", "line"):
        raise OptionError(f"--symbols is for the formats grid and line, not for {format}")
    if args.count_line == "yes" and format in (*TABLE_FORMATS, "npy"):
        raise OptionError(f"the {format} format has no --count-line")
    return format


def _symbols(args: Namespace, engines: EngineCache) -> str:
    if args.symbols is not None:
        if engines.game.holes and HOLE in args.symbols:
            raise OptionError("`_` marks the holes, so it cannot be one of the --symbols")
        return alphabets_for(args.symbols, engines.game.states)[0]
    return usual_symbols(engines.game)


def _write_table(puzzle: Puzzle, blocks: Iterator[Grids], format: str, engines: EngineCache, sink: Sink) -> None:
    writer = make_writer(sink, Style(format), {}, engines.kernel)
    job = SolveAndRender(engines, writer)
    done = 0
    for boards in blocks:
        batch = Batch(puzzle, boards, range(done + 1, done + 1 + len(boards)), source="generate", before=done)
        for _, rendered in process_in_parts(batch, job):
            writer.write(rendered.output)
        done += len(boards)
    writer.finish()
