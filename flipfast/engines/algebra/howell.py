"""Elimination modulo K, for composite K too.

Each button is a row: the cells that it changes, and then a 1 in its own place. Sums of rows are then effects beside the
presses that have them. Modulo 4, 6, 8, 9 or 10 a pivot d may have no inverse. Then K / d times its row is 0 in that
column but not in all, and goes back among the rows still to do. The result is the *Howell form*: whatever starts with
so many zeros is a sum of the pivot rows that do. So a board can be cleared greedily, column by column.
"""

from collections.abc import Callable
from functools import lru_cache
from math import gcd, prod
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...core.grids import Grids
from ...core.numpy_grids import button_matrix, to_array
from ...core.puzzle import Puzzle

Matrix = NDArray[np.uint8]


class Pivot(NamedTuple):
    """A row of the Howell form, and its first entry that is not 0."""

    divisor: int  # of K: the row's first entry that is not 0
    row: Matrix


class Howell:
    """The Howell form of a puzzle.

    `pivots` has the pivot of each column. `quiet` has the presses of the rows that change no cell, and `orders` has K /
    d for each of those.
    """

    def __init__(self, puzzle: Puzzle) -> None:
        self.states, self.cells = puzzle.shape.states, puzzle.shape.cells
        buttons = puzzle.press_shape.cells
        present = [not puzzle.missing_buttons >> button & 1 for button in range(buttons)]
        rows = np.hstack([button_matrix(puzzle), np.eye(buttons, dtype=np.uint8)])[present]
        self.pivots = _eliminate(rows, self.states)
        quiet = [pivot for column, pivot in self.pivots.items() if column >= self.cells]
        self.quiet = [pivot.row[self.cells :].tobytes() for pivot in quiet]
        self.orders = [self.states // pivot.divisor for pivot in quiet]
        self.solutions = prod(self.orders)

    def can_make(self, board: int) -> bool:
        left = np.frombuffer(board.to_bytes(self.cells, "little"), np.uint8).astype(np.int64)
        for column, (divisor, row) in self.pivots.items():
            if column < self.cells:
                left = (left - left[column] // divisor * row[: self.cells]) % self.states
        return not left.any()


@lru_cache(maxsize=2)
def howell_of(puzzle: Puzzle) -> Howell:
    return Howell(puzzle)


def multiples_of(row: Matrix, states: int) -> Matrix:
    """Return 0 to K - 1 times a row."""
    return np.arange(states, dtype=np.uint8)[:, None] * row % np.uint8(states)


def effects_modulo(puzzle: Puzzle) -> Callable[[Grids], Grids]:
    matrix = button_matrix(puzzle).astype(np.float32)  # exact for these sums, and multiplied by BLAS

    def effect_of(presses: Grids) -> Grids:
        sums = to_array(presses, (len(matrix),)).astype(np.float32) @ matrix
        return Grids(puzzle.shape, (sums.astype(np.uint32) % puzzle.shape.states).astype(np.uint8).tobytes())

    return effect_of


def _eliminate(rows: Matrix, states: int) -> dict[int, Pivot]:
    done = np.zeros((rows.shape[1], rows.shape[1]), np.uint8)  # the pivot row of each column
    divisors = {}
    for column in range(rows.shape[1]):
        if (at := _pivot_row(rows, column, states)) is None:
            continue
        divisor = divisors[column] = int(rows[at, column])
        multiples = multiples_of(rows[at, column:], states)
        _clear(rows, column, divisor, multiples)
        _clear(done[:column], column, divisor, multiples)
        done[column, column:] = multiples[1]
        rows[at, column:] = multiples[states // divisor % states]
    return {column: Pivot(divisor, done[column]) for column, divisor in divisors.items()}


def _pivot_row(rows: Matrix, column: int, states: int) -> int | None:
    """Make one row's entry in a column the greatest common divisor of K and all the entries. Returns that row."""
    if not (candidates := rows[:, column].nonzero()[0].tolist()):
        return None
    first, *others = candidates
    for other in others:
        entry, added = int(rows[first, column]), int(rows[other, column])
        if gcd(entry, states) == 1:
            break
        times = min(range(states), key=lambda times: gcd(entry + times * added, states))
        rows[first] = (rows[first] + times * rows[other]) % states
    entry = int(rows[first, column])
    unit = next(u for u in range(1, states) if gcd(u, states) == 1 and u * entry % states == gcd(entry, states))
    rows[first] = unit * rows[first] % states
    return int(first)


def _clear(rows: Matrix, column: int, divisor: int, multiples: Matrix) -> None:
    """Take as many pivot rows from each row as its entry in this column holds."""
    states = len(multiples)
    (which,) = (rows[:, column] >= divisor).nonzero()
    taken = rows[which, column:]
    sums = taken + multiples[states - taken[:, 0] // divisor]
    rows[which, column:] = np.minimum(sums, sums - np.uint8(states))  # a sum below K wraps round, and loses
