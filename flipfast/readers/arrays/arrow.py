"""Parquet and Arrow IPC files, a record batch at a time, through pyarrow."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, BinaryIO

import pyarrow as pa

from ...core.batch import Batch, Damaged, TableFormat, Verbatim
from ...errors import BoardError
from ...files.source import Source
from ..options import ReadOptions
from ..records import Item
from ..tables.fields import FIRST_NUMBERS, FieldParser
from ..tables.rows import claim_text, name_text
from .arrow_columns import ArrowColumn, texts_of
from .columns import read_column

ROWS = 1 << 16  # in a record batch
BUFFER = 1 << 20  # bytes of a Parquet column that are read at once; without it, a whole row group is


class ArrowTable:
    """`whole` says that every column will be read."""

    def __init__(self, source: Source, whole: bool = False) -> None:
        self._source, file = source, source.seekable()
        self._parquet: Any = None
        with self.errors():
            if source.binary == "parquet":
                self._parquet = _open_parquet(file, _int96_unit(file) if whole else "us")
                self.schema = self._parquet.schema_arrow
            else:
                self._ipc: Any = pa.ipc.open_file(file) if source.binary == "arrow" else pa.ipc.open_stream(file)
                self.schema = self._ipc.schema
        self._file = file

    @property
    def compression(self) -> str | None:
        """The codec of a Parquet file's first column."""
        if not self._parquet or not self._parquet.num_row_groups:
            return None
        codec: str = self._parquet.metadata.row_group(0).column(0).compression
        return {"UNCOMPRESSED": "NONE", "LZ4_RAW": "LZ4"}.get(codec, codec)

    def batches(self, names: Sequence[str] | None) -> Iterator[Any]:
        """With at least the named columns, or with all."""
        if self._parquet:
            stored = self._parquet.iter_batches(ROWS, columns=names, use_threads=False)
        elif self._source.binary == "arrow":
            stored = map(self._ipc.get_batch, range(self._ipc.num_record_batches))
        else:
            stored = self._ipc
        for batch in stored:
            if not self._parquet:  # these buffers come straight from the file
                batch.validate(full=True)
            self._source.done = self._file.tell()
            for start in range(0, batch.num_rows, ROWS):
                yield batch.slice(start, ROWS)

    @contextmanager
    def errors(self) -> Iterator[None]:
        try:
            yield
        except (pa.ArrowException, OSError, UnicodeDecodeError) as error:
            if isinstance(error, MemoryError) or getattr(error, "errno", None):
                raise
            kind = "Parquet" if self._source.binary == "parquet" else "Arrow"
            raise BoardError(f"the {kind} file is cut off or corrupt ({str(error).strip()[:200]})") from None


def _open_parquet(file: BinaryIO, int96_unit: str) -> Any:
    from pyarrow.parquet import ParquetFile

    return ParquetFile(
        file,
        buffer_size=BUFFER,
        pre_buffer=False,
        coerce_int96_timestamp_unit=int96_unit,
        page_checksum_verification=True,
    )


def _int96_unit(file: BinaryIO) -> str:
    """Spark's and Hive's timestamps have nanoseconds and any year, but Arrow's nanoseconds wrap round after 2262."""
    probe = _open_parquet(file, "us")
    paths = [column.path for column in probe.schema if column.physical_type == "INT96"]
    for batch in probe.iter_batches(ROWS, columns=paths) if paths else ():
        try:
            for column in batch.columns:
                column.cast(pa.timestamp("ns"))
        except pa.ArrowException:  # out of range, or inside a list or a struct
            return "us"
    return "ns"


def read_arrow(source: Source, options: ReadOptions) -> Iterator[Item]:
    table, fields = ArrowTable(source, whole=bool(options.set_fields)), FieldParser(options, source.name)
    names = table.schema.names
    columns = fields.columns(names)
    used = {names[at] for at in (columns.board, columns.name, columns.claim, *columns.rules.values()) if at is not None}
    if options.set_fields:
        yield Verbatim(TableFormat(source.binary or "", schema=table.schema, compression=table.compression))
    first_row = 1
    with table.errors():
        for rows in table.batches(None if options.set_fields else sorted(used)):
            boards = ArrowColumn(rows[names[columns.board]], options)
            if first_row == 1 and pa.types.is_primitive(table.schema.types[columns.board]):
                fields.note_numbers(rows[names[columns.board]][:FIRST_NUMBERS].to_pylist())
            rules = {rule: rows[names[at]].to_pylist() for rule, at in columns.rules.items()}
            labels = None if columns.name is None else texts_of(rows[names[columns.name]], name_text)
            claims = None if columns.claim is None else texts_of(rows[names[columns.claim]], claim_text)
            for item in read_column(boards, first_row, fields, options, rules):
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
                    yield item._replace(name=name or None, rows=rows.slice(at, 1) if options.set_fields else None)
            first_row += rows.num_rows
