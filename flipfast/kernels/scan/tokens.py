"""Reads boards from text of any spacing. tokens.pxi is the compiled twin."""

import re
from array import array
from collections.abc import Sequence
from functools import cached_property
from itertools import accumulate
from typing import Any

from ..contract import DELIMITER, FLAT, GROUPED, HASH, JOINED, ROW, SLASH, SPACE, SPACED, Spelling, Tokens
from .scan import expression, one_of, pack_columns

BLOCK = 1 << 15  # bytes for each call, so that a call which takes few records costs little


class Tokenizer:
    def __init__(self, rules: Spelling) -> None:
        self._rules = rules
        self._not_cells = bytes(byte for byte in range(256) if rules.classes[byte] >= SPACE)
        self._comment = self._any(HASH) + rb"[ \t][^\r\n]*+"
        self._padding = self._any(SPACE, DELIMITER) + b"*+"
        self._line_end = self._any(SPACE, DELIMITER, also=b"\r") + b"*+\n"
        blank_lines = b"(?:%s*\n|)" % self._any(SPACE, DELIMITER, also=b"\r\n")
        filler = b"(?>%s(?:%s%s)*)" % (blank_lines, self._line(self._comment), blank_lines)
        above = filler
        if rules.size_line:
            above += b"(?:%s%s)?+" % (self._line(re.escape(rules.size_line)), filler)
        record = b"(%s)(%s)" % (above, self._board(filler))
        if rules.name:
            name = rb"(%s[ \t]*+)(%s)" % (filler, expression(rules.name))
            record = rb"%s(\r?\n%s)(%s)" % (name, above, self._board(filler))
        # Where no record matches, the second choice takes all the rest, so that none is skipped.
        self._pattern = re.compile(record + b"|.+", re.DOTALL)

    def read(self, data: bytes, start: int, lines_before: int) -> Tokens:
        """Read the records from offset `start` on. The last one is left out, since what follows may damage it."""
        # With LF for each lone CR, the offsets stay the same, and every line ends in LF.
        text = re.sub(rb"\r(?!\n)", b"\n", data[start : start + BLOCK])
        parts = self._pattern.split(text)
        groups = self._pattern.groups  # This many parts make a record. Its board is the last of them.
        del parts[:: groups + 1]
        if parts and parts[-1] is None:
            del parts[-groups:]
        reach = sum(map(len, parts))
        end = reach - sum(map(len, parts[-groups:]))
        del parts[-groups:]

        boards = self._pack(b"".join(parts[groups - 1 :: groups]))
        lines, lines_to_end = BoardLines(parts, groups, lines_before), lines_before + text.count(b"\n", 0, end)
        offsets = array("I", accumulate(map(len, parts), initial=start) if self._rules.name else ())
        name_starts, name_ends = offsets[1::groups], offsets[2::groups]
        return Tokens(boards, lines, name_starts, name_ends, start + end, lines_to_end, start + reach)

    def _pack(self, boards: bytes) -> bytes | bytearray:
        rules, cells = self._rules, self._rules.size[0] * self._rules.size[1]
        if b"#" in boards:
            boards = re.sub(self._comment, b"", boards)
        values = boards.translate(rules.classes, self._not_cells)
        if len(rules.symbols) > 2:
            return values
        return pack_columns([values[cell::cells] for cell in range(cells)], len(values) // cells, rules.width)

    def _board(self, filler: bytes) -> bytes:
        """Make the expression for a board: on one line, or in rows."""
        (rows, cols), forms = self._rules.size, self._rules.forms
        cell, space = self._any(*range(SPACE)), self._any(SPACE)
        separator = b"(?!%s)%s*+%s?+%s*+" % (cell, space, self._any(DELIMITER), space)

        def repeated(part: bytes, between: bytes, count: int) -> bytes:
            return b"%s(?:%s%s){%d}" % (part, between, part, count - 1)

        def flat(count: int) -> bytes:
            spaced = b"|" + repeated(cell, separator, count) if forms & SPACED else b""
            return self._line(b"(?:%s{%d}%s)" % (cell, count, spaced))

        row, group = flat(cols), b"%s{%d}" % (cell, cols)
        # Unless a blank line follows too, one inside a board is the sign of a lost row.
        comments, blank_follows = b"(?:%s)*+" % self._line(self._comment), b"(?=%s)" % self._line(b"")
        choices = [
            (ROW, (group + self._line_end) * rows),  # This is the usual case of the next one, and is quicker.
            (ROW, repeated(row, comments, rows)),
            (ROW, repeated(row, filler, rows) + blank_follows),
            (FLAT, flat(rows * cols)),
            (GROUPED, self._line(repeated(group, separator, rows))),
            (JOINED, self._line(repeated(group, self._any(SLASH), rows))),
        ]
        return b"|".join(choice for form, choice in choices if forms & form)

    def _line(self, text: bytes) -> bytes:
        return self._padding + text + self._line_end

    def _any(self, *classes: int, also: bytes = b"") -> bytes:
        """Make the expression for one byte that is of these classes, or is in `also`."""
        members = also + bytes(byte for byte in range(256) if self._rules.classes[byte] in classes)
        return one_of(members) if members else b"(?!)"


class BoardLines(Sequence[int]):
    """The line on which each board starts. Counting them takes a third of the time, so it waits until one is needed."""

    def __init__(self, parts: list[bytes], groups: int, lines_before: int) -> None:
        self._parts, self._groups, self._lines_before = parts, groups, lines_before

    def __len__(self) -> int:
        return len(self._parts) // self._groups

    def __getitem__(self, index: Any) -> Any:
        return self._lines[index]

    @cached_property
    def _lines(self) -> list[int]:
        starts = list(accumulate((part.count(b"\n") for part in self._parts), initial=self._lines_before + 1))
        return starts[self._groups - 1 :: self._groups]
