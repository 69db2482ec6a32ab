"""Reads claimed grids of presses from the lines of a file. A grid is on one line, or has a line for each row."""

from collections import deque
from collections.abc import Callable, Iterator
from itertools import islice, takewhile
from typing import NamedTuple

from ...core.batch import Answers, Batch, Damaged
from ...core.texts import Texts
from ...engines import EngineCache
from ...packing import Size
from .claims import AnswerFile
from .compare import Claims, Failure
from .verdicts import MISSING, Case, is_row_of_presses, judge

WITNESSES = 6  # boards after a doubtful grid, whose answers show where it ends


class Line(NamedTuple):
    text: str
    gap: int  # how many blank lines, comments and fences stand above it


class Waiting(NamedTuple):
    """A board whose answer has not been taken yet. A damaged board has no case."""

    case: Case | None
    size: Size


class GridClaims(Claims):
    """Joins the rows of each grid into one claim. The file has to keep its gaps.

    A grid has as many rows as its board. Gaps may show that it has lost or doubled a row, but they may also be stray.
    So such a grid waits for the next few boards. It is then read in the way that leaves more of their answers right.
    """

    def __init__(self, file: AnswerFile, allow_longer: bool, engines: EngineCache) -> None:
        self.file, self._allow_longer = file, allow_longer
        self._lines = _lines(file.texts)
        self._ahead = list(islice(self._lines, 1))
        self._waiting: deque[Waiting] = deque()
        # A damaged board and an extra answer have no size of their own, so they get that of the last board.
        self._size = engines.own_puzzle("").press_shape.size if engines.game.size else (1, 1)

    def failures(self, batch: Batch, answers: Answers) -> Iterator[Failure]:
        self._size = batch.puzzle.press_shape.size
        for n in range(len(batch.lines)):
            self._waiting.append(Waiting(Case(batch, answers, n), self._size))
            yield from self._judge_waiting(is_the_end=False)

    def last_failures(self) -> Iterator[Failure]:
        return self._judge_waiting(is_the_end=True)

    def skip(self, record: Damaged) -> None:
        self._waiting.append(Waiting(None, self._size))

    def extras(self) -> Iterator[str]:
        while text := self._text(0, count := self._count_by_gaps(0, self._size)):
            del self._ahead[:count]
            yield text

    def _judge_waiting(self, is_the_end: bool) -> Iterator[Failure]:
        while self._waiting:
            case, size = self._waiting[0]
            rows = self._count_rows(0, size[0], size)
            count = rows or 1
            if rows and self._height_by_gaps(0, size) != size[0]:
                if len(self._waiting) <= WITNESSES and not is_the_end:
                    return
                if self._gaps_fit_better(is_the_end):
                    count = self._count_by_gaps(0, size)
            if case and (verdict := self._verdict(case, 0, count)):
                self._look_for_other_format(case, self._text(0, count), verdict)
                yield case, verdict
            self._waiting.popleft()
            del self._ahead[:count]

    def _gaps_fit_better(self, is_the_end: bool) -> bool:
        with_size = self._count_right(self._count_by_size, is_the_end)
        with_gaps = self._count_right(self._count_by_gaps, is_the_end)
        if with_size != with_gaps:
            return with_gaps > with_size
        # In a tie, a grid that is right as it stands stays so, unless nothing after it is right either way.
        case, size = self._waiting[0]
        return not with_size or case is None or bool(self._verdict(case, 0, self._count_by_size(0, size)))

    def _count_right(self, count_lines: Callable[[int, Size], int], is_the_end: bool) -> int:
        """Count the right answers after the first, in one way of reading. A file that ends with them counts too."""
        right, start = 0, count_lines(0, self._waiting[0].size)
        for case, size in islice(self._waiting, 1, WITNESSES + 1):
            count = count_lines(start, size)
            if case and not self._verdict(case, start, count):
                right += 1
            start += count
        self._read_ahead(start + 1)
        ends_with_them = is_the_end and start == len(self._ahead)
        return right + 1 if ends_with_them else right

    def _verdict(self, case: Case, start: int, count: int) -> str:
        text = self._text(start, count)
        return judge(case, "presses", text, self._allow_longer) if text else MISSING

    def _text(self, start: int, count: int) -> str:
        return "\n".join([line.text for line in self._ahead[start : start + count]])

    def _count_by_size(self, start: int, size: Size) -> int:
        """Count the lines of an answer whatever its gaps. A line that is no row is a whole answer."""
        return self._count_rows(start, start + size[0], size) or 1

    def _count_by_gaps(self, start: int, size: Size) -> int:
        return self._count_rows(start, start + self._height_by_gaps(start, size), size) or 1

    def _height_by_gaps(self, start: int, size: Size) -> int:
        """Return how many lines a grid has. The gaps may show that it has lost rows, or has one too many."""
        height = size[0]
        stop = start + 2 * (height + 1) + 1  # two grids with a row too many, and the line after them
        self._read_ahead(stop)
        gaps = [line.gap for line in self._ahead[start:stop]]
        between_rows = min(gaps[1 : height + 1], default=0)  # It is more than 0 in a double-spaced file.
        ends = [n for n in range(1, len(gaps)) if gaps[n] > between_rows]
        first, second, *_ = *ends, len(gaps), len(gaps)
        if first == height or first > height + 1:
            return height
        # The gap is a stray one if the rows below it fit into this grid, fill it and the next, or are too many for one.
        below, lacking = self._count_rows(start + first, start + second, size), -first % height
        is_stray = 0 < below <= lacking or below == lacking + height or below > height + 1
        return height if is_stray else first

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
