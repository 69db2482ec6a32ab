"""Writes Parquet and Arrow IPC through pyarrow: columns of answers, after a table's own columns if it has any."""

import io
from collections.abc import Mapping
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from ..core.batch import Answers, Batch, Damaged, TableFormat
from ..errors import OptionError
from ..files.formats import bytes_of_rows, dictionaries, field_key
from ..files.sink import Sink
from ..kernels import Kernel
from .base import Writer
from .footers import with_column_listed, with_pandas_label, without_pandas_type
from .lines import Lines
from .placeholders import COLUMN_FIELDS, Field
from .templates import Template

NUMBER_TYPES = {"index": pa.int64(), "distance": pa.int32(), "ways": pa.int64()}
ALWAYS_THERE = ("status", "board", "canonical")  # the other answers are null for an impossible board
GROUP_ROWS = 1 << 17
GROUP_BYTES = 1 << 24
ROWS_PER_CATEGORY = 10


class ArrowWriter(Writer[Any]):
    """Writes record batches. `fields` has the answer for each column that is replaced in the table or added to it."""

    def __init__(self, sink: Sink, table: TableFormat, fields: Mapping[str, str], kernel: Kernel) -> None:
        self._sink, self._table, self.shows_names = sink, table, "name" in fields.values()
        self.wanted = max(COLUMN_FIELDS[answer].wanted for answer in fields.values())
        self._lines = {answer: Lines(_template(answer), kernel) for answer in fields.values()}
        self._schema, self._answers = _with_answers(table.schema, fields)
        # A column of answers gets the codec of the table's first column.
        usual_codec = next(iter(table.codecs.values()), "snappy")
        self._codecs = {self._schema.names[at]: usual_codec for at in self._answers} | table.codecs
        self._waiting: list[Any] = []  # record batches, until they fill a row group
        self._rows = self._bytes = self._all_rows = 0
        self._buffer = io.BytesIO()
        self._file = self._open()

    def render(self, batch: Batch, answers: Answers) -> Any:
        columns = {at: self._column(answer, batch, answers) for at, answer in self._answers.items()}
        return self._record_batch(columns, batch.rows)

    def write(self, part: Any) -> None:
        # A row group has one dictionary for each column, and two of them together may overflow its indices.
        own = dictionaries(part.columns)
        if self._waiting and own != dictionaries(self._waiting[-1].columns):
            self._write_group()
        self._waiting.append(part)
        self._rows += part.num_rows
        self._all_rows += part.num_rows
        self._bytes += bytes_of_rows(part)
        # Each group repeats the dictionaries, so it needs many more rows than they have.
        most_rows = max(GROUP_ROWS, ROWS_PER_CATEGORY * sum(map(len, own)))
        if self._rows >= most_rows or self._bytes >= GROUP_BYTES or self._all_rows in self._table.group_ends:
            self._write_group()

    def write_damaged(self, record: Damaged) -> None:
        known = {"index": record.before + 1, "name": record.name, "status": "invalid"}
        columns = {at: pa.array([known.get(answer)], self._schema.types[at]) for at, answer in self._answers.items()}
        self.write(self._record_batch(columns, record.rows))

    def finish(self) -> None:
        self._write_group()
        self._file.close()
        self._sink.write(self._buffer.getvalue())

    def _open(self) -> Any:
        """Open pyarrow's writer on a buffer. A failed run then writes no footer, so its output does not look whole."""
        options = self._table.options
        if self._table.name == "parquet":
            from pyarrow.parquet import ParquetWriter

            codecs = self._codecs if len({*self._codecs.values()}) > 1 else next(iter(self._codecs.values()))
            return ParquetWriter(self._buffer, self._schema, compression=codecs, write_page_checksum=True, **options)
        new = pa.ipc.new_file if self._table.name == "arrow" else pa.ipc.new_stream
        return new(self._buffer, self._schema, **options)

    def _write_group(self) -> None:
        if self._waiting:
            try:
                self._file.write_table(pa.Table.from_batches(self._waiting, self._schema).combine_chunks())
            except (pa.ArrowInvalid, pa.ArrowNotImplementedError) as error:
                cause = f"the {self._table.name} format cannot hold this table ({error})"
                raise OptionError(cause, self._sink.name) from None
            self._sink.write(self._buffer.getvalue())
            self._buffer.seek(0)
            self._buffer.truncate()
        self._waiting, self._rows, self._bytes = [], 0, 0

    def _record_batch(self, columns: dict[int, Any], rows: Any) -> Any:
        arrays = [columns[at] if at in columns else rows.column(at) for at in range(len(self._schema))]
        return pa.RecordBatch.from_arrays(arrays, schema=self._schema)

    def _column(self, answer: str, batch: Batch, answers: Answers) -> Any:
        count, distances = len(batch.lines), np.asarray(answers.distances, np.int32)
        if answer == "index":
            return _array(pa.int64(), count, None, np.arange(1, count + 1, dtype=np.int64) + batch.before)
        if answer == "name" and batch.names:
            return pa.array([batch.names[n] or None for n in range(count)], pa.string())
        if answer == "name":
            return pa.nulls(count, pa.string())
        is_there = None if answer in ALWAYS_THERE else distances >= 0
        if answer in NUMBER_TYPES:
            numbers = distances if answer == "distance" else np.asarray(answers.ways, np.int64)
            return _array(NUMBER_TYPES[answer], count, is_there, numbers)
        text = np.frombuffer(self._lines[answer].render(batch._replace(rows=None), answers), np.uint8)
        is_end = text == ord("\n")
        offsets = np.zeros(count + 1, np.int32)
        offsets[1:] = np.flatnonzero(is_end) - np.arange(count)
        return _array(pa.string(), count, is_there, offsets, text[~is_end])


def without_dictionaries(schema: Any) -> Any:
    """Change each column of categories into a column of their values."""
    for at, field in enumerate(schema):
        if pa.types.is_dictionary(field.type):
            schema = without_pandas_type(schema.set(at, field.with_type(field.type.value_type)), field.name)
    return schema


def _array(kind: Any, count: int, is_there: NDArray[Any] | None, *buffers: NDArray[Any]) -> Any:
    validity = None if is_there is None else pa.py_buffer(np.packbits(is_there, bitorder="little"))
    return pa.Array.from_buffers(kind, count, [validity, *map(pa.py_buffer, buffers)])


def _template(answer: str) -> Template:
    """Make a template that writes a line for each board. The line is empty where the column is null."""
    line: list[bytes | Field] = [COLUMN_FIELDS[answer], b"\n"]
    return Template(line, line if answer in ALWAYS_THERE else [b"\n"], [])


def _with_answers(schema: Any, fields: Mapping[str, str]) -> tuple[Any, dict[int, str]]:
    """Add the answers' columns to a schema. Also return the answer for each of those columns."""
    answers = {}
    for name, answer in fields.items():
        kind, keys = NUMBER_TYPES.get(answer, pa.string()), list(map(field_key, schema.names))
        at = keys.index(field_key(name)) if field_key(name) in keys else len(schema)
        if at < len(schema):
            old = schema.field(at)
            field_id = {key: value for key, value in (old.metadata or {}).items() if key == b"PARQUET:field_id"}
            schema = without_pandas_type(schema.set(at, pa.field(old.name, kind, metadata=field_id or None)), old.name)
        else:
            schema = with_pandas_label(schema.append(pa.field(name, kind)), name)
        schema = with_column_listed(schema, schema.field(at))
        answers[at] = answer
    return schema, answers
