"""Reads a JSON document: an array of objects or of boards, or one object with a board.

The array may also be in an object, as its only array or the only one with boards. The document is held as Latin-1 text,
because that has the same offsets as the bytes.
"""

import json
import re
from collections.abc import Generator, Iterable, Iterator
from contextlib import suppress
from itertools import accumulate, islice, pairwise, takewhile
from typing import Any, NamedTuple

from ...core.batch import Damaged, Verbatim
from ...errors import BoardError, LimitError, OptionError, UnclearSizeError, quote
from ...files.formats import field_key
from ...files.stream import Stream
from ...parsing.boards import MAX_NESTING, SIZE_FLAG, Form, holds_a_board, parse_board
from ..batches import ParsedRecord
from ..fields import RULE_LIKE, Columns
from ..json_shapes import board_key, holds_bare_boards
from ..options import ReadOptions
from ..syntax.json_values import NESTED, Object, block_decoder, check_nesting, decoder, parse
from ..text.cursor import is_fence
from .blocks import Block
from .json_lines import BY_COLUMNS, JsonParser

MAX_JSON = 256 << 20
LARGE = 1 << 16  # bytes
_SPACE = re.compile(r"[ \t\r\n]*")
# A comma, and the start of an item: its brackets and quote, and an object's first key.
_JOINT = re.compile(r""",\s*(?:\{\s*"\w*|[\[\s]*"?)""")
_BOM = "\ufeff".encode().decode("latin-1")
_ONLY_A_BOARD = Columns(board=0, name=None, claim=None, rules={}, targets={})


class Element(NamedTuple):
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
        self._options, self._source = options, stream.source.name
        self.text = str(memoryview(stream.data)[stream.at :], "latin-1")
        stream.at = len(stream.data)
        self._first_line = self._line = stream.lines + 1
        self._counted = 0  # the offset up to which `_line` has counted
        self.line_end = "\r" if "\n" not in self.text else "\n"
        self.next_item: int | None = None  # the offset of the array's next item, if it has one

    def items(self) -> Iterator[Element]:
        start = self.skip_space(len(_BOM) if self.text.startswith(_BOM) else 0)
        if self.text.startswith("[", start):
            end = yield from self._array(start)
        else:
            array, end = self._only_array(start)
            yield from [self._item(start)] if array is None else self._array(array)
        end = self.skip_space(end)
        if end < len(self.text) and not is_fence(self.text[end:].rstrip()):
            raise self._invalid("Extra data", end)

    def _array(self, start: int) -> Generator[Element, None, int]:
        """Yield the items of an array, and return the offset after it."""
        at = self.skip_space(start + 1)
        if self.text.startswith("]", at):
            return at + 1
        while True:
            item = self._item(at)
            at = self.skip_space(item.end - self._offset)
            is_last = self._expect(",]", at) == "]"
            self.next_item = None if is_last else self.skip_space(at + 1)
            yield item
            if self.next_item is None:
                return at + 1
            at = self.next_item

    def _only_array(self, start: int) -> tuple[int | None, int]:
        """Return the offset of an object's array of rows, and the offset after the object.

        The first is None if the object is itself a row.
        """
        keys: dict[int, str] = {}  # by the offset of each value
        ends: dict[int, int] = {}  # of each value
        at = self.skip_space(start + 1)
        is_over = self.text.startswith("}", at)
        while not is_over:
            self._expect('"', at)
            key, at = self._value(at)
            self._expect(":", at := self.skip_space(at))
            at = self.skip_space(at + 1)
            keys[at], ends[at] = key, self._skip_value(at)
            at = self.skip_space(ends[at])
            is_over = self._expect(",}", at) == "}"
            at = at if is_over else self.skip_space(at + 1)
        is_a_row = field_key(self._field) in map(field_key, keys.values())
        return None if is_a_row else self._choose_array(keys, ends), at + 1

    def _choose_array(self, keys: dict[int, str], ends: dict[int, int]) -> int:
        """Return the offset of the value that holds the rows."""

        def named(offsets: Iterable[int]) -> str:
            return ", ".join(quote(keys[at]) for at in islice(offsets, 20))

        arrays = [at for at in keys if self.text[at] == "["]
        with_field = [at for at in keys if board_key(self._field).search(self.text, at, ends[at])]
        found = [at for at in with_field if re.compile(r"\[\s*\{").match(self.text, at)][:1] or arrays
        if len(found) != 1 or not (len(keys) == 1 or self._holds_the_rows(found[0], keys)):
            cause = f"expected the field {quote(self._field)} (see --column) or one array of objects"
            raise BoardError(f"{cause}; found the fields {named(keys)}; {BY_COLUMNS}", line=self._first_line)
        others = [at for at in keys if at not in found]
        heads = {at: _as_utf8(self.text[at : min(ends[at], at + LARGE)]) for at in others}
        if more := named(at for at in others if at in with_field or holds_bare_boards(heads[at], self._options)):
            cause = f"found boards in {named(found)} and in {more}: join them into one array, or save each as a file"
            raise BoardError(cause, line=self._first_line)
        if skipped := named(at for at in others if at in arrays):
            self._options.note(f"{self._source}: read the array {named(found)}, and skipped {skipped}")
        if rules := named(at for at in keys if field_key(keys[at]) in RULE_LIKE):
            self._options.note(f"{self._source}: found no use for {rules}: give a rule for all boards as a flag")
        return found[0]

    def _holds_the_rows(self, array: int, values: Iterable[int]) -> bool:
        """Whether an array beside other fields holds the rows. If not, it may be just one field of a record."""
        first = self.text[self.skip_space(array + 1)]
        return first == "{" or (first == "]" and not any(map(self._may_hold_a_board, values)))

    def _may_hold_a_board(self, at: int) -> bool:
        if self.text[at] == '"':
            return holds_a_board(self._value(at)[0], self._options.alphabets)
        return self.text[at] == "{"

    def _skip_value(self, at: int) -> int:
        """Return the offset after a value. A large one is not parsed, as that would take thirty times its size."""
        found = re.compile(NESTED, re.DOTALL).match(self.text, at)
        if found and (self.text[at] == "[" or found.end() - at > LARGE):
            return found.end()
        return self._value(at)[1]

    def _item(self, at: int) -> Element:
        line = self.count_lines(at)
        value, end = self._value(at)
        return Element(value, line, self._offset + at, self._offset + end)

    def item_offsets(self, at: int) -> Iterator[int]:
        """Yield the offset of each item from `at` on. That decodes them, so a block does it only to find a line."""
        while True:
            yield at
            comma = self.skip_space(decoder.raw_decode(self.text, at)[1])
            at = self.skip_space(comma + 1)

    def count_lines(self, at: int) -> int:
        """Return the line of an offset, and remember it, so that no line is counted twice."""
        self._line, self._counted = self._line_at(at), at
        return self._line

    def _value(self, at: int) -> tuple[Any, int]:
        try:
            value, end = decoder.raw_decode(self.text, at)
        except json.JSONDecodeError as error:
            raise self._invalid(error.msg, error.pos) from None
        except RecursionError:
            check_nesting(self.text, self._line_at(at), at)
            raise
        text = self.text[at:end]
        if not text.isascii() or text.count("[") + text.count("{") > MAX_NESTING:
            value = parse(_as_utf8(text), self._line_at(at))
        return value, end

    def _expect(self, choices: str, at: int) -> str:
        found = self.text[at : at + 1]
        if not found or found not in choices:
            raise self._invalid(f"Expecting {' or '.join(map(repr, choices))}", at)
        return found

    def skip_space(self, at: int) -> int:
        found = _SPACE.match(self.text, at)
        return found.end() if found else at

    def _line_at(self, at: int) -> int:
        if at < self._counted:
            return self._first_line + self.text.count(self.line_end, 0, at)
        return self._line + self.text.count(self.line_end, self._counted, at)

    def _invalid(self, cause: str, at: int) -> BoardError:
        column = at - self.text.rfind(self.line_end, 0, at)
        return BoardError(f"not valid JSON: {cause}", None, self._line_at(at), column)


