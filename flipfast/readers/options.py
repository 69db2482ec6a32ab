"""The game and the input flags, checked once and shared by all readers."""

import sys
import warnings
from collections.abc import Callable, Mapping

from ..errors import OptionError, of_type, one_of, quote
from ..files.formats import field_key
from ..game import Game
from ..kernels import Kernel
from ..parsing.symbols import alphabets_for

COUNT_LINES = ("auto", "yes", "no")
RULES = ("goal", "size", "rows", "cols", "pattern", "wrap", "states", "buttons", "holes")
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
    ) -> None:
        self.game = of_type("the game", game, Game)
        self.kernel, self.note = kernel, note
        self.symbols = symbols
        self.alphabets = alphabets_for(symbols, game.states)
        if isinstance(count_line, bool):
            count_line = "yes" if count_line else "no"
        self.count_line = one_of("--count-line", count_line, COUNT_LINES)
        self.names, self.keep_going = names, keep_going
        for field in (column, name_column):
            of_type("a column", field or "", str)
        self.column, self.name_column, self.answer_column = column, name_column, answer_column
        self.rule_columns = _checked("rule_columns", rule_columns)  # the field of each rule
        self.set_fields = _checked("set_fields", set_fields)  # the answer for each field
        for rule in self.rule_columns:
            one_of("the rule of --rule-column", rule, RULES)
        for answer in self.set_fields.values():
            one_of("the answer of --set", answer, ANSWERS)
        if len({field_key(field) for field in self.set_fields}) < len(self.set_fields):
            raise OptionError("--set names one field twice")
        self.board_field = column or "board"
        self.needs_a_table = bool(column or answer_column or self.rule_columns or self.set_fields)


def _checked(option: str, pairs: Mapping[str, str] | None) -> dict[str, str]:
    if pairs is None:
        return {}
    if not isinstance(pairs, Mapping) or not all(
        isinstance(text, str) and text.strip() for text in (*pairs, *pairs.values())
    ):
        raise OptionError(f"{option} maps names to names; found {quote(pairs)}")
    return dict(pairs)
