"""The lightest of very many solutions, one board at a time."""

from functools import cached_property

from ....errors import LimitError
from ....kernels.contract import Bytes, Detail, KernelAnswers, answers_from, lightest_only, unpack
from ....packing import size_text
from ...base import Settings, too_many
from ..gf2 import pick
from . import Minimum, Space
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


class Search(Minimum):
    def __init__(self, space: Space, settings: Settings) -> None:
        self._space, self._settings = space, settings

    def lightest(self, starts: Bytes, wanted: Detail) -> KernelAnswers:
        optima = [self.optima(start, wanted == Detail.TIES) for start in unpack(starts, self._space.width)]
        return answers_from(optima, wanted, self._space.puzzle.press_shape.width)

    def optima(self, start: int, every: bool = True) -> list[int]:
        """Without `every`, only the tie-break's winner for each goal."""
        firsts = self._space.firsts(start)
        if not firsts or 0 in firsts:  # impossible, or solved already: neither needs a search
            return lightest_only(firsts)
        return lightest_only([first ^ pick(self._quiet, n) for first in firsts for n in self._best(first, every)])

    def _best(self, first: int, every: bool) -> list[int]:
        """The split search if the puzzle has one, and the Walsh search if that fails."""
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
        return WalshSearch(self._quiet, puzzle.press_shape.cells, self._settings).best(first, every)

    def _limit(self, defaults: dict[str, int]) -> int:
        return self._settings.limit(defaults[self._settings.kernel.backend])

    @cached_property
    def _quiet(self) -> list[int]:
        return self._space.system.quiet()

    @cached_property
    def _split(self) -> SplitSearch | None:
        """Whether the puzzle splits is measured, by the ranks of its classes."""
        shape, nullity = self._space.puzzle.press_shape, self._space.system.nullity
        if nullity <= SPLIT_ABOVE[self._settings.kernel.backend] or shape.cells > MAX_SPLIT_BUTTONS:
            return None
        quarters = quarters_of(self._quiet, parity_classes(shape.size))
        search = SplitSearch(quarters, self._settings) if halves_the_nullity(quarters, nullity) else None
        return search if search and search.pays else None
