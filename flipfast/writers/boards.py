"""Boards without answers, in forms that read back with no --size."""

from ..core.batch import Answers, Batch
from ..core.puzzle import Puzzle
from ..errors import LimitError, OptionError
from ..game import MAX_CELLS
from ..kernels.contract import GRID_BYTE, Piece
from ..packing import to_digits
from .fields import BOARD, Context, Field, Grid
from .templates import Template


def board_template(puzzle: Puzzle, format: str, symbols: str) -> Template:
    """In the `grid` format each board starts with a blank line, which the caller leaves off the first."""
    if format == "tatham":
        return Template([GameId(puzzle), b"\n"], [], [])
    if format == "grid":
        return Template([b"\n", Grid(BOARD, symbols, between_rows="\n"), b"\n"], [], [])
    return Template([Grid(BOARD, symbols), b"\n"], [], [])


class GameId(Field):
    """A game ID of Simon Tatham's Flip: the size, width first, and in hex the buttons' cells and the board."""

    def __init__(self, puzzle: Puzzle) -> None:
        shape = puzzle.shape
        if shape.states > 2 or puzzle.holes or puzzle.press_shape is not shape or puzzle.goals != [0]:
            raise OptionError("a game ID takes two states, no holes, one button for each cell, and the goal all off")
        if shape.cells > MAX_CELLS:
            raise LimitError(f"a game ID has at most {MAX_CELLS} cells")
        matrix = "".join(to_digits(mask, shape.cells) for mask in puzzle.masks)
        self._start = f"{shape.size[1]}x{shape.size[0]}:{_hex(matrix)},".encode()

    def text(self, batch: Batch, answers: Answers, n: int) -> bytes:
        return self._start + _hex(to_digits(batch.boards[n], batch.puzzle.shape.cells)).encode()

    def pieces(self, context: Context) -> list[Piece | bytes]:
        cells = context.puzzle.shape.cells
        pieces: list[Piece | bytes] = [self._start]
        for first in range(0, cells, 8):
            count = min(8, cells - first)
            texts = [_hex(to_digits(byte % (1 << count), count)).encode() for byte in range(256)]
            pieces.append(Piece(GRID_BYTE, texts * 2, BOARD, first // 8))
        return pieces

    def longest(self, puzzle: Puzzle) -> int:
        return len(self._start) + puzzle.shape.cells


def _hex(bits: str) -> str:
    """The first bit on top, and any padding at the end."""
    digits = (len(bits) + 3) // 4
    return f"{int(bits.ljust(4 * digits, '0'), 2):0{digits}x}"
