"""Plays presses on boards."""

from collections.abc import Callable, Iterable
from typing import Any

from ..core.grids import Grids, Shape
from ..core.puzzle import Puzzle
from ..errors import BoardError, as_integer, quote
from ..kernels import Kernel
from ..kernels.contract import KERNEL_CELLS
from ..packing import cells_on, pack_rows, size_text
from .algebra.chase import plus_effect

FEW_CELLS = 64  # up to here, adding up masks is quicker than shifting whole grids


def play(puzzle: Puzzle, board: int, presses: int) -> int:
    """Return the board after the presses, with its holes at 0."""
    shape = puzzle.shape
    if shape.cells > FEW_CELLS and puzzle.is_plain:
        return board ^ plus_effect(presses, shape.size)
    if shape.states == 2:
        masks = puzzle.masks
        for button in cells_on(presses):
            board ^= masks[button]
        return board & ~puzzle.holes
    values = bytearray(board.to_bytes(shape.cells, "little"))
    for button in cells_on(presses, shape.states):
        for masks in puzzle.layers:
            for cell in cells_on(masks[button]):
                values[cell] = (values[cell] + 1) % shape.states
    for cell in cells_on(puzzle.holes):
        values[cell] = 0
    return int.from_bytes(values, "little")


def play_moves(puzzle: Puzzle, board: int, moves: Any) -> int:
    """Return the board after some (row, col) pairs."""
    buttons = buttons_at(moves, puzzle.press_shape)
    if puzzle.holes or puzzle.shape.states > 2 or puzzle.shape.cells > FEW_CELLS:
        presses = pack_buttons(buttons, puzzle.press_shape)
        check_not_on_holes(puzzle, presses)
        return play(puzzle, board, presses)
    # A small, whole board of two states needs no grid of presses, which takes longer to make than to play.
    masks = puzzle.masks
    for button in buttons:
        board ^= masks[button]
    return board


def buttons_at(moves: Any, shape: Shape) -> list[int]:
    """Check (row, col) pairs, counted from 0, and convert them to the numbers of their buttons."""
    (rows, cols), buttons = shape.size, []
    try:
        for row, col in moves:
            if type(row) is not int or type(col) is not int:
                row, col = as_integer(row), as_integer(col)  # Anything else gives None, and so a TypeError.
            if not (0 <= row < rows and 0 <= col < cols):
                raise BoardError(f"r{row + 1}c{col + 1} is outside the {size_text(shape.size)} board")
            buttons.append(row * cols + col)
    except BoardError:
        raise
    except (TypeError, ValueError):
        raise BoardError(f"the moves of one board are (row, col) pairs; found {quote(moves)}") from None
    return buttons


def pack_buttons(buttons: Iterable[int], shape: Shape) -> int:
    """Make the grid of presses in which these buttons are pressed."""
    digits = bytearray(b"0" * shape.cells)
    for button in buttons:
        digits[button] = ord("0") + (digits[button] - ord("0") + 1) % shape.states
    return pack_rows([digits.decode()], shape.states)[0]


def check_not_on_holes(puzzle: Puzzle, presses: int) -> None:
    if not puzzle.missing_buttons:
        return
    shape = puzzle.press_shape
    for button in cells_on(presses, shape.states):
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
