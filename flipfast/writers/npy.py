"""Writes distances, presses, hints or boards as a NumPy file."""

import io
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.lib import format as npy
from numpy.typing import NDArray

from ..core.batch import Answers, Batch, Damaged
from ..core.grids import Grids, Shape
from ..core.numpy_grids import to_array
from ..errors import OptionError
from ..files.sink import Sink
from ..kernels.contract import Detail
from ..packing import size_text
from .base import Writer

INVALID = -2  # the distance of a damaged board
DETAILS = {"distance": Detail.DISTANCES, "presses": Detail.PRESSES, "hints": Detail.TIES}


class NpyFile:
    """An array that is written in parts. `empty` is the array to write if no part comes.

    The header holds the count, so it is written again at the end. NumPy leaves space in it for that.
    """

    def __init__(self, sink: Sink, empty: NDArray[Any]) -> None:
        if not sink.can_patch:
            raise OptionError("a .npy file must be a plain file, not an archive or a pipe", sink.name)
        self._sink, self._count = sink, 0
        self._dtype, self._each = empty.dtype, empty.shape[1:]

    def write(self, part: NDArray[Any]) -> None:
        if not self._count:
            self._each = part.shape[1:]
            self._sink.write(self._header())
        if part.shape[1:] != self._each:
            found, first = (size_text((each[0], each[1])) for each in (part.shape[1:], self._each))
            raise OptionError(f"an array holds presses of one size: found {found} after {first}", self._sink.name)
        self._sink.write(part.astype(self._dtype, copy=False).tobytes())
        self._count += len(part)

    def finish(self) -> None:
        self._sink.patch_start(self._header())

    def _header(self) -> bytes:
        header = io.BytesIO()
        shape = self._count, *self._each
        npy.write_array_header_1_0(header, {"descr": self._dtype.str, "fortran_order": False, "shape": shape})
        return header.getvalue()


class NpyWriter(NpyFile, Writer[NDArray[Any]]):
    """Writes one kind of answer for each board."""

    def __init__(self, sink: Sink, format: str | None) -> None:
        if format not in DETAILS:
            raise OptionError("a .npy file holds --format distance, --format presses or --format hints", sink.name)
        super().__init__(sink, np.empty(0, "<i4") if format == "distance" else np.empty((0, 0, 0), np.uint8))
        self._format, self.wanted = format, DETAILS[format]

    def render(self, batch: Batch, answers: Answers) -> NDArray[Any]:
        if self._format == "distance":
            return np.asarray(answers.distances)
        return to_array(answers.presses if self._format == "presses" else answers.hints, batch.puzzle.press_shape.size)

    def write_damaged(self, record: Damaged) -> None:
        if self._format != "distance":
            raise OptionError(f"an array of {self._format} cannot mark a damaged board: write distances or a table")
        self.write(np.array([INVALID]))


def write_boards(sink: Sink, shape: Shape, blocks: Iterable[Grids]) -> None:
    """Write boards as one array of (N, rows, cols)."""
    file = NpyFile(sink, np.empty((0, *shape.size), np.uint8))
    for boards in blocks:
        file.write(to_array(boards, shape.size))
    file.finish()
