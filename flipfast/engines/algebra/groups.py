"""The histogram and the worst board of a game with two states and one goal, without visiting its boards.

A button's *signature* lists the quiet patterns that press it, and buttons of one signature form a *group*. The weights
of all a board's solutions depend only on how many buttons of each group one of them presses. docs/mathematics.md
("The worst board and the histogram") has the reasons.
"""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from math import comb, prod

from ...core.puzzle import Puzzle
from ...errors import LimitError
from ...game import MAX_CELLS
from .linear import system_of

MAX_NULLITY = 6
MAX_COUNTS = 1 << 27  # choices of a count for each group, times the solutions of a board. That is enough for 41x41.
MAX_STEPS = 1 << 21  # of the search for the worst board


def has_groups(puzzle: Puzzle) -> bool:
    return puzzle.shape.states == 2 and len(puzzle.goals) == 1 and system_of(puzzle).nullity <= MAX_NULLITY


def groups_of(puzzle: Puzzle) -> list[int]:
    """Return a mask of the buttons of each signature. Those of signature 0 are alike in all of a board's solutions."""
    groups = [((1 << puzzle.press_shape.cells) - 1) & ~puzzle.missing_buttons]
    for quiet in system_of(puzzle).quiet():
        groups = [group & ~quiet for group in groups] + [group & quiet for group in groups]
    return groups


def can_count(puzzle: Puzzle) -> bool:
    """Whether the histogram by groups is within its limits."""
    if puzzle.shape.cells > MAX_CELLS or not has_groups(puzzle):
        return False
    groups = groups_of(puzzle)
    return prod(group.bit_count() + 1 for group in groups[1:]) * len(groups) <= MAX_COUNTS


def histogram(puzzle: Puzzle, unique: bool = False) -> Counter[int]:
    """Count the solvable boards at each distance. With `unique`, count only those with one optimal solution."""
    sizes = [group.bit_count() for group in groups_of(puzzle)]
    binomials = [[comb(size, pressed) for pressed in range(size + 1)] for size in sizes]
    # differs[s][n] is 1 if solution number n differs from solution 0 in the buttons of signature s.
    differs = [[(signature & n).bit_count() % 2 for n in range(len(sizes))] for signature in range(len(sizes))]
    optimal_grids: Counter[tuple[int, int]] = Counter()  # by their presses, and by the ways of their board

    def visit(signature: int, extra: list[int], presses: int, grids: int) -> None:
        """Try each number of presses in a group that leaves solution 0 optimal, and go on with the new `extra`.

        extra[n] is how many more presses solution n has than solution 0, if no later group is pressed.
        """
        if signature == 0:
            optimal_grids[presses, extra.count(0)] += grids
            return
        for pressed in range(sizes[signature] + 1):
            if min(extra) < 0:
                return
            visit(signature - 1, extra, presses + pressed, grids * binomials[signature][pressed])
            extra = [more - 2 * differ for more, differ in zip(extra, differs[signature], strict=True)]

    visit(len(sizes) - 1, [sum(map(int.__mul__, sizes, row)) for row in differs], 0, 1)
    # A board with several optimal solutions was met once for each.
    boards: Counter[int] = Counter()
    for (presses, ways), grids in optimal_grids.items():
        if ways == 1 or not unique:
            boards[presses] += grids // ways
    total: Counter[int] = Counter()
    for presses, number in boards.items():
        total.update({presses + fixed: number * choices for fixed, choices in enumerate(binomials[0])})
    return total


def hardest_presses(puzzle: Puzzle) -> tuple[int, int]:
    """Return the largest distance, and the presses of a solution of a board that has it.

    A group's *score* is its unpressed buttons less its pressed ones. A solution's score is a signed sum of those. The
    worst board is the one whose best solution scores least.
    """
    presses, *groups = groups_of(puzzle)
    sizes = [0, *map(int.bit_count, groups)]
    options = [range(-size, size + 1, 2) for size in sizes]
    # Adding a quiet pattern negates some scores, so one group for each pattern may be taken as not negative.
    for pattern in range(system_of(puzzle).nullity):
        size = sizes[1 << pattern]
        options[1 << pattern] = range(size % 2, size + 1, 2)
    steps, lows = iter(range(MAX_STEPS)), [-sum(sizes)] * len(sizes)
    # Raise the cap on the best solution's score until some board stays under it.
    highest = 0
    while not (found := next(_scores(options, lows, [highest] * len(sizes), steps), None)):
        highest += 1
    scores, sums = found
    for group, size, score in zip(groups, sizes[1:], scores[1:], strict=True):
        presses |= _lowest_bits(group, (size - score) // 2)
    return puzzle.button_count - (sum(sizes) + max(sums)) // 2, presses


def _lowest_bits(mask: int, how_many: int) -> int:
    """Keep so many of a mask's lowest bits. A mask may have millions, so this bisects instead of listing them."""

    def below(place: int) -> int:
        return mask & ((1 << place) - 1)

    return below(bisect_left(range(mask.bit_length()), how_many, key=lambda place: below(place).bit_count()))


def _scores(
    options: Sequence[range], lows: list[int], highs: list[int], steps: Iterator[int]
) -> Iterator[tuple[list[int], list[int]]]:
    """Yield each choice of a score for every group whose signed sums lie from `lows` to `highs`, and those sums.

    The sums are p + q and then p - q, where p are the sums of the first half of the groups, and q those of the second.
    """
    if next(steps, None) is None:
        raise LimitError("finding the worst board of these rules is past the limit of work")
    most = sum(option[-1] for option in options)  # Every sum is even if this is even, and odd if it is odd.
    lows = [max(low + (low - most) % 2, -most) for low in lows]
    highs = [min(high - (high - most) % 2, most) for high in highs]
    if any(map(int.__gt__, lows, highs)):
        return
    if len(options) == 1:
        for score in sorted(range(max(lows[0], options[0][0]), highs[0] + 1, 2), key=abs):
            yield [score], [score]
        return
    half = len(options) // 2
    pairs = range(half)
    p_lows, p_highs = ([(bounds[n] + bounds[half + n]) // 2 for n in pairs] for bounds in (lows, highs))
    for first, p in _scores(options[:half], p_lows, p_highs, steps):
        q_lows = [max(lows[n] - p[n], p[n] - highs[half + n]) for n in pairs]
        q_highs = [min(highs[n] - p[n], p[n] - lows[half + n]) for n in pairs]
        for second, q in _scores(options[half:], q_lows, q_highs, steps):
            yield first + second, [p[n] + q[n] for n in pairs] + [p[n] - q[n] for n in pairs]
