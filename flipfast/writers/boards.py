"""Writes boards without answers, in forms that read back with no --size."""

from collections.abc import Iterable

from ..core.batch import Answers, Batch
from ..core.grids import Grids
from ..core.puzzle import Puzzle
from ..errors import LimitError, OptionError
from ..files.sink import Sink
from ..game import MAX_CELLS
from ..kernels import Kernel
from ..kernels.contract import GRID_BYTE, KernelAnswers, Piece
from ..packing import to_digits
from ..parsing.boards import is_row_or_board
from .lines import Lines
from .own_rules import game_id_start, to_hex
from .placeholders import BOARD, Context, Field, Grid
from .templates import Template

WRITTEN_AT_ONCE = 1 << 21  # bytes


class BoardWriter:
    """Writes the formats grid, line and tatham."""

    def __init__(self, puzzle: Puzzle, format: str, symbols: str, kernel: Kernel) -> None:
        self._puzzle, self._format = puzzle, format
        self._lines = Lines(_template(puzzle, format, symbols), kernel)

    def write(self, sink: Sink, blocks: Iterable[Grids], count: int | None = None) -> None:
        """Write a whole file. It starts with a count line if `count` is given."""
        puzzle, count_text = self._puzzle, "" if count is None else str(count)
        if count_text:
            sink.write(f"{count_text}\n".encode())
        if self._needs_a_size_line(count_text):
            sink.write(b"%d %d\n" % puzzle.shape.size)
        no_answers, step = Answers(puzzle, KernelAnswers(())), max(WRITTEN_AT_ONCE // self._lines.longest(puzzle), 1)
        skipped = 1 if self._format == "grid" else 0  # no blank line stands above the first
        for block in blocks:
            for boards in block.parts(step):
                sink.write(self._lines.render(Batch(puzzle, boards, range(len(boards))), no_answers)[skipped:])
                skipped = 0

    def _needs_a_size_line(self, count_text: str) -> bool:
        """Whether a reader would be unsure of the size, or could misread the count or a lone cell."""
        rows, cols = self._puzzle.shape.size
        if self._format == "tatham":
            return False
        if rows != cols or rows == 1:
            return True
        count_looks_like_a_row = len(count_text) == cols and not count_text.strip("01")
        return self._format == "grid" and (is_row_or_board(cols) or count_looks_like_a_row)


def _template(puzzle: Puzzle, format: str, symbols: str) -> Template:
    """Make the template of one board. In the format `grid`, each board starts with a blank line."""
    if format == "tatham":
        return Template([GameId(puzzle), b"\n"], [], [])
    if format == "grid":
        return Template([b"\n", Grid(BOARD, symbols, between_rows="\n"), b"\n"], [], [])
    return Template([Grid(BOARD, symbols), b"\n"], [], [])


class GameId(Field):
    """A game ID of Simon Tatham's Flip."""

    column = BOARD

    def __init__(self, puzzle: Puzzle) -> None:
        shape = puzzle.shape
        if shape.states > 2 or puzzle.holes or puzzle.press_shape is not shape or puzzle.goals != [0]:
            raise OptionError("a game ID takes two states, no holes, one button for each cell, and the goal all off")
        if shape.cells > MAX_CELLS:
            raise LimitError(f"a game ID has at most {MAX_CELLS} cells")
        self._start = game_id_start(puzzle).encode()

    def text(self, batch: Batch, answers: Answers, n: int) -> bytes:
        return self._start + to_hex(to_digits(batch.boards[n], batch.puzzle.shape.cells)).encode()

    def pieces(self, context: Context) -> list[Piece | bytes]:
        cells = context.puzzle.shape.cells
        pieces: list[Piece | bytes] = [self._start]
        for first in range(0, cells, 8):
            count = min(8, cells - first)
            texts = [to_hex(to_digits(byte % (1 << count), count)).encode() for byte in range(256)]
            pieces.append(Piece(GRID_BYTE, texts * 2, BOARD, first // 8))
        return pieces

    def longest(self, puzzle: Puzzle) -> int:
        return len(self._start) + puzzle.shape.cells
