"""Tells a title from a damaged board."""

import re
from contextlib import suppress
from itertools import islice

from ...errors import FlipfastError
from ...packing import DIGITS, Size
from ...parsing.boards import Form, Parsed, blank_decimals, try_line
from ...parsing.doubts import MANY_CELLS, are_mostly_cells
from ...parsing.symbols import MARKS, PADDING, Alphabets, fitting
from .cursor import MAX_TITLE, Cursor, Line

MAX_EXAMINED = 10_000  # characters of a line
MAX_LINES_TO_BOARD = 8  # A title is compared with a board that starts within so many lines.
# What a spreadsheet leaves of a board: a number such as 1.1001E+15, or an error such as #VALUE!.
_SPOILED = (
    r"(?i)(?:^|[,;\t])[ \"']*(?:[0-9]+(?:[.,][0-9]+)?e\+?[0-9]+|#(?:[a-z/0_]+[!?]|n/a)|err:[0-9]+)[ \"']*(?:$|[,;\t])"
)
# What is left of a game ID or a machine, or a whole one behind a label.
_BROKEN_RULES = (
    r"^\s*(?:[0-9]+x[0-9]+[:;][0-9a-f]{4,}\b|\[?[.#]{2,}[\] ].*[0-9],[0-9])"
    r"|\b[0-9]++x[0-9]++:[0-9a-f]{4,}+,[0-9a-f]++\b|\[[.#]{2,}+\] *+\([0-9]"
)
BOOLEANS = r"(?i)^\W*+(?:(?:true|false)\b\W*+){2,}+$"
_LABELLED_NUMBERS = r"\W*+(?:[^\W\d]++ [0-9]++(?: - [0-9]++)?\W*+)++"  # as in `World 1, stage 1`, or `Act 1 - 1`


def is_damaged_board(line: Line, cursor: Cursor) -> bool:
    """Whether a line of words is too much like a board to be skipped as a title."""
    alphabets, size = cursor.known.alphabets, cursor.known.size
    if re.search(_BROKEN_RULES, line.text) or _has_high_digits(line, alphabets, size):
        return True
    if re.search(BOOLEANS, line.text) or line.is_list_of_lists() or _is_like_board_below(line, cursor):
        return True
    return is_mostly_cells(line, alphabets) or is_spoiled(line.text) or _holds_a_board(line.text, alphabets, size)


def _has_high_digits(line: Line, alphabets: Alphabets, size: Size | None) -> bool:
    """Whether a line would be cells if there were more states.

    With two states it has to be a whole board, so that a date can still be a title.
    """
    parsed = line.parsed((DIGITS,))
    if parsed is None:
        return False
    rows, cols = parsed.size
    return len(alphabets[0]) > 2 or (parsed.form is not Form.FLAT and (rows, cols) == (size or (rows, rows)))


def is_spoiled(text: str) -> bool:
    return bool(re.search(_SPOILED, text))


def is_mostly_cells(line: Line, alphabets: Alphabets) -> bool:
    """Whether a line looks like a row or a board with typos. A rule of dashes, dots or stars does not."""
    text = "".join(line.words()).replace(" ", "")
    likely = [each + "/|[]" for each in alphabets if each.isalnum() or "/" in text or not line.is_prose()]
    return are_mostly_cells(text, likely, least=3)


def _is_like_board_below(line: Line, cursor: Cursor) -> bool:
    """Whether a line has a row of the board below it, or has as many fields as that, of which half are valid."""
    words, alphabets = _fields(line.text, MARKS), cursor.known.alphabets
    digits = [word for word in words if len(word) == 1 and word.isdigit()]
    numbers_the_columns = len(digits) > 2 and digits == sorted(set(digits))  # as pandas does
    if numbers_the_columns or not any(fitting(word, alphabets) for word in words):
        return False
    below = None
    with cursor.trial(), suppress(FlipfastError):
        lines = islice(iter(lambda: cursor.take(limit=MAX_TITLE), None), MAX_LINES_TO_BOARD)
        below = next((each for each in lines if cursor.is_row(each) and not _may_be_a_count(each)), None)
    if below is None or not (parsed := cursor.parsed(below)):
        return False
    if _holds_a_row(line.text, below.text, parsed):
        return True
    # A slash divides fields only if it does so below, since it may be part of `n/a`.
    marks = PADDING + "".join({*below.text} & {*MARKS})
    fields, models = _fields(line.text, marks), _fields(below.text, marks)
    if len(models[0]) == 1 and re.fullmatch(_LABELLED_NUMBERS, line.text):
        return False
    if _is_half_valid(fields, len(models), len(models[0]), parsed.alphabets):
        return True
    # A title has no field for each cell or for each row, however the board below is written.
    rows, cols = cursor.known.size or parsed.size
    shapes = [(rows * cols, 1), (rows, cols)] if rows * cols >= MANY_CELLS else []
    return any(_is_half_valid(fields, count, length, alphabets) for count, length in shapes)


def _may_be_a_count(line: Line) -> bool:
    return any(len(number) < MANY_CELLS for number in line.numbers(1))


def _holds_a_row(text: str, model: str, parsed: Parsed) -> bool:
    """Whether a text has a whole valid row, if it is split where the rows of a model board on one line are joined.

    Skipping such a line would lose a board in silence. A skipped row of a board on several lines ends in an error.
    """
    rows, cols = parsed.size
    gaps = re.split(f"[^{re.escape(MARKS)}]", blank_decimals(model), maxsplit=cols + 1)  # gaps[n] follows cell n
    joints = "".join({*gaps[cols]} - {*gaps[1]}) if rows > 1 else ""
    fields = _fields(text, joints.replace(" ", "") or joints) if joints else []
    found = (try_line(field.strip(MARKS), parsed.alphabets) for field in fields)
    return any(row and row.size == (1, cols) for row in found)


def _is_half_valid(fields: list[str], count: int, length: int, alphabets: Alphabets) -> bool:
    """Whether there are `count` fields, of which half are `length` cells. A long line may have lost or gained one."""
    valid = sum(len(field) == length and bool(fitting(field, alphabets)) for field in fields)
    return abs(len(fields) - count) <= count // 8 and 2 * valid >= len(fields)


def _fields(text: str, marks: str) -> list[str]:
    return re.findall(f"[^{re.escape(marks)}]+", blank_decimals(text[:MAX_EXAMINED]))


def _holds_a_board(text: str, alphabets: Alphabets, size: Size | None) -> bool:
    """Whether a run of cells and separators, not touching other letters or digits, is as long as a board."""
    for symbols in alphabets:
        pattern = rf"(?<![^\W_])[{re.escape(symbols)}][{re.escape(symbols + PADDING)}/|\[\]]*(?![^\W_])"
        for run in re.finditer(pattern, text, re.IGNORECASE):
            found, signs = run[0].lower(), {*symbols.lower()}
            is_rule = len({*found} & signs) == 1 and not found.strip(PADDING)[0].isalnum() and "/" not in found
            smallest = 4 if {*found} & {*"/|["} else MANY_CELLS
            enough = size[0] * size[1] if size else smallest
            if not is_rule and sum(map(found.count, signs)) >= enough:
                return True
    return False
