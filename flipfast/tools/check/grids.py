"""Reads claimed grids of presses from the lines of a file. A grid is on one line, or has a line for each row."""

from collections.abc import Iterator
from itertools import islice, takewhile
from typing import NamedTuple

from ...core.batch import Answers, Batch, Damaged
from ...core.texts import Texts
from ...engines import EngineCache
from ...packing import Size
from .claims import AnswerFile
from .compare import Claims, Failure
from .verdicts import MISSING, Case, format_that_solves, is_row_of_presses, judge


class Line(NamedTuple):
    text: str
    gap: int  # how many blank lines, comments and fences stand above it


class GridClaims(Claims):
    """Joins the rows of each grid into one claim. The file has to keep its gaps.

    A grid has as many rows as its board. Gaps may show that it has lost or doubled a row, but they may also be stray.
    So such a grid waits for the next board, and then ends wherever that leaves right answers.
    """

    def __init__(self, file: AnswerFile, allow_longer: bool, engines: EngineCache) -> None:
        self.file, self._allow_longer = file, allow_longer
        self._lines = _lines(file.texts)
        self._ahead = list(islice(self._lines, 1))
        self._waiting: Case | None = None
        # A damaged board and an extra answer have no size of their own, so they get that of the last board.
        self._size = engines.own_puzzle("").press_shape.size if engines.game.size else (1, 1)

    def failures(self, batch: Batch, answers: Answers) -> Iterator[Failure]:
        size = batch.puzzle.press_shape.size
        for n in range(len(batch.lines)):
            case = Case(batch, answers, n)
            if self._waiting:
                yield from self.waiting_failures(case)
            self._size = size
            count = self._count_by_gaps()
            if count == self._count_lines(0, size):
                yield from self._take(case, count)
            else:
                self._waiting = case

    def waiting_failures(self, following: Case | None = None) -> Iterator[Failure]:
        case, self._waiting = self._waiting, None
        if case is None:
            return
        by_size, by_gaps = self._count_lines(0, self._size), self._count_by_gaps()
        if self._is_next_right(following, by_size):
            count = by_size
        elif self._is_next_right(following, by_gaps) or self._verdict(case, 0, by_size):
            count = by_gaps
        else:  # The grid is right as it stands, and nothing shows that the gaps mean more.
            count = by_size
        yield from self._take(case, count)

    def _is_next_right(self, following: Case | None, start: int) -> bool:
        """Whether the next board's answer is right if it starts at this line. With no board, no line may be left."""
        if following is None:
            return start == len(self._ahead)
        return not self._verdict(following, start, self._count_lines(start, following.batch.puzzle.press_shape.size))

    def skip(self, record: Damaged) -> None:
        del self._ahead[: self._count_by_gaps()]

    def extras(self) -> Iterator[str]:
        while text := self._text(0, count := self._count_by_gaps()):
            del self._ahead[:count]
            yield text

    def _take(self, case: Case, count: int) -> list[Failure]:
        """Take so many lines as a board's answer, and judge it."""
        verdict = self._verdict(case, 0, count)
        if verdict.startswith("malformed") and not self.other_format:
            self.other_format = format_that_solves(case, self._text(0, count))
        del self._ahead[:count]
        return [(case, verdict)] if verdict else []

    def _verdict(self, case: Case, start: int, count: int) -> str:
        text = self._text(start, count)
        return judge(case, "presses", text, self._allow_longer) if text else MISSING

    def _text(self, start: int, count: int) -> str:
        return "\n".join([line.text for line in self._ahead[start : start + count]])

    def _count_lines(self, start: int, size: Size) -> int:
        """Count the lines of an answer whatever its gaps. A line that is no row is a whole answer."""
        return self._count_rows(start, start + size[0], size) or 1

    def _count_by_gaps(self) -> int:
        """Count the lines of the next answer. The gaps may show that a grid has lost rows, or has one too many."""
        height = self._size[0]
        self._read_ahead(2 * (height + 1) + 1)  # two grids with a row too many, and the line after them
        gaps = [line.gap for line in self._ahead]
        between_rows = min(gaps[1 : height + 1], default=0)  # It is more than 0 in a double-spaced file.
        ends = [n for n in range(1, len(gaps)) if gaps[n] > between_rows]
        first, second, *_ = *ends, len(gaps), len(gaps)
        if first != height and first <= height + 1:
            # A gap is stray if the rows below it fit into this grid, fill it and the next, or are too many for one.
            below, lacking = self._count_rows(first, second, self._size), -first % height
            is_stray = 0 < below <= lacking or below == lacking + height or below > height + 1
            height = height if is_stray else first
        return self._count_rows(0, height, self._size) or 1

    def _count_rows(self, start: int, stop: int, size: Size) -> int:
        """Count the lines ahead that are rows, from `start` on."""
        self._read_ahead(stop)
        return len(list(takewhile(lambda line: is_row_of_presses(line.text, size), self._ahead[start:stop])))

    def _read_ahead(self, count: int) -> None:
        self._ahead += islice(self._lines, max(count - len(self._ahead), 0))


def _lines(texts: Iterator[Texts]) -> Iterator[Line]:
    gap = 0
    for text in (some[n] for some in texts for n in range(len(some))):
        if text:
            yield Line(text, gap)
        gap = 0 if text else gap + 1
