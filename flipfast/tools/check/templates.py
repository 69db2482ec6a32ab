"""Reads claimed answers as `solve --template` writes them, with any amount of white space."""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache

from ...core.batch import Answers, Batch, Damaged
from ...errors import quote
from ...files.stream import Stream
from ...kernels import Kernel
from ...writers.lines import Lines
from ...writers.placeholders import FIELDS, HINTS, Distance, Field, Grid, Index, MovesField, Ways
from ...writers.templates import LineTemplate, Template
from .compare import Claims, Failure
from .verdicts import MISSING, Case, judge, judge_impossible

LOOK_AHEAD = 1 << 16  # characters, and so many more for each button:
PER_BUTTON = 160
MARK = "\0"  # This ends each true answer. No argument can hold it, and a name has it spelled out.
Claimed = list[tuple[Field, str]]


@lru_cache(maxsize=256)
def _spaced(literal: bytes) -> re.Pattern[str]:
    """Make a pattern that matches a literal text, with any white space around its words."""
    words = re.findall(r"\w+|\S", literal.decode())
    return re.compile("".join(r"\s*" + re.escape(word) for word in words))


def _tidied(text: str) -> str:
    """Drop blank lines, and the spaces at the ends of the others."""
    return "".join([line + "\n" for line in map(str.rstrip, text.split("\n")) if line])


def _shown(part: bytes | Field, case: Case) -> bytes:
    """Write a part of a template for a message, without giving the answer away."""
    if isinstance(part, bytes):
        return part
    if not part.is_answer:
        return part.text(*case)
    return next((f"{{{name}}}" for name, field in FIELDS.items() if field is part), "{distance}").encode()


