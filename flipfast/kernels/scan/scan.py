"""Reads the boards of records that match a layout. scan.pxi is the compiled twin."""

import re
from array import array
from collections.abc import Sequence

from ..contract import CSV_FIELD, FIXED, JSON_SCALAR, JSON_STRING, JSON_VALUE, MARK, Bytes, Scanned, Step

NO_CELL = 2
MAX_LIST_DEPTH = 3  # as in gaps.h
SCALAR = rb"(?>null|true|false|-?(?:0|[1-9][0-9]*)(?:\.[0-9]+)?)"
# A character of two to four bytes that is neither overlong nor a surrogate (RFC 3629).
UTF8 = (
    rb"[\xc2-\xdf][\x80-\xbf]|(?:\xe0[\xa0-\xbf]|\xed[\x80-\x9f]|[\xe1-\xec\xee\xef][\x80-\xbf])[\x80-\xbf]"
    rb"|(?:\xf0[\x90-\xbf]|\xf4[\x80-\x8f]|[\xf1-\xf3][\x80-\xbf])[\x80-\xbf]{2}"
)


class Scanner:
    """A record matches if each cell is one of the two `symbols`, and the rest of it matches the `steps`."""

    def __init__(self, steps: Sequence[Step], width: int, symbols: bytes, any_case: bool) -> None:
        self._steps, self._width = steps, width
        self._values = bytearray([NO_CELL]) * 256
        for value, symbol in enumerate(symbols):
            self._values[symbol] = value
            if any_case:
                self._values[bytes([symbol]).swapcase()[0]] = value
        # Without its gaps, a record is these bytes, with cells at these places.
        self._fixed = b""
        self._places: list[int] = []
        for step in steps:
            if step.kind == FIXED:
                self._places += [len(self._fixed) + place for place in step.cells]
                self._fixed += step.text
        cell = one_of(bytes(byte for byte in range(256) if self._values[byte] != NO_CELL))
        self._pattern = re.compile(b"".join(expression(step, cell) for step in steps)) if len(steps) > 1 else None

    def scan(self, data: Bytes, start: int, stop: int) -> Scanned:
        """Read the records that begin between offsets `start` and `stop`, up to the first that does not match."""
        if self._pattern:
            return self._scan_with_gaps(self._pattern, data, start, stop)
        length = len(self._fixed)
        total = min((len(data) - start) // length, len(range(start, stop, length)))
        boards = bytearray()
        done, block = 0, 64  # growing blocks, so that an early mismatch costs little
        while done < total:
            count = min(block, total - done)
            packed = self._pack(bytes(data[start + done * length : start + (done + count) * length]))
            boards += packed
            done += len(packed) // self._width
            if len(packed) < count * self._width:
                break
            block = min(4 * block, 8192)
        return Scanned(done, start + done * length, boards, ())

    def scan_file(self, descriptor: int, offset: int, size: int) -> Scanned | None:
        """Scan a part of a file by mapping it. Return None if the caller has to read the bytes instead."""
        return None

    def _scan_with_gaps(self, pattern: re.Pattern[bytes], data: Bytes, start: int, stop: int) -> Scanned:
        groups = [step for step in self._steps if step.kind in (FIXED, MARK)]
        fixed_groups = [number for number, step in enumerate(groups, 1) if step.kind == FIXED]
        marks = {number: array("I") for number, step in enumerate(groups, 1) if step.kind == MARK}
        fixed = []
        while start < stop and (found := pattern.match(data, start)):
            fixed += [found[number] for number in fixed_groups]
            for number, offsets in marks.items():
                offsets.append(found.start(number))
            start = found.end()
        return Scanned(len(fixed) // len(fixed_groups), start, self._pack(b"".join(fixed)), list(marks.values()))

    def _pack(self, records: bytes) -> bytearray:
        """Pack records with no gaps, up to the first that does not match.

        It works by columns: records[i::length] is byte i of every record.
        """
        length = len(self._fixed)
        count = len(records) // length
        for i in set(range(length)).difference(self._places):
            column, byte = records[i::length], self._fixed[i : i + 1]
            if column != byte * len(column):
                count = min(count, len(column) - len(column.lstrip(byte)))
        cells = [records[i::length].translate(self._values) for i in self._places]
        count = min([count, *(column.index(NO_CELL) for column in cells if NO_CELL in column)])
        return pack_columns(cells, count, self._width)


def pack_columns(cells: Sequence[bytes], count: int, width: int) -> bytearray:
    """Pack `count` boards of two states. cells[i] has the value of cell i in each board."""
    boards = bytearray(count * width)
    for first in range(0, len(cells), 8):
        # As one big integer, a shift moves that cell of every board at once.
        eight = enumerate(cells[first : first + 8])
        packed = sum(int.from_bytes(column[:count], "little") << bit for bit, column in eight)
        boards[first // 8 :: width] = packed.to_bytes(count, "little")
    return boards


def one_of(choices: bytes) -> bytes:
    return b"[%s]" % re.escape(choices)


def expression(step: Step, cell: bytes = b"") -> bytes:
    """Convert a step to a regular expression. Like the compiled scanner, it never backtracks."""
    if step.kind == FIXED:
        places = set(step.cells)
        parts = [cell if i in places else re.escape(step.text[i : i + 1]) for i in range(len(step.text))]
        return b"(%s)" % b"".join(parts)
    if step.kind == MARK:
        return b"()"
    if step.kind == JSON_SCALAR:
        return SCALAR
    if step.kind == JSON_VALUE:
        value = leaf = b'(?>%s|"%s")' % (SCALAR, expression(Step(JSON_STRING, step.text)))
        for _ in range(MAX_LIST_DEPTH):
            value = rb"(?>%s|\[ *+(?:%s *+(?:, *+(?!\])|(?=\])))*+\])" % (leaf, value)
        return value
    character = b"(?:%s|%s)" % (one_of(step.text), UTF8)
    text = b"(?:%s++|%s)*+" % (one_of(step.text), UTF8)
    if step.kind == JSON_STRING:
        return rb'%s(?:\\(?:["\\/bfnrt]|u[0-9a-cefA-CEF][0-9a-fA-F]{3})%s)*+' % (text, text)
    if step.needed:
        text = b"(?=%s*?(?=%s)%s)%s" % (character, one_of(step.needed), character, text)
    if step.not_first:
        text = b"(?!(?=%s)%s)%s" % (one_of(step.not_first), character, text)
    if step.kind == CSV_FIELD:
        return rb'(?>"(?:[\t !#-\x7f]++|""|%s)*+"|(?!")%s)' % (UTF8, text)
    return text
