"""The Python API for one board: reads what the caller passes, and solves it."""

from collections.abc import Callable
from typing import Any

from ..board import Board, any_size_reader, as_board, from_packed, make_board, plain_reader
from ..core.grids import Grids
from ..core.puzzle import Puzzle
from ..engines import EngineCache
from ..engines.moves import play
from ..errors import BoardError, as_integer
from ..game import hole_bits
from ..kernels.contract import KERNEL_CELLS, Detail
from ..packing import Size
from ..parsing.boards import has_own_rules, parse_board, try_line
from ..parsing.doubts import may_be_flat_boards, row_or_board_error
from ..parsing.symbols import Alphabets, alphabets_for
from ..results import Solution


class OneBoard:
    """Reads and solves one board at a time. The kernel packs a plain value, and the parser reads any other."""

    def __init__(self, engines: EngineCache, alphabets: Alphabets = ()) -> None:
        game, self.engines = engines.game, engines
        self._own = engines.puzzle(game.size) if game.size else None
        self._given = alphabets  # It is empty in a Python call, whose errors must not advise --symbols.
        self._alphabets = alphabets or alphabets_for(None, game.states)
        self._plain = plain_reader(engines.kernel, self._alphabets, game.states, game.size, flat=True, packed=True)
        self.distance: Callable[[Any], int | None] = self._any_distance

    def read(self, value: Any) -> tuple[Puzzle, int]:
        """Read a board in any form. Return its puzzle and its packed cells."""
        if type(value) is list and len(value) == 1 and isinstance(value[0], str):
            self._size_as_rows(value)  # This refuses a line that could be a row or a flat board.
            value = value[0]  # The only line of a file may be a whole board.
        if plain := self._plain.read(value):
            return self._own or self.engines.puzzle(plain[0]), plain[1]
        game = self.engines.game
        if isinstance(value, str) and has_own_rules(value):
            from ..readers.text.own_rules import parse_own_rules

            return parse_own_rules(value, game)
        if type(value).__name__ == "ndarray" and value.size > KERNEL_CELLS:
            from ..core.numpy_grids import large_board

            value = large_board(value, game, self.engines.kernel) or value
        elif (number := as_integer(value)) is not None:
            value = from_packed(number, game.size, game.states)
        board = as_board(value, game.size, game.states, self._given, flat_lists=True, game_holes=hole_bits(game))
        return self.engines.puzzle(board.size, board._holes), board._packed

    def is_many(self, boards: Any) -> bool:
        """Whether a value holds many boards. It is one if it can be read as the rows of a board of this game."""
        if isinstance(boards, (Board, str, bytes)) or as_integer(boards) is not None:
            return False
        size = self._size_as_rows(boards)
        return size is None or self.engines.game.size not in (None, size)

    def _size_as_rows(self, rows: Any) -> Size | None:
        """Return the size that a value has as one board, or None if it is not rows. Refuse rows that may be boards."""
        size: Any = getattr(rows, "shape", ())
        if len(size) == 2 and all(size) and _holds_row_strings(rows, self._alphabets):
            return None
        if len(size) < 2:
            plain = any_size_reader().read(rows)
            try:
                size = plain[0] if plain else parse_board(rows, self._alphabets).size
            except BoardError:
                return None
        if len(size) == 2 and not self._own and may_be_flat_boards(size):
            raise row_or_board_error(size[1])
        return size if len(size) == 2 else None

    def _any_distance(self, value: Any) -> int | None:
        puzzle, board = self.read(value)
        engine = self.engines.for_puzzle(puzzle)
        if engine.table and puzzle is self._own:
            # This is the short path of the 4x4 game: from now on, a plain value takes one call of the kernel.
            self.distance = self.engines.kernel.LookUp(self._plain, engine.table, self._any_distance).distance
        if engine.presses_for:
            presses = engine.presses_for(board)
            return None if presses is None else presses.bit_count()
        distance = engine.solve(Grids.of(puzzle.shape, [board]), Detail.DISTANCES).distances[0]
        return None if distance < 0 else distance

    def solution(self, puzzle: Puzzle, board: int) -> Solution | None:
        engine = self.engines.for_puzzle(puzzle)
        if engine.presses_for:
            presses = engine.presses_for(board)
            return None if presses is None else make_solution(puzzle, board, presses, True)
        answers = engine.solve(Grids.of(puzzle.shape, [board]), Detail.PRESSES)
        if answers.distances[0] < 0:
            return None
        return make_solution(puzzle, board, answers.presses[0], answers.status(0) == "optimal")


def _holds_row_strings(table: Any, alphabets: Alphabets) -> bool:
    """Whether the items of a 2-D array are whole rows in text, so that each of its rows is a board."""
    first = table.__array__()[0, 0] if hasattr(table, "__array__") else None
    parsed = try_line(first, alphabets) if isinstance(first, str) else None
    return parsed is not None and parsed.cells > 1


def make_solution(puzzle: Puzzle, board: int, presses: int, is_optimal: bool) -> Solution:
    goal = puzzle.goals[0] if len(puzzle.goals) == 1 else play(puzzle, board, presses)
    size, states = puzzle.shape.size, puzzle.shape.states
    goal_board = make_board(goal, size, states, puzzle.own_holes)
    return Solution(make_board(presses, puzzle.press_shape.size, states), goal_board, is_optimal)
