"""How many boards lie at each distance: in files, or in a whole game."""

from __future__ import annotations

from .batch import count_distance
from .errors import LimitError
from .game import move_masks, sized
from .kernels.contract import WORD_CELLS, pack
from .parallel import ordered_map

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

    from .batch import Job
    from .engines import Engine, Engines

    Histogram = dict[int, int]  # boards by distance, with -1 for impossible

CENSUS_CELLS = 30


def _histogram(engine: Engine, boards: Sequence[int]) -> Histogram:
    distances, _ = engine.solve(boards, False)
    counts, left = {}, len(distances)
    # Counting one value is a vector loop, and few values occur.
    for distance in range(-1, WORD_CELLS + 1) if engine.cells <= WORD_CELLS else set(distances):
        if left and (count := count_distance(engine, distances, distance)):
            counts[distance], left = count, left - count
    return counts


def _total(parts: Iterable[Histogram]) -> Histogram:
    total: Histogram = {}
    for part in parts:
        for distance, count in part.items():
            total[distance] = total.get(distance, 0) + count
    return total


def file_census(job: Job) -> Histogram:
    return _total(job.run(lambda batch, engine: _histogram(engine, batch.boards)))


def game_census(engines: Engines) -> Histogram:
    """Solves every solvable board; the rest are only counted."""
    from .engines.chase import system_of
    from .engines.gf2 import LinearMap, pick

    size = sized(engines.game, "--all")
    cells = size[0] * size[1]
    if cells > CENSUS_CELLS:
        raise LimitError(
            f"--all counts games of up to {CENSUS_CELLS} cells, not {cells}: "
            "sample a larger one with `flipfast generate --distance any --repeats`"
        )
    # The solvable boards are the first goal, XOR any sum of the independent moves and of the way to the other goal.
    engine, system = engines.for_size(size), system_of(engines.game, size)
    basis = [mask for cell, mask in enumerate(move_masks(engines.game, size)) if not system.free >> cell & 1]
    basis += [] if system.can_meet(between := engine.goals[0] ^ engine.goals[-1]) else [between]
    low = min(len(basis), engine.stride.bit_length() - 1, 16)
    spread, counters = LinearMap([*basis[:low], *[0] * (cells - low)], engines.kernel), pack(range(1 << low), cells)

    def count(high: int) -> Histogram:
        return _histogram(engine, spread(counters, engine.goals[0] ^ pick(basis[low:], high)))

    counts = _total(ordered_map(count, range(1 << len(basis) - low), engine.threads))
    if len(basis) < cells:
        counts[-1] = (1 << cells) - (1 << len(basis))
    return counts
