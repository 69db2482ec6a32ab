"""Reads a JSON document: an array of objects or of boards, or one object with a board.

The array may also be the only array in an object. The document is parsed an item at a time, from Latin-1 text, because
that has the same offsets as the bytes.
"""

import json
import re
from collections.abc import Generator, Iterator
from typing import Any, NamedTuple

from ...core.batch import Damaged, Verbatim
from ...errors import BoardError, LimitError, OptionError, UnclearSizeError, quote
from ...files.formats import field_key
from ...files.stream import Stream
from ...parsing.boards import MAX_NESTING, SIZE_FLAG, Form, parse_board
from ..options import ReadOptions
from ..records import ParsedRecord
from ..syntax.csv_rows import holds_a_board
from ..syntax.json_values import NESTED, Object, check_nesting, decoder, parse
from .fields import RULE_LIKE, Columns
from .json_lines import BY_COLUMNS, JsonParser

MAX_JSON = 256 << 20
LARGE = 1 << 16  # bytes
_SPACE = re.compile(r"[ \t\r\n]*")
_BOM = "\ufeff".encode().decode("latin-1")
_ONLY_A_BOARD = Columns(board=0, name=None, claim=None, rules={}, targets={})


class Item(NamedTuple):
    """One value of the array, with its line and its offsets in the input."""

    value: Any
    line: int
    start: int
    end: int


class Document:
    """Holds the rest of a stream, and yields its items in order."""

    def __init__(self, stream: Stream, options: ReadOptions) -> None:
        stream.fill(MAX_JSON + 1 - stream.unread())
        if stream.unread() > MAX_JSON:
            cause = f"a JSON array is read whole, up to {MAX_JSON >> 20} MiB: use JSON Lines"
            raise LimitError(cause, line=stream.lines + 1)
        stream.skip_half_crlf()
        self._offset, self._field = stream.offset, options.board_field
        self._alphabets = options.alphabets
        self._note, self._source = options.note, stream.source.name
        self._text = str(memoryview(stream.data)[stream.at :], "latin-1")
        stream.at = len(stream.data)
        self._first_line = self._line = stream.lines + 1
        self._counted = 0  # the offset up to which `_line` has counted
        self._line_end = "\r" if "\n" not in self._text else "\n"

    def items(self) -> Iterator[Item]:
        start = self._skip_space(len(_BOM) if self._text.startswith(_BOM) else 0)
        if self._text.startswith("[", start):
            end = yield from self._array(start)
        else:
            array, end = self._only_array(start)
            yield from [self._item(start)] if array is None else self._array(array)
        if self._skip_space(end) < len(self._text):
            raise self._invalid("Extra data", self._skip_space(end))

    def _array(self, start: int) -> Generator[Item, None, int]:
        """Yield the items of an array, and return the offset after it."""
        at = self._skip_space(start + 1)
        if self._text.startswith("]", at):
            return at + 1
        while True:
            item = self._item(at)
            at = self._skip_space(item.end - self._offset)
            is_last = self._expect(",]", at) == "]"
            yield item
            if is_last:
                return at + 1
            at = self._skip_space(at + 1)

    def _only_array(self, start: int) -> tuple[int | None, int]:
        """Return the offset of an object's array of rows, and the offset after the object.

        The first is None if the object is itself a row.
        """
        keys = []
        arrays: list[int] = []  # the offsets of the values that are arrays, and of the other values
        others: list[int] = []
        at = self._skip_space(start + 1)
        is_over = self._text.startswith("}", at)
        while not is_over:
            self._expect('"', at)
            key, at = self._value(at)
            keys.append(key)
            self._expect(":", at := self._skip_space(at))
            at = self._skip_space(at + 1)
            (arrays if self._text.startswith("[", at) else others).append(at)
            at = self._skip_space(self._skip_value(at))
            is_over = self._expect(",}", at) == "}"
            at = at if is_over else self._skip_space(at + 1)
        if field_key(self._field) in map(field_key, keys):
            return None, at + 1
        if len(arrays) == 1 and (len(keys) == 1 or self._holds_the_rows(arrays[0], others)):
            if rules := [quote(key) for key in keys if field_key(key) in RULE_LIKE]:
                self._note(f"{self._source}: found no use for {', '.join(rules)}: give a rule for all boards as a flag")
            return arrays[0], at + 1
        cause = f"expected the field {quote(self._field)} (see --column) or one array of objects"
        found = ", ".join(map(quote, keys[:20]))
        raise BoardError(f"{cause}; found the fields {found}; {BY_COLUMNS}", line=self._first_line)

    def _holds_the_rows(self, array: int, others: list[int]) -> bool:
        """Whether an array beside other fields holds the rows. If not, it may be just one field of a record."""
        first = self._text[self._skip_space(array + 1)]
        return first == "{" or (first == "]" and not any(map(self._may_hold_a_board, others)))

    def _may_hold_a_board(self, at: int) -> bool:
        return self._text[at] == "{" or (self._text[at] == '"' and holds_a_board(self._value(at)[0], self._alphabets))

    def _skip_value(self, at: int) -> int:
        """Return the offset after a value. A large one is not parsed, as that would take thirty times its size."""
        found = re.compile(NESTED, re.DOTALL).match(self._text, at)
        if found and (self._text[at] == "[" or found.end() - at > LARGE):
            return found.end()
        return self._value(at)[1]

    def _item(self, at: int) -> Item:
        self._line += self._text.count(self._line_end, self._counted, at)
        self._counted = at
        value, end = self._value(at)
        return Item(value, self._line, self._offset + at, self._offset + end)

    def _value(self, at: int) -> tuple[Any, int]:
        try:
            value, end = decoder.raw_decode(self._text, at)
        except json.JSONDecodeError as error:
            raise self._invalid(error.msg, error.pos) from None
        except RecursionError:
            check_nesting(self._text, self._line_at(at), at)
            raise
        text = self._text[at:end]
        if not text.isascii() or text.count("[") + text.count("{") > MAX_NESTING:
            value = parse(text.encode("latin-1").decode("utf-8", "surrogateescape"), self._line_at(at))
        return value, end

    def _expect(self, choices: str, at: int) -> str:
        found = self._text[at : at + 1]
        if not found or found not in choices:
            raise self._invalid(f"Expecting {' or '.join(map(repr, choices))}", at)
        return found

    def _skip_space(self, at: int) -> int:
        found = _SPACE.match(self._text, at)
        return found.end() if found else at

    def _line_at(self, at: int) -> int:
        if at < self._counted:
            return self._first_line + self._text.count(self._line_end, 0, at)
        return self._line + self._text.count(self._line_end, self._counted, at)

    def _invalid(self, cause: str, at: int) -> BoardError:
        column = at - self._text.rfind(self._line_end, 0, at)
        return BoardError(f"not valid JSON: {cause}", None, self._line_at(at), column)


