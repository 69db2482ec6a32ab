"""Finds the lightest solutions of an easy board, at a cost that grows with its distance and not with 2^nullity.

This is the Brouwer-Zimmermann method. docs/mathematics.md ("Easy boards at any nullity") shows why it is exact.
"""

from collections.abc import Iterator, Sequence
from functools import reduce
from math import comb
from operator import or_

from ....kernels.contract import span, with_fewest_presses
from ...base import check_ties

TINY = 6  # With so few quiet patterns, it is quickest to try every solution.
BITS_A_STEP = 1024  # An operation on a grid counts as two steps, and one more for so many bits.


class OverBudgetError(Exception):
    """The board is not easy enough to prove within its budget."""


class Budget:
    """The work that one board may take. It counts steps, not seconds, so that results repeat."""

    def __init__(self, steps: int) -> None:
        self._left = steps

    def spend(self, operations: int, bits: int) -> None:
        self._left -= operations * (2 + bits // BITS_A_STEP)
        if self._left < 0:
            raise OverBudgetError


class InformationSet:
    """Some of the `free` buttons, and a basis in which each of those buttons is pressed by one row alone."""

    def __init__(self, basis: Sequence[int], free: int) -> None:
        self.rows = list(basis)
        self._pivots: dict[int, int] = {}  # the button of each row that has one, as a bit
        for at in range(len(basis)):
            row = self.rows[at]
            if choices := row & free:
                # The lowest button would use up whole lines of the board, and leave the later sets short of rank.
                start = hash((at, choices)) % choices.bit_length()
                later = choices >> start << start
                self._pivots[at] = button = later & -later
                self.rows = [other ^ row if other & button else other for other in self.rows]
                self.rows[at] = row
        self.buttons = sum(self._pivots.values())
        self.missing_rank = len(basis) - len(self._pivots)

    def clear(self, grid: int) -> int:
        """Add rows to a grid until it presses no button of this set."""
        for at, button in self._pivots.items():
            if grid & button:
                grid ^= self.rows[at]
        return grid


class NullSpace:
    """All the sums of some independent quiet patterns. `buttons` has a bit for each button that they press."""

    def __init__(self, basis: Sequence[int]) -> None:
        self.basis, self.buttons = basis, reduce(or_, basis, 0)
        # The sets are kept under their numbers, so two threads that make the same one do no harm.
        self._sets: dict[int, InformationSet] = {}

    def contains(self, grid: int, budget: Budget) -> bool:
        return next(self._information_sets(budget)).clear(grid) == 0

    def lightest(self, first: int, budget: Budget) -> list[int]:
        """List the lightest of the grids that differ from `first` by a quiet pattern."""
        nullity, bits = len(self.basis), self.buttons.bit_length()
        if nullity <= TINY:
            return with_fewest_presses([first ^ quiet for quiet in span(self.basis)])
        fewest, found = first.bit_count(), {first}
        # Every solution that has not been met yet has at least this many presses.
        bound = (first & ~self.buttons).bit_count()
        for depth in range(nullity + 1):
            for each in self._information_sets(budget, is_paid=depth > 0):
                if depth < each.missing_rank:
                    continue
                start = each.clear(first)
                # A set that is short of rank joins late, so it has the smaller depths to catch up on.
                for rows in range(depth + 1) if depth == each.missing_rank else [depth]:
                    budget.spend(comb(nullity, rows) + nullity, bits)
                    for solutions in _sums(start, each.rows, rows):
                        weight = min(map(int.bit_count, solutions))
                        if weight < fewest:
                            fewest, found = weight, set()
                        if weight == fewest:
                            found.update(with_fewest_presses(solutions))
                            check_ties(len(found))
                bound += 1
                if bound > fewest or depth == nullity:  # The bound has to pass the best, so that every tie is met.
                    return list(found)
        return list(found)

    def _information_sets(self, budget: Budget, is_paid: bool = False) -> Iterator[InformationSet]:
        """Yield sets that share no button. Each board pays for a set once, even if an earlier board made it."""
        rows, free, number = self.basis, self.buttons, 0
        while free:
            if not is_paid:
                budget.spend(len(rows) ** 2, self.buttons.bit_length())
            if number not in self._sets:
                self._sets[number] = InformationSet(rows, free)
            each = self._sets[number]
            yield each
            rows, free, number = each.rows, free & ~each.buttons, number + 1


def _sums(start: int, rows: Sequence[int], how_many: int) -> Iterator[list[int]]:
    """Yield `start` XOR every choice of so many rows, a list at a time."""
    if how_many == 0:
        yield [start]
    elif how_many == 1:
        yield [start ^ row for row in rows]
    else:
        for last in range(how_many - 1, len(rows)):
            yield from _sums(start ^ rows[last], rows[:last], how_many - 1)


def components(basis: Sequence[int]) -> list[NullSpace]:
    """Split quiet patterns into groups that share no button, since each group can be searched alone."""
    groups: dict[int, list[int]] = {}  # the patterns of each group, under the buttons that they press
    seen = 0
    for row in basis:
        touched = [buttons for buttons in groups if buttons & row] if seen & row else []
        rows = [other for buttons in touched for other in groups.pop(buttons)]
        groups[reduce(or_, touched, row)] = [*rows, row]
        seen |= row
    return [NullSpace(rows) for rows in groups.values()]
