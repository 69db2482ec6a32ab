"""The interface of an engine, its settings, and the errors for its limits."""

from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING

from ..core.batch import Answers
from ..core.grids import Grids
from ..core.puzzle import Puzzle
from ..core.workers import Workers
from ..errors import LimitError
from ..kernels import Kernel
from ..kernels.contract import Detail, PressesFor
from ..packing import size_text

if TYPE_CHECKING:
    from ..kernels.bfs import Table

ANY_NULLITY = 20  # This much is searched even under --any, on both backends, so that their answers agree.
MAX_NULLITY = 64  # No flag raises this, because a solution's number must fit 64 bits.
MAX_BOARDS_PER_CALL = 1 << 18
MAX_TIES = 1 << 20  # the most optimal solutions that are listed


class Settings:
    """The engine flags, after the backend and the threads have been chosen."""

    def __init__(self, kernel: Kernel, workers: Workers, max_nullity: int | None, optimal: bool) -> None:
        self.kernel = kernel
        self.workers = workers
        self.max_nullity = max_nullity  # as given: each engine has its own default
        self.optimal = optimal

    def limit(self, default: int) -> int:
        """Return the largest nullity to search: --max-nullity if it was given, or else the engine's default."""
        return default if self.max_nullity is None else min(self.max_nullity, MAX_NULLITY)

    def forbids(self, nullity: int) -> bool:
        """Whether a given --max-nullity rules out every search at this nullity, even for an easy board."""
        return self.max_nullity is not None and nullity > self.max_nullity


class Engine:
    """Solves the boards of one puzzle. Any thread may call it."""

    method: str
    boards_per_call = MAX_BOARDS_PER_CALL  # Calls are kept short, so that Ctrl-C and errors are not held up.
    table: "Table | None" = None  # the kernel's table, if one look-up in it solves a board
    proven = True  # whether the answers are known to be optimal

    def __init__(self, puzzle: Puzzle, settings: Settings) -> None:
        self.puzzle, self.settings = puzzle, settings
        self.threads = settings.workers.threads  # how many calls are worth making at once

    def solve(self, boards: Grids, wanted: Detail) -> Answers:
        raise NotImplementedError

    @cached_property
    def presses_for(self) -> PressesFor | None:
        """The kernel's function for one board, if there is one. It spares the buffers of a batch."""
        return self.table.presses_for if self.table else None

    def optima(self, board: int) -> Iterator[int]:
        """Yield the presses of every optimal solution, in tie-break order. Only the algebra engines can."""
        raise NotImplementedError

    def require_proof(self) -> None:
        if not self.proven:
            raise LimitError("every optimal solution takes a full search: use --max-nullity in place of --any")


def too_many(puzzle: Puzzle, nullity: int, limit: int) -> LimitError:
    """Make the error for a board that has more solutions to compare than the limit allows."""
    amount = f"2^{nullity}" if puzzle.shape.states == 2 else f"up to 2^{nullity}"
    if nullity <= MAX_NULLITY:
        way_out = f"--max-nullity {nullity} searches them all"
    else:
        way_out = f"--max-nullity cannot go past {MAX_NULLITY}"
    return LimitError(
        f"this {size_text(puzzle.shape.size)} board has {amount} solutions to compare, over the limit of 2^{limit}: "
        f"{way_out}, and --any takes one that may not be the shortest"
    )


def check_ties(count: int) -> None:
    if count > MAX_TIES:
        raise LimitError(
            f"this board has more than {MAX_TIES} optimal solutions, which is too many to list: "
            "ask for one, without ways or hints"
        )
