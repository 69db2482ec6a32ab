"""Joins heads with tails, for the split search. join.pxi is the twin."""

from collections import defaultdict

from ..contract import unpack
from .contract import Bounds, Joined, Side


def join(heads: Side, tails: Side, bounds: Bounds) -> Joined:
    """Pair the heads and tails that have equal checks. Return the best score and its counters.

    No counter is returned if no pair reaches the threshold.
    """
    width, size = bounds.third_width + bounds.fourth_width, bounds.third_size + bounds.fourth_size
    by_check = defaultdict(list)
    for check, *tail in _entries(tails, width):
        by_check[check].append(tail)
    found: list[int] = []
    for check, head_score, head_counter, head_presses in _entries(heads, width):
        last_score = None
        for tail_score, tail_counter, tail_presses in by_check[check]:
            if tail_score != last_score and not bounds.reaches(head_score, last_score := tail_score):
                break
            if tail_score + bounds.lead > head_score:
                continue
            score = head_score + tail_score + size - 2 * (head_presses ^ tail_presses).bit_count()
            if score > bounds.threshold:
                bounds, found = bounds._replace(threshold=score), []
            if score == bounds.threshold:
                found.append(head_counter ^ tail_counter)
    return bounds.threshold, found


def _entries(side: Side, width: int) -> "zip[tuple[int, int, int, int]]":
    return zip(unpack(side.checks, 8), side.scores, unpack(side.counters, 8), unpack(side.presses, width), strict=True)
