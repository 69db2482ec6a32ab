"""Parses JSON with the `json` module, and finds where each member of an object is in the bytes."""

import json
import os
import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

from ...core.texts import Span
from ...errors import BoardError, LimitError
from ...parsing.boards import MAX_NESTING

BY_COLUMNS = 'if this is a table from pandas, save it with to_json(orient="records")'
MAX_DIGITS = 99
STRING = r'"(?:[^"\\]++|\\.)*+"'
_NOT_MARKS = bytes(range(256)).translate(None, b'[]{}"')
_KEY = re.compile(rf"\s*[{{,]\s*{STRING}\s*:\s*", re.DOTALL)  # with all that stands between two values of an object
_LEAF = re.compile(rf'{STRING}(?P<colon>\s*:)?|[^\s\[\]{{}}:,"]++'.encode(), re.DOTALL)  # With a colon, it is a key.
_AS_ZEROS = bytes.maketrans(b"123456789", b"0" * 9)


def pandas_hint(keys: Sequence[str]) -> str:
    """Return a hint if an object's keys are those of a table from pandas: its index from 0, or its split form."""
    return BY_COLUMNS if "0" in keys[:1] or {"columns", "data"}.issubset(keys) else ""


def nested(depth: int) -> str:
    """Make a pattern for a list or an object that is nested at most this deep. It matches in linear time."""
    inner = f"|{nested(depth - 1)}" if depth > 1 else ""
    return rf'[\[{{](?:[^"\[\]{{}}]++|{STRING}{inner})*+[\]}}]'


NESTED = nested(MAX_NESTING - 1)
# The next bracket outside a string.
_BRACKET = rf'(?s)(?:[^"\[\]{{}}]++|{STRING})*+([\[\]{{}}])'


class Object:
    """A JSON object that keeps a repeated key, which a dict would drop in silence."""

    __slots__ = ("keys", "values")
    keys: tuple[str, ...]
    values: tuple[Any, ...]

    def __init__(self, pairs: list[tuple[str, Any]]) -> None:
        self.keys, self.values = zip(*pairs, strict=True) if pairs else ((), ())

    def items(self) -> Iterator[tuple[str, Any]]:
        return zip(self.keys, self.values, strict=True)

    def __repr__(self) -> str:
        return repr(dict(self.items()))


class Number(float):
    """A JSON number that is not a plain integer. It keeps its spelling, since `1.10` may be the name of a level."""

    __slots__ = ("spelling",)

    def __init__(self, spelling: str) -> None:
        self.spelling = spelling


class LongInteger(str):
    """An integer of very many digits. It stays text until it is needed, since converting it is slow."""

    def value(self) -> int | None:
        """Return None if Python refuses so many digits, or if all are 0 or 1, as those of a flat board are."""
        return int(self) if self.strip("01") and len(self) <= sys.int_info.default_max_str_digits else None


def _integer(text: str) -> int | Number | LongInteger:
    if text == "-0":
        return Number(text)
    return int(text) if len(text) < MAX_DIGITS else LongInteger(text)


decoder = json.JSONDecoder(object_pairs_hook=Object, parse_int=_integer, parse_float=Number, parse_constant=Number)
# This one calls no Python for each cell. It gives the same values, unless the text `has_odd_integers`.
plain_decoder = json.JSONDecoder(object_pairs_hook=Object, parse_float=Number, parse_constant=Number)
_skipper = json.JSONDecoder(parse_int=len)  # It is only for finding the end of a value.


def has_odd_integers(text: str) -> bool:
    """Whether a text may have `-0`, whose spelling has to be kept, or a very long integer."""
    if "-0" in text:
        return True
    return len(text) >= MAX_DIGITS and b"0" * MAX_DIGITS in text.encode(errors="replace").translate(_AS_ZEROS)


def block_decoder(text: str) -> json.JSONDecoder:
    """Make a faster decoder for a text. It gives an object as a tuple of pairs, and drops the spelling of a float."""
    has_minus_zero = re.search(r"-0(?![0-9.eE])", text)
    return json.JSONDecoder(object_pairs_hook=tuple, parse_int=_integer if has_minus_zero else int)


def decode_lines(lines: list[str]) -> tuple[list[Any], str]:
    """Decode some first lines, each of which holds one value. Return the values, and a text that holds them.

    One call of the decoder is far quicker than one for each line. A random number goes between the lines. If it comes
    back as every second item, no value has spanned two lines or shared one.
    """
    divider = int.from_bytes(os.urandom(7))
    while lines:
        text = f",{divider},".join(lines)
        with suppress(ValueError, RecursionError):
            items = block_decoder(text).decode(f"[{text}]")
            if len(items) == 2 * len(lines) - 1 and items[1::2].count(divider) == len(lines) - 1:
                return items[::2], text
        lines = lines[: len(lines) // 2]
    return [], ""


def is_shallow(valid_json: str) -> bool:
    """Whether values are nested within the limit. On many small values, this is far quicker than `check_nesting`."""
    unescaped = valid_json.encode(errors="surrogateescape")
    if b"\\" in unescaped:  # The search for one byte is many times as fast as these.
        unescaped = unescaped.replace(b"\\\\", b"").replace(b'\\"', b"")
    marks = unescaped.translate(bytes.maketrans(b"{}", b"[]"), _NOT_MARKS).replace(b'""', b"")
    brackets = b"".join(marks.split(b'"')[::2])  # Those inside strings are left out.
    for _ in range(MAX_NESTING):  # Each pass removes the innermost level.
        brackets = brackets.replace(b"[]", b"")
    return not brackets


def check_nesting(text: str, line: int, start: int = 0) -> None:
    """Refuse deep nesting in the value at `start`, which is on `line`."""
    depth, at, bracket = 0, start, re.compile(_BRACKET)
    while found := bracket.match(text, at):
        at = found.end()
        depth += 1 if found[1] in "[{" else -1
        if depth > MAX_NESTING:
            raise LimitError(f"JSON is nested more than {MAX_NESTING} deep", line=line + text.count("\n", start, at))
        if depth <= 0:
            return


def parse(text: str, line: int) -> Any:
    if text.count("[") + text.count("{") > MAX_NESTING:  # before the parser's recursion meets it
        check_nesting(text, line)
    try:
        return (decoder if has_odd_integers(text) else plain_decoder).decode(text)
    except json.JSONDecodeError as error:
        raise BoardError(f"not valid JSON: {error.msg}", None, line + error.lineno - 1, error.colno) from None


def members_of(raw: bytes) -> list[Span]:
    """Find the value of each member of an object that is known to be valid."""
    text, members, end = raw.decode("latin-1"), [], raw.index(b"{")
    while key := _KEY.match(text, end):
        end = _skipper.raw_decode(text, key.end())[1]
        members.append((key.end(), end))
    return members


def leaves_of(raw: bytes, value: Span) -> list[Span]:
    """Find the simple values in a valid value: each string with its quotes, number, true, false or null."""
    return [leaf.span() for leaf in _LEAF.finditer(raw, *value) if not leaf["colon"]]
