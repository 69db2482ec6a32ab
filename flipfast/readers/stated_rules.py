"""Refuses a row if a field that is named like a rule states another rule than the one in force."""

import re
from collections import defaultdict, deque
from collections.abc import Sequence
from contextlib import suppress
from enum import Enum
from itertools import filterfalse, takewhile
from typing import Any, NamedTuple

from ..core.puzzle import Puzzle, puzzle_of
from ..errors import BoardError, FlipfastError, LimitError, quote
from ..files.formats import field_key
from ..packing import Size
from ..parsing.boards import Form, parse_board
from .options import RULE_OF_FIELD, ReadOptions
from .rule_columns import RowRules, is_missing

SHAPES = ("size",), ("rows", "cols"), ("height", "width")  # the fields that give a shape together
SHAPE_OF_FIELD = {name: shape for shape in SHAPES for name in shape}
MAX_PACKED_CELLS = 64  # A small number is hardly a larger board, so a larger shape counts pixels or cells.
MAX_AGREED = 8  # values that are remembered for each field
# A number, true or false. Nine or more digits that are all 0 or 1 are rather a flat grid that has lost a cell.
_COUNT = r"(?i)(?![01]{9})-?[0-9]+(?:[.,][0-9]*)?|true|false"


class RuleField(NamedTuple):
    """A field that is named like a rule. `path` is that of an object around a pack's records, or None in a row."""

    name: str
    path: str | None = None

    def __str__(self) -> str:
        return self.name if self.path is None else f"{self.path}.{self.name}"


Stated = Sequence[tuple[RuleField, Any]]  # such fields, with their values for one row, the nearest first
StatedColumns = Sequence[tuple[RuleField, Sequence[Any]]]  # the same, with their values for many rows


class Meaning(Enum):
    """What a field's value says."""

    NO_RULE = "a count, as in `goal: 5`, or a shape that the board cannot have"
    UNREADABLE = "what may be a rule, as in `pattern: knight`"
    SAME_RULE = "a rule with the effect of the one in force"
    OTHER_RULE = "a rule with another effect"


class StatedRules:
    """Checks the rule fields of one table.

    A field is ordinary, and is not checked again, if its first value is NO_RULE. A value that has been found to agree
    with a puzzle is remembered, so that the rows that repeat it can be read in bulk.
    """

    def __init__(self, options: ReadOptions) -> None:
        self._options = options
        self._holds_rules: dict[RuleField, bool] = {}  # as its first value shows
        self._agreed: dict[RuleField, deque[Any]] = defaultdict(lambda: deque(maxlen=MAX_AGREED))
        self._puzzle: Puzzle | None = None  # with which those values agree

    def is_checked(self, field: RuleField) -> bool:
        return self._holds_rules.get(field, True)

    def count_agreeing(self, puzzle: Puzzle, columns: StatedColumns, rows: int) -> int:
        """Count the first of so many rows whose values need no check, if their boards are of this puzzle."""
        for field, values in columns:
            agreed = [None, "", *(self._agreed[field] if puzzle is self._puzzle else ())]
            # Most such columns have one value throughout, and counting that is the quickest test.
            if self.is_checked(field) and values.count(agreed[-1]) < len(values):
                rows = min(rows, len(list(takewhile(agreed.__contains__, values))))
        return rows

    def check(self, stated: Stated, rules: dict[str, Any], board: Any, puzzle: Puzzle) -> None:
        """Check a row that has been read as this puzzle. `board` is its field's value, and `rules` are its own."""
        if puzzle is not self._puzzle:
            self._puzzle = puzzle
            self._agreed.clear()
        nearest: dict[str, tuple[RuleField, Any, Meaning]] = {}  # for each name
        ordinary = []
        for field, value in stated:
            if not self.is_checked(field):
                continue
            if is_missing(value):
                self._remember(field, value)
                continue
            is_agreed = value in self._agreed[field]
            meaning = Meaning.SAME_RULE if is_agreed else self._meaning(field, value, stated, rules, board, puzzle)
            if meaning is Meaning.SAME_RULE:
                self._remember(field, value)
            if field.name in nearest:  # It is overridden.
                continue
            if meaning is Meaning.NO_RULE and field not in self._holds_rules:
                ordinary.append(field)
            elif meaning is not Meaning.NO_RULE or field.name not in SHAPE_OF_FIELD:
                self._holds_rules[field] = True
                nearest[field.name] = field, value, meaning
        # Under the rules that it states, a row's other fields may be valid rules too. So those are reported first.
        if others := [(field, value) for field, value, meaning in nearest.values() if meaning is Meaning.OTHER_RULE]:
            raise _other_rules_error(others)
        if unread := [(field, value) for field, value, meaning in nearest.values() if meaning is not Meaning.SAME_RULE]:
            raise _unreadable_error(unread)
        self._holds_rules |= dict.fromkeys(ordinary, False)

    def _remember(self, field: RuleField, value: Any) -> None:
        if value not in self._agreed[field]:
            self._agreed[field].append(value)

    def _meaning(
        self, field: RuleField, value: Any, stated: Stated, rules: dict[str, Any], board: Any, puzzle: Puzzle
    ) -> Meaning:
        if field.name == "pattern" and value in ("0", "1"):  # As a grid it is valid, but it numbers the levels.
            return Meaning.NO_RULE
        try:
            if field.name in SHAPE_OF_FIELD:
                names = SHAPE_OF_FIELD[field.name]
                shape = [each for each in stated if each[0].name in names and each[0].path == field.path]
                return self._meaning_of_shape(rules | as_rules(shape), board, puzzle)
            game = RowRules(self._options, rules | {field.name: value}).game(puzzle.shape.size)
            other = puzzle_of(game, puzzle.shape.size, puzzle.own_holes)
        except BoardError:
            is_a_count = re.fullmatch(_COUNT, str(value).strip())
            return Meaning.NO_RULE if is_a_count or field.name in SHAPE_OF_FIELD else Meaning.UNREADABLE
        except LimitError:  # The board is too large for this rule, but it is within the limits of the one in force.
            return Meaning.OTHER_RULE
        return Meaning.SAME_RULE if _have_one_effect(puzzle, other) else Meaning.OTHER_RULE

    def _meaning_of_shape(self, rules: dict[str, Any], board: Any, puzzle: Puzzle) -> Meaning:
        """A shape counts only for a flat or a packed board, and only if the cells fit it."""
        is_packed, cells = isinstance(board, int), puzzle.shape.cells
        try:
            known = RowRules(self._options, rules).known(None if is_packed else board)
        except LimitError:
            return Meaning.NO_RULE
        if known.size is None or known.size == puzzle.shape.size:
            return Meaning.SAME_RULE
        rows, cols = known.size
        if is_packed:
            fits = board.bit_length() <= rows * cols <= MAX_PACKED_CELLS
        else:
            fits = rows * cols == cells and parse_board(board, known.alphabets, flat_lists=True).form is Form.FLAT
        return Meaning.OTHER_RULE if fits else Meaning.NO_RULE


