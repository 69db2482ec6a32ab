"""How cells are spelled: the symbols, and the ways to write a row or a whole board on one line."""

from __future__ import annotations

from .errors import BoardError, LimitError, OptionError, plural, quote

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any

    Size = tuple[int, int]
    Pairs = tuple[str, ...]

# Off, then on. No symbol is off in one pair and on in another, so text that fits two pairs reads alike in both.
PAIRS = ("wb", "01", ".x", "-x", ".*", ".o", "-+")
MAX_SIDE = 4096
MAX_NESTING = 32
PADDING = " \t\xa0\ufeff,;\"'"  # may stand between and around cells
MARKS = PADDING + "/|[]"

# The forms of a line: `1001` or `1 0 0 1`, `10 01`, `10/01`, and `[[1, 0], [0, 1]]` or `["10", "01"]`.
RUN, SPACED, JOINED, LISTED = range(4)

_alphabets: dict[str, tuple[str, dict[int, int]]] = {}


def symbol_pairs(symbols: str | None) -> Pairs:
    """The pairs that a file may use, given `--symbols`."""
    if symbols is None:
        return PAIRS
    two = isinstance(symbols, str) and len(set(symbols)) == len(symbols) == 2
    if not two or not symbols.isprintable() or set(symbols) & set(MARKS + "{"):
        raise OptionError(
            f"--symbols takes two different characters, off then on, that are not separators; found {quote(symbols)}"
        )
    return (symbols,)


def any_case(pair: str) -> bool:
    """Case is ignored unless it is what tells the two symbols apart."""
    return pair[0].lower() != pair[1].lower()


def alphabet(pair: str) -> tuple[str, dict[int, int]]:
    """Every character that a line of `pair` may hold, and the table that turns them into `01 ,"/[]`."""
    if pair not in _alphabets:
        meaning = dict(zip(MARKS, ' ,  ,,""//[]', strict=True))
        for symbol, digit in zip(pair, "01", strict=True):
            meaning[symbol] = digit
            if any_case(pair) and len(symbol.swapcase()) == 1:
                meaning[symbol.swapcase()] = digit
        _alphabets[pair] = "".join(meaning), {ord(key): ord(value) for key, value in meaning.items()}
    return _alphabets[pair]


class Spelling:
    """One line, read: its rows as 0/1 strings, its form, and the pairs that it fits."""

    __slots__ = ("form", "pairs", "rows")

    def __init__(self, rows: list[str], form: int, pairs: Pairs) -> None:
        self.rows, self.form, self.pairs = rows, form, pairs

    @property
    def size(self) -> Size:
        return len(self.rows), len(self.rows[0])


def spell(text: str, pairs: Pairs) -> Spelling:
    """Read one line of cells."""
    fits = tuple([pair for pair in pairs if not text.strip(alphabet(pair)[0])])
    if not fits:
        raise _bad_symbol(text, pairs)
    body = text.translate(alphabet(fits[0])[1]).strip(' ,"')
    if not body.strip("01") and 0 < len(body) <= MAX_SIDE:
        return Spelling([body], RUN, fits)
    if len(body) > MAX_SIDE and max(body.count("/"), body.count("]") - 1) > MAX_SIDE:
        raise LimitError(f"a board has at most {MAX_SIDE} rows")
    if "[" in body or "]" in body:
        rows, form = _listed(body)
    elif "/" in body:
        rows, form = [_one_row(part) for part in body.removesuffix("/").split("/")], JOINED
    else:
        rows = _groups(body)
        form = RUN if len(rows) == 1 else SPACED
    _check_widths(rows)
    return Spelling(rows, form, fits)


def spell_rows(rows: Iterable[Any], pairs: Pairs) -> Spelling:
    """Read a list of rows, each a string or a sequence of cells: symbols, or numbers equal to 0 or 1."""
    digits = []
    for number, row in enumerate(rows, 1):
        try:
            if not isinstance(row, str):
                row = row.tolist() if hasattr(row, "tolist") else row
                if not isinstance(row, list | tuple):
                    raise BoardError(f"expected a row of cells, found {quote(row)}")
                if not all(isinstance(cell, str) and len(cell) == 1 and cell not in MARKS for cell in row):
                    digits.append(cell_digits(row))
                    continue
                row = "".join(row)
            spelling = spell(row, pairs)
            if len(spelling.rows) > 1:
                raise BoardError(f"expected one row, found {quote(row)}")
        except BoardError as error:
            raise BoardError(f"row {number}{', ' if error.column else ': '}{error}") from None
        pairs = spelling.pairs
        digits.append(spelling.rows[0])
    _check_widths(digits)
    return Spelling(digits, LISTED, pairs)


