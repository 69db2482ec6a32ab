"""A record's layout: which bytes are cells, which may vary, and what every other byte must be.

A reader makes one from a record that it has accepted, and only if any record of that layout would be read alike.
"""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from ..core.batch import Batch
from ..core.grids import Grids
from ..core.puzzle import Puzzle
from ..core.texts import Rows, Slot, Texts
from ..kernels.contract import FIXED, KERNEL_CELLS, MARK, Bytes, Scanned, Step
from ..parsing.boards import blank_decimals
from ..parsing.symbols import any_case

if TYPE_CHECKING:
    from ..kernels.pure import Kernel

MAX_RECORD = 1 << 15  # bytes
PRINTABLE = bytes(range(32, 127))

# A mark and a gap may have the same offset, as they do at an empty field. This is their order there.
BEFORE, GAP, AFTER = range(3)
Point = tuple[int, int]  # an offset in the record, and BEFORE or AFTER


class Gap:
    def __init__(self, start: int, end: int, step: Step) -> None:
        self.start, self.end, self.step = start, end, step


class Capture:
    """A part of each record that is wanted as text."""

    def __init__(self, start: Point, end: Point, unquote: Callable[[str], str] = str, is_literal: bool = True) -> None:
        self.start = start
        self.end = end
        self.unquote = unquote
        self.is_literal = is_literal  # as Texts has it


class Sketch(NamedTuple):
    """One record, and where its parts stand."""

    record: bytes
    puzzle: Puzzle
    symbols: str
    cells: Sequence[int]
    gaps: Sequence[Gap] = ()
    lines: int = 1
    board_line: int = 0  # how many of those stand above the board
    name: Capture | None = None
    claim: Capture | None = None
    kept: Sequence[Capture] = ()  # for --set, with the next two
    slots: tuple[Slot, ...] = ()
    is_json: bool = False


def capture(start: int, end: int, unquote: Callable[[str], str], is_literal: bool = True) -> Capture:
    return Capture((start, BEFORE), (end, AFTER), unquote, is_literal)


def cells_in(record: bytes, start: int, end: int, symbols: str) -> list[int]:
    """The offsets of the symbols in a part of a record."""
    text = record[start:end].decode("latin-1")
    if symbols == "01" and ("." in text or "e" in text.lower()):
        text = blank_decimals(text)
    wanted = symbols + symbols.swapcase() if any_case(symbols) else symbols
    return [start + at for at, character in enumerate(text) if character in wanted]


def obstacle(puzzle: Puzzle, symbols: str) -> str | None:
    """Why no layout can serve such boards, if none can."""
    if puzzle.shape.states > 2:
        return "its cells have more than two states"
    if puzzle.shape.cells > KERNEL_CELLS:
        return f"its boards have more than {KERNEL_CELLS} cells"
    if puzzle.is_one_off:
        return "each record has rules of its own"
    return None if symbols.isascii() else "its symbols are not ASCII"


class Layout:
    """`state` is the reader's, before and after such a record."""

    def __init__(self, sketch: Sketch, state: object, kernel: "Kernel") -> None:
        self.puzzle, self.lines, self.state, self._sketch = sketch.puzzle, sketch.lines, state, sketch
        captures = [each for each in (sketch.name, sketch.claim, *sketch.kept) if each]
        points = sorted({point for each in captures for point in (each.start, each.end)})
        self._marks = {point: number for number, point in enumerate(points)}
        steps = _steps(sketch, points)
        self.is_fixed = len(steps) == 1
        self.length = sum(len(step.text) for step in steps if step.kind == FIXED)  # without the gaps
        self.line_end = sketch.record[-1:]
        symbols = sketch.symbols
        self.scanner = kernel.Scanner(steps, sketch.puzzle.shape.width, symbols.encode(), any_case(symbols))

    def batch(self, scanned: Scanned, data: Bytes, lines_before: int) -> Batch:
        """The records that the scanner found in `data`."""
        sketch, first = self._sketch, lines_before + 1 + self._sketch.board_line
        boards = Grids(self.puzzle.shape, scanned.boards)
        lines = range(first, first + scanned.records * self.lines, self.lines)
        if not self._marks:
            return Batch(self.puzzle, boards, lines)

        def texts(part: Capture) -> Texts:
            starts, ends = scanned.marks[self._marks[part.start]], scanned.marks[self._marks[part.end]]
            return Texts(data, starts, ends, part.unquote, part.is_literal)

        names = texts(sketch.name) if sketch.name else None
        claims = texts(sketch.claim) if sketch.claim else None
        rows = Rows(sketch.is_json, sketch.slots, list(map(texts, sketch.kept))) if sketch.kept else None
        return Batch(self.puzzle, boards, lines, names, claims, rows)


def learn(sketch: Sketch, state: object, kernel: "Kernel") -> Layout | None:
    """The layout of a record, if the scanner can take it."""
    if obstacle(sketch.puzzle, sketch.symbols) or len(sketch.cells) != sketch.puzzle.shape.cells:
        return None
    if sketch.record.startswith(b"\n") and sketch.record.endswith(b"\r"):  # two of them would meet in one CRLF
        return None
    return Layout(sketch, state, kernel)


def _steps(sketch: Sketch, marks: Sequence[Point]) -> list[Step]:
    breaks = [((gap.start, GAP), gap.end, gap.step) for gap in sketch.gaps]
    breaks += [(point, point[0], Step(MARK)) for point in marks]
    steps, at = [], 0

    def add_fixed(end: int) -> None:
        if end > at:
            steps.append(Step(FIXED, sketch.record[at:end], [cell - at for cell in sketch.cells if at <= cell < end]))

    for (start, _), end, step in sorted(breaks, key=lambda each: each[0]):
        add_fixed(start)
        steps.append(step)
        at = end
    add_fixed(len(sketch.record))
    return steps
