"""The rules of a game, compiled for one size of board."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import takewhile

from ..board import Board, as_board
from ..game import PATTERN_GRIDS, Game, check_size, hole_bits, is_plain
from ..packing import Size, cells_on, widen
from .grids import Shape


class Puzzle:
    """Everything that an engine needs: the shapes of boards and presses, each button's cells, and the goals.

    `holes` has a bit for each missing cell, and `own_holes` for those that belong to the board and not to the game.
    `has_own_rules` is true if the buttons came with a single record.
    """

    __slots__ = ("game", "shape", "press_shape", "holes", "own_holes", "goals", "has_own_rules", "_masks", "_layers")

    def __init__(self, game: Game, size: Size, holes: int = 0, masks: list[int] | None = None) -> None:
        """`masks` is given only for a record that lists its own buttons."""
        self.game, self._masks, self.has_own_rules = game, masks, masks is not None
        self._layers: list[list[int]] | None = None
        self.shape = self.press_shape = Shape(size, game.states)
        if game.buttons and len(game.buttons) != self.shape.cells:
            self.press_shape = Shape((1, len(game.buttons)), game.states)
        self.holes, self.own_holes = holes | hole_bits(game), holes & ~hole_bits(game)
        self.goals = [0] if game.goal == "off" else self._goals()

    @property
    def is_plain(self) -> bool:
        return is_plain(self.game) and not self.holes

    @property
    def missing_buttons(self) -> int:
        """A bit for each button that cannot be pressed, because it lies on a hole."""
        return self.holes if self.press_shape is self.shape else 0

    @property
    def cell_count(self) -> int:
        """The number of cells, not counting the holes."""
        return self.shape.cells - self.holes.bit_count()

    @property
    def button_count(self) -> int:
        return self.press_shape.cells - self.missing_buttons.bit_count()

    def with_goal_off(self) -> "Puzzle":
        """Return the puzzle that has the same moves, and all off as its goal."""
        _, *rules = self.game.__getstate__()
        return _puzzle_with_goal_off(self.shape.size, self.own_holes, *rules)

    @property
    def masks(self) -> list[int]:
        """A mask for each button, with a bit for each cell that the button changes.

        They are computed on first use, because a large plain grid is solved without them.
        """
        if self._masks is None:
            self._masks = self._masks_above(0)
        return self._masks

    @property
    def layers(self) -> list[list[int]]:
        """Lists of masks that add up to the moves: a cell to which a button adds 2 is in the first two layers."""
        if self._layers is None:
            further = map(self._masks_above, range(1, self.shape.states - 1))
            self._layers = [self.masks, *takewhile(any, further)]
        return self._layers

    def _masks_above(self, step: int) -> list[int]:
        """Return a mask for each button, of the cells to which it adds more than `step`."""
        if self.game.buttons:
            masks = [_button_mask(button, step) for button in self.game.buttons]
        else:
            masks = _pattern_masks(self.game, self.shape.size, step)
        return [0 if self.missing_buttons >> at & 1 else mask & ~self.holes for at, mask in enumerate(masks)]

    def _goals(self) -> list[int]:
        goal, states = self.game.goal, self.shape.states
        ones = widen(((1 << self.shape.cells) - 1) & ~self.holes, states)
        if isinstance(goal, Board):
            every_bit = 1 if states == 2 else 0xFF
            return [goal._packed & (ones * every_bit)]
        values = range(states) if goal == "either" and ones else [states - 1]
        return [value * ones for value in values]


@lru_cache(maxsize=64)
def puzzle_of(game: Game, size: Size, holes: int, /) -> Puzzle:
    """Check a size against the game and the limits, and return its puzzle.

    There is one way to call this, so that the cache gives the same object for the same arguments.
    """
    check_size(game, size, bool(holes))
    return Puzzle(game, size, holes)


@lru_cache(maxsize=64)
def _puzzle_with_goal_off(size: Size, holes: int, /, *rules: object) -> Puzzle:
    return puzzle_of(Game._unchecked("off", *rules), size, holes)


def puzzle_with_own_rules(size: Size, masks: Sequence[int]) -> Puzzle:
    """Make the puzzle of a record that lists its own buttons. Its goal is all off, and the masks must fit the size."""
    cells = list(range(size[0] * size[1]))  # The buttons share these integers, which saves memory.
    buttons = tuple([tuple([cells[cell] for cell in cells_on(mask)]) for mask in masks])
    return Puzzle(Game._unchecked("off", size, "plus", False, buttons, None, 2), size, masks=list(masks))


def _button_mask(button: tuple[int, ...] | Mapping[int, int], above: int) -> int:
    if isinstance(button, tuple):
        return 0 if above else sum(1 << cell for cell in button)
    return sum(1 << cell for cell, step in button.items() if step > above)


def _pattern_masks(game: Game, size: Size, above: int) -> list[int]:
    """Lay the pattern's digits that are over `above` on each cell. Where a move wraps onto itself, they merge."""
    rows, cols = size
    if game.pattern == "row-column":
        line, column = (0, 0) if above else ((1 << cols) - 1, sum(1 << row * cols for row in range(rows)))
        return [(line << row * cols) | (column << col) for row in range(rows) for col in range(cols)]
    grid = as_board(PATTERN_GRIDS.get(game.pattern, game.pattern), states=game.states).cells
    offsets = [
        (y - len(grid) // 2, x - len(steps) // 2)
        for y, steps in enumerate(grid)
        for x, step in enumerate(steps)
        if step > above
    ]
    masks = [0] * (rows * cols)
    for col in range(cols):
        stripes: dict[int, int] = {}  # what a press in this column changes in the row `y` below it
        for y, x in offsets:
            if game.wrap or 0 <= col + x < cols:
                stripes[y] = stripes.get(y, 0) | 1 << (col + x) % cols
        for row in range(rows):
            for y, stripe in stripes.items():
                if game.wrap or 0 <= row + y < rows:
                    masks[row * cols + col] |= stripe << (row + y) % rows * cols
    return masks
