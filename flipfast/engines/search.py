"""Breadth-first search, for games whose boards fit a uint16."""

from __future__ import annotations

from ..game import move_masks
from .base import Engine

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from ..game import Game
    from ..kernels import Kernel
    from ..kernels.pure import Found
    from ..notation import Size

SEARCH_CELLS = 16


class Bfs(Engine):
    """One search for each board."""

    def __init__(self, game: Game, size: Size, kernel: Kernel, threads: int) -> None:
        super().__init__(game, size, kernel, threads)
        self.masks = move_masks(game, size)
        self.stride = 256 // kernel.slowdown

    def solve(self, boards: Sequence[int], with_presses: bool) -> Found:
        return self.kernel.search(boards, self.masks, self.goals)


class Table(Engine):
    """One search for all boards, and then a look-up for each."""

    def __init__(self, game: Game, size: Size, kernel: Kernel, threads: int) -> None:
        super().__init__(game, size, kernel, threads)
        self.distances, self.presses = kernel.build_table(move_masks(game, size), self.goals)

    def solve(self, boards: Sequence[int], with_presses: bool) -> Found:
        return self.kernel.look_up(boards, self.distances, self.presses if with_presses else None)
