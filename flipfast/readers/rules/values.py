"""Reads the simple values of rule fields, as people and programs write them."""

import re
from typing import Any

YES, NO = ("true", "t", "yes", "y", "1"), ("false", "f", "no", "n", "0")
NO_VALUE = ("", "none", "null", "nan", "na", "n/a", "<na>", "#n/a", "-", "default", "[]")
# Nine or more digits of 0 and 1 are rather a flat grid, and 1.11111E+08 is what a spreadsheet leaves of one.
_NUMBER = re.compile(r"(?i)(?![01]{9})-?[0-9]+(?:\.[0-9]*)?(?:e-[0-9]+|e\+?0+)?")


def as_number(value: Any) -> int | float | None:
    """Return the number that a value spells, or None. It is an int if it is whole, as pandas writes 4.0 for 4."""
    number = float(text) if _NUMBER.fullmatch(text := str(value).strip()) else None
    return int(number) if number is not None and number.is_integer() else number


def as_word(value: Any) -> str:
    """Spell a value in one way, so that `1.0` is `1`. Digits with a leading zero stay, since they may be a grid."""
    text, number = str(value).strip().lower(), as_number(value)
    return text if number is None or re.match("0[0-9]", text) else str(number)


def is_zero(value: Any) -> bool:
    return as_word(value) in ("0", "false")


def is_missing(rule: str, value: Any) -> bool:
    if isinstance(value, list):
        return not value
    return str(value).strip().lower() in NO_VALUE or (rule == "holes" and is_zero(value))
