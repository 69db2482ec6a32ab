"""Optimal solutions for the Flip Game and the Lights Out family, as fast as a file can be read."""

from __future__ import annotations

from .batch import read_boards
from .board import Board
from .errors import BoardError, FlipfastError, LimitError
from .game import FLIP, LIGHTS_OUT, Game
from .results import Record, Solution, Solutions, Summary
from .solver import Solver, apply, distance, distances, solve, solve_file, solve_many

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .levels import generate
else:

    def __getattr__(name: str) -> object:  # the command starts sooner without what `generate` imports
        if name != "generate":
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from .levels import generate

        return generate

    def __dir__() -> list[str]:
        return sorted({*globals(), "generate"})


__version__ = "1.0.0"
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
    "distance",
    "distances",
    "generate",
    "read_boards",
    "solve",
    "solve_file",
    "solve_many",
]
