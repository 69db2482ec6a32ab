"""Packs a board that is a plain Python value. plain.pxi is the compiled twin.

A plain value is a Board with no holes, text whose rows are joined by slashes or by line ends, or a list, a tuple or a
NumPy array of rows. A row is a string, or a sequence of symbols or of numbers. Like the scanner, this reader accepts
only what the parser would, and leaves everything else to it, such as a blank line between two rows.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache, partial
from itertools import takewhile
from typing import Any

from ...errors import as_integer
from ...packing import DIGITS, Size, pack_rows
from ..bfs import Table
from ..contract import KERNEL_CELLS

JOINTS = b"/|\r\n"  # what may stand between two rows of text


class PlainReader:
    """Reads boards of one size, or of any size if that is None. Each alphabet maps its symbols to their values.

    With `takes_flat`, the cells need not be in rows. An integer below `integer_limit` is a packed board.
    """

    def __init__(
        self,
        board_type: type[Any],
        alphabets: Sequence[Mapping[str, int]],
        states: int,
        size: Size | None,
        takes_flat: bool,
        integer_limit: int,
    ) -> None:
        self._board_type, self._states, self._size, self._integer_limit = board_type, states, size, integer_limit
        self._numbers: dict[object, str] = dict(enumerate(DIGITS[:states]))
        self._alphabets = [("".join(each).encode() + JOINTS) for each in alphabets]
        values = {ord(symbol): ord(DIGITS[value]) for each in alphabets for symbol, value in each.items()}
        self._to_digits = bytes.maketrans(bytes(values), bytes(values.values()))
        self._to_outline = bytes.maketrans(bytes(values) + b"|", b"." * len(values) + b"/")
        self._size_of = lru_cache(maxsize=16)(partial(_size_of, size, takes_flat))

    def read(self, value: Any) -> tuple[Size, int] | None:
        """Return the size and the packed board, or None if the parser has to look at the value."""
        if type(value) is str and value.isascii():
            text = value.encode()
            for alphabet in self._alphabets:
                if not text.strip(alphabet):
                    return self._pack(text.translate(self._to_outline), text.translate(self._to_digits, JOINTS))
        if type(value) is self._board_type:
            is_plain = value.states == self._states and not value._holes and self._size in (None, value.size)
            return (value.size, value._packed) if is_plain else None
        if items := _as_list(value):
            return self._read_list(items)
        number = as_integer(value)
        return (self._size, number) if self._size and number is not None and 0 <= number < self._integer_limit else None

    def read_many(self, values: Iterable[Any]) -> list[int]:
        """Pack the values up to the first that the parser has to look at."""
        return [found[1] for found in takewhile(bool, map(self.read, values)) if found]

    def _read_list(self, items: list[Any]) -> tuple[Size, int] | None:
        is_flat = len(items[0]) == 1 if type(items[0]) is str else _as_list(items[0]) is None
        rows = [items] if is_flat else list(map(_cells_of, items))
        if not is_flat and (len(rows[0]) < 2 or (len(rows) < 2 and not self._size)):  # It may be a flat board.
            return None
        cells, row_end = [cell for row in rows for cell in row], "" if is_flat else "/"
        if all(type(cell) is str and len(cell) == 1 and cell not in "/|\r\n" for cell in cells):
            return self.read("".join(["".join(row) + row_end for row in rows]))
        try:
            digits = "".join([self._numbers[cell] for cell in cells])
        except (KeyError, TypeError, ValueError):  # A memoryview that cannot be hashed raises the last.
            return None
        return self._pack("".join(["." * len(row) + row_end for row in rows]).encode(), digits.encode())

    def _pack(self, outline: bytes, digits: bytes) -> tuple[Size, int] | None:
        size = self._size_of(outline) if len(digits) <= KERNEL_CELLS else None
        if size and self._states > 2:
            return size, pack_rows([digits.decode()], self._states)[0]
        return size and (size, int(digits[::-1], 2))


class LookUp:
    """Takes a value to its distance in one call. A value that is not plain goes to the function `otherwise`."""

    def __init__(self, reader: PlainReader, table: Table, otherwise: Callable[[Any], int | None]) -> None:
        self._reader, self._table, self._otherwise = reader, table, otherwise

    def distance(self, value: Any) -> int | None:
        if (found := self._reader.read(value)) is None:
            return self._otherwise(value)
        presses = self._table.presses_for(found[1])
        return None if presses is None else presses.bit_count()


def _size_of(wanted: Size | None, takes_flat: bool, outline: bytes) -> Size | None:
    """Find the size of a board from its outline, such as `../..`. Return None if it has none that is wanted."""
    rows = outline.strip().removesuffix(b"/").split(b"/") if b"/" in outline else outline.strip().splitlines()
    if not any(rows) or set(rows) != {b"." * len(rows[0])}:
        return None
    if len(rows) == 1 and b"/" not in outline:
        return wanted if takes_flat and wanted and len(rows[0]) == wanted[0] * wanted[1] else None
    size = len(rows), len(rows[0])
    return size if wanted in (size, None) else None


def _cells_of(row: Any) -> Sequence[Any]:
    return row.rstrip("\r\n") if type(row) is str else _as_list(row) or ""


def _as_list(value: Any) -> list[Any] | None:
    """Convert a list, a tuple or a small NumPy array to a list. Return None for anything else."""
    if type(value).__name__ == "ndarray" and value.ndim and value.size <= KERNEL_CELLS:
        value = value.tolist()
    return list(value) if type(value) in (list, tuple) else None
