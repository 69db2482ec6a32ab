"""Write random boards: distinct, solvable and not yet solved, unless the flags say otherwise."""

from __future__ import annotations

from argparse import _ArgumentGroup

from ..batch import each_part
from ..formats.model import Batch
from ..formats.templates import Grid, Template, make_template
from ..formats.writer import Writer
from ..game import FLIP
from ..kernels.contract import BOARD
from ..levels import Levels
from .options import Options
from .parser import Parser

USAGE = "COUNT|all"
EXAMPLES = """\
  flipfast generate 10 --distance 6 --seed 1
  flipfast generate 50 --game lights-out --size 5 --distance 6-15 --format csv
  flipfast generate 1000000 --repeats --distance any -o many.txt
"""


def add_arguments(parser: Parser, output: _ArgumentGroup) -> None:
    add = parser.add_argument
    add("count", metavar="COUNT|all", help="how many boards; all lists every match, for up to 16 cells")
    add("--distance", metavar="K|A-B|impossible|any", help="the true optimum; a range is spread evenly, ascending")
    add("--seed", type=int, metavar="S", help="the same seed gives the same boards")
    add("--repeats", action="store_true", help="allow a board to come again, and stream in flat memory")
    output.add_argument("--format", choices=("grid", "line", "csv", "jsonl"), help="default: grid, or by -o")


def run(options: Options) -> int:
    engines = options.engines()
    levels, done = Levels(engines, options.seed), 0
    rows, cols = levels.size
    count = int(options.count) if options.count.isdecimal() and len(options.count) < 99 else options.count
    with options.open_output() as output:
        format = options.format or output.format or "grid"
        if with_answers := format in ("csv", "jsonl"):
            template = make_template(format, None, "", output)
        else:
            grid = Grid(BOARD, "wb" if engines.game == FLIP else "01", between_rows="\n" if format == "grid" else "/")
            # A lone 0 or 1 would read as a count, so 1x1 boards need a size line too.
            header = f"{rows} {cols}\n" * (rows != cols or rows == 1)
            template = Template(["\n" * (format == "grid"), grid, "\n"], [], [], header=header)
        blocks, writer = levels.blocks(count, options.distance, options.repeats), Writer(template, engines.kernel)
        output.write(template.header.encode())
        for boards in blocks:
            batch = Batch(levels.size, boards, range(done + 1, done + 1 + len(boards)))
            batch.source, batch.index = "generate", done
            if with_answers:
                for text in each_part(
                    batch,
                    engines,
                    lambda part, engine: writer.text(part, *engine.solve(part.boards, True), engine.is_optimal),
                ):
                    output.write(text)
            else:
                text = writer.text(batch)
                output.write(text[1:] if format == "grid" and not done else text)  # no blank line above the first
            done += len(boards)
    options.report_time(engines, done, set())
    return 0
