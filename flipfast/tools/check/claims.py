"""Reads claimed answers from their own file: one to a line, a column of a table, or a NumPy array."""

from collections.abc import Generator, Iterator, Sequence
from itertools import islice
from typing import TYPE_CHECKING, Any

from ...core.puzzle import Puzzle, puzzle_of
from ...core.texts import Texts
from ...errors import BoardError, OptionError, quote
from ...files.formats import require_pyarrow
from ...files.source import Input, Source, open_source
from ...files.stream import Position, Stream
from ...game import LIGHTS_OUT
from ...kernels import Kernel
from ...kernels.contract import FIXED, MARK, TEXT, Step
from ...parsing.symbols import PADDING
from ...readers.batches import BATCH_BOARDS, ParsedRecord
from ...readers.detect import detect
from ...readers.fields import Columns, FieldParser, required_index
from ...readers.layout import PRINTABLE
from ...readers.options import ReadOptions
from ...readers.stated_rules import Stated
from ...readers.tables import table_parser
from ...readers.tables.rows import claim_text
from ...readers.text.cursor import Cursor, is_fence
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
        options = ReadOptions(LIGHTS_OUT, self._kernel, column=column, answer_column=column)
        _, table = detect(Cursor(stream, options), options)
        if table is None:
            raise BoardError(f"found no table with the field {quote(column)}")
        parser = table_parser(stream, table, options)
        fields = parser.fields = _AnswerFields(options, self.boards)
        records = (record for record in iter(parser.next_record, None) if isinstance(record, ParsedRecord))
        while rows := [(record.line, fields.last_board, record.claim) for record in islice(records, BATCH_BOARDS)]:
            if parser.null_line and not self.doubt:
                self.doubt = BoardError(MAY_BE_NULL, stream.source.name, parser.null_line)
            self.boards.add(stream.source, ((line, board) for line, board, _ in rows))
            yield Texts.of([claim or "" for *_, claim in rows])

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


class _AnswerFields(FieldParser):
    """Lets the usual parsers read a table of answers, by treating the answers' field as the boards' field.

    The field of the real boards is fetched as a rule would be. `last_board` has its value in the last row.
    """

    def __init__(self, options: ReadOptions, boards: TableBoards) -> None:
        super().__init__(options)
        self._boards = boards
        self.last_board: Any = None

    def columns(self, fields: Sequence[str], json_field: str | None = None) -> Columns:
        claim = required_index(fields, json_field or self._options.board_field)
        board = self._boards.field_among(fields)
        rules = {} if board is None or board == claim else {"board": board}
        return Columns(board=claim, name=None, claim=claim, rules=rules, rule_like={}, targets={})

    def board(self, value: Any, rules: dict[str, Any], stated: Stated = ()) -> tuple[Puzzle, int]:
        self.last_board = rules.get("board")
        return puzzle_of(LIGHTS_OUT, (1, 1), 0), 0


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
