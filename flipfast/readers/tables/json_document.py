"""Reads a JSON document: everything that stands at the place of its boards, in the order of the file."""

import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import takewhile
from typing import Any, NamedTuple

from ...core.batch import Damaged, Verbatim
from ...errors import BoardError, LimitError, OptionError, UnclearSizeError, quote
from ...files.formats import field_key
from ...files.stream import Stream
from ...parsing.boards import SIZE_FLAG, Form, parse_board
from ..batches import ParsedRecord
from ..fields import Columns
from ..json_boards import holds_groups, holds_many_boards
from ..json_paths import STAR, has_a_star, leads_to, rules_beside, steps_from
from ..json_places import Search, is_plural_of
from ..options import ReadOptions
from ..stated_rules import Stated, size_around
from ..syntax.json_text import JsonText, as_utf8
from ..syntax.json_values import Object, block_decoder, decoder
from ..text.cursor import is_fence
from .blocks import Block
from .json_lines import JsonParser, object_error

MAX_JSON = 256 << 20
UNKNOWN = 2 * MAX_JSON  # as the end of an array that has not been reached
# A comma, and the start of an item: its brackets and quote, and an object's first key.
_JOINT = re.compile(r""",\s*(?:\{\s*"\w*|[\[\s]*"?)""")
_ONLY_A_BOARD = Columns(board=0, name=None, claim=None, rules={}, rule_like={}, targets={})


class Element(NamedTuple):
    """One record or bare board, with its line, its offsets in the input, and the rules around it."""

    value: Any
    line: int
    start: int
    end: int
    outer: Stated
    lacks_record: bool


class Part(NamedTuple):
    """Items with commas between them: the inside of an array, or one value. `outer` has the rules around them."""

    start: int
    end: int
    outer: Stated
    lacks_record: bool = False  # whether it is a row that should wrap a record, and does not


