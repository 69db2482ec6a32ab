"""Breadth-first search, for puzzles whose boards and presses fit a uint16."""

from typing import TYPE_CHECKING

from ..core.batch import Answers
from ..core.grids import Grids
from ..core.puzzle import Puzzle
from ..kernels.contract import Detail
from .base import Engine, Settings

if TYPE_CHECKING:
    from ..kernels import bfs

SEARCH_CELLS = 16


def is_small(puzzle: Puzzle) -> bool:
    shape = puzzle.shape
    return shape.states == 2 and shape.cells <= SEARCH_CELLS and puzzle.press_shape.cells <= SEARCH_CELLS


class _Search(Engine):
    _kernel: "bfs.Bfs | bfs.Table"

    def solve(self, boards: Grids, wanted: Detail) -> Answers:
        if self.puzzle.holes:
            boards = boards.without(self.puzzle.holes)
        return Answers(self.puzzle, self._kernel.solve(boards.data, wanted))


class BfsEngine(_Search):
    """One search for each board."""

    method = "bfs"

    def __init__(self, puzzle: Puzzle, settings: Settings) -> None:
        super().__init__(puzzle, settings)
        self._kernel = settings.kernel.Bfs(puzzle.masks, puzzle.goals, puzzle.shape.cells)
        self.boards_per_call = 256 // settings.kernel.slowdown


class TableEngine(_Search):
    """One search for all boards, and then a look-up for each."""

    method = "table"

    def __init__(self, puzzle: Puzzle, settings: Settings) -> None:
        super().__init__(puzzle, settings)
        self._kernel = settings.kernel.Table(puzzle.masks, puzzle.goals, puzzle.shape.cells)
        if not puzzle.holes:
            self.table = self._kernel
        if not settings.kernel.releases_gil:
            self.boards_per_call = 1 << 15  # each board is then an object, for a moment
