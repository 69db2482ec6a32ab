"""Implements `apply`, which plays presses or moves on one board or on many."""

from typing import Any

from ..board import as_board, make_board
from ..core.grids import Shape
from ..engines.moves import check_not_on_holes, play, play_moves
from ..errors import BoardError, OptionError, as_integer
from ..packing import size_text
from ..results import Moves, Solution, Solutions
from .one_board import OneBoard

AS_MOVES = "; for (row, col) pairs, use moves="


def apply_to_boards(boards: Any, presses: Any, moves: Any, one: OneBoard) -> Any:
    if (presses is None) == (moves is None):
        raise OptionError("give either presses or moves=")
    if isinstance(presses, Moves):
        presses, moves = None, presses
    if hasattr(boards, "__next__"):  # An iterator can be read only once.
        boards = list(boards)
    if moves is None:
        is_for_many = isinstance(presses, Solutions) or getattr(presses, "ndim", 0) > 2
    else:  # The moves of many boards come in an array.
        is_for_many = getattr(moves, "ndim", 0) == 1 and len(moves) > 0
    if is_for_many or one.is_many(boards):
        from .arrays import apply_many

        return apply_many(boards, presses, moves, one.engines)
    puzzle, board = one.read(boards)
    if moves is None:
        grid = _grid(presses, puzzle.press_shape)
        check_not_on_holes(puzzle, grid)
        board = play(puzzle, board, grid)
    else:
        board = play_moves(puzzle, board, moves)
    return make_board(board, puzzle.shape.size, puzzle.shape.states, puzzle.own_holes)


def _grid(presses: Any, shape: Shape) -> int:
    could_be_moves = isinstance(presses, list | tuple) and all(map(_is_pair, presses))
    hint = AS_MOVES if could_be_moves else ""
    try:
        grid = as_board(presses.presses if isinstance(presses, Solution) else presses, shape.size, shape.states)
    except BoardError as error:
        error.cause += hint
        raise
    if grid.size != shape.size:
        raise BoardError(f"the presses are {size_text(grid.size)}, but this board takes {size_text(shape.size)}{hint}")
    return grid._packed


def _is_pair(move: Any) -> bool:
    return isinstance(move, list | tuple) and len(move) == 2 and None not in map(as_integer, move)
