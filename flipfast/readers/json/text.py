"""Moves about in a JSON document by offsets, and decodes only the values that are asked for."""

import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from ...errors import BoardError
from ...parsing.boards import MAX_NESTING
from .values import NESTED, check_nesting, decoder, has_odd_integers, parse, plain_decoder

WORTH_REMEMBERING = 1 << 10  # bytes. A shorter object is read again, which keeps memory small.
_SPACE = re.compile(r"[ \t\r\n]*")
_PLAIN_KEY = re.compile(r'"(\w*)":[ \t\r\n]*', re.ASCII)  # Most keys are like this, and need no decoder.
_BOM = "\ufeff".encode().decode("latin-1")


class Field(NamedTuple):
    """A key of an object, with the offsets of its value."""

    key: str
    start: int
    end: int


class JsonObject(NamedTuple):
    """The offsets of an object, and its fields."""

    start: int
    end: int
    fields: list[Field]


class JsonText:
    """The bytes of a document. They are held as Latin-1 text, because that has the same offsets."""

    def __init__(self, data: bytes | memoryview, first_line: int = 1) -> None:
        self.text = str(data, "latin-1")
        self.start = self.skip_space(len(_BOM) if self.text.startswith(_BOM) else 0)  # of its outermost value
        self.line_end = "\r" if "\n" not in self.text else "\n"
        self._line, self._counted = first_line, 0  # a line's number, and an offset on that line
        self._objects: dict[int, JsonObject] = {}  # the large ones, by their offsets
        self._last = JsonObject(-1, -1, [])

    def value(self, start: int, with_decoder: json.JSONDecoder = plain_decoder) -> tuple[Any, int]:
        """Decode a value. Also return the offset after it."""
        try:
            value, end = with_decoder.raw_decode(self.text, start)
        except json.JSONDecodeError as error:
            raise self.invalid(error.msg, error.pos) from None
        except ValueError:  # An integer has more digits than Python converts.
            return self.value(start, decoder)
        except RecursionError:
            check_nesting(self.text, self.line_at(start), start)
            raise
        text = self.text[start:end]
        if not text.isascii() or text.count("[") + text.count("{") > MAX_NESTING or has_odd_integers(text):
            value = parse(as_utf8(text), self.line_at(start))
        return value, end

    def end_of(self, start: int) -> int:
        """Return the offset after a value. A list or an object is not decoded, as that takes thirty times its size."""
        found = self.text.startswith(("[", "{"), start) and re.compile(NESTED, re.DOTALL).match(self.text, start)
        return found.end() if found else self.value(start)[1]

    def object_at(self, start: int) -> JsonObject:
        """Find the fields of an object, and the offset after it."""
        if start != self._last.start:
            self._last = self._objects.get(start) or self._read_object(start)
        if self._last.end - start > WORTH_REMEMBERING:
            self._objects[start] = self._last
        return self._last

    def _read_object(self, start: int) -> JsonObject:
        fields, at = [], self.skip_space(start + 1)
        if self.text.startswith("}", at):
            return JsonObject(start, at + 1, [])
        while True:
            key, at = self._read_key(at)
            fields.append(Field(key, at, self.end_of(at)))
            at = self.skip_space(fields[-1].end)
            if self.expect(",}", at) == "}":
                return JsonObject(start, at + 1, fields)
            at = self.skip_space(at + 1)

    def _read_key(self, at: int) -> tuple[str, int]:
        """Return a key, and the offset of its value."""
        if plain := _PLAIN_KEY.match(self.text, at):
            return plain[1], plain.end()
        self.expect('"', at)
        key, at = self.value(at)
        at = self.skip_space(at)
        self.expect(":", at)
        return key, self.skip_space(at + 1)

    def items(self, start: int) -> Iterator[tuple[int, int]]:
        """Yield the offsets at which each item of an array starts and ends."""
        at = self.skip_space(start + 1)
        if self.text.startswith("]", at):
            return
        while True:
            # An object's fields are likely to be wanted, and finding them finds its end in the same pass.
            end = self.object_at(at).end if self.text.startswith("{", at) else self.end_of(at)
            yield at, end
            at = self.skip_space(end)
            if self.expect(",]", at) == "]":
                return
            at = self.skip_space(at + 1)

    def first_inside(self, start: int) -> str:
        """Return the first character after an opening bracket, apart from spaces."""
        at = self.skip_space(start + 1)
        return self.text[at : at + 1]

    def has_fields(self, start: int) -> bool:
        """Whether a value is an object, or an array that starts with one."""
        return self.text[start] == "{" or (self.text[start] == "[" and self.first_inside(start) == "{")

    def expect(self, choices: str, at: int) -> str:
        found = self.text[at : at + 1]
        if not found or found not in choices:
            raise self.invalid(f"Expecting {' or '.join(map(repr, choices))}", at)
        return found

    def skip_space(self, at: int) -> int:
        found = _SPACE.match(self.text, at)
        return found.end() if found else at

    def line_at(self, at: int) -> int:
        """Return the line of an offset. Only the lines between it and the last offset are counted."""
        if at < self._counted:
            self._line -= self.text.count(self.line_end, at, self._counted)
        else:
            self._line += self.text.count(self.line_end, self._counted, at)
        self._counted = at
        return self._line

    def invalid(self, cause: str, at: int) -> BoardError:
        column = at - self.text.rfind(self.line_end, 0, at)
        return BoardError(f"not valid JSON: {cause}", None, self.line_at(at), column)


def as_utf8(latin1: str) -> str:
    return latin1.encode("latin-1").decode(errors="surrogateescape")
