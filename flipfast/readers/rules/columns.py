"""Turns the rules that hold for one row of a table into its size and its game."""

from contextlib import suppress
from functools import lru_cache
from typing import Any

from ...board import as_board, as_size, as_states, make_board
from ...errors import BoardError, FlipfastError, LimitError, quote, whole_number
from ...game import GOALS, LIGHTS_OUT, PATTERNS, Game
from ...packing import Size
from ...parsing.boards import parse_board
from ...parsing.symbols import PAIRS, Alphabets, alphabets_for
from ..options import SIDES, ReadOptions
from ..sizes import FileState
from .nearest import Rules, Stated, nearest_rules, used_fields
from .values import NO, YES, as_number, as_word

GAME_RULES = ("goal", "holes", "pattern", "wrap", "buttons")  # The others are needed to parse the board.


class RowRules:
    """The rules of one row. The command gives those that it lacks."""

    def __init__(self, options: ReadOptions, rules: Rules) -> None:
        self._options, self._rules = options, rules

    def known(self, board: Any) -> FileState:
        """Return the states, symbols and size that are needed to parse the row's board. It is None if packed."""
        try:
            states = self._states()
            alphabets = alphabets_for(self._options.symbols, states)
            known = FileState.at_start(_bare_game(states, self._size(board, alphabets)), alphabets)
            has_holes = "holes" in self._rules or self._options.game.holes
            return known._replace(doubts_holes=False) if has_holes else known
        except FlipfastError as error:
            raise _as_damage(error) from None

    def game(self, size: Size) -> Game:
        """Return the game for the row's board, which has this size."""
        # The rules are a key of the cache of games. A mapping of steps cannot be hashed, so it is passed as text.
        rules = self._rules
        if isinstance(buttons := rules.get("buttons"), list) and any(map(_has_steps, buttons)):
            rules = rules | {"buttons": " ".join(map(_button_text, buttons))}
        own = tuple([(rule, _hashable(value)) for rule, value in rules.items() if rule in GAME_RULES])
        try:
            return _game(self._options, size, self._states(), own)
        except FlipfastError as error:
            raise _as_damage(error) from None

    def _states(self) -> int:
        return as_states(self._number("states")) if "states" in self._rules else self._options.game.states

    def _number(self, rule: str) -> Any:
        return as_number(self._rules[rule]) or self._rules[rule]

    def _size(self, board: Any, alphabets: Alphabets) -> Size | None:
        sides = {side: whole_number(side, self._number(side), 1) for side in SIDES if self._rules.get(side) is not None}
        if len(sides) < 2:
            size = as_size(self._number("size")) if "size" in self._rules else self._options.game.size
            sides = dict(zip(SIDES, size or (), strict=False)) | sides
        if len(sides) == 1:  # the number of cells gives the other side
            if board is None:
                raise BoardError("a packed integer needs both rows and cols, or a size")
            (given,) = sides.values()
            cells = parse_board(board, alphabets, flat_lists=True).cells
            sides = dict.fromkeys(SIDES, -(-cells // given)) | sides
        return (sides["rows"], sides["cols"]) if sides else None


def size_around(options: ReadOptions, outer: Stated) -> Size | None:
    """Return the size that a board gets from the objects around it, or else from the game."""
    with suppress(FlipfastError):  # It is reported with the first board that needs those rules.
        if options.rule_columns and (rules := nearest_rules(used_fields(outer))):
            return RowRules(options, rules).known(None).size
    return options.game.size


@lru_cache(maxsize=16)
def _bare_game(states: int, size: Size | None) -> Game:
    return Game(goal=LIGHTS_OUT.goal, size=size, states=states)


@lru_cache(maxsize=64)
def _game(options: ReadOptions, size: Size, states: int, own: tuple[tuple[str, Any], ...]) -> Game:
    base, values = options.game, dict(own)
    rules: dict[str, Any] = {"goal": base.goal, "holes": base.holes, "pattern": base.pattern, "buttons": base.buttons}
    rules |= values
    for rule, names in ("goal", GOALS), ("pattern", PATTERNS):
        if isinstance(value := rules.get(rule), str) and value.lower() in names:
            rules[rule] = value.lower()
    rules["wrap"] = _yes_or_no(values["wrap"]) if "wrap" in values else base.wrap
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


def _yes_or_no(value: Any) -> bool:
    if (word := as_word(value)) not in YES + NO:
        raise BoardError(f"wrap is true or false; found {quote(value)}")
    return word in YES


def _as_damage(error: FlipfastError) -> FlipfastError:
    """Turn the error for a bad rule into damage to its row, unless it is about a limit."""
    return error if isinstance(error, LimitError) else BoardError(f"in this row's rules: {error.cause}")
