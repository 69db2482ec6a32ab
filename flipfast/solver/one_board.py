"""The Python API for one board: parses what the caller passes, and makes its Solution."""

from typing import Any

from ..board import Board, as_board
from ..core.grids import Grids
from ..core.puzzle import Puzzle
from ..engines import EngineCache
from ..errors import BoardError
from ..game import Game
from ..kernels.contract import Detail
from ..parsing.symbols import Alphabets
from ..readers.text.cursor import has_own_rules
from ..results import Solution


def read_single(cells: Any, engines: EngineCache, alphabets: Alphabets = ()) -> tuple[Puzzle, int]:
    """Parse a board in any form. Return its puzzle and its packed cells."""
    game = engines.game
    if isinstance(cells, str) and has_own_rules(cells):
        from ..readers.text.own_rules import parse_own_rules

        return parse_own_rules(cells, game)
    board = as_board(cells, game.size, game.states, alphabets)
    return engines.puzzle(board.size, board._holes), board._packed


def solution_of(puzzle: Puzzle, board: int, engines: EngineCache) -> Solution | None:
    answers = engines.for_puzzle(puzzle).solve(Grids.one(puzzle.shape, board), Detail.PRESSES)
    if answers.distances[0] < 0:
        return None
    return make_solution(puzzle, board, answers.presses[0], answers.status(0) == "optimal")


def make_solution(puzzle: Puzzle, board: int, presses: int, is_optimal: bool) -> Solution:
    from ..engines.moves import play

    goal = puzzle.goals[0] if len(puzzle.goals) == 1 else play(puzzle, board, presses)
    return Solution(puzzle.press_shape.board(presses), puzzle.shape.board(goal, puzzle.own_holes), is_optimal)


def is_many_boards(boards: Any, game: Game) -> bool:
    """Whether a value holds many boards. Anything that can be read as one board of the game counts as one."""
    if isinstance(boards, Board | str | bytes):
        return False
    shape = getattr(boards, "shape", ())
    if len(shape) > 2 or (len(shape) == 2 and game.size not in (None, shape)):
        return True
    try:
        return game.size not in (None, as_board(boards, states=game.states).size)
    except BoardError:
        return True
