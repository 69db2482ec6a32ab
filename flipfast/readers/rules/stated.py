"""Refuses a row if a field that is named like a rule states another rule than the one in force."""

from collections import defaultdict, deque
from collections.abc import Sequence
from enum import Enum
from functools import lru_cache
from itertools import takewhile
from typing import Any, NamedTuple

from ...core.puzzle import Puzzle, puzzle_of
from ...errors import BoardError, LimitError, quote
from ..options import SHAPE_FIELDS, SIDES, ReadOptions
from .columns import RowRules
from .nearest import RuleField, Rules, Stated, nearest_rules, used_fields
from .values import as_number, as_word, is_missing, is_zero

OTHER_SIDE = {"rows": "cols", "cols": "rows", "height": "width", "width": "height"}
ONE_FIELD = "a side is taken from one field only, so name the levels' own, and give the pack's shape with --size"
MAX_PACKED_CELLS = 64  # A small number is hardly a larger board, so a larger shape counts pixels or cells.
MAX_AGREED = 8  # values that are remembered for each field
MAX_PUZZLES = 64  # for which they are remembered

StatedColumns = Sequence[tuple[RuleField, Sequence[Any]]]  # rule fields, with their values for many rows


class Meaning(Enum):
    """What a field's value says."""

    NO_RULE = "a count, as in `goal: 5`, or a shape that the board cannot have"
    UNREADABLE = "what may be a rule, as in `pattern: knight`"
    SAME_RULE = "a rule with the effect of the one in force"
    OTHER_RULE = "a rule with another effect"


ByMeaning = dict[Meaning, dict[RuleField, Any]]  # the fields of a row, with their values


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
    """Checks the rule fields of one table, apart from those that are used.

    A field is ordinary, and is not checked again, if its first value is NO_RULE. A value that is empty, or that agrees
    with a puzzle, is remembered, so that the rows that repeat it need no check and can be read in bulk.
    """

    def __init__(self, options: ReadOptions) -> None:
        self._options = options
        self._holds_rules: dict[RuleField, bool] = {}  # as its first value shows
        self._empty = _recent_values()
        self._agreed_with = lru_cache(MAX_PUZZLES)(lambda puzzle: _recent_values())
        # A pack's field that its levels replace never agrees, so the last rows that passed are remembered whole.
        self._passed: deque[object] = deque(maxlen=MAX_AGREED)
        self.counting: set[RuleField] = set()  # fields whose first value was a shape, and that then count something

    def is_checked(self, field: RuleField) -> bool:
        return self._holds_rules.get(field, not field.is_used)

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
            agreed = [None, "", *self._empty[field], *self._agreed_with(board.puzzle)[field]]
            if self.takes_any_number(field, board):
                values = [None if str(value).isdigit() else value for value in values]
            # Most such columns have one value throughout, and counting that is the quickest test.
            if not self.takes_any_value(field, board) and values.count(agreed[-1]) < len(values):
                rows = min(rows, len(list(takewhile(agreed.__contains__, values))))
        return rows

    def check(self, stated: Stated, rules: Rules, board: RowBoard) -> None:
        """Check a row whose board has been read under `rules`, which come from the fields that are used."""
        for field, value in stated:
            may_refuse = not self.takes_any_value(field, board) and value not in self._empty[field]
            if may_refuse and value not in self._agreed_with(board.puzzle)[field]:
                return self._check_anew(stated, rules, board)

    def _check_anew(self, stated: Stated, rules: Rules, board: RowBoard) -> None:
        if (row := (board.puzzle, board.written, stated)) in self._passed:
            return
        found: ByMeaning = defaultdict(dict)
        for field, value in stated:
            if not self.takes_any_value(field, board) and not self._is_empty(field, value):
                found[self._meaning(field, value, stated, rules, board)][field] = value
        self._refuse_unless_replaced(found, used_fields(stated), board)
        for field in found[Meaning.NO_RULE]:
            if self._holds_rules.setdefault(field, False):
                self.counting.add(field)
        if not found[Meaning.NO_RULE]:  # Whether a shape is no rule may depend on a packed board's value.
            self._passed.append(row)

    def _is_empty(self, field: RuleField, value: Any) -> bool:
        known = self._empty[field]
        # Before a field has shown a rule, 0 and false are its way to write "none". For `wrap` they are a rule.
        may_be_zero = field not in self._holds_rules and field.rule != "wrap"
        if value not in known and (is_missing(field.rule, value) or (may_be_zero and is_zero(value))):
            known.append(value)
        return value in known

    def _refuse_unless_replaced(self, found: ByMeaning, used: Stated, board: RowBoard) -> None:
        """Refuse a row if the fields that do not agree still change its puzzle, once the nearer ones are laid over."""
        settled = [*used, *found[Meaning.SAME_RULE].items()]
        others, unread = [*found[Meaning.OTHER_RULE].items()], [*found[Meaning.UNREADABLE].items()]
        # Two sides that are no shape by themselves may be one together, although they stand in different objects.
        sides = [(field, value) for field, value in found[Meaning.NO_RULE].items() if field.rule in SIDES]
        if len(sides) > 1 and self._meaning_of_shape(nearest_rules(settled + sides), board) is Meaning.OTHER_RULE:
            others += sides
        if not (others or unread):
            return
        # Under `rows=height`, no flag could set `rows` aside. So it comes first, and loses to a `height` beside it.
        named = self._options.rule_columns
        losers = [(field, value) for field, value in others if field.name in named]
        rules = nearest_rules(losers + settled + [each for each in others + unread if each not in losers])
        if {self._meaning_of_shape(rules, board), self._meaning_of_game(rules, board)} != {Meaning.SAME_RULE}:
            # Under the rules that it states, a row's other fields may be valid rules too. So those are reported first.
            error = _error(others or unread, is_readable=bool(others))
            raise error.suggest(ONE_FIELD if any(field.rule in named for field, _ in others) else "")

    def _meaning(self, field: RuleField, value: Any, stated: Stated, rules: Rules, board: RowBoard) -> Meaning:
        """Find what a value would say if no field were nearer, and remember that."""
        agreed, is_first = self._agreed_with(board.puzzle)[field], field not in self._holds_rules
        if field.name in SHAPE_FIELDS:
            other = OTHER_SIDE.get(field.name), field.path
            other_side = [each for each in stated if (each[0].name, each[0].path) == other][:1]
            meaning = self._meaning_of_shape(nearest_rules([(field, value), *other_side], rules), board)
        elif field.name == "pattern" and as_word(value) in ("0", "1"):  # It is a valid grid, but it numbers levels.
            meaning = Meaning.UNREADABLE
        elif value in agreed:
            return Meaning.SAME_RULE
        else:
            meaning = self._meaning_of_game(nearest_rules([(field, value)], rules), board)
        if meaning is Meaning.UNREADABLE and is_first and (as_number(value) is not None or as_word(value) == "true"):
            return Meaning.NO_RULE
        if meaning is Meaning.SAME_RULE and value not in agreed:
            agreed.append(value)
        if meaning is not Meaning.NO_RULE:
            self._holds_rules[field] = True
        return meaning

    def _meaning_of_game(self, rules: Rules, board: RowBoard) -> Meaning:
        puzzle, size = board.puzzle, board.puzzle.shape.size
        try:
            other = puzzle_of(RowRules(self._options, rules).game(size), size, puzzle.own_holes)
        except BoardError:
            return Meaning.UNREADABLE
        except LimitError:  # The board is too large for this rule, but it is within the limits of the one in force.
            return Meaning.OTHER_RULE
        return Meaning.SAME_RULE if _have_one_effect(puzzle, other) else Meaning.OTHER_RULE

    def _meaning_of_shape(self, rules: Rules, board: RowBoard) -> Meaning:
        """A shape counts only for a flat or a packed board, and only if the cells fit it."""
        is_packed, shape = board.written is Written.PACKED, board.puzzle.shape
        try:
            size = RowRules(self._options, rules).known(None if is_packed else board.value).size
        except (BoardError, LimitError):
            return Meaning.NO_RULE
        if size is None or size == shape.size:
            return Meaning.SAME_RULE
        if is_packed:
            fits = int(board.value.number).bit_length() <= size[0] * size[1] <= MAX_PACKED_CELLS
        else:
            fits = size[0] * size[1] == shape.cells and board.written is Written.FLAT
        return Meaning.OTHER_RULE if fits else Meaning.NO_RULE


