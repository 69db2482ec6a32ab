"""Finds the highest values of a Walsh-Hadamard transform. walsh.pxi is the twin."""

from operator import add, sub

from .contract import BLOCK_BITS


class Walsh:
    """A counter of `bits` bits scores the sum of weight * (-1)^popcount(signature & counter), over the `weights`."""

    def __init__(self, weights: dict[int, int], bits: int) -> None:
        self._weights, self._bits = weights, min(bits, BLOCK_BITS)

    def above(self, floor: int, first: int, stop: int, only_peak: bool) -> list[tuple[int, int]]:
        """List each (score, counter) that reaches `floor`, in the blocks from `first` up to `stop`.

        A block has 2^BLOCK_BITS counters. With `only_peak`, list just the first of the best.
        """
        found: list[tuple[int, int]] = []
        for block in range(first, stop):
            scores, start = self._transform(block), block << BLOCK_BITS
            if not only_peak:
                found += [(score, start + at) for at, score in enumerate(scores) if score >= floor]
            elif (top := max(scores)) >= floor:
                found, floor = [(top, start + scores.index(top))], top + 1
        return found

    def _transform(self, block: int) -> list[int]:
        scores = [0] * (1 << self._bits)
        for signature, weight in self._weights.items():
            negated = (signature >> BLOCK_BITS & block).bit_count() & 1
            scores[signature % len(scores)] += -weight if negated else weight
        for _ in range(self._bits):
            even, odd = scores[::2], scores[1::2]
            scores = [*map(add, even, odd), *map(sub, even, odd)]
        return scores
