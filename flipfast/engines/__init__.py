"""Chooses an engine for each size of board, and keeps it: the set-up is done once."""

from __future__ import annotations

from .. import kernels
from ..errors import LimitError, of_type, one_of, whole_number
from ..game import Game, check_size
from ..notation import size_text
from ..parallel import usable_cores
from .base import Engine
from .search import SEARCH_CELLS, Bfs, Table

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..notation import Size

METHODS = ("auto", "bfs", "table", "linear")
ANY_NULLITY = 20  # searched even under --any; one figure for both backends, so that they give the same bytes


class Engines:
    """A game, the engine flags, and the engines made for them so far."""

    def __init__(
        self,
        game: Game,
        backend: str = "auto",
        method: str = "auto",
        threads: int | None = None,
        max_nullity: int | None = None,
        optimal: bool = True,
    ) -> None:
        self.game, self.optimal = of_type("the game", game, Game), optimal
        self.kernel = kernels.choose(backend)
        self.method = one_of("--method", method, METHODS)
        if threads is None:  # pure Python holds the GIL, so more threads would only get in each other's way
            threads = usable_cores() if self.kernel.slowdown == 1 else 1
        self.threads = whole_number("--threads", threads, 1)
        if max_nullity is None:
            max_nullity = self.kernel.max_nullity if optimal else ANY_NULLITY
        self.max_nullity = whole_number("--max-nullity", max_nullity, 0)
        self._made: dict[Size, Engine] = {}
        self.unproven = False  # whether any of them gives answers that may not be optimal
        if game.size:
            self.method_for(game.size)

    def method_for(self, size: Size) -> str:
        small = size[0] * size[1] <= SEARCH_CELLS
        if self.method == "auto":
            return "table" if small else "linear"
        if not small and self.method != "linear":
            raise LimitError(
                f"--method {self.method} takes at most {SEARCH_CELLS} cells, not {size_text(size)}: use --method linear"
            )
        return self.method

    def for_size(self, size: Size) -> Engine:
        engine = self._made.get(size)
        if engine is None:
            check_size(self.game, size)
            method = self.method_for(size)
            if method == "linear":
                from .linear import Linear

                engine = Linear(self.game, size, self.kernel, self.threads, self.max_nullity, self.optimal)
            else:
                engine = (Table if method == "table" else Bfs)(self.game, size, self.kernel, self.threads)
            if len(self._made) >= 64:  # memory stays flat on a file of ever new sizes
                self._made.clear()
            self._made[size] = engine
            self.unproven |= not engine.proven
        return engine


__all__ = ["METHODS", "Engine", "Engines"]
