"""The Solver, and the shortcuts that make one for a game."""

import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing
from functools import lru_cache
from typing import TYPE_CHECKING, Any, SupportsIndex, TypedDict, Unpack, overload

from .. import kernels
from ..board import Board
from ..core.batch import Batch, Damaged
from ..core.grids import Grids
from ..engines import EngineCache
from ..errors import BoardError, of_type
from ..files.sink import Sink
from ..files.source import Input, PathOrFile
from ..game import FLIP, BoardLike, Game
from ..kernels.contract import Detail
from ..pipeline.driver import Pipeline
from ..pipeline.jobs import PassThrough
from ..pipeline.solve_file import solve_file as run_pipeline
from ..readers.options import ReadOptions, warn_the_caller
from ..results import Record, Solution, Solutions, Summary
from ..writers import Style
from .one_board import OneBoard, make_solution
from .play import apply_to_boards

if TYPE_CHECKING:
    from numpy.typing import NDArray

OneBoardLike = BoardLike | SupportsIndex


class FileOptions(TypedDict, total=False):
    """The keywords of `Solver.solve_file`, for type checkers."""

    symbols: str | None
    count_line: str | bool
    names: bool
    column: str | None
    name_column: str | None
    keep_going: bool
    rule_columns: Mapping[str, str] | None
    format: str | None
    template: str | None
    impossible: str
    set_fields: Mapping[str, str] | None
    on_error: Callable[[BoardError], object] | None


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
        self._arguments, self._engines = arguments, EngineCache(*arguments)
        self._one = OneBoard(self._engines)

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
        """With two states, a solvable board has 2 ** nullity solutions for each goal that it can reach."""
        from ..engines.algebra.structure import nullity_of

        return nullity_of(self._engines.own_puzzle("the nullity"))

    def quiet_patterns(self) -> list[Board]:
        """Return a basis of the presses that change nothing."""
        from ..engines.algebra.structure import quiet_patterns

        puzzle = self._engines.own_puzzle("listing the quiet patterns")
        return [puzzle.press_shape.board(presses) for presses in quiet_patterns(puzzle)]

    def worst(self) -> Board:
        """Return a board that needs as many moves as any solvable board of the game."""
        from ..tools.census import worst_board

        return worst_board(self._engines)[1]

    def distance(self, board: OneBoardLike) -> int | None:
        """Return the fewest moves that solve a board, or None if it is impossible."""
        return self._one.distance(board)

    def solve(self, board: OneBoardLike) -> Solution | None:
        """Return the shortest solution of a board, or None if it is impossible."""
        return self._one.solution(*self._one.read(board))

    def solutions(self, board: OneBoardLike) -> Iterator[Solution]:
        """Yield every shortest solution of a board, in tie-break order."""
        puzzle, packed = self._one.read(board)
        optima = self._engines.for_puzzle(puzzle, Detail.TIES).optima(packed)
        return (make_solution(puzzle, packed, presses, True) for presses in optima)

    def distances(self, boards: Any) -> "NDArray[Any]":
        """Return the distances of many boards as an int32 array, with -1 for impossible.

        `boards` is an array, a column of boards, or the Path of a file.
        """
        from .arrays import solve_many

        return solve_many(boards, self._engines, Detail.DISTANCES).distances

    def solve_many(self, boards: Any, *, ties: bool = False) -> Solutions:
        """Return the distances and the presses of many boards. With `ties`, add their `ways` and `hints`."""
        from .arrays import solve_many

        return solve_many(boards, self._engines, Detail.TIES if ties else Detail.PRESSES)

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
        rule_columns: Mapping[str, str] | None = None,
        format: str | None = None,
        template: str | None = None,
        impossible: str = "Impossible",
        set_fields: Mapping[str, str] | None = None,
        on_error: Callable[[BoardError], object] | None = None,
    ) -> Summary:
        """Answer every board of `source` into `dest`, each a path or an open file, as the command does.

        Under `keep_going`, `on_error` is called with the error of each damaged board.
        """
        engines, inputs = self._engines, [Input(source)]
        options = ReadOptions(
            self.game,
            engines.kernel,
            symbols=symbols,
            count_line=count_line,
            names=names,
            column=column,
            name_column=name_column,
            keep_going=keep_going,
            rule_columns=rule_columns,
            set_fields=set_fields,
            note=warn_the_caller,
        )
        with Sink(dest, inputs, rewrites=bool(set_fields)) as sink:
            pipeline, style = Pipeline(inputs, options, on_error), Style(format, template, impossible)
            return run_pipeline(pipeline, engines, sink, style, counts_impossible=True)


# The shortcuts follow FLIPFAST_BACKEND. `os.environ.get` takes longer than solving a board, and C's `getenv` is not
# safe on threads. So they look in the dict behind `os.environ`, which is both quick and safe.
_setting = getattr(os.environ, "_data", os.environ).get
_BACKEND, _KERNEL = map(getattr(os.environ, "encodekey", str), ("FLIPFAST_BACKEND", "FLIPFAST_KERNEL"))
# The game, the two settings and the solver of the last shortcut. No game matches those that it starts with.
_latest: tuple[object, object, object, Solver] = (object(), None, None, Solver.__new__(Solver))


def _solver(game: Game) -> Solver:
    """Return the shortcuts' solver. A loop asks for the same one each time, which then needs no hash of the game."""
    global _latest
    latest_game, backend, kernel, solver = _latest
    if game is not latest_game or _setting(_BACKEND) is not backend or (backend and _setting(_KERNEL) is not kernel):
        backend, kernel = _setting(_BACKEND), _setting(_KERNEL)
        solver = _cached_solver(of_type("the game", game, Game), (backend, kernel))
        _latest = game, backend, kernel, solver
    return solver


