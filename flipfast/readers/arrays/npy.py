"""Reads NumPy's .npy and .npz files, a block at a time. Nothing is ever unpickled."""

import math
import shutil
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack
from tokenize import TokenError
from typing import IO, Any

import numpy as np
from numpy.lib import format as npy
from numpy.typing import NDArray

from ...core.grids import Grids
from ...core.numpy_grids import Packer, size_of_array
from ...core.puzzle import puzzle_of
from ...errors import BoardError, LimitError, OptionError, quote
from ...files.source import Source
from ..fields import FIRST_NUMBERS, FieldParser, required_index
from ..options import ReadOptions
from ..records import Item
from ..rules.stated import RowBoard
from .columns import Column, ListColumn, read_column

BLOCK = 1 << 22  # bytes
MAX_ROW = 1 << 31
WORKBOOK = "this is a zip archive or a workbook: unpack it, or save the sheet as CSV"


class ArrayColumn(Column):
    """A numeric array, with one board for each index of its first axis."""

    def __init__(self, array: NDArray[Any], packer: Packer) -> None:
        self._array, self._packer = array, packer

    def __len__(self) -> int:
        return len(self._array)

    def value(self, n: int) -> Any:
        if grids := self._packer.pack(self._array[n : n + 1]):
            return grids.shape.board(grids[0])
        place, cause = self._packer.fault(self._array[n:])
        raise BoardError(f"{cause}, at {list(place)}" if place else cause)

    def repeat(self, model: RowBoard, start: int, stop: int) -> Grids | None:
        return self._packer.pack(self._array[start:stop])


def read_npy(source: Source, options: ReadOptions) -> Iterator[Item]:
    if options.answer_column or options.rule_columns or options.set_fields or options.name_column:
        raise OptionError("a NumPy file holds only boards: it has no fields for answers, names or rules")
    fields, packer, row = FieldParser(options), None, 1
    for block in blocks_of(source, options.column):
        column: Column
        if block.dtype.kind in "SU":
            texts = np.char.decode(block, "utf-8", "surrogateescape") if block.dtype.kind == "S" else block
            column = ListColumn(texts.tolist(), fields)
        else:
            if packer is None:
                size = size_of_array(block, options.game.size, "an array", options.game)
                packer = Packer(puzzle_of(options.game, size, 0).shape, options.kernel)
            column = ArrayColumn(block, packer)
            if row == 1 and block.ndim == 1:
                fields.note_numbers(block[:FIRST_NUMBERS].tolist())
        yield from read_column(column, row, fields, options)
        row += len(block)


def blocks_of(source: Source, name: str | None) -> Iterator[NDArray[Any]]:
    """Yield an array in blocks along its first axis. In a .npz file, read the named array or the only one."""
    with ExitStack() as stack:
        file: IO[bytes] = source.seekable()
        try:
            if source.binary == "zip":
                file = stack.enter_context(_member(file, name))
            for done, block in _blocks(file, stack):
                source.done = int(done * (source.total or 0))
                yield block
        except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError) as error:
            raise BoardError(f"the .npz archive is cut off or corrupt ({error})") from None


def _member(file: IO[bytes], name: str | None) -> IO[bytes]:
    try:
        archive = zipfile.ZipFile(file)
    except (zipfile.BadZipFile, OSError, ValueError):
        raise BoardError(f"{WORKBOOK}; if it is a .npz file, it is cut off") from None
    names = [member.removesuffix(".npy") for member in archive.namelist() if member.endswith(".npy")]
    if not names:
        raise BoardError(WORKBOOK)
    if name is None and len(names) > 1:
        raise BoardError(f"this file has the arrays {', '.join(map(quote, names[:20]))}: choose one with --column")
    return archive.open(names[0 if name is None else required_index(names, name)] + ".npy")


def _blocks(file: IO[bytes], stack: ExitStack) -> Iterator[tuple[float, NDArray[Any]]]:
    """Yield each block, with the share of the array that has then been read."""
    dimensions, is_fortran, dtype = _header(file)
    count, each = dimensions[0], dimensions[1:]
    row_bytes = math.prod(each) * dtype.itemsize
    if not 0 < row_bytes <= MAX_ROW or min(dimensions) < 0:
        raise (LimitError if row_bytes > MAX_ROW else BoardError)(f"an array of shape {dimensions} holds no boards")
    if is_fortran and isinstance(file, zipfile.ZipExtFile):  # which can seek back only by starting again
        copy = stack.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
        shutil.copyfileobj(file, copy)
        copy.seek(0)
        file = copy
    origin, step = file.tell(), max(BLOCK // row_bytes, 1)
    for start in range(0, count, step):
        rows = min(step, count - start)
        if is_fortran:  # each cell of all the boards stands together
            data = bytearray()
            for cell in range(math.prod(each)):
                file.seek(origin + (cell * count + start) * dtype.itemsize)
                data += _exactly(file, rows * dtype.itemsize)
            yield (start + rows) / count, np.frombuffer(data, dtype).reshape((rows, *each), order="F")
        else:
            yield (start + rows) / count, np.frombuffer(_exactly(file, rows * row_bytes), dtype).reshape(rows, *each)
    if file.read(1):
        raise BoardError("this file goes on after its array: save all the boards as one array")


def _header(file: IO[bytes]) -> tuple[tuple[int, ...], bool, np.dtype[Any]]:
    try:
        version = npy.read_magic(file)
        if version not in ((1, 0), (2, 0), (3, 0)):
            raise LimitError(f"this NumPy file has the format version {version[0]}.{version[1]}, which is unknown")
        # Version 3 differs from 2 only in the names of fields, which an array of boards does not have.
        read_header = npy.read_array_header_1_0 if version == (1, 0) else npy.read_array_header_2_0
        dimensions, is_fortran, dtype = read_header(file)
    except (ValueError, TypeError, SyntaxError, TokenError) as error:
        raise BoardError(f"the header of this NumPy file is damaged ({str(error)[:100]})") from None
    if dtype.hasobject:
        raise BoardError("this array holds Python objects, and flipfast never unpickles: save it with a numeric dtype")
    if dtype.kind not in "biufSU" or not dimensions:
        raise BoardError(f"expected an array of numbers or strings; found {quote(str(dtype))} of shape {dimensions}")
    return dimensions, is_fortran, dtype


def _exactly(file: IO[bytes], size: int) -> bytes:
    data = file.read(size)
    if len(data) < size:
        raise BoardError("this NumPy file is cut off: it holds fewer boards than its header says")
    return data
