"""Plays presses on boards."""

from __future__ import annotations

from functools import lru_cache, reduce
from itertools import compress
from operator import xor

from ..game import check_size, is_plain, move_masks
from .chase import plus_effect
from .gf2 import TABLE_CELLS, LinearMap

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from ..game import Game
    from ..kernels import Kernel
    from ..notation import Size

_masks = lru_cache(maxsize=16)(move_masks)


def effect(game: Game, size: Size, presses: int) -> int:
    """The cells that a grid of presses flips."""
    check_size(game, size)
    if is_plain(game) and size[0] * size[1] > 64:
        return plus_effect(presses, size)
    return reduce(xor, compress(_masks(game, size), map("1".__eq__, f"{presses:b}"[::-1])), 0)


def effects(game: Game, size: Size, kernel: Kernel) -> Callable[[Sequence[int]], Sequence[int]]:
    """`effect`, for many packed grids at once."""
    check_size(game, size)
    if size[0] * size[1] <= TABLE_CELLS:
        return LinearMap(_masks(game, size), kernel)
    return lambda grids: [effect(game, size, presses) for presses in grids]
