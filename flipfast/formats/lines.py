"""The lines that say something: blank lines and comments are passed over."""

from __future__ import annotations

from ..errors import BoardError, LimitError
from ..notation import PADDING, PAIRS, spell

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..notation import Pairs, Spelling
    from .stream import Stream

BLANK = PADDING + "\f\x1a"  # with a page break, and the end-of-file mark of DOS editors
_TO_SPACES = dict.fromkeys(map(ord, PADDING), " ")


class Line:
    """A line, its number, its offset in the input, and whether a blank line stands before it."""

    __slots__ = ("after_blank", "number", "offset", "text")

    def __init__(self, text: str, number: int, offset: int, after_blank: bool) -> None:
        self.text, self.number, self.offset, self.after_blank = text.removeprefix("\ufeff"), number, offset, after_blank

    def spelled(self, pairs: Pairs) -> Spelling | None:
        try:
            return spell(self.text, pairs)
        except BoardError:
            return None
        except LimitError as error:
            raise error.at(None, self.number) from None

    def words(self) -> list[str]:
        """The first two words, and the rest as a third."""
        return self.text.translate(_TO_SPACES).split(None, 2)

    def is_prose(self) -> bool:
        """Four different letters or digits: more than a row with a typo has."""
        return sum(map(str.isalnum, set(self.text.lower()))) >= 4

    def number_words(self, count: int) -> list[str]:
        """The line's words, if it is `count` integers without a leading zero."""
        words = self.words()
        plain = len(words) == count and all(w.isascii() and w.isdigit() and (w == "0" or w[0] != "0") for w in words)
        return words if plain else []

    def size(self) -> tuple[int, int] | None:
        """The size, if the line has the form `R C`."""
        words = self.number_words(2) if len(self.text) < 1000 else []
        return (int(words[0]), int(words[1])) if words and "0" not in words else None


class Lines:
    def __init__(self, stream: Stream, pairs: Pairs) -> None:
        self.stream, self._pairs = stream, pairs
        self.ahead: list[Line] = []  # read and put back, the next one last
        self.after_blank = False
        self.last_comment = 0  # its line number

    def take(self, past_blanks: bool = True, limit: int = 0) -> Line | None:
        """The next line, or None at the end; without `past_blanks`, also None once a blank line is read."""
        if self.ahead:
            return self.ahead.pop() if past_blanks or not self.ahead[-1].after_blank else None
        stream = self.stream
        while past_blanks or not self.after_blank:
            offset = stream.offset + stream.at
            if (text := stream.line(limit)) is None:
                break
            line = Line(text, stream.lines, offset, self.after_blank)
            if not (body := text.lstrip(BLANK)):
                self.after_blank = True
            elif body[0] != "#" or not self._is_comment(line, body):
                self.after_blank = False
                return line
            else:
                self.last_comment = line.number
        return None

    def peek(self, past_blanks: bool = True) -> Line | None:
        if line := self.take(past_blanks):
            self.ahead.append(line)
        return line

    def put_back(self, lines: list[Line]) -> None:
        self.ahead += reversed(lines)

    def drain(self, first: int) -> str:
        """Give up the lines that were read ahead, from number `first` on, to a parser that reads the stream itself."""
        texts, self.ahead = {line.number: line.text for line in self.ahead}, []
        return "".join(texts.get(number, "") + "\n" for number in range(first, self.stream.lines + 1))

    def plain_comments(self, lines: list[bytes]) -> int:
        """How many of these lines, from the first, are comments beyond doubt."""
        mark = b"# " if "#" not in self._pairs[0] else b"\n\n"  # no line starts with that
        return next((at for at, line in enumerate(lines) if not line.startswith(mark)), len(lines))

    def _is_comment(self, line: Line, body: str) -> bool:
        marked = body.startswith(("# ", "#\t")) or not body[1:].strip(PADDING)
        return marked and (self._pairs == PAIRS or not line.spelled(self._pairs))
