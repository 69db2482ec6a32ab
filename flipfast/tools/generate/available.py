"""How many boards of a kind a game has."""

from functools import cached_property
from itertools import compress
from math import comb
from typing import NamedTuple

from ...core.grids import Grids
from ...engines import EngineCache
from ...engines.algebra.structure import can_make, nullity_of, solution_count
from ...errors import LimitError, plural
from ...kernels.contract import IMPOSSIBLE, Detail
from ..census import MAX_CENSUS, board_count, game_census
from ..census import _all_boards as all_boards
from ..stats import Histogram
from .draws import ANY, UNSOLVED, difference, sum_counts

MAX_LISTED = 1 << 16  # boards; a game of up to so many is simply solved whole


class Amount(NamedTuple):
    boards: int
    is_exact: bool  # or else an upper bound


class Supply:
    def __init__(self, engines: EngineCache, unique: bool) -> None:
        self._engines, self._unique = engines, unique
        self._puzzle = puzzle = engines.own_puzzle("generate")
        self._buttons = puzzle.button_count
        self._total = board_count(puzzle)
        self.can_list = self._total <= MAX_LISTED
        self.can_count = self._total <= MAX_CENSUS and not unique
        self._census: Histogram | None = None

    @property
    def longest(self) -> int:
        """No distance is above this."""
        states = self._puzzle.shape.states
        return self._buttons - nullity_of(self._puzzle) if states == 2 else self._buttons * (states - 1)

    def take_census(self) -> None:
        """Count exactly from now on, which may take a while."""
        self._census = self._census or game_census(self._engines)

    def of_kind(self, kind: int) -> Amount:
        if kind == ANY and not self._unique:
            return Amount(self._total, True)
        if self.can_list:
            return Amount(len(self.listed(kind)), True)
        if kind >= 0:
            return Amount(self._census[kind], True) if self._census else Amount(self._press_grids(kind), False)
        solvable = self._solvable()
        counts = {ANY: self._total, IMPOSSIBLE: self._total - solvable, UNSOLVED: solvable - len(self._puzzle.goals)}
        return Amount(counts[kind], not self._unique)

    def listed(self, kind: int) -> Grids:
        """Every board of a kind, in rising order."""
        boards, distances = self._solved
        matches = [kind in (ANY, distance) or (kind == UNSOLVED and distance > 0) for distance in distances]
        return Grids.of(self._puzzle.shape, compress(boards, matches))

    def too_few(self, amount: Amount, kind: int) -> LimitError:
        one, many = {
            IMPOSSIBLE: ("is impossible", "are impossible"),
            ANY: ("exists", "exist"),
            UNSOLVED: ("is solvable and not yet solved", "are solvable and not yet solved"),
        }.get(kind, (f"needs {plural(kind, 'move')}", f"need {plural(kind, 'move')}"))
        which = " with one optimal solution" if self._unique else ""
        if not amount.boards:
            return LimitError(f"no board{which} {one}")
        boards = f"{'only' if amount.is_exact else 'at most'} {plural(amount.boards, 'board')}{which}"
        return LimitError(f"{boards} {one if amount.boards == 1 else many}: ask for fewer, or allow --repeats")

    @cached_property
    def _solved(self) -> tuple[list[int], list[int]]:
        """Every board and its distance; with `unique`, only those that have one optimal solution."""
        wanted = Detail.TIES if self._unique else Detail.DISTANCES
        engine = EngineCache(self._engines.game, self._engines.kernel.backend).for_puzzle(self._puzzle, wanted)
        count, block = all_boards(self._puzzle, engine.boards_per_call)
        boards: list[int] = []
        distances: list[int] = []
        for grids in map(block, range(count)):
            answers = engine.solve(grids, wanted)
            keep = [ways == 1 for ways in answers.ways] if self._unique else [True] * len(grids)
            boards += compress(grids.values(), keep)
            distances += compress(answers.distances, keep)
        return boards, distances

    def _press_grids(self, weight: int) -> int:
        """How many grids have so many presses, for all the goals."""
        buttons, states = self._buttons, self._puzzle.shape.states
        # Choosing more than 64 cells gives more grids than could ever be asked for, and takes long to work out.
        grids = (
            comb(buttons, min(weight, buttons - weight, 64))
            if states == 2
            else sum_counts(buttons, states, weight)[-1][-1]
        )
        return grids * len(self._puzzle.goals)

    def _solvable(self) -> int:
        puzzle, shape, goals = self._puzzle, self._puzzle.shape, self._puzzle.goals
        # The goals fall into equal families, whose members can reach each other.
        ways = [goal ^ goals[0] if shape.states == 2 else difference(goal, goals[0], shape) for goal in goals]
        families = len(goals) // sum(not way or can_make(puzzle, way) for way in ways)
        if shape.states == 2:
            return families << (self._buttons - nullity_of(puzzle))
        return int(families * shape.states**self._buttons // solution_count(puzzle))
