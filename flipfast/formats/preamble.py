"""What stands above the first board: titles, the count line, or the start of a table."""

from __future__ import annotations

from ..errors import BoardError, LimitError, quote
from ..game import size_hint
from ..notation import PADDING, RUN

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .grammar import Grammar
    from .lines import Line

MAX_JSON = 256 << 20
MAX_COUNT_DIGITS = 18
MAX_TITLE = 1 << 20  # characters, in a header too
TEXT, CSV, JSON = range(3)


class Preamble:
    """Reads up to the first board, or to a table's `first` line. A `count` is `doubtful` if it could also be cells."""

    def __init__(self, grammar: Grammar) -> None:
        self._grammar, self._lines, self._reading = grammar, grammar.lines, grammar.reading
        self.kind, self.delimiter, self.doubtful = TEXT, "", False
        self.first: Line | None = None
        self.count: Line | None = None
        self.title: Line | None = None  # the last one
        self.titles = 0

    def read(self) -> None:
        while line := self._take():
            text = line.text.strip()
            if text.startswith("{") or (text.startswith("[") and self._opens_json_array(text)):
                self.kind, self.first = JSON, line
            elif delimiter := self._header_delimiter(text):
                self.kind, self.first, self.delimiter = CSV, line, delimiter
            elif not self.count and self._is_count(line):
                self.count = line
                if not self.doubtful:
                    continue
            elif self._is_title(line):
                self.title, self.titles = line, self.titles + 1
                continue
            elif self._reading.count_line == "yes" and not self.count:
                raise BoardError(f"expected the number of boards (--count-line), found {quote(text)}", line=line.number)
            else:
                self._lines.put_back([line])
            return

    def hint(self) -> str:
        """For an error in the first board: a title that has fields may have been meant as a header."""
        text = self.title.text if self.title else ""
        delimiter = max(",;\t", key=text.count)
        if self.title is None or not (delimiter in text or (len(text.split()) == 1 and not self._reading.names)):
            return ""
        fields = ", ".join(quote(field.strip(PADDING)) for field in text.split(delimiter, 20)[:20])
        return (
            f"; line {self.title.number} has the fields {fields}, but no {quote(self._reading.column or 'board')}:"
            " name the board's field with --column"
        )

    def _take(self) -> Line | None:
        """Only a JSON array may stand on a line that is longer than the usual limit."""
        try:
            return self._lines.take()
        except LimitError:
            stream = self._lines.stream
            start = b"".join(stream.data[stream.at : stream.at + 65536].removeprefix(b"\xef\xbb\xbf").split())
            if start.startswith((b"[{", b"{")) and b"[{" in start:
                return self._lines.take(limit=MAX_JSON)
            raise

    def _opens_json_array(self, text: str) -> bool:
        rest = text[1:100].strip()
        if not rest and (below := self._lines.peek()):
            return below.text.lstrip().startswith(("{", "]"))
        return rest.startswith("{") or rest == "]"

    def _header_delimiter(self, text: str) -> str:
        column = (self._reading.column or "board").strip().casefold()
        if len(text) > MAX_TITLE or column not in text.casefold():
            return ""
        if self._reading.names and text.casefold() == column and not self._reading.column:
            return ""
        from .tables import header_delimiter

        return header_delimiter(text, column)

    def _is_count(self, line: Line) -> bool:
        reading, words = self._reading, line.number_words(1)
        if not words or reading.count_line == "no":
            return False
        if reading.count_line == "auto":
            if reading.names and self._names_a_board():
                return False
            self.doubtful = not reading.names and self._could_be_cells(line, len(words[0]))
        if len(words[0]) <= MAX_COUNT_DIGITS:
            return True
        if self.doubtful:
            return False
        cause = f"these {len(words[0])} digits are too many for a count, and are no row or board"
        raise LimitError(cause + size_hint(reading.game), line=line.number)

    def _could_be_cells(self, line: Line, digits: int) -> bool:
        pairs, sized = self._reading.pairs, bool(self._reading.game.size)
        own = line.spelled(pairs)
        if own is None or (sized and not self._grammar.is_row(line)):
            return False
        if (below := self._lines.peek()) is None:
            return sized or digits > 1
        other = below.spelled(pairs)
        if other and not {*own.pairs} & {*other.pairs}:
            return False
        return sized or digits == (other.size[1] if other and other.form == RUN else len(below.text.strip(PADDING)))

    def _is_title(self, line: Line) -> bool:
        if len(line.text) > MAX_TITLE:
            return False
        if line.text.strip(PADDING).lower() == "sep=":  # Excel's hint, `sep=;`
            return True
        if line.spelled(self._reading.pairs) or line.size() or line.number_words(1):
            return False
        if not line.is_prose() or self._mostly_cells(line):
            return False
        return not (self._reading.names and self._names_a_board()) and not self._holds_a_board(line.text)

    def _names_a_board(self) -> bool:
        """Under --names: whether a board starts on the next line, be it with a size line or a damaged row."""
        below = self._lines.take()
        if below is None:
            return False
        second = self._lines.peek()
        self._lines.put_back([below])
        is_row, size = self._grammar.is_row, self._reading.game.size
        if is_row(below) and below.number_words(1) and not size:  # a row, or a number that is a count or a name?
            return second is not None and len(second.words()[0]) == len(below.words()[0]) and is_row(second)
        return is_row(below) or (is_row(second) and bool(below.size())) or self._mostly_cells(below)

    def _mostly_cells(self, line: Line) -> bool:
        """Whether a line looks like a row or a board with typos. A rule of dashes, dots or stars does not."""
        text = "".join(line.words()).replace(" ", "").lower()
        pairs = [pair for pair in self._reading.pairs if pair.isalnum() or "/" in text or not line.is_prose()]
        cells = max((sum(map(text.count, {*pair.lower(), *"/|[]"})) for pair in pairs), default=0)
        return cells >= max(3 * len(text) / 4, 3)

    def _holds_a_board(self, text: str) -> bool:
        """Whether a run of cells and separators, not touching other letters or digits, is as long as a board."""
        import re

        size = self._reading.game.size
        for pair in self._reading.pairs:
            cell = f"[{re.escape(pair)}]"
            for run in re.finditer(rf"(?<![^\W_]){cell}[{re.escape(pair + PADDING)}/|\[\]]*(?![^\W_])", text, re.I):
                found = run[0].lower()
                cells = sum(map(found.count, {*pair.lower()}))
                if len({*found} & {*pair.lower()}) == 1 and not found.strip(PADDING)[0].isalnum() and "/" not in found:
                    continue  # a rule of dashes, dots or stars
                if cells >= (size[0] * size[1] if size else 4 if {*found} & {*"/|["} else 9):
                    return True
        return False
