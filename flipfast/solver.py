"""The Solver, and the shortcuts that make one for a game."""

from __future__ import annotations

from .batch import Job, write_answers
from .board import Board, as_board, trusted
from .engines import Engines
from .errors import BoardError, of_type
from .formats.model import Reading
from .formats.output import Output
from .formats.templates import make_template
from .game import FLIP, Game, sized
from .kernels import settings
from .kernels.contract import pack
from .notation import size_text
from .results import Solution, Solutions

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable
    from typing import Any

    from numpy.typing import NDArray

    from .formats.source import PathOrFile
    from .results import Summary

    BoardLike = Board | str | Iterable[Any]


class Solver:
    """Solves the boards of one game, from any thread. The keywords are the command's engine flags.

    With `optimal=False`, a board with too many solutions to compare gets one that may not be the shortest.
    """

    def __init__(
        self,
        game: Game = FLIP,
        *,
        backend: str = "auto",
        method: str = "auto",
        threads: int | None = None,
        max_nullity: int | None = None,
        optimal: bool = True,
    ) -> None:
        self.__setstate__((game, backend, method, threads, max_nullity, optimal))

    def __getstate__(self) -> tuple[Any, ...]:
        return self._arguments  # as given: another machine resolves the backend and the threads for itself

    def __setstate__(self, arguments: tuple[Any, ...]) -> None:
        self._arguments, self._engines = arguments, Engines(*arguments)

    def __repr__(self) -> str:
        return f"Solver({self.game!r}, backend={self.backend!r}, method={self._engines.method!r})"

    @property
    def game(self) -> Game:
        return self._engines.game

    @property
    def backend(self) -> str:
        """`native` or `python`."""
        return self._engines.kernel.backend

    @property
    def nullity(self) -> int:
        """A solvable board has 2 ** nullity solutions for each goal that it can reach."""
        from .engines.chase import system_of

        return system_of(self.game, sized(self.game, "the nullity")).nullity

    def distance(self, board: BoardLike) -> int | None:
        """The fewest moves that solve a board, or None if it is impossible."""
        board = as_board(board, self.game.size)
        engine = self._engines.for_size(board.size)
        distance = engine.solve(pack([board.bits], engine.cells), False)[0][0]
        return None if distance < 0 else distance

    def solve(self, board: BoardLike) -> Solution | None:
        """The shortest solution of a board, or None if it is impossible."""
        return solution_of(as_board(board, self.game.size), self._engines)

    def distances(self, boards: Any) -> NDArray[Any]:
        """An int32 array of distances, -1 for impossible, from an array, a column of strings or a file's Path."""
        from .arrays import solve_array

        return solve_array(boards, self._engines, False).distances

    def solve_many(self, boards: Any) -> Solutions:
        """As `distances`, with the presses too."""
        from .arrays import solve_array

        return solve_array(boards, self._engines, True)

    def solve_file(
        self,
        source: PathOrFile,
        dest: PathOrFile,
        *,
        symbols: str | None = None,
        count_line: str | bool = "auto",
        names: bool = False,
        column: str | None = None,
        name_column: str | None = None,
        keep_going: bool = False,
        format: str | None = None,
        template: str | None = None,
        impossible: str = "Impossible",
        on_error: Callable[[BoardError], object] | None = None,
    ) -> Summary:
        """Answer every board of `source` into `dest`, each a path or a binary file, as the command does.

        Under `keep_going`, `on_error` is called with the error of each damaged board.
        """
        reading = Reading(self.game, symbols, count_line, names, column, name_column, keep_going)
        with Output(dest, [source]) as output:
            line = make_template(format, template, impossible, output)
            return write_answers(Job(self._engines, reading, [(source, None)], on_error), line, output)


def solution_of(board: Board, engines: Engines) -> Solution | None:
    engine = engines.for_size(board.size)
    (distance,), (presses,) = engine.solve(pack([board.bits], engine.cells), True)
    if distance < 0:
        return None
    goal = engine.goals[0]
    if len(engine.goals) > 1:
        from .engines.moves import effect

        goal = board.bits ^ effect(engines.game, board.size, presses)
    return Solution(trusted(presses, board.size), trusted(goal, board.size), engine.is_optimal(distance))


_solvers: dict[object, Solver] = {}


def _solver(game: Game) -> Solver:
    """The shortcuts keep their last few solvers, as `re` keeps its patterns."""
    key = of_type("the game", game, Game), settings()
    if (solver := _solvers.get(key)) is None:
        if len(_solvers) >= 16:
            _solvers.clear()
        solver = _solvers[key] = Solver(game)
    return solver


def distance(board: BoardLike, *, game: Game = FLIP) -> int | None:
    """The fewest moves that solve a board, or None if it is impossible."""
    return _solver(game).distance(board)


def solve(board: BoardLike, *, game: Game = FLIP) -> Solution | None:
    """The shortest solution of a board, or None if it is impossible."""
    return _solver(game).solve(board)


def distances(boards: Any, *, game: Game = FLIP) -> NDArray[Any]:
    """See `Solver.distances`."""
    return _solver(game).distances(boards)


def solve_many(boards: Any, *, game: Game = FLIP) -> Solutions:
    """See `Solver.solve_many`."""
    return _solver(game).solve_many(boards)


def solve_file(source: PathOrFile, dest: PathOrFile, *, game: Game = FLIP, **options: Any) -> Summary:
    """See `Solver.solve_file`."""
    return _solver(game).solve_file(source, dest, **options)


def apply(boards: Any, presses: Any, *, game: Game = FLIP) -> Any:
    """Play `presses` on one board, which gives a Board, or on an array of boards, which gives an array."""
    from .engines.moves import effect

    engines = _solver(game)._engines
    if isinstance(presses, Solutions) or getattr(presses, "ndim", 0) > 2 or _is_many(boards, game):
        from .arrays import apply_array

        return apply_array(boards, presses, engines)
    board = as_board(boards, game.size)
    grid = as_board(presses.presses if isinstance(presses, Solution) else presses, board.size)
    if grid.size != board.size:
        raise BoardError(f"the presses are {size_text(grid.size)}, but the board is {size_text(board.size)}")
    return trusted(board.bits ^ effect(game, board.size, grid.bits), board.size)


def _is_many(boards: Any, game: Game) -> bool:
    """Whether this is an array of boards. What can be read as one board of the game is one."""
    if isinstance(boards, Board | str | bytes):
        return False
    shape = getattr(boards, "shape", ())
    if len(shape) > 2 or (len(shape) == 2 and game.size not in (None, shape)):
        return True
    try:
        return game.size not in (None, as_board(boards).size)
    except BoardError:
        return True
