"""Solves an easy board with near.py, after splitting its buttons into parts that are quicker to search."""

from functools import cached_property, reduce
from itertools import product
from math import prod

from ....kernels.contract import first_of, with_fewest_presses
from ....packing import cells_on, to_digits
from ...base import check_ties
from . import SolutionSpace
from .near import TINY, Budget, NullSpace, OverBudgetError, components
from .quarters import Quarter, parity_classes, quarters_of

FULL_BUDGET = 1 << 23  # steps, which take about a second
SET_UP_BITS_A_STEP = 4  # The quiet patterns are not even listed if they have more bits than this allows.


class EasySearch:
    """The search for the easy boards of one puzzle. It keeps its set-up from one board to the next."""

    def __init__(self, space: SolutionSpace) -> None:
        self._space = space

    def optima(self, firsts: list[int], every: bool, steps: int) -> list[int]:
        """Return the optimal solutions, or none if that takes more than so many steps.

        `firsts` has a solution for each goal that the board can reach. Without `every`, some ties may be left out, but
        never the one that wins the tie-break.
        """
        puzzle, budget = self._space.puzzle, Budget(steps)
        if self._space.system.nullity * puzzle.press_shape.cells > SET_UP_BITS_A_STEP * steps:
            return []
        try:
            if puzzle.is_plain:
                return self._by_classes(firsts[0], budget) or self._whole.lightest(firsts[0], budget)
            # The way between two goals joins components into one, so tiny ones are better searched for each goal.
            if all(len(each.basis) <= TINY for each in self._components):
                found = [_by_components(first, self._components, every, budget) for first in firsts]
                return with_fewest_presses([solution for solutions in found for solution in solutions])
            return _by_components(firsts[0], self._joined_components, every, budget)
        except OverBudgetError:
            return []

    def _by_classes(self, first: int, budget: Budget) -> list[int]:
        """Search each class of buttons alone. If their winners add up to a solution, then none can be lighter."""
        digits = to_digits(first, self._space.puzzle.press_shape.cells)
        winners = []
        for quarter, null_space in self._classes:
            parts = null_space.lightest(quarter.part_of(digits), budget)
            winners.append([sum(1 << quarter.buttons[at] for at in cells_on(part)) for part in parts])
        return [grid for grid in map(sum, product(*winners)) if self._whole.contains(grid ^ first, budget)]

    @cached_property
    def _whole(self) -> NullSpace:
        """The quiet patterns, and the presses that lead from one goal to the other if there are such."""
        space = self._space
        between = space.goal_parts[0] ^ space.goal_parts[-1]
        if between and not between & space.system.impossible_bits:
            return NullSpace([*space.quiet, between])
        return NullSpace(space.quiet)

    @cached_property
    def _classes(self) -> list[tuple[Quarter, NullSpace]]:
        quarters = quarters_of(self._whole.basis, parity_classes(self._space.puzzle.press_shape.size))
        return [(quarter, NullSpace(quarter.basis)) for quarter in quarters]

    @cached_property
    def _components(self) -> list[NullSpace]:
        return components(self._space.quiet)

    @cached_property
    def _joined_components(self) -> list[NullSpace]:
        return components(self._whole.basis)


def _by_components(first: int, parts: list[NullSpace], every: bool, budget: Budget) -> list[int]:
    """Search each component alone. Every choice of one winner from each is an optimal solution."""
    winners = [part.lightest(first & part.buttons, budget) for part in parts]
    if not every:
        winners = [[reduce(first_of, tied)] for tied in winners]
    check_ties(prod(map(len, winners)))
    solutions = [first & ~sum(part.buttons for part in parts)]
    for tied in sorted(winners, key=len):
        solutions = [solution | winner for solution in solutions for winner in tied]
    return solutions
