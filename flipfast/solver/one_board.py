"""One board at a time: from what a caller hands over, to its Solution."""

from typing import Any

from ..board import as_board
from ..core.grids import Grids
from ..core.puzzle import Puzzle
from ..engines import EngineCache
from ..kernels.contract import Detail
from ..parsing.symbols import Alphabets
from ..readers.text.cursor import has_own_rules
from ..results import Solution


def read_single(cells: Any, engines: EngineCache, alphabets: Alphabets = ()) -> tuple[Puzzle, int]:
    """The puzzle and the packed cells of a board in any form."""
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
