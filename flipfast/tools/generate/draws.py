"""Draws uniformly random boards of one kind. A draw depends only on the seed and its own number, on any backend."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import accumulate, chain, compress
from operator import eq
from random import Random

from ...core.batch import Answers
from ...core.grids import Grids, Shape
from ...engines import EngineCache
from ...engines.moves import effects
from ...errors import LimitError
from ...kernels.contract import IMPOSSIBLE, Detail
from ...packing import cells_on, pack_rows

# A kind of board is an exact distance, IMPOSSIBLE, or one of these.
ANY, UNSOLVED = -2, -3
ANY_WEIGHT = -1
GOAL_STREAMS = -100  # each kind draws its grids from the random stream of its own number, and its goals from below here
WORD_CELLS = 64  # the largest grid that the kernel draws


def is_of_kind(distance: int, kind: int) -> bool:
    return kind in (ANY, distance) or (kind == UNSOLVED and distance > 0)


class Draws:
    """A source of random boards. With `unique`, it keeps only those that have exactly one optimal solution."""

    def __init__(self, engines: EngineCache, seed: int, unique: bool) -> None:
        self._engines, self._seed, self._unique = engines, seed, unique
        self.puzzle = puzzle = engines.own_puzzle("generate")
        cells = max(puzzle.shape.cells, puzzle.press_shape.cells)
        self.block = 1 << 16 if cells <= WORD_CELLS else max((1 << 20) // cells, 1)
        # Telling solvable from impossible needs no search for the optimum.
        self._quick = EngineCache(engines.game, engines.kernel.backend, "auto", 1, 0, optimal=False)

    def of_kind(self, kind: int) -> Iterator[tuple[int, Grids]]:
        """Yield, without end, how many boards were drawn and those of them that are of this kind."""
        first, count = 0, 1
        while True:
            boards = self._draw(kind, first, count)
            yield count, self._with_one_way(boards) if self._unique else boards
            first += count
            count = min(2 * count, self.block)

    def _draw(self, kind: int, first: int, count: int) -> Grids:
        puzzle, shape = self.puzzle, self.puzzle.shape
        # A board with one solution is solvable, and scrambling finds such boards however rare they are.
        if kind == IMPOSSIBLE or (kind == ANY and not self._unique):
            boards = self._grids(kind, first, count, shape, puzzle.holes, ANY_WEIGHT)
            if kind == ANY:
                return boards
            distances = self._quick.for_puzzle(puzzle).solve(boards, Detail.DISTANCES).distances
            return Grids.of(shape, compress(boards.values(), map(IMPOSSIBLE.__eq__, distances)))

        presses = self._grids(kind, first, count, puzzle.press_shape, puzzle.missing_buttons, max(kind, ANY_WEIGHT))
        scrambled = self._scramble(presses, kind, first)
        if kind in (ANY, UNSOLVED):  # Every solvable board comes from equally many grids and goals.
            return Grids.of(shape, [board for board in scrambled if kind == ANY or board not in puzzle.goals])

        # A board at distance K has one winning grid, of K presses. Taking only those makes every board equally likely.
        if not self._engines.for_puzzle(puzzle).proven:
            raise LimitError("an exact distance needs optimal answers: use --max-nullity in place of --any")
        parts = self._solved(Grids.of(shape, scrambled), Detail.PRESSES)
        winners = chain.from_iterable(answers.presses.values() for answers in parts)
        return Grids.of(shape, compress(scrambled, map(eq, presses.values(), winners)))

    def _with_one_way(self, boards: Grids) -> Grids:
        is_unique = [ways == 1 for answers in self._solved(boards, Detail.TIES) for ways in answers.ways]
        return Grids.of(boards.shape, compress(boards.values(), is_unique))

    def _solved(self, boards: Grids, wanted: Detail) -> Iterator[Answers]:
        engine = self._engines.for_puzzle(self.puzzle, wanted)
        for part in boards.parts(engine.boards_per_call):
            yield engine.solve(part, wanted)

    @cached_property
    def _effect_of(self) -> Callable[[Grids], Grids]:
        return effects(self.puzzle, self._engines.kernel)

    def _scramble(self, presses: Grids, kind: int, first: int) -> list[int]:
        """Return the boards that these presses take to a random goal."""
        goals, shape, changes = self.puzzle.goals, self.puzzle.shape, self._effect_of(presses).values()
        words = self._grids(GOAL_STREAMS - kind, first, len(presses), Shape((1, 64)), 0, ANY_WEIGHT).values()
        chosen = [goals[word * len(goals) >> 64] for word in words]
        if shape.states == 2:
            return [goal ^ change for goal, change in zip(chosen, changes, strict=True)]
        return [difference(goal, change, shape) for goal, change in zip(chosen, changes, strict=True)]

    def _grids(self, stream: int, first: int, count: int, shape: Shape, holes: int, weight: int) -> Grids:
        """Draw grids that are 0 in the holes, and whose cells add up to `weight`."""
        seed, draw = self._seed * 1_000_003 + stream, self._engines.kernel.draw
        if shape.states == 2 and shape.cells <= WORD_CELLS and not holes:
            # Scrambled first, or near seeds would give related streams.
            scrambled = int.from_bytes(draw(seed % 2**64, (seed >> 64) % 2**63, 1, 64, ANY_WEIGHT, 8), "little")
            return Grids(shape, draw(scrambled, first, count, shape.cells, weight, shape.width))
        random = Random(f"{seed:x}/{first}")
        if shape.states == 2 and weight == ANY_WEIGHT:
            return Grids.of(shape, [random.getrandbits(shape.cells) & ~holes for _ in range(count)])
        cells = cells_on(((1 << shape.cells) - 1) & ~holes) if holes else range(shape.cells)
        return Grids.of(shape, [_random_grid(random, shape, cells, weight) for _ in range(count)])


def difference(one: int, other: int, shape: Shape) -> int:
    """Subtract one grid of more than two states from another, cell by cell."""
    pairs = zip(one.to_bytes(shape.cells, "little"), other.to_bytes(shape.cells, "little"), strict=True)
    return int.from_bytes(bytes([(a - b) % shape.states for a, b in pairs]), "little")


def _random_grid(random: Random, shape: Shape, cells: Sequence[int], weight: int) -> int:
    digits = bytearray(b"0" * shape.cells)
    if shape.states == 2:
        values = dict.fromkeys(random.sample(cells, weight), 1)
    elif weight == ANY_WEIGHT:
        values = dict(zip(cells, random.choices(range(shape.states), k=len(cells)), strict=True))
    else:
        values = dict(zip(cells, _random_sum(random, len(cells), shape.states, weight), strict=True))
    for cell, value in values.items():
        digits[cell] += value
    return pack_rows([digits.decode()], shape.states)[0]


def _random_sum(random: Random, cells: int, states: int, weight: int) -> Iterator[int]:
    """Yield random values that add up to `weight`. It numbers all such rows, and decodes a random number."""
    counts = sum_counts(cells, states, weight)
    number = random.randrange(counts[cells][weight])
    for left in reversed(range(cells)):
        value = 0
        while number >= counts[left][weight - value]:
            number -= counts[left][weight - value]
            value += 1
        weight -= value
        yield value


@lru_cache(maxsize=1)
def sum_counts(cells: int, states: int, weight: int) -> list[list[int]]:
    """Make a table in which [n][w] is how many rows of n values below `states` add up to w."""
    if cells * weight > 1 << 20:
        raise LimitError("with more than two states, the distance times the buttons is at most 2^20")
    counts = [[1] + [0] * weight]
    for _ in range(cells):
        totals = [0, *accumulate(counts[-1])]
        counts.append([totals[w + 1] - totals[max(w + 1 - states, 0)] for w in range(weight + 1)])
    return counts
