"""Refuses a row if a field that is named like a rule states another rule than the one in force."""

import re
from collections import defaultdict, deque
from collections.abc import Sequence
from contextlib import suppress
from enum import Enum
from itertools import groupby, takewhile
from typing import Any, NamedTuple

from ...core.puzzle import Puzzle, puzzle_of
from ...errors import BoardError, FlipfastError, LimitError, quote
from ...files.formats import field_key
from ...packing import Size
from ..options import RULE_OF_FIELD, ReadOptions
from .columns import SIDES, RowRules, is_missing

SHAPES = ("size",), ("rows", "cols"), ("height", "width")  # the fields that give a shape together
SHAPE_OF_FIELD = {name: shape for shape in SHAPES for name in shape}
MAX_PACKED_CELLS = 64  # A small number is hardly a larger board, so a larger shape counts pixels or cells.
MAX_AGREED = 8  # values that are remembered for each field
MAX_PUZZLES = 64  # for which they are remembered
# A number, true or false. Nine or more digits that are all 0 or 1 are rather a flat grid that has lost a cell.
_COUNT = r"(?i)(?![01]{9})-?[0-9]+(?:\.[0-9]*)?|true|false"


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


class Written(Enum):
    """How a board was written, as far as that matters to the fields for its shape."""

    IN_ROWS = "so it shows its own shape"
    FLAT = "so it shows only how many cells it has"
    PACKED = "so it shows neither"


class RowBoard(NamedTuple):
    """What has been read in a row: its puzzle, the value of its board's field, and how that was written."""

    puzzle: Puzzle
    value: Any
    written: Written


