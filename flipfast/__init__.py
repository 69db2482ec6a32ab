"""Optimal solutions for the Flip Game and the Lights Out family, as fast as a file can be read."""

from .board import Board
from .errors import BoardError, FlipfastError, LimitError
from .game import FLIP, LIGHTS_OUT, Game
from .results import Record, Solution, Solutions, Summary
from .solver import Solver, apply, distance, distances, generate, read_boards, solutions, solve, solve_file, solve_many

__version__ = "1.1.0"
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
    "solutions",
    "solve",
    "solve_file",
    "solve_many",
]
