"""Solves A x = board ^ goal over GF(2). It finds one solution, and then the one with the fewest presses."""

from array import array
from collections.abc import Iterator
from functools import cached_property, lru_cache, partial, reduce
from typing import TYPE_CHECKING

from ...core.batch import Answers
from ...core.grids import Grids
from ...core.puzzle import Puzzle
from ...kernels.contract import KERNEL_CELLS, Bytes, Detail, KernelAnswers, PressesFor, first_of, pack
from ..base import ANY_NULLITY, MAX_NULLITY, Engine, Settings
from .chase import Chase
from .gf2 import Elimination, System
from .shortest import WORD_BYTES, LightestFinder, SolutionSpace, TryEach, is_few

if TYPE_CHECKING:
    from ...kernels.algebra.linear import Matrix
    from .shortest.easy import EasySearch


@lru_cache(maxsize=2)
def system_of(puzzle: Puzzle) -> System:
    if puzzle.is_plain:
        return Chase(puzzle.shape.size)
    return Elimination(puzzle.masks, puzzle.shape.cells, puzzle.missing_buttons)


class Linear(Engine):
    """The engine for two states at any size."""

    method = "linear"

    def __init__(self, puzzle: Puzzle, settings: Settings) -> None:
        super().__init__(puzzle, settings)
        self._system = system_of(puzzle)
        self._space = SolutionSpace(puzzle, self._system)
        self._boards_seen = 0
        self.proven = settings.optimal or self._system.nullity <= settings.limit(ANY_NULLITY)
        self._finder = self._choose_finder()
        self.boards_per_call = self._finder.boards_per_call
        if self.boards_per_call == 1:  # one board is work enough for all the threads
            self.threads = 1

    def _choose_finder(self) -> LightestFinder:
        space, settings = self._space, self.settings
        if not self.proven:
            return TryEach(space, [], settings)  # under --any and past the limit, the first solution will do
        if space.system.nullity <= settings.limit(MAX_NULLITY) and is_few(space, settings):
            return TryEach(space, space.quiet, settings)
        from .shortest.search import Search

        return Search(space, settings)

    def solve(self, boards: Grids, wanted: Detail) -> Answers:
        if wanted == Detail.TIES:
            self.require_proof()
        answers = Answers(self.puzzle, self._finder.lightest(self._starts(boards), wanted), self.proven)
        if self.proven or self.settings.forbids(self._system.nullity):
            return answers
        return self._with_easy_optima(boards, answers)

    def _with_easy_optima(self, boards: Grids, answers: Answers) -> Answers:
        """Under --any, replace the first solution of each easy board with its optimum."""
        puzzle, goals, optima = self.puzzle, self.puzzle.goals, {}
        values = boards.without(puzzle.holes).values()
        # About half the cells of a hard board are wrong, and such a board is not worth a try.
        most_wrong = puzzle.cell_count // 3
        near = {n for goal in goals for n, board in enumerate(values) if (board ^ goal).bit_count() <= most_wrong}
        for n in near:
            if answers.distances[n] > 0:
                firsts = self._space.firsts(self._system.solve(values[n]))
                if found := self._easy.optima(firsts, False, 1 << ANY_NULLITY):
                    optima[n] = reduce(first_of, found)
        if not optima:
            return answers
        distances = array("i", [optima[n].bit_count() if n in optima else d for n, d in enumerate(answers.distances)])
        presses = [optima.get(n, grid) for n, grid in enumerate(answers.presses.values())]
        improved = KernelAnswers(distances, pack(presses, puzzle.press_shape.width))
        return Answers(puzzle, improved, len(optima) == len(boards), optima.keys())

    @cached_property
    def _easy(self) -> "EasySearch":
        from .shortest.easy import EasySearch

        return EasySearch(self._space)

    def optima(self, board: int) -> Iterator[int]:
        self.require_proof()
        buttons = self.puzzle.press_shape.cells
        optima = self._finder.optima(self._system.solve(board & ~self.puzzle.holes))
        return iter(sorted(optima, key=lambda presses: f"{presses:0{buttons}b}"[::-1]))

    @cached_property
    def presses_for(self) -> PressesFor | None:
        if self.proven and isinstance(self._finder, TryEach) and self._space.width == WORD_BYTES:
            return partial(self._finder.cosets.presses_for, self._matrix)
        return None

    def _starts(self, boards: Grids) -> Bytes:
        """Find a first solution of each board.

        A matrix is faster, but making it costs one solution for each cell. So it is made only after that many boards.
        """
        cells, holes = boards.shape.cells, self.puzzle.holes
        self._boards_seen += len(boards)
        if self._boards_seen < cells or cells > KERNEL_CELLS:
            return pack([self._system.solve(board & ~holes) for board in boards.values()], self._space.width)
        return self._matrix.multiply(boards.data)

    @cached_property
    def _matrix(self) -> "Matrix":
        """The matrix that turns a board into its start."""
        shape = self.puzzle.shape
        columns = [self._system.solve(1 << cell & ~self.puzzle.holes) for cell in range(shape.cells)]
        return self.settings.kernel.Matrix(columns, shape.width, self._space.width)
