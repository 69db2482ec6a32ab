"""The rules: which cells a move changes, and which boards are goals."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, ClassVar

from .board import Board, as_board, as_size, as_states, digit_rows
from .errors import BoardError, LimitError, OptionError, quote
from .frozen import Frozen
from .packing import DIGITS, Size, one_line, size_text
from .parsing.boards import MAX_SIDE
from .parsing.symbols import alphabets_for

if TYPE_CHECKING:
    from .parsing.buttons import Buttons

BoardLike = Board | str | Iterable[Any]

GOALS = ("either", "off", "on")
PATTERNS = ("plus", "square", "row-column")
PATTERN_GRIDS = {"plus": "010/111/010", "square": "111/111/111"}
PATTERN_SIGNS = {"+": PATTERN_GRIDS["plus"], "x": "101/010/101"}
MAX_CELLS = 4096  # under any rules but the plain plus pattern
MAX_CELLS_WITH_STATES = 1024  # with more than two


class Game(Frozen):
    """The rules of a puzzle. Without a size, each board has its own.

    `goal` is "either", "off", "on" or a board. `pattern` is "plus", "square", "row-column", "x" or a grid with odd
    sides, laid with its centre on the pressed cell. With `wrap`, a move reaches over one edge to the opposite one.
    `buttons` take the place of both: each lists the cells that it changes. `holes` is a grid with 1 for each cell that
    is not there. A press adds 1 to a cell, modulo `states`. For another step, write it as the pattern's digit, or give
    a button as a mapping from cell to step.
    """

    __slots__ = ("goal", "size", "pattern", "wrap", "buttons", "holes", "states")
    _added: ClassVar[dict[str, object]] = {"buttons": None, "holes": None, "states": 2}
    goal: str | Board
    size: tuple[int, int] | None
    pattern: str
    wrap: bool
    buttons: "Buttons | None"
    holes: Board | None
    states: int

    def __init__(
        self,
        *,
        goal: BoardLike,
        size: int | tuple[int, int] | None = None,
        pattern: BoardLike = "plus",
        wrap: bool = False,
        buttons: str | Iterable[Iterable[int]] | None = None,
        holes: BoardLike | None = None,
        states: int = 2,
    ) -> None:
        size = None if size is None else as_size(size)
        states = as_states(states)
        if not (isinstance(goal, str) and goal in GOALS):
            goal = _grid("the goal is", GOALS, goal, size, states)
            size = _same_size("the goal is", goal, size)
        if holes is not None:
            holes = _grid("the holes are", (), holes, size)
            size = _same_size("the holes are", holes, size)
        pattern = _as_pattern(pattern, states)
        if isinstance(wrap, str):  # "no" would be true
            raise OptionError(f"wrap must be True or False; found {quote(wrap)}")
        if buttons is not None:
            if size is None:
                raise OptionError("buttons need a size: give --size, or size= to Game")
            if pattern != "plus" or wrap:
                raise OptionError("buttons take the place of a pattern and wrap-around: give one or the other")
            from .parsing.buttons import as_buttons

            buttons = as_buttons(buttons, size[0] * size[1], states, may_be_a_matrix=True)
        self.__setstate__((goal, size, pattern, bool(wrap), buttons, holes if holes and holes.bits else None, states))
        if size:
            check_size(self, size)

    @classmethod
    def from_graph(cls, graph: Any, *, goal: BoardLike, states: int = 2) -> "Game":
        """Make a game from a networkx graph, or from a mapping of node to neighbours.

        The board is one row, in the order of the nodes.
        """
        from .parsing.buttons import graph_buttons

        buttons = graph_buttons(graph)
        return cls(goal=goal, size=(1, len(buttons)), buttons=buttons, states=states)


def _grid(subject: str, names: tuple[str, ...], cells: object, size: Size | None, states: int = 2) -> Board:
    choices = f"{', '.join(names)} or a grid" if names else "a grid"
    try:
        grid = as_board(cells, size, states, alphabets_for(None, states))
    except BoardError as error:
        error.cause += "; Game takes no symbols, so in Python convert the text" if "--symbols" in error.hint else ""
        raise BoardError(f"{subject} {choices}; found {quote(cells)} ({error})") from None
    if grid.holes:
        raise BoardError(f"{subject} {choices} with no `_`; found {quote(cells)} (--holes marks holes with 1)")
    return grid


def _same_size(subject: str, grid: Board, size: Size | None) -> Size:
    if size and size != grid.size:
        raise OptionError(f"{subject} {size_text(grid.size)}, but the size is {size_text(size)}")
    return grid.size


def _as_pattern(pattern: BoardLike, states: int) -> str:
    """Normalize a pattern to its name if it has one, and otherwise to its grid on one line."""
    names = *PATTERNS, *PATTERN_SIGNS
    if isinstance(pattern, str):
        if pattern in PATTERNS:
            return pattern
        sign = pattern.strip().lower()
        if len(sign) == 1 and not sign.isdigit() and sign not in PATTERN_SIGNS:
            raise OptionError(f"the pattern is {', '.join(names)} or a grid; found {quote(pattern)}")
        pattern = PATTERN_SIGNS.get(sign, pattern)
    try:  # With any number of states, a pattern whose steps are all 1 may be drawn in the usual pairs of symbols.
        grid = _grid("the pattern is", names, pattern, None)
    except BoardError:
        grid = _grid("the pattern is", names, pattern, None, states)
    if not grid.size[0] % 2 or not grid.size[1] % 2:
        raise OptionError(f"a pattern needs odd sides, to have a centre; found {size_text(grid.size)}")
    text = one_line(digit_rows(grid))
    return next((name for name, known in PATTERN_GRIDS.items() if known == text), text)


def is_plain(game: Game) -> bool:
    """Whether these are the classic moves: the plus pattern on a whole, flat grid of two states."""
    return game.pattern == "plus" and game.states == 2 and not (game.wrap or game.buttons or game.holes)


def hole_bits(game: Game) -> int:
    """Return a mask with a bit for each hole of the game."""
    return game.holes.bits if game.holes else 0


def usual_symbols(game: Game) -> str:
    """Return the symbols in which a game's boards are written, from off upward."""
    return "wb" if game == FLIP else DIGITS


