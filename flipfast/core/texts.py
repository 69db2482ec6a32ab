"""One text for each of many boards, kept as spans of one buffer: names, claimed answers or parts of rows."""

import re
from array import array
from collections.abc import Callable, Sequence
from itertools import accumulate
from typing import NamedTuple

from ..kernels.contract import Bytes, Numbers, RenderColumn

Span = tuple[int, int]  # the offsets at which a text starts and ends


def is_utf8(text: str) -> bool:
    """Whether a text was valid in its file. Each byte that was not has become a surrogate."""
    return not re.search("[\ud800-\udfff]", text)


class Texts:
    """Text n is data[starts[n]:ends[n]]. `unquote` converts it from the file's spelling to its value.

    `literal` means that a text with no quote, backslash or outer space needs no converting. That is false for JSON
    values such as `null`.
    """

    __slots__ = ("data", "starts", "ends", "unquote", "literal", "is_utf8")

    def __init__(
        self, data: Bytes, starts: Numbers, ends: Numbers, unquote: Callable[[str], str] = str, literal: bool = True
    ) -> None:
        self.data, self.starts, self.ends = data, starts, ends
        self.unquote, self.literal = unquote, literal
        self.is_utf8 = True  # The kernels match nothing else, so only `of` has to look.

    @classmethod
    def of_bytes(cls, texts: Sequence[bytes]) -> "Texts":
        offsets = array("I", accumulate(map(len, texts), initial=0))
        return cls(b"".join(texts), offsets[:-1], offsets[1:])

    @classmethod
    def of(cls, texts: Sequence[str]) -> "Texts":
        if (joined := "".join(texts)).isascii():
            offsets = array("I", accumulate(map(len, texts), initial=0))
            return cls(joined.encode(), offsets[:-1], offsets[1:])
        encoded = cls.of_bytes([text.encode(errors="surrogatepass") for text in texts])
        encoded.is_utf8 = is_utf8(joined)
        return encoded

    def __len__(self) -> int:
        return len(self.starts)

    def __getitem__(self, n: int) -> str:
        return self.unquote(self.raw(n).decode(errors="surrogatepass"))

    def raw(self, n: int) -> bytes:
        return bytes(self.data[self.starts[n] : self.ends[n]])

    def slice(self, start: int, count: int) -> "Texts":
        part = slice(start, start + count)
        return Texts(self.data, self.starts[part], self.ends[part], self.unquote, self.literal)

    def column(self) -> RenderColumn:
        return RenderColumn(self.data, 0, self.starts, self.ends)


class Slot(NamedTuple):
    """A place in a row for an answer of --set, and the text to write before it, such as a new field's key."""

    prefix: str
    answer: str


class Rows:
    """Rows of a text table, split around the fields that --set writes.

    Each row is kept[0], slots[0], kept[1], and so on up to kept[-1].
    """

    def __init__(self, slots: tuple[Slot, ...], kept: Sequence[Texts]) -> None:
        self.slots, self.kept = slots, kept

    def slice(self, start: int, count: int) -> "Rows":
        return Rows(self.slots, [texts.slice(start, count) for texts in self.kept])
