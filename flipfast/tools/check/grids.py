"""Reads claimed grids of presses from the lines of a file. A grid is on one line, or has a line for each row."""

from collections.abc import Iterator
from itertools import islice, takewhile
from typing import NamedTuple

from ...core.batch import Answers, Batch
from ...core.texts import Texts
from ...engines import EngineCache
from .claims import AnswerFile
from .compare import Failure, ListedClaims
from .verdicts import is_row_of_presses


class Line(NamedTuple):
    text: str
    gap: int  # how many blank lines, comments and fences stand above it


class GridClaims(ListedClaims):
    """Joins the rows of each grid into one claim. The file has to keep its gaps."""

    def __init__(self, file: AnswerFile, allow_longer: bool, engines: EngineCache) -> None:
        super().__init__(file, "presses", allow_longer, engines)
        self._lines = _lines(file.texts)
        self._ahead = list(islice(self._lines, 1))
        # A damaged board and an extra answer have no size of their own, so they get that of the last board.
        self._size = engines.own_puzzle("").press_shape.size if engines.game.size else (1, 1)

    def failures(self, batch: Batch, answers: Answers) -> Iterator[Failure]:
        self._size = batch.puzzle.press_shape.size
        return super().failures(batch, answers)

    def _take(self, most: int) -> Texts:
        return Texts.of(list(islice(iter(self._next_grid, ""), most)))

    def _next_grid(self) -> str:
        wanted = 2 * (self._size[0] + 1) + 1  # two grids with a row too many, and the line after them
        self._ahead += islice(self._lines, max(wanted - len(self._ahead), 0))
        count = self._count_rows(0, self._height_by_gaps()) or 1  # A line that is no row is a whole answer.
        lines, self._ahead = self._ahead[:count], self._ahead[count:]
        return "\n".join([line.text for line in lines])

    def _height_by_gaps(self) -> int:
        """Return how many lines the next grid has. The gaps may show that it has lost rows, or has one too many."""
        height, gaps = self._size[0], [line.gap for line in self._ahead]
        between_rows = min(gaps[1 : height + 1], default=0)  # It is more than 0 in a double-spaced file.
        ends = [n for n in range(1, len(gaps)) if gaps[n] > between_rows]
        first, second, *_ = *ends, len(gaps), len(gaps)
        if first == height or first > height + 1:
            return height
        # The gap is a stray one if the rows below it fit into this grid, fill it and the next, or are too many for one.
        below, lacking = self._count_rows(first, second), -first % height
        is_stray = 0 < below <= lacking or below == lacking + height or below > height + 1
        return height if is_stray else first

    def _count_rows(self, start: int, stop: int) -> int:
        """Count the lines ahead that are rows, from `start` on."""
        return len(list(takewhile(lambda line: is_row_of_presses(line.text, self._size), self._ahead[start:stop])))


def _lines(texts: Iterator[Texts]) -> Iterator[Line]:
    gap = 0
    for text in (some[n] for some in texts for n in range(len(some))):
        if text:
            yield Line(text, gap)
        gap = 0 if text else gap + 1
