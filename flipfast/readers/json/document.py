"""Parses the items of a JSON document as records, one at a time or in blocks."""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import takewhile
from typing import Any

from ...core.batch import Damaged, Verbatim
from ...errors import BoardError, OptionError, UnclearSizeError, quote
from ...files.formats import field_key
from ...files.stream import Stream
from ...parsing.boards import SIZE_FLAG, Form, try_line
from ..batches import ParsedRecord
from ..fields import Columns
from ..options import ReadOptions
from ..records import LATER_SHIFTED
from ..rules.columns import size_around
from ..tables.blocks import Block
from .boards import try_board
from .objects import JsonParser, object_error
from .paths import has_a_star
from .places import is_plural_of
from .text import JsonText, as_utf8
from .values import Object, block_decoder, decoder
from .walk import ROWS_OR_BOARDS, Document, Element, Part

# A comma, and the start of an item: its brackets and quote, and an object's first key.
_JOINT = re.compile(r""",\s*(?:\{\s*"\w*|[\[\s]*"?)""")
_NOT_ROWS = re.compile(r"[/|]|\\n|\[\[[\[']")  # The items of an array have rows of their own.
_ONLY_A_BOARD = Columns(board=0, name=None, claim=None, rules=[], targets={})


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
        if self._has_a_star:
            way_out = "" if options.keep_going else ": if this is no level, give --keep-going"
            self.other_item_hint = f"* takes every object and array{way_out}"
        self.board_key, self.holders = place.field or self.board_key, place.keys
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
        self.outer, self.wrappers, board = item.part.outer, item.part.wrappers, item.value
        if item.part.lacks_record:
            hint = "" if self.options.keep_going else "--keep-going answers the others"
            return self._warn_of_a_shift(self.damaged(self._document.place.lacking_error(hint), item.line), board)
        if self._holds_objects or (isinstance(board, Object) and not self._has_a_star):
            return self.record(item.value, item.line, item.start, item.end)
        if isinstance(board, Object):
            return self.damaged(object_error(board), item.line)
        if self._has_a_star and not self.fields.known.size and self._is_one_cell(board):
            cause = f"{quote(board)} may be a version or a tag: if it is a board of one cell, {SIZE_FLAG}"
            return self.damaged(BoardError(cause), item.line)
        if not self.boards and not self._has_a_star and self._is_a_row(item):
            board = [item.value, *(each.value for each in iter(self._document.take, None))]
        record = self.entry(board, (), _ONLY_A_BOARD, item.line, None)
        return self._warn_of_a_shift(record, board) if isinstance(record, Damaged) else record

    def _warn_of_a_shift(self, record: Damaged, value: Any) -> Damaged:
        """Add to the error for an array that gets one answer, if it may hold several boards."""
        if isinstance(value, list) and len(value) > 1 and (self._has_a_star or _NOT_ROWS.search(str(value))):
            record.error.cause += f"; if this array holds several boards, {LATER_SHIFTED}"
        return record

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

    def _is_one_cell(self, value: Any) -> bool:
        parsed = try_line(value, self.options.alphabets) if isinstance(value, str) else None
        return parsed is not None and parsed.cells == 1

    def _is_a_row(self, item: Element) -> bool:
        """Whether the first item is a row of the only board, and not a whole board."""
        parsed = try_board(item.value, self.options)
        if parsed is None or parsed.form is not Form.FLAT:  # A damaged item is reported as any other.
            return False
        if not (size := size_around(self.options, item.part.outer)):
            raise UnclearSizeError(ROWS_OR_BOARDS, line=item.line)
        return parsed.cells == size[1] and not parsed.fills(size)
