"""Finds the solution with the fewest presses among very many, for one board at a time."""

from functools import cached_property

from ....errors import LimitError
from ....kernels.contract import Bytes, Detail, KernelAnswers, answers_from, unpack, with_fewest_presses
from ....packing import size_text
from ...base import MAX_NULLITY, Settings, too_many
from ..gf2 import pick
from . import LightestFinder, SolutionSpace
from .easy import FULL_BUDGET, EasySearch
from .quarters import parity_classes, quarters_of
from .rankings import TooMuchWorkError
from .split import SplitSearch, halves_the_nullity
from .walsh import WalshSearch

# By backend: the nullities that are searched with no --max-nullity, and that above which splitting is quicker.
WALSH_LIMITS = {"native": 32, "python": 20}
SPLIT_LIMITS = {"native": 64, "python": 40}
SPLIT_ABOVE = {"native": 24, "python": 14}
MAX_SPLIT_BUTTONS = 1 << 18
MAX_FALLBACK = 48  # above this nullity, the Walsh search would take days
MAX_HALVINGS = 4  # A full search that is further below its limit is too quick to try anything before it.


class Search(LightestFinder):
    """Chooses among the searches for easy boards, the split search and the Walsh search."""

    def __init__(self, space: SolutionSpace, settings: Settings) -> None:
        self._space, self._settings = space, settings
        self._easy = EasySearch(space)

    def lightest(self, starts: Bytes, wanted: Detail) -> KernelAnswers:
        optima = [self.optima(start, wanted == Detail.TIES) for start in unpack(starts, self._space.width)]
        return answers_from(optima, wanted, self._space.puzzle.press_shape.width)

    def optima(self, start: int, every: bool = True) -> list[int]:
        """List the optimal solutions. Without `every`, ties that lose the tie-break may be left out."""
        space, settings = self._space, self._settings
        firsts = space.firsts(start)
        if not firsts or 0 in firsts:  # An impossible board needs no search, and nor does a solved one.
            return with_fewest_presses(firsts)
        if settings.forbids(space.system.nullity):
            raise too_many(space.puzzle, space.system.nullity, settings.limit(MAX_NULLITY))
        if found := self._easy.optima(firsts, every, self._first_try):
            return found
        try:
            best = [first ^ pick(space.quiet, counter) for first in firsts for counter in self._best(first, every)]
            return with_fewest_presses(best)
        except LimitError:
            if self._first_try < FULL_BUDGET and (found := self._easy.optima(firsts, every, FULL_BUDGET)):
                return found
            raise

    @cached_property
    def _first_try(self) -> int:
        """The budget for an easy board ahead of the full search: a small share of what that search would take."""
        backend, nullity = self._settings.kernel.backend, self._space.system.nullity
        if nullity > MAX_NULLITY:
            return FULL_BUDGET
        # A full search takes seconds at its limit, and half as long for each step below it.
        if self._space.puzzle.is_plain or self._split:
            halvings = (SPLIT_LIMITS[backend] - nullity) // 2
        else:
            halvings = WALSH_LIMITS[backend] - nullity
        return FULL_BUDGET >> max(halvings + 2, 0) if halvings <= MAX_HALVINGS else 0

    def _best(self, first: int, every: bool) -> list[int]:
        """Return the counters of the best solutions. Use the split search if possible, and else the Walsh search."""
        puzzle, nullity = self._space.puzzle, self._space.system.nullity
        walsh_limit, split_limit = self._limit(WALSH_LIMITS), self._limit(SPLIT_LIMITS)
        if nullity > split_limit:
            raise too_many(puzzle, nullity, split_limit)
        if self._split:
            try:
                return self._split.best(first, every)
            except TooMuchWorkError:
                if nullity > min(walsh_limit, MAX_FALLBACK):
                    raise LimitError(
                        f"proving the optimum of this {size_text(puzzle.shape.size)} board is past the limit of work: "
                        "--any takes a solution that may not be the shortest"
                    ) from None
        if nullity > walsh_limit:
            raise too_many(puzzle, nullity, walsh_limit)
        return WalshSearch(self._space.quiet, puzzle.press_shape.cells, self._settings).best(first, every)

    def _limit(self, defaults: dict[str, int]) -> int:
        return self._settings.limit(defaults[self._settings.kernel.backend])

    @cached_property
    def _split(self) -> SplitSearch | None:
        """Whether the puzzle splits is measured, by the ranks of its classes."""
        shape, nullity = self._space.puzzle.press_shape, self._space.system.nullity
        if nullity <= SPLIT_ABOVE[self._settings.kernel.backend] or shape.cells > MAX_SPLIT_BUTTONS:
            return None
        quarters = quarters_of(self._space.quiet, parity_classes(shape.size))
        search = SplitSearch(quarters, self._settings) if halves_the_nullity(quarters, nullity) else None
        return search if search and search.pays else None