class ItemBlock(Block):
    """A block for the items in a document's next `size` bytes, which are decoded at once.

    They are taken to end at the last comma that looks like the one before them. A wrong guess is not valid JSON.
    """

    def __init__(self, document: Document, size: int) -> None:
        text, start = document.text, document.next_item or 0
        joint = _JOINT.match(text, text.rfind(",", 0, start)) if start else None
        self._document, self._start = document, start
        self._end = max(text.rfind(joint[0], start, start + size), start) if joint else start
        super().__init__(_as_utf8(text[start : self._end]))
        self.items: list[Any] = []
        with suppress(ValueError, RecursionError):
            self.items = block_decoder(self.text).decode(f"[{self.text}]")
        counts = (text.count(document.line_end, *span) for span in pairwise(document.item_offsets(start)))
        self.starts = accumulate(counts, initial=document.count_lines(start) if self.items else 0)

    def skip(self, count: int) -> int:
        if count == len(self.items):
            self._document.next_item = self._document.skip_space(self._end + 1)
        else:
            self._document.next_item = next(islice(self._document.item_offsets(self._start), count, None))
        return self._document.next_item - self._start


def _as_utf8(latin1: str) -> str:
    return latin1.encode("latin-1").decode(errors="surrogateescape")


class JsonDocument(JsonParser):
    """Parses the items of a document as records."""

    def __init__(self, stream: Stream, options: ReadOptions) -> None:
        super().__init__(stream, options)
        self._document = Document(stream, options)
        self._items = self._document.items()
        self._holds_objects: bool | None = None  # as its first item shows

    def next_record(self) -> ParsedRecord | Damaged | Verbatim | None:
        item = next(self._items, None)
        if item is None:
            return self.rest()
        if self._holds_objects is None:
            self._holds_objects = not isinstance(item.value, str | list)
            if not self._holds_objects and self._is_a_row(item):
                rows = [item.value, *(each.value for each in self._items)]
                return self.entry(rows, (), _ONLY_A_BOARD, item.line, None)
        if self._holds_objects or isinstance(item.value, Object):
            return self.record(*item)
        return self.entry(item.value, (), _ONLY_A_BOARD, item.line, None)

    def split_block(self, size: int) -> Block:
        block = ItemBlock(self._document, size)
        if self._holds_objects:
            return self.fill_block(block, block.items, block.text)
        self.may_pack_integers = False  # Only an object's field can hold a packed board.
        block.boards = list(takewhile(lambda item: type(item) is not tuple, block.items))  # A tuple is an object.
        block.meets_parser = len(block.boards) < len(block.items)
        return block

    def _is_a_row(self, item: Element) -> bool:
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
