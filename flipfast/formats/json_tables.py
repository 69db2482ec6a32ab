"""JSON Lines, and JSON arrays of objects."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from ..errors import BoardError, FlipfastError, LimitError, quote
from ..notation import MAX_NESTING
from .fields import Fields, field_indices
from .model import Batch, Reading
from .preamble import MAX_JSON
from .stream import WouldWait

if TYPE_CHECKING:
    from ..kernels import Kernel
    from .lines import Line, Lines

    Rows = list[tuple[int, Any]]  # a line number, and an Object or the BoardError that stands for one

ROWS = 1024  # passed on at a time; more would only keep the garbage collector busy
# The next bracket outside a string. Possessive, so that it takes linear time and no stack on any input.
_BRACKET = re.compile(r'(?:[^"\[\]{}]++|"(?:[^"\\]++|\\.)*+")*+([\[\]{}])', re.DOTALL)


class Object:
    """A JSON object that keeps a repeated key, which a dict would drop in silence."""

    __slots__ = ("keys", "values")
    keys: tuple[str, ...]
    values: tuple[Any, ...]

    def __init__(self, pairs: list[tuple[str, Any]]) -> None:
        self.keys, self.values = zip(*pairs, strict=True) if pairs else ((), ())

    def __repr__(self) -> str:
        return repr(dict(zip(self.keys, self.values, strict=True)))


_decode = json.JSONDecoder(
    object_pairs_hook=Object, parse_int=lambda text: int(text) if len(text) < 99 else text
).decode


def _brackets(text: str, line: int) -> Iterator[tuple[str, int, int]]:
    """Each opening bracket, with its depth and line. Refuses deep nesting before the parser's recursion meets it."""
    depth = at = 0
    while found := _BRACKET.match(text, at):
        line, at = line + text.count("\n", at, found.end()), found.end()
        depth += 1 if found[1] in "[{" else -1
        if depth > MAX_NESTING:
            raise LimitError(f"JSON is nested more than {MAX_NESTING} deep", line=line)
        if found[1] in "[{":
            yield found[1], depth, line


def _parse(text: str, line: int) -> Any:
    if text.count("[") + text.count("{") > MAX_NESTING:
        for _ in _brackets(text, line):
            pass
    try:
        return _decode(text)
    except json.JSONDecodeError as error:
        raise BoardError(f"not valid JSON: {error.msg}", None, line + error.lineno - 1, error.colno) from None


class JsonTable:
    """The objects from line `first` on."""

    def __init__(self, lines: Lines, first: Line, key: str) -> None:
        self._lines, self._first, self._key = lines, first, key.strip().casefold()

    def batches(self, reading: Reading, kernel: Kernel) -> Iterator[Batch]:
        fields, keys = Fields(reading, kernel), None
        for rows in self.rows():
            values, names, answers = [], [], []
            for _, row in rows:
                value, name, answer = row, None, None
                if isinstance(row, Object):
                    try:
                        if row.keys != keys:
                            indices, keys = field_indices(row.keys, reading), row.keys
                        value, name, answer = (None if at is None else row.values[at] for at in indices)
                    except BoardError as error:
                        value = error
                values.append(value)
                names.append("" if name is None else name.strip() if isinstance(name, str) else repr(name))
                answers.append(answer)
            yield from fields.batches(values, [line for line, _ in rows], names if any(names) else (), answers)

    def rows(self) -> Iterator[Rows]:
        if not self._is_document():
            yield from self._line_rows()
            return
        rows = self._document_rows()
        for start in range(0, len(rows), ROWS):
            yield rows[start : start + ROWS]

    def _is_document(self) -> bool:
        text = self._first.text.strip()
        if text.startswith("["):
            return True
        try:
            first = _parse(text, self._first.number)
        except BoardError:  # the start of a longer document, or a damaged line?
            below = self._lines.peek()
            starts_an_object = below is not None and below.text.lstrip().startswith("{")
            return not (starts_an_object and (text.endswith("}") or "[" not in text))
        holds_an_array = not self._has_key(first) and any(isinstance(value, list) for value in first.values)
        return holds_an_array and self._lines.peek() is None

    def _has_key(self, item: Object) -> bool:
        return any(key.strip().casefold() == self._key for key in item.keys)

    def _line_rows(self) -> Iterator[Rows]:
        lines = self._lines
        rows: Rows = []
        lines.put_back([self._first])
        while True:
            lines.stream.patient = not rows
            try:
                if (line := lines.take()) is None:
                    break
                try:
                    rows.append((line.number, _as_row(_parse(line.text, line.number))))
                except BoardError as error:
                    rows.append((line.number, error))
                if len(rows) < ROWS:
                    continue
            except WouldWait:
                pass
            except FlipfastError:
                yield rows
                raise
            yield rows
            rows = []
        yield rows

    def _document_rows(self) -> Rows:
        stream, first = self._lines.stream, self._first
        text = f"{first.text}\n{self._lines.drain(first.number + 1)}"
        rest = stream.peek(MAX_JSON + 1 - len(text))
        if len(text) + len(rest) > MAX_JSON:
            raise LimitError(
                f"a JSON array is read whole, up to {MAX_JSON >> 20} MiB: use JSON Lines", line=first.number
            )
        text += rest.decode("utf-8", "surrogateescape").replace("\r\n", "\n").replace("\r", "\n")
        items, depth = _parse(text, first.number), 2
        if isinstance(items, Object):
            if self._has_key(items):
                return [(first.number, items)]
            arrays = [value for value in items.values if isinstance(value, list)]
            # Beside other fields, an empty array may be just one field of a record.
            if len(arrays) != 1 or not (isinstance(arrays[0][0], Object) if arrays[0] else len(items.keys) == 1):
                raise BoardError(
                    f"expected the field {quote(self._key)} (see --column) or one array of objects; found the fields "
                    + ", ".join(map(quote, items.keys[:20])),
                    line=first.number,
                )
            items, depth = arrays[0], 3
        starts, inside, line = [], False, first.number
        for bracket, level, at in _brackets(text, first.number):
            if level == depth - 1:
                inside = bracket == "["
            elif level == depth and inside:
                starts.append(at)
        rows, later = [], iter(starts)
        for item in items:
            line = next(later) if isinstance(item, Object | list) else line
            rows.append((line, _as_row(item)))
        return rows


def _as_row(item: Any) -> Object | BoardError:
    return item if isinstance(item, Object) else BoardError(f"expected a JSON object, found {quote(item)}")
