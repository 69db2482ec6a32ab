"""Many small puzzles that each have their own buttons, a single row of lights, and the goal all off."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..game import Game
from ..packing import Size, cells_on
from .batch import Batch
from .grids import Grids
from .puzzle import Puzzle

MOST = 16  # lights, and buttons
Machine = tuple[int, int, Sequence[int]]  # how many lights it has, those that are on, and the buttons' masks


def one_off_puzzle(size: Size, masks: Sequence[int]) -> Puzzle:
    """For a record that has spelled out its buttons, which are known to be on its board."""
    cells = list(range(size[0] * size[1]))  # so that the buttons share these integers
    buttons = tuple([tuple([cells[cell] for cell in cells_on(mask)]) for mask in masks])
    return Puzzle(Game._unchecked("off", size, "plus", False, buttons, None, 2), size, masks=list(masks))


class Machines(NamedTuple):
    """A puzzle, an engine and a batch for each would cost ten times what its search does."""

    machines: list[Machine]
    lines: range

    def batches(self) -> Iterator[Batch]:
        """One for each, as any other reader would give them."""
        for (lights, board, masks), line in zip(self.machines, self.lines, strict=True):
            puzzle = one_off_puzzle((1, lights), masks)
            yield Batch(puzzle, Grids.one(puzzle.shape, board), (line,))

    def stand_in(self) -> Batch:
        """A batch of empty boards on these lines, large enough for any distance: for a writer that shows no board."""
        return Batch(_LARGEST, Grids(_LARGEST.shape, bytes(_LARGEST.shape.width * len(self.lines))), self.lines)


_LARGEST = Puzzle(Game(goal="off"), (1, MOST))
