"""Reads boards from text of any spacing. tokens.pxi is the compiled twin."""

import re
from array import array
from itertools import accumulate
from operator import add

from ..contract import DELIMITER, FLAT, GROUPED, HASH, JOINED, ROW, SLASH, SPACE, SPACED, Spelling, Tokens
from .scan import expression, one_of, pack_columns

LINE_END = rb"(?>\n|\r\n?)"


class Tokenizer:
    def __init__(self, rules: Spelling) -> None:
        self._rules = rules
        self._not_cells = bytes(byte for byte in range(256) if rules.classes[byte] >= SPACE)
        self._comment = self._any(HASH) + rb"[ \t][^\r\n]*+"
        self._padding = self._any(SPACE, DELIMITER) + b"*+"
        filler = b"(?:%s(?:%s)?+%s)*+" % (self._padding, self._comment, LINE_END)
        above = filler
        if rules.size_line:
            above += b"(?:%s%s)?+" % (self._line(re.escape(rules.size_line)), filler)
        record = b"(%s)(%s)" % (above, self._board(filler))
        if rules.name:
            record = rb"(%s[ \t]*+)(%s)(%s%s)(%s)" % (
                filler,
                expression(rules.name),
                LINE_END,
                above,
                self._board(filler),
            )
        # Where no record matches, the second choice takes all the rest, so that none is skipped.
        self._pattern = re.compile(record + b"|.+", re.DOTALL)

    def read(self, data: bytes, start: int, lines_before: int) -> Tokens:
        """Read the records from offset `start` on. The last one is left out, since what follows may damage it."""
        records = self._pattern.findall(data, start)
        if records and not records[-1][-1]:
            records.pop()
        last = b"".join(records.pop()) if records else b""
        if not records:
            return Tokens(b"", (), (), (), start, lines_before, start + len(last))

        *above_parts, boards = zip(*records, strict=True)
        aboves = list(map(b"".join, zip(*above_parts, strict=True))) if self._rules.name else above_parts[0]
        texts = list(map(add, aboves, boards))
        lines = list(accumulate(map(len, map(bytes.splitlines, texts)), initial=lines_before + 1))
        first_lines = list(map(add, lines, map(len, map(bytes.splitlines, aboves))))
        name_starts, name_ends = array("I"), array("I")
        if self._rules.name:
            name_starts.extend(map(add, accumulate(map(len, texts), initial=start), map(len, above_parts[0])))
            name_ends.extend(map(add, name_starts, map(len, above_parts[1])))
        end = start + sum(map(len, texts))
        packed = self._pack(b"".join(boards))
        return Tokens(packed, first_lines, name_starts, name_ends, end, lines[-1] - 1, end + len(last))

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
            (ROW, row * rows),  # This is the usual case of the next two, and is quicker.
            (ROW, repeated(row, comments, rows)),
            (ROW, repeated(row, filler, rows) + blank_follows),
            (FLAT, flat(rows * cols)),
            (GROUPED, self._line(repeated(group, separator, rows))),
            (JOINED, self._line(repeated(group, self._any(SLASH), rows))),
        ]
        return b"|".join(choice for form, choice in choices if forms & form)

    def _line(self, text: bytes) -> bytes:
        return self._padding + text + self._padding + LINE_END

    def _any(self, *classes: int) -> bytes:
        """Make the expression for one byte of these classes."""
        members = bytes(byte for byte in range(256) if self._rules.classes[byte] in classes)
        return one_of(members) if members else b"(?!)"
