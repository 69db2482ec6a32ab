"""Optimal solutions for the Flip Game and the Lights Out family, as fast as a file can be read.

>>> import flipfast
>>> flipfast.distance("bwwb/bbwb/bwwb/bwww")
4
>>> flipfast.solve([[1, 1], [1, 0]], game=flipfast.LIGHTS_OUT).moves
((0, 0),)

A board is text, a list of rows, a 2-D array, a Board, or a packed integer; `help(flipfast.distance)` has the details.
`distances` takes many boards at once, and `solve_file` answers a whole file.
"""

from typing import TYPE_CHECKING

from .board import Board
from .errors import BoardError, FlipfastError, LimitError
from .game import FLIP, LIGHTS_OUT, Game
from .results import Record, Solution, Solutions, Summary

if TYPE_CHECKING:
    from .solver import (
        Solver,
        apply,
        canonical,
        distance,
        distances,
        generate,
        read_boards,
        solutions,
        solve,
        solve_file,
        solve_many,
    )
else:
    # The command needs none of solver/, so that is imported on first use.
    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from . import solver

        globals().update({each: getattr(solver, each) for each in __all__ if each not in globals()})
        # Python looks names up more slowly in a module that has this function.
        globals().pop("__getattr__", None)
        return globals()[name]

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})


__version__ = "2.3.0"
__all__ = [
    "FLIP",
    "LIGHTS_OUT",
    "Board",
    "BoardError",
    "FlipfastError",
    "Game",
    "LimitError",
    "Record",
    "Solution",
    "Solutions",
    "Solver",
    "Summary",
    "apply",
    "canonical",
    "distance",
    "distances",
    "generate",
    "read_boards",
    "solutions",
    "solve",
    "solve_file",
    "solve_many",
]
