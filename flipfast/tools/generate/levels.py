"""Makes boards: uniformly at random, optionally at an exact distance."""

import os
from bisect import bisect
from collections.abc import Iterator, Sequence
from itertools import chain
from random import Random

from ...core.grids import Grids
from ...engines import EngineCache
from ...engines.algebra.structure import solution_count
from ...errors import LimitError, OptionError, as_integer, plural, quote, whole_number
from ...kernels.contract import IMPOSSIBLE
from .available import Amount, Supply
from .draws import ANY, UNSOLVED, WORD_CELLS, Draws

Distance = int | str | tuple[int, int] | range | None

MAX_DISTINCT = 10**8  # boards, which are held in memory...
MAX_DISTINCT_BYTES = 1 << 30  # ...and what they may take when packed
PATIENCE = 1 << 17  # fruitless draws, after which a game is counted exactly if it is small enough
# After so many fruitless draws for each grid of presses, the chance that a given board is still to come is e^-64.
EXHAUSTIVE = 64


class Levels:
    """Plans and makes the boards of one request. After `blocks` is called, `count` is how many it will give."""

    def __init__(
        self, engines: EngineCache, seed: int | None, unique: bool = False, up_to_symmetry: bool = False
    ) -> None:
        number = int.from_bytes(os.urandom(8)) if seed is None else as_integer(seed)
        if number is None:
            raise OptionError(f"a seed is a whole number; found {quote(seed)}")
        self._draws, self._supply = Draws(engines, number, unique), Supply(engines, unique, up_to_symmetry)
        self.puzzle, self.count, self._unique = self._draws.puzzle, 0, unique
        self._up_to_symmetry, self._seed = up_to_symmetry, number

    def blocks(self, count: int | str, distance: Distance, repeats: bool) -> Iterator[Grids]:
        """Return the boards, a block at a time. A request that cannot be met is refused before the first block."""
        kinds = _kinds(distance)
        if self._unique and kinds[0] == IMPOSSIBLE:
            raise OptionError("an impossible board has no solution, so it cannot have a --unique one")
        if self._up_to_symmetry and repeats:
            raise OptionError("--up-to-symmetry keeps twins out, so it cannot go with --repeats")
        if not (isinstance(count, str) and count == "all"):
            self.count = count = whole_number("the count", count, 0)
            if not repeats:
                self._check_memory(count)
            # With fewer boards than distances, those that no board has are passed over.
            if kinds[count:]:  # `len` would overflow on a huge range.
                kinds = self._within_reach(kinds)
        if kinds[-1] > 0 and self._supply.is_too_far(kinds[-1]):
            raise self._supply.too_few(kinds[-1], Amount(0, True))
        if isinstance(count, str):
            return self._every(kinds)
        if not repeats or count < len(kinds):
            return chain.from_iterable(each.parts(self._draws.block) for each in self._distinct_of_each(kinds, count))
        shares = self._even_shares(count, kinds)
        for kind in shares:  # where there is one, there will be more
            self._distinct_of_each(range(kind, kind + 1), 1)
        return chain.from_iterable(self._with_repeats(kind, share) for kind, share in shares.items())

    def _within_reach(self, kinds: range) -> range:
        """Drop the distances that are too far, but keep the first."""
        later = range(kinds.start + 1, min(kinds.stop, self.puzzle.button_count * self.puzzle.shape.states))
        return kinds[: 1 + bisect(later, False, key=self._supply.is_too_far)]

    def _check_memory(self, count: int) -> None:
        most = min(MAX_DISTINCT, MAX_DISTINCT_BYTES // self.puzzle.shape.width)
        if count > most and not self._supply.is_small:
            raise LimitError(f"distinct boards are held in memory, up to {most} of this size: allow --repeats")

    def _every(self, kinds: range) -> Iterator[Grids]:
        supply = self._supply
        if not supply.can_list:
            boards = f"{self.puzzle.shape.states}^{self.puzzle.cell_count}"
            raise LimitError(f"`all` lists games of up to 2^30 boards, and this has {boards}: give a count")
        for kind in kinds:
            if not (amount := supply.count(kind)).boards:
                raise supply.too_few(kind, amount)
            self.count += amount.boards
        return (block for kind in kinds for block in supply.listed(kind) if block)

    def _distinct_of_each(self, kinds: range, count: int) -> list[Grids]:
        """Draw each kind's share of distinct boards. If a kind turns out to have too few, plan again."""
        while True:
            blocks = []
            for kind, share in self._shares(kinds, count).items():
                if (block := self._distinct(kind, share)) is None:
                    break
                blocks.append(block)
            else:
                return blocks

    def _shares(self, kinds: range, count: int) -> dict[int, int]:
        """Spread the count evenly over the kinds. If a kind has too few boards, the others make up for it."""
        shares = self._even_shares(count, kinds)
        amounts: dict[int, Amount] = {}
        open_kinds = list(kinds)
        while True:
            new_kinds = [kind for kind in open_kinds if shares[kind] and kind not in amounts]
            amounts |= {kind: self._supply.estimate(kind) for kind in new_kinds}
            short = [kind for kind in open_kinds if shares[kind] and amounts[kind].boards < shares[kind]]
            if not short:
                return {kind: share for kind, share in shares.items() if share}
            for kind in short:
                # With fewer boards than kinds, one that has none is passed over, so that no seed fails.
                if len(kinds) == 1 or (not amounts[kind].boards and count >= len(kinds)):
                    raise self._supply.too_few(kind, self._supply.count(kind))
                shares[kind] = amounts[kind].boards
                open_kinds.remove(kind)
            if not open_kinds:
                counts = [self._supply.count(kind) for kind in kinds]
                total = Amount(sum(each.boards for each in counts), all(each.is_exact for each in counts))
                if not total.boards:
                    raise self._supply.too_few(kinds[0], total)
                raise self._supply.shortage(total, f"need {kinds[0]} to {kinds[-1]} moves")
            taken = sum(share for kind, share in shares.items() if kind not in open_kinds)
            shares |= self._even_shares(count - taken, open_kinds)

    def _even_shares(self, count: int, kinds: Sequence[int]) -> dict[int, int]:
        """Split a count into nearly equal shares. The seed chooses the kinds that get one board more."""
        each, spare = divmod(count, len(kinds))
        lucky = set(Random(self._seed).sample(kinds, spare))
        return {kind: each + (kind in lucky) for kind in kinds}

    def _distinct(self, kind: int, wanted: int) -> Grids | None:
        """Draw so many distinct boards. Return None if the kind turns out to have fewer, which `Supply` then knows."""
        found: dict[int, int] = {}  # each board, under its canonical form if twins are kept out
        supply, budget = self._supply, self._budget()
        # In a larger game, boards that exist can still be too rare ever to be drawn.
        is_sure = supply.estimate(kind).is_exact and (supply.can_list or kind < 0)
        draws, wasted, in_a_row = self._draws.of_kind(kind), 0, 0
        while len(found) < wanted:
            if kind >= 0 and not supply.is_small and in_a_row > EXHAUSTIVE * supply.upper_bound(kind):
                supply.known_counts[kind] = len(found)
                return None
            if not is_sure and (wasted > min(PATIENCE, budget) if supply.can_list else in_a_row > budget):
                if supply.count(kind).boards < wanted:
                    return None
                if not supply.can_list:
                    raise self._given_up(kind, in_a_row, len(found))
                is_sure = True
            before, (drawn, boards) = len(found), next(draws)
            values = boards.values()
            found.update(zip(self._canonical(boards) if self._up_to_symmetry else values, values, strict=True))
            new = len(found) - before
            wasted += drawn - new
            in_a_row = 0 if new else in_a_row + drawn
        return Grids.of(self.puzzle.shape, found.values()).slice(0, wanted)

    def _canonical(self, boards: Grids) -> list[int]:
        from ...core.symmetry import canonical_forms

        return canonical_forms(self.puzzle, boards).values()

    def _given_up(self, kind: int, draws: int, found: int) -> LimitError:
        demands = [f"needs {plural(kind, 'move')}"] if kind >= 0 else []
        if self._unique:
            demands.append("has one optimal solution")
        which = f" that {' and '.join(demands)}" if demands else ""
        amount = self._supply.estimate(kind)
        tally = f"{found} found of {amount.boards}" if amount.is_exact else f"{found} found"
        cause = f"gave up after {draws} draws with no new board{which} ({tally})"
        return LimitError(f"{cause}: ask for a smaller distance or fewer boards")

    def _budget(self) -> int:
        """Return how many draws take a few seconds."""
        shape = self.puzzle.press_shape
        is_quick = shape.cells <= WORD_CELLS and shape.states == 2 and not self.puzzle.holes
        draws = 1 << 22 if is_quick else (1 << 24) // (shape.cells * (shape.states - 1) ** 2)
        return max(draws // max(solution_count(self.puzzle) >> 6, 1), 8)

    def _with_repeats(self, kind: int, wanted: int) -> Iterator[Grids]:
        draws = self._draws.of_kind(kind)
        while wanted > 0:
            if boards := next(draws)[1].slice(0, wanted):
                wanted -= len(boards)
                yield boards


def _kinds(distance: Distance) -> range:
    ends: Sequence[object]
    if distance is None:
        return range(UNSOLVED, UNSOLVED + 1)
    if isinstance(distance, str):
        if kind := {"impossible": IMPOSSIBLE, "any": ANY}.get(distance.strip().lower()):
            return range(kind, kind + 1)
        ends = [int(end) if end.strip().isdecimal() else end for end in distance[:99].split("-")]
    elif isinstance(distance, range) and distance.step == 1:
        ends = distance.start, distance.stop - 1
    else:
        ends = distance if isinstance(distance, tuple | list) else [distance]
    try:
        low, high = (whole_number("", end, 0) for end in ([*ends, *ends] if len(ends) == 1 else ends))
    except ValueError:
        low, high = 1, 0
    if low > high:
        raise OptionError(f"--distance is K, A-B with A <= B, impossible or any; found {quote(distance)}")
    return range(low, high + 1)
