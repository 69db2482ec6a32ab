"""Implements --set, which writes a table back in its own format with answers in some of its fields."""

import os
from collections.abc import Mapping
from functools import cache
from typing import Any, cast

from ..core.batch import Answers, Batch, Damaged, TableFormat
from ..core.puzzle import Puzzle
from ..core.texts import Slot
from ..errors import BoardError, OptionError, plural, quote
from ..files.formats import ARROW_EXTENSIONS, field_key
from ..files.sink import Sink
from ..kernels import Kernel
from ..kernels.contract import Bytes
from .base import Writer
from .lines import Lines
from .placeholders import CANONICAL, COLUMN_FIELDS, BoardText, Field, Kept, encode
from .templates import Labels, Template

NUMBERS = ("distance", "ways")
# The formats of table that may go under an extension.
FORMATS = {
    **dict.fromkeys(["csv", "tsv"], ("csv", "tsv")),
    **dict.fromkeys(["json", "jsonl", "ndjson"], ("json", "jsonl")),
    **dict.fromkeys(ARROW_EXTENSIONS, ("parquet", "arrow", "arrow stream")),
    "npy": (),
}


class TableWriter(Writer[Any]):
    """Chooses a writer once the reader has found the table's format, and passes each later call on to that."""

    def __init__(self, sink: Sink, fields: Mapping[str, str], kernel: Kernel) -> None:
        _check_not_partitions(sink, fields)
        self._sink, self._fields, self._kernel = sink, fields, kernel
        self.wanted = max(COLUMN_FIELDS[answer].wanted for answer in fields.values())
        self._chosen: Writer[Any] | None = None
        self._losses = 0  # the damaged rows in which a value has been erased

    def bytes_per_board(self, puzzle: Puzzle) -> int:
        return self._writer.bytes_per_board(puzzle)

    def render(self, batch: Batch, answers: Answers) -> Any:
        return self._writer.render(batch, answers)

    def write(self, part: Any) -> None:
        if isinstance(part, TableFormat):  # It comes before the first row.
            self._chosen = self._choose(part)
        else:
            self._writer.write(part)

    def write_damaged(self, record: Damaged) -> None:
        self._writer.write_damaged(record)
        self._losses += record.loses_a_value

    def finish(self) -> None:
        self._writer.finish()
        if self._losses and self._sink.replaces_input:  # This waits for the end, so that every damaged row is reported.
            cause = f"the file is unchanged, because --set would erase a value in {plural(self._losses, 'damaged row')}"
            raise BoardError(f"{cause}: mend those rows, or write to another file", self._sink.name)

    @property
    def _writer(self) -> Writer[Any]:
        if self._chosen is None:  # An empty output would lose the comments of the input.
            raise OptionError("--set needs a table, and the input holds none")
        return self._chosen

    def _choose(self, table: TableFormat) -> Writer[Any]:
        sink = self._sink
        if table.name not in FORMATS.get(sink.extension, [table.name]):
            raise OptionError(f"--set keeps a table's format, here {table.name}, so it cannot write .{sink.extension}")
        if table.schema is None:
            return RowWriter(sink, table, self._fields, self._kernel)
        if sink.is_terminal or sink.takes_text:
            raise OptionError(f"a {table.name} table is binary: give a binary file, as with -o")
        from .arrow import ArrowWriter, without_dictionaries

        format = ARROW_EXTENSIONS.get(sink.extension, table.name)
        is_a_stream_by_that_name = (table.name, sink.extension) == ("arrow stream", "arrow")  # as Hugging Face's are
        if format != table.name and not is_a_stream_by_that_name:
            # An Arrow file has one dictionary for each column, where the other formats may have one for each part.
            schema = without_dictionaries(table.schema) if format == "arrow" else table.schema
            table = TableFormat(format, schema=schema)
        return ArrowWriter(sink, table, self._fields, self._kernel)


def _check_not_partitions(sink: Sink, fields: Mapping[str, str]) -> None:
    """Refuse to set a field below a folder such as `par=7`. Spark, DuckDB and Polars would show the folder's value."""
    paths = (os.path.abspath(sink.path), os.path.realpath(sink.path)) if sink.path else ()
    for folder in [folder for path in paths for folder in path.split(os.sep)[:-1] if "=" in folder]:
        from urllib.parse import unquote

        if field_key(unquote(folder.partition("=")[0])) in map(field_key, fields):
            cause = f"the folder {quote(folder)} would hide the field that --set writes"
            raise OptionError(f"{cause}: set a field of another name, or write outside that folder", sink.name)


class RowWriter(Writer[Bytes]):
    """Writes the rows of CSV or JSON, through a template whose literal text comes from each row."""

    def __init__(self, sink: Sink, table: TableFormat, fields: Mapping[str, str], kernel: Kernel) -> None:
        self._sink, self._fields = sink, fields
        self._encoding = "utf-8" if sink.takes_text else table.encoding
        self._lines_for = cache(lambda slots: Lines(_template(slots, is_json=table.name in FORMATS["json"]), kernel))

    def bytes_per_board(self, puzzle: Puzzle) -> int:
        return sum(COLUMN_FIELDS[answer].longest(puzzle) for answer in self._fields.values())

    def render(self, batch: Batch, answers: Answers) -> Bytes:
        return self._lines_for(batch.rows.slots).render(batch, answers)

    def write(self, part: Bytes) -> None:
        if self._encoding != "utf-8":
            part = str(part, "utf-8", "surrogatepass").encode(self._encoding, "surrogatepass")
        self._sink.write(part)

    def write_damaged(self, record: Damaged) -> None:
        if record.rows is not None:  # otherwise it goes out unchanged, with the next row
            self.write(self._lines_for(record.rows.slots).render_damaged(record))


def _template(slots: tuple[Slot, ...], is_json: bool) -> Template:
    mark, nothing = (b'"', b"null") if is_json else (b"", b"")

    def line(status: bytes | None) -> list[bytes | Field]:
        """Make the line for a board with this status, or for a solvable one if that is None."""
        parts: list[bytes | Field] = [Kept(0)]
        for number, slot in enumerate(slots, 1):
            parts.append(encode(slot.prefix))
            if slot.answer == "canonical" and status != b"invalid":
                parts += [mark, BoardText(CANONICAL, quote="" if is_json else '"'), mark]
            elif status is not None:
                parts.append(mark + status + mark if slot.answer == "status" else nothing)
            elif slot.answer in NUMBERS:
                parts.append(COLUMN_FIELDS[slot.answer])
            else:
                parts += [mark, COLUMN_FIELDS[slot.answer], mark]
            parts.append(Kept(number))
        return parts

    return Template(line(None), line(b"impossible"), cast(Labels, line(b"invalid")))
