"""Converts between NumPy arrays and Grids."""

from collections.abc import Hashable
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..board import Board, checked_bits
from ..errors import BoardError, quote
from ..game import Game, size_hint
from ..kernels import Kernel
from ..kernels.contract import FIXED, KERNEL_CELLS, Step, pack
from ..packing import Size
from ..parsing.boards import expected_values
from .grids import Grids, Shape
from .puzzle import Puzzle

WORD_CELLS = 64  # above this, packed integers are Python's
NO_CELL = 255


def size_of_array(array: NDArray[Any], size: Size | None, label: str, game: Game) -> Size:
    """Return the size of the grids in an array of (N, rows, cols), (N, 1, rows, cols), (N, cells) or (N,)."""
    dimensions, each = array.shape, array.shape[1:]
    if size and dimensions == (size[0] * size[1],) != (1,) and _could_be_cells(array):
        raise BoardError(
            f"these {len(array)} numbers could be one flat grid or {len(array)} packed ones: "
            f"give {label} in rows, of shape (N, {size[0]}, {size[1]})"
        )
    if (len(each) == 2 or (len(each) == 3 and each[0] == 1)) and 0 not in each:
        return each[-2], each[-1]
    if size and dimensions and each in ((), (size[0] * size[1],)):
        return size
    if size:
        expected = f"(N, {size[0]}, {size[1]}), (N, {size[0] * size[1]}) or (N,)"
    else:
        expected = "(N, rows, cols), as the game has no size"
    raise BoardError(f"expected {label} of shape {expected}; found {dimensions}").suggest(size_hint(game))


def _could_be_cells(array: NDArray[Any]) -> bool:
    """Whether all the numbers are 0 or 1, and not all are 0, which is solved either way."""
    numbers = array.tolist()
    return all(isinstance(number, Real) and number in (0, 1) for number in numbers) and any(numbers)


class Packer:
    """Checks and packs arrays of one shape."""

    def __init__(self, shape: Shape, kernel: Kernel) -> None:
        self.shape, self._scanner = shape, None
        if shape.states == 2 and shape.cells <= KERNEL_CELLS:  # a board of bytes is a record whose symbols are 0 and 1
            record = Step(FIXED, bytes(shape.cells), range(shape.cells))
            self._scanner = kernel.Scanner([record], shape.width, b"\0\1", False)

    def pack(self, array: NDArray[Any]) -> Grids:
        """Pack the grids of an array, up to the first one that has a wrong value."""
        if array.ndim == 1:
            return self._pack_integers(array)
        shape, cells = self.shape, self._as_bytes(array)
        if self._scanner:
            grids = Grids(shape, self._scanner.scan(cells.reshape(-1).data, 0, cells.size).boards)
            if len(grids) == len(array) or array.dtype != bool:
                return grids
        if array.dtype == bool and cells.max() > 1:  # Any byte but 0 is True, and Pillow writes 255.
            cells = np.minimum(cells, 1)
        if cells.max() >= shape.states:
            cells = cells[: np.argmax((cells >= shape.states).any(axis=1))]
        return from_cells(cells, shape)

    def fault(self, array: NDArray[Any]) -> tuple[tuple[int, ...], str]:
        """Return the place of a wrong value in the first grid of an array, and the reason."""
        if array.ndim == 1:
            return (), self._from_integers(array[:1])[1]
        at = np.unravel_index(np.argmax(self._as_bytes(array[:1]) >= self.shape.states), array.shape[1:])
        place = tuple(map(int, at))
        return place, f"expected {expected_values(self.shape.states)}, found {quote(array.item((0, *place)))}"

    def _as_bytes(self, array: NDArray[Any]) -> NDArray[np.uint8]:
        """Convert each grid to a row of bytes. A value that is not a valid cell stays invalid."""
        cells: NDArray[Any]
        if array.dtype.kind == "O":  # pandas' NA cannot even be compared
            known: dict[object, int] = {value: value for value in range(self.shape.states)}
            values = [known.get(value, NO_CELL) if isinstance(value, Hashable) else NO_CELL for value in array.flat]
            cells = np.array(values, np.uint8)
        elif array.dtype.itemsize > 1:
            with np.errstate(invalid="ignore"):
                cells = array.astype(np.uint8)
            cells[cells != array] = NO_CELL
        else:
            cells = array.view(np.uint8)
        return np.ascontiguousarray(cells).reshape(len(array), self.shape.cells)

    def _pack_integers(self, array: NDArray[Any]) -> Grids:
        shape = self.shape
        fits_words = array.dtype.kind in "iu" and shape.cells <= WORD_CELLS and shape.states == 2
        if fits_words and array.min() >= 0 and int(array.max()) < 1 << shape.cells:
            return Grids(shape, np.ascontiguousarray(array, f"<u{shape.width}").view(np.uint8).data)
        return Grids.of(shape, self._from_integers(array)[0])

    def _from_integers(self, array: NDArray[Any]) -> tuple[list[int], str]:
        """Check packed integers one by one. Return those before the first wrong one, and what is wrong with that."""
        shape, numbers, values = self.shape, array.tolist(), []
        are_integers = shape.states == 2 and {*map(type, numbers)} == {int}
        if are_integers and 0 <= min(numbers) <= max(numbers) < 1 << shape.cells:
            return numbers, ""
        float_bits = exact_bits(array.dtype) if array.dtype.kind == "f" else shape.cells
        try:
            for number in numbers:
                values.append(checked_bits(number, shape.size, shape.states, float_bits))
        except BoardError as error:
            return values, error.cause
        return values, ""


