"""The game and the input flags, checked once and shared by all readers."""

import sys
import warnings
from collections.abc import Callable, Mapping
from functools import lru_cache, partial

from ..board import plain_reader
from ..errors import OptionError, of_type, one_of, quote
from ..files.formats import field_key
from ..game import Game
from ..kernels import Kernel
from ..parsing.symbols import alphabets_for

COUNT_LINES = ("auto", "yes", "no")
RULES = ("goal", "size", "rows", "cols", "pattern", "wrap", "states", "buttons", "holes")
RULE_OF_FIELD = {**{rule: rule for rule in RULES}, "width": "cols", "height": "rows"}  # for fields named like rules
SIDES = ("rows", "cols")
SHAPE_FIELDS = ("size", "rows", "cols", "height", "width")
ANSWERS = ("status", "distance", "moves", "presses", "ways", "hints", "canonical")


def ignore_note(message: str) -> None:
    pass


def warn_the_caller(message: str) -> None:
    """Give a note as a UserWarning, at the first line outside this package that led here."""
    frame, level = sys._getframe(), 1
    while frame.f_back and frame.f_globals.get("__name__", "").startswith("flipfast."):
        frame, level = frame.f_back, level + 1
    warnings.warn(message, stacklevel=level)


class ReadOptions:
    """Options for reading boards. `note` receives warnings about skipped or unused input."""

    def __init__(
        self,
        game: Game,
        kernel: Kernel,
        *,
        symbols: str | None = None,
        count_line: str | bool = "auto",
        names: bool = False,
        column: str | None = None,
        name_column: str | None = None,
        keep_going: bool = False,
        answer_column: str | None = None,
        rule_columns: Mapping[str, str] | None = None,
        set_fields: Mapping[str, str] | None = None,
        note: Callable[[str], None] = ignore_note,
        reads_boards: bool = True,
    ) -> None:
        self.game = of_type("the game", game, Game)
        self.kernel, self.note = kernel, note
        self.reads_boards = reads_boards  # If not, `column` is the field of a table of answers.
        self.plain_reader = lru_cache(maxsize=64)(partial(plain_reader, kernel))
        self.symbols = symbols
        self.alphabets = alphabets_for(symbols, game.states)
        if isinstance(count_line, bool):
            count_line = "yes" if count_line else "no"
        self.count_line = one_of("--count-line", count_line, COUNT_LINES)
        self.names, self.keep_going = names, keep_going
        for field in (column, name_column):
            of_type("a column", field or "", str)
        self.column, self.name_column, self.answer_column = column, name_column, answer_column
        named = _checked("rule_columns", rule_columns)
        for rule, field in named.items():  # An empty field sets the one that is named like the rule aside.
            one_of("the rule of --rule-column", rule, RULES if field else RULE_OF_FIELD)
        self.rule_columns = {rule: field for rule, field in named.items() if field}  # the field of each rule
        # For each name, the rules that such a field may hold, and whether they are used or only checked.
        self.rule_fields: dict[str, list[tuple[str, bool]]] = {}
        for rule, field in self.rule_columns.items():
            self.rule_fields.setdefault(field_key(field), []).append((rule, True))
        # Naming a field for a rule sets the usual one aside. A side has several spellings, and a pack may mix them.
        aside = {rule for rule, field in named.items() if not (field and rule in SIDES)}
        for field, rule in RULE_OF_FIELD.items():
            if aside.isdisjoint([field, rule]):
                self.rule_fields.setdefault(field, [(rule, False)])
        self.set_fields = _checked("set_fields", set_fields)  # the answer for each field
        for answer in self.set_fields.values():
            one_of("the answer of --set", answer, ANSWERS)
        if len({field_key(field) for field in self.set_fields}) < len(self.set_fields):
            raise OptionError("--set names one field twice")
        self.board_field = column or "board"
        # In JSON, a leading dot makes --column a path. In JSON Lines, that can have only one key.
        self.json_path = column.strip() if column and column.startswith(".") else ""
        self.json_field = self.json_path[1:] or self.board_field
        self.last_key = self.json_path.rpartition(".")[2] if self.json_path else self.board_field
        self.needs_a_table = bool(column or answer_column or self.rule_columns or self.set_fields)


def _checked(option: str, pairs: Mapping[str, str] | None) -> dict[str, str]:
    if pairs is None:
        return {}
    has_only_text = isinstance(pairs, Mapping) and all(isinstance(text, str) for text in (*pairs, *pairs.values()))
    if not has_only_text or not all(map(str.strip, pairs)) or any(map(str.isspace, pairs.values())):
        raise OptionError(f"{option} maps names to names; found {quote(pairs)}")
    return dict(pairs)
