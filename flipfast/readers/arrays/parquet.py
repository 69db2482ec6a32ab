"""What is particular to Parquet: batches of a bounded size, and what --set has to keep of the file."""

import io
import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from itertools import accumulate, takewhile
from typing import Any, BinaryIO

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from ...core.batch import TableFormat
from ...errors import OptionError, quote
from ...files.formats import bytes_of_rows, leaves

MAX_ROWS = 1 << 16  # in a batch
BATCH_BYTES = 1 << 23
SAMPLE_ROWS = 256
BUFFER = 1 << 20  # bytes of a column that are read at once. Without this, a whole row group is.
# pyarrow reads these codecs under one name, and writes them under another. It calls the older form of LZ4 unknown.
CODEC_NAMES = {"UNCOMPRESSED": "NONE", "LZ4_RAW": "LZ4", "UNKNOWN": "LZ4"}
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
            sampled = bytes_of_rows(next(parquet.iter_batches(SAMPLE_ROWS, **options))) / SAMPLE_ROWS
            stored = group.total_byte_size / group.num_rows if names is None else 0
            rows = min(int(BATCH_BYTES / max(sampled, stored, 1)) + 1, MAX_ROWS)
        yield from parquet.iter_batches(rows, **options)


def format_to_keep(parquet: Any, replaced: Collection[int | None]) -> TableFormat:
    """Describe the file for --set. Refuse it if a column other than those `replaced` would change its type."""
    footer = (parquet.metadata.metadata or {}) | (parquet.schema_arrow.metadata or {})
    schema = parquet.schema_arrow.with_metadata({key: footer[key] for key in footer if key != b"ARROW:schema"})
    table, trial = TableFormat("parquet", schema=schema), io.BytesIO()
    table.options["use_deprecated_int96_timestamps"] = any(each.physical_type == "INT96" for each in parquet.schema)
    pq.ParquetWriter(trial, schema, **table.options).close()
    written = pq.ParquetFile(trial).schema

    columns = zip(schema.names, _types(parquet.schema), _types(written), strict=False)
    for at, (name, before, after) in enumerate(columns):
        if (lost := before - after) and at not in replaced:
            cause = f"--set cannot keep the Parquet type of the column {quote(name)}, {next(iter(lost))}"
            raise OptionError(f"{cause}: cast that column, or write the answers to a table of their own")
    if parquet.num_row_groups:
        groups = list(map(parquet.metadata.row_group, range(parquet.num_row_groups)))
        _keep_storage(table, groups, [column.path for column in written], replaced)
    return table


def _keep_storage(table: TableFormat, groups: list[Any], paths: list[str], replaced: Collection[int | None]) -> None:
    """Keep the codecs, the Bloom filters and the sort order. `paths` names the stored columns."""
    new_fields = [table.schema.field(at) for at in replaced if at is not None]
    is_kept = [all(not f"{path}.".startswith(f"{field.name}.") for field in new_fields) for path in paths]
    for at, path in enumerate(paths):
        chunk = groups[0].column(at)
        table.codecs[path] = CODEC_NAMES.get(chunk.compression, chunk.compression)
        if getattr(chunk, "bloom_filter_offset", None) and is_kept[at]:  # Older versions of pyarrow cannot tell.
            table.options.setdefault("bloom_filter_options", {})[path] = {"ndv": max(groups[0].num_rows, 1)}
    # The order names columns by their places, and those move if a nested column is replaced.
    order = groups[0].sorting_columns
    if all(group.sorting_columns == order for group in groups) and not any(f.type.num_fields for f in new_fields):
        table.options["sorting_columns"] = list(takewhile(lambda key: is_kept[key.column_index], order)) or None
        table.group_ends = set(accumulate(group.num_rows for group in groups)) if order else set()


def _types(schema: Any) -> list[Counter[str]]:
    """List the types inside each column. pyarrow shows the logical type of a group, such as Variant, only as text.

    The physical type of a decimal is left out, since every reader takes each of its forms.
    """
    text = re.sub(_WITHOUT_MEANING, "", str(schema))
    _, *columns = re.split(r"(?m)^  (?:required|optional|repeated) ", text)
    logical, physical = r"(?m) \((\w.*)\)(?:;| \{)$", r"(?m)(\S+) field_id=(?!.*\(Decimal\().*;$"
    return [Counter(re.findall(logical, column) + re.findall(physical, column)) for column in columns]


def _open(file: BinaryIO, int96_unit: str) -> Any:
    options = {"buffer_size": BUFFER, "pre_buffer": False, "page_checksum_verification": True}
    return pq.ParquetFile(file, coerce_int96_timestamp_unit=int96_unit, **options)


def _int96_unit(file: BinaryIO) -> str:
    """Choose the unit for Spark's and Hive's timestamps. They have nanoseconds, but Arrow's reach only 1677 to 2262."""
    readers = _open(file, "us"), _open(file, "ns")
    paths = [column.path for column in readers[0].schema if column.physical_type == "INT96"]
    needs_range = needs_nanoseconds = False
    for micro, nano in zip(*(_timestamps(reader, paths) for reader in readers), strict=True):
        # Out of range, both sides wrap round alike, so the difference is still the digits that microseconds lack.
        needs_nanoseconds |= bool((nano != micro * 1000).any())
        needs_range |= bool((nano // 1000 != micro).any())
    if needs_range and needs_nanoseconds:
        raise OptionError(
            "--set cannot keep INT96 timestamps that have both nanoseconds and years outside 1677 to 2262, or times "
            "before 1970 from an old pyarrow: cast those columns, or write the answers to a table of their own"
        )
    return "us" if needs_range else "ns"


def _timestamps(parquet: Any, paths: list[str]) -> Iterator[Any]:
    """Yield the timestamps in these columns as NumPy arrays of integers."""
    if not paths:
        return
    for batch in parquet.iter_batches(MAX_ROWS, columns=paths, use_threads=False):
        for array in leaves(batch.columns):
            if pa.types.is_timestamp(array.type):
                yield np.from_dlpack(array.drop_null().cast(pa.int64()))
