"""Refuses to add a field under --set where the user clearly means another one, which would keep its old value."""

from collections.abc import Iterable
from typing import NamedTuple

from ..errors import OptionError, quote
from ..files.formats import field_key


class Neighbour(NamedTuple):
    """A field of a record, or of an object that wraps it."""

    name: str
    has_fields: bool


def check_new_field(name: str, neighbours: Iterable[Neighbour], line: int | None = None) -> None:
    """Refuse to add a field to a record if its name is that of a neighbour, or is a path that leads into one."""
    key = field_key(name)
    for other, has_fields in neighbours:
        if key == field_key(other) or (has_fields and key.startswith(f"{field_key(other)}.")):
            meant = other or name.rpartition(".")[2]
            cause = f"--set writes only beside the board, so it would add {quote(name)} there, and leave the field "
            cause += f"{quote(meant)} as it is: choose another name, or use the few lines of Python in docs/recipes.md"
            raise OptionError(cause, line=line)
