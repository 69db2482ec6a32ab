"""The lightest of a few solutions, by trying each."""

from collections.abc import Sequence

from ....kernels.contract import Bytes, Found, Wanted, lightest_only, span
from ...base import MAX_BOARDS_PER_CALL, Settings
from . import Minimum, Space

FEW = 16  # up to this nullity, trying each solution in turn beats setting up a transform...
FEW_BYTES = 1 << 22  # ...while all of them together are no larger than this
CALL_BYTES = 1 << 32  # of solutions that one call tries if every board is solvable: a few tenths of a second
BATCH_BYTES = 1 << 21  # of starts that one call takes, so that they stay in the cache


def is_few(space: Space, settings: Settings) -> bool:
    nullity = space.system.nullity
    return nullity <= FEW and (nullity <= 2 or space.width << nullity <= FEW_BYTES // settings.kernel.slowdown)


class Span(Minimum):
    def __init__(self, space: Space, basis: Sequence[int], settings: Settings) -> None:
        self._space, self._basis = space, basis
        kernel, press_width = settings.kernel, space.puzzle.press_shape.width
        self._cosets = kernel.Cosets(space.goal_parts, basis, space.system.impossible_bits, space.width, press_width)
        by_time = CALL_BYTES // kernel.slowdown // (space.width << len(basis))
        self.boards_per_call = max(min(by_time, BATCH_BYTES // space.width, MAX_BOARDS_PER_CALL), 1)

    def lightest(self, starts: Bytes, wanted: Wanted) -> Found:
        return self._cosets.lightest(starts, wanted)

    def optima(self, start: int) -> list[int]:
        return lightest_only([first ^ quiet for first in self._space.firsts(start) for quiet in span(self._basis)])
