"""Reads claimed answers from their own file: one to a line, a column of a table, or a NumPy array."""

from collections.abc import Generator, Iterator, Sequence
from itertools import islice
from typing import TYPE_CHECKING, Any

from ...core.texts import Texts
from ...errors import BoardError, OptionError, listed
from ...files.formats import require_pyarrow
from ...files.source import Input, Source, open_source
from ...files.stream import Position, Stream
from ...kernels import Kernel
from ...kernels.contract import FIXED, MARK, TEXT, Step
from ...parsing.symbols import PADDING
from ...readers.batches import BATCH_BOARDS
from ...readers.fields import required_index
from ...readers.json.values import Object, pandas_hint
from ...readers.layout import PRINTABLE
from ...readers.options import ReadOptions
from ...readers.tables.rows import claim_text
from ...readers.text.cursor import is_fence
from .same_boards import TableBoards

if TYPE_CHECKING:
    from numpy.typing import NDArray


# A line that is neither blank nor a comment, beyond doubt.
_CLAIM = Step(
    TEXT, PRINTABLE, not_first=("#`~" + PADDING).encode(), needed=bytes(filter(lambda b: chr(b).isalnum(), PRINTABLE))
)
NO_PRESSES = "a grid of zeros"  # as a claim from an array
MAY_BE_NULL = (
    "this blank line may be a null, and without it the answers do not match the boards: "
    'write a null as "" or -1, or remove the line'
)
SCANNED_AT_ONCE = 1 << 17  # bytes


class AnswerFile:
    """The answers to boards that are read with `options`. In a table, they are in the field `column`.

    `texts` yields them, some at a time. With `keeps_gaps`, a line that is skipped gives an empty text.
    """

    def __init__(self, origin: Input, column: str | None, options: ReadOptions, keeps_gaps: bool) -> None:
        self._origin, self._column, self._kernel = origin, column, options.kernel
        self.doubt: BoardError | None = None  # why the answers may be out of step with the boards
        self.boards = TableBoards(options)
        self.texts = self._read(keeps_gaps)

    def _read(self, keeps_gaps: bool) -> Generator[Texts, None, None]:
        with open_source(self._origin) as source:
            if source.binary in ("npy", "zip"):
                yield from _array(source, self._column)
            elif source.binary:
                yield from self._arrow_table(source)
            elif self._column:
                yield from self._text_table(Stream(source), self._column)
            else:
                yield from _lines(Stream(source), self._kernel, keeps_gaps)

    def _text_table(self, stream: Stream, column: str) -> Iterator[Texts]:
        from .tables import TextTable

        table = TextTable(stream, column, self._kernel)
        names: Sequence[str] | None = None
        while rows := list(islice(table.rows, BATCH_BOARDS)):
            claims, boards = [], []
            for row in rows:
                if row.names != names:
                    names, claim = row.names, required_index(row.names, table.key, line=row.line)
                    board = self.boards.field_among(names)
                if isinstance(answer := row.values[claim], Object):
                    error = BoardError(f"the answers' field holds an object, with the fields {listed(answer.keys)}")
                    raise error.at(None, row.line).suggest(pandas_hint(answer.keys))
                claims.append(claim_text(answer))
                boards.append((row.line, None if board is None or board == claim else row.values[board]))
            if table.null_line and not self.doubt:
                self.doubt = BoardError(MAY_BE_NULL, stream.source.name, table.null_line)
            self.boards.add(stream.source, boards)
            yield Texts.of(claims)

    def _arrow_table(self, source: Source) -> Iterator[Texts]:
        if not self._column:
            raise OptionError("name the answers' column with --answer-column")
        require_pyarrow()
        from ...readers.arrays.arrow import ArrowTable
        from ...readers.arrays.arrow_columns import boards_of, texts_of

        table, first_row = ArrowTable(source), 1
        names = table.schema.names
        name, board = names[required_index(names, self._column)], self.boards.field_among(names)
        with table.errors():
            for rows in table.batches([name] if board is None else sorted({name, names[board]})):
                if self.boards.room and (at := self.boards.field_among(rows.schema.names)) is not None:
                    self.boards.add(source, enumerate(boards_of(rows[at][: self.boards.room]), first_row))
                first_row += rows.num_rows
                yield texts_of(rows[name], claim_text)


def _trimmed(text: str) -> str:
    return text.strip(PADDING)


def _lines(stream: Stream, kernel: Kernel, keeps_gaps: bool) -> Iterator[Texts]:
    steps = [Step(MARK), _CLAIM, Step(MARK)]
    scanners = [kernel.Scanner([*steps, Step(FIXED, end)], 2, b"01", False) for end in (b"\n", b"\r\n")]
    while (line := stream.line()) is not None:
        if (claim := _trimmed(line)) and not claim.startswith("# ") and not is_fence(claim):
            yield Texts.of([claim])
        elif keeps_gaps:
            yield Texts.of([""])
        for scanner in scanners:
            while (found := scanner.scan(stream.data, stream.at, stream.at + SCANNED_AT_ONCE)).records:
                yield Texts(stream.data, found.marks[0], found.marks[1], _trimmed)
                stream.go_to(Position(stream.start + found.end, stream.lines + found.records))


def _array(source: Source, name: str | None) -> Iterator[Texts]:
    from ...readers.arrays.npy import blocks_of

    for block in blocks_of(source, name):
        for start in range(0, len(block), BATCH_BOARDS):
            yield _array_texts(block[start : start + BATCH_BOARDS])


def _array_texts(array: "NDArray[Any]") -> Texts:
    if array.ndim > 2:
        return Texts.of([str(grid.tolist()) if grid.any() else NO_PRESSES for grid in array])
    is_one_column = array.shape[1:] == (1,)
    return Texts.of(list(map(claim_text, (array.ravel() if is_one_column else array).tolist())))
