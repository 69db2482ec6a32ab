"""Draws a solution with rich: for a terminal, as plain ASCII, or as SVG."""

from __future__ import annotations

import io
from collections.abc import Iterator

from rich.console import Console
from rich.segment import Segment, Segments
from rich.style import Style

from .board import Board
from .engines.moves import effect
from .errors import plural
from .game import FLIP, Game
from .notation import to_rows
from .results import Solution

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

Frame = tuple[str, int, int]  # a caption, a board, and the cells to mark on it
Row = list[Segment]


class Picture:
    """The start, and then the board as each move leaves it, with the pressed cell marked."""

    def __init__(self, game: Game, board: Board, solution: Solution | None, name: str | None) -> None:
        self._size, self._name = board.size, name
        self._letters, self._colours = ("wb", _PIECES) if game == FLIP else ("01", _LIGHTS)
        self._frames: list[Frame] = [("Start", board.bits, 0)]
        self._verdict = "Impossible"
        if solution is None:
            return
        self._verdict = f"Solved in {plural(solution.distance, 'move')}" + " (not proven optimal)" * (
            not solution.optimal
        )
        if solution.distance and (solution.distance > MAX_STEPS or max(board.size) > MAX_STEP_SIDE):
            self._frames = [("Press the marked cells, in any order", board.bits, solution.presses.bits)]
            return
        bits = board.bits
        for number, (row, col) in enumerate(solution.moves, 1):
            press = 1 << row * board.size[1] + col
            bits ^= effect(game, board.size, press)
            self._frames.append((f"{number}. r{row + 1}c{col + 1}", bits, press))

    def text(self) -> str:
        return "".join("".join(part.text for part in row).rstrip() + "\n" for row in self._rows(80, False))

    def coloured(self) -> str:
        """For standard output, which is a terminal."""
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
        colour &= self._size[0] * self._size[1] <= MAX_PAINTED
        cell = 2 if colour and 3 * self._size[1] > width else 3
        span = max(cell * self._size[1], *(len(caption) for caption, _, _ in self._frames))
        across = max((width + len(GAP)) // (span + len(GAP)), 1)
        bold = Style(bold=True)
        if self._name:
            yield [Segment(self._name, bold)]
        for start in range(0, len(self._frames), across):
            frames = self._frames[start : start + across]
            yield [Segment(GAP.join(caption.ljust(span) for caption, _, _ in frames).rstrip())]
            between = Segment(GAP + " " * (span - cell * self._size[1]))
            for rows in zip(*(self._draw(frame, colour, cell) for frame in frames), strict=True):
                yield [part for row in rows for part in (between, *row)][1:]
            yield []
        yield [Segment(self._verdict, bold)]

    def _draw(self, frame: Frame, colour: bool, width: int) -> Iterator[Row]:
        (_, bits, marks), (discs, shades) = frame, self._colours
        for y, rows in enumerate(zip(to_rows(bits, self._size), to_rows(marks, self._size), strict=True)):
            cells = [(digit == "1", mark == "1") for digit, mark in zip(*rows, strict=True)]
            if not colour:
                yield [Segment("".join(("[%s]" if marked else " %s ") % self._letters[on] for on, marked in cells))]
                continue
            row = []
            for x, (on, marked) in enumerate(cells):
                ground = Style(bgcolor=_PRESSED if marked else shades[(x + y) % 2])
                disc = Segment(discs[on][0], ground + Style(color=discs[on][1]))
                row += [Segment(" " * (width - 2), ground), disc, Segment(" ", ground)]
            yield row
