"""The canonical form of a board: the least of its images under the symmetries of its rules."""

from functools import lru_cache
from itertools import product
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .grids import Grids, Shape
from .numpy_grids import button_matrix, from_cells, to_array
from .puzzle import Puzzle

Cells = NDArray[np.uint8]  # grids, with the dimensions (N, rows, cols)

CHUNK_CELLS = 1 << 18  # So many cells are turned at a time, so that their images stay in the cache.


class Symmetry(NamedTuple):
    """A rotation or a reflection of the grid."""

    is_transposed: bool
    row_step: int  # -1 turns the grid upside down
    col_step: int

    def image(self, grids: Cells) -> Cells:
        turned = grids.swapaxes(1, 2) if self.is_transposed else grids
        return turned[:, :: self.row_step, :: self.col_step].copy()


@lru_cache(maxsize=16)
def symmetries_of(puzzle: Puzzle) -> list[Symmetry]:
    """List the rotations and reflections that map a puzzle's buttons, holes and goals onto themselves."""
    shape = puzzle.shape
    rows, cols = shape.size
    kept = [to_array(Grids.of(shape, puzzle.goals), shape.size), _holes(puzzle)]
    if not puzzle.is_plain:
        kept.append(button_matrix(puzzle).reshape(-1, rows, cols))
    candidates = map(Symmetry._make, product([False, True] if rows == cols else [False], [1, -1], [1, -1]))
    return [each for each in candidates if all(_is_same_set(grids, each.image(grids)) for grids in kept)]


def canonical_forms(puzzle: Puzzle, boards: Grids) -> Grids:
    """Return the canonical form of each board, with its holes at 0."""
    shape, boards = puzzle.shape, boards.without(puzzle.holes)
    parts = (to_array(part, shape.size) for part in boards.parts(max(CHUNK_CELLS // shape.cells, 1)))
    return Grids(shape, b"".join(from_cells(_least_images(puzzle, part), shape).data for part in parts))


def _least_images(puzzle: Puzzle, boards: Cells) -> NDArray[np.uint8]:
    """Return the least image of each board, as a row of cells."""
    least = np.full((len(boards), puzzle.shape.cells), puzzle.shape.states, np.uint8)  # Any image is less than this.
    for symmetry in symmetries_of(puzzle):
        image = symmetry.image(boards).reshape(least.shape)
        if puzzle.game.goal == "either":
            _start_from_zero(image, puzzle)
        np.copyto(_as_strings(least), _as_strings(image), where=_as_strings(image) < _as_strings(least))
    return least


def _start_from_zero(images: NDArray[np.uint8], puzzle: Puzzle) -> None:
    """Add one value to all the cells of each image. The least result is the one whose first cell is 0."""
    holes = _holes(puzzle).reshape(-1)
    first = int(holes.argmin())
    images -= images[:, first : first + 1].copy()
    np.minimum(images, images + np.uint8(puzzle.shape.states), out=images)  # A negative value has wrapped round.
    if puzzle.holes:
        images[:, holes == 1] = 0


def _as_strings(rows: NDArray[np.uint8]) -> NDArray[Any]:
    """View each row as one string of bytes, which NumPy compares from the first byte on."""
    return rows.view(f"S{rows.shape[1]}")


def _holes(puzzle: Puzzle) -> Cells:
    return to_array(Grids.of(Shape(puzzle.shape.size), [puzzle.holes]), puzzle.shape.size)


def _is_same_set(grids: Cells, others: Cells) -> bool:
    return sorted(grid.tobytes() for grid in grids) == sorted(grid.tobytes() for grid in others)
