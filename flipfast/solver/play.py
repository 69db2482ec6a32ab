"""Implements `apply`, which plays presses or moves on one board or on many."""

from collections.abc import Iterable
from typing import Any

from ..board import as_board
from ..core.grids import Shape
from ..engines import EngineCache
from ..engines.moves import check_not_on_holes, pack_moves, play
from ..errors import BoardError, OptionError, as_integer, quote
from ..packing import size_text
from ..results import Moves, Solution, Solutions
from .one_board import is_many_boards, read_single

AS_MOVES = "; for (row, col) pairs, use moves="


def apply(boards: Any, presses: Any, moves: Any, engines: EngineCache) -> Any:
    if (presses is None) == (moves is None):
        raise OptionError("give either presses or moves=")
    if isinstance(presses, Moves):
        presses, moves = None, presses
    game = engines.game
    is_many = isinstance(presses, Solutions) or getattr(presses, "ndim", 0) > 2 or _are_indices(moves)
    if is_many or is_many_boards(boards, game):
        from .arrays import apply_many

        return apply_many(boards, presses, moves, engines)
    puzzle, board = read_single(boards, engines)
    shape = puzzle.press_shape
    grid = _grid(presses, shape) if moves is None else pack_moves(_pairs(moves), shape)
    check_not_on_holes(puzzle, grid)
    return puzzle.shape.board(play(puzzle, board, grid), puzzle.own_holes)


def _grid(presses: Any, shape: Shape) -> int:
    could_be_moves = isinstance(presses, list | tuple) and all(_as_pair(move) for move in presses)
    hint = AS_MOVES if could_be_moves else ""
    try:
        grid = as_board(presses.presses if isinstance(presses, Solution) else presses, shape.size, shape.states)
    except BoardError as error:
        error.cause += hint
        raise
    if grid.size != shape.size:
        raise BoardError(f"the presses are {size_text(grid.size)}, but this board takes {size_text(shape.size)}{hint}")
    return grid._packed


def _pairs(moves: Any) -> list[tuple[int, int]]:
    pairs = list(map(_as_pair, moves)) if isinstance(moves, Iterable) else [None]
    if None in pairs:
        raise BoardError(f"the moves of one board are (row, col) pairs; found {quote(moves)}")
    return [pair for pair in pairs if pair]


def _as_pair(move: Any) -> tuple[int, int] | None:
    try:
        row, col = map(as_integer, move)
    except (TypeError, ValueError):
        return None
    return None if row is None or col is None else (row, col)


def _are_indices(moves: Any) -> bool:
    """Whether these are the moves of many boards, in an array."""
    return getattr(moves, "ndim", 0) == 1 and len(moves) > 0
