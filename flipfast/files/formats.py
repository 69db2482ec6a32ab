"""What the readers and the writers of tables agree on."""

from typing import Any

from ..errors import OptionError

ARROW_EXTENSIONS = {"parquet": "parquet", "arrow": "arrow", "feather": "arrow"}  # and the format of each


def field_key(name: str) -> str:
    """Field names match trimmed and in any case."""
    return name.strip().strip("\ufeff,;\"'").strip().casefold()


def require_pyarrow() -> Any:
    try:
        import pyarrow
    except ImportError:
        raise OptionError('Parquet and Arrow files need pyarrow: pip install "flipfast[arrow]"') from None
    return pyarrow
