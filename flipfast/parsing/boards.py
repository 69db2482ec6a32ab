"""Parses a board: one row or a whole board on a line, several lines, or lists of cells."""

import re
from collections.abc import Iterable, Sequence
from enum import Enum
from functools import lru_cache
from math import isqrt
from typing import Any

from ..errors import BoardError, LimitError, plural, quote
from ..packing import DIGITS, HOLE, Size
from .symbols import MARKS, PADDING, Alphabets, alphabet, bad_symbol, fitting

MAX_SIDE = 16384
MAX_NESTING = 32
SHORT_ROW = 15  # characters
SIZE_FLAG = "give the size with --size ROWSxCOLS"
AS_FLAT_BOARDS = f"if this list holds flat boards, {SIZE_FLAG}"
AS_PACKED = (
    "if this is a packed integer, that is read only from a JSON number, or from a numeric column of Parquet, Arrow or "
    "NumPy, in a game with a size"
)
# A cell as numpy.savetxt and pandas write it: 1.0, or 1.000000000000000000e+00.
DECIMAL = r"(?<![\w.+-])([0-9])(?:\.0*(?:[eE][+-]?0+)?|[eE][+-]?0+)(?![\w.+-])"
# How a machine starts, and a game ID, with room for a typo. `[Level pack] (easy)` and `4x4:easy,hard` stay titles.
_MACHINE = r"\s*\[(?=[^\]]?[.#])[.#]*+[^\]]?[.#]*\]\s*[({]\s*[-0-9)]"
_GAME_ID = r"\s*[0-9]+x[0-9]+[a-z]?:(?:[0-9a-fA-F]*+\w?[0-9a-fA-F]*,\w*|[0-9a-fA-F]{5,})\s*$"


class Form(Enum):
    """How the cells of a board were written."""

    FLAT = "1001, or 1 0 0 1: a row, or all the cells of a board"
    GROUPS = "10 01"
    JOINED = "10/01"
    LISTED = "[[1, 0], [0, 1]], a list of strings, or a line for each row"


class Parsed:
    """The result of parsing: rows of digits and holes, their form, and the alphabets that they could be in.

    If the board came as several lines or strings, `lines` has those as they were written, the blank ones too.
    """

    def __init__(self, rows: list[str], form: Form, alphabets: Alphabets, lines: Sequence[str] = ()) -> None:
        self.rows, self.form, self.alphabets, self.lines = rows, form, alphabets, lines

    @property
    def size(self) -> Size:
        return len(self.rows), len(self.rows[0])

    @property
    def cells(self) -> int:
        return len(self.rows) * len(self.rows[0])

    def fills(self, size: Size) -> bool:
        return self.cells == size[0] * size[1]


def parse_board(value: Any, alphabets: Alphabets, flat_lists: bool = False) -> Parsed:
    """Parse a whole board from text or from rows. With `flat_lists`, a list of single cells is a flat board."""
    if isinstance(value, bytes | bytearray):
        value = value.decode(errors="surrogateescape")
    if isinstance(value, str):
        return _parse_text(value, alphabets)
    is_ordered = hasattr(value, "__iter__") and not isinstance(value, set | frozenset | dict)
    if not is_ordered or getattr(value, "ndim", None) == 0:
        raise BoardError(f"expected a board as text or rows, found {quote(value)}")
    if hasattr(value, "__array__") and not hasattr(value, "tolist"):
        value = value.__array__()
    items = value.tolist() if hasattr(value, "tolist") else list(value)
    if flat_lists and items and not hasattr(items[0], "__iter__"):
        return Parsed([_number_digits(items, len(alphabets[0]))], Form.FLAT, alphabets)
    if not all(isinstance(item, str) for item in items):
        return _parse_rows(items, alphabets)
    lines = [item.rstrip("\r\n") for item in items]
    if flat_lists and {*map(len, lines)} == {1}:
        flat = parse_line(" ".join(lines), alphabets)
        return Parsed(flat.rows, flat.form, flat.alphabets, lines)
    return _parse_rows([line for line in lines if line.strip()], alphabets, lines)


def parse_line(text: str, alphabets: Alphabets) -> Parsed:
    """Parse one line of cells. Results for short lines are cached and shared, so do not change them."""
    return _parse_short_line(text, alphabets) if len(text) <= SHORT_ROW else _parse_line(text, alphabets)