def large_board(array: NDArray[Any], game: Game, kernel: Kernel) -> Board | None:
    """Pack an array as one board. Return None if the parser has to read it, or to word its error."""
    size = game.size if array.ndim == 1 else array.shape
    if array.dtype.kind not in "biuf" or not size or len(size) != 2 or array.size != size[0] * size[1]:
        return None
    grids = Packer(Shape((size[0], size[1]), game.states), kernel).pack(array[None])
    return grids.shape.board(grids[0]) if grids else None


def exact_bits(dtype: np.dtype[Any]) -> int:
    """Return how many bits of a packed integer a type of number holds exactly."""
    return int(np.finfo(dtype).nmant) + 1 if dtype.kind == "f" else 8 * dtype.itemsize - (dtype.kind == "i")


def from_cells(cells: NDArray[np.uint8], shape: Shape) -> Grids:
    """Pack an array that has a row of valid cells for each grid."""
    if shape.states > 2:
        return Grids(shape, cells.reshape(-1).data)
    packed = np.zeros((len(cells), shape.width), np.uint8)
    packed[:, : (shape.cells + 7) // 8] = np.packbits(cells, axis=1, bitorder="little")
    return Grids(shape, packed.reshape(-1).data)


def to_array(grids: Grids, each: tuple[int, ...]) -> NDArray[Any]:
    """Make an array in which each grid has the dimensions `each`. If that is (), each grid is a packed integer."""
    shape = grids.shape
    if not each and shape.cells > WORD_CELLS:
        return np.array(grids.values(), object)
    if not each:
        return np.frombuffer(grids.data, f"<u{shape.width}").astype(np.uint64)
    cells = np.frombuffer(grids.data, np.uint8).reshape(len(grids), shape.width)
    if shape.states == 2:
        cells = np.unpackbits(cells, axis=1, count=shape.cells, bitorder="little")
    return cells.reshape(len(grids), *each)


def empty_array(count: int, shape: Shape, each: tuple[int, ...]) -> NDArray[Any]:
    """Allocate an array of the shape and type that `to_array` gives."""
    if each:
        return np.empty((count, *each), np.uint8)
    return np.empty(count, np.uint64 if shape.cells <= WORD_CELLS else object)


def dimensions_like(each: tuple[int, ...], shape: Shape) -> tuple[int, ...]:
    """Return the dimensions of a grid of this shape, in the same style as the dimensions `each`."""
    if len(each) < 2:
        return (shape.cells,) if each else ()
    return (*each[:-2], *shape.size)


def button_matrix(puzzle: Puzzle) -> NDArray[np.uint8]:
    """Make a matrix with a row for each button, which holds what the button adds to each cell."""
    cells = puzzle.shape.cells
    matrix = np.zeros((len(puzzle.masks), cells), np.uint8)
    for masks in puzzle.layers:
        packed = np.frombuffer(pack(masks, (cells + 7) // 8), np.uint8).reshape(len(masks), -1)
        matrix += np.unpackbits(packed, axis=1, count=cells, bitorder="little")
    return matrix
