"""Optimal solutions for the Flip Game and the Lights Out family, as fast as a file can be read."""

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
    # The command needs none of solver.py, so that is imported on first use.
    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from . import solver

        globals()[name] = getattr(solver, name)
        return globals()[name]

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})


__version__ = "1.2.0"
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