def rule_column_flags(stated: Stated) -> str:
    """Write the flags that would take the rules from these fields."""
    rules = {field.rule: field.name for field, _ in stated}
    return " ".join(f"--rule-column {rule if rule == name else f'{rule}={name}'}" for rule, name in rules.items())


def _recent_values() -> dict[RuleField, deque[Any]]:
    return defaultdict(lambda: deque(maxlen=MAX_AGREED))


def _have_one_effect(one: Puzzle, other: Puzzle) -> bool:
    if (one.shape.states, one.holes, {*one.goals}) != (other.shape.states, other.holes, {*other.goals}):
        return False
    moves, other_moves = ((each.game.pattern, each.game.wrap, each.game.buttons) for each in (one, other))
    return moves == other_moves or one.layers == other.layers  # The first test spares the masks of a large board.


def _error(stated: Stated, is_readable: bool) -> BoardError:
    found = " and ".join(f"{quote(str(field), 200)} is {quote(value)}" for field, value in stated)
    names = dict.fromkeys(field.name for field, _ in stated)
    flags = " ".join(dict.fromkeys("--size" if name in SHAPE_FIELDS else f"--{name}" for name in names))
    aside = "set the field aside with " + " ".join(f"--rule-column {name}=" for name in names)
    if is_readable:
        take = f"take the rule from the file with {rule_column_flags(stated)}"
        return BoardError(f"{found}, which is not the rule in force: {take}, make {flags} agree with it, or {aside}")
    cause = f"{found}, which cannot be read as a rule for this board"
    return BoardError(f"{cause}: {aside} and, if it is a rule, give that with {flags}")
