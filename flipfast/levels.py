"""Makes boards: uniformly at random, optionally at an exact distance."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator, Sequence
from itertools import chain, compress
from operator import eq

from .board import Board, trusted
from .census import CENSUS_CELLS, game_census
from .engines import Engines
from .engines.chase import system_of
from .engines.moves import effects
from .engines.search import SEARCH_CELLS
from .errors import LimitError, OptionError, as_integer, plural, quote, whole_number
from .game import FLIP, Game, goal_bits, sized
from .kernels.contract import WORD_CELLS, pack

# A kind of board is an exact distance, or one of these.
IMPOSSIBLE, ANY, UNSOLVED = -1, -2, -3
Distance = int | str | tuple[int, int] | range | None

MAX_DISTINCT = 10**8
PATIENCE = 1 << 17  # fruitless draws, after which a game is counted exactly if it is small enough


def _kinds(distance: Distance) -> range:
    if isinstance(distance, str):
        if kind := {"impossible": IMPOSSIBLE, "any": ANY}.get(distance.strip().lower()):
            return range(kind, kind + 1)
        ends: Sequence[object] = [int(end) if end.strip().isdecimal() else end for end in distance[:99].split("-")]
    elif distance is None:
        return range(UNSOLVED, UNSOLVED + 1)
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


def _too_few(count: int, kind: int, exact: bool = True) -> LimitError:
    one = count <= 1
    verb = {IMPOSSIBLE: "is impossible", ANY: "exists", UNSOLVED: "is solvable and not yet solved"}.get(kind)
    verb = verb or f"needs {plural(kind, 'move')}"
    if not one:
        verb = verb.replace("is ", "are ", 1).replace("exists", "exist").replace("needs", "need")
    amount = f"{'only' if exact else 'at most'} {plural(count, 'board')}" if count else "no board"
    return LimitError(f"{amount} {verb}" + ": ask for fewer, or allow --repeats" * bool(count))


class Levels:
    """Draws the boards of one game. Every draw depends on the seed and its own number alone, on any backend."""

    def __init__(self, engines: Engines, seed: int | None) -> None:
        self._engines, self._kernel = engines, engines.kernel
        self.size = size = sized(engines.game, "generate")
        self._cells, self._goals = size[0] * size[1], goal_bits(engines.game, size)
        self._seed = int.from_bytes(os.urandom(8)) if seed is None else seed
        if as_integer(self._seed) is None:
            raise OptionError(f"a seed is a whole number; found {quote(seed)}")
        self._system = system_of(engines.game, size)
        self._play: Callable[[Sequence[int]], Sequence[int]] | None = None
        self._census: dict[int, int] | None = None
        # Telling solvable from impossible needs no search for the optimum.
        self._quick = Engines(engines.game, engines.kernel.backend, "auto", 1, 0, optimal=False)

    def blocks(self, count: int | str, distance: Distance, repeats: bool) -> Iterator[Sequence[int]]:
        """Packed boards, a block at a time. What cannot be met is refused here, before the first."""
        kinds = _kinds(distance)
        if kinds[-1] > self._cells - self._system.nullity:
            raise _too_few(0, kinds[-1])
        if isinstance(count, str) and count == "all":
            return self._every(kinds)
        count = whole_number("the count", count, 0)
        streams = []
        for at, kind in enumerate(kinds):  # board i of the whole gets kind number i * len(kinds) // count
            if share := (-at * count // len(kinds)) - (-(at + 1) * count // len(kinds)):
                self._check_supply(kind, 1 if repeats else share)
                boards = self._distinct(kind, 1 if repeats else share)  # where there is one, there will be more
                streams.append(self._with_repeats(kind, share) if repeats else self._in_blocks(boards))
        return chain.from_iterable(streams)

    def _every(self, kinds: range) -> Iterator[Sequence[int]]:
        if self._cells > SEARCH_CELLS:
            raise LimitError(f"`all` lists games of up to {SEARCH_CELLS} cells, not {self._cells}: give a count")
        boards = pack(range(1 << self._cells), self._cells)
        distances, _ = self._quick.for_size(self.size).solve(boards, False)
        blocks = []
        for kind in kinds:
            wanted = [kind in (ANY, distance) or (kind == UNSOLVED and distance > 0) for distance in distances]
            if not any(wanted):
                raise _too_few(0, kind)
            blocks.append(pack(compress(boards, wanted), self._cells))
        return iter(blocks)

    def _check_supply(self, kind: int, wanted: int, count_exactly: bool = False) -> None:
        supply, exact = 1 << self._cells, True
        if kind >= 0 and (count_exactly or self._cells <= SEARCH_CELLS):
            self._census = self._census or game_census(self._engines if count_exactly else self._quick)
            supply = self._census.get(kind, 0)
        elif kind >= 0:
            from math import comb

            # Choosing more than 64 cells gives more grids than could ever be asked for, and takes long to work out.
            supply, exact = comb(self._cells, min(kind, self._cells - kind, 64)) * len(self._goals), False
        elif kind != ANY:
            apart = not self._system.can_meet(self._goals[0] ^ self._goals[-1])
            solvable = 1 << self._cells - self._system.nullity + apart
            supply = supply - solvable if kind == IMPOSSIBLE else solvable - len(self._goals)
        if supply < wanted:
            raise _too_few(supply, kind, exact)

    def _distinct(self, kind: int, wanted: int) -> Sequence[int]:
        """Draws until there are enough, or until it is clear or likely that there never will be."""
        if wanted > MAX_DISTINCT:
            raise LimitError(f"distinct boards are held in memory, up to {MAX_DISTINCT} of them: allow --repeats")
        found: dict[int, None] = {}
        draws, sure, wasted, in_a_row = self._draws(kind), kind < 0 or self._cells <= SEARCH_CELLS, 0, 0
        budget = 1 << 22 if self._cells <= WORD_CELLS else (1 << 24) // self._cells
        budget = max(budget >> max(self._system.nullity - 6, 0), 8)  # a few seconds' worth of draws
        while len(found) < wanted:
            if not sure and self._cells <= CENSUS_CELLS and wasted > min(PATIENCE, budget):
                self._check_supply(kind, wanted, count_exactly=True)
                sure = True
            if not sure and in_a_row > budget:
                raise LimitError(
                    f"gave up after {in_a_row} draws with no new board that needs {plural(kind, 'move')} "
                    f"({len(found)} found): ask for a smaller distance or fewer boards"
                )
            before, (drawn, boards) = len(found), next(draws)
            found.update(dict.fromkeys(boards))
            new = len(found) - before
            wasted, in_a_row = wasted + drawn - new, 0 if new else in_a_row + drawn
        return pack(found, self._cells)[:wanted]

    def _with_repeats(self, kind: int, wanted: int) -> Iterator[Sequence[int]]:
        draws = self._draws(kind)
        while wanted > 0:
            if boards := next(draws)[1][:wanted]:
                wanted -= len(boards)
                yield boards

    def _draws(self, kind: int) -> Iterator[tuple[int, Sequence[int]]]:
        """Without end: how many boards were drawn, and those of them that are of this kind."""
        first, count = 0, 1
        while True:
            yield count, self._draw(kind, first, count)
            first, count = first + count, min(2 * count, self._block)

    def _in_blocks(self, boards: Sequence[int]) -> Iterator[Sequence[int]]:
        return (boards[start : start + self._block] for start in range(0, len(boards), self._block))

    @property
    def _block(self) -> int:
        return 1 << 16 if self._cells <= WORD_CELLS else max((1 << 20) // self._cells, 1)

    def _draw(self, kind: int, first: int, count: int) -> Sequence[int]:
        grids = self._grids(kind, first, count, self._cells, max(kind, -1))
        if kind == ANY:
            return grids
        if kind == IMPOSSIBLE:
            distances, _ = self._quick.for_size(self.size).solve(grids, False)
            return pack(compress(grids, map((-1).__eq__, distances)), self._cells)

        self._play = self._play or effects(self._engines.game, self.size, self._kernel)
        goals, sides = self._goals, self._grids(-100 - kind, first, count, 1, -1)
        boards = [flipped ^ goals[-side] for flipped, side in zip(self._play(grids), sides, strict=True)]
        if kind == UNSOLVED:  # every solvable board comes from equally many grids and goals
            return pack([board for board in boards if board not in goals], self._cells)

        # A board at distance K has one winning grid, of K presses. Taking only those makes every board equally likely.
        engine, packed = self._engines.for_size(self.size), pack(boards, self._cells)
        wins: list[bool] = []
        if not engine.proven:
            raise LimitError("an exact distance needs optimal answers: use --max-nullity in place of --any")
        for start in range(0, count, engine.stride):
            cut = slice(start, start + engine.stride)
            wins += map(eq, grids[cut], engine.solve(packed[cut], True)[1])
        return pack(compress(boards, wins), self._cells)

    def _grids(self, stream: int, first: int, count: int, cells: int, weight: int) -> Sequence[int]:
        """Random grids with `weight` cells on, or any number if it is -1."""
        seed = int(self._seed) * 1_000_003 + stream
        if cells <= WORD_CELLS:  # scrambled first, or near seeds would give related streams
            (scrambled,) = self._kernel.draw(seed % 2**64, (seed >> 64) % 2**63, 1, 64, -1)
            return self._kernel.draw(scrambled, first, count, cells, weight)
        from random import Random

        random = Random(f"{seed:x}/{first}")
        if weight < 0:
            return [random.getrandbits(cells) for _ in range(count)]
        grids = []
        for _ in range(count):
            digits = bytearray(b"0" * cells)
            for cell in random.sample(range(cells), weight):
                digits[cell] = ord("1")
            grids.append(int(digits, 2))
        return grids


def generate(
    count: int | str, *, game: Game = FLIP, distance: Distance = None, seed: int | None = None, repeats: bool = False
) -> Iterator[Board]:
    """`count` random boards, or "all" that match; distinct unless `repeats`; by default solvable and not yet solved.

    `distance` is an exact number of moves, a range of them such as (3, 6) or "3-6", "impossible" or "any".
    """
    levels = Levels(Engines(game), seed)
    return (trusted(bits, levels.size) for block in levels.blocks(count, distance, repeats) for bits in block)