@lru_cache(maxsize=16)
def _cached_solver(game: Game, settings: object) -> Solver:
    """Keep the last few solvers of the shortcuts, as `re` keeps its patterns."""
    return Solver(game)


def distance(board: OneBoardLike, *, game: Game = FLIP) -> int | None:
    """Return the fewest moves that solve a board, or None if it is impossible.

    >>> distance("bwwb/bbwb/bwwb/bwww"), distance(["bwbw", "wwww", "bbwb", "bwwb"])
    (4, None)

    A board is one of these:

    - text, with its rows on lines or joined by `/`;
    - a list of rows, each a string or a list of 0 and 1, or a 2-D array;
    - a Board;
    - if the game has a size, all its cells in one flat string, list or array, or its `Board.bits`, such as 6585.
    """
    return _solver(game)._one.distance(board)


def solve(board: OneBoardLike, *, game: Game = FLIP) -> Solution | None:
    """Return the shortest solution of a board, or None if it is impossible."""
    one = _solver(game)._one
    return one.solution(*one.read(board))


def solutions(board: OneBoardLike, *, game: Game = FLIP) -> Iterator[Solution]:
    """Yield every shortest solution of a board, in tie-break order."""
    return _solver(game).solutions(board)


def distances(boards: Any, *, game: Game = FLIP) -> "NDArray[Any]":
    """Return the distances of many boards, with -1 for impossible. See `Solver.distances`."""
    return _solver(game).distances(boards)


def solve_many(boards: Any, *, game: Game = FLIP, ties: bool = False) -> Solutions:
    """Return the distances and the presses of many boards. See `Solver.solve_many`."""
    return _solver(game).solve_many(boards, ties=ties)


def solve_file(source: PathOrFile, dest: PathOrFile, *, game: Game = FLIP, **options: Unpack[FileOptions]) -> Summary:
    """Answer every board of `source` into `dest`, as the command does. See `Solver.solve_file`."""
    return _solver(game).solve_file(source, dest, **options)


@overload
def apply(boards: Board | str | int, presses: Any = None, *, game: Game = FLIP, moves: Any = None) -> Board: ...
@overload
def apply(boards: object, presses: Any = None, *, game: Game = FLIP, moves: Any = None) -> Any: ...
def apply(boards: Any, presses: Any = None, *, game: Game = FLIP, moves: Any = None) -> Any:
    """Play a grid of `presses`, or `moves`, on one board, which gives a Board, or on many, which gives an array.

    The moves of one board are (row, col) pairs. For many boards, they are one cell index for each.
    """
    return apply_to_boards(boards, presses, moves, _solver(game)._one)


@overload
def canonical(boards: Board | str | int, *, game: Game = FLIP) -> Board: ...
@overload
def canonical(boards: object, *, game: Game = FLIP) -> Any: ...
def canonical(boards: Any, *, game: Game = FLIP) -> Any:
    """Return the least image under the game's symmetries: a Board for one board, and an array for many.

    Two boards have the same canonical form if one is the other, turned or mirrored in a way that keeps the rules.
    """
    from ..core.symmetry import canonical_forms
    from .arrays import canonical_many

    one = _solver(game)._one
    if hasattr(boards, "__next__"):  # An iterator can be read only once.
        boards = list(boards)
    if one.is_many(boards):
        return canonical_many(boards, one.engines)
    puzzle, board = one.read(boards)
    return puzzle.shape.board(canonical_forms(puzzle, Grids.of(puzzle.shape, [board]))[0], puzzle.own_holes)


def generate(
    count: int | str,
    *,
    game: Game = FLIP,
    distance: int | str | tuple[int, int] | range | None = None,
    seed: int | None = None,
    repeats: bool = False,
    unique: bool = False,
    up_to_symmetry: bool = False,
) -> Iterator[Board]:
    """Yield `count` random boards, or "all" that match. By default they are distinct, solvable and not yet solved.

    `distance` is an exact number of moves, a range such as (3, 6) or "3-6", "impossible" or "any". With `unique`, each
    board has exactly one optimal solution. With `up_to_symmetry`, no two have the same canonical form.
    """
    from ..tools.generate.levels import Levels

    blocks = Levels(EngineCache(game), seed, unique, up_to_symmetry).blocks(count, distance, repeats)
    return (block.shape.board(board) for block in blocks for board in block.values())


def read_boards(
    source: PathOrFile,
    *,
    game: Game = FLIP,
    symbols: str | None = None,
    count_line: str | bool = "auto",
    names: bool = False,
    column: str | None = None,
    name_column: str | None = None,
    keep_going: bool = False,
    rule_columns: Mapping[str, str] | None = None,
) -> Iterator[Record]:
    """Yield a record for each board of a path or an open file. The keywords are the command's input flags."""
    options = ReadOptions(
        game,
        kernels.choose(),
        symbols=symbols,
        count_line=count_line,
        names=names,
        column=column,
        name_column=name_column,
        keep_going=keep_going,
        rule_columns=rule_columns,
        note=warn_the_caller,
    )
    return _records(Pipeline([Input(source)], options), game)


def _records(pipeline: Pipeline, game: Game) -> Iterator[Record]:
    job = PassThrough()
    job.shows_names = True
    with closing(pipeline.run(job)) as items:
        for item in items:
            if isinstance(item, Damaged):
                yield Record(None, item.name, item.source, item.line, item.error)
            elif isinstance(item, Batch):
                puzzle = item.puzzle
                own_game = None if puzzle.game == game else puzzle.game
                for n, line in enumerate(item.lines):
                    name = item.names[n] if item.names else None
                    board = puzzle.shape.board(item.boards[n], puzzle.own_holes)
                    yield Record(board, name or None, item.source, line, None, own_game)
