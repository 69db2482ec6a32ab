"""Draws a solution with rich: for a terminal, as plain ASCII, or as SVG."""

import io
from collections.abc import Iterator
from typing import NamedTuple

from rich.color import Color, blend_rgb, parse_rgb_hex
from rich.console import Console
from rich.segment import Segment, Segments
from rich.style import Style

from ..core.puzzle import Puzzle
from ..engines.moves import play
from ..errors import plural
from ..game import FLIP, usual_symbols
from ..packing import HOLE, cells_on, to_rows, widen
from ..results import Solution

MAX_STEPS, MAX_STEP_SIDE = 40, 12  # beyond either, one picture shows all the presses
MAX_PAINTED = 128 * 128  # cells; a larger board is drawn in letters even where there is colour
GAP = "   "

# The sign and colour of a cell that is off and of one that is on, and two shades for the board under them.
_PIECES = (("●", "#ffffff"), ("●", "#000000")), ("#3a9a62", "#328a57")
_LIGHTS = (("·", "#aab2c2"), ("●", "#ffd54a")), ("#4d586e", "#444e62")
_PRESSED = "#e5432e"
_SVG = """<svg class="rich-terminal" viewBox="0 0 {width} {height}" xmlns="http://www.w3.org/2000/svg">
<style>.{unique_id}-matrix {{ font-family: "DejaVu Sans Mono", Menlo, monospace; font-size: {char_height}px; }}
{styles}</style>
<defs><clipPath id="{unique_id}-clip-terminal"><rect width="{terminal_width}" height="{terminal_height}"/></clipPath>
{lines}</defs>
{chrome}
<g transform="translate({terminal_x}, {terminal_y})" clip-path="url(#{unique_id}-clip-terminal)">
{backgrounds}
<g class="{unique_id}-matrix">{matrix}</g>
</g>
</svg>
"""

Row = list[Segment]


class Frame(NamedTuple):
    """One picture of a grid, with its caption."""

    caption: str
    cells: list[str]  # rows of digits and holes
    marks: int = 0  # a bit for each cell that is marked