class Document:
    """Holds the rest of a stream. `parts` has the items at its place that have not been read yet."""

    def __init__(self, stream: Stream, options: ReadOptions) -> None:
        stream.fill(MAX_JSON + 1 - stream.unread())
        if stream.unread() > MAX_JSON:
            cause = f"a JSON document is read whole, up to {MAX_JSON >> 20} MiB: use JSON Lines"
            raise LimitError(cause, line=stream.lines + 1)
        stream.skip_half_crlf()
        self._offset, self._options = stream.offset, options
        self.json = document = JsonText(memoryview(stream.data)[stream.at :], stream.lines + 1)
        stream.at = len(stream.data)
        self.place = Search(document, options).only_place()
        self._holder = self.place.holder
        # Under a star, an array in place of bare boards may be the rows of one board.
        self._may_be_one_board = self.place.field is None and has_a_star(options.json_path)
        start = document.start
        if (
            self._is_a_table(start, "", ()) and document.first_inside(start) != "]"
        ):  # Finding its end would take a pass.
            self._end = UNKNOWN
            self.parts = deque([Part(document.skip_space(start + 1), UNKNOWN, ())])
        else:
            self._end = document.end_of(start) if document.text[start] == "[" else document.object_at(start).end
            self.parts = deque(self._parts_in(start, self._end, "", ()))

    def take(self) -> Element | None:
        """Return the next item, or None at the end."""
        document = self.json
        if not self.parts:
            end = document.skip_space(self._end)
            if end < len(document.text) and not is_fence(document.text[end:].rstrip()):
                raise document.invalid("Extra data", end)
            return None
        part = self.parts.popleft()
        line, (value, end) = document.line_at(part.start), document.value(part.start)
        after = document.skip_space(end)
        if after < part.end and document.expect(",]", after) == ",":
            self.parts.appendleft(Part(document.skip_space(after + 1), part.end, part.outer))
        elif part.end == UNKNOWN:
            self._end = after + 1
        return Element(value, line, self._offset + part.start, self._offset + end, part.outer, part.lacks_record)

    def _is_a_table(self, start: int, path: str, outer: Stated) -> bool:
        """Whether a value is an array at the place, whose own items are to be read."""
        is_there = self.json.text[start] == "[" and leads_to(self._holder, path)
        return is_there and not holds_groups(self.json, start, self._options, size_around(self._options, outer))

    def _is_one_board(self, start: int, outer: Stated) -> bool:
        """Whether a value at a place with a star is one board, and not an array of them."""
        document, options = self.json, self._options
        is_empty = document.text[start] == "[" and document.first_inside(start) == "]"
        return not is_empty and not holds_many_boards(document, start, options, size_around(options, outer))

    def _parts_in(self, start: int, end: int, path: str, outer: Stated) -> Iterator[Part]:
        """Yield the parts in a value that is at the place, or on the way to it."""
        document, first, is_there = self.json, self.json.text[start], leads_to(self._holder, path)
        if is_there and self._may_be_one_board and self._is_one_board(start, outer):
            yield Part(start, end, outer)
        elif self._is_a_table(start, path, outer):
            document.expect("]", end - 1)
            if document.first_inside(start) != "]":
                yield Part(document.skip_space(start + 1), end - 1, outer)
        elif first == "[":
            for item in document.items(start):
                yield from self._parts_in_row(*item, path, outer)
        elif is_there:
            if first != "n":  # A null in place of an array stands for no levels.
                yield Part(start, end, outer)
        elif first == "{":
            steps = steps_from(document, start, path, self._holder, self._options)
            outer = [*rules_beside(document, start, path, steps, self._options.rule_fields), *outer]
            for field, key in steps:
                parts_in = self._parts_in_row if key == STAR else self._parts_in
                yield from parts_in(field.start, field.end, f"{path}.{key}", outer)

    def _parts_in_row(self, start: int, end: int, path: str, outer: Stated) -> Iterable[Part]:
        """Return the parts in an item of an array, or in a value under a star.

        Where each such row wraps a record, a row that lacks it is damaged. Later answers must not shift.
        """
        parts, rows = self._parts_in(start, end, path, outer), self.place.rows
        if rows is None or rows.casefold() != path.casefold() or self.json.text[start] == "[":
            return parts
        return list(parts) or [Part(start, end, outer, lacks_record=True)]


class ItemBlock(Block):
    """A block for the items in a document's next `size` bytes, which are decoded at once.

    It takes whole parts if they fit, so that small worlds share a block. Otherwise it takes the start of one.
    """

    def __init__(self, document: Document, size: int, may_take: Callable[[Part], bool]) -> None:
        self._document = document
        self._parts = _parts_within(size, takewhile(may_take, document.parts), document.json.text)
        text = document.json.text
        super().__init__(as_utf8(",".join([text[part.start : part.end] for part in self._parts])))
        self.items: list[Any] = []
        with suppress(ValueError, RecursionError):
            self.items = block_decoder(self.text).decode(f"[{self.text}]")
        if self.items:
            self.starts = _item_lines(document.json, self._parts, document.json.line_at(self._parts[0].start))

    def skip(self, count: int) -> int:
        document, parts = self._document, self._document.parts
        if count < len(self.items):
            taken = [document.take() for _ in range(count)]
            return sum(item.end - item.start for item in taken if item)
        for part in self._parts:
            whole = parts.popleft()
            if part.end < whole.end:
                parts.appendleft(whole._replace(start=document.json.skip_space(part.end + 1)))
        return len(self.text)


def _parts_within(size: int, parts: Iterable[Part], text: str) -> list[Part]:
    """List the first parts that fit in `size` bytes together, or else the start of the very first."""
    taken: list[Part] = []
    for part in parts:
        if part.end - part.start > size:
            return taken or _start_of(part, size, text)
        taken.append(part)
        size -= part.end - part.start
    return taken


