"""Finds where a JSON document's boards are.

A place is a path of keys from the top, such as `.worlds.levels.board`. Arrays on the way are passed through. A record
is an object whose board's field holds a board. It shows a place, and so does an array of bare boards. The search
decodes next to nothing: the first record of an array settles it, and a value that cannot hold a board is skipped.
"""

import re
from collections.abc import Iterator
from itertools import filterfalse, islice
from typing import NamedTuple

from ...errors import MAX_LISTED, BoardError, listed, quote
from ...files.formats import field_key
from ..options import RULES, ReadOptions
from ..rules.columns import size_around
from ..rules.nearest import Stated
from .boards import (
    MAX_ITEMS,
    holds_boards,
    holds_many_boards,
    holds_whole_boards,
    is_a_board,
    is_number,
    looks_like_cells,
    may_hold_flat_boards,
)
from .paths import STAR, Keys, key_pattern, leads_to, path_of, rules_beside, steps_from
from .text import Field, JsonText
from .values import pandas_hint

MAX_VALIDATED = 1 << 16  # bytes of an object that is skipped
THROUGH_ARRAYS = "a path passes through arrays with no star or index, and * stands only for the keys of an object"
_LIST_OF_ROWS = re.compile(r'\[\s*["\[]')


class Place(NamedTuple):
    """`keys` lead to the records, or to the arrays of bare boards. `field` is None for bare boards.

    A place `needs_a_path` if it may hold just a part of some record, such as its solutions or its parent. If each
    record is wrapped in an item of an array, or in a value under a star, then `rows` is the path of those.
    """

    keys: Keys
    field: str | None
    needs_a_path: bool = False
    rows: str | None = None

    @property
    def holder(self) -> str:
        return path_of(self.keys)

    @property
    def all_keys(self) -> Keys:
        return self.keys if self.field is None else (*self.keys, self.field.strip())

    @property
    def path(self) -> str:
        return path_of(self.all_keys)

    def lacking_error(self, hint: str = "") -> BoardError:
        return BoardError(f"this row has nothing at {quote(self.path, 200)}").suggest(hint)


class Way(NamedTuple):
    """How the search has come to a value."""

    keys: Keys = ()
    is_item: bool = False  # of an array
    rows: str | None = None  # the path of the last array or star on the way
    passed_other_keys: bool = False
    passed_the_field: bool = False  # whether an object above it has the board's field, with no array between them
    outer: Stated = ()  # the rules around it, under --rule-column


