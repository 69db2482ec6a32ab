"""What is particular to Parquet: batches of a bounded size, and what --set has to keep of the file."""

import io
import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from typing import Any, BinaryIO

import pyarrow as pa
import pyarrow.parquet as pq

from ...core.batch import TableFormat
from ...errors import OptionError, quote

MAX_ROWS = 1 << 16  # in a batch
BATCH_BYTES = 1 << 23
SAMPLE_ROWS = 256
BUFFER = 1 << 20  # bytes of a column that are read at once. Without this, a whole row group is.
CODEC_NAMES = {"UNCOMPRESSED": "NONE", "LZ4_RAW": "LZ4"}  # pyarrow reads them under one name, and writes under another.
# In the text of a schema, these say nothing about a column's values. pyarrow may add them or leave them out.
_WITHOUT_MEANING = (
    r" \((?:List|Map|Int\(bitWidth=(?:32|64), isSigned=true\))\)|, (?:is_from|force_set)_converted_type=\w+"
)


def open_parquet(file: BinaryIO, reads_all_columns: bool) -> Any:
    return _open(file, _int96_unit(file) if reads_all_columns else "us")


def parquet_batches(parquet: Any, names: Sequence[str] | None) -> Iterator[Any]:
    """Yield the named columns, or all, in batches of about BATCH_BYTES. No batch spans two row groups."""
    for number in range(parquet.num_row_groups):
        options = {"row_groups": [number], "columns": names, "use_threads": False}
        group, rows = parquet.metadata.row_group(number), SAMPLE_ROWS
        if group.num_rows > SAMPLE_ROWS:
            # The stored size misses values that repeat, and the first rows may be short, so take the larger guess.
            sampled = next(parquet.iter_batches(SAMPLE_ROWS, **options)).nbytes / SAMPLE_ROWS
            stored = group.total_byte_size / group.num_rows if names is None else 0
            rows = min(int(BATCH_BYTES / max(sampled, stored, 1)) + 1, MAX_ROWS)
        yield from parquet.iter_batches(rows, **options)


def format_to_keep(parquet: Any, replaced: Collection[int | None]) -> TableFormat:
    """Describe the file for --set. Refuse it if a column other than those `replaced` would change its type."""
    footer = {key: value for key, value in (parquet.metadata.metadata or {}).items() if key != b"ARROW:schema"}
    schema = parquet.schema_arrow.with_metadata(footer | (parquet.schema_arrow.metadata or {}))
    trial = io.BytesIO()
    pq.ParquetWriter(trial, schema).close()
    written = pq.ParquetFile(trial).schema

    columns = zip(schema.names, _logical_types(parquet.schema), _logical_types(written), strict=False)
    for at, (name, before, after) in enumerate(columns):
        if (lost := before - after) and at not in replaced:
            cause = f"--set cannot keep the Parquet type of the column {quote(name)}, {next(iter(lost))}"
            raise OptionError(f"{cause}: cast that column, or write the answers to a table of their own")

    codecs = {}
    for at, column in enumerate(written) if parquet.num_row_groups else ():
        codec = parquet.metadata.row_group(0).column(at).compression
        codecs[column.path] = CODEC_NAMES.get(codec, codec)
    return TableFormat("parquet", schema=schema, codecs=codecs)


def _logical_types(schema: Any) -> list[Counter[str]]:
    """List the logical types inside each column. pyarrow shows that of a group, such as Variant, only as text."""
    text = re.sub(_WITHOUT_MEANING, "", str(schema))
    _, *columns = re.split(r"(?m)^  (?:required|optional|repeated) ", text)
    return [Counter(re.findall(r"(?m) \((\w.*)\)(?:;| \{)$", column)) for column in columns]


def _open(file: BinaryIO, int96_unit: str) -> Any:
    options = {"buffer_size": BUFFER, "pre_buffer": False, "page_checksum_verification": True}
    return pq.ParquetFile(file, coerce_int96_timestamp_unit=int96_unit, **options)


def _int96_unit(file: BinaryIO) -> str:
    """Choose the unit for Spark's and Hive's timestamps. They have nanoseconds, but Arrow's wrap round after 2262."""
    probe = _open(file, "us")
    paths = [column.path for column in probe.schema if column.physical_type == "INT96"]
    for batch in probe.iter_batches(MAX_ROWS, columns=paths) if paths else ():
        try:
            for column in batch.columns:
                column.cast(pa.timestamp("ns"))
        except pa.ArrowException:  # It is out of range, or inside a list or a struct.
            return "us"
    return "ns"
