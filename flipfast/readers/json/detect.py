"""Tells whether a line that starts with a bracket begins a JSON document, or else a board or JSON Lines."""

import re
from collections.abc import Callable

from ...errors import BoardError, FlipfastError
from ...files.formats import field_key
from ...parsing.boards import try_line
from ..options import ReadOptions
from .boards import holds_groups, holds_whole_boards, loose_items
from .paths import has_a_star
from .text import JsonText
from .values import NESTED


def is_document(text: str, is_joined: bool, next_line: Callable[[], str], options: ReadOptions) -> bool:
    """Whether a line begins one JSON document.

    `is_joined` says that it has the further lines of its list. `next_line` may wait for input, so it is called
    only when it is needed.
    """
    if text == "[":  # It would have been joined with its rows, if it had any.
        return True
    document = _as_json(text)
    if text.startswith("["):
        return _is_an_array(document, options) or (is_joined and _has_no_row(document, options))
    try:
        may_be_a_pack = _may_be_a_pack(document, options)
    except BoardError:  # the start of a longer document, or a damaged line?
        is_unfinished = text.endswith(":") or ("[" in text and not text.endswith("}"))
        return is_unfinished or not next_line().lstrip().startswith("{")
    except FlipfastError:  # its reader will report it, in its place
        return False
    return may_be_a_pack and not next_line()


def starts_a_document(head: str, options: ReadOptions) -> bool:
    """Whether a very long line begins one JSON document, judging by its start."""
    head = head.lstrip()
    if head.startswith("["):
        return _is_an_array(_as_json(head), options)
    if not head.startswith("{"):
        return False
    if has_a_star(options.json_path):
        return True
    array = re.search(r'\[\s*[{"\[]', head)
    if array is None:
        return False
    outer_fields = re.sub(NESTED, "", head[1 : array.start()])
    return f'"{field_key(options.json_field)}"' not in outer_fields.casefold()


def _as_json(text: str) -> JsonText:
    return JsonText(text.encode(errors="surrogateescape"))


def _is_an_array(document: JsonText, options: ReadOptions) -> bool:
    """Whether a list is empty, or holds objects or whole boards, and not cells or rows."""
    if document.first_inside(0) == "{" or re.fullmatch(r"\[\s*\]", document.text):
        return True
    size = options.game.size
    return holds_whole_boards(document, 0, options, size) or holds_groups(document, 0, options, size)


def _has_no_row(document: JsonText, options: ReadOptions) -> bool:
    """Whether a list starts as JSON, but has nothing that is a row in text. A printed array is not JSON."""
    has_a_row = any(try_line(text, options.alphabets) for text, _ in loose_items(document, 0))
    if has_a_row or document.first_inside(0) not in '["':
        return False
    try:
        document.value(document.skip_space(1))
    except FlipfastError:
        return False
    return True


def _may_be_a_pack(document: JsonText, options: ReadOptions) -> bool:
    """Whether an object may hold boards other than in its own field. Raise an error if it is not a whole object."""
    fields = document.object_at(0).fields
    if has_a_star(options.json_path):
        return True
    if not any(document.text[field.start] in "[{" for field in fields):
        return False
    from .places import search

    places = search(document, options).places()
    return not places or any(place.holder for place in places)
