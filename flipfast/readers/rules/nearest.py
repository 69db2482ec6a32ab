"""Decides which rule beats which, for the command, a pack, a world and a level alike."""

import math
from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby
from typing import Any, NamedTuple

from ...errors import BoardError, quote
from ...files.formats import field_key
from ..options import SIDES, ReadOptions
from .values import YES, as_word, is_missing


class RuleField(NamedTuple):
    """A field that may hold a rule. `path` is that of an object around a pack's records, or None in a row."""

    name: str
    rule: str
    is_used: bool  # whether --rule-column names it. Otherwise it is only checked.
    path: str | None

    def __str__(self) -> str:
        return self.name if self.path is None else f"{self.path}.{self.name}"


Stated = Sequence[tuple[RuleField, Any]]  # such fields, with their values for one row
Rules = dict[str, Any]  # the values that take the place of the command's rules


def rule_fields(names: Iterable[str], options: ReadOptions, path: str | None = None) -> list[tuple[int, RuleField]]:
    """Find the rule fields of a row or an object, with their positions. `size` comes first, so that a side beats it."""
    keys = enumerate(map(field_key, names))
    found = [(at, RuleField(key, *use, path)) for at, key in keys for use in options.rule_fields.get(key, ())]
    return sorted(found, key=lambda each: each[1].rule != "size")


def nearest_rules(stated: Stated, outer: Mapping[str, Any] = {}) -> Rules:
    """Lay the fields of each object over those of the objects around it, and all of them over the `outer` rules."""
    if len(dict(stated)) < len(stated):
        fields = [field for field, _ in stated]
        raise BoardError(f"several fields are named {quote(str(max(fields, key=fields.count)), 200)}")
    rules = dict(outer)
    for _, fields_of_one_object in groupby(sorted(stated, key=_depth), key=_depth):
        own: Rules = {}
        for field, value in fields_of_one_object:
            if is_missing(field.rule, value):
                continue
            if field.rule == "size":
                own |= dict.fromkeys(SIDES)  # They are None until a nearer field gives them.
            # Buttons, and a pattern with its wrap, are two ways to give the moves. Each takes the other's place.
            elif field.rule == "buttons":
                rules |= {"pattern": "plus", "wrap": False}
            elif field.rule == "pattern" or (field.rule == "wrap" and as_word(value) in YES):
                rules["buttons"] = None
            own[field.rule] = value
        rules |= own
    return rules


def used_fields(stated: Stated) -> Stated:
    return [given for given in stated if given[0].is_used]


def _depth(given: tuple[RuleField, Any]) -> float:
    path = given[0].path
    return math.inf if path is None else len(path)
