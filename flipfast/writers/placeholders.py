"""The fields of a template: the parts of a line that depend on the board, such as {distance}."""

from collections.abc import Callable, Iterator
from enum import Enum
from typing import NamedTuple

from ..core.batch import Answers, Batch, Damaged, status_of
from ..core.grids import Grids, Shape
from ..core.puzzle import Puzzle
from ..files.escaping import printable
from ..kernels.contract import BY_DISTANCE, GRID_BYTE, INDEX, SPAN, WAYS, Detail, Piece
from ..packing import DIGITS, cells_on, one_line, to_rows, widen

# The kernel's columns. Those of a table's kept text come last.
BOARD, PRESSES, HINTS, CANONICAL, NAMES, KEPT = range(6)


class Names(Enum):
    """Whether a batch has names, and whether they had to be escaped."""

    NONE = "the boards have none"
    PLAIN = "they can stand as they are"
    ESCAPED = "they have been made safe for the format"


class Context(NamedTuple):
    """Everything that the renderer's tables depend on."""

    puzzle: Puzzle
    proven: bool
    names: Names
    source: str = ""  # only if the template shows it


def encode(text: str) -> bytes:
    return text.encode("utf-8", "backslashreplace")


def by_distance(text_of: Callable[[int], bytes], puzzle: Puzzle) -> Piece:
    """Make a look-up that has a text for each distance, from -1 upward."""
    most = puzzle.press_shape.cells * (puzzle.shape.states - 1)
    return Piece(BY_DISTANCE, [text_of(distance) for distance in range(-1, most + 1)])


def _by_byte(shape: Shape, text_of: Callable[[int, int], bytes]) -> Iterator[list[bytes]]:
    """For each byte of a packed grid, yield the texts of its 256 values. `text_of` takes a cell and its value."""
    cells_in_byte = 8 if shape.states == 2 else 1
    for first in range(0, shape.cells, cells_in_byte):
        texts = [b""]
        for cell in range(first, min(first + cells_in_byte, shape.cells)):
            values = [text_of(cell, value) for value in range(shape.states)]
            texts = [text + value for value in values for text in texts]
        yield texts + [b""] * (256 - len(texts))


class Field:
    """One field. `text` writes it for one board, and `pieces` turns it into look-ups for the kernel's renderer."""

    wanted = Detail.DISTANCES
    is_answer = True  # An impossible or a damaged board has no value for such a field.
    column: int | None = None  # the grid that it shows, if any

    def text(self, batch: Batch, answers: Answers, n: int) -> bytes:
        raise NotImplementedError

    def pieces(self, context: Context) -> list[Piece | bytes]:
        raise NotImplementedError

    def longest(self, puzzle: Puzzle) -> int:
        """Estimate the field's greatest length, in bytes."""
        return 10


class Label(Field):
    """A field that needs neither the board nor its answer, so a damaged record has it too."""

    is_answer = False

    def text(self, batch: Batch | Damaged, answers: Answers | None, n: int) -> bytes:
        raise NotImplementedError


class Index(Label):
    def text(self, batch: Batch | Damaged, answers: Answers | None, n: int) -> bytes:
        return b"%d" % (batch.before + n + 1)

    def pieces(self, context: Context) -> list[Piece | bytes]:
        return [Piece(INDEX)]


class Name(Label):
    """A board's name. `escape` makes any name safe. To a plain name, it only adds `quote` on each side."""

    def __init__(self, escape: Callable[[str], str], quote: bytes = b"") -> None:
        self.escape, self._quote = escape, quote

    def text(self, batch: Batch | Damaged, answers: Answers | None, n: int) -> bytes:
        return encode(self.escape(batch.names[n] if batch.names else ""))

    def pieces(self, context: Context) -> list[Piece | bytes]:
        if context.names is Names.NONE:
            return [encode(self.escape(""))]
        quote = self._quote if context.names is Names.PLAIN else b""
        return [quote, Piece(SPAN, column=NAMES), quote]


class File(Label):
    """The name of the input that a board came from."""

    def text(self, batch: Batch | Damaged, answers: Answers | None, n: int) -> bytes:
        return encode(printable(batch.source))

    def pieces(self, context: Context) -> list[Piece | bytes]:
        return [encode(printable(context.source))]

    def longest(self, puzzle: Puzzle) -> int:
        return 100


class Kept(Label):
    """A part of a table's row that --set copies unchanged."""

    def __init__(self, number: int) -> None:
        self._number = number

    def text(self, batch: Batch | Damaged, answers: Answers | None, n: int) -> bytes:
        return bytes(batch.rows.kept[self._number].raw(n))

    def pieces(self, context: Context) -> list[Piece | bytes]:
        return [Piece(SPAN, column=KEPT + self._number)]


class Distance(Field):
    def text(self, batch: Batch, answers: Answers, n: int) -> bytes:
        return b"%d" % answers.distances[n]

    def pieces(self, context: Context) -> list[Piece | bytes]:
        return [by_distance(lambda distance: b"%d" % distance, context.puzzle)]

    def longest(self, puzzle: Puzzle) -> int:
        return 4


class Status(Field):
    def text(self, batch: Batch, answers: Answers, n: int) -> bytes:
        return answers.status(n).encode()

    def pieces(self, context: Context) -> list[Piece | bytes]:
        return [by_distance(lambda distance: status_of(distance, context.proven).encode(), context.puzzle)]