def _start_of(part: Part, size: int, text: str) -> list[Part]:
    """Cut a part at the last comma within `size` that looks like the one before it. A wrong guess is not valid JSON."""
    joint = _JOINT.match(text, text.rfind(",", 0, part.start))
    end = text.rfind(joint[0], part.start, part.start + size) if joint else -1
    return [part._replace(end=end)] if end > 0 else []


def _item_lines(document: JsonText, parts: list[Part], line: int) -> Iterator[int]:
    """Yield the line of each item, given that of the first. That decodes them, so it is done only on demand."""
    counted = parts[0].start
    for at, end, *_ in parts:
        while at < end:
            line, counted = line + document.text.count(document.line_end, counted, at), at
            yield line
            comma = document.skip_space(decoder.raw_decode(document.text, at)[1])
            at = document.skip_space(comma + 1)


class JsonDocument(JsonParser):
    """Parses the items of a document as records."""

    def __init__(self, stream: Stream, options: ReadOptions) -> None:
        super().__init__(stream, options)
        self._document = Document(stream, options)
        place = self._document.place
        self._holds_objects, self._has_a_star = place.field is not None, has_a_star(options.json_path)
        self.board_key = place.field or self.board_key
        # Under a key, bare boards may have the name that --column gives, and rules around them.
        name, key = field_key(options.board_field), "".join(place.keys[-1:])
        is_named = not options.column or options.json_path or field_key(key) == name or is_plural_of(name, key)
        needs_fields = options.set_fields or options.answer_column or (options.rule_columns and not place.keys)
        if (needs_fields or not is_named) and not self._holds_objects and self._document.parts:
            cause = f"found an array of boards, but no table with the field {quote(options.board_field)}"
            error = OptionError(cause, line=self._document.json.line_at(self._document.parts[0].start))
            by_path = f"to read it, give --column {quote(place.path, 200)}"
            raise error.suggest(by_path if place.keys and not needs_fields else "")

    def next_record(self) -> ParsedRecord | Damaged | Verbatim | None:
        if (item := self._document.take()) is None:
            return self.rest()
        self.outer, board = item.outer, item.value
        if item.lacks_record:
            cause = f"this row has nothing at {quote(self._document.place.path, 200)}; --keep-going answers the others"
            return self.damaged(BoardError(cause), item.line)
        if self._holds_objects or (isinstance(board, Object) and not self._has_a_star):
            return self.record(item.value, item.line, item.start, item.end)
        if isinstance(board, Object):
            return self.damaged(object_error(board), item.line)
        if not self.boards and not self._has_a_star and self._is_a_row(item):
            board = [item.value, *(each.value for each in iter(self._document.take, None))]
        return self.entry(board, (), _ONLY_A_BOARD, item.line, None)

    def split_block(self, size: int) -> Block:
        block = ItemBlock(self._document, size, self._needs_no_check)
        if self._holds_objects:
            self.fill_block(block, block.items, block.text)
        else:
            self.may_pack_integers = False  # Only an object's field can hold a packed board.
            block.boards = list(takewhile(lambda item: type(item) is not tuple, block.items))  # A tuple is an object.
            block.meets_parser = len(block.boards) < len(block.items)
        return block

    def _needs_no_check(self, part: Part) -> bool:
        """Whether a part holds records, and the rules around it are known to agree with the last board's puzzle."""
        if part.lacks_record:
            return False
        columns = [(field, [value]) for field, value in part.outer]
        return self.fields.stated.count_agreeing(self.fields.last, columns, 1) == 1

    def _is_a_row(self, item: Element) -> bool:
        """Whether the first item is a row of the only board, and not a whole board."""
        try:
            parsed = parse_board(item.value, self.options.alphabets, flat_lists=True)
        except BoardError:  # it is reported as any other
            return False
        if parsed.form is not Form.FLAT:
            return False
        if not (size := size_around(self.options, item.outer)):
            cause = f"the items of this array could be flat boards or the rows of one board: {SIZE_FLAG}"
            raise UnclearSizeError(cause, line=item.line)
        return parsed.cells == size[1] and not parsed.fills(size)
