"""Draws random grids, each of which depends only on the seed and its own number. draw.pxi is the twin."""

from ..contract import Bytes, pack


def _mix(seed: int, step: int) -> int:
    """Return output number `step` of the SplitMix64 generator."""
    word = (seed + (step + 1) * 0x9E3779B97F4A7C15) % 2**64
    word = (word ^ word >> 30) * 0xBF58476D1CE4E5B9 % 2**64
    word = (word ^ word >> 27) * 0x94D049BB133111EB % 2**64
    return word ^ word >> 31


def draw(seed: int, first: int, count: int, cells: int, weight: int, width: int) -> Bytes:
    """Draw `count` grids of up to 64 cells, from number `first` on.

    Each has `weight` cells on, by Floyd's sampling. A weight of -1 allows any number.
    """
    grids = []
    for step in range(first, first + count):
        word = _mix(seed, step)
        grid = word >> (64 - cells) if weight < 0 else 0
        for top in range(cells - weight, cells):
            bit = 1 << ((_mix(word, top) >> 8) * (top + 1) >> 56)
            grid |= 1 << top if grid & bit else bit
        grids.append(grid)
    return pack(grids, width)
