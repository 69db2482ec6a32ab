"""The Python API for many boards at once. It takes arrays and columns, and returns arrays."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..core.batch import ALWAYS_OPTIMAL_BELOW, Answers, Batch
from ..core.grids import Grids, Shape
from ..core.numpy_grids import Packer, dimensions_like, empty_array, exact_bits, size_of_array, to_array
from ..core.puzzle import Puzzle
from ..core.symmetry import canonical_forms
from ..core.workers import ordered_map
from ..engines import EngineCache
from ..engines.moves import effects
from ..errors import BoardError, FlipfastError
from ..files.source import Input
from ..game import Game, sized
from ..kernels.contract import Detail
from ..packing import cells_on, size_text
from ..parsing.symbols import reword_symbols_hint
from ..pipeline.driver import Pipeline
from ..pipeline.jobs import Job, PassThrough, Solve, process_in_parts
from ..readers.arrays.in_memory import as_collection, as_numeric, from_nested_lists, read_memory
from ..readers.options import ReadOptions, warn_the_caller
from ..results import Solutions

CHUNK_CELLS = 1 << 21  # converted, checked and solved at a time


class GridArray:
    """A numeric array of grids of one shape. `label` is its name in messages."""

    def __init__(self, array: NDArray[Any], shape: Shape, engines: EngineCache, label: str) -> None:
        self.array, self.each, self._label = array, array.shape[1:], label
        self._packer = Packer(shape, engines.kernel)
        self.chunk = max(CHUNK_CELLS // shape.cells, 1)

    def grids(self, start: int, count: int) -> Grids:
        part = self.array[start : start + count]
        grids = self._packer.pack(part)
        if len(grids) < len(part):
            place, cause = self._packer.fault(part[len(grids) :])
            raise BoardError(cause, f"{self._label}{[start + len(grids), *place]}")
        return grids


def solve_many(boards: Any, engines: EngineCache, wanted: Detail) -> Solutions:
    """Solve an array, a column or a file of boards. The answers that are not wanted are left empty."""
    boards = as_collection(boards, "boards")
    array = from_nested_lists(boards, engines.kernel, engines.game.states)
    if array is None:
        array = as_numeric(boards)
    return _solve_column(boards, engines, wanted) if array is None else _solve_array(array, engines, wanted)


def _empty_solutions(count: int, shape: Shape, each: tuple[int, ...], wanted: Detail) -> Solutions:
    """Allocate the arrays for `count` answers. Each grid of presses has the dimensions `each`."""
    with_presses = count if wanted >= Detail.PRESSES else 0
    ties = (np.empty(count, np.int64), empty_array(count, shape, each)) if wanted == Detail.TIES else ()
    presses, optimal = empty_array(with_presses, shape, each), np.empty(with_presses, bool)
    return Solutions(np.empty(count, np.int32), presses, optimal, *ties)


def _fill(solutions: Solutions, start: int, answers: Answers) -> None:
    part, each = slice(start, start + len(answers.distances)), solutions.presses.shape[1:]
    solutions.distances[part] = answers.distances
    if len(solutions.presses):
        solutions.presses[part] = to_array(answers.presses, each)
        solutions.optimal[part] = answers.proven or solutions.distances[part] < ALWAYS_OPTIMAL_BELOW
        solutions.optimal[part][list(answers.easy)] = True
    if solutions.ways is not None and solutions.hints is not None:
        solutions.ways[part] = answers.ways
        solutions.hints[part] = to_array(answers.hints, each)


def _solve_array(array: NDArray[Any], engines: EngineCache, wanted: Detail) -> Solutions:
    puzzle = engines.puzzle(size_of_array(array, engines.game.size, "boards", engines.game))
    boards, engine = GridArray(array, puzzle.shape, engines, "boards"), engines.for_puzzle(puzzle, wanted)
    each = dimensions_like(boards.each, puzzle.press_shape)
    solutions = _empty_solutions(len(array), puzzle.press_shape, each, wanted)
    step = min(boards.chunk, engine.boards_per_call)

    def solve(start: int) -> None:
        try:
            _fill(solutions, start, engine.solve(boards.grids(start, step), wanted))
        except FlipfastError as error:
            raise error.at(f"boards[{start}]") from None

    list(ordered_map(solve, range(0, len(array), step), engine.threads))  # Each call fills its part of the arrays.
    return solutions


class _SolveToArrays(Solve[tuple[Batch, Solutions]]):
    def finish(self, batch: Batch, answers: Answers) -> tuple[Batch, Solutions]:
        shape = batch.puzzle.press_shape
        # Boards of several sizes can share an array of distances, so without presses the size is left out.
        each = shape.size if self.wanted >= Detail.PRESSES else ()
        solutions = _empty_solutions(len(batch.lines), shape, each, self.wanted)
        _fill(solutions, 0, answers)
        return batch.slice(0, 1), solutions


def _solve_column(boards: Any, engines: EngineCache, wanted: Detail) -> Solutions:
    parts: list[Solutions] = []
    with _indexed_errors("boards"):
        for batch, part in _results(boards, engines, _SolveToArrays(engines, wanted), "boards"):
            if wanted >= Detail.PRESSES and parts:
                _check_same_size(batch, part.presses, parts[0].presses)
            parts.append(part)
    if not parts:
        shape = engines.own_puzzle("").press_shape if engines.game.size else Shape((0, 0))
        return _empty_solutions(0, shape, shape.size, wanted)
    # An array that is not wanted is empty in each part, or None.
    arrays = zip(*(part.__getstate__() for part in parts), strict=True)
    return Solutions._unchecked(*(None if each[0] is None else np.concatenate(each) for each in arrays))


def _results(boards: Any, engines: EngineCache, job: Job[Any], label: str) -> Iterator[Any]:
    """Yield the results of a job on a file or a column."""
    options = ReadOptions(engines.game, engines.kernel, note=warn_the_caller)
    if isinstance(boards, os.PathLike):
        yield from Pipeline([Input(boards)], options).run(job)
        return
    for batch in read_memory(boards, options):
        for _, result in process_in_parts(batch._replace(source=label), job):
            yield result


@contextmanager
def _indexed_errors(label: str) -> Iterator[None]:
    """Make errors in the block name a board of a column by its index, as in `boards[3]`, and advise no symbols."""
    try:
        yield
    except FlipfastError as error:
        reword_symbols_hint(error)
        if error.at(label).source == label and error.line is not None:
            error.source, error.line = f"{label}[{error.line}]", None
        raise


def _check_same_size(batch: Batch, grids: NDArray[Any], first: NDArray[Any]) -> None:
    if grids.shape[1:] != first.shape[1:]:
        found, before = (size_text((each.shape[1], each.shape[2])) for each in (grids, first))
        cause = f"an array holds boards of one size: found {found} after {before}"
        raise BoardError(cause, batch.source, batch.lines[0])


def apply_many(boards: Any, presses: Any, moves: Any, engines: EngineCache) -> NDArray[Any]:
    game = engines.game
    array = _as_array(boards, engines, "boards")
    puzzle = engines.puzzle(size_of_array(array, game.size, "boards", game))
    shape, press_shape = puzzle.shape, puzzle.press_shape
    if moves is None:
        presses = presses.presses if isinstance(presses, Solutions) else presses
        rules = Game(goal="off", size=press_shape.size if game.size else None, states=game.states)
        pressed = _as_array(presses, EngineCache(rules, engines.kernel.backend), "presses")
    else:
        pressed = _one_press_each(moves, press_shape)
    pressed_size = size_of_array(pressed, press_shape.size, "presses", game)
    if len(pressed) != len(array) or pressed_size != press_shape.size:
        raise BoardError(f"presses of shape {pressed.shape} do not fit boards of shape {array.shape}")
    starts, grids = GridArray(array, shape, engines, "boards"), GridArray(pressed, press_shape, engines, "presses")
    effect_of, result = effects(puzzle, engines.kernel), empty_array(len(array), shape, starts.each)
    step = min(starts.chunk, grids.chunk)
    for start in range(0, len(array), step):
        some = grids.grids(start, step)
        _check_holes(some, puzzle, start)
        without_holes = starts.grids(start, step).without(puzzle.holes)
        before, change = (to_array(each, starts.each) for each in (without_holes, effect_of(some)))
        result[start : start + step] = before ^ change if shape.states == 2 else (before + change) % shape.states
    return result


def canonical_many(boards: Any, engines: EngineCache) -> NDArray[Any]:
    """Return the canonical forms of many boards, in an array like theirs."""
    array = _as_array(boards, engines, "boards")
    puzzle = engines.puzzle(size_of_array(array, engines.game.size, "boards", engines.game))
    grids = GridArray(array, puzzle.shape, engines, "boards")
    result = empty_array(len(array), puzzle.shape, grids.each)
    for start in range(0, len(array), grids.chunk):
        forms = canonical_forms(puzzle, grids.grids(start, grids.chunk))
        result[start : start + grids.chunk] = to_array(forms, grids.each)
    # The canonical form of a small packed integer can be too large for its type.
    is_too_large = array.ndim == 1 and array.dtype.kind != "O" and exact_bits(array.dtype) < puzzle.shape.cells
    return result if is_too_large else result.astype(array.dtype, copy=False)


def _as_array(boards: Any, engines: EngineCache, label: str) -> NDArray[Any]:
    boards = as_collection(boards, label)
    if (array := as_numeric(boards)) is not None:
        return array
    parts: list[NDArray[Any]] = []
    with _indexed_errors(label):
        for batch in _results(boards, engines, PassThrough(), label):
            if not _is_like(batch.puzzle, engines):
                raise BoardError("an array cannot hold a board's own holes or rules", batch.source, batch.lines[0])
            parts.append(to_array(batch.boards, batch.puzzle.shape.size))
            _check_same_size(batch, parts[-1], parts[0])
    return np.concatenate(parts) if parts else np.zeros((0, *sized(engines.game, "an empty column")), np.uint8)


def _is_like(puzzle: Puzzle, engines: EngineCache) -> bool:
    own = engines.puzzle(puzzle.shape.size)
    return (puzzle.game, puzzle.holes) == (own.game, own.holes)


def _one_press_each(moves: Any, shape: Shape) -> NDArray[Any]:
    indices = np.asarray(moves)
    if indices.ndim != 1 or (indices.size and indices.dtype.kind not in "iu"):
        raise BoardError("the moves of many boards are one cell index for each")
    if (outside := np.flatnonzero((indices < 0) | (indices >= shape.cells))).size:
        raise BoardError(f"expected 0 to {shape.cells - 1}, found {indices[outside[0]]}", f"moves[{outside[0]}]")
    presses = np.zeros((len(indices), shape.cells), np.uint8)
    presses[np.arange(len(indices)), indices.astype(np.intp)] = 1
    return presses


def _check_holes(presses: Grids, puzzle: Puzzle, start: int) -> None:
    if missing := cells_on(puzzle.missing_buttons):
        on_holes = np.flatnonzero(to_array(presses, (presses.shape.cells,))[:, missing].any(axis=1))
        if on_holes.size:
            raise BoardError("a hole cannot be pressed", f"presses[{start + on_holes[0]}]")
