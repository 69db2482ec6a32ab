"""Baselines that run in the benchmark's own process."""

from __future__ import annotations

import numpy as np

from flipfast import LIGHTS_OUT
from flipfast.engines.chase import system_of
from flipfast.engines.gf2 import span


class NumpySolver:
    """Lights Out distances by packbits, a table for each byte and bitwise_count, in cache-sized chunks."""

    def __init__(self, side: int) -> None:
        system, self.cells = system_of(LIGHTS_OUT, (side, side)), side * side
        self.word = np.dtype(np.uint32 if self.cells <= 32 else np.uint64)
        columns = [system.solve(1 << cell) for cell in range(self.cells)]
        self.tables = [np.array(span(columns[at : at + 8]), self.word) for at in range(0, self.cells, 8)]
        self.quiet, self.free = np.array(span(system.quiet()), self.word), system.free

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


def cp_sat(board: np.ndarray, seconds: float) -> bool:
    """Minimise the presses under one XOR constraint a cell. Returns whether the optimum was proven in time."""
    from ortools.sat.python import cp_model

    model = cp_model.CpModel()
    presses = {cell: model.new_bool_var(str(cell)) for cell in np.ndindex(board.shape)}
    for row, col in presses:
        near = [(row, col), (row - 1, col), (row + 1, col), (row, col - 1), (row, col + 1)]
        model.add_bool_xor([presses[cell] for cell in near if cell in presses] + [True] * (not board[row, col]))
    model.minimize(sum(presses.values()))
    solver = cp_model.CpSolver()
    solver.parameters.max_time_in_seconds = seconds
    return bool(solver.solve(model) == cp_model.OPTIMAL)
