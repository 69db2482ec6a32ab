"""Write random boards: distinct, solvable and not yet solved, unless the flags say otherwise."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator

from ..answering import OUTPUT_BYTES, Answer
from ..core.batch import Answers, Batch
from ..core.grids import Grids
from ..core.puzzle import Puzzle
from ..engines import Engines
from ..errors import OptionError
from ..files.sink import Sink
from ..game import FLIP
from ..kernels.contract import Found
from ..packing import DIGITS, HOLE
from ..pipeline import in_portions
from ..readers.sizes import is_row_or_board
from ..symbols import alphabets_for
from ..tables import ARROW_EXTENSIONS
from ..tools.generate import Levels
from ..writers import TEXT_EXTENSIONS, Style, make_writer
from ..writers.boards import board_template
from ..writers.lines import Lines
from . import flags
from .arguments import any_text
from .messages import report_time
from .output import add_output_flags, check_name, sink_from
from .progress import progress

USAGE = "COUNT|all"
EXAMPLES = """\
  flipfast generate 10 --distance 0-6 --count-line yes --seed 1
  flipfast generate 50 --game lights-out --size 5 --distance 6-15 --format csv
  flipfast generate 1000000 --repeats --distance any -o many.txt
"""
TABLES = ("csv", "jsonl")


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("count", metavar="COUNT|all", help="how many boards; all lists every match, for up to 16 cells")
    add("--distance", metavar="K|A-B|impossible|any", help="the true optimum; a range is spread evenly, ascending")
    add("--unique", action="store_true", help="only boards with exactly one optimal solution")
    add("--seed", type=int, metavar="S", help="the same seed gives the same boards")
    add("--repeats", action="store_true", help="allow a board to come again, and stream in flat memory")
    add = add_output_flags(parser).add_argument
    add("--format", choices=("grid", "line", *TABLES, "tatham"), help="default: grid, or by the extension of -o")
    add("--symbols", type=any_text, metavar="PAIR", help="the characters for off and on")
    add("--count-line", choices=("yes", "no"), default="no", help="start with the number of boards")
    flags.add_rule_flags(parser)
    flags.add_engine_flags(parser)


def run(args: Namespace) -> int:
    engines = flags.engines_from(args)
    levels = Levels(engines, args.seed, args.unique)
    count = int(args.count) if args.count.isdecimal() and len(args.count) < 99 else args.count
    with sink_from(args) as sink, progress(args, engines, None, sink):
        is_arrow = sink.extension in ARROW_EXTENSIONS
        format = args.format or TEXT_EXTENSIONS.get(sink.extension, "csv" if is_arrow else "grid")
        if not (is_arrow and format in TABLES):
            check_name(args, sink, format if format in TABLES else "")
        if (args.symbols and format not in ("grid", "line")) or (args.count_line == "yes" and format in TABLES):
            raise OptionError(f"--symbols and --count-line are for the formats grid and line, not for {format}")
        batches = _batches(levels.puzzle, levels.blocks(count, args.distance, args.repeats))
        if format in TABLES:
            _write_table(batches, format, engines, sink)
        else:
            head = f"{levels.count}\n" if args.count_line == "yes" else ""
            _write_boards(batches, head, levels.puzzle, format, _symbols(args, engines), engines, sink)
    report_time(args, engines, levels.count)
    return 0


def _symbols(args: Namespace, engines: Engines) -> str:
    if args.symbols is not None:
        if engines.game.holes and HOLE in args.symbols:
            raise OptionError("`_` marks the holes, so it cannot be one of the --symbols")
        return alphabets_for(args.symbols, engines.game.states)[0]
    return "wb" if engines.game == FLIP else DIGITS


def _batches(puzzle: Puzzle, blocks: Iterator[Grids]) -> Iterator[Batch]:
    done = 0
    for boards in blocks:
        yield Batch(puzzle, boards, range(done + 1, done + 1 + len(boards)), source="generate", before=done)
        done += len(boards)


def _write_table(batches: Iterator[Batch], format: str, engines: Engines, sink: Sink) -> None:
    writer = make_writer(sink, Style(format), {}, engines.kernel)
    job = Answer(engines, writer)
    for batch in batches:
        for _, answered in in_portions(batch, job):
            writer.write(answered.part)
    writer.finish()


def _write_boards(
    batches: Iterator[Batch], head: str, puzzle: Puzzle, format: str, symbols: str, engines: Engines, sink: Sink
) -> None:
    lines = Lines(board_template(puzzle, format, symbols), engines.kernel)
    rows, cols = puzzle.shape.size
    if format != "tatham" and _needs_a_size_line(rows, cols, format, head):
        head += f"{rows} {cols}\n"
    sink.write(head.encode())
    no_answers, step = Answers(puzzle, Found(())), max(OUTPUT_BYTES // lines.longest(puzzle), 1)
    for batch in batches:
        for start in range(0, len(batch.lines), step):
            text = lines.render(batch.slice(start, step), no_answers)
            is_first_grid = format == "grid" and batch.before + start == 0
            sink.write(text[1:] if is_first_grid else text)  # no blank line above the first


def _needs_a_size_line(rows: int, cols: int, format: str, count_line: str) -> bool:
    """Whether a reader could not tell the size, or could take a lone cell or a count for something else."""
    if rows != cols or rows == 1:
        return True
    return format == "grid" and (
        is_row_or_board(cols) or (len(count_line.strip()) == cols and not count_line.strip("01\n"))
    )
