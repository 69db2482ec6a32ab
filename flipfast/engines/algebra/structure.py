"""Facts about a puzzle's solutions that do not depend on the board."""

from typing import TYPE_CHECKING

from ...core.puzzle import Puzzle
from ...errors import LimitError
from .linear import system_of

if TYPE_CHECKING:
    from .howell import Howell

MAX_QUIET_CELLS = 1 << 32  # in all the quiet patterns together


def nullity_of(puzzle: Puzzle) -> int:
    """Count the quiet patterns in a basis."""
    if puzzle.shape.states == 2:
        return system_of(puzzle).nullity
    return len(_howell(puzzle).quiet)


def solution_count(puzzle: Puzzle) -> int:
    """Count the solutions that a solvable board has for one goal."""
    if puzzle.shape.states == 2:
        return 1 << system_of(puzzle).nullity
    return _howell(puzzle).solutions


def can_make(puzzle: Puzzle, board: int) -> bool:
    """Whether some presses turn an empty board into this one."""
    if puzzle.shape.states == 2:
        system = system_of(puzzle)
        return not system.solve(board) & system.impossible_bits
    return _howell(puzzle).can_make(board)


def quiet_patterns(puzzle: Puzzle) -> list[int]:
    """List a basis of the presses that change nothing, in the order of their first buttons."""
    if puzzle.shape.states > 2:
        return [int.from_bytes(row, "little") for row in _howell(puzzle).quiet]
    system = system_of(puzzle)
    if system.nullity * puzzle.press_shape.cells > MAX_QUIET_CELLS:
        raise LimitError(f"the {system.nullity} quiet patterns of this size have more than 2^32 cells in all")
    return system.quiet()[::-1]


def _howell(puzzle: Puzzle) -> "Howell":
    """Return the Howell form. It is imported here because it needs NumPy, which two states do not."""
    from .howell import howell_of

    return howell_of(puzzle)