class JsonDocument(JsonParser):
    """Parses the items of a document as records."""

    def __init__(self, stream: Stream, options: ReadOptions) -> None:
        super().__init__(stream, options)
        self._items = Document(stream, options).items()
        self._holds_objects: bool | None = None  # as its first item shows

    def next_record(self) -> ParsedRecord | Damaged | Verbatim | None:
        item = next(self._items, None)
        if item is None:
            return self.rest()
        if self._holds_objects is None:
            self._holds_objects = not isinstance(item.value, str | list)
            if not self._holds_objects and self._is_a_row(item):
                rows = [item.value, *(each.value for each in self._items)]
                return self.entry([rows], _ONLY_A_BOARD, item.line, None)
        if self._holds_objects or isinstance(item.value, Object):
            return self.record(*item)
        return self.entry([item.value], _ONLY_A_BOARD, item.line, None)

    def _is_a_row(self, item: Item) -> bool:
        """Whether the first item is a row of the only board, and not a whole board."""
        if self.options.needs_a_table:
            cause = f"found an array of boards, but no table with the field {quote(self.options.board_field)}"
            raise OptionError(cause, line=item.line)
        try:
            parsed = parse_board(item.value, self.options.alphabets, flat_lists=True)
        except BoardError:  # it is reported as any other
            return False
        if parsed.form is not Form.FLAT:
            return False
        if not (size := self.options.game.size):
            cause = f"the items of this array could be flat boards or the rows of one board: {SIZE_FLAG}"
            raise UnclearSizeError(cause, line=item.line)
        return parsed.cells == size[1] and not parsed.fills(size)
