"""The interface of a writer."""

from typing import TYPE_CHECKING, Generic, TypeVar

from ..core.batch import Answers, Batch, Damaged
from ..core.puzzle import Puzzle
from ..kernels.contract import Detail

if TYPE_CHECKING:
    from ..kernels.render.render import Renderer

Part = TypeVar("Part")


class Writer(Generic[Part]):
    """Writes answers in one format.

    `render` turns a batch into a part of the output, and any thread may call it. The other methods are called from one
    thread, in the order of the input.
    """

    wanted = Detail.DISTANCES
    shows_names = False

    def bytes_per_board(self, puzzle: Puzzle) -> int:
        """Estimate the most output that one board gives."""
        return 16 * puzzle.press_shape.cells

    def distance_renderer(self, puzzle: Puzzle) -> "Renderer | None":
        """Return the kernel's renderer, if the output depends on nothing but optimal distances."""
        return None

    def render(self, batch: Batch, answers: Answers) -> Part:
        raise NotImplementedError

    def write(self, part: Part) -> None:
        raise NotImplementedError

    def write_damaged(self, record: Damaged) -> None:
        raise NotImplementedError

    def finish(self) -> None:
        """Complete the output, after the last part."""
