"""Plays presses on boards."""

from collections.abc import Callable, Iterable
from functools import reduce
from operator import xor

from ..core.grids import Grids, Shape
from ..core.puzzle import Puzzle
from ..errors import BoardError
from ..kernels import Kernel
from ..kernels.contract import KERNEL_CELLS
from ..packing import cells_on, pack_rows, size_text
from .algebra.chase import plus_effect

FEW_CELLS = 64  # up to here, adding up masks is quicker than shifting whole grids


def play(puzzle: Puzzle, board: int, presses: int) -> int:
    """Return the board after the presses, with its holes at 0."""
    shape = puzzle.shape
    if puzzle.is_plain and shape.cells > FEW_CELLS:
        return board ^ plus_effect(presses, shape.size)
    if shape.states == 2:
        return reduce(xor, map(puzzle.masks.__getitem__, cells_on(presses)), board & ~puzzle.holes)
    values = bytearray(board.to_bytes(shape.cells, "little"))
    for button in cells_on(presses, shape.states):
        for masks in puzzle.layers:
            for cell in cells_on(masks[button]):
                values[cell] = (values[cell] + 1) % shape.states
    for cell in cells_on(puzzle.holes):
        values[cell] = 0
    return int.from_bytes(values, "little")


def pack_moves(moves: Iterable[tuple[int, int]], shape: Shape) -> int:
    """Convert (row, col) pairs, counted from 0, to a grid of presses."""
    rows, cols = shape.size
    digits = bytearray(b"0" * shape.cells)
    for row, col in moves:
        if not (0 <= row < rows and 0 <= col < cols):
            raise BoardError(f"r{row + 1}c{col + 1} is outside the {size_text(shape.size)} board")
        cell = row * cols + col
        digits[cell] = ord("0") + (digits[cell] - ord("0") + 1) % shape.states
    return pack_rows([digits.decode()], shape.states)[0]


def check_not_on_holes(puzzle: Puzzle, presses: int) -> None:
    shape = puzzle.press_shape
    for button in cells_on(presses, shape.states) if puzzle.missing_buttons else ():
        if puzzle.missing_buttons >> button & 1:
            row, col = divmod(button, shape.size[1])
            raise BoardError(f"r{row + 1}c{col + 1} is a hole, which cannot be pressed")


def effects(puzzle: Puzzle, kernel: Kernel) -> Callable[[Grids], Grids]:
    """Make a function that plays many grids of presses, each on an empty board."""
    shape, press_shape = puzzle.shape, puzzle.press_shape
    if shape.states > 2:
        from .algebra.howell import effects_modulo

        return effects_modulo(puzzle)
    if max(shape.cells, press_shape.cells) > KERNEL_CELLS:
        return lambda presses: Grids.of(shape, [play(puzzle, 0, grid) for grid in presses.values()])
    matrix = kernel.Matrix(puzzle.masks, press_shape.width, shape.width)
    return lambda presses: Grids(shape, matrix.multiply(presses.data))
