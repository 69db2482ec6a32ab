"""Facts about table formats that both the readers and the writers need."""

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
