"""Reads JSON Lines. It also holds what a JSON document shares with them: reading an object as a row of a table."""

import json
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

from ...core.batch import Damaged, Verbatim
from ...core.texts import Slot
from ...errors import BoardError, listed, quote
from ...files.stream import Stream
from ...kernels.contract import JSON_SCALAR, JSON_STRING, JSON_VALUE, Step
from ..batches import ParsedRecord
from ..fields import FIRST_NUMBERS, Columns, Packed
from ..layout import MAX_RECORD, PRINTABLE, Capture, Gap, Layout, capture
from ..options import ReadOptions
from ..stated_rules import RuleField
from ..syntax.json_values import (
    BY_COLUMNS,
    Leaf,
    LongInteger,
    Member,
    Number,
    Object,
    decode_lines,
    is_shallow,
    members_of,
    pandas_hint,
    parse,
)
from ..text.cursor import BLANK, has_comment_mark, is_fence
from .blocks import Block, BlockParser, LineBlock
from .rows import Edit, claim_text, name_text

MAX_KEY_LISTS = 1024  # whose columns are remembered
_STRING = Step(JSON_STRING, PRINTABLE.translate(None, b'"\\'))
_SCALAR = Step(JSON_SCALAR)
_VALUE = Step(JSON_VALUE, _STRING.text)


class JsonParser(BlockParser):
    """Turns JSON objects into records."""

    def __init__(self, stream: Stream, options: ReadOptions) -> None:
        super().__init__(stream, options)
        self._known_keys: dict[tuple[str, ...], Columns] = {}
        self._rule_keys: dict[str, RuleField] = {}  # each key that is named like a rule, as it is spelled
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
            if not isinstance(item, Object):
                raise BoardError(f"expected a JSON object, found {quote(item)}")
            self.columns = self._known_keys.get(item.keys) or self._columns_of(item.keys)
            board = self._packed_if_number(item.values[self.columns.board])
            if isinstance(board, Object):
                raise object_error(board)
            if self.columns.name is not None and _are_columns(item.values[self.columns.name], board):
                raise BoardError(f"found a list of names beside a list of boards: {BY_COLUMNS}")
        except BoardError as error:
            return self.damaged(error, line)
        row = None
        if self.options.set_fields:
            raw = self.stream.data[start - self.stream.start : end - self.stream.start]
            row = self.cut(start, end, self.edits(members_of(raw)))
        return self.entry(board, item.values, self.columns, line, row)

    def fill_block(self, block: Block, items: list[Any], text: str) -> Block:
        """Add the objects that were decoded from `text`, up to one that needs a closer look."""
        if not is_shallow(text):
            block.meets_parser = True
            return block
        for item in items:
            keys = tuple(dict(item)) if type(item) is tuple else ()
            columns = self._known_keys.get(keys) or self._try_columns(keys)
            if columns is None or len(keys) < len(item):  # A key may be repeated.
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

    def edits(self, members: list[Member]) -> list[Edit]:
        """List the edits for --set, in the order of the members. A new member is added after the last."""
        replaced, added, end = [], [], members[-1].end
        for field, at in self.columns.targets.items():
            answer = self.options.set_fields[field]
            if at is None:
                added.append(Edit(end, end, Slot(f", {json.dumps(field)}: ", answer)))
            else:
                replaced.append(Edit(members[at].start, members[at].end, Slot("", answer)))
        return sorted(replaced) + added

    def _columns_of(self, keys: tuple[str, ...]) -> Columns:
        if len(self._known_keys) >= MAX_KEY_LISTS:
            self._known_keys.clear()
        try:
            columns = self._known_keys[keys] = self.fields.columns(keys, self.board_key)
        except BoardError as error:
            raise error.suggest(pandas_hint(keys), is_more_likely=True) from None
        self._rule_keys |= {keys[at]: field for at, field in columns.rule_like.items()}
        return columns

    def _try_columns(self, keys: tuple[str, ...]) -> Columns | None:
        """Find the columns for new keys, unless they need an error, which only the parser gives."""
        with suppress(BoardError):
            return self._columns_of(keys)
        return None


