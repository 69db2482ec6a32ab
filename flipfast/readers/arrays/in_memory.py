"""Reads the boards that a Python caller passes: a numeric array, or a column of anything else."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...board import Board, plain_reader
from ...core.batch import Batch
from ...core.grids import Grids, Shape
from ...core.numpy_grids import to_array
from ...errors import BoardError, quote
from ...kernels import Kernel
from ..fields import FieldParser
from ..options import ReadOptions
from .columns import Column, ListColumn, read_column

BLOCK = 1 << 16  # values of a column


def as_collection(boards: Any, label: str) -> Any:
    """Check that a value holds many boards. An iterable with no length is converted to a list."""
    if isinstance(boards, os.PathLike):
        return boards
    is_array = hasattr(boards, "__array__") or hasattr(boards, "__array_interface__")
    is_one_value = isinstance(boards, str | bytes | bytearray | Board) or getattr(boards, "ndim", 1) == 0
    if is_one_value or isinstance(boards, Set | Mapping) or not (is_array or isinstance(boards, Iterable)):
        raise BoardError(f"expected {label} as an array, a column of strings or a pathlib.Path; found {quote(boards)}")
    if np.ma.is_masked(boards):
        raise BoardError("a masked value is neither 0 nor 1", f"{label}[{np.argwhere(boards.mask)[0][0]}]")
    return boards if is_array or isinstance(boards, Sequence) else list(boards)


def as_numeric(boards: Any) -> NDArray[Any] | None:
    """Convert boards to a numeric array. Return None for a path, or for a column of strings or other objects."""
    is_list = isinstance(boards, list | tuple)
    if isinstance(boards, os.PathLike) or (is_list and (not boards or _starts_with_text(boards))):
        return None
    if _as_arrow(boards) is not None:
        return None
    try:  # NumPy would round a list of large integers to floats
        array = np.asarray(boards, object if is_list and isinstance(boards[0], int) else None)
    except ValueError:  # boards of several sizes
        return None
    if isinstance(boards, Sequence) and _holds_masks(boards, array.ndim - 1):  # NumPy has dropped them.
        return None
    holds_integers = array.dtype.kind == "O" and array.size and isinstance(array.flat[0], int | np.integer)
    return array if array.dtype.kind in "biuf" or holds_integers else None


def _holds_masks(items: Sequence[Any], depth: int) -> bool:
    """Whether a list has an array with masked cells, within so many levels. Looking at the types first is quicker."""
    kinds = {*map(type, items)} if depth > 0 and not isinstance(items, memoryview) else set()
    if any(issubclass(kind, np.ma.MaskedArray) for kind in kinds) and any(map(np.ma.is_masked, items)):
        return True
    if depth < 2 or kinds <= {np.ndarray}:
        return False
    return _holds_masks([each for item in items if isinstance(item, list | tuple) for each in item], depth - 1)


def _starts_with_text(boards: Sequence[Any]) -> bool:
    """Whether the first board is text, a Board, or rows of text."""
    if isinstance(boards[0], list | tuple) and boards[0]:
        return isinstance(boards[0][0], str)
    return isinstance(boards[0], str | bytes | Board)


def from_nested_lists(boards: Any, kernel: Kernel, states: int) -> NDArray[Any] | None:
    """Convert a list of grids of numbers to an array, several times as fast as NumPy. Return None for other values."""
    if not isinstance(boards, list | tuple) or not boards or not isinstance(boards[0], list | tuple):
        return None
    if (first := plain_reader(kernel, (), states, None).read(boards[0])) is None:
        return None
    size = first[0]
    packed = plain_reader(kernel, (), states, size).read_many(boards)
    return to_array(Grids.of(Shape(size, states), packed), size) if len(packed) == len(boards) else None


def read_memory(boards: Any, options: ReadOptions) -> Iterator[Batch]:
    """Yield the boards of a column. A board's index serves as its line."""
    fields, start = FieldParser(options), 0
    for column in _columns(boards, fields):
        yield from (item for item in read_column(column, start, fields, options) if isinstance(item, Batch))
        start += len(column)


def _columns(boards: Any, fields: FieldParser) -> Iterator[Column]:
    if (arrow := _as_arrow(boards)) is not None:
        from .arrow_columns import ArrowColumn

        for chunk in arrow.chunks:
            for start in range(0, len(chunk), BLOCK):
                yield ArrowColumn(chunk.slice(start, BLOCK), fields)
        return
    values = boards if isinstance(boards, list | tuple) else np.asarray(boards)
    if hasattr(boards, "columns") and np.ndim(values) == 2 and np.shape(values)[1] == 1:  # a frame of one column
        values = np.ravel(values)
    for start in range(0, len(values), BLOCK):
        part = values[start : start + BLOCK]
        yield ListColumn(part.tolist() if isinstance(part, np.ndarray) else part, fields)


def _as_arrow(boards: Any) -> Any:
    """Return the Arrow data behind a column of strings or lists, or None if it has none or pyarrow is missing."""
    exports_arrow = hasattr(boards, "__arrow_c_stream__") or hasattr(boards, "__arrow_c_array__")
    if not exports_arrow or hasattr(boards, "columns") or isinstance(getattr(boards, "dtype", None), np.dtype):
        return None
    try:
        import pyarrow as pa

        from .arrow_columns import is_text_or_list
    except ImportError:
        return None
    try:
        column = pa.chunked_array(boards if hasattr(boards, "__arrow_c_stream__") else [pa.array(boards)])
    except (pa.ArrowException, TypeError, ValueError):  # such as a column of Python objects
        return None
    is_own_fixed_list = isinstance(boards, pa.Array | pa.ChunkedArray) and isinstance(column.type, pa.FixedSizeListType)
    return column if is_text_or_list(column.type) or is_own_fixed_list else None
