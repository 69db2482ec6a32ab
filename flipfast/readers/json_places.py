"""Finds where a JSON document's boards are.

A place is a path of keys from the top, such as `.worlds.levels.board`. Arrays on the way are passed through. A record
is an object whose board's field holds a board. It shows a place, and so does an array of bare boards. The search
decodes next to nothing: the first record of an array settles it, and a value that cannot hold a board is skipped.
"""

import json
import re
from collections.abc import Iterable
from itertools import islice
from typing import NamedTuple

from ..errors import BoardError, quote
from ..files.formats import field_key
from .json_boards import (
    MAX_ITEMS,
    holds_groups,
    holds_whole_boards,
    is_a_board,
    is_number,
    looks_like_cells,
    may_hold_flat_boards,
)
from .options import RULES, ReadOptions
from .syntax.json_text import Field, JsonText
from .syntax.json_values import BY_COLUMNS

PANDAS_PATHS = (".0", ".data")  # where a table has its first board if it was saved by its index, or split
MAX_LISTED = 20  # places or fields in a message
MAX_VALIDATED = 1 << 16  # bytes of an object that is skipped
_LIST_OF_ROWS = re.compile(r'\[\s*["\[]')
_ROW_WITH_A_SLASH = re.compile(r'\[\s*"[^"/|]*[/|]"')  # In the board's field, it is a row and not a whole board.


class Place(NamedTuple):
    """`holder` is the path of the records, or of the arrays of bare boards. `field` is None for bare boards.

    A place `needs_a_path` if it may hold just a part of some record, such as its solutions or its parent. It `is_lone`
    if each record is the value of a key, and not an item of an array.
    """

    holder: str
    field: str | None
    needs_a_path: bool = False
    is_lone: bool = False

    @property
    def path(self) -> str:
        return self.holder if self.field is None else path_to(self.holder, self.field)


class Way(NamedTuple):
    """How the search has come to a value."""

    path: str = ""
    is_item: bool = False  # of an array
    passed_other_keys: bool = False
    passed_the_field: bool = False  # whether an object above it has the board's field, with no array between them


def path_to(path: str, key: str) -> str:
    return f"{path}.{key.strip()}"


def leads_to(path: str, goal: str) -> bool:
    """Whether `goal` is this path, or lies below it. A path is never split, since a key may have a dot in it."""
    return f"{goal}.".casefold().startswith(f"{path}.".casefold())


