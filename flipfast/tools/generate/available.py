"""Counts and lists the boards of one kind in a game."""

from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property, partial
from itertools import compress, starmap
from math import comb
from operator import eq
from typing import NamedTuple

from ...core.batch import Answers, Histogram
from ...core.grids import Grids
from ...engines import EngineCache
from ...engines.algebra import groups
from ...engines.algebra.structure import can_make, nullity_of, solution_count
from ...errors import LimitError, plural
from ...kernels.contract import IMPOSSIBLE, Detail
from ..census import board_count, can_visit, game_census, visit_boards
from .draws import ANY, UNSOLVED, difference, is_of_kind, sum_counts

MAX_SMALL = 1 << 16  # A game of up to so many boards is solved whole at once, and kept.


class Amount(NamedTuple):
    """A number of boards."""

    boards: int
    is_exact: bool  # If not, it is an upper bound.


class Supply:
    """The boards that `generate` may choose from.

    With `unique`, those are the boards that have one optimal solution. With `up_to_symmetry`, boards that have the same
    canonical form count as one.
    """

    def __init__(self, engines: EngineCache, unique: bool, up_to_symmetry: bool) -> None:
        # The counts have to be right, whatever the flags say of --any and --max-nullity.
        self._engines = EngineCache(engines.game, engines.kernel.backend)
        self._engines.workers = engines.workers
        self._unique, self._up_to_symmetry = unique, up_to_symmetry
        self._wanted = Detail.TIES if unique else Detail.DISTANCES
        self._puzzle = puzzle = engines.own_puzzle("generate")
        self._total = board_count(puzzle)
        self.is_small = self._total <= MAX_SMALL
        self.can_list = can_visit(puzzle)
        self.known_counts: dict[int, int] = {}  # for each kind that has been counted

    def is_too_far(self, distance: int) -> bool:
        """Whether it is quickly known that no board has this distance."""
        puzzle, buttons = self._puzzle, self._puzzle.button_count
        if puzzle.shape.states > 2:
            return distance > buttons * (puzzle.shape.states - 1)
        if 2 * distance > buttons and groups.has_groups(puzzle):
            with suppress(LimitError):
                return distance > groups.hardest_presses(puzzle)[0]
        return distance > buttons - nullity_of(puzzle)

    def estimate(self, kind: int) -> Amount:
        """Say quickly how many boards of a kind there are, or how many there are at most."""
        if kind in self.known_counts:
            return Amount(self.known_counts[kind], True)
        if self.is_small and not self._bound_is_exact(kind):
            return self.count(kind)
        return Amount(self.upper_bound(kind), self._bound_is_exact(kind))

    def count(self, kind: int) -> Amount:
        """Count the boards of a kind exactly if that can be done. It may take some seconds."""
        if kind not in self.known_counts and not self._bound_is_exact(kind):
            if self._histogram is not None:
                self.known_counts[kind] = sum(n for each, n in self._histogram.items() if is_of_kind(each, kind))
            elif self.can_list:
                self.known_counts[kind] = sum(map(len, self.listed(kind)))
        return self.estimate(kind)

    def _bound_is_exact(self, kind: int) -> bool:
        """Whether `upper_bound` is the true count. The kinds below 0 are the ones that name no distance."""
        return kind < 0 and not (self._unique or self._up_to_symmetry)

    def upper_bound(self, kind: int) -> int:
        """Count the boards of a kind with no regard to `unique` or symmetry. For a distance, count grids of presses."""
        if kind >= 0:
            return self._press_grids(kind)
        if kind == ANY:
            return self._total
        return self._total - self._solvable() if kind == IMPOSSIBLE else self._solvable() - len(self._puzzle.goals)

    def listed(self, kind: int) -> Iterator[Grids]:
        """Yield every board of a kind, a block at a time. Those of a small game come in rising order."""
        select = partial(self._select, kind)
        if self.is_small:
            return starmap(select, self._all_solved)
        return visit_boards(self._engines, select, self._wanted, every_board=kind in (ANY, IMPOSSIBLE))

    def too_few(self, kind: int, amount: Amount) -> LimitError:
        one, many = {
            IMPOSSIBLE: ("is impossible", "are impossible"),
            ANY: ("exists", "exist"),
            UNSOLVED: ("is solvable and not yet solved", "are solvable and not yet solved"),
        }.get(kind, (f"needs {plural(kind, 'move')}", f"need {plural(kind, 'move')}"))
        which = " with one optimal solution" if self._unique else ""
        if not amount.boards:
            return LimitError(f"no board{which} {one}")
        return self.shortage(amount, one if amount.boards == 1 else many)

    def shortage(self, amount: Amount, what_they_do: str) -> LimitError:
        boards = f"{'only' if amount.is_exact else 'at most'} {plural(amount.boards, 'board')}"
        if self._unique:
            boards += " with one optimal solution"
        if self._up_to_symmetry:
            return LimitError(f"up to symmetry, {boards} {what_they_do}: ask for fewer")
        return LimitError(f"{boards} {what_they_do}: ask for fewer, or allow --repeats")

    @cached_property
    def _histogram(self) -> Histogram | None:
        """The boards at each distance, if they can be counted without listing each kind."""
        if self._up_to_symmetry or self.is_small:
            return None
        if groups.can_count(self._puzzle):
            return groups.histogram(self._puzzle, self._unique)
        return game_census(self._engines) if self.can_list and not self._unique else None

    @cached_property
    def _all_solved(self) -> list[tuple[Grids, Answers]]:
        blocks = visit_boards(self._engines, lambda boards, answers: (boards, answers), self._wanted, every_board=True)
        return list(blocks)

    def _select(self, kind: int, boards: Grids, answers: Answers) -> Grids:
        """Pick the boards of a kind from a block."""
        shape = self._puzzle.shape
        distances = {each for each in answers.histogram(self._engines.kernel) if is_of_kind(each, kind)}
        if not distances:
            return Grids(shape, b"")
        matches: Iterator[bool] = map(distances.__contains__, answers.distances)
        if self._unique:
            matches = (is_match and ways == 1 for is_match, ways in zip(matches, answers.ways, strict=True))
        chosen = Grids.of(shape, compress(boards.values(), matches))
        if not self._up_to_symmetry:
            return chosen
        from ...core.symmetry import canonical_forms

        values = chosen.values()  # Each class has one board that is its own canonical form.
        return Grids.of(shape, compress(values, map(eq, values, canonical_forms(self._puzzle, chosen).values())))

    def _press_grids(self, weight: int) -> int:
        """Count the grids that have so many presses, once for each goal."""
        buttons, states = self._puzzle.button_count, self._puzzle.shape.states
        if states > 2:
            return sum_counts(buttons, states, weight)[-1][-1] * len(self._puzzle.goals)
        # Choosing more than 64 cells gives more grids than could ever be asked for, and takes long to work out.
        return comb(buttons, min(weight, buttons - weight, 64)) * len(self._puzzle.goals)

    def _solvable(self) -> int:
        puzzle, shape, goals = self._puzzle, self._puzzle.shape, self._puzzle.goals
        # The goals fall into families of equal size, whose members can reach each other.
        changes = [goal ^ goals[0] if shape.states == 2 else difference(goal, goals[0], shape) for goal in goals]
        families = len(goals) // sum(not change or can_make(puzzle, change) for change in changes)
        if shape.states == 2:
            return families << (puzzle.button_count - nullity_of(puzzle))
        return int(families * shape.states**puzzle.button_count // solution_count(puzzle))
