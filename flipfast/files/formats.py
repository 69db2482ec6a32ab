"""Facts about formats, and the names of their files, that both the readers and the writers need."""

from collections.abc import Iterable, Iterator
from typing import Any

from ..errors import OptionError

# The format that each extension asks for.
TEXT_EXTENSIONS = {"csv": "csv", "json": "json", "jsonl": "jsonl", "ndjson": "jsonl"}
ARROW_EXTENSIONS = {"parquet": "parquet", "arrow": "arrow", "feather": "arrow"}
BINARY_EXTENSIONS = ("npy", *ARROW_EXTENSIONS)
# Binary formats that flipfast does not write. Text under such a name would destroy a file of that kind.
FOREIGN_EXTENSIONS = (
    *("xls", "xlsx", "xlsm", "xlsb", "ods", "numbers", "doc", "docx", "odt", "ppt", "pptx", "odp", "pdf"),
    *("npz", "zip", "7z", "rar", "tar", "tgz", "pkl", "pickle", "joblib", "pt", "pth"),
    *("db", "sqlite", "sqlite3", "duckdb", "mdb", "accdb", "h5", "hdf5", "orc", "avro"),
    *("png", "jpg", "jpeg", "gif", "bmp", "webp", "tif", "tiff"),
)


def field_key(name: str) -> str:
    """Normalize a field's name. Names match whatever their case and outer spaces."""
    return name.strip().strip("\ufeff,;\"'").strip().casefold()


def require_pyarrow() -> Any:
    try:
        import pyarrow
    except ImportError:
        raise OptionError('Parquet and Arrow files need pyarrow: pip install "flipfast[arrow]"') from None
    return pyarrow


def leaves(arrays: Iterable[Any]) -> Iterator[Any]:
    """Yield the arrays that hold plain values, even inside a list or a struct."""
    types = require_pyarrow().types
    for array in arrays:
        if types.is_struct(array.type):
            yield from leaves(array.flatten())
        elif types.is_nested(array.type) and hasattr(array, "values"):
            yield from leaves([array.values])
        else:
            yield array


def dictionaries(arrays: Iterable[Any]) -> list[Any]:
    """List the dictionary of each array of categories."""
    return [array.dictionary for array in leaves(arrays) if hasattr(array, "dictionary")]


def bytes_of_rows(batch: Any) -> int:
    """Measure a record batch without its dictionaries, which it shares with the batches around it."""
    return int(batch.nbytes - sum(each.nbytes for each in dictionaries(batch.columns)))