def as_rules(stated: Stated) -> dict[str, Any]:
    """Return the rules that --rule-column would take from these fields."""
    return {RULE_OF_FIELD[field.name]: value for field, value in reversed(stated) if not is_missing(value)}


def inherited_rules(options: ReadOptions, outer: Stated) -> dict[str, Any]:
    """Return the nearest value that is not empty for each rule column, if the objects around a row have its field."""
    rules = {}
    for rule, name in options.rule_columns.items():
        if values := [value for field, value in outer if field.name == field_key(name)]:
            rules[rule] = next(filterfalse(is_missing, values), None)
    return rules


def size_around(options: ReadOptions, outer: Stated) -> Size | None:
    """Return the size that a board gets from the objects around it, or else from the game."""
    with suppress(FlipfastError):  # It is reported with the first board that needs those rules.
        if rules := inherited_rules(options, outer):
            return RowRules(options, rules).known(None).size
    return options.game.size


def rule_column_flags(stated: Stated) -> str:
    """Write the flags that would take the rules from these fields."""
    rules = {RULE_OF_FIELD[field.name]: field.name for field, _ in stated}
    return " ".join(f"--rule-column {rule if rule == name else f'{rule}={name}'}" for rule, name in rules.items())


def _have_one_effect(one: Puzzle, other: Puzzle) -> bool:
    if (one.shape.states, one.holes, {*one.goals}) != (other.shape.states, other.holes, {*other.goals}):
        return False
    moves, other_moves = ((each.game.pattern, each.game.wrap, each.game.buttons) for each in (one, other))
    return moves == other_moves or one.layers == other.layers  # The first test spares the masks of a large board.


def _other_rules_error(stated: Stated) -> BoardError:
    found, flags, aside = _words_for(stated)
    return BoardError(
        f"{found}, which is not the rule in force: take the rule from the file with {rule_column_flags(stated)}, "
        f"make {flags} agree with it, or set the field aside with {aside}"
    )


def _unreadable_error(stated: Stated) -> BoardError:
    found, flags, aside = _words_for(stated)
    return BoardError(
        f"{found}, which cannot be read as a rule for this board: set the field aside with {aside} "
        f"and, if it is a rule, give that with {flags}"
    )


def _words_for(stated: Stated) -> tuple[str, str, str]:
    """Write out some fields with their values, the flags for their rules, and the flags that set them aside."""
    found = " and ".join(f"{quote(str(field), 200)} is {quote(value)}" for field, value in stated)
    names = [field.name for field, _ in stated]
    flags = " ".join(dict.fromkeys("--size" if name in SHAPE_OF_FIELD else f"--{name}" for name in names))
    return found, flags, " ".join(f"--rule-column {name}=" for name in names)
