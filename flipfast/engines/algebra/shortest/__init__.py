"""Finds the lightest of a board's 2^k solutions, which is the one with the fewest presses.

TryEach tries each solution. For a large k, search.py chooses among the other searches. This folder uses these words:

    start      what the linear system makes of a board
    first      the start with a goal's part added: solution number 0 for that goal
    counter    a solution's number. Its bits pick the quiet grids that are added to `first`
    score      a solution's unpressed buttons less its pressed ones
    quarter    one of the split search's four classes of buttons
    local      the part of a counter that one quarter sees
"""

from collections.abc import Sequence
from functools import cached_property

from ....core.puzzle import Puzzle
from ....kernels.contract import Bytes, Detail, KernelAnswers, span, with_fewest_presses
from ...base import MAX_BOARDS_PER_CALL, Settings
from ..gf2 import System

WORD_BYTES = 8  # The kernels work on whole words of 64 bits.


class SolutionSpace:
    """Describes all the solutions of a puzzle's boards.

    Each solution is the XOR of three grids of presses: the board's start, a goal's part, and a quiet grid, which
    changes nothing. A start takes `width` bytes.
    """

    def __init__(self, puzzle: Puzzle, system: System) -> None:
        self.puzzle, self.system = puzzle, system
        self.width = max(puzzle.shape.width, puzzle.press_shape.width, WORD_BYTES)
        # `solve` is linear, so a goal's part in every solution is worked out once.
        self.goal_parts = [system.solve(goal) if goal else 0 for goal in puzzle.goals]

    @cached_property
    def quiet(self) -> list[int]:
        return self.system.quiet()

    def firsts(self, start: int) -> list[int]:
        """Return one solution for each goal that the board can reach."""
        return [start ^ part for part in self.goal_parts if not (start ^ part) & self.system.impossible_bits]


class LightestFinder:
    """The interface of a search for the solutions that have the fewest presses."""

    boards_per_call = 1

    def lightest(self, starts: Bytes, wanted: Detail) -> KernelAnswers:
        """Answer many boards, given the start of each."""
        raise NotImplementedError

    def optima(self, start: int) -> list[int]:
        """List all the solutions with the fewest presses, in any order."""
        raise NotImplementedError


FEW = 16  # up to this nullity, trying each solution in turn beats setting up a transform...
FEW_BYTES = 1 << 22  # ...while all of them together are no larger than this
CALL_BYTES = 1 << 32  # of solutions that one call tries if every board is solvable: a few tenths of a second
BATCH_BYTES = 1 << 21  # of starts that one call takes, so that they stay in the cache


def is_few(space: SolutionSpace, settings: Settings) -> bool:
    nullity = space.system.nullity
    return nullity <= FEW and (nullity <= 2 or space.width << nullity <= FEW_BYTES // settings.kernel.slowdown)


class TryEach(LightestFinder):
    """Tries every solution, in the kernel. It is the fastest way for a small nullity."""

    def __init__(self, space: SolutionSpace, basis: Sequence[int], settings: Settings) -> None:
        self._space, self._basis = space, basis
        kernel, press_width = settings.kernel, space.puzzle.press_shape.width
        self.cosets = kernel.Cosets(space.goal_parts, basis, space.system.impossible_bits, space.width, press_width)
        by_time = CALL_BYTES // kernel.slowdown // (space.width << len(basis))
        self.boards_per_call = max(min(by_time, BATCH_BYTES // space.width, MAX_BOARDS_PER_CALL), 1)

    def lightest(self, starts: Bytes, wanted: Detail) -> KernelAnswers:
        return self.cosets.lightest(starts, wanted)

    def optima(self, start: int) -> list[int]:
        firsts = self._space.firsts(start)
        return with_fewest_presses([first ^ quiet for first in firsts for quiet in span(self._basis)])
