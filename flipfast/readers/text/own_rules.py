"""Lines that carry their own buttons, and have the goal all off: machines, and game IDs of Simon Tatham's Flip."""

import re
from functools import lru_cache

from ...buttons import as_buttons
from ...core.puzzle import Puzzle
from ...errors import BoardError, LimitError, OptionError, plural, quote
from ...game import MAX_CELLS, Game
from ...packing import Size, cells_on

_LIGHTS = str.maketrans(".#", "01")
FEW = 16  # buttons, up to which a machine's are looked up one by one


def has_own_rules(text: str) -> bool:
    """Whether a line is meant as one of these, be it damaged."""
    if "(" in text or "{" in text:
        return bool(re.match(r'\s*\[[^\]\["{,]*\]\s*[({]', text))
    return ":" in text and bool(re.match(r"\s*[0-9]+x[0-9]+[a-z]?:(?:\w+,\w*|[0-9a-fA-F]{5,},?)\s*$", text))


def parse_own_rules(text: str) -> tuple[Puzzle, int]:
    """The line's puzzle and its board."""
    text = text.strip()
    try:
        return _machine(text) if text[0] == "[" else _game_id(text)
    except OptionError as error:  # here it is the input that is wrong
        raise BoardError(error.cause) from None


def _puzzle(size: Size, buttons: tuple[tuple[int, ...], ...], masks: list[int]) -> Puzzle:
    return Puzzle(Game._unchecked("off", size, "plus", False, buttons, None, 2), size, masks=masks)


def _machine(text: str) -> tuple[Puzzle, int]:
    """`[.##.] (3) (1,3) {3,5,4,7}`: the lights, the buttons, and a part in braces that is ignored."""
    lights, _, rest = text[1:].partition("]")
    if not lights or lights.strip(".#"):
        raise BoardError(f"a machine's lights are . and #; found {quote(lights)}")
    _check_cells(len(lights))
    listed, brace, ignored = rest.partition("{")
    if brace and ignored.find("}") != max(len(ignored) - 1, 0):
        raise BoardError("a machine ends with its buttons, or with one part in braces")
    words = listed.split()
    try:
        if not 0 < len(words) <= FEW:
            raise OptionError("not the usual kind")
        buttons, masks = zip(*[_button(word, len(lights)) for word in words], strict=True)
    except OptionError:  # spaced in another way, or wrong: the general parser takes it, or names the button
        buttons = as_buttons(listed, len(lights))
        masks = tuple(sum(1 << cell for cell in button) for button in buttons)
    return _puzzle((1, len(lights)), buttons, list(masks)), int(lights.translate(_LIGHTS)[::-1], 2)


@lru_cache(maxsize=4096)
def _button(word: str, cells: int) -> tuple[tuple[int, ...], int]:
    """The cells and the mask of one button. Machines are small, so the same ones keep coming."""
    button, *more = as_buttons(word, cells)
    if more or word[0] != "(":
        raise OptionError("not one button")
    return button, sum(1 << cell for cell in button)


def _game_id(text: str) -> tuple[Puzzle, int]:
    """`WxH:MATRIX,GRID`, width first. With N cells, bit i*N + j of the matrix says that pressing i changes j."""
    sides, _, fields = text.partition(":")
    width, height = (int(side[:9]) for side in re.findall("[0-9]+", sides))
    cells = width * height
    if not cells:
        raise BoardError(f"a game ID needs sides of 1 or more; found {quote(sides)}")
    _check_cells(cells)
    matrix_text, _, grid_text = fields.partition(",")
    matrix, grid = _hex_bits("matrix", matrix_text, cells * cells), _hex_bits("grid", grid_text, cells)
    masks = [int(matrix[start : start + cells][::-1], 2) for start in range(0, cells * cells, cells)]
    buttons = tuple([tuple(cells_on(mask)) for mask in masks])
    return _puzzle((height, width), buttons, masks), int(grid[::-1], 2)


def _hex_bits(field: str, text: str, count: int) -> str:
    """`count` bits, the first on top. Any padding is at the end."""
    digits = (count + 3) // 4
    if wrong := text.lstrip("0123456789abcdefABCDEF"):
        raise BoardError(f"the {field} of a game ID is in hex; found {wrong[0]!r}")
    if len(text) != digits:
        raise BoardError(f"the {field} of this game ID needs {plural(digits, 'hex digit')}, but has {len(text)}")
    return f"{int(text, 16):0{4 * digits}b}"[:count]


def _check_cells(cells: int) -> None:
    if cells > MAX_CELLS:
        raise LimitError(f"a puzzle with its own buttons has at most {MAX_CELLS} cells, not {cells}")