def cell_digits(cells: list[Any] | tuple[Any, ...]) -> str:
    try:
        return "".join(map({0: "0", 1: "1"}.__getitem__, cells))
    except (KeyError, TypeError):
        at = next(at for at, cell in enumerate(cells) if hasattr(cell, "__len__") or cell not in {0, 1})
        raise BoardError(f"expected 0 or 1, found {quote(cells[at])}", column=at + 1) from None


def to_bits(rows: Iterable[str]) -> int:
    """Cell (row, col) is bit `row * cols + col`."""
    return int("".join(rows)[::-1], 2)


def to_rows(bits: int, size: Size) -> list[str]:
    cells, cols = size[0] * size[1], size[1]
    digits = f"{bits:0{cells}b}"[::-1]
    return [digits[start : start + cols] for start in range(0, cells, cols)]


def one_line(bits: int, size: Size) -> str:
    """0/1 rows joined by slashes. A single row ends in one, so that it is no flat board."""
    return "/".join(to_rows(bits, size)) + "/" * (size[0] == 1)


def cells_on(bits: int, size: Size) -> list[tuple[int, int]]:
    return [divmod(cell, size[1]) for cell, digit in enumerate(f"{bits:b}"[::-1]) if digit == "1"]


def size_text(size: Size) -> str:
    return f"{size[0]}x{size[1]}"


def _groups(body: str) -> list[str]:
    """Split at separators. Cells that are separated one by one make a single group."""
    if ",," in body.replace(" ", ""):
        raise BoardError("found an empty field between two cells")
    body = body.replace(",", " ").replace('"', " ")
    if "11" not in body.replace("0", "1"):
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


def _listed(body: str) -> tuple[list[str], int]:
    if body[: 4 * MAX_NESTING].replace(" ", "").startswith("[" * (MAX_NESTING + 1)):
        raise LimitError(f"lists are nested more than {MAX_NESTING} deep")
    inner = body[1:-1]
    nested = "[" in inner or "]" in inner
    if nested:
        *closed, tail = inner.split("]")
        opened = [part.partition("[") for part in closed]
        rows = [row for _, _, row in opened]
        between = tail + "".join(before if bracket else "]" for before, bracket, _ in opened)
    else:
        parts = inner.split('"', 2 * MAX_SIDE + 1)
        rows, between = parts[1::2], "".join(parts[::2]) + '"' * (len(parts) % 2 == 0)
    stray = "/" in body or ((rows or nested) and between.strip(" ,")) or any("[" in row for row in rows)
    if body[0] + body[-1] != "[]" or stray:
        raise BoardError("expected a list of rows, as in [[1, 0], [0, 1]]")
    rows = [_one_row(row) for row in rows] or _groups(inner.strip(" ,"))
    if not nested and all(len(row) == 1 for row in rows):  # a list of cells
        return ["".join(rows)], RUN
    return rows, RUN if len(rows) == 1 and not nested and '"' not in inner else LISTED


def _check_widths(rows: list[str]) -> None:
    if not any(rows):
        raise BoardError("expected a board, found no cells")
    for number, row in enumerate(rows, 1):
        if len(row) != len(rows[0]):
            raise BoardError(f"row {number} has {plural(len(row), 'cell')}, but row 1 has {len(rows[0])}")


def _bad_symbol(text: str, pairs: Pairs) -> BoardError:
    """Blame the first character outside the pair that most of the line is in."""
    scores = {pair: sum(map(text[:200].lower().count, pair.lower())) for pair in pairs}
    pair = max(pairs, key=scores.__getitem__)
    at = len(text) - len(text.lstrip(alphabet(pair)[0]))
    found, expected = repr(text[at]), f"{pair[1]!r} or {pair[0]!r}"
    if "\udc80" <= text[at] <= "\udcff":
        found = f"the byte {ord(text[at]) & 0xFF:#x}, which is not UTF-8"
    elif text[at] == "\0":
        found += " (binary data, or UTF-16 without a byte-order mark?)"
    elif pair == "01" and "e+" in text[:40].lower():
        found += " (a spreadsheet turned the board into a number: keep the column as text)"
    elif pairs == PAIRS:
        found += f" (cells are one of {' '.join(PAIRS)}; --symbols names another pair)"
        expected = expected if scores[pair] else "a cell"
    return BoardError(f"expected {expected}, found {found}", column=at + 1)
