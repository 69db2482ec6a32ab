"""The engines for up to 16 cells and 16 buttons. Both call the breadth-first search in kernels/bfs.pxi."""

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
    """Whether a board and its presses each fit a uint16, as the search needs."""
    shape = puzzle.shape
    return shape.states == 2 and shape.cells <= SEARCH_CELLS and puzzle.press_shape.cells <= SEARCH_CELLS


class _Search(Engine):
    _kernel: "bfs.Bfs | bfs.Table"

    def solve(self, boards: Grids, wanted: Detail) -> Answers:
        return Answers(self.puzzle, self._kernel.solve(boards.without(self.puzzle.holes).data, wanted))


class BfsEngine(_Search):
    """Runs one search for each board."""

    method = "bfs"

    def __init__(self, puzzle: Puzzle, settings: Settings) -> None:
        super().__init__(puzzle, settings)
        kernel, masks, goals = settings.kernel, puzzle.masks, puzzle.goals
        # One full search tells how deep the others need to go. For rules that come with one board, it would not pay.
        largest_distance = len(masks) if puzzle.has_own_rules else kernel.Table(masks, goals).largest_distance
        self._kernel = kernel.Bfs(masks, goals, largest_distance)
        self.boards_per_call = (1 << 14) // kernel.slowdown


class TableEngine(_Search):
    """Runs one search for all boards, and then looks each board up."""

    method = "table"

    def __init__(self, puzzle: Puzzle, settings: Settings) -> None:
        super().__init__(puzzle, settings)
        self._kernel = settings.kernel.Table(puzzle.masks, puzzle.goals)
        if not puzzle.holes:
            self.table = self._kernel
        if not settings.kernel.releases_gil:
            self.boards_per_call = 1 << 15  # Pure Python makes an object of each board, which takes memory.
