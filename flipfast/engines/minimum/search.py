"""The lightest of very many solutions, one board at a time."""

from functools import cached_property

from ...kernels.contract import Bytes, Found, Wanted, found_from, lightest_only, unpack
from ..base import MAX_NULLITY, Settings, too_many
from ..gf2 import pick
from . import Minimum, Space
from .walsh import WalshSearch

# The nullities that are searched with no --max-nullity, by backend.
WALSH_LIMITS = {"native": 32, "python": 20}


class Search(Minimum):
    def __init__(self, space: Space, settings: Settings) -> None:
        self._space, self._settings = space, settings

    def lightest(self, starts: Bytes, wanted: Wanted) -> Found:
        optima = [self.optima(start, wanted == Wanted.TIES) for start in unpack(starts, self._space.width)]
        return found_from(optima, wanted, self._space.puzzle.press_shape.width)

    def optima(self, start: int, every: bool = True) -> list[int]:
        """Without `every`, only the tie-break's winner for each goal."""
        firsts = self._space.firsts(start)
        if not firsts or 0 in firsts:  # impossible, or solved already: neither needs a search
            return lightest_only(firsts)
        search = self._search
        return lightest_only([first ^ pick(self._quiet, n) for first in firsts for n in search.best(first, every)])

    @cached_property
    def _quiet(self) -> list[int]:
        return self._space.system.quiet()

    @cached_property
    def _search(self) -> WalshSearch:
        settings, nullity = self._settings, self._space.system.nullity
        limit = WALSH_LIMITS[settings.kernel.backend] if settings.max_nullity is None else settings.max_nullity
        if nullity > min(limit, MAX_NULLITY):
            raise too_many(self._space.puzzle, nullity, min(limit, MAX_NULLITY))
        return WalshSearch(self._quiet, self._space.puzzle.press_shape.cells, settings)
