"""Linear algebra over GF(2). A vector is an integer, and a matrix is the list of its columns."""

from __future__ import annotations

from functools import reduce
from operator import getitem, xor

from ..kernels.contract import WORD_CELLS, pack

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from ..kernels import Kernel

TABLE_CELLS = 1024  # the largest LinearMap: its tables take 4 * cells^2 bytes


class System:
    """Solves A x = b for a square A, after one elimination.

    The columns are taken last first. One that depends on later ones is a *free* unknown, and gives a *quiet* vector,
    which A maps to 0, whose lowest bit is that unknown and which has no other free one. The free columns are then
    replaced by vectors that make A invertible, so that `solve` is linear on every b:

    - if b can be met, its result is the one solution with no free unknown set;
    - otherwise its result has a free unknown set.
    """

    def __init__(self, columns: Sequence[int]) -> None:
        # A pivot holds A x above x, in one integer, and is filed under its length in bits.
        self._order = order = len(columns)
        self._pivots = pivots = [0] * (2 * order + 1)
        self._quiet: list[int] = []
        for unknown in reversed(range(order)):
            vector = columns[unknown] << order | 1 << unknown
            while pivot := pivots[vector.bit_length()]:
                vector ^= pivot
            if vector >> order:
                pivots[vector.bit_length()] = vector
            else:
                self._quiet.append(vector)
        self.nullity = len(self._quiet)
        self.free = sum(vector & -vector for vector in self._quiet)
        missing = [length for length in range(order + 1, 2 * order + 1) if not pivots[length]]
        for length, vector in zip(missing, self._quiet, strict=True):
            pivots[length] = 1 << length - 1 | vector & -vector

    def solve(self, target: int) -> int:
        vector, pivots = target << self._order, self._pivots
        while pivot := pivots[vector.bit_length()]:
            vector ^= pivot
        return vector

    def can_meet(self, target: int) -> bool:
        return not self.solve(target) & self.free

    def quiet(self) -> list[int]:
        """A basis of the null space, the last free unknown first: counting through its span is tie-break order."""
        return self._quiet


def span(basis: Sequence[int]) -> list[int]:
    """Every sum of basis vectors: bit i of an entry's index says whether it holds basis[i]."""
    vectors = [0]
    for vector in basis:
        vectors += [other ^ vector for other in vectors]
    return vectors


def pick(basis: Sequence[int], index: int) -> int:
    """Entry `index` of the span."""
    return reduce(xor, [vector for i, vector in enumerate(basis) if index >> i & 1], 0)


class LinearMap:
    """Multiplies many packed vectors by a square matrix, with one table look-up for each byte."""

    def __init__(self, columns: Sequence[int], kernel: Kernel) -> None:
        self._kernel, self._order = kernel, len(columns)
        padded = [*columns, *[0] * (-len(columns) % 8)]
        self._tables = [span(padded[start : start + 8]) for start in range(0, len(padded), 8)]
        self._joined = pack([entry for table in self._tables for entry in table], self._order)

    def __call__(self, vectors: Sequence[int], offset: int = 0) -> Sequence[int]:
        """A x ^ offset for each x."""
        if self._order <= WORD_CELLS:
            return self._kernel.transform(vectors, self._joined, offset)
        tables = self._tables
        return [reduce(xor, map(getitem, tables, x.to_bytes(len(tables), "little")), offset) for x in vectors]
