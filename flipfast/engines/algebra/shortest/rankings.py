"""Ranks the partial solutions of one class of buttons by score, for one board."""

from array import array
from bisect import bisect_right
from collections import defaultdict
from math import log, pi, sqrt
from operator import neg

from ....kernels.contract import Bytes, pack
from ...base import Settings
from .walsh import Transform

QUICK_RANK = 22  # up to here a transform is over in a moment, so a list that falls short costs little
MAX_LISTED = 1 << 23  # counters, of 12 bytes each


class TooMuchWorkError(Exception):
    """The split search has met one of its limits."""


class Ranking:
    """A list of every local counter that scores `floor` or more, with the best first."""

    def __init__(self, weights: dict[int, int], rank: int, label: str, settings: Settings) -> None:
        self._transform, self._label = Transform(weights, rank, settings), label
        self._lowest = self._transform.floor
        # A search needs about the best 2^(rank / 2), and scores are spread much like a bell curve, which gives a first
        # floor. If that is wrong either way, only time is lost.
        self._spread = sqrt(sum(weight * weight for weight in weights.values()))
        self._wanted = 2 << rank // 2 if rank > QUICK_RANK else 1 << rank // 2
        share = min(self._wanted / (1 << rank), 0.5)
        self.floor = round(self._spread * _bell_tail(share))
        while not self._list(self.floor, may_rise=True):
            self.floor -= int(self._spread) + 1
        self.best = self.scores[0]

    def count(self, least: int) -> int:
        """Count the counters that score at least this much. If the list is too short for that, make it again."""
        if least < self.floor and self.floor > self._lowest:
            self._list(least - int(self._spread) // 8, may_rise=False)
        return bisect_right(self.scores, -least, key=neg)

    def slice(self, start: int, stop: int) -> tuple["array[int]", Bytes]:
        return self.scores[start:stop], self._locals[8 * start : 8 * stop]

    def _list(self, floor: int, may_rise: bool) -> bool:
        """List the counters that reach the floor, and return whether there are any."""
        transform, count = self._transform, 0
        transform.floor = floor
        by_score: defaultdict[int, array[int]] = defaultdict(lambda: array("Q"))
        for score, local in transform.above(self._label):
            if score < transform.floor:  # from a task that began before the floor rose
                continue
            by_score[score].append(local)
            count += 1
            if may_rise and count > 4 * self._wanted and len(by_score) > 1:
                transform.floor = min(by_score) + 1
                count -= len(by_score.pop(transform.floor - 1))
            if count > MAX_LISTED:
                raise TooMuchWorkError
        self.floor, self.scores = transform.floor, array("i")
        for score in sorted(by_score, reverse=True):
            self.scores += array("i", [score]) * len(by_score[score])
        self._locals = b"".join([pack(by_score[score], 8) for score in sorted(by_score, reverse=True)])
        return count > 0


def _bell_tail(share: float) -> float:
    """Estimate how many standard deviations above the mean this share of a bell curve begins."""
    depth = -2 * log(share)
    return sqrt(max(depth - log(2 * pi * depth), 0))
