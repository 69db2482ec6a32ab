"""Boards from NumPy arrays and columns, and answers as arrays."""

from __future__ import annotations

import os
from collections.abc import Hashable, Iterable, Iterator, Sequence
from contextlib import closing
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .batch import each_part
from .board import Board
from .engines import Engine, Engines
from .engines.moves import effects
from .errors import BoardError, FlipfastError, quote
from .formats.fields import Fields
from .formats.model import Batch, Reading
from .formats.reader import Reader
from .game import check_size, size_hint, sized
from .kernels.contract import WORD_CELLS, pack
from .notation import size_text
from .parallel import ordered_map
from .results import Solutions

CHUNK_CELLS = 1 << 21  # converted, checked and solved at a time


class Grids:
    """A numeric array of boards: (N, rows, cols), (N, cells), or (N,) packed integers."""

    def __init__(self, array: NDArray[Any], engines: Engines, label: str) -> None:
        game = engines.game
        self.array, self._label = array, label
        if array.ndim == 3 and 0 not in array.shape[1:]:
            self.size = (array.shape[1], array.shape[2])
            check_size(game, self.size)
        elif game.size and (array.shape[1:] == (game.size[0] * game.size[1],) or array.ndim == 1):
            self.size = game.size
        else:
            rows, cols = game.size or ("rows", "cols")
            flat = f", (N, {game.size[0] * game.size[1]}) or (N,)" if game.size else ", as the game has no size"
            raise BoardError(
                f"expected {label} of shape (N, {rows}, {cols}){flat}; found {array.shape}{size_hint(game)}"
            )
        self.cells = self.size[0] * self.size[1]
        self.chunk = max(CHUNK_CELLS // self.cells, 1)
        if self.cells <= WORD_CELLS:  # a board of bytes is a record whose symbols are 0 and 1
            self._scan = engines.kernel.scanner(bytes(self.cells), range(self.cells), 0, 1, False)

    def pack(self, start: int, count: int) -> Sequence[int]:
        part = self.array[start : start + count]
        if part.ndim == 1:
            return self._check_packed(part, start)
        cells: NDArray[Any]
        if part.dtype.kind == "O":  # pandas' NA cannot even be compared
            known: dict[object, int] = {0: 0, 1: 1}
            cells = np.array([known.get(v, 2) if isinstance(v, Hashable) else 2 for v in part.flat], np.uint8)
        elif part.dtype.itemsize > 1:
            cells = (part == 1).view(np.uint8) | ((part != 0) & (part != 1)).view(np.uint8) << 1
        else:
            cells = part.view(np.uint8)
        cells = np.ascontiguousarray(cells).reshape(len(part), self.cells)
        if self.cells <= WORD_CELLS:
            boards = self._scan(cells.reshape(-1).data)
            if len(boards) == len(part):
                return boards
        elif cells.max() <= 1:
            return [int.from_bytes(row, "little") for row in np.packbits(cells, axis=1, bitorder="little")]
        at = np.unravel_index(np.argmax(cells > 1), part.shape)
        place = ", ".join(map(str, (start + at[0], *at[1:])))
        raise BoardError(f"expected 0 or 1, found {quote(part.item(at))}", f"{self._label}[{place}]")

    def _check_packed(self, part: NDArray[Any], start: int) -> Sequence[int]:
        kind = part.dtype.kind
        if kind in "iu" and self.cells <= WORD_CELLS and part.min() >= 0 and not int(part.max()) >> self.cells:
            return np.ascontiguousarray(part, np.uint64).view(np.uint8).data.cast("Q")
        limit = 1 << (min(self.cells, np.finfo(part.dtype).nmant + 1) if kind == "f" else self.cells)
        values = part.tolist()
        for at, value in enumerate(values):
            if (
                isinstance(value, bool)
                or not isinstance(value, int | float | np.integer)
                or not 0 <= value < limit
                or value % 1
            ):
                cause = f"a packed board is an integer from 0 to 2**{limit.bit_length() - 1} - 1, not {quote(value)}"
                raise BoardError(cause, f"{self._label}[{start + at}]")
        return pack(map(int, values), self.cells)

    def empty_like(self) -> NDArray[Any]:
        """Room for a grid for each board, in the input's shape."""
        packed = np.uint64 if self.cells <= WORD_CELLS else object
        return np.empty(self.array.shape, np.uint8 if self.array.ndim > 1 else packed)


def _unpack(grids: Sequence[int], cells: int, shape: tuple[int, ...]) -> Any:
    """Packed grids as an array in which each has `shape`."""
    if not shape:
        return np.asarray(grids, None if cells <= WORD_CELLS else object)
    width = 8 if cells <= WORD_CELLS else (cells + 7) // 8
    data = (
        np.asarray(grids, "<u8").tobytes()
        if cells <= WORD_CELLS
        else b"".join(g.to_bytes(width, "little") for g in grids)
    )
    rows = np.frombuffer(data, np.uint8).reshape(len(grids), width)
    return np.unpackbits(rows, axis=1, count=cells, bitorder="little").reshape(len(grids), *shape)


def _numeric(boards: Any, label: str) -> NDArray[Any] | None:
    """The boards as a numeric array, or None if they are a file, or a column of strings or other objects."""
    if isinstance(boards, os.PathLike):
        return None
    is_sequence = isinstance(boards, Sequence) or hasattr(boards, "__array__") or hasattr(boards, "__array_interface__")
    if isinstance(boards, str | bytes | bytearray) or not is_sequence or getattr(boards, "ndim", 1) == 0:
        raise BoardError(f"expected {label} as an array, a column of strings or a pathlib.Path; found {quote(boards)}")
    if np.ma.is_masked(boards):
        raise BoardError("a masked value is neither 0 nor 1", f"{label}[{np.argwhere(boards.mask)[0][0]}]")
    listed = isinstance(boards, list | tuple)
    if listed and (not boards or isinstance(boards[0], str | bytes | Board)):
        return None
    try:  # NumPy would round a list of large integers to floats
        array = np.asarray(boards, object if listed and isinstance(boards[0], int) else None)
    except ValueError:  # boards of several sizes
        return None
    numbers = array.dtype.kind == "O" and array.size and isinstance(array.flat[0], int | np.integer)
    return array if array.dtype.kind in "biuf" or numbers else None


def _batches(boards: Any, engines: Engines, label: str) -> Iterator[Batch]:
    """The boards of a file or of a column. In a column, a board's line is its index."""
    if isinstance(boards, os.PathLike):
        yield from Reader(Reading(engines.game), engines.kernel, engines.threads).read(boards)
        return
    column = boards if isinstance(boards, list | tuple) else np.asarray(boards)
    if hasattr(boards, "columns") and np.ndim(column) == 2 and np.shape(column)[1] == 1:  # a frame of one column
        column = np.ravel(column)
    fields = Fields(Reading(engines.game), engines.kernel)
    for start in range(0, len(column), 1 << 16):
        part = column[start : start + (1 << 16)]
        try:
            values = part.tolist() if isinstance(part, np.ndarray) else part
            for batch in fields.batches(values, range(start, start + len(part))):
                batch.source = label
                yield batch
        except FlipfastError as error:
            raise _indexed(error.at(label), label) from None


def _indexed(error: FlipfastError, label: str) -> FlipfastError:
    if error.source == label and error.line is not None:
        error.source, error.line = f"{label}[{error.line}]", None
    return error


def _same_size(batches: Iterable[Batch], label: str) -> Iterator[Batch]:
    size = None
    for batch in batches:
        if batch.size != (size := size or batch.size):
            cause = f"an array holds boards of one size: found {size_text(batch.size)} after {size_text(size)}"
            raise _indexed(BoardError(cause, batch.source, batch.lines[0]), label)
        yield batch


def solve_array(boards: Any, engines: Engines, with_presses: bool) -> Solutions:
    """Without `with_presses`, only the result's distances are filled in."""
    array = _numeric(boards, "boards")
    if array is None:
        return _solve_column(boards, engines, with_presses)
    grids = Grids(array, engines, "boards")
    engine = engines.for_size(grids.size)
    step = min(grids.chunk, engine.stride)
    distances, presses = np.empty(len(array), np.int32), grids.empty_like() if with_presses else None

    def solve(start: int) -> None:
        try:
            found, pressed = engine.solve(grids.pack(start, step), with_presses)
        except FlipfastError as error:
            raise error.at(f"boards[{start}]") from None
        distances[start : start + step] = found
        if presses is not None:
            presses[start : start + step] = _unpack(pressed, grids.cells, array.shape[1:])

    with closing(ordered_map(solve, range(0, len(array), step), engine.threads)) as parts:
        for _ in parts:
            pass
    return Solutions(distances, presses, _optimal(engine, distances) if with_presses else None)


def _optimal(engine: Engine, distances: NDArray[Any]) -> Any:
    return np.broadcast_to(engine.is_optimal(distances), distances.shape).copy()  # type: ignore[arg-type]


def _solve_column(boards: Any, engines: Engines, with_presses: bool) -> Solutions:
    def solve(batch: Batch, engine: Engine) -> tuple[Any, ...]:
        found, pressed = engine.solve(batch.boards, with_presses)
        distances = np.asarray(found, np.int32)
        if not with_presses:
            return (distances,)
        return distances, _unpack(pressed, engine.cells, batch.size), _optimal(engine, distances)

    batches = _batches(boards, engines, "boards")
    try:
        batches = _same_size(batches, "boards") if with_presses else batches
        parts = [part for batch in batches for part in each_part(batch, engines, solve)]
    except FlipfastError as error:
        raise _indexed(error, "boards") from None
    nothing = np.zeros(0, np.int32), np.zeros((0, *(engines.game.size or (0, 0))), np.uint8), np.zeros(0, bool)
    return Solutions(*map(np.concatenate, zip(*parts or [nothing], strict=True)))


def _as_grids(boards: Any, engines: Engines, label: str) -> Grids:
    array = _numeric(boards, label)
    if array is None:
        batches = _same_size(_batches(boards, engines, label), label)
        parts = [_unpack(batch.boards, batch.size[0] * batch.size[1], batch.size) for batch in batches]
        array = np.concatenate(parts) if parts else np.zeros((0, *sized(engines.game, "an empty column")), np.uint8)
    return Grids(array, engines, label)


def apply_array(boards: Any, presses: Any, engines: Engines) -> NDArray[Any]:
    starts = _as_grids(boards, engines, "boards")
    moves = _as_grids(presses.presses if isinstance(presses, Solutions) else presses, engines, "presses")
    if (len(starts.array), starts.size) != (len(moves.array), moves.size):
        raise BoardError(f"presses of shape {moves.array.shape} do not fit boards of shape {starts.array.shape}")
    play, result, step = effects(engines.game, starts.size, engines.kernel), starts.empty_like(), starts.chunk
    for start in range(0, len(result), step):
        before, flipped = (
            _unpack(grids, starts.cells, result.shape[1:])
            for grids in (starts.pack(start, step), play(moves.pack(start, step)))
        )
        result[start : start + step] = before ^ flipped
    return result
