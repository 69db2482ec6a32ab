"""Packs a grid into one integer. Cells count row by row. Cell i is bit i with two states, and byte i with more."""

from collections.abc import Sequence
from functools import cache
from operator import lshift

Size = tuple[int, int]  # rows, columns

DIGITS = "0123456789"
HOLE = "_"
SMALL = 4096  # cells; above this, work on a whole board for each row would be quadratic

_TO_VALUES = bytes.maketrans(DIGITS.encode(), bytes(range(10)))
_TO_DIGITS = bytes.maketrans(bytes(range(10)), DIGITS.encode())
_TO_HOLES = str.maketrans(DIGITS + HOLE, "0" * 10 + "1")


def size_text(size: Size) -> str:
    return f"{size[0]}x{size[1]}"


def pack_rows(rows: Sequence[str], states: int = 2) -> tuple[int, int]:
    """Pack rows of digits. Return the grid, and a mask with a bit for each hole."""
    if states == 2 and len(rows) * len(rows[0]) > SMALL and not any(HOLE in row for row in rows):
        return join_rows([int(row[::-1], 2) for row in rows], len(rows[0])), 0
    digits, holes = "".join(rows), 0
    if HOLE in digits:
        holes = int(digits.translate(_TO_HOLES)[::-1], 2)
        digits = digits.replace(HOLE, "0")
    if states == 2:
        return int(digits[::-1], 2), holes
    return int.from_bytes(digits.encode().translate(_TO_VALUES), "little"), holes


def to_digits(packed: int, cells: int, states: int = 2) -> str:
    if states == 2:
        return f"{packed:0{cells}b}"[::-1]
    return packed.to_bytes(cells, "little").translate(_TO_DIGITS).decode()


def to_rows(packed: int, size: Size, states: int = 2, holes: int = 0) -> list[str]:
    rows, cols = size
    digits = to_digits(packed, rows * cols, states)
    if holes:
        pairs = zip(digits, to_digits(holes, rows * cols), strict=True)
        digits = "".join([HOLE if is_hole == "1" else digit for digit, is_hole in pairs])
    return [digits[start : start + cols] for start in range(0, rows * cols, cols)]


def one_line(rows: Sequence[str]) -> str:
    """Join rows with slashes. A single row ends in a slash, so that it cannot be taken for a flat board."""
    return rows[0] + "/" if len(rows) == 1 else "/".join(rows)


@cache
def _cells_in_byte(byte: int, first: int) -> list[int]:
    return [first + bit for bit in range(8) if byte >> bit & 1]


def cells_on(packed: int, states: int = 2) -> list[int]:
    """List the cells that are not 0, in order. Each is repeated as many times as its value."""
    if states == 2 and packed <= 0xFFFF:  # For 4x4, two look-ups take a third of the time.
        return _cells_in_byte(packed & 0xFF, 0) + _cells_in_byte(packed >> 8, 8)
    if states == 2:
        return [cell for cell, digit in enumerate(f"{packed:b}"[::-1]) if digit == "1"]
    values = packed.to_bytes((packed.bit_length() + 7) // 8, "little")
    return [cell for cell, value in enumerate(values) for _ in range(value)]


def weight_of(packed: int, states: int = 2) -> int:
    """Add up the values of the cells."""
    return packed.bit_count() if states == 2 else sum(packed.to_bytes((packed.bit_length() + 7) // 8, "little"))


def widen(bits: int, states: int) -> int:
    """Convert a mask of cells to a packed grid that has 1 in those cells."""
    return bits if states == 2 else pack_rows([f"{bits:b}"[::-1]], states)[0]


def split_rows(bits: int, size: Size) -> list[int]:
    rows, cols = size
    full = (1 << cols) - 1
    starts = range(0, rows * cols, cols)
    if rows * cols <= SMALL:
        return [bits >> start & full for start in starts]
    data = bits.to_bytes(rows * cols // 8 + 1, "little")
    return [
        int.from_bytes(data[start // 8 : (start + cols) // 8 + 1], "little") >> start % 8 & full for start in starts
    ]


def join_rows(rows: Sequence[int], cols: int) -> int:
    def joined(some: Sequence[int]) -> int:
        return sum(map(lshift, some, range(0, len(some) * cols, cols)))

    if len(rows) * cols <= SMALL:
        return joined(rows)
    eights = [joined(rows[start : start + 8]) for start in range(0, len(rows), 8)]  # each is whole bytes
    return int.from_bytes(b"".join([eight.to_bytes(cols, "little") for eight in eights]), "little")
