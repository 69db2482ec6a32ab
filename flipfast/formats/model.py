"""What goes into a reader, and what comes out."""

from __future__ import annotations

from ..errors import BoardError, of_type, one_of
from ..game import Game
from ..kernels.contract import pack
from ..notation import symbol_pairs

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from ..notation import Size

COUNT_LINES = ("auto", "yes", "no")


class Reading:
    """The game and the input flags."""

    def __init__(
        self,
        game: Game,
        symbols: str | None = None,
        count_line: str | bool = "auto",
        names: bool = False,
        column: str | None = None,
        name_column: str | None = None,
        keep_going: bool = False,
        answer_column: str | None = None,
    ) -> None:
        if isinstance(count_line, bool):
            count_line = "yes" if count_line else "no"
        self.game, self.pairs, self.names, self.keep_going = (
            of_type("the game", game, Game),
            symbol_pairs(symbols),
            names,
            keep_going,
        )
        self.count_line = one_of("--count-line", count_line, COUNT_LINES)
        for field in (column, name_column):
            of_type("a column", field or "", str)
        self.column, self.name_column, self.answer_column = column, name_column, answer_column


class Batch:
    """Consecutive boards of one size, packed, with the line on which each starts; or one damaged board's `error`."""

    __slots__ = ("answers", "boards", "error", "index", "lines", "names", "prepared", "size", "source")

    def __init__(
        self,
        size: Size,
        boards: Sequence[int],
        lines: Sequence[int],
        names: Sequence[str | None] = (),
        answers: Sequence[object] = (),
        error: BoardError | None = None,
    ) -> None:
        self.size, self.boards, self.lines, self.error = size, boards, lines, error
        self.names, self.answers = names, answers  # one for each board, or none at all
        self.source, self.index = "", 0  # how many boards came before, over all files
        self.prepared: object = None  # the consumer's result, if a reading thread has worked it out already

    def __len__(self) -> int:
        return len(self.lines)

    def part(self, start: int, count: int) -> Batch:
        cut = slice(start, start + count)
        part = Batch(self.size, self.boards[cut], self.lines[cut], self.names[cut], self.answers[cut])
        part.source, part.index = self.source, self.index + start
        return part


class Gatherer:
    """Collects boards that are read one at a time into batches."""

    def __init__(self) -> None:
        self.batches: list[Batch] = []
        self._size: Size = (0, 0)
        self._rows: list[tuple[int, int, str | None, object]] = []

    def __bool__(self) -> bool:
        return bool(self._rows or self.batches)

    def add(self, size: Size, bits: int, line: int, name: str | None, answer: object = None) -> None:
        if size != self._size or len(self._rows) >= 4096:
            self._close()
        self._size = size
        self._rows.append((bits, line, name, answer))

    def add_damaged(self, error: BoardError, line: int, name: str | None, answer: object = None) -> None:
        self._close()
        self.batches.append(Batch((0, 0), (), [line], [name], [answer], error))

    def take(self) -> list[Batch]:
        self._close()
        batches, self.batches = self.batches, []
        return batches

    def _close(self) -> None:
        if self._rows:
            boards, lines, names, answers = zip(*self._rows, strict=True)
            words = pack(boards, self._size[0] * self._size[1])
            self.batches.append(Batch(self._size, words, lines, names if any(names) else (), answers))
            self._rows = []


def check_name(name: str) -> str:
    if not name.isascii():
        try:
            name.encode()
        except UnicodeEncodeError:
            raise BoardError("the name is not valid UTF-8: save the file as UTF-8") from None
    return name
