"""Presses as the solutions of A x = board ^ goal over GF(2), where the columns of A are the moves' masks."""

from __future__ import annotations

from array import array
from functools import cached_property

from ..errors import LimitError
from ..kernels.contract import WORD_CELLS, better, lightest, pack
from ..notation import size_text
from .base import Engine
from .chase import system_of
from .gf2 import TABLE_CELLS, LinearMap, span

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from ..game import Game
    from ..kernels import Kernel
    from ..kernels.pure import Found
    from ..notation import Size

# Up to these nullities, trying each solution in turn beats setting up a transform.
FEW_IN_WORDS = 16
FEW = 9
MAX_NULLITY = 63  # whatever the flag says: a cell's signature and its own bit share one word


class Linear(Engine):
    def __init__(self, game: Game, size: Size, kernel: Kernel, threads: int, max_nullity: int, optimal: bool) -> None:
        super().__init__(game, size, kernel, threads)
        self._size, self._search_threads, self._max_nullity = size, threads, min(max_nullity, MAX_NULLITY)
        self._system = system = system_of(game, size)
        self._map: LinearMap | None = None
        self._solved_singly = 0
        # `solve` is linear, so a goal's part in every solution is worked out once.
        self._goal_parts = pack([goal and system.solve(goal) for goal in self.goals], self.cells)
        self.proven = optimal or system.nullity <= self._max_nullity

        # The quiet grids to try, if they are few. Under --any and past the limit, the first solution will do.
        searched, in_words = system.nullity * self.proven, self.cells <= WORD_CELLS
        self._few: Sequence[int] = ()
        if searched <= min(max_nullity, FEW_IN_WORDS if in_words else FEW) and self.cells << searched <= 1 << 28:
            self._few = pack(span(system.quiet() if searched else ()), self.cells)
        if self._few and in_words:
            self.stride = min(self.stride, (1 << 25 >> searched) // kernel.slowdown)
        else:
            self.stride, self.threads = max((1 << 20 >> searched) // self.cells, 1) if self._few else 1, 1

    def solve(self, boards: Sequence[int], with_presses: bool) -> Found:
        starts, free = self._starts(boards), self._system.free
        if self._few and self.cells <= WORD_CELLS:
            return self.kernel.lightest(starts, self._goal_parts, self._few, free, with_presses)
        winners = lightest(starts, self._goal_parts, self._few, free) if self._few else list(map(self._search, starts))
        distances = [-1 if presses is None else presses.bit_count() for presses in winners]
        presses = pack([presses or 0 for presses in winners], self.cells)
        return array("b", distances) if self.cells <= WORD_CELLS else distances, presses

    def _starts(self, boards: Sequence[int]) -> Sequence[int]:
        """A first solution of each board. Tables cost one solution for each cell, so they wait for that many boards."""
        if self._map is None:
            self._solved_singly += len(boards)
            if self._solved_singly < self.cells or self.cells > TABLE_CELLS:
                return pack(map(self._system.solve, boards), self.cells)
            self._map = LinearMap([self._system.solve(1 << cell) for cell in range(self.cells)], self.kernel)
        return self._map(boards)

    @cached_property
    def _quiet(self) -> list[int]:
        return self._system.quiet()

    def _search(self, start: int) -> int | None:
        from .walsh import lightest_of_many

        firsts = [start ^ part for part in self._goal_parts if not (start ^ part) & self._system.free]
        if not firsts or 0 in firsts:  # impossible, or solved already
            return 0 if firsts else None
        nullity, limit = self._system.nullity, self._max_nullity
        if nullity > limit:
            more = (
                f"--max-nullity {nullity} searches them all"
                if nullity <= MAX_NULLITY
                else (f"--max-nullity cannot go past {MAX_NULLITY}")
            )
            raise LimitError(
                f"this {size_text(self._size)} board has 2^{nullity} solutions to compare, over the limit of "
                f"2^{limit}: {more}, and --any takes one that may not be the shortest"
            )
        best = None
        for first in firsts:
            best = better(best, lightest_of_many(first, self._quiet, self.cells, self.kernel, self._search_threads))
        return best
