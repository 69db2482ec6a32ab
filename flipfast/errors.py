"""The error classes, and helpers that check options and quote values in messages."""

from collections.abc import Collection, Iterable
from itertools import islice
from typing import Any, Self, TypeVar

T = TypeVar("T")

MAX_LISTED = 20  # names in a message


class FlipfastError(Exception):
    """The base of all errors. `source`, `line` and `column` give the place, as far as it is known."""

    in_rows = False  # whether `line` counts the rows of a binary table
    hint = ""  # the part of `cause` that guesses at a way out

    def __init__(
        self, cause: str, source: str | None = None, line: int | None = None, column: int | None = None
    ) -> None:
        super().__init__(cause)
        self.cause, self.source, self.line, self.column = cause, source, line, column

    def at(self, source: str | None, line: int | None = None) -> Self:
        """Fill in the place, unless it is known already. An error that names its file has all the place it can have."""
        if self.source is None:
            self.source = source
            self.line = line if self.line is None else self.line
        return self

    def suggest(self, hint: str, is_more_likely: bool = False) -> Self:
        """Add a hint to the cause. An error has only one, so it replaces another only if it `is_more_likely`."""
        if hint and (is_more_likely or not self.hint):
            self.cause = self.cause.replace(self.hint, hint) if self.hint else f"{self.cause}; {hint}"
            self.hint = hint
        return self

    def __str__(self) -> str:
        if self.source is None and self.line is None:
            return f"column {self.column}: {self.cause}" if self.column else self.cause
        if self.in_rows and self.line:
            return f"{self.source}: row {self.line}: {self.cause}"
        place = [str(part) for part in (self.source, self.line, self.line and self.column) if part]
        return f"{':'.join(place)}: {self.cause}"


class BoardError(FlipfastError, ValueError):
    """Input that is not a valid board, or not one of this game."""


class UnclearSizeError(BoardError):
    """Input that could be boards of more than one size."""


class LostRowError(BoardError):
    """Input that has lost or doubled a row, perhaps far above the line at which that is noticed."""


class LimitError(FlipfastError):
    """Input that is valid, but beyond one of the documented limits."""


class OptionError(FlipfastError, ValueError):
    """An option that is wrong, or that cannot be met."""


def quote(text: object, limit: int = 40) -> str:
    """Quote a user's value for a message, shortened and with unprintable characters escaped."""
    if isinstance(text, str):
        return repr(text) if len(text) <= limit else f"{text[:limit]!r}..."
    if isinstance(text, int) and text.bit_length() > 3 * limit:
        return f"a number of {text.bit_length()} bits"
    shown = repr(text)
    return shown if len(shown) <= limit else f"{shown[:limit]}..."


def listed(names: Iterable[str]) -> str:
    """Quote the first few of some fields or paths for a message."""
    return ", ".join(quote(name, 200) for name in islice(names, MAX_LISTED)) or "none"


def plural(count: int, noun: str) -> str:
    return f"1 {noun}" if count == 1 else f"{count} {noun}s"


def one_of(option: str, value: str, choices: Collection[str]) -> str:
    if not isinstance(value, str) or value not in choices:
        raise OptionError(f"{option} must be one of {', '.join(choices)}; found {quote(value)}")
    return value


def of_type(option: str, value: T, kind: type) -> T:
    if not isinstance(value, kind):
        raise OptionError(f"{option} must be a {kind.__name__}; found {quote(value)}")
    return value


def as_integer(value: Any) -> int | None:
    """Convert any kind of integer to an int. Return None for a bool or anything else."""
    if type(value) is int:
        return value
    # Older versions of NumPy let their bool pass for an integer. Its name tells it without an import of NumPy.
    if type(value).__name__ in ("bool", "bool_"):
        return None
    try:
        return int(value.__index__())
    except (AttributeError, TypeError):
        return None


def whole_number(option: str, value: object, least: int) -> int:
    if (number := as_integer(value)) is None or number < least:
        raise OptionError(f"{option} must be a whole number, {least} or more; found {quote(value)}")
    return number
