"""Writes lines that carry their own buttons: machines, and game IDs of Simon Tatham's Flip."""

from ..core.puzzle import Puzzle
from ..packing import cells_on, to_digits


def own_rules_line(puzzle: Puzzle, board: int) -> str:
    """Write a board in the form that it was read in. One that has several rows came from a game ID."""
    digits = to_digits(board, puzzle.shape.cells)
    if puzzle.shape.size[0] > 1:
        return game_id_start(puzzle) + to_hex(digits)
    buttons = [f"({','.join(map(str, cells_on(mask)))})" for mask in puzzle.masks]
    return f"[{digits.replace('0', '.').replace('1', '#')}] {' '.join(buttons)}"


def game_id_start(puzzle: Puzzle) -> str:
    """Write a game ID up to its board: the size, with the width first, and the buttons' cells in hex."""
    rows, cols = puzzle.shape.size
    matrix = "".join(to_digits(mask, rows * cols) for mask in puzzle.masks)
    return f"{cols}x{rows}:{to_hex(matrix)},"


def to_hex(bits: str) -> str:
    """Convert binary digits to hex. The first is the top bit, and any padding goes at the end."""
    digits = (len(bits) + 3) // 4
    return f"{int(bits.ljust(4 * digits, '0'), 2):0{digits}x}"
