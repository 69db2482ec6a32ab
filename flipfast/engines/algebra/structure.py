"""What a puzzle's solutions are like, whatever the board."""

from typing import TYPE_CHECKING

from ...core.puzzle import Puzzle
from ...errors import LimitError
from .linear import system_of

if TYPE_CHECKING:
    from .howell import Howell

MAX_QUIET_CELLS = 1 << 32  # in all the quiet patterns together


def nullity_of(puzzle: Puzzle) -> int:
    """How many quiet patterns it takes to make all the others."""
    if puzzle.shape.states == 2:
        return system_of(puzzle).nullity
    return len(_howell(puzzle).quiet)


def solution_count(puzzle: Puzzle) -> int:
    """Of a board that can reach a goal, for that goal."""
    if puzzle.shape.states == 2:
        return 1 << system_of(puzzle).nullity
    return _howell(puzzle).solutions


def can_make(puzzle: Puzzle, board: int) -> bool:
    """Whether some presses make this of an empty board."""
    if puzzle.shape.states == 2:
        system = system_of(puzzle)
        return not system.solve(board) & system.impossible_bits
    return _howell(puzzle).can_make(board)


def quiet_patterns(puzzle: Puzzle) -> list[int]:
    """A basis of the presses that change nothing, by their first button."""
    if puzzle.shape.states > 2:
        return [int.from_bytes(row, "little") for row in _howell(puzzle).quiet]
    system = system_of(puzzle)
    if system.nullity * puzzle.press_shape.cells > MAX_QUIET_CELLS:
        raise LimitError(f"the {system.nullity} quiet patterns of this size have more than 2^32 cells in all")
    return system.quiet()[::-1]


def _howell(puzzle: Puzzle) -> "Howell":
    """Only more than two states need NumPy."""
    from .howell import howell_of

    return howell_of(puzzle)
