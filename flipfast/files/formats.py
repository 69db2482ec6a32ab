"""Facts about table formats that both the readers and the writers need."""

from collections.abc import Iterable, Iterator
from typing import Any

from ..errors import OptionError

ARROW_EXTENSIONS = {"parquet": "parquet", "arrow": "arrow", "feather": "arrow"}  # and the format of each


def field_key(name: str) -> str:
    """Normalize a field's name. Names match whatever their case and outer spaces."""
    return name.strip().strip("\ufeff,;\"'").strip().casefold()


def require_pyarrow() -> Any:
    try:
        import pyarrow
    except ImportError:
        raise OptionError('Parquet and Arrow files need pyarrow: pip install "flipfast[arrow]"') from None
    return pyarrow


def dictionaries(arrays: Iterable[Any]) -> Iterator[Any]:
    """Yield the dictionary of each array of categories, even inside a list or a struct."""
    types = require_pyarrow().types
    for array in arrays:
        if types.is_dictionary(array.type):
            yield array.dictionary
        elif types.is_struct(array.type):
            yield from dictionaries(array.flatten())
        elif types.is_nested(array.type) and hasattr(array, "values"):
            yield from dictionaries([array.values])


def bytes_of_rows(batch: Any) -> int:
    """Measure a record batch without its dictionaries, which it shares with the batches around it."""
    return int(batch.nbytes - sum(each.nbytes for each in dictionaries(batch.columns)))
