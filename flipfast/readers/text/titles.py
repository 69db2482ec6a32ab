"""Tells a title from a damaged board. If the first board fails, it also guesses what the file was meant to be."""

import re
from collections import Counter

from ...errors import quote
from ...packing import DIGITS, Size
from ...parsing.boards import Form
from ...parsing.symbols import DELIMITERS, MARKS, PADDING, Alphabets
from .cursor import Line, has_own_rules

MOSTLY = 3 / 4
MAX_EXAMINED = 10_000  # characters of a line
_ONE_DIGIT = r"-?[0-9](?:\.[0-9]*)?(?:e[+-]?[0-9]+)?"
_MISSING = r"(?:#?n/a|<na>|-?nan|na|null|none|-?inf)(?!\w)"
# What a spreadsheet leaves of a board: a number such as 1.1001E+15, or an error such as #VALUE!.
_SPOILED = (
    r"(?i)(?:^|[,;\t])[ \"']*(?:[0-9]+(?:[.,][0-9]+)?e\+?[0-9]+|#(?:[a-z/0_]+[!?]|n/a)|err:[0-9]+)[ \"']*(?:$|[,;\t])"
)
# What is left of a game ID or a machine, or a whole one behind a label.
_BROKEN_RULES = (
    r"^\s*(?:[0-9]+x[0-9]+[:;][0-9a-f]{4,}\b|\[?[.#]{2,}[\] ].*[0-9],[0-9])"
    r"|\b[0-9]++x[0-9]++:[0-9a-f]{4,}+,[0-9a-f]++\b|\[[.#]{2,}+\] *+\([0-9]"
)
_CODE = r"""^\s*(?:<[?!/a-zA-Z]|#include|#define|import |def |//|/\*)|[{}]|\w\s*=\s*[\[({"']|\);"""


def is_damaged_board(line: Line, alphabets: Alphabets, size: Size | None) -> bool:
    """Whether a line of words is too much like a board to be skipped as a title."""
    if re.search(_BROKEN_RULES, line.text) or _has_high_digits(line, alphabets, size):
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
    text = "".join(line.words()).replace(" ", "").lower()
    likely = [each.lower() for each in alphabets if each.isalnum() or "/" in text or not line.is_prose()]
    cells = max((sum(map(text.count, {*each, *"/|[]"})) for each in likely), default=0)
    return cells >= max(MOSTLY * len(text), 3) or _has_mostly_cell_fields(line.text.lower(), likely)


def _has_mostly_cell_fields(text: str, alphabets: list[str]) -> bool:
    """Whether most fields are cells or rows, however long the others are. Any one digit counts, as does a `nan`."""
    fields = re.findall(rf"{_MISSING}|[^{re.escape(MARKS)}]+", text[:MAX_EXAMINED])
    digits = [field for field in fields if re.fullmatch(_ONE_DIGIT, field)]
    if len(digits) > 2 and digits == sorted(set(digits)):  # They number the columns, as pandas does.
        return False
    missing = sum(bool(re.fullmatch(_MISSING, field)) for field in fields)
    # The rows of a board have one length, which the numbers in a title seldom have.
    lengths = Counter(len(field) for field in fields if any(not field.strip(each) for each in alphabets))
    cells = max(len(digits), *lengths.values(), 0)
    return cells > 0 and cells + missing >= max(MOSTLY * len(fields), min(len(fields), 3), 2)


def _holds_a_board(text: str, alphabets: Alphabets, size: Size | None) -> bool:
    """Whether a run of cells and separators, not touching other letters or digits, is as long as a board."""
    for symbols in alphabets:
        pattern = rf"(?<![^\W_])[{re.escape(symbols)}][{re.escape(symbols + PADDING)}/|\[\]]*(?![^\W_])"
        for run in re.finditer(pattern, text, re.IGNORECASE):
            found, signs = run[0].lower(), {*symbols.lower()}
            is_rule = len({*found} & signs) == 1 and not found.strip(PADDING)[0].isalnum() and "/" not in found
            smallest = 4 if {*found} & {*"/|["} else 9
            enough = size[0] * size[1] if size else smallest
            if not is_rule and sum(map(found.count, signs)) >= enough:
                return True
    return False


def first_board_hint(title: Line | None, line: Line | None, size: Size | None, field: str, names: bool) -> str:
    """Return a hint to add to an error in the first board, which starts on `line`."""
    above, text = (each.text[:MAX_EXAMINED] if each else "" for each in (title, line))
    if has_own_rules(text):
        return ""
    if re.search(_CODE, above) or re.search(_CODE, text):
        return (
            "; this looks like XML or source code, which flipfast does not read: export the boards as text, CSV or JSON"
        )
    if re.match(r"\s*(?:array\(|tensor\(|\[\[(?!.*\]\s*\]))", text):
        return "; this looks like a printed array: save it with numpy.save, numpy.savetxt or json.dump(array.tolist())"
    if re.match(r"(?i)\W*(?:true|false)\W+(?:true|false)\b", text or above):
        return "; cells are not True and False: save them as 1 and 0"
    if _has_labels(above, text, size):
        return "; if the first column is an index or the rows and columns have labels, save the cells without them"
    if re.search(r"[,;\t]{2}$", text):
        return "; if an empty field stands for a cell that is off, fill it with 0"
    if re.fullmatch(r"[A-Z][a-z]{2,}", text.strip()) and not names and line and not line.is_prose():
        return "; if this is a title, start it with `# `"
    delimiter = max(DELIMITERS, key=above.count)
    if title is None or not (delimiter in above or (len(above.split()) == 1 and not names)):
        return ""
    fields = ", ".join(quote(name.strip(PADDING)) for name in above.split(delimiter, 20)[:20])
    return f"; line {title.number} has the fields {fields}, but no {quote(field)}: name the board's field with --column"


def _has_labels(above: str, text: str, size: Size | None) -> bool:
    """Whether a row seems to start with a label or an index, or to be a header that numbers the columns."""
    label, *cells = re.split(r"\s*[,;\t]\s*|\s+", text.strip())
    if len(cells) >= 2 and [label, *cells] == list(map(str, range(len(cells) + 1))):  # as pandas numbers its columns
        return True
    if len(cells) < 2 or not all(len(cell) == 1 or re.fullmatch(r"[0-9]\.0+", cell) for cell in cells):
        return False
    if size:
        return len(cells) in (size[1], size[0] * size[1])
    return not label or above[:1] in (*",;\t ",) or round(len(cells) ** 0.5) ** 2 == len(cells) >= 9
