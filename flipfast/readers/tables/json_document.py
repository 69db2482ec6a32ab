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
from ..json_boards import holds_groups
from ..json_places import Search, leads_to, path_to
from ..options import ReadOptions
from ..stated_rules import RuleField, Stated
from ..syntax.json_text import JsonText, as_utf8
from ..syntax.json_values import Object, block_decoder, decoder
from ..text.cursor import is_fence
from .blocks import Block
from .json_lines import JsonParser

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


class Part(NamedTuple):
    """Items with commas between them: the inside of an array, or one object. `outer` has the rules around them."""

    start: int
    end: int
    outer: Stated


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
        self._outer_keys = {*options.rule_like, *map(field_key, options.rule_columns.values())}
        start = document.start
        if self._is_a_table(start, "") and document.first_inside(start) != "]":  # Finding its end would take a pass.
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
            self.parts.appendleft(part._replace(start=document.skip_space(after + 1)))
        elif part.end == UNKNOWN:
            self._end = after + 1
        return Element(value, line, self._offset + part.start, self._offset + end, part.outer)

    def _is_a_table(self, start: int, path: str) -> bool:
        """Whether a value is an array at the place, whose own items are to be read."""
        is_there = self.json.text[start] == "[" and leads_to(self.place.holder, path)
        return is_there and not holds_groups(self.json, start, self._options)

    def _parts_in(self, start: int, end: int, path: str, outer: Stated) -> Iterator[Part]:
        """Yield the parts in a value that is at the place, or on the way to it."""
        document, first = self.json, self.json.text[start]
        if self._is_a_table(start, path):
            document.expect("]", end - 1)
            if document.first_inside(start) != "]":
                yield Part(document.skip_space(start + 1), end - 1, outer)
        elif first == "[":
            for item in document.items(start):
                yield from self._parts_in(*item, path, outer)
        elif leads_to(self.place.holder, path):
            if first != "n" or self.place.is_lone:  # A null in place of an array stands for no levels.
                yield Part(start, end, outer)
        elif first == "{":
            yield from self._parts_in_object(start, path, outer)

    def _parts_in_object(self, start: int, path: str, outer: Stated) -> Iterator[Part]:
        _, end, fields = self.json.object_at(start)
        on_the_way = []
        for field in fields:
            if leads_to(path_to(path, field.key), self.place.holder):
                on_the_way.append(field)
            elif (key := field_key(field.key)) in self._outer_keys:
                outer = [*outer, (RuleField(key, path.casefold()), self.json.value(field.start)[0])]
        # Where each row of a table wraps one record, a row that lacks it is damaged. Later answers must not shift.
        is_a_wrapper = self.place.is_lone and leads_to(self.place.holder.rpartition(".")[0], path)
        if is_a_wrapper and not on_the_way and not self._options.json_path:
            yield Part(start, end, outer)
        for field in on_the_way:
            yield from self._parts_in(field.start, field.end, path_to(path, field.key), outer)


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
    for at, end, _ in parts:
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
        self._holds_objects = place.field is not None
        self.board_key = place.field or self.board_key
        # Under a key, bare boards may have the name that --column gives, and rules around them.
        is_named = not options.column or field_key(options.json_field) in place.holder.casefold()
        needs_fields = options.set_fields or options.answer_column or (options.rule_columns and not place.holder)
        if (needs_fields or not is_named) and not self._holds_objects and self._document.parts:
            cause = f"found an array of boards, but no table with the field {quote(options.board_field)}"
            raise OptionError(cause, line=self._document.json.line_at(self._document.parts[0].start))

    def next_record(self) -> ParsedRecord | Damaged | Verbatim | None:
        if (item := self._document.take()) is None:
            return self.rest()
        self.outer = item.outer
        if self._holds_objects or isinstance(item.value, Object):
            return self.record(item.value, item.line, item.start, item.end)
        board = item.value
        if not self.boards and self._is_a_row(item):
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
        """Whether the rules around a part are known to agree with the last board's puzzle."""
        columns = [(field, [value]) for field, value in part.outer]
        return self.last is not None and self.fields.stated.count_agreeing(self.last.puzzle, columns, 1) == 1

    def _is_a_row(self, item: Element) -> bool:
        """Whether the first item is a row of the only board, and not a whole board."""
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
