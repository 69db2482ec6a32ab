"""Paths in a JSON document, such as `.levels.*.board`, and the steps along them that both passes take.

A path lists keys from the top, and passes through arrays. A star stands for every key of one object. A key may have a
dot in it, so a path that a user gives is never split: paths are built from a document's keys, and then compared.
"""

import json
import re
from typing import NamedTuple

from ...files.formats import field_key
from ..options import RULE_OF_FIELD, SHAPE_FIELDS, ReadOptions
from ..rules.nearest import Stated, rule_fields
from .boards import holds_boards
from .text import Field, JsonText

STAR = "*"
Keys = tuple[str, ...]


class Step(NamedTuple):
    """A field to follow, and its key in the path. That is a star if the path has one there."""

    field: Field
    key: str


def path_of(keys: Keys) -> str:
    return "".join([f".{key}" for key in keys])


def leads_to(path: str, goal: str) -> bool:
    """Whether `goal` is this path, or lies below it."""
    return f"{goal}.".casefold().startswith(f"{path}.".casefold())


def has_a_star(path: str) -> bool:
    return f".{STAR}." in f"{path}."


def steps_from(document: JsonText, start: int, path: str, goal: str, options: ReadOptions) -> list[Step]:
    """List the fields of the object at `path` that lead to `goal`. With no goal, all of them do."""
    fields, starred = document.object_at(start).fields, f"{path}.{STAR}"
    if has_a_star(options.json_path) and leads_to(starred, goal):
        ends_the_path = leads_to(options.json_path, starred)
        return [Step(field, STAR) for field in fields if _is_for_the_star(document, field, ends_the_path, options)]
    steps = [Step(field, field.key.strip()) for field in fields]
    return [step for step in steps if not goal or leads_to(f"{path}.{step.key}", goal)]


def rules_beside(document: JsonText, start: int, path: str, steps: list[Step], options: ReadOptions) -> Stated:
    """List the rules that the object at `path` states, for the levels to which the `steps` lead."""
    fields = document.object_at(start).fields
    found = rule_fields([field.key for field in fields], options, path.casefold())
    followed = {step.field for step in steps} if found else ()
    return [(rule, document.value(fields[at].start)[0]) for at, rule in found if fields[at] not in followed]


def _is_for_the_star(document: JsonText, field: Field, ends_the_path: bool, options: ReadOptions) -> bool:
    """Whether a star takes a field. It passes over a rule and, if the path goes on, over a value such as a version."""
    key = field_key(field.key)
    if key not in RULE_OF_FIELD and key not in options.rule_fields:
        return ends_the_path or document.text[field.start] in "[{" or holds_boards(document, field, options)
    # A level or a world may be named like a rule. Then it has the board's field, or boards where no rule is looked for.
    if key_pattern(options.last_key).search(document.text, field.start, field.end):
        return True
    return (key not in options.rule_fields or key in SHAPE_FIELDS) and holds_boards(document, field, options)


def key_pattern(name: str) -> re.Pattern[str]:
    """Make a pattern for a key or its plural. It finds more than those, so a match has to be confirmed."""
    if name == STAR or not name.isascii():  # Such letters have many spellings in JSON, so any key is taken to match.
        return re.compile(r'"\s*:')
    spelling = re.escape(json.dumps(field_key(name))[1:-1])
    return re.compile(rf'(?i){spelling}(?:e?s)?\s*"\s*:')
