"""The layout of a record: which bytes are cells, which may vary, and what all the others must be.

A record is the text of one board. A parser makes a layout from a record that it has accepted, and only if it would read
every record of that layout in the same way. The compiled scanner then reads those records in bulk.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from ..core.batch import Batch
from ..core.grids import Grids, Shape
from ..core.puzzle import Puzzle
from ..core.texts import Rows, Slot, Texts
from ..kernels import Kernel
from ..kernels.contract import FIXED, KERNEL_CELLS, MARK, Bytes, Scanned, Step
from ..parsing.boards import blank_decimals
from ..parsing.symbols import any_case

MAX_RECORD = 1 << 15  # bytes
PRINTABLE = bytes(range(32, 127))

# A mark and a gap may have the same offset, as they do at an empty field. This is their order there.
BEFORE, GAP, AFTER = range(3)
Point = tuple[int, int]  # an offset in the record, and BEFORE or AFTER


class Gap:
    """A part of a record that may vary, such as a name. `step` says what it may hold."""

    def __init__(self, start: int, end: int, step: Step) -> None:
        self.start, self.end, self.step = start, end, step


class Capture:
    """A part of each record whose text is wanted."""

    def __init__(self, start: Point, end: Point, unquote: Callable[[str], str] = str, is_literal: bool = True) -> None:
        self.start = start
        self.end = end
        self.unquote = unquote
        self.is_literal = is_literal  # see Texts


class LayoutSpec(NamedTuple):
    """An example record, and where its cells, gaps and captures are."""

    record: bytes
    puzzle: Puzzle
    symbols: str
    cells: Sequence[int]
    gaps: Sequence[Gap] = ()
    lines: int = 1
    board_line: int = 0  # how many of those lines stand above the board
    name: Capture | None = None
    claim: Capture | None = None
    kept: Sequence[Capture] = ()  # This and the next field are for --set.
    slots: tuple[Slot, ...] = ()


def capture(start: int, end: int, unquote: Callable[[str], str], is_literal: bool = True) -> Capture:
    return Capture((start, BEFORE), (end, AFTER), unquote, is_literal)


def cells_in(record: bytes, start: int, end: int, symbols: str) -> list[int]:
    """List the offsets of the cells in a part of a record."""
    text = record[start:end].decode("latin-1")
    if symbols == "01":
        text = blank_decimals(text)
    wanted = symbols + symbols.swapcase() if any_case(symbols) else symbols
    return [start + at for at, character in enumerate(text) if character in wanted]


def why_not_in_bulk(shape: Shape, symbols: str) -> str | None:
    """Explain why no kernel can read such boards from text, or return None if one can."""
    if shape.cells > KERNEL_CELLS:
        return f"its boards have more than {KERNEL_CELLS} cells"
    return None if symbols.isascii() else "its symbols are not ASCII"


def is_scannable(puzzle: Puzzle, symbols: str) -> bool:
    return puzzle.shape.states == 2 and not puzzle.has_own_rules and not why_not_in_bulk(puzzle.shape, symbols)


class Layout:
    """A compiled pattern for records of one shape. It is valid only while the parser is in `state`."""

    def __init__(self, spec: LayoutSpec, state: object, kernel: Kernel) -> None:
        self.puzzle, self.lines, self.state, self._spec = spec.puzzle, spec.lines, state, spec
        captures = [each for each in (spec.name, spec.claim, *spec.kept) if each]
        points = sorted({point for each in captures for point in (each.start, each.end)})
        self._marks = {point: number for number, point in enumerate(points)}
        steps = _steps(spec, points)
        self.is_fixed = len(steps) == 1
        self.length = sum(len(step.text) for step in steps if step.kind == FIXED)  # without the gaps
        self.line_end = spec.record[-1:]
        symbols = spec.symbols
        self.scanner = kernel.Scanner(steps, spec.puzzle.shape.width, symbols.encode(), any_case(symbols))

    def batch(self, scanned: Scanned, data: Bytes, lines_before: int) -> Batch:
        """Make a batch of the records that the scanner found in `data`."""
        spec, first = self._spec, lines_before + 1 + self._spec.board_line
        boards = Grids(self.puzzle.shape, scanned.boards)
        lines = range(first, first + scanned.records * self.lines, self.lines)

        def texts(part: Capture) -> Texts:
            starts, ends = scanned.marks[self._marks[part.start]], scanned.marks[self._marks[part.end]]
            return Texts(data, starts, ends, part.unquote, part.is_literal)

        names = texts(spec.name) if spec.name else None
        claims = texts(spec.claim) if spec.claim else None
        rows = Rows(spec.slots, list(map(texts, spec.kept))) if spec.kept else None
        return Batch(self.puzzle, boards, lines, names, claims, rows, was_scanned=True)


def compile_layout(spec: LayoutSpec, state: object, kernel: Kernel) -> Layout | None:
    """Compile a layout, or return None if the scanner cannot read such records."""
    if not is_scannable(spec.puzzle, spec.symbols) or len(spec.cells) != spec.puzzle.shape.cells:
        return None
    if spec.record.startswith(b"\n") and spec.record.endswith(b"\r"):  # two of them would meet in one CRLF
        return None
    return Layout(spec, state, kernel)


def _steps(spec: LayoutSpec, marks: Sequence[Point]) -> list[Step]:
    """Cut the example record into the scanner's steps, at its gaps and marks."""
    breaks = [((gap.start, GAP), gap.end, gap.step) for gap in spec.gaps]
    breaks += [(point, point[0], Step(MARK)) for point in marks]
    steps, at = [], 0

    def add_fixed(end: int) -> None:
        if end > at:
            steps.append(Step(FIXED, spec.record[at:end], [cell - at for cell in spec.cells if at <= cell < end]))

    for (start, _), end, step in sorted(breaks, key=lambda each: each[0]):
        add_fixed(start)
        steps.append(step)
        at = end
    add_fixed(len(spec.record))
    return steps