class JsonLines(JsonParser):
    """Parses one object from each line."""

    def next_record(self) -> ParsedRecord | Damaged | Verbatim | None:
        stream, self.last = self.stream, None
        while (text := self._next_line()) is not None:
            if _is_skipped(text):
                continue
            try:
                item = parse(text.removeprefix("\ufeff"), stream.lines)
            except BoardError as error:
                return self.damaged(self.merged(error) if "}{" in text else error, stream.lines)
            return self.record(item, stream.lines, stream.line_start, stream.offset)
        return self.rest()

    def split_block(self, size: int) -> Block:
        block = LineBlock(self.stream, size)
        lines = block.lines
        rows = [n for n, line in enumerate(lines) if line[0] == "{" or not _is_skipped(line.rstrip("\r\n"))]
        block.lines_above += [*rows, len(lines)]
        return self.fill_block(block, *decode_lines([lines[n] for n in rows]))

    def layouts(self) -> Iterator[Layout]:
        raw, columns = self.stream.since(self.stream.line_start), self.columns
        if not raw or len(raw) > MAX_RECORD:
            return
        members = members_of(raw)
        board = members[columns.board]
        symbols = self._symbols(raw[board.start : board.end])
        edits = self.edits(members) if self.options.set_fields else []
        spec = self.spec(raw, (board.start, board.end), symbols, edits) if symbols else None
        fixed = self.fixed_fields(columns)
        if not spec or fixed & {columns.name, columns.claim}:
            return
        if columns.name is not None and raw.startswith(b"null", members[columns.name].start):
            fixed.add(columns.name)
            columns = columns._replace(name=None)
        captured = {columns.name, columns.claim}
        gaps = []
        for at, member in enumerate(members):
            if at not in captured:
                gaps += [] if at in fixed else _unused_gaps(member, raw)
            elif raw.startswith((b"[", b"{"), member.start):
                return
            else:
                gaps.append(_gap(member.leaves[0]))
        name = None if columns.name is None else _capture(members[columns.name], self.name_of)
        claim = None if columns.claim is None else _capture(members[columns.claim], claim_text)
        yield from self.compiled(spec._replace(gaps=gaps, name=name, claim=claim))

    def _next_line(self) -> str | None:
        text = self.stream.raw_line()
        return None if text is None else text.rstrip(b"\r\n").decode("utf-8", "surrogateescape")

    def _symbols(self, board: bytes) -> str | None:
        if b'"' not in board:
            is_list_of_cells = board.startswith(b"[") and not board.translate(None, b"[], \t01.")
            return "01" if is_list_of_cells else None
        return None if b"\\u" in board else self.settled_symbols()


def object_error(value: Object) -> BoardError:
    """Make the error for an object that stands where a board should."""
    error = BoardError(f"the board's field holds an object, with the fields {listed(value.keys)}")
    by_path = "in a JSON document, give --column a path that ends in one of them, or in * for all"
    return error.suggest(pandas_hint(value.keys) or by_path)


def _is_skipped(line: str) -> bool:
    body = line.lstrip(BLANK)
    return not body or has_comment_mark(body) or is_fence(body)


def _are_columns(names: Any, boards: Any) -> bool:
    return isinstance(names, list) and isinstance(boards, list) and len(names) == len(boards)


def _unused_gaps(member: Member, raw: bytes) -> list[Gap]:
    """Let a field that is not used hold any value. An object has to keep its keys, so only its values may vary."""
    if b"{" in raw[member.start : member.end]:
        return [Gap(leaf.start, leaf.end, _VALUE) for leaf in member.leaves]
    return [Gap(member.start, member.end, _VALUE)]


def _gap(leaf: Leaf) -> Gap:
    return Gap(leaf.start + 1, leaf.end - 1, _STRING) if leaf.is_string else Gap(leaf.start, leaf.end, _SCALAR)


def _capture(member: Member, as_text: Callable[[Any], str]) -> Capture:
    leaf = member.leaves[0]
    gap = _gap(leaf)
    if leaf.is_string:
        return capture(gap.start, gap.end, lambda text: as_text(parse(f'"{text}"', 1) if "\\" in text else text))
    return capture(gap.start, gap.end, lambda text: as_text(parse(text, 1)), is_literal=False)
