"""Keeps the lists of columns that Spark, Avro and pandas put in a table's footer true, when --set changes a column."""

import json
import re
from typing import Any

import pyarrow as pa

from ..errors import OptionError, quote

# Spark and Avro each keep their own list of the columns in the footer. It has types that Parquet lacks.
SPARK_KEY = b"org.apache.spark.sql.parquet.row.metadata"
AVRO_KEYS = (b"parquet.avro.schema", b"avro.schema")
TYPE_NAMES = {pa.int32(): ("integer", "int"), pa.int64(): ("long", "long"), pa.string(): ("string", "string")}
AVRO_NAME = "[A-Za-z_][A-Za-z0-9_]*"
ANY_TYPE = {"pandas_type": "object", "numpy_type": "object", "metadata": None}  # pandas then goes by Arrow's type.
TEXT_LABELS = ("unicode", "string", "bytes", "mixed")  # The types of pandas' column labels that can hold any name.


def with_column_listed(schema: Any, field: Any) -> Any:
    """Add a column to Spark's and Avro's lists, or replace it there. They would not see it otherwise."""
    footer, (spark_type, avro_type) = dict(schema.metadata or {}), TYPE_NAMES[field.type]
    entries: dict[bytes, dict[str, Any]] = {SPARK_KEY: {"type": spark_type, "nullable": True, "metadata": {}}}
    entries |= {key: {"type": ["null", avro_type], "default": None} for key in AVRO_KEYS}
    for key in entries.keys() & footer.keys():
        try:
            listed = json.loads(footer.pop(key))
            columns = {column["name"]: column for column in listed["fields"]}
        except (ValueError, KeyError, TypeError):  # Nothing can read this list, so nothing is lost with it.
            continue
        if key in AVRO_KEYS and field.name not in columns and not re.fullmatch(AVRO_NAME, field.name):
            cause = f"this file has Avro's list of its columns, which cannot hold the name {quote(field.name)}"
            raise OptionError(f"{cause}: give --set a name of letters, digits and `_` that starts with a letter")
        columns[field.name] = {"name": field.name, **entries[key]}
        footer[key] = json.dumps({**listed, "fields": list(columns.values())}).encode()
    return schema.with_metadata(footer) if schema.metadata else schema


def without_pandas_type(schema: Any, name: str) -> Any:
    """Clear pandas' note of a column's type, which would turn a replaced column back into the old type."""
    noted = schema.pandas_metadata
    if not noted or name in noted.get("index_columns", []):
        return schema
    for column in noted.get("columns", []):
        if column.get("field_name") == name:
            column |= ANY_TYPE
    return _with_pandas_note(schema, noted)


def with_pandas_label(schema: Any, name: str) -> Any:
    """Make a new column's name a valid label for pandas, which converts all labels to the types that it has noted."""
    noted = schema.pandas_metadata
    if not noted:
        return schema
    levels = noted.get("column_indexes", [])
    for level in levels:
        if not str(level.get("pandas_type")).startswith(TEXT_LABELS):
            level |= {"pandas_type": "unicode", "numpy_type": "object", "metadata": None}
    if len(levels) > 1:  # A MultiIndex needs a tuple for each label.
        label = (name, *[""] * (len(levels) - 1))
        noted["columns"].append({"name": repr(label), "field_name": name, **ANY_TYPE})
    return _with_pandas_note(schema, noted)


def _with_pandas_note(schema: Any, noted: dict[str, Any]) -> Any:
    return schema.with_metadata({**schema.metadata, b"pandas": json.dumps(noted).encode()})
