"""What every writer offers."""

from typing import TYPE_CHECKING, Generic, TypeVar

from ..core.batch import Answers, Batch, Damaged, Verbatim
from ..core.puzzle import Puzzle
from ..kernels.contract import Detail

if TYPE_CHECKING:
    from ..kernels.render.render import Renderer

Part = TypeVar("Part")


class Writer(Generic[Part]):
    """`render` turns a batch into a part of the output, on any thread. The other methods are called in order."""

    wanted = Detail.DISTANCES

    def bytes_per_board(self, puzzle: Puzzle) -> int:
        """Roughly the most that a part takes for each board."""
        return 16 * puzzle.press_shape.cells

    def distance_renderer(self, puzzle: Puzzle) -> "Renderer | None":
        """The kernel's renderer of a part, if optimal distances are all that it needs."""
        return None

    def render(self, batch: Batch, answers: Answers) -> Part:
        raise NotImplementedError

    def write(self, part: Part) -> None:
        raise NotImplementedError

    def write_damaged(self, record: Damaged) -> None:
        raise NotImplementedError

    def write_verbatim(self, part: Verbatim) -> None:
        """Only a reader under --set gives these."""
        raise NotImplementedError

    def finish(self) -> None:
        """After the last part."""
