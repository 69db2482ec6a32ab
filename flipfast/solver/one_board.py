"""The Python API for one board: reads what the caller passes, and solves it."""

import sys
import warnings
from collections.abc import Callable
from math import isqrt
from typing import Any

from ..board import Board, as_board, from_packed, make_board, plain_reader
from ..core.grids import Grids
from ..core.puzzle import Puzzle
from ..engines import EngineCache
from ..engines.moves import play
from ..errors import BoardError, as_integer
from ..game import Game
from ..kernels.contract import Detail
from ..parsing.boards import Form, has_line_ends, has_own_rules, is_row_or_board, parse_board
from ..parsing.symbols import Alphabets, alphabets_for
from ..results import Solution


def warn_the_caller(message: str) -> None:
    """Give a warning at the first line outside this package that led here."""
    frame, level = sys._getframe(), 1
    while frame.f_back and frame.f_globals.get("__package__") == __package__:
        frame, level = frame.f_back, level + 1
    warnings.warn(message, stacklevel=level)


class OneBoard:
    """Reads and solves one board at a time. The kernel packs a plain value, and the parser reads any other."""

    def __init__(
        self, engines: EngineCache, alphabets: Alphabets = (), warn: Callable[[str], None] = warn_the_caller
    ) -> None:
        game = engines.game
        self.engines, self._warn = engines, warn
        self._own = engines.puzzle(game.size) if game.size else None
        self._alphabets = alphabets or alphabets_for(None, game.states)
        self._plain = plain_reader(engines.kernel, self._alphabets, game.states, game.size, flat=True, packed=True)
        self.distance: Callable[[Any], int | None] = self._any_distance

    def read(self, value: Any) -> tuple[Puzzle, int]:
        """Read a board in any form. Return its puzzle and its packed cells."""
        if type(value) is list and len(value) == 1 and has_line_ends(value):
            value = value[0]  # The only line of a file may be a whole board.
        if plain := self._plain.read(value):
            return self._own or self.engines.puzzle(plain[0]), plain[1]
        game = self.engines.game
        if isinstance(value, str) and has_own_rules(value):
            from ..readers.text.own_rules import parse_own_rules

            return parse_own_rules(value, game)
        if (number := as_integer(value)) is not None:
            value = from_packed(number, game.size, game.states)
        board = as_board(value, game.size, game.states, self._alphabets, flat_lists=True)
        if not game.size and isinstance(value, str | bytes | bytearray) and board.size[0] == 1:
            self._warn_if_flat(value, cells=board.size[1])
        return self.engines.puzzle(board.size, board._holes), board._packed

    def _any_distance(self, value: Any) -> int | None:
        puzzle, board = self.read(value)
        engine = self.engines.for_puzzle(puzzle)
        if engine.table and puzzle is self._own:
            # This is the short path of the 4x4 game: from now on, a plain value takes one call of the kernel.
            self.distance = self.engines.kernel.LookUp(self._plain, engine.table, self._any_distance).distance
        if engine.presses_for:
            presses = engine.presses_for(board)
            return None if presses is None else presses.bit_count()
        distance = engine.solve(Grids.one(puzzle.shape, board), Detail.DISTANCES).distances[0]
        return None if distance < 0 else distance

    def solution(self, puzzle: Puzzle, board: int) -> Solution | None:
        engine = self.engines.for_puzzle(puzzle)
        if engine.presses_for:
            presses = engine.presses_for(board)
            return None if presses is None else make_solution(puzzle, board, presses, True)
        answers = engine.solve(Grids.one(puzzle.shape, board), Detail.PRESSES)
        if answers.distances[0] < 0:
            return None
        return make_solution(puzzle, board, answers.presses[0], answers.status(0) == "optimal")

    def _warn_if_flat(self, text: str | bytes | bytearray, cells: int) -> None:
        if is_row_or_board(cells) and parse_board(text, self._alphabets).form is Form.FLAT:
            self._warn(
                f"these {cells} cells are read as one row, because the game has no size: for a "
                f"{isqrt(cells)}x{isqrt(cells)} board give --size, or size= to Game; for a row, end it with /"
            )


def make_solution(puzzle: Puzzle, board: int, presses: int, is_optimal: bool) -> Solution:
    goal = puzzle.goals[0] if len(puzzle.goals) == 1 else play(puzzle, board, presses)
    size, states = puzzle.shape.size, puzzle.shape.states
    goal_board = make_board(goal, size, states, puzzle.own_holes)
    return Solution(make_board(presses, puzzle.press_shape.size, states), goal_board, is_optimal)


def is_many_boards(boards: Any, game: Game) -> bool:
    """Whether a value holds many boards. Anything that can be read as the rows of one board counts as one."""
    if isinstance(boards, (Board, str, bytes)) or as_integer(boards) is not None:
        return False
    shape = getattr(boards, "shape", ())
    if len(shape) > 2 or (len(shape) == 2 and game.size not in (None, shape)):
        return True
    try:
        size = Board(boards, game.states).size
    except BoardError:
        return True
    # Lines of a file that are each a whole board, such as "110100000\n", are many boards.
    is_square = isqrt(size[1]) ** 2 == size[1] and size != (4, 4)  # Four lines of four cells are one 4x4 board.
    is_each_a_board = game.size == (1, size[1]) if game.size else is_square
    return game.size not in (None, size) or (is_each_a_board and not shape[1:] and has_line_ends(boards))
