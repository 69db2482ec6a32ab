"""Parquet and Arrow IPC files, a record batch at a time, through pyarrow."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import pyarrow as pa

from ...core.batch import Batch, Damaged, TableFormat
from ...errors import BoardError
from ...files.source import Source
from ..fields import FIRST_NUMBERS, FieldParser, Neighbour, check_new_field
from ..options import ReadOptions
from ..records import Item
from ..tables.rows import claim_text, has_a_value, name_text
from .arrow_columns import ArrowColumn, has_fields, texts_of, values_of
from .columns import read_column

ROWS = 1 << 16  # the most in a batch


class ArrowTable:
    """An open Parquet or Arrow file."""

    def __init__(self, source: Source, reads_all_columns: bool = False) -> None:
        self._source, self._file = source, source.seekable()
        self._is_parquet = source.binary == "parquet"
        with self.errors():
            if self._is_parquet:
                from .parquet import open_parquet

                self._reader = open_parquet(self._file, reads_all_columns)
                self.schema = self._reader.schema_arrow
            else:
                self._reader = (pa.ipc.open_file if source.binary == "arrow" else pa.ipc.open_stream)(self._file)
                self.schema = self._reader.schema

    def format_to_keep(self, replaced: Collection[int | None]) -> TableFormat:
        """Describe the file for --set, which will replace the columns at these places."""
        if not self._is_parquet:
            table = TableFormat(self._source.binary or "", schema=self.schema)
            if footer := getattr(self._reader, "metadata", None):  # Older versions of pyarrow cannot read it.
                table.options["metadata"] = footer
            return table
        from .parquet import format_to_keep

        with self.errors():
            return format_to_keep(self._reader, replaced)

    def batches(self, names: Sequence[str] | None) -> Iterator[Any]:
        """Yield record batches that have at least the named columns, or all of them."""
        for batch in self._stored_batches(names):
            if not self._is_parquet:  # These buffers come straight from the file.
                batch.validate(full=True)
            self._source.done = self._file.tell()
            for start in range(0, batch.num_rows, ROWS):
                yield batch.slice(start, ROWS)

    def _stored_batches(self, names: Sequence[str] | None) -> Iterable[Any]:
        if self._is_parquet:
            from .parquet import parquet_batches

            return parquet_batches(self._reader, names)
        if self._source.binary == "arrow":
            return map(self._reader.get_batch, range(self._reader.num_record_batches))
        return (batch for batch in self._reader)

    @contextmanager
    def errors(self) -> Iterator[None]:
        """Turn pyarrow's errors in the block into ours."""
        try:
            yield
        except (pa.ArrowException, OSError, UnicodeDecodeError) as error:
            if isinstance(error, MemoryError) or getattr(error, "errno", None):
                raise
            kind, detail = "Parquet" if self._is_parquet else "Arrow", str(error).strip()[:200]
            if isinstance(error, pa.ArrowNotImplementedError):
                cause = f"this {kind} file has a type or a feature that pyarrow cannot read ({detail})"
                raise BoardError(f"{cause}: save it without that column, or cast the column") from None
            raise BoardError(f"the {kind} file is cut off or corrupt ({detail})") from None


def read_arrow(source: Source, options: ReadOptions) -> Iterator[Item]:
    table, fields = ArrowTable(source, bool(options.set_fields)), FieldParser(options, source.name)
    names = table.schema.names
    columns = fields.columns(names)
    places = columns.board, columns.name, columns.claim, *(at for at, _ in columns.rules)
    needed = sorted({names[at] for at in places if at is not None})
    if options.set_fields:
        for new in [name for name, at in columns.targets.items() if at is None]:
            check_new_field(new, [Neighbour(field.name, has_fields(field.type)) for field in table.schema])
        yield table.format_to_keep(columns.targets.values())
    first_row = 1
    with table.errors():
        for rows in table.batches(None if options.set_fields else needed):
            boards = ArrowColumn(rows[names[columns.board]], fields)
            if first_row == 1 and pa.types.is_primitive(table.schema.types[columns.board]):
                fields.note_numbers(rows[names[columns.board]][:FIRST_NUMBERS].to_pylist())
            stated = [
                (field, values_of(rows[at]))
                for at, field in fields.columns(rows.schema.names).rules  # The batch may lack the other columns.
                if field.is_used or fields.stated.is_checked(field)
            ]
            labels = None if columns.name is None else texts_of(rows[names[columns.name]], name_text)
            claims = None if columns.claim is None else texts_of(rows[names[columns.claim]], claim_text)
            for item in read_column(boards, first_row, fields, options, stated):
                if isinstance(item, Batch):
                    part = item.lines[0] - first_row, len(item.lines)
                    yield item._replace(
                        names=labels and labels.slice(*part),
                        claims=claims and claims.slice(*part),
                        rows=rows.slice(*part) if options.set_fields else None,
                    )
                elif isinstance(item, Damaged):
                    at = item.line - first_row
                    name = labels[at] if labels else ""
                    row: Any = rows.slice(at, 1) if options.set_fields else None
                    old = {n: values_of(row[n])[0] for n in columns.targets.values() if n is not None}
                    yield item._replace(name=name or None, rows=row, loses_a_value=has_a_value(old, columns, options))
            first_row += rows.num_rows
