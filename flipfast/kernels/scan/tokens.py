"""Reads boards from text of any spacing. tokens.pxi is the compiled twin."""

import re
from array import array
from itertools import accumulate, compress, islice

from ..contract import LazyNumbers
from .contract import COUNTED, DELIMITER, FLAT, GROUPED, HASH, JOINED, ROW, SLASH, SPACE, SPACED, Spelling, Tokens
from .scan import expression, one_of, pack_columns

BLOCK = 1 << 15  # bytes for each call, so that a call which takes few records costs little
_MARK = "(?:\ufeff)?+".encode()  # Files that were joined may have one at the start of any line.


class Tokenizer:
    def __init__(self, rules: Spelling) -> None:
        self._rules = rules
        self._not_cells = bytes(byte for byte in range(256) if rules.classes[byte] >= SPACE)
        self._padding = self._any(SPACE, DELIMITER) + b"*+"
        self._line_end = self._any(SPACE, DELIMITER, also=b"\r") + b"*+\n"
        self._comment = self._any(HASH) + rb"(?:[ \t][^\r\n]*+|(?=%s))" % self._line_end
        blank_lines = b"(?:%s*\n|)" % self._any(SPACE, DELIMITER, also=b"\r\n")
        comment_lines = b"(?:%s%s)*" % (self._line(b"(?:%s)?" % self._comment), blank_lines)
        cell, (rows, cols) = self._any(*range(SPACE)), rules.size
        # Most often a cell comes next, and to look for one is quicker than to try for a comment.
        filler = b"(?>%s(?:(?=%s)|%s))" % (blank_lines, cell, comment_lines)
        size_line = self._line(re.escape(rules.size_line)) if rules.size_line else b"(?!)"
        above = b"%s(?:%s%s)?+" % (filler, size_line, filler) if rules.size_line else filler
        record = b"(%s)(%s)" % (above, self._board(filler))
        if rules.name:
            name = rb"(%s%s[ \t]*+)(%s)" % (filler, _MARK, expression(rules.name))
            record = rb"%s(\r?\n%s)(%s)" % (name, above, self._board(filler))
        cells = self._line(b"(?:%s{%d}|%s{%d})" % (cell, cols, cell, rows * cols))
        count = b"(%s(?!%s|%s)%s|)" % (filler, size_line, cells, self._line(b"[1-9][0-9]{0,8}"))
        # Where no record matches, the second choice takes all the rest, so that none is skipped.
        self._patterns = {False: b"()" + record + b"|.+", True: count + record + b"|.+"}

    def read(self, data: bytes, start: int, lines_before: int, count_due: int) -> Tokens:
        """Read the records from offset `start` on. The last one is left out, since what follows may damage it.

        A count line must come after `count_due` records, and again whenever its count has been met.
        """
        # With LF for each lone CR, the offsets stay the same, and every line ends in LF.
        text = re.sub(rb"\r(?!\n)", b"\n", data[start : start + BLOCK])
        pattern = re.compile(self._patterns[count_due < len(text) and bool(self._rules.forms & COUNTED)], re.DOTALL)
        parts = pattern.split(text)
        groups = pattern.groups  # This many parts make a record. Any count line is the first, and its board the last.
        del parts[:: groups + 1]
        if parts and parts[-1] is None:
            del parts[-groups:]
        records, promised, before = _follow_counts(parts[::groups], count_due)
        del parts[records * groups :]
        count_line = lines_before + b"".join(parts[: before * groups + 1]).count(b"\n")
        reach = sum(map(len, parts))
        end = reach - sum(map(len, parts[1 - groups :]))
        del parts[-groups:]

        boards = self._pack(b"".join(parts[groups - 1 :: groups]))
        # Counting the lines of each board takes a third of the time, so it waits until one is needed.
        starts = accumulate((part.count(b"\n") for part in parts), initial=lines_before + 1)
        lines = LazyNumbers(len(parts) // groups, islice(starts, groups - 1, None, groups))
        lines_to_end = lines_before + text.count(b"\n", 0, end)
        offsets = array("I", accumulate(map(len, parts), initial=start) if self._rules.name else ())
        name_starts, name_ends = offsets[2::groups], offsets[3::groups]
        last_count = (promised, count_line, before) if promised else None
        return Tokens(boards, lines, name_starts, name_ends, start + end, lines_to_end, start + reach, last_count)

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

        between_cells = self._rules.example.split(b"?")
        example, example_cells = self._line(cell.join(map(re.escape, between_cells))), len(between_cells) - 1
        row, group = flat(cols), b"%s{%d}" % (cell, cols)
        if example_cells == cols:
            row = b"(?:%s|%s)" % (row, example)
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
        whole = [example] if example_cells == rows * cols else []
        return b"|".join([choice for form, choice in choices if forms & form] + whole) or b"(?!)"

    def _line(self, text: bytes) -> bytes:
        return _MARK + self._padding + text + self._line_end

    def _any(self, *classes: int, also: bytes = b"") -> bytes:
        """Make the expression for one byte that is of these classes, or is in `also`."""
        members = also + bytes(byte for byte in range(256) if self._rules.classes[byte] in classes)
        return one_of(members) if members else b"(?!)"


def _follow_counts(counts: list[bytes], due: int) -> tuple[int, int, int]:
    """Check that the records which have a count line are those that are due to have one.

    Return how many records agree, what the last count line among them promises, and how many records are above it.
    """
    promised = before = 0
    for record in compress(range(len(counts)), counts):
        if record != due:
            return min(record, due), promised, before
        promised, before = int(re.findall(b"[0-9]+", counts[record])[-1]), record
        due += promised
    return min(len(counts), due), promised, before
