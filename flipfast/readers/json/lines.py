"""Reads JSON Lines, which have one object on each line."""

from collections.abc import Callable, Iterator
from typing import Any

from ...core.batch import Damaged, Verbatim
from ...core.texts import Span
from ...errors import BoardError
from ...files.stream import Stream
from ...kernels.contract import JSON_SCALAR, JSON_STRING, JSON_VALUE, Step
from ..batches import ParsedRecord
from ..layout import MAX_RECORD, PRINTABLE, Capture, Gap, Layout, capture
from ..tables.blocks import Block, LineBlock
from ..tables.rows import claim_text
from ..text.cursor import BLANK, has_comment_mark, is_fence
from .objects import JsonParser
from .values import decode_lines, leaves_of, members_of, parse

_STRING = Step(JSON_STRING, PRINTABLE.translate(None, b'"\\'))
_SCALAR = Step(JSON_SCALAR)
_VALUE = Step(JSON_VALUE, _STRING.text)


class JsonLines(JsonParser):
    """Parses one object from each line."""

    def next_record(self) -> ParsedRecord | Damaged | Verbatim | None:
        stream, self.last = self.stream, None
        if (text := next_line(stream)) is None:
            return self.rest()
        try:
            item = parse(text, stream.lines)
        except BoardError as error:
            return self.damaged(self.merged(error) if "}{" in text else error, stream.lines)
        return self.record(item, stream.lines, stream.line_start, stream.offset)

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
        symbols = self._symbols(raw[slice(*board)])
        spec = self.spec(raw, board, symbols, self.edits(raw)) if symbols else None
        fixed = self.fixed_fields(columns)
        if not spec or fixed & {columns.name, columns.claim}:
            return
        if columns.name is not None and raw.startswith(b"null", members[columns.name][0]):
            fixed.add(columns.name)
            columns = columns._replace(name=None)
        captured = {columns.name, columns.claim}
        gaps = [Gap(*members[at], _SCALAR) for at in self.counting_fields(columns)]
        for at, member in enumerate(members):
            if at not in captured:
                gaps += [] if at in fixed else _unused_gaps(member, raw)
            elif raw.startswith((b"[", b"{"), member[0]):
                return
            else:
                gaps.append(_gap(member, raw))
        name = None if columns.name is None else _capture(members[columns.name], raw, self.name_of)
        claim = None if columns.claim is None else _capture(members[columns.claim], raw, claim_text)
        yield from self.compiled(spec._replace(gaps=gaps, name=name, claim=claim))

    def _symbols(self, board: bytes) -> str | None:
        if b'"' not in board:
            is_list_of_cells = board.startswith(b"[") and not board.translate(None, b"[], \t01.")
            return "01" if is_list_of_cells else None
        return None if b"\\u" in board else self.settled_symbols()


def next_line(stream: Stream) -> str | None:
    """Return the next line that is not skipped, or None at the end."""
    while (raw := stream.raw_line()) is not None:
        if not _is_skipped(text := raw.rstrip(b"\r\n").decode("utf-8", "surrogateescape")):
            return text.removeprefix("\ufeff")
    return None


def _is_skipped(line: str) -> bool:
    body = line.lstrip(BLANK)
    return not body or has_comment_mark(body) or is_fence(body)


def _unused_gaps(member: Span, raw: bytes) -> list[Gap]:
    """Let a field that is not used hold any value. An object has to keep its keys, so only its values may vary."""
    values = leaves_of(raw, member) if b"{" in raw[slice(*member)] else [member]
    return [Gap(*value, _VALUE) for value in values]


def _gap(leaf: Span, raw: bytes) -> Gap:
    start, end = leaf
    return Gap(start + 1, end - 1, _STRING) if raw.startswith(b'"', start) else Gap(start, end, _SCALAR)


def _capture(leaf: Span, raw: bytes, as_text: Callable[[Any], str]) -> Capture:
    gap = _gap(leaf, raw)
    if gap.step is _STRING:
        return capture(gap.start, gap.end, lambda text: as_text(parse(f'"{text}"', 1) if "\\" in text else text))
    return capture(gap.start, gap.end, lambda text: as_text(parse(text, 1)), is_literal=False)
