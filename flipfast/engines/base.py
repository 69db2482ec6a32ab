"""What every engine offers."""

from __future__ import annotations

from ..game import goal_bits

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from ..game import Game
    from ..kernels import Kernel
    from ..kernels.pure import Found
    from ..notation import Size

SURE_BELOW = 2  # a solved board is always recognised, so one move cannot be beaten


class Engine:
    """Solves boards of one size, from any thread."""

    stride = 1 << 17  # the most boards for one call, so that Ctrl-C is heard and errors come in their turn
    proven = True  # whether the answers are known to be optimal

    def __init__(self, game: Game, size: Size, kernel: Kernel, threads: int) -> None:
        self.kernel, self.cells, self.goals = kernel, size[0] * size[1], goal_bits(game, size)
        self.threads = threads  # how many calls are worth making at once

    def solve(self, boards: Sequence[int], with_presses: bool) -> Found:
        """The distances of packed boards, -1 for impossible, and (at least if asked) their presses."""
        raise NotImplementedError

    def is_optimal(self, distance: int) -> bool:
        return self.proven or distance < SURE_BELOW