class Search:
    """Searches a document for places. If --column is a path, it looks only along that."""

    flag, sought = "--column", "boards"  # for messages
    searches_records = False  # What a record holds, such as its solutions, is no further place.

    def __init__(self, document: JsonText, options: ReadOptions) -> None:
        self._document, self._options, self._path = document, options, options.json_path
        self._key, self._key_in_text = field_key(options.last_key), key_pattern(options.last_key)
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
        records = {self._found[path].holder.casefold(): path for path in self._without_board if path in self._found}

        def is_inside_a_record(place: Place) -> bool:
            above = [path_of(place.keys[:count]).casefold() for count in range(len(place.keys) + 1)]
            return any(records[path] != place.path.casefold() for path in above if path in records)

        return list(filterfalse(is_inside_a_record, places)) or list(self._without_board.values())

    def only_place(self) -> Place:
        """Return the place to read, or raise an error that says how to choose one."""
        places, line = self.places(), self._document.line_at(self._document.start)
        flag, boards = self.flag, self.sought
        if not places and self._path:
            error = BoardError(f"found nothing at the path {quote(self._path, 200)} ({flag})", line=line)
            raise error.suggest(THROUGH_ARRAYS if re.search(r"[*\[]|\.[0-9]", self._path) else "")
        if not places:
            return self._only_array(line)
        if self._path or (len(places) == 1 and not places[0].needs_a_path):
            return places[0]
        paths = listed(place.path for place in places)
        if len(places) == 1:
            cause = f"the only valid {boards} are at {paths}, and may be just a part of a record: if they are meant, "
            cause += f"give {flag} {paths}; if not, name their field with {flag}"
        else:
            found = boards if self._found else "the board's field, but no valid board,"
            cause = f"found {found} at several places, {paths}: choose one with {flag}"
            if starred := _path_with_a_star(places):
                cause += f", or take them all with {flag} {quote(starred, 200)}"
        raise BoardError(cause, line=line).suggest(pandas_hint(self._top_keys()))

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
        document, options, path = self._document, self._options, path_of(way.keys)
        may_be_the_place = not self._path or leads_to(self._path, path)
        if may_be_the_place and holds_whole_boards(document, start, options, size_around(options, way.outer)):
            self._add_bare_boards(way)
            return
        has_the_key = self._key_in_text.search(document.text, start, end)
        if has_the_key or _LIST_OF_ROWS.search(document.text, start + 1, end):
            inside = way._replace(is_item=True, rows=path, passed_the_field=False)
            # With no key to look for, the first items have to show any boards. So a wrong --column is refused quickly.
            for item in islice(document.items(start), None if has_the_key else MAX_ITEMS):
                if self._search(*item, inside):
                    break

    def _search_object(self, start: int, way: Way) -> bool:
        document, options, path = self._document, self._options, path_of(way.keys)
        fields, steps = document.object_at(start).fields, steps_from(document, start, path, self._path, options)
        own = [step for step in steps if self._is_the_field(path, step.key)]
        if own and own[0].key == STAR and self._path:
            self._add_bare_boards(way._replace(keys=(*way.keys, STAR)))
            return True
        outer = [*rules_beside(document, start, path, own, options), *way.outer] if options.rule_columns else ()
        is_record = any(self._makes_a_record(step.field, outer) for step in own)
        if own:
            place = Place(way.keys, own[0].field.key, way.passed_the_field, None if way.is_item else way.rows)
            (self._found if is_record else self._without_board).setdefault(place.path.casefold(), place)
        if is_record:
            # The whole document may be a pack, so it is searched on.
            if self._path or not (start == document.start or self.searches_records):
                return True
            self._is_a_level = start == document.start and not is_number(document, own[0].field)
        passed_other_keys = way.passed_other_keys or len(fields) > 1
        passed_the_field = way.passed_the_field or bool(own)
        for step in steps:
            if is_record and step in own:
                continue
            keys = *way.keys, step.key
            rows = path_of(keys) if step.key == STAR and self._path else way.rows
            inner = Way(keys, False, rows, passed_other_keys, passed_the_field, outer)
            if self._may_be_bare_boards(step.field, inner):
                self._add_bare_boards(inner)
            self._search(step.field.start, step.field.end, inner)
            if self._path and self._found:  # A path has only one place.
                break
        return is_record

    def _add_bare_boards(self, way: Way) -> None:
        may_be_a_part = way.passed_other_keys or way.passed_the_field or way.is_item
        needs_a_path = may_be_a_part and bool(way.keys) and not is_plural_of(self._key, way.keys[-1])
        self._found.setdefault(path_of(way.keys).casefold(), Place(way.keys, None, needs_a_path))

    def _is_the_field(self, path: str, key: str) -> bool:
        return leads_to(self._path, f"{path}.{key}") if self._path else field_key(key) == self._key

    def _may_be_bare_boards(self, field: Field, way: Way) -> bool:
        """Whether an array may hold boards that are not whole as they stand: flat ones, or damaged ones."""
        document, options = self._document, self._options
        if self._path or field_key(field.key) in RULES or not _LIST_OF_ROWS.match(document.text, field.start):
            return False
        if is_plural_of(self._key, field.key):
            return looks_like_cells(document, field, options)
        return may_hold_flat_boards(document, field.start, options, size_around(options, way.outer))

    def _makes_a_record(self, field: Field, outer: Stated) -> bool:
        document, options = self._document, self._options
        if holds_many_boards(document, field.start, options, size_around(options, outer)):
            return False
        return is_a_board(document, field, options)

    def _only_array(self, line: int) -> Place:
        """Find the array of a document that shows no place. It may be empty, or damaged, or lack the board's field."""
        document, key = self._document, self._options.board_field
        if document.text[document.start] == "[":
            return Place((), None if document.first_inside(document.start) in '["' else key)
        fields = document.object_at(document.start).fields
        arrays = [field for field in fields if document.text[field.start] == "["]
        first = document.first_inside(arrays[0].start) if len(arrays) == 1 else ""
        # Beside other fields, an array may be just one field of a record.
        is_an_empty_pack = first == "]" and not any(map(self._may_hold_cells, fields))
        if first == "{" or is_an_empty_pack or (first and len(fields) == 1):
            return Place((arrays[0].key.strip(),), None if first in '["' else key)
        cause = f"expected the field {quote(key)} (see {self.flag}) or one array of objects"
        inner_keys = dict.fromkeys(islice(self._inner_keys(fields), MAX_ITEMS))
        inside = f", and inside them {listed(inner_keys)}" if inner_keys else ""
        error = BoardError(f"{cause}; found the fields {listed(self._top_keys())}{inside}", line=line)
        raise error.suggest(pandas_hint(self._top_keys())).suggest(self._hint_for_keyed_boards(fields))

    def _hint_for_keyed_boards(self, fields: list[Field]) -> str:
        document, options = self._document, self._options
        boards = sum(holds_boards(document, field, options) for field in fields[:MAX_LISTED])
        return f"if each holds a board, give --column '.{STAR}'" if boards > 1 and options.reads_boards else ""

    def _top_keys(self) -> list[str]:
        document = self._document
        is_an_object = document.text[document.start] == "{"
        return [field.key for field in document.object_at(document.start).fields] if is_an_object else []

    def _inner_keys(self, fields: list[Field]) -> Iterator[str]:
        """Yield the innermost keys below some fields. In a pack that is keyed by id, one of them holds the boards."""
        document = self._document
        for field in fields:
            if document.has_fields(field.start):
                inner = document.object_at(document.text.index("{", field.start)).fields
                yield from (each.key for each in inner if not document.has_fields(each.start))
                yield from self._inner_keys(inner)

    def _may_hold_cells(self, field: Field) -> bool:
        first = self._document.text[field.start]
        return first == "{" or (first == '"' and is_a_board(self._document, field, self._options))


class AnswerSearch(Search):
    """Searches for the field of a table of answers. An answer may be any value but an object, and is never bare."""

    flag, sought = "--answer-column", "answers"
    searches_records = True  # A world may have a par of its own, above those of its levels.

    def _makes_a_record(self, field: Field, outer: Stated) -> bool:
        return self._document.text[field.start] != "{"

    def _add_bare_boards(self, way: Way) -> None:
        pass


def search(document: JsonText, options: ReadOptions) -> Search:
    return Search(document, options) if options.reads_boards else AnswerSearch(document, options)


def is_plural_of(name: str, key: str) -> bool:
    return field_key(key) in (f"{name}s", f"{name}es")


def _path_with_a_star(places: list[Place]) -> str:
    """Return one path for all the places if they differ in one key only, and otherwise nothing."""
    first = places[0].all_keys
    if any(len(place.all_keys) != len(first) or (place.field is None) != (places[0].field is None) for place in places):
        return ""
    choices = [{key.casefold() for key in keys} for keys in zip(*(place.all_keys for place in places), strict=True)]
    keys = tuple([key if len(each) == 1 else STAR for key, each in zip(first, choices, strict=True)])
    return path_of(keys) if keys.count(STAR) == 1 else ""
