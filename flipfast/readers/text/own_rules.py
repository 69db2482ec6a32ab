"""Parses lines that carry their own buttons: machines, and game IDs of Simon Tatham's Flip."""

import re

from ...core.puzzle import Puzzle, puzzle_with_own_rules
from ...errors import BoardError, LimitError, OptionError, plural, quote
from ...game import FLIP, MAX_CELLS, Game
from ...parsing.buttons import as_buttons

_LIGHTS = bytes.maketrans(b".#", b"01")


def parse_own_rules(text: str, game: Game) -> tuple[Puzzle, int]:
    """Return the line's puzzle and its board.

    Its buttons replace the game's moves, and its goal is all off. The game's other rules must agree with it.
    """
    is_all_off = game.goal == "off" if isinstance(game.goal, str) else not game.goal._packed
    if game != FLIP and (not is_all_off or game.states > 2 or game.holes):
        cause = "this line has its own rules, with two states, no holes and the goal all off: drop those flags"
        raise OptionError(cause)
    text = text.strip()
    try:
        return _machine(text) if text[0] == "[" else _game_id(text)
    except OptionError as error:  # here it is the input that is wrong
        raise BoardError(error.cause) from None


def _machine(text: str) -> tuple[Puzzle, int]:
    """Parse `[.##.] (3) (1,3) {3,5,4,7}`: the lights, the buttons, and a part in braces that is ignored."""
    lights, _, rest = text[1:].partition("]")
    if not lights or lights.strip(".#"):
        raise BoardError(f"a machine's lights are . and #; found {quote(lights)}")
    _check_cells(len(lights))
    listed, brace, ignored = rest.partition("{")
    if brace and ignored.find("}") != max(len(ignored) - 1, 0):
        raise BoardError("a machine ends with its buttons, or with one part in braces")
    masks = [sum(1 << cell for cell in button) for button in as_buttons(listed, len(lights))]
    return puzzle_with_own_rules((1, len(lights)), masks), int(lights.encode().translate(_LIGHTS)[::-1], 2)


def _game_id(text: str) -> tuple[Puzzle, int]:
    """Parse `WxH:MATRIX,GRID`. With N cells, bit i*N + j of the matrix says that pressing i changes j."""
    sides, _, fields = text.partition(":")
    width, height = (int(side[:9]) for side in re.findall("[0-9]+", sides))
    cells = width * height
    if not cells:
        raise BoardError(f"a game ID needs sides of 1 or more; found {quote(sides)}")
    _check_cells(cells)
    matrix_text, _, grid_text = fields.partition(",")
    matrix, grid = _hex_bits("matrix", matrix_text, cells * cells), _hex_bits("grid", grid_text, cells)
    masks = [int(matrix[start : start + cells][::-1], 2) for start in range(0, cells * cells, cells)]
    return puzzle_with_own_rules((height, width), masks), int(grid[::-1], 2)


def _hex_bits(field: str, text: str, count: int) -> str:
    """Convert hex to `count` binary digits. The first is the top bit, and any padding is at the end."""
    digits = (count + 3) // 4
    if wrong := text.lstrip("0123456789abcdefABCDEF"):
        raise BoardError(f"the {field} of a game ID is in hex; found {wrong[0]!r}")
    if len(text) != digits:
        raise BoardError(f"the {field} of this game ID needs {plural(digits, 'hex digit')}, but has {len(text)}")
    return f"{int(text, 16):0{4 * digits}b}"[:count]


def _check_cells(cells: int) -> None:
    if cells > MAX_CELLS:
        raise LimitError(f"a puzzle with its own buttons has at most {MAX_CELLS} cells, not {cells}")
