"""Tells what a JSON text holds: one board, an array of boards, or a record."""

import json
import re
from collections.abc import Callable
from itertools import islice

from ..errors import BoardError, FlipfastError
from ..files.formats import field_key
from ..parsing.boards import Form, parse_board, try_line
from .options import ReadOptions
from .syntax.json_values import decoder, parse

MAX_ITEMS = 100  # arrays or their items, that are looked at to tell whether they hold boards


def is_document(text: str, is_joined: bool, next_line: Callable[[], str], options: ReadOptions) -> bool:
    """Whether a line that starts with a bracket begins one JSON document.

    `is_joined` says that it has the further lines of its list. `next_line` may wait for input, so it is called
    only when it is needed.
    """
    if text.startswith("[") and text[1:100].strip() == "]":
        return True
    if text == "[" or is_joined:
        return not _is_list_of_rows(text if is_joined else text + next_line(), options)
    if text.startswith("["):
        return _starts_an_array(text, options)
    try:
        first = parse(text, 1)
    except BoardError:  # the start of a longer document, or a damaged line?
        is_unfinished = text.endswith(":") or ("[" in text and not text.endswith("}"))
        return is_unfinished or not next_line().lstrip().startswith("{")
    except FlipfastError:  # its reader will report it, in its place
        return False
    is_a_record = field_key(options.board_field) in map(field_key, first.keys)
    return not is_a_record and any(isinstance(value, list) for value in first.values) and not next_line()


def starts_a_document(head: str, options: ReadOptions) -> bool:
    """Whether a very long line begins one JSON document, judging by its start."""
    head = head.lstrip()
    if head.startswith("["):
        return _starts_an_array(head, options)
    array = re.search(r'\[\s*[{"\[]', head) if head.startswith("{") else None
    return array is not None and f'"{field_key(options.board_field)}"' not in head[: array.start()].casefold()


def board_key(field: str) -> re.Pattern[str]:
    """Make a pattern for the board's field as a key, in JSON that is held as Unicode or as Latin-1."""
    name = field.strip()
    spellings = {name, json.dumps(name)[1:-1], name.encode(errors="surrogateescape").decode("latin-1")}
    return re.compile(rf'(?i)"\s*(?:{"|".join(map(re.escape, spellings))})\s*"\s*:')


def holds_bare_boards(text: str, options: ReadOptions) -> bool:
    """Whether one of the first arrays in a JSON text starts with a whole board."""
    starts = islice(re.finditer(r'\[(?=\s*["\[])', text), MAX_ITEMS)
    return any(_starts_an_array(text[start.start() :], options) for start in starts)


def _is_list_of_rows(text: str, options: ReadOptions) -> bool:
    """Whether a list over several lines is one board in text. Its first valid item decides, so a typo does not."""
    rest, size = text[1:].lstrip(), options.game.size
    for number in range(MAX_ITEMS):
        try:
            end = decoder.raw_decode(rest)[1]
        except (ValueError, RecursionError):  # A printed array is not JSON.
            return not number and not rest.startswith("{")
        parsed, rest = try_line(rest[:end], options.alphabets), rest[end:].lstrip(", \t")
        if parsed:
            is_flat_board = size and parsed.fills(size) and (size[0] > 1 or not rest.startswith("]"))
            return parsed.form is Form.FLAT and not is_flat_board
    return False


def _starts_an_array(text: str, options: ReadOptions) -> bool:
    """Whether the first item of a list is an object or a whole board, and not a cell or a row."""
    rest = text[1:].lstrip()
    if not rest.startswith(("[", '"')):
        return rest.startswith("{")
    try:
        parsed = parse_board(decoder.raw_decode(rest)[0], options.alphabets, flat_lists=True)
    except (ValueError, RecursionError, FlipfastError):
        return False
    size = options.game.size
    return parsed.form is not Form.FLAT or (size is not None and size[0] > 1 and parsed.fills(size))
