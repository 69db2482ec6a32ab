"""Tells a JSON document from JSON Lines, and from a board that is written as a list."""

import re
from collections.abc import Callable

from ...errors import BoardError, FlipfastError
from ...files.formats import field_key
from ...parsing.boards import Form, parse_board
from ..options import Reading
from .json_values import Object, decoder, parse


def is_document(text: str, next_line: Callable[[], str | None], reading: Reading) -> bool:
    """Whether a line that starts with a bracket starts one document. `next_line` may wait, so it is asked last."""
    if text == "[":
        return (next_line() or "").startswith(("{", "]", "[", '"'))
    if text.startswith("["):
        return text[1:100].strip() == "]" or _starts_an_array(text, reading)
    try:
        first = parse(text, 1)
    except BoardError:  # the start of a longer document, or a damaged line?
        is_unfinished = text.endswith(":") or ("[" in text and not text.endswith("}"))
        return is_unfinished or not (next_line() or "").startswith("{")
    except FlipfastError:  # its reader will report it, in its place
        return False
    holds_an_array = not has_board(first, reading) and any(isinstance(value, list) for value in first.values)
    return holds_an_array and next_line() is None


def starts_a_document(head: str, reading: Reading) -> bool:
    """The same, from the start of a very long line."""
    head = head.lstrip()
    if head.startswith("["):
        return _starts_an_array(head, reading)
    array = re.search(r'\[\s*[{"\[]', head) if head.startswith("{") else None
    return array is not None and f'"{field_key(reading.board_field)}"' not in head[: array.start()].casefold()


def has_board(item: Object, reading: Reading) -> bool:
    return field_key(reading.board_field) in map(field_key, item.keys)


def _starts_an_array(text: str, reading: Reading) -> bool:
    """Whether the first item of a list is an object or a whole board, and not a cell or a row."""
    rest = text[1:].lstrip()
    if not rest.startswith(("[", '"')):
        return rest.startswith("{")
    try:
        parsed = parse_board(decoder.raw_decode(rest)[0], reading.alphabets, flat_lists=True)
    except (ValueError, RecursionError, FlipfastError):
        return False
    size = reading.game.size
    return parsed.form is not Form.FLAT or (size is not None and size[0] > 1 and parsed.fills(size))