class Ways(Field):
    wanted = Detail.TIES

    def text(self, batch: Batch, answers: Answers, n: int) -> bytes:
        return b"%d" % answers.ways[n]

    def pieces(self, context: Context) -> list[Piece | bytes]:
        return [Piece(WAYS)]


class Grid(Field):
    """All the cells of the board, of its presses or of its hints."""

    column: int

    def __init__(self, column: int, symbols: str = DIGITS, between_cells: str = "", between_rows: str = "/") -> None:
        self.column, self._between_cells, self.between_rows = column, between_cells, between_rows
        self._symbols = str.maketrans(DIGITS[: len(symbols)], symbols)
        self.wanted = {PRESSES: Detail.PRESSES, HINTS: Detail.TIES}.get(column, Detail.DISTANCES)
        self.is_answer = column in (PRESSES, HINTS)

    def text(self, batch: Batch, answers: Answers, n: int) -> bytes:
        return encode(self._text(grids_of(self.column, batch, answers)[n], batch.puzzle))

    def pieces(self, context: Context) -> list[Piece | bytes]:
        """Make a look-up for each byte of the grid, which gives its cells and their separators."""
        shape = self._shape(context.puzzle)
        ones = widen((1 << shape.cells) - 1, shape.states)
        filled = [self._text(value * ones, context.puzzle) for value in range(shape.states)]
        starts = [self._place(cell, shape) for cell in range(shape.cells)] + [len(filled[0])]
        tables = _by_byte(shape, lambda cell, value: encode(filled[value][starts[cell] : starts[cell + 1]]))
        return [Piece(GRID_BYTE, 2 * texts, self.column, byte) for byte, texts in enumerate(tables)]

    def longest(self, puzzle: Puzzle) -> int:
        shape = self._shape(puzzle)
        return self._place(shape.cells, shape)

    def _shape(self, puzzle: Puzzle) -> Shape:
        return puzzle.press_shape if self.is_answer else puzzle.shape

    def _place(self, cell: int, shape: Shape) -> int:
        row = cell // shape.size[1]
        return cell + row * len(self.between_rows) + (cell - row) * len(self._between_cells)

    def _text(self, grid: int, puzzle: Puzzle) -> str:
        shape = self._shape(puzzle)
        rows = to_rows(grid, shape.size, shape.states, 0 if self.is_answer else puzzle.holes)
        rows = [row.translate(self._symbols) for row in rows]
        if self._between_cells:
            rows = list(map(self._between_cells.join, rows))
        return one_line(rows) if self.between_rows == "/" else self.between_rows.join(rows)


class BoardText(Grid):
    """The board, or its canonical form, as a table of answers holds it.

    A board with its own rules is written with them, between two `quote`s, so that it reads back.
    """

    def __init__(self, column: int = BOARD, quote: str = "", symbols: str = DIGITS) -> None:
        super().__init__(column, symbols)
        self._quote = quote

    def text(self, batch: Batch, answers: Answers, n: int) -> bytes:
        board = batch.boards[n] if self.column == BOARD else grids_of(self.column, batch.slice(n, 1), answers)[0]
        if not batch.puzzle.has_own_rules:
            return encode(self._text(board, batch.puzzle))
        from .own_rules import own_rules_line

        return encode(self._quote + own_rules_line(batch.puzzle, board) + self._quote)


class MovesField(Field):
    """The presses as a list of moves. `pattern` formats a row and a column, which count from `base`."""

    wanted, column = Detail.PRESSES, PRESSES

    def __init__(self, pattern: bytes, between: bytes, base: int) -> None:
        self._pattern, self._between, self._base = pattern, between, base

    def text(self, batch: Batch, answers: Answers, n: int) -> bytes:
        shape = batch.puzzle.press_shape
        return self._between.join([self._move(cell, shape) for cell in cells_on(answers.presses[n], shape.states)])

    def pieces(self, context: Context) -> list[Piece | bytes]:
        """Make a look-up for each byte of the presses. Its first half starts the list, and its second continues it."""
        shape = context.puzzle.press_shape
        pieces: list[Piece | bytes] = []
        tables = _by_byte(shape, lambda cell, times: (self._between + self._move(cell, shape)) * times)
        for byte, later in enumerate(tables):
            at_start = [text.removeprefix(self._between) for text in later]
            pieces.append(Piece(GRID_BYTE, at_start + later, PRESSES, byte))
        return pieces

    def longest(self, puzzle: Puzzle) -> int:
        return 3 * puzzle.press_shape.cells * (puzzle.shape.states - 1)

    def _move(self, cell: int, shape: Shape) -> bytes:
        row, col = divmod(cell, shape.size[1])
        return self._pattern % (row + self._base, col + self._base)


def grids_of(column: int, batch: Batch, answers: Answers) -> Grids:
    if column == BOARD:
        return batch.boards
    if column == CANONICAL:
        from ..core.symmetry import canonical_forms

        return canonical_forms(batch.puzzle, batch.boards)
    return answers.presses if column == PRESSES else answers.hints


# What --template knows.
FIELDS: dict[str, Field] = {
    "index": Index(),
    "name": Name(printable),
    "file": File(),
    "distance": Distance(),
    "moves": MovesField(b"r%dc%d", b" ", 1),
    "presses": Grid(PRESSES),
    "grid": Grid(PRESSES, between_cells=" ", between_rows="\n"),
    "ways": Ways(),
    "hints": Grid(HINTS),
    "canonical": BoardText(CANONICAL),
}
COLUMN_FIELDS: dict[str, Field] = {**FIELDS, "status": Status(), "board": BoardText()}  # what a table's column can hold