class TemplateClaims(Claims):
    """Matches the text of the answers against the template, wherever it differs from what `solve` would write."""

    most_boards = 1 << 14  # The true answers of a whole batch are held as text, so this bounds the memory.

    def __init__(self, stream: Stream, template: Template, allow_longer: bool, kernel: Kernel) -> None:
        self._stream, self._template, self._allow_longer = stream, template, allow_longer
        self.wanted, self.shows_names = template.wanted, template.name is not None
        self._text, self._at = "\n", 0  # Between two answers, `_at` is at the end of a line.
        mark = f"{MARK}\n".encode()
        self._true = Lines(Template([*template.solvable, mark], [*template.impossible, mark], []), kernel)
        self._tidy: Callable[[str], str] = str  # Tidying is slow, so it waits for a right answer that differs.
        start = template.solvable[0]
        self._opening = _spaced(start) if isinstance(start, bytes) and start.strip() else None

    def failures(self, batch: Batch, answers: Answers) -> Iterator[Failure]:
        rendered = str(self._true.render(batch, answers), "utf-8")
        true = self._split(rendered)
        self._fill(len(rendered))
        text, at = self._text, self._at
        for n, answer in enumerate(true):
            if text.startswith(answer, at):
                at += len(answer) - 1
                continue
            self._at = at
            self._fill(LOOK_AHEAD + PER_BUTTON * batch.puzzle.press_shape.cells)
            if verdict := self._verdict(case := Case(batch, answers, n)):
                yield case, verdict
            elif self._tidy is not _tidied:
                self._tidy, self._text, self._at = _tidied, "\n" + _tidied(self._text[self._at :]), 0
                true[:] = self._split(rendered)  # in place, so that this loop goes on with the tidied answers
            text, at = self._text, self._at
        self._at = at

    def skip(self, record: Damaged) -> None:
        self._fill(LOOK_AHEAD)
        self._skip_answer(self._template.invalid, 1)

    def extras(self) -> Iterator[str]:
        self._fill(LOOK_AHEAD)
        while rest := self._rest():
            self._skip_answer(self._template.impossible, 1)
            yield rest
            self._fill(LOOK_AHEAD)

    def _split(self, rendered: str) -> list[str]:
        """Split the true answers. Each gets a line end on both sides, so that it matches whole lines only."""
        return ("\n" + self._tidy(rendered)).split(MARK)[:-1]

    def _verdict(self, case: Case) -> str:
        template = self._template
        expected, other = template.solvable, template.impossible
        if case.distance < 0:
            expected, other = other, expected
        for line in expected, other:
            if (claimed := self._match(line, case)) is None:
                continue
            if line is template.impossible:
                return judge_impossible(case)
            return next(filter(None, (self._judge(case, field, text) for field, text in claimed)), "")
        if not (found := self._rest()):
            return MISSING
        self._skip_answer(expected, case.batch.puzzle.press_shape.size[0])
        wanted = b"".join(_shown(part, case) for part in template.solvable)
        return f"malformed: expected {quote(wanted.decode().strip())}, in {quote(found)}"

    def _match(self, line: LineTemplate, case: Case) -> Claimed | None:
        """Take the next answer if it matches this line, and return the text of each of its fields."""
        claimed, at = [], self._at
        for part in line:
            if not (found := self._pattern(part, case).match(self._text, at)):
                return None
            if isinstance(part, Index) and found[0].strip() != part.text(*case).decode():
                return None
            at = found.end()
            if isinstance(part, Field) and part.is_answer:
                claimed.append((part, found[0]))
        is_empty = at == self._at
        if (is_empty and case.distance > 0) or not (is_empty or self._ends_at(at)):
            return None
        self._at = at
        return claimed

    def _ends_at(self, at: int) -> bool:
        """Whether an answer may end here: with its line, or with white space and the start of another."""
        if re.compile(r"[^\S\n]*(?:\n|\Z)").match(self._text, at):
            return True
        return self._text[at].isspace() and (not self._opening or bool(self._opening.match(self._text, at)))

    def _pattern(self, part: bytes | Field, case: Case) -> re.Pattern[str]:
        if isinstance(part, bytes):
            return _spaced(part)
        if isinstance(part, Distance | Ways | Index):
            return re.compile(r"\s*[0-9]+")
        if isinstance(part, Grid) and part.is_answer:
            return re.compile(rf"(?:[\s/]*[0-9]){{{case.batch.puzzle.press_shape.cells}}}/?")
        if isinstance(part, MovesField):  # they stand on one line, which for a solved board may be empty
            space = r"[ \t]" if case.distance == 0 else r"\s"
            return re.compile(rf"(?i)(?:{space}*r[0-9]+c[0-9]+(?:[ \t,]*r[0-9]+c[0-9]+)*)?")
        return _spaced(part.text(*case))

    def _judge(self, case: Case, field: Field, text: str) -> str:
        if isinstance(field, Distance):
            return judge(case, "distance", text.strip(), self._allow_longer)
        if isinstance(field, MovesField):
            return judge(case, "moves", text.strip() or "0", self._allow_longer)
        digits = re.sub("[^0-9]", "", text)
        if isinstance(field, Grid) and field.column != HINTS:
            return judge(case, "presses", digits, self._allow_longer)
        if case.distance < 0:
            return "unsolvable: claimed a solution, but the board is impossible"
        true = field.text(*case).decode()
        what = "ways" if isinstance(field, Ways) else "hints"
        if digits == true.replace("/", ""):
            return ""
        return f"wrong-{what}: claimed {quote(text.strip())}, true {quote(true)}"

    def _rest(self) -> str:
        """Return the next line that is not blank."""
        found = re.compile(r"\s*(.*)").match(self._text, self._at)
        return found[1].strip() if found else ""

    def _skip_answer(self, line: LineTemplate, grid_rows: int) -> None:
        """Skip to the template's opening words. If it has none, skip as many lines as it has."""
        lines = 1
        if not self._opening:
            grids = sum(isinstance(part, Grid) and part.between_rows == "\n" for part in line)
            text = b"".join(part if isinstance(part, bytes) else b"?" for part in line)
            lines = sum(bool(each.strip()) for each in text.splitlines()) + grids * (grid_rows - 1)
        skipped = re.compile(rf"(?:\s*.*){{{max(lines, 1)}}}").match(self._text, self._at)
        self._at = skipped.end() if skipped else self._at
        if self._opening:
            found = self._opening.search(self._text, self._at)
            self._at = found.start() if found else len(self._text)

    def _fill(self, count: int) -> None:
        """Read whole lines until `count` characters lie ahead, or the input ends."""
        ahead = len(self._text) - self._at
        if ahead >= count:
            return
        parts, stream = [self._text[self._at :]], self._stream
        while ahead < 2 * count and (line := stream.line()) is not None:
            lines = stream.take_lines(LOOK_AHEAD).decode(errors="surrogateescape")
            parts.append(self._tidy(f"\n{line}\n{lines}".replace("\n\ufeff", "\n")[1:]))
            ahead += len(parts[-1].strip())
        if len(parts) > 1:
            self._text, self._at = "".join(parts), 0