def _parse_line(text: str, alphabets: Alphabets) -> Parsed:
    fits = fitting(text, alphabets)
    if fits == ("01",) and text.encode().isdigit():  # a very large board is then not held twice
        return Parsed([text], Form.FLAT, fits)
    if not fits:
        text, fits = _without_decimals(text, alphabets)
    body = text.translate(alphabet(fits[0]).to_plain).strip(' ,"')
    if body.encode().isdigit():
        return Parsed([body], Form.FLAT, fits)
    if len(body) > MAX_SIDE and _count_rows(body) > MAX_SIDE:
        raise LimitError(f"a board has at most {MAX_SIDE} rows").suggest(AS_FLAT_BOARDS if body[0] == "[" else "")
    if "[" in body or "]" in body:
        rows, form = _listed(body)
    elif "/" in body:
        rows = [row if row.isdigit() else _one_row(row) for row in body.removesuffix("/").split("/")]
        form = Form.JOINED
    else:
        rows = _groups(body)
        form = Form.FLAT if len(rows) == 1 else Form.GROUPS
    _check_widths(rows)
    return Parsed(rows, form, fits)


_parse_short_line = lru_cache(maxsize=4096)(_parse_line)


def _count_rows(body: str) -> int:
    """Count a long line's rows without splitting it. They end in slashes, in brackets, or in the quotes of a list."""
    quoted = body.count('"') // 2 if body.count("]") == 1 else 0
    return max(body.count("/"), body.count("]") - 1, quoted)


def try_line(text: str, alphabets: Alphabets) -> Parsed | None:
    """Parse one line of cells, or return None if it is not one."""
    if not fitting(text, alphabets) and not _has_decimals(text):  # spares working out a message
        return None
    try:
        return parse_line(text, alphabets)
    except BoardError:
        return None


def holds_a_board(text: str, alphabets: Alphabets) -> bool:
    """Whether a field is valid cells, and more of them than a short word or a number would be."""
    parsed = try_line(text, alphabets) if len(text) < 10_000 else None
    return parsed is not None and parsed.cells >= 4


def has_own_rules(text: str) -> bool:
    """Whether a line looks like a machine or a game ID, even a damaged one. Such a line has its own buttons."""
    if "(" in text or "{" in text:
        return bool(re.match(_MACHINE, text))
    return ":" in text and bool(re.match(_GAME_ID, text))


def is_row_or_board(cells: int) -> bool:
    """Whether a line of this many cells could be either a row or a flat square board."""
    return cells >= 9 and isqrt(cells) ** 2 == cells


def flat_size(cells: int) -> Size:
    """Return the size of flat cells that are a whole grid and have no size to go by."""
    return (isqrt(cells), isqrt(cells)) if is_row_or_board(cells) else (1, cells)


def blank_decimals(text: str) -> str:
    """Turn `1.0` into `1  `, which keeps every character in its column."""
    return re.sub(DECIMAL, lambda cell: cell[1].ljust(len(cell[0])), text)


def _has_decimals(text: str) -> bool:
    return bool(re.search(DECIMAL, text[:100]))


def _without_decimals(text: str, alphabets: Alphabets) -> tuple[str, Alphabets]:
    """Read a line that fits no alphabet as digits that are written as decimals, or raise its error."""
    digits = tuple([each for each in alphabets if DIGITS.startswith(each)])
    if digits and _has_decimals(text):
        text, alphabets = blank_decimals(text), digits
        if fitting(text, digits):
            return text, digits
    raise bad_symbol(text, alphabets)


def _parse_text(text: str, alphabets: Alphabets) -> Parsed:
    if "\n" not in text and "\r" not in text:
        return parse_line(text, alphabets)
    lines = text.replace("\r\n", "\n").replace("\r", "\n").split("\n")
    rows = [line for line in lines if line.strip()]
    if len(rows) < 2 or opens_a_list(rows[0]):
        return parse_line(" ".join(rows), alphabets)
    return _parse_rows(rows, alphabets, lines)


def opens_a_list(line: str) -> bool:
    """Whether a line starts a list in brackets that goes on below it."""
    return line.lstrip(PADDING).startswith("[") and line.count("[") > line.count("]")


def _parse_rows(rows: Iterable[Any], alphabets: Alphabets, lines: Sequence[str] = ()) -> Parsed:
    digits = []
    for number, row in enumerate(rows, 1):
        try:
            parsed = _parse_row(row, alphabets)
        except BoardError as error:
            raise BoardError(f"row {number}, {error}" if error.column else f"row {number}: {error}") from None
        alphabets = parsed.alphabets
        digits.append(parsed.rows[0])
    _check_widths(digits)
    return Parsed(digits, Form.LISTED, alphabets, lines)


