"""Refuses a row if a field that is named like a rule states another rule than the one in force."""

from collections import defaultdict, deque
from collections.abc import Sequence
from enum import Enum
from itertools import takewhile
from typing import Any, NamedTuple

from ..core.puzzle import Puzzle, puzzle_of
from ..errors import BoardError, LimitError, quote
from ..parsing.boards import Form, parse_board
from .options import RULE_OF_FIELD, ReadOptions
from .rule_columns import RowRules, is_missing

SHAPES = ("size",), ("rows", "cols"), ("height", "width")  # the fields that give a shape together
SHAPE_OF_FIELD = {name: shape for shape in SHAPES for name in shape}
MAX_PACKED_CELLS = 64  # A small number is hardly a larger board, so a larger shape counts pixels or cells.
MAX_AGREED = 8  # values that are remembered for each field


class RuleField(NamedTuple):
    """A field that is named like a rule. `path` is that of an object around a pack's records, or None in a row."""

    name: str
    path: str | None = None

    def __str__(self) -> str:
        return self.name if self.path is None else f"{self.path}.{self.name}"


Stated = Sequence[tuple[RuleField, Any]]  # such fields, with their values for one row
StatedColumns = Sequence[tuple[RuleField, Sequence[Any]]]  # the same, with their values for many rows


class Meaning(Enum):
    """What a field's value says."""

    NO_RULE = "something else, as in `goal: 5`"
    SAME_RULE = "a rule with the effect of the one in force"
    OTHER_RULE = "a rule with another effect"


class StatedRules:
    """Checks the rule fields of one table.

    A field is ordinary, and is not checked again, if its first value is no rule. A value that has been found to agree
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
        refused, ordinary = [], []
        for field, value in stated:
            if not self.is_checked(field) or value in self._agreed[field]:
                continue
            if is_missing(value):
                self._agreed[field].append(value)
                continue
            meaning = self._meaning(field, value, stated, rules, board, puzzle)
            if meaning is not Meaning.NO_RULE:
                self._holds_rules[field] = True
            if meaning is Meaning.SAME_RULE:
                self._agreed[field].append(value)
            elif field not in self._holds_rules:
                ordinary.append(field)
            # Among rules, a value such as `knight` is a rule that we do not know. A shape must fit the cells to count.
            elif meaning is Meaning.OTHER_RULE or field.name not in SHAPE_OF_FIELD:
                refused.append((field, value))
        if refused:  # Under the rules that it states, this row's other fields may be valid rules too.
            raise _refusal(refused)
        self._holds_rules |= dict.fromkeys(ordinary, False)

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
            return Meaning.NO_RULE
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
    return {RULE_OF_FIELD[field.name]: value for field, value in stated if not is_missing(value)}


def rule_column_flags(stated: Stated) -> str:
    """Write the flags that would take the rules from these fields."""
    rules = {RULE_OF_FIELD[field.name]: field.name for field, _ in stated}
    return " ".join(f"--rule-column {rule if rule == name else f'{rule}={name}'}" for rule, name in rules.items())


def _have_one_effect(one: Puzzle, other: Puzzle) -> bool:
    if (one.shape.states, one.holes, {*one.goals}) != (other.shape.states, other.holes, {*other.goals}):
        return False
    moves, other_moves = ((each.game.pattern, each.game.wrap, each.game.buttons) for each in (one, other))
    return moves == other_moves or one.layers == other.layers  # The first test spares the masks of a large board.


def _refusal(stated: Stated) -> BoardError:
    found = " and ".join(f"{quote(str(field), 200)} is {quote(value)}" for field, value in stated)
    names = dict.fromkeys(field.name for field, _ in stated)
    flags = " ".join(dict.fromkeys("--size" if name in SHAPE_OF_FIELD else f"--{name}" for name in names))
    aside = " ".join(f"--rule-column {name}=" for name in names)
    return BoardError(
        f"{found}, which is not the rule in force: take the rule from the file with {rule_column_flags(stated)}, "
        f"make {flags} agree with it, or set the field aside with {aside}"
    )