class Picture:
    """A drawing of the start, and of the board after each move, with the pressed cell marked.

    A button that is on no cell is marked by the cells that it changes.
    """

    def __init__(self, puzzle: Puzzle, board: int, solution: Solution | None, name: str | None) -> None:
        self._puzzle, self._name = puzzle, name
        self._letters = usual_symbols(puzzle.game)
        self._colours = _PIECES if puzzle.game == FLIP else _LIGHTS
        self._frames = [self._frame("Start", board)]
        self._verdict = "Impossible"
        if solution is None:
            return
        self._verdict = f"Solved in {plural(solution.distance, 'move')}"
        if not solution.optimal:
            self._verdict += " (not proven optimal)"
        presses = solution.presses._packed
        if solution.distance <= MAX_STEPS and max(puzzle.shape.size) <= MAX_STEP_SIDE:
            self._frames += self._steps(board, presses)
        elif presses and puzzle.press_shape is puzzle.shape and puzzle.shape.states == 2:
            self._frames = [self._frame("Press the marked cells, in any order", board, presses)]
        elif presses:
            counts = to_rows(presses, puzzle.press_shape.size, puzzle.shape.states, puzzle.missing_buttons)
            self._frames.append(Frame("Press each button so many times", counts))

    def _frame(self, caption: str, board: int, marks: int = 0) -> Frame:
        shape = self._puzzle.shape
        return Frame(caption, to_rows(board, shape.size, shape.states, self._puzzle.holes), marks)

    def _steps(self, board: int, presses: int) -> Iterator[Frame]:
        puzzle, shape = self._puzzle, self._puzzle.shape
        for number, button in enumerate(cells_on(presses, shape.states), 1):
            board = play(puzzle, board, widen(1 << button, shape.states))
            if puzzle.press_shape is shape:
                row, col = divmod(button, shape.size[1])
                yield self._frame(f"{number}. r{row + 1}c{col + 1}", board, 1 << button)
            else:
                yield self._frame(f"{number}. button {button + 1}", board, puzzle.masks[button])

    def text(self) -> str:
        return "".join("".join(part.text for part in row).rstrip() + "\n" for row in self._rows(80, False))

    def coloured(self) -> str:
        """Draw in colour, for a standard output that is a terminal."""
        console = Console()
        if console.no_color or not console.color_system:
            return self.text()
        with console.capture() as capture:
            self._print(console, console.width)
        return capture.get()

    def svg(self) -> str:
        width = max(sum(part.cell_length for part in row) for row in self._rows(84, True))
        console = Console(file=io.StringIO(), record=True, width=width, color_system="truecolor", no_color=False)
        self._print(console, 84)
        return console.export_svg(title="", code_format=_SVG, unique_id="flipfast")

    def _print(self, console: Console, width: int) -> None:
        rows = self._rows(width, True)
        console.print(Segments([part for row in rows for part in (*row, Segment.line())]), crop=False)

    def _rows(self, width: int, colour: bool) -> Iterator[Row]:
        colour &= self._puzzle.shape.cells <= MAX_PAINTED
        cols = max(len(frame.cells[0]) for frame in self._frames)
        cell = 2 if colour and 3 * cols > width else 3
        span = max(cell * cols, *(len(frame.caption) for frame in self._frames))
        across = max((width + len(GAP)) // (span + len(GAP)), 1)
        if len({(len(frame.cells), len(frame.cells[0])) for frame in self._frames}) > 1:
            across = 1
        bold = Style(bold=True)
        if self._name:
            yield [Segment(self._name, bold)]
        for start in range(0, len(self._frames), across):
            frames = self._frames[start : start + across]
            yield [Segment(GAP.join(frame.caption.ljust(span) for frame in frames).rstrip())]
            between = Segment(GAP + " " * (span - cell * cols))
            for rows in zip(*(self._draw(frame, colour, cell) for frame in frames), strict=True):
                yield [part for row in rows for part in (between, *row)][1:]
            yield []
        yield [Segment(self._verdict, bold)]

    def _draw(self, frame: Frame, colour: bool, width: int) -> Iterator[Row]:
        marks = to_rows(frame.marks, (len(frame.cells), len(frame.cells[0])))
        for y, rows in enumerate(zip(frame.cells, marks, strict=True)):
            cells = [(digit, mark == "1") for digit, mark in zip(*rows, strict=True)]
            if colour:
                yield [part for x, cell in enumerate(cells) for part in self._painted(*cell, (x + y) % 2, width)]
            else:
                yield [Segment("".join(self._lettered(*cell) for cell in cells))]

    def _lettered(self, digit: str, is_marked: bool) -> str:
        letter = " " if digit == HOLE else self._letters[int(digit)]
        return f"[{letter}]" if is_marked else f" {letter} "

    def _painted(self, digit: str, is_marked: bool, parity: int, width: int) -> Row:
        if digit == HOLE:
            return [Segment(" " * width)]
        (signs, shades), states = self._colours, self._puzzle.shape.states
        ground = Style(bgcolor=_PRESSED if is_marked else shades[parity])
        if states == 2:
            sign, ink = signs[int(digit)][0], Style(color=signs[int(digit)][1])
        else:  # a digit, on a shade between the board's and that of a light
            share = int(digit) / (states - 1)
            shade = blend_rgb(parse_rgb_hex(shades[parity][1:]), parse_rgb_hex(signs[1][1][1:]), share)
            ground = ground if is_marked else Style(bgcolor=Color.from_triplet(shade))
            sign, ink = digit, Style(color="#000000" if share >= 0.5 and not is_marked else "#ffffff")
        return [Segment(" " * (width - 2), ground), Segment(sign, ground + ink), Segment(" ", ground)]
