"""Lines that carry their own buttons, and have the goal all off: machines, and game IDs of Simon Tatham's Flip."""

import re
from functools import lru_cache

from ...core.machines import MOST, Machine, Machines, one_off_puzzle
from ...core.puzzle import Puzzle
from ...errors import BoardError, LimitError, OptionError, plural, quote
from ...files.stream import Position, Stream
from ...game import FLIP, MAX_CELLS, Game
from ...parsing.buttons import as_buttons

_LIGHTS = bytes.maketrans(b".#", b"01")
_USUAL_MACHINE = rb"\[([.#]{1,%d})\]((?: \([0-9]{1,2}(?:,[0-9]{1,2})*+\)){1,%d})(?: \{[0-9,]*+\})?\r?\n" % (MOST, MOST)
MACHINES_AT_ONCE = 1024


def parse_own_rules(text: str, game: Game) -> tuple[Puzzle, int]:
    """The line's puzzle and its board. Its buttons take the place of the game's moves, but nothing else may differ."""
    is_all_off = game.goal == "off" if isinstance(game.goal, str) else not game.goal._packed
    if game != FLIP and (not is_all_off or game.states > 2 or game.holes):
        raise OptionError(
            "this line has its own rules, with two states, no holes and the goal all off: drop those flags"
        )
    text = text.strip()
    try:
        return _machine(text) if text[0] == "[" else _game_id(text)
    except OptionError as error:  # here it is the input that is wrong
        raise BoardError(error.cause) from None


def _machine(text: str) -> tuple[Puzzle, int]:
    """`[.##.] (3) (1,3) {3,5,4,7}`: the lights, the buttons, and a part in braces that is ignored."""
    lights, _, rest = text[1:].partition("]")
    if not lights or lights.strip(".#"):
        raise BoardError(f"a machine's lights are . and #; found {quote(lights)}")
    _check_cells(len(lights))
    listed, brace, ignored = rest.partition("{")
    if brace and ignored.find("}") != max(len(ignored) - 1, 0):
        raise BoardError("a machine ends with its buttons, or with one part in braces")
    masks = [sum(1 << cell for cell in button) for button in as_buttons(listed, len(lights))]
    return one_off_puzzle((1, len(lights)), masks), int(lights.encode().translate(_LIGHTS)[::-1], 2)


def read_machines(stream: Stream) -> Machines:
    """The machines that come next in the window, for as long as they are small and written in the usual way."""
    machines: list[Machine] = []
    match, data, at = re.compile(_USUAL_MACHINE).match, stream.data, stream.at
    while len(machines) < MACHINES_AT_ONCE and (found := match(data, at)):
        lights, buttons = found.groups()
        masks = list(map(_mask, buttons.split()))
        if max(masks) >> len(lights):  # the grammar will report it
            break
        machines.append((len(lights), int(lights.translate(_LIGHTS)[::-1], 2), masks))
        at = found.end()
    lines = range(stream.lines + 1, stream.lines + 1 + len(machines))
    stream.go_to(Position(stream.start + at, stream.lines + len(machines)))
    return Machines(machines, lines)


@lru_cache(maxsize=4096)
def _mask(button: bytes) -> int:
    """Machines are small, so the same buttons keep coming."""
    return sum({1 << int(cell) for cell in button[1:-1].split(b",")})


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
    return one_off_puzzle((height, width), masks), int(grid[::-1], 2)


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