def _parse_row(row: Any, alphabets: Alphabets) -> Parsed:
    """Parse one row, which is a string or a sequence of symbols or numbers."""
    if not isinstance(row, str):
        row = row.tolist() if hasattr(row, "tolist") else row
        if not isinstance(row, list | tuple):
            hint = "; a flat list needs a game with a size, and exactly its cells" if isinstance(row, int) else ""
            raise BoardError(f"expected a row of cells, found {quote(row)}{hint}")
        if not all(isinstance(cell, str) and len(cell) == 1 and cell not in MARKS for cell in row):
            return Parsed([_number_digits(row, len(alphabets[0]))], Form.FLAT, alphabets)
        row = "".join(row)
    parsed = parse_line(row, alphabets)
    if len(parsed.rows) > 1:
        raise BoardError(f"expected one row, found {quote(row)}")
    return parsed


def expected_values(states: int) -> str:
    return "0 or 1" if states == 2 else f"0 to {states - 1}"


def _number_digits(cells: Sequence[Any], states: int) -> str:
    digits: dict[object, str] = {**dict(enumerate(DIGITS[:states])), HOLE: HOLE}
    found: list[str] = []
    try:
        found.extend(map(digits.__getitem__, cells))  # After an error, it holds the cells before the bad one.
    except (KeyError, TypeError, ValueError):
        cause = f"expected {expected_values(states)}, found {quote(cells[len(found)])}"
        raise BoardError(cause, column=len(found) + 1) from None
    return "".join(found)


def _groups(body: str) -> list[str]:
    """Split a line at its separators. Cells that are all separated one by one count as a single group."""
    if ",," in body.replace(" ", ""):
        raise BoardError("found an empty field between two cells")
    body = body.replace(",", " ").replace('"', " ")
    if not re.search("[^ ][^ ]", body):
        return [body.replace(" ", "")]
    groups = body.split(None, MAX_SIDE)
    if len(groups) > MAX_SIDE:
        raise BoardError("found cells that are separated in some places and not in others")
    return groups


def _one_row(part: str) -> str:
    groups = _groups(part.strip(' ,"'))
    if len(groups) > 1:
        raise BoardError("found a row whose cells are separated in some places and not in others")
    return groups[0]


def _listed(body: str) -> tuple[list[str], Form]:
    """Parse a line in brackets: a list of cells, of strings or of lists."""
    if body[: 4 * MAX_NESTING].replace(" ", "").startswith("[" * (MAX_NESTING + 1)):
        raise LimitError(f"lists are nested more than {MAX_NESTING} deep")
    inner = body[1:-1]
    is_nested = "[" in inner or "]" in inner
    rows, between = _inner_lists(inner) if is_nested else _quoted_rows(inner)
    has_stray = "/" in body or ((rows or is_nested) and between.strip(" ,")) or any("[" in row for row in rows)
    if body[0] + body[-1] != "[]" or has_stray:
        hint = "a bracket is not closed" if body.count("[") > body.count("]") else ""
        raise BoardError("expected a list of rows, as in [[1, 0], [0, 1]]").suggest(hint)
    rows = [_one_row(row) for row in rows] or _groups(inner.strip(" ,"))
    if not is_nested and all(len(row) == 1 for row in rows):  # a list of cells
        return ["".join(rows)], Form.FLAT
    is_one_row = len(rows) == 1 and not is_nested and '"' not in inner
    return rows, Form.FLAT if is_one_row else Form.LISTED


def _inner_lists(inner: str) -> tuple[list[str], str]:
    """Return the text inside each pair of inner brackets, and all the text between the pairs."""
    *closed, between = inner.split("]")
    rows = []
    for part in closed:
        before, bracket, row = part.partition("[")
        rows.append(row)
        between += before if bracket else "]"
    return rows, between


def _quoted_rows(inner: str) -> tuple[list[str], str]:
    """Return the text inside each pair of quotes, and all the rest. An unclosed quote is part of the rest."""
    parts = inner.split('"', 2 * MAX_SIDE + 1)
    between = "".join(parts[::2])
    return parts[1::2], between if len(parts) % 2 else between + '"'


def _check_widths(rows: list[str]) -> None:
    if not any(rows):
        raise BoardError("expected a board, found no cells")
    for number, row in enumerate(rows, 1):
        if len(row) != len(rows[0]):
            raise BoardError(f"row {number} has {plural(len(row), 'cell')}, but row 1 has {len(rows[0])}")
