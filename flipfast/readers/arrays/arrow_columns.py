"""Reads an Arrow array as a column of boards or of texts, straight from its buffers."""

from collections.abc import Callable
from functools import cache, partial
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from ...core.grids import Grids
from ...core.numpy_grids import Packer, exact_bits
from ...core.texts import Texts
from ...errors import BoardError
from ..fields import FieldParser, Packed
from ..rules.stated import RowBoard
from .columns import Column

_LISTS = (pa.ListType, pa.LargeListType, pa.FixedSizeListType)
_TEXTS = (pa.string(), pa.large_string(), pa.binary(), pa.large_binary())


def is_text_or_list(kind: Any) -> bool:
    """Whether NumPy would make Python objects of such values."""
    is_text = kind in (*_TEXTS, pa.string_view(), pa.binary_view())
    return is_text or isinstance(kind, (*_LISTS[:2], pa.DictionaryType, pa.FixedShapeTensorType))


def has_fields(kind: Any) -> bool:
    """Whether a type is a struct or a map, or a list of those."""
    return pa.types.is_struct(kind) or (kind.num_fields > 0 and has_fields(kind.field(0).type))


class ArrowColumn(Column):
    """A column of strings, lists, lists of lists, or packed integers."""

    def __init__(self, array: Any, fields: FieldParser) -> None:
        self._array, self._fields = _plain(array), fields
        self._packer_for = cache(partial(Packer, kernel=fields.kernel))

    def __len__(self) -> int:
        return len(self._array)

    def value(self, n: int) -> Any:
        value = self._array[n].as_py()
        if value is None:
            raise BoardError("the board is null")
        if isinstance(value, float):
            return Packed(value, exact_bits(_numbers(self._array.slice(n, 1)).dtype))
        return Packed(value) if isinstance(value, int) else value

    def repeat(self, model: RowBoard, start: int, stop: int) -> Grids | None:
        puzzle, sample, values = model.puzzle, self._array.slice(start - 1, 1), self._array.slice(start, stop - start)
        if values.null_count:
            values = values.slice(0, np.argmax(_numbers(values.is_null())))
        count, is_list = len(values), isinstance(values.type, _LISTS)
        while count and isinstance(values.type, _LISTS):
            if not _is_regular(values, sample):
                return None
            sample, values = _plain(sample.flatten()), _plain(values.flatten())
        if not count or values.null_count:
            return None
        if values.type in _TEXTS:
            if not _is_regular(values, sample):
                return None
            return self._fields.scan_like(bytes(_text_of(sample)), _text_of(values), puzzle)
        cells = _numbers(values)
        return self._packer_for(puzzle.shape).pack(cells.reshape(count, -1) if is_list else cells)


def texts_of(array: Any, as_text: Callable[[Any], str]) -> Texts:
    """Convert an array to texts. A null becomes an empty text."""
    array = _plain(array)
    if pa.types.is_integer(array.type):
        array = array.cast(pa.string())
    if array.type not in (pa.string(), pa.large_string()):
        return Texts.of([as_text(value) for value in array.to_pylist()])
    array = array.fill_null("") if array.null_count else array
    array.validate(full=True)  # that it is UTF-8
    offsets = _offsets(array)
    offsets = (offsets - offsets[0]).astype(np.uint32)
    return Texts(_text_of(array), offsets[:-1].data, offsets[1:].data, as_text)


def boards_of(array: Any) -> list[Any]:
    """Convert a column of text or lists to a list. Any other column gives no values."""
    is_boards = is_text_or_list(array.type) or isinstance(array.type, _LISTS)
    return list(_plain(array).to_pylist()) if is_boards else []


def values_of(array: Any) -> list[Any]:
    """Convert an array to a list. That is slow, so an array with one value throughout converts only its first."""
    is_constant = array[1:].equals(array[:-1])
    try:
        return list(array[:1].to_pylist() * len(array) if is_constant else array.to_pylist())
    except OverflowError:  # Python cannot hold every time. Like a time, this number is a value and is no rule.
        return [-1] * len(array)


def _plain(array: Any) -> Any:
    """Convert an array to a type whose buffers hold the values one after another."""
    if isinstance(array.type, pa.FixedShapeTensorType):
        return _as_lists(array)
    if isinstance(array.type, pa.DictionaryType):
        array = array.dictionary.cast(_unviewed(array.type.value_type)).take(array.indices)
    return array if _unviewed(array.type) == array.type else array.cast(_unviewed(array.type))


def _as_lists(tensors: Any) -> Any:
    """Convert tensors to lists of rows. They are stored flat, with their shape in their type."""
    kind, flat = tensors.type, tensors.storage
    if kind.permutation and kind.permutation != sorted(kind.permutation):
        raise BoardError("these tensors are not stored row by row: make them from numpy.ascontiguousarray(boards)")
    if len(kind.shape) == 1:
        return flat
    if set(kind.shape[:-2]) - {1} or 0 in kind.shape:
        raise BoardError(f"expected tensors of shape (rows, cols); found {tuple(kind.shape)}")
    rows, cols = kind.shape[-2:]
    cells = flat.values.slice(flat.offset * rows * cols, len(flat) * rows * cols)
    return pa.FixedSizeListArray.from_arrays(pa.FixedSizeListArray.from_arrays(cells, cols), rows, mask=flat.is_null())


def _unviewed(kind: Any) -> Any:
    return {pa.string_view(): pa.large_string(), pa.binary_view(): pa.large_binary()}.get(kind, kind)


def _offsets(array: Any) -> NDArray[Any]:
    is_large = array.type in (pa.large_string(), pa.large_binary()) or isinstance(array.type, pa.LargeListType)
    offsets: NDArray[Any] = np.frombuffer(array.buffers()[1], np.int64 if is_large else np.int32)
    return offsets[array.offset : array.offset + len(array) + 1]


def _is_regular(values: Any, sample: Any) -> bool:
    """Whether no value is null, and each is as long as the sample's."""
    if values.null_count or isinstance(values.type, pa.FixedSizeListType):
        return not values.null_count
    lengths = np.diff(_offsets(sample))
    return bool((lengths == lengths[0]).all() and (np.diff(_offsets(values)) == lengths[0]).all())


def _text_of(array: Any) -> memoryview:
    offsets = _offsets(array)
    return memoryview(array.buffers()[2] or b"").cast("B")[offsets[0] : offsets[-1]]


def _numbers(array: Any) -> NDArray[Any]:
    """Convert an array with no nulls to NumPy. `to_numpy` is avoided, because it would import pandas."""
    if pa.types.is_boolean(array.type):
        return np.from_dlpack(array.cast(pa.uint8())).view(bool)
    if pa.types.is_integer(array.type) or pa.types.is_floating(array.type):
        return np.from_dlpack(array)
    return np.array(array.to_pylist(), object)
