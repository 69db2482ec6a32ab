"""Supplies the grammar with lines, skipping blank lines and comments. All the grammar's state is kept here."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from ...errors import BoardError, LimitError
from ...files.stream import MAX_LINE, Position, Stream
from ...packing import Size
from ...parsing.boards import Form, Parsed, holds_a_board, opens_a_list, try_line
from ...parsing.symbols import DELIMITERS, PADDING, PAIRS, Alphabets
from ..options import ReadOptions
from ..sizes import FileState

MAX_TITLE = 1 << 20  # characters, in a header too
BLANK = PADDING + "\f\x1a"  # with a page break, and the end-of-file mark of DOS editors
_TO_SPACES = dict.fromkeys(map(ord, PADDING), " ")
# Spaced cells that are each `#` or one other sign, which a drawing might use for off.
_DRAWN_ROW = r"(?=[^.\-_oO]*+([.\-_oO])?)(?:(?:#|\1)(?:[ \t,;/|]++|$)){2,}+"
_LIST_OF_LISTS = r"""[^\[]*\[\s*\[(?:\s*(?:['"]|(?:[-+]?[0-9]+|nan|inf|None)\b)|[^\]]*\][\s,]*\[)"""


class Count(NamedTuple):
    """What a count line promises, its number, and how many boards came before it."""

    promised: int
    line: int
    before: int


class Line(NamedTuple):
    """One line of the input, with its place. The lines of a list in brackets count as one."""

    text: str
    number: int
    offset: int  # in the input
    after_blank: bool
    empty_row: int = 0  # the number of a line of empty fields just above this one, if there is one
    is_comment: bool = False
    joined: str = ""  # the text of a list over several lines, with its line ends
    passed_limit: str = ""  # such as "64 MiB", if the list goes on past that

    @property
    def position(self) -> Position:
        return Position(self.offset, self.number - 1)

    def place(self, error: BoardError) -> BoardError:
        """Give this line to an error in its text. In a list, that is the line on which the error's column lies."""
        if error.line is not None or not error.column:
            return error.at(None, self.number)
        above = self.joined[: error.column - 1]
        error.column -= above.rfind("\n") + 1
        return error.at(None, self.number + above.count("\n"))

    def parsed(self, alphabets: Alphabets) -> Parsed | None:
        try:
            return None if self.passed_limit else try_line(self.text, alphabets)
        except LimitError as error:
            raise error.at(None, self.number) from None

    def words(self) -> list[str]:
        """Return the first two words, and the rest of the line as a third."""
        return self.text.translate(_TO_SPACES).split(None, 2)

    def has_fields(self) -> bool:
        return any(delimiter in self.text for delimiter in DELIMITERS)

    def is_prose(self) -> bool:
        """Whether the line has four different letters or digits, which is more than a row with one typo has."""
        # A byte that is not UTF-8 is held as a surrogate. In Excel's default CSV, it is mostly a letter.
        return sum(each.isalnum() or "\udc80" <= each <= "\udcff" for each in set(self.text.lower())) >= 4

    def is_list_of_lists(self) -> bool:
        """Whether the line is a printed array, even one with `nan` in it. A title such as `[[Level pack]]` is not."""
        return self.text.lstrip(PADDING).startswith("[") and bool(re.match(_LIST_OF_LISTS, self.text))

    def numbers(self, count: int) -> list[str]:
        """Return the line's words if they are exactly `count` integers without leading zeros, or else nothing."""
        words = self.words()
        is_plain = all(word.isascii() and word.isdigit() and (word == "0" or word[0] != "0") for word in words)
        return words if len(words) == count and is_plain else []

    def as_count(self, boards_before: int = 0) -> Count:
        return Count(int(self.words()[0]), self.number, boards_before)

    def size(self, sides: int = 2) -> Size | None:
        """Read the line as a size: `R C`, or `N` if `sides` is 1. Return None if it has another form."""
        words = self.numbers(sides) if len(self.text) < 1000 else []
        return (int(words[0]), int(words[-1])) if words and "0" not in words else None


class State(NamedTuple):
    """Everything that decides how the next line is read."""

    known: FileState
    on_one_line: bool
    after_blank: bool
    ahead: tuple[Line, ...]
    doubt: Line | None
    last_count: Count | None


class Mark:
    """A place to which the cursor can go back."""

    def __init__(self, position: Position, state: State) -> None:
        self.position, self.state = position, state


class Cursor:
    """Reads lines, and lets the grammar look ahead and go back."""

    def __init__(self, stream: Stream, options: ReadOptions) -> None:
        self.stream, self._given = stream, options.alphabets
        self.known = FileState.at_start(options.game, options.alphabets)
        self.on_one_line = False  # whether the last board stood on one line
        self.after_blank = False  # whether a blank line or a fence has come since the last line that was returned
        self.ahead: list[Line] = []  # lines that were read and put back; the next one is last
        self.last_count: Count | None = None
        self._empty_row = 0  # for the next Line
        self._doubtful_comment: Line | None = None  # a comment that may be a row drawn with `#`

    def state(self) -> State:
        ahead = tuple(self.ahead)
        return State(self.known, self.on_one_line, self.after_blank, ahead, self._doubtful_comment, self.last_count)

    def mark(self) -> Mark:
        return Mark(self.stream.position, self.state())

    def rewind(self, mark: Mark) -> None:
        self.stream.go_to(mark.position)
        self.known, self.on_one_line, self.after_blank, ahead, self._doubtful_comment, self.last_count = mark.state
        self.ahead, self._empty_row = list(ahead), 0

    @contextmanager
    def trial(self) -> Iterator[None]:
        """Undo whatever is read in the block."""
        mark = self.mark()
        with self.stream.holding(self.stream.offset):
            try:
                yield
            finally:
                self.rewind(mark)

    def note_size_line(self, line: Line, size: Size) -> None:
        self.known = self.known._replace(stated=size, size_line_numbers=len(line.words()))

    def note_symbols(self, parsed: Parsed) -> None:
        self.known = self.known.after(parsed.alphabets)

    def note_board(self, size: Size, rows: Sequence[str] = ()) -> None:
        self.known = self.known.after_board(rows, self.known.alphabets, size)

    def next_position(self) -> Position | None:
        """Return where the next line starts, even if it was put back, or None if a kernel cannot read on from there."""
        self.stream.skip_half_crlf()  # The scanner may have stopped at the CR.
        position = self.ahead[-1].position if self.ahead else self.stream.position
        return None if self._doubtful_comment or position.offset < self.stream.start else position

    def skip_to(self, position: Position) -> None:
        """Move to the end of a board that a kernel has read."""
        self.stream.go_to(position)
        self.ahead, self.after_blank = [], False

    def take(self, past_blanks: bool = True, with_comments: bool = False, limit: int = MAX_LINE) -> Line | None:
        """Return the next line, or None at the end. Without `past_blanks`, also return None at a blank line."""
        if self.ahead:
            return self.ahead.pop() if past_blanks or not self.ahead[-1].after_blank else None
        stream = self.stream
        while past_blanks or not self.after_blank:
            if (text := stream.line(limit)) is None:
                self._check_doubtful_comment(None)
                break
            line = Line(text.removeprefix("\ufeff"), stream.lines, stream.line_start, self.after_blank, self._empty_row)
            if not (body := text.lstrip(BLANK)) or (body[0] in "`~" and is_fence(body, self._given)):
                self.after_blank = True
                if line.has_fields():
                    self._empty_row = self._empty_row or line.number
            elif body[0] != "#" or not has_comment_mark(body) or not self._is_comment(line, body):
                if self._doubtful_comment:
                    self._check_doubtful_comment(line)
                self.after_blank, self._empty_row = False, 0
                return self._with_rest_of_list(line) if body[0] == "[" else line
            elif with_comments:
                return line._replace(is_comment=True)
        return None

    def peek(self, past_blanks: bool = True) -> Line | None:
        if line := self.take(past_blanks):
            self.ahead.append(line)
        return line

    def peek_text(self) -> str:
        return line.text if (line := self.peek()) else ""

    def put_back(self, lines: list[Line]) -> None:
        self.ahead += reversed(lines)

    def parsed(self, line: Line | None) -> Parsed | None:
        return line.parsed(self.known.alphabets) if line else None

    def is_row(self, line: Line | None) -> bool:
        """Whether a line is a valid row, or a whole board."""
        if (parsed := self.parsed(line)) is None:
            return False
        if self.known.size or parsed.form is not Form.FLAT:
            return self.known.try_size(parsed) is not None
        return True

    def fits(self, line: Line | None, size: Size) -> bool:
        """Whether a line is a row or a whole board of this size."""
        parsed = self.parsed(line)
        return parsed is not None and (parsed.size[1] == size[1] or parsed.fills(size))

    def rows_ahead(self, most: int, past_blanks: bool) -> int:
        """Count the valid rows that come next, up to `most`, without taking them."""
        taken: list[Line] = []
        while len(taken) < most and self.is_row(self.peek(past_blanks)) and (line := self.take()):
            taken.append(line)
        self.put_back(taken)
        return len(taken)

    def is_closing_end(self, line: Line) -> bool:
        """Whether a line is the word `end`, with nothing after it."""
        return line.text.strip(PADDING).lower() == "end" and self.peek() is None

    def is_end_mark(self, line: Line) -> bool:
        """Whether a line is a last `0 0` or `0` in a file with size lines. A whole board is never an end mark."""
        size = self.known.stated
        if not (size and self.known.size_line_numbers) or line.words() not in (["0"], ["0", "0"]):
            return False
        parsed = self.parsed(line)
        return not (parsed and parsed.fills(size)) and self.peek() is None

    def _with_rest_of_list(self, line: Line) -> Line:
        if not opens_a_list(line.text) or "{" in line.text:
            return line
        from .lists import join_list

        text, limit = join_list(line.text, self.stream, self.known.game.size)
        return line._replace(text=text.replace("\n", " "), joined=text if "\n" in text else "", passed_limit=limit)

    def _is_comment(self, line: Line, body: str) -> bool:
        if "#" in self._given[0]:
            return not line.parsed(self._given) and not _is_row_with_typos(body, self._given[0])
        if self._given == PAIRS and self._may_be_drawn(body):
            self._doubtful_comment = self._doubtful_comment or line
        return True

    def _may_be_drawn(self, body: str) -> bool:
        """Whether a comment could be a row of a board in which `#` means on, given the file so far."""
        alphabets, size = self.known.alphabets, self.known.size
        if len(alphabets) == 1 and not (alphabets == (".o",) and "o" in body.lower()):
            return False
        cells = len(_spaced_cells(body))
        return (not size or cells in (size[1], size[0] * size[1])) and bool(re.fullmatch(_DRAWN_ROW, body))

    def _check_doubtful_comment(self, line: Line | None) -> None:
        """Refuse a comment that may be a row, if nothing follows it or the next line looks the same."""
        doubt, self._doubtful_comment = self._doubtful_comment, None
        if doubt and (line is None or re.fullmatch(_DRAWN_ROW, line.text.lstrip(BLANK))):
            raise BoardError(
                "this could be a comment or a row: if # is a cell, name both symbols, as in --symbols '.#'; "
                "if not, add a word to the comment",
                line=doubt.number,
            )


def has_comment_mark(body: str) -> bool:
    return body.startswith(("# ", "#\t")) or body.rstrip(PADDING) == "#"


def is_fence(body: str, alphabets: Alphabets = PAIRS) -> bool:
    """Whether a line opens or closes a block of code in Markdown. It does not if it is a row, or holds a board."""
    fence = re.fullmatch(r"(?:`{3,}|~{3,}) ?([\w+-]*)[ \t]*", body)
    return fence is not None and body[0] not in alphabets[0] and not holds_a_board(fence[1], alphabets)


def _spaced_cells(body: str) -> list[str]:
    return body.translate(_TO_SPACES).replace("/", " ").replace("|", " ").split()


def _is_row_with_typos(body: str, symbols: str) -> bool:
    """Whether a line is spaced cells apart from a few characters. A ruler such as `# -----` is not."""
    words = _spaced_cells(body)
    characters = "".join(words).lower()
    typos = sum(character not in symbols.lower() for character in characters)
    return len(words) >= 3 and max(map(len, words)) <= 2 and typos <= max(len(characters) // 4, 1)
