"""Facts about all the boards of a game: how many lie at each distance, and which is the worst."""

from collections import Counter
from collections.abc import Callable, Iterator
from typing import TypeVar

from ..board import Board
from ..core.batch import Answers, Histogram
from ..core.grids import Grids
from ..core.puzzle import Puzzle
from ..engines import EngineCache
from ..engines.algebra import groups
from ..engines.algebra.gf2 import pick
from ..engines.algebra.linear import system_of
from ..engines.algebra.structure import can_make
from ..engines.moves import play
from ..errors import LimitError
from ..kernels.contract import IMPOSSIBLE, Detail, pack
from ..packing import cells_on

T = TypeVar("T")
Blocks = tuple[int, Callable[[int], Grids]]  # how many blocks of boards there are, and a function that makes one

MAX_CENSUS = 1 << 30  # the most boards that are solved one by one
BLOCK = 1 << 16


def board_count(puzzle: Puzzle) -> int:
    count: int = puzzle.shape.states**puzzle.cell_count
    return count


def can_visit(puzzle: Puzzle) -> bool:
    """Whether a puzzle has few enough boards to solve them all."""
    return puzzle.cell_count < MAX_CENSUS.bit_length() and board_count(puzzle) <= MAX_CENSUS


def game_census(engines: EngineCache) -> Histogram:
    """Count the boards of a game at each distance."""
    puzzle = engines.own_puzzle("--all")
    total: Histogram = Counter()
    if can_visit(puzzle):
        for part in visit_boards(engines, lambda boards, answers: answers.histogram(engines.kernel)):
            total.update(part)
    elif groups.can_count(puzzle):
        total = groups.histogram(puzzle)
    else:
        raise LimitError(
            f"--all counts games of up to 2^30 boards, and this has {puzzle.shape.states}^{puzzle.cell_count}; "
            "a larger game needs two states, one goal, at most 4096 cells and few solutions (nullity 0, or 2 up to "
            "41x41): sample it with `flipfast generate --distance any --repeats`"
        )
    total[IMPOSSIBLE] += board_count(puzzle) - total.total()
    return +total


def worst_board(engines: EngineCache) -> tuple[int, Board]:
    """Return the largest distance of a game, and a board that has it."""
    puzzle = engines.own_puzzle("the worst board")
    if groups.has_groups(puzzle):
        distance, presses = groups.hardest_presses(puzzle)
        return distance, puzzle.shape.board(play(puzzle, puzzle.goals[0], presses))
    if not can_visit(puzzle):
        raise LimitError(
            "the worst board is known for games of up to 2^30 boards, and for two states and one goal up to nullity "
            f"{groups.MAX_NULLITY}; this has {puzzle.shape.states}^{puzzle.cell_count} boards"
        )
    engines.for_puzzle(puzzle).require_proof()

    def worst_of(boards: Grids, answers: Answers) -> tuple[int, Grids, Answers]:
        return max(answers.histogram(engines.kernel)), boards, answers

    distance, boards, answers = max(visit_boards(engines, worst_of), key=lambda worst: worst[0])
    return distance, puzzle.shape.board(boards[list(answers.distances).index(distance)])


def visit_boards(
    engines: EngineCache,
    use: Callable[[Grids, Answers], T],
    wanted: Detail = Detail.DISTANCES,
    every_board: bool = False,
) -> Iterator[T]:
    """Solve the boards of a game a block at a time, and yield what `use` makes of each block and its answers.

    With `every_board` they all come, in rising order. Otherwise impossible boards may be left out.
    """
    puzzle = engines.own_puzzle("")
    engine = engines.for_puzzle(puzzle, wanted)
    most = min(engine.boards_per_call, BLOCK)
    if every_board or puzzle.shape.states > 2:
        count, block = _all_boards(puzzle, most)
    else:
        count, block = _solvable_boards(puzzle, engines, most)

    def solve(number: int) -> T:
        boards = block(number)
        return use(boards, engine.solve(boards, wanted))

    yield from engines.workers.map("counting boards", solve, range(count), engine.threads > 1)


def _solvable_boards(puzzle: Puzzle, engines: EngineCache, most: int) -> Blocks:
    """Make the solvable boards of two states, in blocks of at most `most`.

    Each is the first goal, XOR a sum of independent moves. The difference between two goals counts as a move.
    """
    dependent, between = system_of(puzzle).impossible_bits, puzzle.goals[0] ^ puzzle.goals[-1]
    basis = [mask for button, mask in enumerate(puzzle.masks) if not dependent >> button & 1]
    if not can_make(puzzle, between):
        basis.append(between)
    low = min(len(basis), most.bit_length() - 1)
    matrix, counters = engines.kernel.Matrix(basis[:low], 2, puzzle.shape.width), pack(range(1 << low), 2)

    def block(number: int) -> Grids:
        return Grids(puzzle.shape, matrix.multiply(counters, puzzle.goals[0] ^ pick(basis[low:], number)))

    return 1 << (len(basis) - low), block


def _all_boards(puzzle: Puzzle, most: int) -> Blocks:
    """Make every board, in rising order, in blocks of at most `most`. Only the first cells vary within a block."""
    shape, first_block = puzzle.shape, [0]
    live_cells = cells_on(((1 << shape.cells) - 1) & ~puzzle.holes)
    units = [1 << (cell if shape.states == 2 else 8 * cell) for cell in live_cells]
    while units and len(first_block) * shape.states <= most:
        unit = units.pop(0)
        first_block = [board + value * unit for value in range(shape.states) for board in first_block]
    # As one integer, a whole block gets its later cells by one addition.
    first = int.from_bytes(pack(first_block, shape.width), "little")
    everywhere = int.from_bytes(pack([1] * len(first_block), shape.width), "little")

    def block(number: int) -> Grids:
        later = sum(number // shape.states**at % shape.states * unit for at, unit in enumerate(units))
        return Grids(shape, (first + everywhere * later).to_bytes(len(first_block) * shape.width, "little"))

    return shape.states ** len(units), block
