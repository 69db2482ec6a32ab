"""Finds the solution with the fewest presses, modulo K. modular.pxi is the twin."""

from array import array
from collections.abc import Sequence

from ..contract import IMPOSSIBLE, Bytes, Detail, KernelAnswers
from .contract import Check, Quiet


class Residues:
    """A vector has a byte for each button, then one for each check, then zeros. All sums are modulo `states`.

    A board's start is the sum of each cell's entry in `table`, and of a goal. Adding each check's row until that check
    is 0 gives a solution, or shows that there is none. The others add an offset, and any sum of the `quiet` rows.
    """

    def __init__(
        self,
        states: int,
        buttons: int,
        table: Sequence[bytes],
        goals: Sequence[bytes],
        checks: Sequence[Check],
        quiet: Sequence[Quiet],
    ) -> None:
        self._buttons, self._width = buttons, len(goals[0])
        self._goals, self._checks, self._quiet = goals, checks, quiet
        self._remainders = bytes(value % states for value in range(256))
        starts = range(0, states * self._width, self._width)
        self._table = [[entries[start : start + self._width] for start in starts] for entries in table]

    def solve(self, boards: Bytes, offset: bytes, wanted: Detail) -> KernelAnswers:
        distances, ways, presses, hints = array("i"), array("q"), bytearray(), bytearray()
        for start in range(0, len(boards), len(self._table)):
            solutions = self._solutions(bytes(boards[start : start + len(self._table)]), offset)
            fewest = min(map(sum, solutions), default=IMPOSSIBLE)
            distances.append(fewest)
            if wanted >= Detail.PRESSES:
                tied = [solution for solution in solutions if sum(solution) == fewest]
                presses += min(tied, default=bytes(self._buttons))
            if wanted >= Detail.TIES:
                ways.append(len(tied))
                hints += bytes(map(any, zip(bytes(self._buttons), *tied, strict=True)))
        return KernelAnswers(distances, presses, ways, hints)

    def listing(self, board: Bytes, offset: bytes, weight: int) -> list[bytes]:
        """List the solutions of this weight. It must be the least that the board has with any offset."""
        return [solution for solution in self._solutions(bytes(board), offset) if sum(solution) == weight]

    def _add(self, *vectors: bytes) -> bytes:
        """Add vectors as big integers, which adds all their bytes at once. A byte can hold the sum of 28 entries."""
        total = sum(map(int.from_bytes, vectors[:28])).to_bytes(self._width).translate(self._remainders)
        return self._add(total, *vectors[28:]) if len(vectors) > 28 else total

    def _solutions(self, board: bytes, offset: bytes) -> list[bytes]:
        start = self._add(*[entries[value] for entries, value in zip(self._table, board, strict=True)])
        solutions = [first for goal in self._goals if (first := self._cleared(self._add(start, goal, offset)))]
        for row, order in self._quiet:
            added = solutions
            for _ in range(order - 1):
                added = [self._add(solution, row) for solution in added]
                solutions = solutions + added
        return [solution[: self._buttons] for solution in solutions]

    def _cleared(self, vector: bytes) -> bytes | None:
        for at, (divisor, row) in enumerate(self._checks, self._buttons):
            if vector[at] % divisor:
                return None
            while vector[at]:
                vector = self._add(vector, row)
        return vector
