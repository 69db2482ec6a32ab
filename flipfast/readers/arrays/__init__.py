"""Reads NumPy, Parquet and Arrow files. Their libraries are imported on first use."""

from collections.abc import Iterator

from ...files.formats import require_pyarrow
from ...files.source import Source
from ..options import ReadOptions
from ..records import Item


def read_binary(source: Source, options: ReadOptions) -> Iterator[Item]:
    if source.binary in ("npy", "zip"):
        from .npy import read_npy

        return read_npy(source, options)
    require_pyarrow()
    from .arrow import read_arrow

    return read_arrow(source, options)
