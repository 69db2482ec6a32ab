"""Baselines that run in the benchmark's own process."""

import itertools

import numpy as np
from ortools.sat.python import cp_model

from flipfast import LIGHTS_OUT, Game
from flipfast.core.puzzle import puzzle_of
from flipfast.engines.algebra.howell import howell_of
from flipfast.engines.algebra.linear import system_of
from flipfast.kernels.contract import span


class NumpySolver:
    """Lights Out distances by packbits, a table for each byte and bitwise_count, in cache-sized chunks."""

    def __init__(self, side: int) -> None:
        system, self.cells = system_of(puzzle_of(LIGHTS_OUT, (side, side), 0)), side * side
        self.word = np.dtype(np.uint32 if self.cells <= 32 else np.uint64)
        columns = [system.solve(1 << cell) for cell in range(self.cells)]
        self.tables = [np.array(span(columns[at : at + 8]), self.word) for at in range(0, self.cells, 8)]
        self.quiet, self.free = np.array(span(system.quiet()), self.word), system.impossible_bits

    def distances(self, boards: np.ndarray, chunk: int = 16384) -> np.ndarray:
        flat, found = boards.reshape(len(boards), -1), np.empty(len(boards), np.int32)
        padded = np.zeros((chunk, 8 * len(self.tables)), np.uint8)  # packbits is far quicker without an axis
        for start in range(0, len(flat), chunk):
            part = flat[start : start + chunk]
            padded[: len(part), : self.cells] = part
            packed = np.packbits(padded[: len(part)], bitorder="little").reshape(len(part), -1)
            presses = self.tables[0].take(packed[:, 0])
            for byte, table in enumerate(self.tables[1:], 1):
                presses ^= table.take(packed[:, byte])
            best = np.bitwise_count(presses)
            for quiet in self.quiet[1:]:
                np.minimum(best, np.bitwise_count(presses ^ quiet), out=best)
            if self.free:
                best |= -(presses & self.free != 0).view(np.uint8)
            found[start : start + chunk] = best.view(np.int8)
        return found


class NumpyStatesSolver:
    """Distances for a prime number of states, by matrix products in cache-sized chunks.

    One product tells which boards are solvable. Only those are solved, and a last product weighs all their solutions.
    """

    def __init__(self, game: Game) -> None:
        howell = howell_of(puzzle_of(game, game.size, 0))
        cells, states = howell.cells, howell.states
        clears = np.eye(cells, 2 * cells)  # what is left of each cell, beside the presses that it takes
        for cell in howell.pivots.keys() & range(cells):
            clears[cell] = (clears[cell] - howell.pivots[cell].row) % states
        self.checks = clears[:, [cell for cell in range(cells) if cell not in howell.pivots]].astype(np.float32)
        self.presses = clears[:, cells:].astype(np.float32)
        quiet = np.array([list(row) for row in howell.quiet])
        sums = np.array(list(itertools.product(range(states), repeat=len(quiet)))) @ quiet
        self.weights = [((sums + value) % states).T.astype(np.float32) for value in range(states)]
        self.remainders = (np.arange(cells * states**2) % states).astype(np.uint8)

    def distances(self, boards: np.ndarray, chunk: int = 8192) -> np.ndarray:
        flat, found = boards.reshape(len(boards), -1), np.full(len(boards), -1, np.int32)
        ones = np.ones(self.checks.shape[1], np.uint8)
        for start in range(0, len(flat), chunk):
            part = flat[start : start + chunk].astype(np.float32)
            solvable = np.flatnonzero(self.remainders.take((part @ self.checks).astype(np.intp)) @ ones == 0)
            first = self.remainders.take((part[solvable] @ self.presses).astype(np.intp))
            totals = sum((first == value).astype(np.float32) @ weights for value, weights in enumerate(self.weights))
            found[start + solvable] = totals.min(axis=1)
        return found


def cp_sat(board: np.ndarray, states: int) -> int:
    """The proven optimum of a solvable board, from one equation for each cell."""
    model = cp_model.CpModel()
    presses = {cell: model.new_int_var(0, states - 1, "") for cell in np.ndindex(board.shape)}
    for row, col in presses:
        near = [(row, col), (row - 1, col), (row + 1, col), (row, col - 1), (row, col + 1)]
        total = int(board[row, col]) + sum(presses[cell] for cell in near if cell in presses)
        model.add(total == states * model.new_int_var(0, len(near), ""))
    model.minimize(sum(presses.values()))
    solver = cp_model.CpSolver()
    assert solver.solve(model) == cp_model.OPTIMAL
    return round(solver.objective_value)


def least_images(boards):
    """The canonical forms of squares of up to 32 cells. Each image is a number, with its first cell on top."""
    count, side, _ = boards.shape
    places = (1 << np.arange(side * side, dtype=np.uint32)[::-1]).reshape(side, side)
    turned = [np.rot90(each, turns).ravel() for each in (places, places.T) for turns in range(4)]
    least = (boards.reshape(count, -1) @ np.transpose(turned)).min(axis=1)
    bits = np.unpackbits(least.astype(">u4").view(np.uint8).reshape(count, 4), axis=1)
    return bits[:, -side * side :].reshape(boards.shape)
