"""Linear algebra over GF(2), for many boards at once. linear.pxi is the twin."""

from collections.abc import Iterable, Sequence
from functools import reduce
from itertools import repeat
from operator import xor

from ..contract import Bytes, Detail, KernelAnswers, answers_from, first_of, pack, span, unpack, with_fewest_presses


class Matrix:
    """Multiplies vectors of `in_width` bytes, with one table look-up for each byte."""

    def __init__(self, columns: Sequence[int], in_width: int, out_width: int) -> None:
        self.in_width, self._out_width = in_width, out_width
        self._tables = [span(columns[start : start + 8]) for start in range(0, len(columns), 8)]

    def multiply(self, vectors: Bytes, offset: int = 0) -> Bytes:
        """Return A x ^ offset for each vector x."""
        data = bytes(vectors)
        total: Iterable[int] = repeat(offset, len(data) // self.in_width)
        for byte, table in enumerate(self._tables):
            total = list(map(xor, total, [table[value] for value in data[byte :: self.in_width]]))
        return pack(total, self._out_width)


class Cosets:
    """Tries all the solutions of each board.

    Those are its start ^ goal ^ any sum of the basis, for each goal that sets no impossible bit.
    """

    def __init__(
        self, goals: Sequence[int], basis: Sequence[int], impossible_bits: int, in_width: int, out_width: int
    ) -> None:
        self._goals, self._quiet, self._impossible_bits = goals, span(basis), impossible_bits
        self._in_width, self._out_width = in_width, out_width

    def lightest(self, starts: Bytes, wanted: Detail) -> KernelAnswers:
        return answers_from(map(self._optima, unpack(starts, self._in_width)), wanted, self._out_width)

    def presses_for(self, to_start: Matrix, board: int) -> int | None:
        """Return the best presses of a board whose start is one word, or None if it is impossible."""
        optima = self._optima(int.from_bytes(to_start.multiply(board.to_bytes(to_start.in_width, "little")), "little"))
        return reduce(first_of, optima) if optima else None

    def _optima(self, start: int) -> list[int]:
        firsts = [start ^ goal for goal in self._goals if not (start ^ goal) & self._impossible_bits]
        solutions = [first ^ quiet for first in firsts for quiet in self._quiet]
        return with_fewest_presses(solutions) if len(solutions) > 1 else solutions
