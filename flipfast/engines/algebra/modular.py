"""Solves cells of more than two states, as A x = goal - board, modulo K."""

from array import array
from collections.abc import Iterator
from contextlib import closing
from functools import reduce
from math import prod
from operator import or_

import numpy as np

from ...core.batch import Answers
from ...core.grids import Grids
from ...core.puzzle import Puzzle
from ...kernels.algebra.contract import VECTOR, Check, Quiet
from ...kernels.contract import Detail, KernelAnswers, pack
from ..base import MAX_BOARDS_PER_CALL, Engine, Settings, check_ties, too_many
from .howell import Howell, Matrix, howell_of, multiples_of

LIMITS = {"native": 24, "python": 16}  # as powers of two: the solutions that are compared with no --max-nullity
ANY_LIMIT = 16  # and under --any, on both backends alike
CALL_BYTES = 1 << 28  # of solutions that one call tries


class Modular(Engine):
    """The engine for more than two states.

    The kernel's vectors have a byte for each button, and then one for each *check*. A check is a cell whose pivot is
    not 1.
    """

    method = "linear"

    def __init__(self, puzzle: Puzzle, settings: Settings) -> None:
        super().__init__(puzzle, settings)
        howell, kernel = howell_of(puzzle), settings.kernel
        self._limit = settings.limit(LIMITS[kernel.backend] if settings.optimal else ANY_LIMIT)
        self._solutions = howell.solutions
        is_past_limit = howell.solutions > 1 << self._limit
        # Past the limit, --any takes the first solution. Without it, a board that needs a search is refused.
        self.proven = settings.optimal or not is_past_limit
        self._refuses = settings.optimal and is_past_limit
        self._lanes = lanes = Lanes(puzzle, howell)

        vectors = CALL_BYTES // kernel.slowdown // lanes.width  # that one call may add up
        quiet = [] if is_past_limit else lanes.quiet()
        self._outer, inner = _split_rows(quiet, vectors // len(puzzle.goals))
        self._residues = kernel.Residues(
            howell.states, lanes.buttons, lanes.table(), lanes.goals(), lanes.checks(), inner
        )
        self._is_one_by_one = bool(self._outer) or self._refuses
        if self._is_one_by_one:
            self.boards_per_call = self.threads = 1
        else:
            per_board = max(len(puzzle.goals) * prod(row.order for row in inner), howell.cells)
            self.boards_per_call = max(min(vectors // per_board, MAX_BOARDS_PER_CALL), 1)

    def solve(self, boards: Grids, wanted: Detail) -> Answers:
        if wanted == Detail.TIES:
            self.require_proof()
        found = self._residues.solve(boards.data, bytes(self._lanes.width), wanted)
        if self._is_one_by_one and found.distances[0] > 0:  # an impossible or a solved board needs no more
            found = self._search(boards, wanted)
        return Answers(self.puzzle, found, self.proven)

    def optima(self, board: int) -> Iterator[int]:
        boards = Grids.of(self.puzzle.shape, [board])
        answers = self.solve(boards, Detail.TIES)
        check_ties(answers.ways[0])
        if answers.distances[0] <= 0:
            return iter([0] * answers.ways[0])
        offsets, distance = map(self._offset, self._tasks()), answers.distances[0]
        optima = [each for offset in offsets for each in self._residues.listing(boards.data, offset, distance)]
        return (int.from_bytes(presses, "little") for presses in sorted(optima))

    def _search(self, board: Grids, wanted: Detail) -> KernelAnswers:
        """Search the solutions of one solvable board, in many calls of the kernel."""
        if self._refuses:
            raise too_many(self.puzzle, (self._solutions - 1).bit_length(), self._limit)

        def search(number: int) -> KernelAnswers:
            return self._residues.solve(board.data, self._offset(number), max(wanted, Detail.PRESSES))

        with closing(self.settings.workers.map("comparing solutions", search, self._tasks())) as parts:
            return reduce(_better, parts)

    def _tasks(self) -> range:
        return range(prod(quiet.order for quiet in self._outer))

    def _offset(self, number: int) -> bytes:
        """Return the sum of outer quiet rows that has this number."""
        total = np.zeros(self._lanes.width, np.int64)
        for row, order in self._outer:
            number, times = divmod(number, order)
            total += times * np.frombuffer(row, np.uint8)
        return (total % self.puzzle.shape.states).astype(np.uint8).tobytes()


def _split_rows(quiet: list[Quiet], most: int) -> tuple[list[Quiet], list[Quiet]]:
    """Split the quiet rows into outer and inner ones.

    One call of the kernel tries all the sums of the inner rows, which are at most `most`. Each sum of the outer rows is
    a separate call.
    """
    outer, inner = list(quiet), []
    while outer and most >= outer[-1].order:
        inner.append(outer.pop())
        most //= inner[-1].order
    return outer, inner


def _better(one: KernelAnswers, other: KernelAnswers) -> KernelAnswers:
    """Combine the answers for two parts of one board's solutions."""
    first, second = sorted([one, other], key=lambda found: (found.distances[0], bytes(found.presses)))
    if not first.ways or first.distances[0] < second.distances[0]:
        return first
    hints = bytes(map(or_, first.hints, second.hints))
    return KernelAnswers(first.distances, first.presses, array("q", [first.ways[0] + second.ways[0]]), hints)


class Lanes:
    """The Howell form, laid out for the kernel.

    A unit pivot's column is 0 in every other row, so what clears that cell depends on its value alone: a look-up.
    The checks then have to be cleared in order, each by its own pivot row; one that has none must be 0 already.
    """

    def __init__(self, puzzle: Puzzle, howell: Howell) -> None:
        self._puzzle, self._howell, self.buttons = puzzle, howell, puzzle.press_shape.cells
        live = [cell for cell in range(howell.cells) if not puzzle.holes >> cell & 1]
        self._units = [cell for cell in live if cell in howell.pivots and howell.pivots[cell].divisor == 1]
        self._checked = sorted(set(live).difference(self._units))
        self.width = -(-(self.buttons + len(self._checked)) // VECTOR) * VECTOR
        self._steps = np.zeros((howell.cells, self.width), np.uint8)  # what a 1 in each cell adds
        for cell in self._units:
            self._steps[cell] = (howell.states - self._vector(howell.pivots[cell].row)) % howell.states
        self._steps[self._checked, np.arange(self.buttons, self.buttons + len(self._checked))] = 1

    def table(self) -> list[bytes]:
        """List what each value of each cell adds to the vector."""
        return [multiples_of(step, self._howell.states).tobytes() for step in self._steps]

    def goals(self) -> list[bytes]:
        """List what each goal adds to the vector. That is the opposite of what it would add as a board."""
        cells, states = self._howell.cells, self._howell.states
        goals = np.frombuffer(pack(self._puzzle.goals, cells), np.uint8).reshape(-1, cells).astype(np.int64)
        return [part.tobytes() for part in (-goals @ self._steps % states).astype(np.uint8)]

    def quiet(self) -> list[Quiet]:
        rows = zip(self._howell.quiet, self._howell.orders, strict=True)
        return [Quiet(row.ljust(self.width, b"\0"), order) for row, order in rows]

    def checks(self) -> list[Check]:
        states, pivots = self._howell.states, self._howell.pivots
        checks = dict.fromkeys(self._checked, Check(states, bytes(self.width)))
        for cell in checks.keys() & pivots.keys():
            checks[cell] = Check(pivots[cell].divisor, self._vector(pivots[cell].row).tobytes())
        return list(checks.values())

    def _vector(self, row: Matrix) -> Matrix:
        vector = np.zeros(self.width, np.uint8)
        vector[: self.buttons] = row[self._howell.cells :]
        vector[self.buttons : self.buttons + len(self._checked)] = row[self._checked]
        return vector
