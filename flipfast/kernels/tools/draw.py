"""Random grids that depend on a seed and their own number alone. draw.pxi is the twin."""

from ..contract import Bytes, pack


def _mix(seed: int, step: int) -> int:
    """Output number `step` of the SplitMix64 generator."""
    word = (seed + (step + 1) * 0x9E3779B97F4A7C15) % 2**64
    word = (word ^ word >> 30) * 0xBF58476D1CE4E5B9 % 2**64
    word = (word ^ word >> 27) * 0x94D049BB133111EB % 2**64
    return word ^ word >> 31


def draw(seed: int, first: int, count: int, cells: int, weight: int, width: int) -> Bytes:
    """Grids number `first` onward, of up to 64 cells, with `weight` cells on (Floyd's sampling), or any if -1."""
    grids = []
    for step in range(first, first + count):
        word = _mix(seed, step)
        grid = word >> (64 - cells) if weight < 0 else 0
        for top in range(cells - weight, cells):
            bit = 1 << ((_mix(word, top) >> 8) * (top + 1) >> 56)
            grid |= 1 << top if grid & bit else bit
        grids.append(grid)
    return pack(grids, width)
