"""Reads claimed answers from their own file: one to a line, a column of a table, or a NumPy array."""

from collections.abc import Generator, Iterator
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
from ...readers.fields import FieldParser, required_index
from ...readers.layout import PRINTABLE
from ...readers.options import ReadOptions
from ...readers.stated_rules import Stated
from ...readers.tables import table_parser
from ...readers.tables.rows import claim_text
from ...readers.text.cursor import Cursor, is_fence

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


def read_claims(
    origin: Input, column: str | None, kernel: Kernel, doubts: list[BoardError]
) -> Generator[Texts, None, None]:
    """Yield the answers, some at a time. If they may be out of step with the boards, add the reason to `doubts`."""
    with open_source(origin) as source:
        if source.binary:
            yield from _binary(source, column)
        elif column:
            yield from _table(Stream(source), column, kernel, doubts)
        else:
            yield from _lines(Stream(source), kernel)


def _trimmed(text: str) -> str:
    return text.strip(PADDING)


def _lines(stream: Stream, kernel: Kernel) -> Iterator[Texts]:
    steps = [Step(MARK), _CLAIM, Step(MARK)]
    scanners = [kernel.Scanner([*steps, Step(FIXED, end)], 2, b"01", False) for end in (b"\n", b"\r\n")]
    while (line := stream.line()) is not None:
        if (claim := _trimmed(line)) and not claim.startswith("# ") and not is_fence(claim):
            yield Texts.of([claim])
        for scanner in scanners:
            while (found := scanner.scan(stream.data, stream.at, stream.at + SCANNED_AT_ONCE)).records:
                yield Texts(stream.data, found.marks[0], found.marks[1], _trimmed)
                stream.go_to(Position(stream.start + found.end, stream.lines + found.records))


class _NoBoards(FieldParser):
    """Lets the usual parsers read a table of answers, by treating the answers' field as the boards' field."""

    def board(self, value: Any, rules: dict[str, Any], stated: Stated = ()) -> tuple[Puzzle, int]:
        return puzzle_of(LIGHTS_OUT, (1, 1), 0), 0


def _table(stream: Stream, column: str, kernel: Kernel, doubts: list[BoardError]) -> Iterator[Texts]:
    options = ReadOptions(LIGHTS_OUT, kernel, column=column, answer_column=column)
    _, table = detect(Cursor(stream, options), options)
    if table is None:
        raise BoardError(f"found no table with the field {quote(column)}")
    records = table_parser(stream, table, options)
    records.fields = _NoBoards(options)
    claims = (record.claim or "" for record in iter(records.next_record, None) if isinstance(record, ParsedRecord))
    while some := list(islice(claims, BATCH_BOARDS)):
        if records.null_line and not doubts:
            doubts.append(BoardError(MAY_BE_NULL, stream.source.name, records.null_line))
        yield Texts.of(some)


def _binary(source: Source, column: str | None) -> Iterator[Texts]:
    if source.binary in ("npy", "zip"):
        from ...readers.arrays.npy import blocks_of

        for block in blocks_of(source, column):
            for start in range(0, len(block), BATCH_BOARDS):
                yield _array_texts(block[start : start + BATCH_BOARDS])
        return
    if not column:
        raise OptionError("name the answers' column with --answer-column")
    require_pyarrow()
    from ...readers.arrays.arrow import ArrowTable
    from ...readers.arrays.arrow_columns import texts_of

    table = ArrowTable(source)
    name = table.schema.names[required_index(table.schema.names, column)]
    with table.errors():
        for rows in table.batches([name]):
            yield texts_of(rows[name], claim_text)


def _array_texts(array: "NDArray[Any]") -> Texts:
    if array.ndim > 2:
        return Texts.of([str(grid.tolist()) if grid.any() else NO_PRESSES for grid in array])
    is_one_column = array.shape[1:] == (1,)
    return Texts.of(list(map(claim_text, (array.ravel() if is_one_column else array).tolist())))
