"""The lightest of a board's 2^k solutions: span.py tries each, and search.py has the ways for very many.

The words of this folder:

    start      what the linear system makes of a board
    first      the start with a goal's part added: solution number 0 for that goal
    counter    a solution's number. Its bits pick the quiet grids that are added to `first`
    score      a solution's unpressed buttons less its pressed ones
    quarter    one of the split search's four classes of buttons
    local      the part of a counter that one quarter sees
"""

from ....core.puzzle import Puzzle
from ....kernels.contract import Bytes, Found, Wanted
from ..gf2 import System


class Space:
    """The solutions of a puzzle: a board's *start* ^ a goal's part ^ any quiet grid. A start takes `width` bytes."""

    def __init__(self, puzzle: Puzzle, system: System) -> None:
        self.puzzle, self.system = puzzle, system
        self.width = max(puzzle.shape.width, puzzle.press_shape.width, 8)
        # `solve` is linear, so a goal's part in every solution is worked out once.
        self.goal_parts = [system.solve(goal) if goal else 0 for goal in puzzle.goals]

    def firsts(self, start: int) -> list[int]:
        """One solution for each goal that the board can reach."""
        return [start ^ part for part in self.goal_parts if not (start ^ part) & self.system.impossible_bits]


class Minimum:
    """A way to find the lightest solutions."""

    boards_per_call = 1

    def lightest(self, starts: Bytes, wanted: Wanted) -> Found:
        raise NotImplementedError

    def optima(self, start: int) -> list[int]:
        """Every lightest solution, in any order."""
        raise NotImplementedError
