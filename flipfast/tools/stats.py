"""How many boards lie at each distance: in files, or in a whole game."""

from collections import Counter
from collections.abc import Callable
from contextlib import closing

from ..core.batch import Answers, Batch
from ..core.grids import Grids
from ..core.puzzle import Puzzle
from ..engines import EngineCache
from ..engines.algebra.gf2 import pick
from ..engines.algebra.linear import system_of
from ..engines.algebra.structure import can_make
from ..errors import LimitError
from ..kernels.contract import IMPOSSIBLE, Detail, pack
from ..packing import cells_on
from ..pipeline.driver import Pipeline
from ..pipeline.jobs import Solve

Histogram = Counter[int]  # boards by distance, with -1 for impossible
Blocks = tuple[int, Callable[[int], Grids]]  # how many blocks of boards there are, and a function that makes one

MAX_CENSUS = 1 << 30  # boards
BLOCK = 1 << 16


def histogram(puzzle: Puzzle, answers: Answers, engines: EngineCache) -> Histogram:
    shape = puzzle.press_shape
    if len(answers.distances) < shape.cells:
        return Counter(answers.distances)
    return Counter(engines.kernel.histogram(answers.distances, shape.cells * (shape.states - 1)))


class _Count(Solve[Histogram]):
    def finish(self, batch: Batch, answers: Answers) -> Histogram:
        return histogram(batch.puzzle, answers, self.engines)


def file_census(pipeline: Pipeline, engines: EngineCache) -> Histogram:
    total: Histogram = Counter()
    with closing(pipeline.run(_Count(engines, Detail.DISTANCES))) as results:
        for result in results:
            if isinstance(result, Counter):
                total.update(result)
    return total


def live_cells(puzzle: Puzzle) -> list[int]:
    return cells_on(((1 << puzzle.shape.cells) - 1) & ~puzzle.holes)


def board_count(puzzle: Puzzle) -> int:
    count: int = puzzle.shape.states**puzzle.cell_count
    return count


def game_census(engines: EngineCache) -> Histogram:
    puzzle = engines.own_puzzle("--all")
    if board_count(puzzle) > MAX_CENSUS:
        raise LimitError(
            f"--all counts games of up to 2^30 boards, and this has {puzzle.shape.states}^{puzzle.cell_count}: "
            "sample it with `flipfast generate --distance any --repeats`"
        )
    engine = engines.for_puzzle(puzzle)
    most = min(engine.boards_per_call, BLOCK)
    count, block = _solvable_boards(puzzle, engines, most) if puzzle.shape.states == 2 else all_boards(puzzle, most)

    def tally(number: int) -> Histogram:
        return histogram(puzzle, engine.solve(block(number), Detail.DISTANCES), engines)

    total: Histogram = Counter()
    with closing(engines.workers.map("counting boards", tally, range(count), engine.threads > 1)) as parts:
        for part in parts:
            total.update(part)
    total[IMPOSSIBLE] += board_count(puzzle) - total.total()
    return +total


def _solvable_boards(puzzle: Puzzle, engines: EngineCache, most: int) -> Blocks:
    """They are the first goal, XOR any sum of the independent moves and of the way to the other goal."""
    dependent, between = system_of(puzzle).impossible_bits, puzzle.goals[0] ^ puzzle.goals[-1]
    basis = [mask for button, mask in enumerate(puzzle.masks) if not dependent >> button & 1]
    if not can_make(puzzle, between):
        basis.append(between)
    low = min(len(basis), most.bit_length() - 1)
    matrix, counters = engines.kernel.Matrix(basis[:low], 2, puzzle.shape.width), pack(range(1 << low), 2)

    def block(number: int) -> Grids:
        return Grids(puzzle.shape, matrix.multiply(counters, puzzle.goals[0] ^ pick(basis[low:], number)))

    return 1 << (len(basis) - low), block


def all_boards(puzzle: Puzzle, most: int) -> Blocks:
    """In rising order, in blocks of at most so many: the first cells take every value within a block."""
    shape, first_block = puzzle.shape, [0]
    units = [1 << (cell if shape.states == 2 else 8 * cell) for cell in live_cells(puzzle)]
    while units and len(first_block) * shape.states <= most:
        unit = units.pop(0)
        first_block = [board + value * unit for value in range(shape.states) for board in first_block]
    # As one integer, a whole block gets its later cells by one addition.
    first, everywhere = (
        int.from_bytes(pack(each, shape.width), "little") for each in (first_block, [1] * len(first_block))
    )

    def block(number: int) -> Grids:
        later = sum(number // shape.states**at % shape.states * unit for at, unit in enumerate(units))
        return Grids(shape, (first + everywhere * later).to_bytes(len(first_block) * shape.width, "little"))

    return shape.states ** len(units), block
