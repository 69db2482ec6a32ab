"""What every engine offers, and the flags that it is made with."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from ..core.batch import Answers
from ..core.grids import Grids
from ..core.puzzle import Puzzle
from ..core.workers import Workers
from ..errors import LimitError
from ..kernels import Kernel
from ..kernels.contract import Detail
from ..packing import size_text

if TYPE_CHECKING:
    from ..kernels.bfs import Table

ANY_NULLITY = 20  # searched even under --any; one figure for both backends, so that they give the same bytes
MAX_NULLITY = 64  # whatever the flag says: the number of a solution is one word
MAX_BOARDS_PER_CALL = 1 << 18
MAX_TIES = 1 << 20  # optimal solutions that are listed


class Settings:
    def __init__(self, kernel: Kernel, workers: Workers, max_nullity: int | None, optimal: bool) -> None:
        self.kernel = kernel
        self.workers = workers
        self.max_nullity = max_nullity  # as given: each engine has its own default
        self.optimal = optimal

    def limit(self, default: int) -> int:
        """The nullity up to which an engine with this default compares all solutions."""
        return default if self.max_nullity is None else min(self.max_nullity, MAX_NULLITY)


class Engine:
    """Solves the boards of one puzzle, from any thread."""

    method: str
    boards_per_call = MAX_BOARDS_PER_CALL  # at most, so that Ctrl-C is heard and errors come in their turn
    table: "Table | None" = None  # the kernel's, if a look-up there is all that a board takes
    proven = True  # whether the answers are known to be optimal

    def __init__(self, puzzle: Puzzle, settings: Settings) -> None:
        self.puzzle, self.settings = puzzle, settings
        self.threads = settings.workers.threads  # how many calls are worth making at once

    def solve(self, boards: Grids, wanted: Detail) -> Answers:
        raise NotImplementedError

    def optima(self, board: int) -> Iterator[int]:
        """The presses of every optimal solution, in tie-break order. Only an engine that counts ties has this."""
        raise NotImplementedError

    def require_proof(self) -> None:
        if not self.proven:
            raise LimitError("every optimal solution takes a full search: use --max-nullity in place of --any")


def too_many(puzzle: Puzzle, nullity: int, limit: int) -> LimitError:
    """For a board with 2^nullity solutions, or with more than two states, up to so many."""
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
