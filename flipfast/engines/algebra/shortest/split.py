"""Finds the lightest of 2^k solutions in about 2^(k/2) steps. docs/mathematics.md shows why it is exact.

A solution's score is its unpressed buttons less its pressed ones, and is the sum of the scores of four classes. If it
reaches a threshold, then its best class (the *head*) and its second best (the *tail*) are both high in their rankings,
and those two fix the rest. So it is enough to join the tops of the rankings.
"""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from functools import partial
from itertools import combinations, permutations
from math import isqrt
from typing import NamedTuple

from ....kernels.algebra.contract import Bounds, Joined
from ....kernels.contract import span
from ....packing import to_digits
from ...base import Settings, check_ties
from .quarters import Pairing, Quarter
from .rankings import Ranking, TooMuchWorkError
from .walsh import weights_of

MAX_WORK = 1 << 44  # bytes of presses that are compared for one board; a 64th of that in pure Python
SMALL_WORK = 1 << 19  # below this, a round costs more to set up than to run, so the threshold falls faster
FEW_PAIRS = 1 << 18  # of heads and tails; joining so many is over before a thread has started
BLOCK_BYTES = 1 << 19  # of presses on each side of one task
SPARE_RANK = 3  # by which a class may have more than half the nullity
MAX_UNSEEN_BITS = 8


class Task(NamedTuple):
    """Joins a block of heads with a block of tails."""

    head: int  # the class
    tail: int
    heads: range  # places in its ranking
    tails: range
    unseen: int


def halves_the_nullity(quarters: Sequence[Quarter], nullity: int) -> bool:
    return max(quarter.rank for quarter in quarters) <= nullity // 2 + SPARE_RANK


class SplitSearch:
    """The split search for one puzzle. It is exact for any four classes, and it is quick if `pays` is true."""

    def __init__(self, quarters: Sequence[Quarter], settings: Settings) -> None:
        self.quarters, self.settings = quarters, settings
        self.signatures = [quarter.signatures() for quarter in quarters]
        self.pairings: dict[tuple[int, int], Pairing] = {}
        for one, other in combinations(range(4), 2):
            self.pairings[one, other] = self.pairings[other, one] = Pairing(quarters, one, other, settings.kernel)

    @property
    def pays(self) -> bool:
        """Whether any two classes nearly fix a solution."""
        return max(len(pairing.unseen) for pairing in self.pairings.values()) <= MAX_UNSEEN_BITS

    def best(self, first: int, every: bool) -> list[int]:
        """Return the counters of the best solutions. Without `every`, return only the least of them."""
        return _BoardSearch(self, first, every).best()


class _BoardSearch:
    """The search for one board. `_threshold` rises to the best score so far while the tasks run."""

    def __init__(self, search: SplitSearch, first: int, every: bool) -> None:
        self._search, self._settings, self._every = search, search.settings, every
        self._buttons = sum(quarter.size for quarter in search.quarters)
        digits = to_digits(first, self._buttons)
        self._first = {pairing: pairing.presses_of(digits) for pairing in set(search.pairings.values())}
        self._rankings = []
        for number, (quarter, signatures) in enumerate(zip(search.quarters, search.signatures, strict=True), 1):
            weights = weights_of(signatures, quarter.digits_in(digits))
            self._rankings.append(Ranking(weights, quarter.rank, f"ranking class {number} of 4", self._settings))
        self._threshold = sum(ranking.best for ranking in self._rankings)
        self._work = 0

    def best(self) -> list[int]:
        """Lower the threshold until some solution reaches it. The bounds are inclusive, so every tie is found."""
        while not (counters := self._reaching_the_threshold()):
            # A step lets about seven times as many solutions through, for three times the work.
            step = 2 * max(self._buttons // max(self._threshold, isqrt(self._buttons)), 1)
            self._threshold -= step if self._work > SMALL_WORK // self._settings.kernel.slowdown else 3 * step
        return sorted(counters)

    def _reaching_the_threshold(self) -> set[int]:
        tasks = [task for head, tail in permutations(range(4), 2) for task in self._tasks(head, tail)]
        counters: set[int] = set()
        stage = f"trying {(self._buttons - self._threshold) // 2} presses"
        is_long = sum(len(task.heads) * len(task.tails) for task in tasks) > FEW_PAIRS
        joins = self._settings.workers.map(stage, lambda n: self._join(tasks[n]), range(len(tasks)), is_long)
        with closing(joins):
            for score, found in joins:
                if not found or score < self._threshold:
                    continue
                if score > self._threshold:
                    self._threshold, counters = score, set()
                counters.update(found)
                counters = counters if self._every else {min(counters)}
                check_ties(len(counters))
        return counters

    def _tasks(self, head: int, tail: int) -> Iterator[Task]:
        pairing, heads, tails = self._search.pairings[head, tail], self._rankings[head], self._rankings[tail]
        bounds = self._bounds(head, tail)

        def is_head_enough(score: int) -> bool:
            """A head is at least as good as its tail."""
            return bounds.reaches(score, min(score, tails.best))

        if not is_head_enough(heads.best):
            return
        least_head = _least(is_head_enough, heads.best, -self._buttons)
        width = bounds.third_width + bounds.fourth_width
        block = max(BLOCK_BYTES // isqrt(self._settings.kernel.slowdown) // width, 1)
        head_count = heads.count(least_head)
        for start in range(0, head_count, block):
            some = range(start, min(start + block, head_count))
            top = heads.scores[start]
            least_tail = _least(partial(bounds.reaches, top), min(top, tails.best), -self._buttons)
            candidates = range(tails.count(top + 1), tails.count(least_tail))
            self._add_work(len(some) * len(candidates) * bounds.third_width << len(pairing.unseen))
            for at in range(0, len(candidates), block):
                for unseen in span(pairing.unseen):
                    yield Task(head, tail, some, candidates[at : at + block], unseen)

    def _add_work(self, work: int) -> None:
        self._work += work
        if self._work > MAX_WORK // self._settings.kernel.slowdown:
            raise TooMuchWorkError

    def _bounds(self, head: int, tail: int) -> Bounds:
        numbers = self._search.pairings[head, tail].others
        third, fourth = (self._search.quarters[number] for number in numbers)
        bests = [self._rankings[number].best for number in numbers]
        # Of equally good classes, the first counts as the head.
        lead = int(tail < head)
        return Bounds(self._threshold, lead, third.size, fourth.size, third.width, fourth.width, *bests)

    def _join(self, task: Task) -> Joined:
        pairing = self._search.pairings[task.head, task.tail]
        heads = self._rankings[task.head].slice(task.heads.start, task.heads.stop)
        tails = self._rankings[task.tail].slice(task.tails.start, task.tails.stop)
        head_side = pairing.side(task.head, *heads, task.unseen, self._first[pairing])
        tail_side = pairing.side(task.tail, *tails)
        return self._settings.kernel.join(head_side, tail_side, self._bounds(task.head, task.tail))


def _least(is_enough: Callable[[int], bool], highest: int, lowest: int) -> int:
    """Return the least score that is enough, or `highest` + 1 if none is."""
    return lowest + bisect_left(range(lowest, highest + 1), True, key=is_enough)
