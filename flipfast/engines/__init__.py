"""Chooses the engine that solves each puzzle, and caches it so that its set-up is done once."""

from .. import kernels
from ..core.puzzle import Puzzle, puzzle_of
from ..core.workers import Workers, usable_cores
from ..errors import LimitError, of_type, one_of, whole_number
from ..game import Game, sized
from ..kernels.contract import Detail
from ..packing import Size, size_text
from .base import MAX_NULLITY, Engine, Settings
from .bfs import SEARCH_CELLS, BfsEngine, TableEngine, is_small

METHODS = ("auto", "bfs", "table", "linear")
# The cache is emptied at either limit, so memory stays flat on a file in which every record has new rules.
MAX_ENGINES = 64
MAX_MATRIX_ENTRIES = 1 << 21  # cells times buttons, over all the engines


class EngineCache:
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
        self.game = of_type("the game", game, Game)
        self.kernel = kernels.choose(backend)
        self.method = one_of("--method", method, METHODS)
        if threads is None:  # pure Python holds the GIL, so more threads would only get in each other's way
            threads = usable_cores() if self.kernel.releases_gil else 1
        self.workers = Workers(whole_number("--threads", threads, 1))
        if max_nullity is not None:
            max_nullity = whole_number("--max-nullity", max_nullity, 0)
        self.settings = Settings(self.kernel, self.workers, max_nullity, optimal)
        self.methods_used: set[str] = set()
        self._made: dict[tuple[Puzzle, bool], Engine] = {}
        self._entries = 0
        self._own = puzzle_of(game, game.size, 0) if game.size else None
        if self._own:
            self.method_for(self._own)

    def puzzle(self, size: Size, holes: int = 0) -> Puzzle:
        """Return the game's puzzle for a board with this size and these holes."""
        if self._own and size == self.game.size and not holes:
            return self._own
        return puzzle_of(self.game, size, holes)

    def own_puzzle(self, purpose: str) -> Puzzle:
        """Return the puzzle of a game that has a size. `purpose` goes in the error if it has none."""
        return self.puzzle(sized(self.game, purpose))

    def method_for(self, puzzle: Puzzle) -> str:
        """Choose the method: by default a table for up to 16 cells, and linear algebra above that."""
        if self.method == "auto":
            if not is_small(puzzle):
                return "linear"
            return "bfs" if puzzle.has_own_rules else "table"
        if self.method != "linear" and not is_small(puzzle):
            raise LimitError(
                f"--method {self.method} takes at most {SEARCH_CELLS} cells and {SEARCH_CELLS} buttons, of two states, "
                f"not this {size_text(puzzle.shape.size)} puzzle: use --method linear"
            )
        return self.method

    def for_puzzle(self, puzzle: Puzzle, wanted: Detail | None = None) -> Engine:
        """Return the engine for a puzzle, making it on first use. Counting ties may need another engine."""
        # Calls on one board pass None, which spares them the slow look-up of an enum's member.
        key = puzzle, wanted is not None and wanted == Detail.TIES
        engine = self._made.get(key)
        if engine is None:
            if len(self._made) >= MAX_ENGINES or self._entries >= MAX_MATRIX_ENTRIES:
                self._made, self._entries = {}, 0
            if not puzzle.is_plain:  # a plain grid has no matrix
                self._entries += puzzle.shape.cells * puzzle.press_shape.cells
            engine = self._made[key] = self._make(*key)
            self.methods_used.add(engine.method)
        return engine

    def _make(self, puzzle: Puzzle, counts_ties: bool) -> Engine:
        method, settings = self.method_for(puzzle), self.settings
        if method != "linear" and not counts_ties:
            return TableEngine(puzzle, settings) if method == "table" else BfsEngine(puzzle, settings)
        if method != "linear":  # The BFS finds one solution, so algebra counts the ties, with no limit either.
            settings = Settings(self.kernel, self.workers, max_nullity=MAX_NULLITY, optimal=settings.optimal)
        if puzzle.shape.states > 2:
            from .algebra.modular import Modular

            return Modular(puzzle, settings)
        from .algebra.linear import Linear

        return Linear(puzzle, settings)
