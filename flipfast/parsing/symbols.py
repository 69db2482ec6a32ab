"""The characters that stand for cells, and those that may stand between them."""

import re
from functools import lru_cache

from ..errors import BoardError, FlipfastError, OptionError, quote
from ..packing import DIGITS, HOLE

Alphabets = tuple[str, ...]  # each has a symbol for every state, from off upward

# No symbol is off in one pair and on in another, so text that fits two pairs reads alike in both.
PAIRS = ("wb", "01", ".x", "-x", ".*", ".o", "-+")
DELIMITERS = ",;\t"  # between the fields of a spreadsheet's row
PADDING = " \t\xa0\ufeff,;\"'"  # may stand between and around cells
MARKS = PADDING + "/|[]"
SHORT = 256  # characters; above this, deleting bytes is several times faster than making a set
SIZE_WITH_X = r"\s*[1-9][0-9]* ?[xX*\xd7] ?[1-9][0-9]*\s*"
_PLAIN_MARKS = ' ,  ,,""//[]'  # what each of those means


class Alphabet:
    """The characters that a line of cells may hold, and a table that turns them into digits, holes and ` ,"/[]`."""

    def __init__(self, characters: str, to_plain: dict[int, int]) -> None:
        self.characters, self.to_plain = characters, to_plain


def alphabets_for(symbols: str | None, states: int = 2) -> Alphabets:
    """Return the alphabets that a file may use, given --symbols."""
    if symbols is None:
        return PAIRS if states == 2 else (DIGITS[:states],)
    is_complete = isinstance(symbols, str) and len(set(symbols)) == len(symbols) == states
    if not is_complete or not symbols.isprintable() or set(symbols) & set(MARKS + "{"):
        count = "two" if states == 2 else states
        raise OptionError(
            f"--symbols takes {count} different characters, off then on, that are not separators; "
            f"found {quote(symbols)}"
        )
    return (symbols,)


def any_case(symbols: str) -> bool:
    """Whether case is ignored. It is, unless two of the symbols differ only in case."""
    return len({symbol.lower() for symbol in symbols}) == len(symbols)


@lru_cache(maxsize=64)
def alphabet(symbols: str) -> Alphabet:
    meaning = {HOLE: HOLE, **dict(zip(MARKS, _PLAIN_MARKS, strict=True))}
    for symbol, digit in zip(symbols, DIGITS, strict=False):
        meaning[symbol] = digit
        if any_case(symbols) and len(symbol.swapcase()) == 1:
            meaning[symbol.swapcase()] = digit
    to_plain = {ord(key): ord(value) for key, value in meaning.items()}
    return Alphabet("".join(meaning), to_plain)


@lru_cache(maxsize=64)
def ascii_values(symbols: str) -> dict[str, int]:
    """Map each ASCII character that stands for a cell to the cell's value."""
    meanings = alphabet(symbols).to_plain.items()
    return {chr(code): int(chr(plain)) for code, plain in meanings if code < 128 and chr(plain) in DIGITS}


def fitting(text: str, alphabets: Alphabets) -> Alphabets:
    """Keep the alphabets that have every character of the text."""
    fits = _having(frozenset(text[:SHORT]), alphabets)
    if len(text) <= SHORT:
        return fits
    # What is left without the commonest characters is short, as a rule.
    others = text.encode(errors="surrogatepass").translate(None, text[:SHORT].encode("ascii", "ignore"))
    return _having(frozenset(others.decode(errors="surrogatepass")), fits)


@lru_cache(maxsize=256)
def _having(characters: frozenset[str], alphabets: Alphabets) -> Alphabets:
    return tuple([each for each in alphabets if characters.issubset(alphabet(each).characters)])


def bad_symbol(text: str, alphabets: Alphabets) -> BoardError:
    """Make the error for the first character outside the alphabet that fits the line best."""
    scores = {each: sum(map(text[:200].lower().count, each.lower())) for each in alphabets}
    symbols = max(alphabets, key=scores.__getitem__)
    at = len(text) - len(text.lstrip(alphabet(symbols).characters))
    found, hint = repr(text[at]), ""
    expected = f"{symbols[1]!r} or {symbols[0]!r}" if len(symbols) == 2 else f"one of {' '.join(symbols)}"
    if "\udc80" <= text[at] <= "\udcff":
        found = f"the byte {ord(text[at]) & 0xFF:#x}, which is not UTF-8"
    elif text[at] == "\0":
        hint = "is this binary data, or UTF-16 without a byte-order mark?"
    elif re.fullmatch(SIZE_WITH_X, text[:100]):
        hint = "a size line is written ROWS COLS, with a space"
    elif symbols.isdigit() and "e+" in text[:40].lower():
        hint = "a spreadsheet turned the board into a number: keep the column as text"
    elif text[at] == str(len(symbols)) and DIGITS.startswith(symbols) and "0" not in text:
        from_one = DIGITS[1 : len(symbols) + 1]
        hint = f"if the states count from 1, give --symbols {from_one}"
    elif symbols.isdigit() and text[at] in DIGITS:
        hint = "--states sets how many states a cell has"
    elif alphabets == PAIRS:
        hint = f"cells are one of {' '.join(PAIRS)}, and --symbols names another pair"
        expected = expected if scores[symbols] else "a cell"
    return BoardError(f"expected {expected}, found {found}", column=at + 1).suggest(hint)


def reword_symbols_hint(error: FlipfastError) -> None:
    """Replace the advice to give --symbols, for a caller that cannot name any, such as `distance`."""
    hint = "write the cells as digits from 0, as str.translate can do: only read_boards and solve_file take symbols="
    error.suggest(hint if "--symbols" in error.cause else "", is_more_likely=True)