class Search:
    """Searches a document for places. If --column is a path, it looks only along that."""

    def __init__(self, document: JsonText, options: ReadOptions) -> None:
        self._document, self._options, self._path = document, options, options.json_path
        self._key, self._key_in_text = field_key(options.last_key), _key_pattern(options.last_key)
        # `check` reads a table of answers as if they were its boards. They may have any form, but are never bare.
        self._seeks_answers = bool(options.column) and options.column == options.answer_column
        self._found: dict[str, Place] = {}  # Both dicts have the paths in lower case for their keys.
        self._without_board: dict[str, Place] = {}  # where the board's field holds something else
        self._is_a_level = False  # whether the whole document is a record, with a board that is not a number
        if document.text[document.start] == "[":
            self._search_array(document.start, len(document.text), Way())
        else:
            self._search_object(document.start, Way())

    def places(self) -> list[Place]:
        """List the places with boards. If none has a valid board, list those at which the board's field stands."""
        places = list(self._found.values())
        if self._is_a_level:
            return [place for place in places if not place.needs_a_path]
        # A damaged record has been searched like any other object. What it holds is no place, if its fellows are.
        for record in [self._found[path] for path in self._without_board if path in self._found]:
            places = [place for place in places if place is record or not leads_to(record.holder, place.holder)]
        return places or list(self._without_board.values())

    def only_place(self) -> Place:
        """Return the place to read, or raise an error that says how to choose one."""
        places, line = self.places(), self._document.line_at(self._document.start)
        flag, boards = ("--answer-column", "answers") if self._seeks_answers else ("--column", "boards")
        if not places and self._path:
            raise BoardError(f"found nothing at the path {quote(self._path, 200)} ({flag})", line=line)
        if not places:
            return self._only_array(line)
        if self._path or (len(places) == 1 and not places[0].needs_a_path):
            return places[0]
        paths = _listed(place.path for place in places)
        if len(places) == 1:
            cause = f"the only valid {boards} are at {paths}, and may be just a part of a record: if they are meant, "
            cause += f"give {flag} {paths}; if not, name their field with {flag}"
        else:
            found = boards if self._found else "the board's field, but no valid board,"
            cause = f"found {found} at several places, {paths}: choose one with {flag}"
        raise BoardError(cause, line=line).suggest(BY_COLUMNS if places[0].holder in PANDAS_PATHS else "")

    def _search(self, start: int, end: int, way: Way) -> bool:
        """Search any value. Return whether it is a record."""
        text = self._document.text
        if text[start] == "[":
            self._search_array(start, end, way)
        elif text[start] == "{":
            if self._key_in_text.search(text, start, end) or _LIST_OF_ROWS.search(text, start, end):
                return self._search_object(start, way)
            if end - start <= MAX_VALIDATED:  # A typo in it might hide the key.
                self._document.value(start)
        return False

    def _search_array(self, start: int, end: int, way: Way) -> None:
        document, may_be_the_place = self._document, not self._path or leads_to(self._path, way.path)
        if may_be_the_place and holds_whole_boards(document, start, self._options):
            self._add_bare_boards(way)
            return
        has_the_key = self._key_in_text.search(document.text, start, end)
        if has_the_key or _LIST_OF_ROWS.search(document.text, start + 1, end):
            # With no key to look for, the first items have to show any boards. So a wrong --column is refused quickly.
            for item in islice(document.items(start), None if has_the_key else MAX_ITEMS):
                if self._search(*item, way._replace(is_item=True, passed_the_field=False)):
                    break

    def _search_object(self, start: int, way: Way) -> bool:
        document, fields = self._document, self._document.object_at(start).fields
        own = [field for field in fields if self._is_the_field(way.path, field.key)]
        is_record = any(map(self._holds_one_board, own))
        if own:
            place = Place(way.path, own[0].key, needs_a_path=way.passed_the_field, is_lone=not way.is_item)
            (self._found if is_record else self._without_board).setdefault(place.path.casefold(), place)
        if is_record:
            # The whole document may be a pack, so it is searched on. So is a world, which may have a par of its own.
            if self._path or not (start == document.start or self._seeks_answers):
                return True
            self._is_a_level = start == document.start and not is_number(document, own[0])
        below = Way("", False, way.passed_other_keys or len(fields) > 1, way.passed_the_field or bool(own))
        for field in fields:
            inner = below._replace(path=path_to(way.path, field.key))
            if (is_record and field in own) or (self._path and not leads_to(inner.path, self._path)):
                continue
            if self._may_be_bare_boards(field, inner.path):
                self._add_bare_boards(inner)
            self._search(field.start, field.end, inner)
        return is_record

    def _add_bare_boards(self, way: Way) -> None:
        if self._seeks_answers:
            return
        may_be_a_part = way.passed_other_keys or way.passed_the_field or way.is_item
        needs_a_path = may_be_a_part and bool(way.path) and not self._is_plural(way.path)
        self._found.setdefault(way.path.casefold(), Place(way.path, None, needs_a_path))

    def _is_the_field(self, path: str, key: str) -> bool:
        return path_to(path, key).casefold() == self._path.casefold() if self._path else field_key(key) == self._key

    def _is_plural(self, path: str) -> bool:
        return not self._path and path.casefold().endswith((f".{self._key}s", f".{self._key}es"))

    def _may_be_bare_boards(self, field: Field, path: str) -> bool:
        """Whether an array may hold boards that are not whole as they stand: flat ones, or damaged ones."""
        document, options = self._document, self._options
        if self._path or field_key(field.key) in RULES or not _LIST_OF_ROWS.match(document.text, field.start):
            return False
        if self._is_plural(path):
            return looks_like_cells(document, field, options)
        return may_hold_flat_boards(document, field.start, options)

    def _holds_one_board(self, field: Field) -> bool:
        document, options = self._document, self._options
        if self._seeks_answers:
            return document.text[field.start] != "{"
        is_list = document.text[field.start] == "[" and not _ROW_WITH_A_SLASH.match(document.text, field.start)
        if is_list and holds_whole_boards(document, field.start, options):
            return False
        if is_list and holds_groups(document, field.start, options):
            return False
        return is_a_board(document, field, options)

    def _only_array(self, line: int) -> Place:
        """Find the array of a document that shows no place. It may be empty, or damaged, or lack the board's field."""
        document, key = self._document, self._options.board_field
        if document.text[document.start] == "[":
            return Place("", None if document.first_inside(document.start) in '["' else key)
        fields = document.object_at(document.start).fields
        arrays = [field for field in fields if document.text[field.start] == "["]
        first = document.first_inside(arrays[0].start) if len(arrays) == 1 else ""
        # Beside other fields, an array may be just one field of a record.
        is_an_empty_pack = first == "]" and not any(map(self._may_hold_cells, fields))
        if first == "{" or is_an_empty_pack or (first and len(fields) == 1):
            return Place(path_to("", arrays[0].key), None if first in '["' else key)
        cause = f"expected the field {quote(key)} (see --column) or one array of objects"
        raise BoardError(f"{cause}; found the fields {_listed(each.key for each in fields)}; {BY_COLUMNS}", line=line)

    def _may_hold_cells(self, field: Field) -> bool:
        first = self._document.text[field.start]
        return first == "{" or (first == '"' and is_a_board(self._document, field, self._options))


def _key_pattern(name: str) -> re.Pattern[str]:
    """Make a pattern for a key or its plural. Without the opening quote it finds more, which only costs time."""
    if not name.isascii():  # Such letters have many spellings in JSON, so any key is taken to match.
        return re.compile(r'"\s*:')
    spelling = re.escape(json.dumps(field_key(name))[1:-1])
    return re.compile(rf'(?i){spelling}(?:e?s)?\s*"\s*:')


def _listed(names: Iterable[str]) -> str:
    return ", ".join(quote(name, 200) for name in islice(names, MAX_LISTED))
