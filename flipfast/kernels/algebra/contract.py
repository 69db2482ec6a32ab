"""The types that the algebra kernels share with their callers. The 4x4 job needs none of them."""

from typing import NamedTuple

from ..contract import Bytes, Numbers

BLOCK_BITS = 14  # the Walsh transform takes this many bits of a counter at once
VECTOR = 32  # a vector modulo K, and a class's presses in a Side, have a multiple of so many bytes

Joined = tuple[int, list[int]]  # a score, and the counters that have it


class Side(NamedTuple):
    """Heads or tails of the split search, best first. Checks and counters are 8 bytes each.

    The XOR of a head's `presses` and a tail's is what their solution presses in the third class, then in the fourth.
    """

    scores: Numbers
    checks: Bytes
    counters: Bytes
    presses: Bytes


class Bounds(NamedTuple):
    """The limits of a join. A head must score at least `lead` more than its tail.

    The other fields give the sizes, widths and best scores of the other two classes.
    """

    threshold: int
    lead: int
    third_size: int
    fourth_size: int
    third_width: int
    fourth_width: int
    third_best: int
    fourth_best: int

    def reaches(self, head: int, tail: int) -> bool:
        """Whether a solution whose best two classes have these scores could reach the threshold."""
        return head + tail + min(tail, self.third_best) + min(tail, self.fourth_best) >= self.threshold


class Check(NamedTuple):
    """An entry that has to be made 0 modulo K, by adding `row`. That row has `divisor` there, or K if it is empty."""

    divisor: int
    row: bytes


class Quiet(NamedTuple):
    """Presses that change nothing modulo K. `order` times the row is a sum of the rows that are listed before it."""

    row: bytes
    order: int
