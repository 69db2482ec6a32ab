"""A record's layout: its length, which bytes are cells, and what every other byte must be."""

from __future__ import annotations

from ..kernels.contract import MAX_RECORD, WORD_CELLS
from ..notation import any_case
from .model import Batch

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..kernels import Kernel
    from ..notation import Size


class Layout:
    """`record` has `lines` lines, and its board starts on the one at `board_line`.

    If records have a name or a comment of their own, that is the line at `label_line`, and `record` is the rest.
    """

    def __init__(self, record: bytes, places: list[int], pair: str, size: Size, kernel: Kernel) -> None:
        self.length, self.size = len(record), size
        self.lines, self.board_line, self.label_line = len(record.splitlines()), 0, -1
        self.state: object = None  # of the grammar, before and after such a record
        self.scan = kernel.scanner(record, places, ord(pair[0]), ord(pair[1]), any_case(pair))

    def read(self, data: memoryview, lines_before: int) -> Batch:
        """The boards of the records at the start of `data`."""
        boards = self.scan(data)
        first = lines_before + 1 + self.board_line
        return Batch(self.size, boards, range(first, first + len(boards) * self.lines, self.lines))


def learn(record: bytes, board_start: int, pair: str, size: Size, kernel: Kernel) -> Layout | None:
    """The layout of a record that the grammar has accepted, if the kernels can take it."""
    cells = size[0] * size[1]
    if cells > WORD_CELLS or len(record) > MAX_RECORD or not pair.isascii() or not record.endswith((b"\n", b"\r")):
        return None
    if record.startswith(b"\n") and record.endswith(b"\r"):  # two of them would meet in one CRLF
        return None
    symbols = (pair + pair.swapcase() * any_case(pair)).encode()
    places = [at for at in range(board_start, len(record)) if record[at] in symbols]
    return Layout(record, places, pair, size, kernel) if len(places) == cells else None


class Backoff:
    """Spaces out attempts that keep failing, so that an irregular file pays little for them."""

    def __init__(self) -> None:
        self._pause = self._wait = 0

    def due(self) -> bool:
        self._wait -= 1
        return self._wait < 0

    def note(self, boards: int) -> None:
        """Record how many boards an attempt won."""
        self._pause = 0 if boards >= 8 else min(2 * self._pause + 1, 1024)
        self._wait = self._pause // 4
