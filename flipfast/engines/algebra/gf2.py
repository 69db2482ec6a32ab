"""Linear algebra over GF(2). A vector is an integer, and a matrix is the list of its columns."""

from collections.abc import Sequence
from functools import reduce
from operator import xor
from typing import Protocol


class System(Protocol):
    """Solves A x = b, where the columns of A are the buttons' masks.

    Take the columns last first. One that depends on later ones is a *free* unknown, and gives a *quiet* vector, which A
    maps to 0, whose lowest bit is that unknown and which has no other free one. `solve` is linear on every b:

    - if b can be met, its result is the one solution with no free unknown set;
    - otherwise its result has a bit of `impossible_bits` set.
    """

    nullity: int
    impossible_bits: int

    def solve(self, target: int) -> int: ...

    def quiet(self) -> list[int]:
        """Return a basis of the null space. It is ordered so that counting through its sums follows the tie-break."""
        ...


class Elimination:
    """A System for any matrix, by Gaussian elimination.

    The matrix is padded with columns of zeros to make it square. Those are not buttons, and nor are the `missing`
    columns.
    """

    def __init__(self, masks: Sequence[int], cells: int, missing: int = 0) -> None:
        self._order = order = max(len(masks), cells)
        # A pivot holds A x above x, in one integer, and is filed under its length in bits.
        self._pivots = pivots = [0] * (2 * order + 1)
        dependent = []
        for unknown in reversed(range(order)):
            column = masks[unknown] if unknown < len(masks) else 0
            vector = self._reduce((column << order) | (1 << unknown))
            if vector >> order:
                pivots[vector.bit_length()] = vector
            else:
                dependent.append(vector)
        is_button = ((1 << len(masks)) - 1) & ~missing
        self._quiet = [vector for vector in dependent if vector & -vector & is_button]
        self.nullity = len(self._quiet)
        self.impossible_bits = sum(vector & -vector for vector in dependent)
        # Each row that has no pivot is given a free unknown, which is then set exactly if that row is left over.
        unfilled = [length for length in range(order + 1, 2 * order + 1) if not pivots[length]]
        for length, vector in zip(unfilled, dependent, strict=True):
            pivots[length] = (1 << (length - 1)) | (vector & -vector)

    def solve(self, target: int) -> int:
        return self._reduce(target << self._order)

    def quiet(self) -> list[int]:
        return self._quiet

    def _reduce(self, vector: int) -> int:
        pivots = self._pivots
        while pivot := pivots[vector.bit_length()]:
            vector ^= pivot
        return vector


def pick(basis: Sequence[int], index: int) -> int:
    """Return the XOR of the basis vectors that the bits of `index` select."""
    return reduce(xor, [vector for i, vector in enumerate(basis) if index >> i & 1], 0)
