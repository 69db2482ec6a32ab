"""Batches of boards, which readers produce, and the answers that engines give to them."""

from collections import Counter
from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

from ..errors import BoardError
from ..kernels import Kernel
from ..kernels.contract import IMPOSSIBLE, KernelAnswers, Numbers
from .grids import Grids
from .puzzle import Puzzle
from .texts import Texts

ALWAYS_OPTIMAL_BELOW = 2  # moves. A solved board always gets 0, so an answer of 1 is optimal even under --any.
FEW_BOARDS = 64  # So many are counted in less time than it takes to make a histogram.
Histogram = Counter[int]  # the number of boards at each distance, with -1 for impossible


class Batch(NamedTuple):
    """Consecutive boards of one puzzle, with the line on which each starts.

    The pipeline fills in `source` and `before`.
    """

    puzzle: Puzzle
    boards: Grids
    lines: Sequence[int]
    names: Texts | None = None
    claims: Texts | None = None  # the answers that came with the boards, for `check`
    rows: Any = None  # for --set: the table's Rows, or its Arrow record batch
    was_scanned: bool = False  # whether a kernel read these boards in bulk
    source: str = ""
    before: int = 0  # how many boards came before, over all files

    def slice(self, start: int, count: int) -> "Batch":
        names, claims, rows = (each and each.slice(start, count) for each in (self.names, self.claims, self.rows))
        boards, lines, before = self.boards.slice(start, count), self.lines[start : start + count], self.before + start
        return Batch(self.puzzle, boards, lines, names, claims, rows, self.was_scanned, self.source, before)


class Damaged(NamedTuple):
    """A record whose board cannot be read. Readers yield these under --keep-going."""

    error: BoardError
    line: int
    name: str | None = None
    rows: Any = None
    source: str = ""
    before: int = 0
    loses_a_value: bool = False  # whether --set would empty a field of its row that holds one

    @property
    def names(self) -> list[str]:
        return [self.name or ""]


class TableFormat:
    """How a table is stored, so that --set can write it back in the same way."""

    def __init__(self, name: str, encoding: str = "utf-8", schema: Any = None) -> None:
        self.name = name  # "csv", "tsv", "json", "jsonl", "parquet", "arrow" or "arrow stream"
        self.encoding = encoding
        self.schema = schema  # of an Arrow table
        self.codecs: dict[str, str] = {}  # of a Parquet file, for the path of each column
        self.options: dict[str, Any] = {}  # other keywords for pyarrow's writer of this format
        self.group_ends: set[int] = set()  # So many rows must end a row group, because each is sorted by itself.


# A part of a table that is not a row, for --set to copy. A table's first is its format, and any later ones are bytes.
Verbatim = TableFormat | bytes


class Answers:
    """An engine's answers to a batch. Presses, ways and hints are there only if they were wanted."""

    __slots__ = ("distances", "ways", "proven", "easy", "_found", "_puzzle")

    def __init__(self, puzzle: Puzzle, found: KernelAnswers, proven: bool = True, easy: Collection[int] = ()) -> None:
        self._puzzle, self._found = puzzle, found
        self.distances: Numbers = found.distances  # -1 for impossible
        self.ways: Numbers = found.ways
        self.proven = proven  # whether all are known to be optimal
        self.easy = easy  # Under --any, these boards are known to be optimal even if the others are not.

    def status(self, n: int) -> str:
        return status_of(self.distances[n], self.proven or n in self.easy)

    def histogram(self, kernel: Kernel) -> Histogram:
        shape = self._puzzle.press_shape
        if len(self.distances) < shape.cells:
            return Counter(self.distances)
        return Counter(kernel.histogram(self.distances, shape.cells * (shape.states - 1)))

    def count_impossible(self, kernel: Kernel) -> int:
        if len(self.distances) < FEW_BOARDS:
            return list(self.distances).count(IMPOSSIBLE)
        return self.histogram(kernel)[IMPOSSIBLE]

    def count_unproven(self, kernel: Kernel) -> int:
        """Count the boards whose status is "feasible", in a batch that is not `proven`."""
        counts = self.histogram(kernel) - Counter(self.distances[n] for n in self.easy)
        return sum(boards for distance, boards in counts.items() if distance >= ALWAYS_OPTIMAL_BELOW)

    @property
    def presses(self) -> Grids:
        return Grids(self._puzzle.press_shape, self._found.presses)

    @property
    def hints(self) -> Grids:
        return Grids(self._puzzle.press_shape, self._found.hints)


def status_of(distance: int, proven: bool) -> str:
    if distance < 0:
        return "impossible"
    return "optimal" if proven or distance < ALWAYS_OPTIMAL_BELOW else "feasible"