class StatedRules:
    """Checks the rule fields of one table.

    A field is ordinary, and is not checked again, if its first value is NO_RULE. A value that has been found to agree
    with a puzzle is remembered, so that the rows that repeat it need no check and can be read in bulk.
    """

    def __init__(self, options: ReadOptions) -> None:
        self._options = options
        self._holds_rules: dict[RuleField, bool] = {}  # as its first value shows
        self._agreed: dict[Puzzle, dict[RuleField, deque[Any]]] = {}
        self.counting: set[RuleField] = set()  # fields whose first value was a shape, and that then count something

    def is_checked(self, field: RuleField) -> bool:
        return self._holds_rules.get(field, True)

    def takes_any_value(self, field: RuleField, board: RowBoard) -> bool:
        """Whether no value of a field could refuse a board that is written like this one."""
        return not self.is_checked(field) or (field in self.counting and board.written is Written.IN_ROWS)

    def takes_any_number(self, field: RuleField, board: RowBoard) -> bool:
        """Whether no number could refuse such a board. As a size, it gives flat cells the square that they have."""
        rows, cols = board.puzzle.shape.size
        return field in self.counting and field.name == "size" and board.written is Written.FLAT and rows == cols

    def count_agreeing(self, board: RowBoard, columns: StatedColumns, rows: int) -> int:
        """Count the first of so many rows whose values need no check, if their boards are like this one."""
        for field, values in columns:
            agreed = [None, "", *self._agreed_with(board.puzzle)[field]]
            if self.takes_any_number(field, board):
                values = [None if str(value).isdigit() else value for value in values]
            # Most such columns have one value throughout, and counting that is the quickest test.
            if not self.takes_any_value(field, board) and values.count(agreed[-1]) < len(values):
                rows = min(rows, len(list(takewhile(agreed.__contains__, values))))
        return rows

    def check(self, stated: Stated, rules: dict[str, Any], board: RowBoard) -> None:
        """Check a row whose board has been read. `rules` are those that it has from --rule-column."""
        agreed = self._agreed_with(board.puzzle)
        for field, value in stated:
            if value not in agreed[field] and not self.takes_any_value(field, board):
                self._check_anew(stated, rules, board)
                return

    def _agreed_with(self, puzzle: Puzzle) -> dict[RuleField, deque[Any]]:
        if puzzle not in self._agreed:
            if len(self._agreed) >= MAX_PUZZLES:
                self._agreed.clear()
            self._agreed[puzzle] = defaultdict(lambda: deque(maxlen=MAX_AGREED))
        return self._agreed[puzzle]

    def _check_anew(self, stated: Stated, rules: dict[str, Any], board: RowBoard) -> None:
        agreed, ordinary = self._agreed_with(board.puzzle), []
        nearest: dict[str, tuple[RuleField, Any, Meaning]] = {}  # for each name
        for field, value in stated:
            if not self.is_checked(field):
                continue
            # One side of a shape agrees only together with the other.
            is_agreed = value in agreed[field] and field.name not in SHAPE_OF_FIELD
            meaning = Meaning.SAME_RULE if is_agreed else self._meaning(field, value, stated, rules, board)
            if meaning is Meaning.SAME_RULE and value not in agreed[field]:
                agreed[field].append(value)
            if is_missing(value):
                continue
            if meaning is not Meaning.NO_RULE:
                self._holds_rules[field] = True
            if field not in self._holds_rules:
                ordinary.append(field)
            elif meaning is Meaning.NO_RULE and field.name in SHAPE_OF_FIELD:
                self.counting.add(field)
            else:
                nearest.setdefault(field.name, (field, value, meaning))
        # Under the rules that it states, a row's other fields may be valid rules too. So those are reported first.
        if others := [(field, value) for field, value, meaning in nearest.values() if meaning is Meaning.OTHER_RULE]:
            raise _other_rules_error(others)
        if unread := [(field, value) for field, value, meaning in nearest.values() if meaning is not Meaning.SAME_RULE]:
            raise _unreadable_error(unread)
        self._holds_rules |= dict.fromkeys(ordinary, False)

    def _meaning(self, field: RuleField, value: Any, stated: Stated, rules: dict[str, Any], board: RowBoard) -> Meaning:
        puzzle = board.puzzle
        if is_missing(value):
            return Meaning.SAME_RULE
        if field.name == "pattern" and str(value).strip() in ("0", "1"):  # It is a valid grid, but it numbers levels.
            return Meaning.NO_RULE
        try:
            if field.name in SHAPE_OF_FIELD:
                names = SHAPE_OF_FIELD[field.name]
                shape = [each for each in stated if each[0].name in names and each[0].path == field.path]
                return self._meaning_of_shape(rules | as_rules(shape), board)
            game = RowRules(self._options, rules | {field.name: value}).game(puzzle.shape.size)
            other = puzzle_of(game, puzzle.shape.size, puzzle.own_holes)
        except BoardError:
            is_a_count = re.fullmatch(_COUNT, str(value).strip())
            return Meaning.NO_RULE if is_a_count or field.name in SHAPE_OF_FIELD else Meaning.UNREADABLE
        except LimitError:  # The board is too large for this rule, but it is within the limits of the one in force.
            return Meaning.OTHER_RULE
        return Meaning.SAME_RULE if _have_one_effect(puzzle, other) else Meaning.OTHER_RULE

    def _meaning_of_shape(self, rules: dict[str, Any], board: RowBoard) -> Meaning:
        """A shape counts only for a flat or a packed board, and only if the cells fit it."""
        is_packed, shape = board.written is Written.PACKED, board.puzzle.shape
        try:
            size = RowRules(self._options, rules).known(None if is_packed else board.value).size
        except LimitError:
            return Meaning.NO_RULE
        if size is None or size == shape.size:
            return Meaning.SAME_RULE
        if is_packed:
            fits = int(board.value.number).bit_length() <= size[0] * size[1] <= MAX_PACKED_CELLS
        else:
            fits = size[0] * size[1] == shape.cells and board.written is Written.FLAT
        return Meaning.OTHER_RULE if fits else Meaning.NO_RULE


def as_rules(stated: Stated) -> dict[str, Any]:
    """Return the rules that --rule-column would take from these fields."""
    return {RULE_OF_FIELD[field.name]: value for field, value in reversed(stated) if not is_missing(value)}


def nearest_rules(options: ReadOptions, own: dict[str, Any], outer: Stated) -> dict[str, Any]:
    """Return the nearest value that is not empty for each rule column: a row's `own`, or one from around it."""
    layers = []  # the outermost object first
    for _, fields in groupby(reversed(outer), key=lambda each: each[0].path):
        values = {field.name: value for field, value in fields}
        layers.append({rule: values.get(field_key(name)) for rule, name in options.rule_columns.items()})
    rules: dict[str, Any] = {}
    for layer in [*layers, own]:
        given = {rule: value for rule, value in layer.items() if not is_missing(value)}
        if "size" in given:  # It overrides both sides.
            rules = {rule: value for rule, value in rules.items() if rule not in SIDES}
        rules |= given
    return rules


def size_around(options: ReadOptions, outer: Stated) -> Size | None:
    """Return the size that a board gets from the objects around it, or else from the game."""
    with suppress(FlipfastError):  # It is reported with the first board that needs those rules.
        if options.rule_columns and (rules := nearest_rules(options, {}, outer)):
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