def size_hint(game: Game, may_be_black_and_white: bool = True) -> str:
    """Return the hint for a board of the wrong size."""
    if game != FLIP:
        return ""
    lights_out = "for Lights Out, at any size, use --game lights-out"
    return f"{lights_out}, and for the Flip Game, --goal either" if may_be_black_and_white else lights_out


def check_size(game: Game, size: Size, has_holes: bool = False) -> None:
    """Refuse a size that is not the game's, or is beyond the limits."""
    cells = size[0] * size[1]
    if max(size) > MAX_SIDE:
        raise LimitError(f"a board is at most {MAX_SIDE}x{MAX_SIDE}, not {size_text(size)}: use a smaller one")
    if cells > MAX_CELLS_WITH_STATES and game.states > 2:
        raise LimitError(f"more than two states take at most {MAX_CELLS_WITH_STATES} cells, not {size_text(size)}")
    if cells > MAX_CELLS and (has_holes or not is_plain(game)):
        raise LimitError(
            f"these rules take at most {MAX_CELLS} cells, not {size_text(size)}; "
            f"the plus pattern without --wrap or holes goes up to {MAX_SIDE}x{MAX_SIDE}"
        )
    if game.size and game.size != size:
        raise BoardError(f"expected a {size_text(game.size)} board, found {size_text(size)}").suggest(size_hint(game))


def sized(game: Game, purpose: str) -> Size:
    """Return the game's size. `purpose` names what needs it, for the error if there is none."""
    if game.size is None:
        raise OptionError(f"{purpose} needs a game with a size: give --size, or size= to Game")
    return game.size


FLIP = Game(goal="either", size=4)
LIGHTS_OUT = Game(goal="off")
