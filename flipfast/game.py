"""The rules: which cells a move flips, and which boards are goals."""

from __future__ import annotations

from .board import Board, as_board, as_size
from .errors import BoardError, LimitError, OptionError, quote
from .frozen import Frozen
from .notation import MAX_SIDE, cells_on, one_line, size_text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any

    from .notation import Size

GOALS = ("either", "off", "on")
PATTERNS = ("plus", "square", "row-column")
MAX_CELLS = 4096  # under any rules but the plain plus pattern
_GRIDS = {"plus": "010/111/010", "square": "111/111/111"}


class Game(Frozen):
    """The rules of a puzzle. Without a size, each board has its own.

    `goal` is "either", "off", "on" or a board. `pattern` is "plus", "square", "row-column" or a grid with odd sides,
    laid with its centre on the pressed cell. With `wrap`, a move reaches over one edge to the opposite one.
    """

    __slots__ = ("goal", "size", "pattern", "wrap")
    goal: str | Board
    size: tuple[int, int] | None
    pattern: str
    wrap: bool

    def __init__(
        self,
        *,
        goal: Board | str | Iterable[Any],
        size: int | tuple[int, int] | None = None,
        pattern: Board | str | Iterable[Any] = "plus",
        wrap: bool = False,
    ) -> None:
        size = None if size is None else as_size(size)
        if not (isinstance(goal, str) and goal in GOALS):
            goal = _grid("goal", GOALS, goal, size)
            if size not in (None, goal.size):
                raise OptionError(f"the goal is {size_text(goal.size)}, but the size is {size_text(size or goal.size)}")
            size = goal.size
        if not (isinstance(pattern, str) and pattern in PATTERNS):
            grid = _grid("pattern", PATTERNS, pattern, None)
            if not grid.size[0] % 2 or not grid.size[1] % 2:
                raise OptionError(f"a pattern needs odd sides, to have a centre; found {size_text(grid.size)}")
            text = one_line(grid.bits, grid.size)
            pattern = next((name for name in _GRIDS if _GRIDS[name] == text), text)
        if isinstance(wrap, str):  # "no" would be true
            raise OptionError(f"wrap must be True or False; found {quote(wrap)}")
        super().__init__(goal, size, pattern, bool(wrap))
        if size:
            check_size(self, size)


def _grid(option: str, names: tuple[str, ...], cells: object, size: Size | None) -> Board:
    try:
        return as_board(cells, size)
    except BoardError as error:
        raise BoardError(f"the {option} is {', '.join(names)} or a grid; found {quote(cells)} ({error})") from None


def is_plain(game: Game) -> bool:
    return game.pattern == "plus" and not game.wrap


def size_hint(game: Game) -> str:
    """What to add to a message about a board of another size."""
    return "; for Lights Out, at any size, use --game lights-out" if game == FLIP else ""


def check_size(game: Game, size: Size) -> None:
    """Refuse a size that is not the game's, or is beyond the limits."""
    if max(size) > MAX_SIDE:
        raise LimitError(f"a board is at most {MAX_SIDE}x{MAX_SIDE}, not {size_text(size)}: use a smaller one")
    if size[0] * size[1] > MAX_CELLS and not is_plain(game):
        raise LimitError(
            f"these rules take at most {MAX_CELLS} cells, not {size_text(size)}; "
            f"the plus pattern without --wrap goes up to {MAX_SIDE}x{MAX_SIDE}"
        )
    if game.size and game.size != size:
        raise BoardError(f"expected a {size_text(game.size)} board, found {size_text(size)}{size_hint(game)}")


def sized(game: Game, purpose: str) -> Size:
    if game.size is None:
        raise OptionError(f"{purpose} needs a game with a size: give --size, or size= to Game")
    return game.size


def goal_bits(game: Game, size: Size) -> list[int]:
    if isinstance(game.goal, Board):
        return [game.goal.bits]
    full = (1 << size[0] * size[1]) - 1
    return {"either": [0, full], "off": [0], "on": [full]}[game.goal]


def move_masks(game: Game, size: Size) -> list[int]:
    """For each cell, the cells that pressing it flips. A cell that a move reaches twice flips once."""
    rows, cols = size
    if game.pattern == "row-column":
        column = sum(1 << row * cols for row in range(rows))
        return [(1 << cols) - 1 << row * cols | column << col for row in range(rows) for col in range(cols)]
    grid = as_board(_GRIDS.get(game.pattern, game.pattern))
    steps = [(y - grid.size[0] // 2, x - grid.size[1] // 2) for y, x in cells_on(grid.bits, grid.size)]
    masks = [0] * (rows * cols)
    for col in range(cols):
        stripes: dict[int, int] = {}  # what a press in this column flips in the row `y` below it
        for y, x in steps:
            if game.wrap or 0 <= col + x < cols:
                stripes[y] = stripes.get(y, 0) | 1 << (col + x) % cols
        for row in range(rows):
            for y, stripe in stripes.items():
                if game.wrap or 0 <= row + y < rows:
                    masks[row * cols + col] |= stripe << (row + y) % rows * cols
    return masks


FLIP = Game(goal="either", size=4)
LIGHTS_OUT = Game(goal="off")
