"""Tells whether a JSON value is a board, an array of whole boards, or neither."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import Any

from ...errors import FlipfastError
from ...packing import DIGITS, Size
from ...parsing.boards import Form, Parsed, has_own_rules, is_row_or_board, parse_board, try_line
from ...parsing.doubts import MANY_CELLS, are_mostly_cells
from ...parsing.symbols import MARKS, PAIRS
from ..options import ReadOptions
from ..text.titles import MAX_EXAMINED
from .text import Field, JsonText, as_utf8
from .values import STRING, decoder, nested

FEWEST_CELLS = 4  # of a value that is taken for a board among other values
MAX_ITEMS = 1000  # of an array, that are looked at to tell whether it holds boards
# The next item that is text, or a list no deeper than a board. It need not be valid, so a typo does not hide the rest.
_ITEM = re.compile(rf'[^\[\]{{}}"]*+((?=\[){nested(2)}|{STRING})', re.DOTALL)
_INNERMOST = re.compile(r"[\s,\[\]]*\[(?=\s*[{\"])")  # reaches to the first array that starts with an object or text
_ROW_WITH_A_SLASH = re.compile(r'\[\s*"[^"/|]*[/|]"')  # In the board's field, it is a row and not a whole board.
_ESCAPES = re.compile(r"((?:\\u[0-9a-fA-F]{4})+)|\\.")  # The second choice passes over a doubled backslash.
_HAS_ROWS = re.compile(r'[/|]|\\n|^\[\s*["\[]')
_TRUTHS = re.compile("true|false|null")
_NOT_CELLS = re.compile(rf"\\.|[\s{re.escape(MARKS)}]")


def is_a_board(document: JsonText, field: Field, options: ReadOptions) -> bool:
    """Whether a field's value is a board: a number, valid text or a valid list, or cells with a typo."""
    if document.has_fields(field.start):
        return False
    if is_number(document, field) or looks_like_cells(document, field, options):
        return True
    value = document.value(field.start)[0]
    return _is_a_puzzle(value) or try_board(value, options) is not None


def holds_boards(document: JsonText, field: Field, options: ReadOptions) -> bool:
    """Whether a field's value is a valid bare board or an array of them, and not a version, an id or a date."""
    if document.text[field.start] not in '["' or document.first_inside(field.start) == "{":
        return False
    if holds_many_boards(document, field.start, options, options.game.size):
        return True
    value = document.value(field.start)[0]
    parsed = try_board(value, options)
    return _is_a_puzzle(value) or (parsed is not None and parsed.cells >= FEWEST_CELLS)


def is_number(document: JsonText, field: Field) -> bool:
    return document.text[field.start] in "-0123456789"


def looks_like_cells(document: JsonText, field: Field, options: ReadOptions) -> bool:
    """Whether text or a list is mostly cells, even of another game. Skipping it would lose a board in silence."""
    text = as_utf8(document.text[field.start : min(field.end, field.start + MAX_EXAMINED)])
    text = _ESCAPES.sub(lambda escape: json.loads(f'"{escape[1]}"') if escape[1] else escape[0], text)
    characters = _NOT_CELLS.sub("", _TRUTHS.sub("0", text)).lower()
    alphabets, least = [*options.alphabets, *PAIRS, ".#_", "012"], MANY_CELLS
    if _HAS_ROWS.search(text):  # Then any digits will do, or any two symbols, and a smaller board.
        commonest = "".join(symbol for symbol, _ in Counter(characters).most_common(2))
        alphabets, least = [*alphabets, DIGITS, commonest], FEWEST_CELLS
    return are_mostly_cells(characters, alphabets, least)


def may_hold_flat_boards(document: JsonText, start: int, options: ReadOptions, size: Size | None) -> bool:
    """Whether an array starts with 9, 16, 25... flat cells, which are not a row of the game's boards."""
    text, _ = next(loose_items(document, start), ("", True))
    parsed = try_board(_decoded(text), options)
    return parsed is not None and is_row_or_board(parsed.cells) and not (size and size[1] == parsed.cells)


def may_be_rows_or_boards(document: JsonText, start: int, options: ReadOptions) -> bool:
    """Whether an array's items have enough cells to be flat boards, and make no square if they are rows."""
    items = list(loose_items(document, start))
    parsed = try_board(_decoded(items[0][0]), options) if items else None
    return parsed is not None and parsed.cells >= MANY_CELLS and parsed.cells != len(items)


def is_a_flat_square(document: JsonText, start: int, options: ReadOptions, size: Size) -> bool:
    """Whether an array has flat boards of this size, and just so many that they could be the rows of a square."""
    cells = size[0] * size[1]
    items = list(islice(loose_items(document, start), cells + 1))
    boards = filter(None, (try_board(_decoded(text), options) for text, _ in items))
    return len(items) == cells > 1 and {board.size for board in boards} == {(1, cells)}


def holds_many_boards(document: JsonText, start: int, options: ReadOptions, size: Size | None) -> bool:
    """Whether a value that could be one board is an array of boards, of records, or of further such arrays."""
    if document.text[start] != "[" or _ROW_WITH_A_SLASH.match(document.text, start):
        return False
    return holds_whole_boards(document, start, options, size) or holds_groups(document, start, options, size)


def holds_whole_boards(document: JsonText, start: int, options: ReadOptions, size: Size | None) -> bool:
    """Whether an array holds whole boards, and not rows. Its first valid item decides, so that a typo does not."""
    for number, (text, is_last) in enumerate(loose_items(document, start)):
        value = _decoded(text)
        parsed = try_board(value, options)
        if parsed and number and parsed.cells < MANY_CELLS and parsed.form is not Form.FLAT and start > document.start:
            continue  # Among the other values of a pack, it may be a tag such as `b/w`, or a list of moves.
        if _is_a_puzzle(value) or (parsed and parsed.form is not Form.FLAT):
            return True
        if parsed and size and parsed.fills(size):
            return size[0] > 1 or not is_last  # A list of one row is a board of one row.
        if parsed and (not size or parsed.cells == size[1]):
            return False
    return False


def holds_groups(document: JsonText, start: int, options: ReadOptions, size: Size | None) -> bool:
    """Whether an array holds further arrays of objects, or of whole boards in text."""
    inner = _INNERMOST.match(document.text, start + 1)
    if inner is None:
        return False
    if document.first_inside(inner.end() - 1) == "{":
        return True
    # With no key above them, such arrays may be the rows of a table, each with a board and its solution.
    return start > document.start and holds_whole_boards(document, inner.end() - 1, options, size)


def loose_items(document: JsonText, start: int) -> Iterator[tuple[str, bool]]:
    """Yield the text of an array's first items, and whether each is the last. The array may be damaged or cut off."""
    at = start + 1
    for _ in range(MAX_ITEMS):
        if not (item := _ITEM.match(document.text, at)):
            return
        at = document.skip_space(item.end())
        yield as_utf8(item[1]), document.text.startswith("]", at)


def _decoded(text: str) -> Any:
    with suppress(ValueError):
        return decoder.decode(text)
    return None


def _is_a_puzzle(value: Any) -> bool:
    return isinstance(value, str) and has_own_rules(value)


def try_board(value: Any, options: ReadOptions) -> Parsed | None:
    with suppress(FlipfastError):
        if isinstance(value, str) and value.isprintable():  # Most are words, and this spares working out a message.
            return try_line(value, options.alphabets)
        return parse_board(value, options.alphabets, flat_lists=True) if isinstance(value, str | list) else None
    return None
