"""Reads a JSON object as a row of a table, in JSON Lines and in a document."""

import json
from collections.abc import Sequence
from typing import Any

from ...core.batch import Damaged
from ...core.texts import Slot
from ...errors import BoardError, listed, quote
from ...files.formats import field_key
from ...files.stream import Stream
from ..batches import ParsedRecord
from ..fields import FIRST_NUMBERS, Columns, Neighbour, Packed, check_new_field
from ..options import ReadOptions
from ..rules.nearest import RuleField
from ..tables.blocks import Block, BlockParser
from ..tables.rows import Edit, name_text
from .values import BY_COLUMNS, LongInteger, Number, Object, is_shallow, members_of, pandas_hint

MAX_KEY_LISTS = 1024  # whose columns are remembered


class JsonParser(BlockParser):
    """Turns JSON objects into records."""

    other_item_hint = ""  # for an item that is no object, or that lacks the board's field
    holders: Sequence[str] = ()  # the keys that lead to the records
    wrappers: Sequence[Neighbour] = ()  # the fields of the objects that wrap the current record

    def __init__(self, stream: Stream, options: ReadOptions) -> None:
        super().__init__(stream, options)
        self._known_keys: dict[tuple[str, ...], Columns] = {}
        self._rule_keys: dict[str, RuleField] = {}  # each key that is named like a rule, as it is spelled
        # The slots for each field of --set, if it is new and if it is there already.
        self._slots = {
            field: (Slot(f", {json.dumps(field)}: ", answer), Slot("", answer))
            for field, answer in options.set_fields.items()
        }
        self.board_key = options.json_field
        self.columns: Columns  # of the last object

    def state(self) -> object:
        return self.fields.known

    @staticmethod
    def name_of(value: Any) -> str:
        """Convert a value to a name. One that is not a string keeps its JSON spelling."""
        if isinstance(value, Number):
            return value.spelling
        return json.dumps(value) if isinstance(value, bool) else name_text(value)

    def record(self, item: Any, line: int, start: int, end: int) -> ParsedRecord | Damaged:
        """Turn an item into a record. `start` and `end` are its offsets in the input."""
        try:
            item = as_object(item, line)
            self.columns = self._known_keys.get(item.keys) or self._columns_of(item.keys)
            board = self._packed_if_number(item.values[self.columns.board])
            if isinstance(board, Object):
                raise object_error(board)
            if self.columns.name is not None and _are_columns(item.values[self.columns.name], board):
                raise BoardError(f"found a list of names beside a list of boards: {BY_COLUMNS}")
        except BoardError as error:
            return self.damaged(error.suggest(self._hint_for(item.keys if isinstance(item, Object) else ())), line)
        row = None
        if self.options.set_fields:
            self._check_new_fields(item, line)
            raw = self.stream.data[start - self.stream.start : end - self.stream.start]
            row = self.cut(start, end, self.edits(raw))
        return self.entry(board, item.values, self.columns, line, row)

    def _check_new_fields(self, item: Object, line: int) -> None:
        for name, at in self.columns.targets.items():
            if at is None and "." in name:  # A path from the top starts with an empty key.
                holders = ["", *self.holders, *(key for key, value in item.items() if _has_fields(value))]
                check_new_field(name, [Neighbour(key, has_fields=True) for key in holders], line)
            if at is None and self.wrappers:
                check_new_field(name, self.wrappers, line)

    def fill_block(self, block: Block, items: list[Any], text: str) -> Block:
        """Add the objects that were decoded from `text`, up to one that needs a closer look."""
        if not is_shallow(text):
            block.meets_parser = True
            return block
        for item in items:
            keys = tuple(dict(item)) if type(item) is tuple else ()
            try:
                columns = self._known_keys.get(keys) or self._columns_of(keys)
            except BoardError:  # New keys may need an error, which only the parser gives.
                break
            if len(keys) < len(item):  # A key may be repeated.
                break
            board, name = item[columns.board][1], "" if columns.name is None else item[columns.name][1]
            if type(board) is tuple or (type(name) is not str and isinstance(name, (float, list, tuple))):
                break
            if columns.claim is not None:
                if not isinstance(claim := item[columns.claim][1], str) and "(" in repr(claim):  # It holds an object.
                    break
                block.claims.append(claim)
            block.boards.append(board)
            block.names.append(name)
        if self._rule_keys:
            rows = list(map(dict, items[: len(block.boards)]))
            block.rule_like = [(field, [row.get(key) for row in rows]) for key, field in self._rule_keys.items()]
        block.meets_parser |= len(block.boards) < len(items)
        return block

    def _packed_if_number(self, value: Any) -> Any:
        """Mark a number in an object's field as a packed board."""
        number = value.value() if isinstance(value, LongInteger) else value
        if not isinstance(number, int | float) or isinstance(number, bool):
            return value
        if len(self.fields.first_numbers) < FIRST_NUMBERS:
            self.fields.first_numbers.append(number)
        else:
            self.may_pack_integers = True
        return Packed(number)

    def edits(self, raw: bytes) -> list[Edit]:
        """List the edits for --set to an object's bytes, in their order. A new member is added after the last."""
        replaced, added, members = [], [], None
        for field, at in self.columns.targets.items():
            new, old = self._slots[field]
            if at is None:
                end = len(raw.rstrip().removesuffix(b"}").rstrip())
                added.append(Edit(end, end, new))
            else:
                members = members or members_of(raw)
                replaced.append(Edit(*members[at], old))
        return sorted(replaced) + added

    def _columns_of(self, keys: tuple[str, ...]) -> Columns:
        if len(self._known_keys) >= MAX_KEY_LISTS:
            self._known_keys.clear()
        try:
            columns = self._known_keys[keys] = self.fields.columns(keys, self.board_key)
        except BoardError as error:
            raise error.suggest(self._hint_for(keys) or pandas_hint(keys), is_more_likely=True) from None
        self._rule_keys |= {keys[at]: field for at, field in columns.rules}
        return columns

    def _hint_for(self, keys: tuple[str, ...]) -> str:
        return "" if field_key(self.board_key) in map(field_key, keys) else self.other_item_hint


def as_object(item: Any, line: int) -> Object:
    if not isinstance(item, Object):
        raise BoardError(f"expected a JSON object, found {quote(item)}", line=line)
    return item


def object_error(value: Object) -> BoardError:
    """Make the error for an object that stands where a board should."""
    error = BoardError(f"the board's field holds an object, with the fields {listed(value.keys)}")
    by_path = "in a JSON document, give --column a path that ends in one of them, or in * for all"
    return error.suggest(pandas_hint(value.keys) or by_path)


def _has_fields(value: Any) -> bool:
    """Whether a path could go on below a value. It passes through arrays."""
    return any(map(_has_fields, value)) if isinstance(value, list) else isinstance(value, Object)


def _are_columns(names: Any, boards: Any) -> bool:
    return isinstance(names, list) and isinstance(boards, list) and len(names) == len(boards)
