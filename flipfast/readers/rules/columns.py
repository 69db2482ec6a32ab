"""Reads the rules of one row of a table, from the fields that --rule-column names."""

import re
from functools import lru_cache
from typing import Any

from ...board import as_board, as_size, as_states, make_board
from ...errors import BoardError, FlipfastError, LimitError, quote, whole_number
from ...game import GOALS, LIGHTS_OUT, PATTERNS, Game
from ...packing import Size
from ...parsing.boards import parse_board
from ...parsing.symbols import PAIRS, Alphabets, alphabets_for
from ..options import ReadOptions
from ..sizes import FileState

SIDES = "rows", "cols"
YES, NO = ("true", "t", "yes", "y", "1"), ("false", "f", "no", "n", "0")
NO_VALUE = ("", "none", "null", "nan", "na", "n/a", "-", "default", "[]")  # as people and programs leave a rule out


class RowRules:
    """The rules in one row. It is false if all its fields are empty, and then the command's rules apply."""

    def __init__(self, options: ReadOptions, values: dict[str, Any]) -> None:
        self._options = options
        # The rules are a key of the cache of games. A mapping of steps cannot be hashed, so it is passed as text.
        if isinstance(buttons := values.get("buttons"), list) and any(map(_has_steps, buttons)):
            values = {**values, "buttons": " ".join(map(_button_text, buttons))}
        self._values = {rule: _hashable(value) for rule, value in values.items() if not is_missing(value)}

    def __bool__(self) -> bool:
        return bool(self._values)

    def known(self, board: Any) -> FileState:
        """Return the states, symbols and size that are needed to parse the row's board. It is None if packed."""
        try:
            states = self._states()
            alphabets = alphabets_for(self._options.symbols, states)
            known = FileState.at_start(_bare_game(states, self._size(board, alphabets)), alphabets)
            has_holes = "holes" in self._values or self._options.game.holes
            return known._replace(doubts_holes=False) if has_holes else known
        except FlipfastError as error:
            raise _as_damage(error) from None

    def game(self, size: Size) -> Game:
        """Return the game for the row's board, which has this size."""
        try:
            return _game(self._options, size, self._states(), tuple(self._values.items()))
        except FlipfastError as error:
            raise _as_damage(error) from None

    def _states(self) -> int:
        return as_states(_number(self._values["states"])) if "states" in self._values else self._options.game.states

    def _size(self, board: Any, alphabets: Alphabets) -> Size | None:
        values = self._values
        size = as_size(_number(values["size"])) if "size" in values else self._options.game.size
        sides = dict(zip(SIDES, size, strict=True)) if size else {}
        sides |= {side: whole_number(side, _number(values[side]), 1) for side in SIDES if side in values}
        if len(sides) == 1:  # the number of cells gives the other side
            if board is None:
                raise BoardError("a packed integer needs both rows and cols, or a size")
            (given,) = sides.values()
            cells = parse_board(board, alphabets, flat_lists=True).cells
            sides = dict.fromkeys(SIDES, -(-cells // given)) | sides
        return (sides["rows"], sides["cols"]) if sides else None


def is_missing(value: Any) -> bool:
    return not value if isinstance(value, list) else str(value).strip().lower() in NO_VALUE


@lru_cache(maxsize=16)
def _bare_game(states: int, size: Size | None) -> Game:
    return Game(goal=LIGHTS_OUT.goal, size=size, states=states)


@lru_cache(maxsize=64)
def _game(options: ReadOptions, size: Size, states: int, own: tuple[tuple[str, Any], ...]) -> Game:
    base, values = options.game, dict(own)
    rules: dict[str, Any] = {"goal": base.goal, "holes": base.holes}
    if "buttons" not in values:  # buttons and a pattern each take the other's place
        rules |= {"pattern": base.pattern, "wrap": base.wrap}
    if "pattern" not in values and not _yes_or_no(values.get("wrap", False)):
        rules["buttons"] = base.buttons
    rules |= {rule: values[rule] for rule in ("goal", "holes", "pattern", "buttons") if rule in values}
    for rule, names in ("goal", GOALS), ("pattern", PATTERNS):
        if isinstance(value := rules.get(rule), str) and value.lower() in names:
            rules[rule] = value.lower()
    if "wrap" in values:
        rules["wrap"] = _yes_or_no(values["wrap"])
    if "goal" in values and rules["goal"] not in GOALS:
        rules["goal"] = _grid(rules["goal"], size, states, alphabets_for(options.symbols, states), options)
    if "holes" in values:
        rules["holes"] = _grid(rules["holes"], size, 2, PAIRS, options)
    return Game(size=size, states=states, **rules)


def _grid(value: Any, size: Size, states: int, alphabets: Alphabets, options: ReadOptions) -> Any:
    """Parse a grid as a board's field would be parsed. If that fails, return the value for Game to accept or refuse."""
    if plain := options.plain_reader(alphabets, states, size, isinstance(value, str)).read(value):
        return make_board(plain[1], size, states)
    is_flat_list = isinstance(value, tuple) and all(isinstance(cell, int | float) for cell in value)
    try:
        rows = [value[start : start + size[1]] for start in range(0, len(value), size[1])] if is_flat_list else value
        return as_board(rows, size, states, alphabets)
    except BoardError:
        return value


def _has_steps(button: Any) -> bool:
    """Whether a button is a JSON object, or an Arrow struct or map. Arrow gives a map as a list of pairs."""
    if isinstance(button, list):
        return bool(button) and isinstance(button[0], tuple)
    return hasattr(button, "items")


def _button_text(button: Any) -> str:
    """Write a button as --buttons would take it."""
    if not _has_steps(button):
        return repr(button)
    steps = (dict(button) if isinstance(button, list) else button).items()
    return "(" + ",".join(f"{cell}:{step!r}" for cell, step in steps) + ")"


def _hashable(value: Any) -> Any:
    """Convert a field's value to a form that can be hashed."""
    if isinstance(value, list | tuple):
        return tuple(map(_hashable, value))
    if isinstance(value, str):
        return value.strip()
    return value if value is None or isinstance(value, int | float) else str(value)


def _number(value: Any) -> Any:
    """Convert a whole number to an int, however it is spelled. pandas writes 4.0 in a column that has gaps."""
    if isinstance(value, str | float) and re.fullmatch(r"[0-9]{1,9}(?:\.0*)?", str(value)):
        return int(float(value))
    return value


def _yes_or_no(value: Any) -> bool:
    if (text := str(_number(value)).lower()) not in YES + NO:
        raise BoardError(f"wrap is true or false; found {quote(value)}")
    return text in YES


def _as_damage(error: FlipfastError) -> FlipfastError:
    """Turn the error for a bad rule into damage to its row, unless it is about a limit."""
    return error if isinstance(error, LimitError) else BoardError(f"in this row's rules: {error.cause}")
