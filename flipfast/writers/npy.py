"""Distances or presses as a NumPy file."""

import io
from typing import Any

import numpy as np
from numpy.lib import format as npy
from numpy.typing import NDArray

from ..core.batch import Answers, Batch, Damaged
from ..core.numpy_grids import to_array
from ..errors import OptionError
from ..files.sink import Sink
from ..kernels.contract import Detail
from ..packing import size_text
from .base import Writer

INVALID = -2  # the distance of a damaged board


class NpyWriter(Writer[NDArray[Any]]):
    """The header holds the count, so it is written again at the end. NumPy leaves room in it for that."""

    def __init__(self, sink: Sink, format: str | None) -> None:
        if format not in ("distance", "presses"):
            raise OptionError("a .npy file holds --format distance or --format presses", sink.name)
        if not sink.can_patch:
            raise OptionError("a .npy file must be a plain file, not an archive or a pipe", sink.name)
        self._sink, self._count = sink, 0
        self._holds_presses = format == "presses"
        self.wanted = Detail.PRESSES if self._holds_presses else Detail.DISTANCES
        self._dtype = np.dtype("u1" if self._holds_presses else "<i4")
        self._each: tuple[int, ...] | None = None  # the dimensions of one answer, once the header is written

    def render(self, batch: Batch, answers: Answers) -> NDArray[Any]:
        if self._holds_presses:
            return to_array(answers.presses, batch.puzzle.press_shape.size)
        return np.asarray(answers.distances, self._dtype)

    def write(self, part: NDArray[Any]) -> None:
        if self._each is None:
            self._each = part.shape[1:]
            self._sink.write(self._header())
        if part.shape[1:] != self._each:
            found, first = (size_text((each[0], each[1])) for each in (part.shape[1:], self._each))
            raise OptionError(f"an array holds presses of one size: found {found} after {first}", self._sink.name)
        self._sink.write(part.tobytes())
        self._count += len(part)

    def write_damaged(self, record: Damaged) -> None:
        if self._holds_presses:
            raise OptionError("an array of presses cannot mark a damaged board: write distances or a table")
        self.write(np.array([INVALID], self._dtype))

    def finish(self) -> None:
        if self._each is None:
            self._each = (0, 0) if self._holds_presses else ()
        self._sink.patch_start(self._header())

    def _header(self) -> bytes:
        header = io.BytesIO()
        shape = self._count, *(self._each or ())
        npy.write_array_header_1_0(header, {"descr": self._dtype.str, "fortran_order": False, "shape": shape})
        return header.getvalue()
