"""Solves the plain plus pattern at any size, a row at a time. docs/mathematics.md derives the method."""

from collections.abc import Sequence

from ...packing import Size, join_rows, split_rows

X, X_PLUS_1 = 0b10, 0b11


class Chase:
    """A System for plain grids. The first row's presses force the rest, as only the cell below can put out a light.

    Let x stand for spreading a row one step left and right. Every row is then a polynomial in x applied to its last
    cell, modulo f(cols) at x, and chasing a first row to the bottom multiplies it by f(rows) at x + 1. So the first row
    is found by a division. A polynomial of degree d reaches d cells left of the last, which makes the leftmost cells of
    the first row the free unknowns.
    """

    def __init__(self, size: Size) -> None:
        rows, cols = self._size = size
        self._full = (1 << cols) - 1
        modulus = fibonacci(cols, X)
        self._common, self._inverse = extended_gcd(modulus, fibonacci(rows, X_PLUS_1))
        self._least_quiet, _ = divide(modulus, self._common)  # the quiet first rows are its multiples
        self.nullity = self._common.bit_length() - 1
        self.impossible_bits = (1 << self.nullity) - 1

    def solve(self, target: int) -> int:
        lights = split_rows(target, self._size)
        left_over = self._chase(0, lights)[-1]
        quotient, remainder = divide(self._as_polynomial(left_over), self._common)
        _, first = divide(multiply(quotient, self._inverse), self._least_quiet)
        return self._presses(self._as_row(first), lights) | remainder

    def quiet(self) -> list[int]:
        firsts: list[int] = []
        row = self._as_row(self._least_quiet)
        for cell in reversed(range(self.nullity)):
            # Spreading has reached one free cell further. Clear the free cells that earlier rows stand for.
            while earlier := (row & self.impossible_bits) >> (cell + 1):
                row ^= firsts[self.nullity - 1 - cell - earlier.bit_length()]
            firsts.append(row)
            row = self._spread(row)
        return [self._presses(first, [0] * self._size[0]) for first in firsts]

    def _spread(self, row: int) -> int:
        return ((row << 1) & self._full) ^ (row >> 1)

    def _as_polynomial(self, row: int) -> int:
        """Convert a row to its polynomial, by Clenshaw's recurrence. A cell that is i from the last adds f(i)."""
        before, current = 0, 0
        for bit in f"{row:0{self._size[1]}b}"[::-1]:
            before, current = current, (current << 1) ^ before ^ (bit == "1")
        return current

    def _as_row(self, polynomial: int) -> int:
        """Convert a polynomial to its row, by applying it to the last cell with Horner's rule."""
        row, last_cell = 0, 1 << (self._size[1] - 1)
        for bit in f"{polynomial:b}":
            row = self._spread(row)
            if bit == "1":
                row ^= last_cell
        return row

    def _presses(self, first: int, lights: Sequence[int]) -> int:
        return join_rows(self._chase(first, lights)[:-1], self._size[1])

    def _chase(self, first: int, lights: Sequence[int]) -> list[int]:
        """Return the presses of each row, followed by what stays lit in the last row."""
        rows, above, row, full = [first], 0, first, self._full
        for lit in lights:
            above, row = row, lit ^ above ^ row ^ (row >> 1) ^ ((row << 1) & full)
            rows.append(row)
        return rows


def plus_effect(presses: int, size: Size) -> int:
    """Return the cells that a grid of presses flips under the plain plus pattern."""
    rows, cols = size
    first_column = join_rows([1] * rows, cols)
    to_the_left = (presses & ~first_column) >> 1
    to_the_right = (presses << 1) & ~first_column
    flipped = presses ^ to_the_left ^ to_the_right ^ (presses >> cols) ^ (presses << cols)
    return flipped & ((1 << rows * cols) - 1)


# A polynomial over GF(2) is an integer, in which bit i is the coefficient of x^i.


def multiply(one: int, other: int) -> int:
    product = 0
    for bit in f"{one:b}":
        product <<= 1
        if bit == "1":
            product ^= other
    return product


def divide(dividend: int, divisor: int) -> tuple[int, int]:
    """Return the quotient and the remainder."""
    quotient = 0
    while (shift := dividend.bit_length() - divisor.bit_length()) >= 0:
        dividend ^= divisor << shift
        quotient |= 1 << shift
    return quotient, dividend


def extended_gcd(modulus: int, other: int) -> tuple[int, int]:
    """Return the greatest common divisor g, and an s for which s * other = g, modulo `modulus`."""
    factor, next_factor = 0, 1
    while other:
        quotient, remainder = divide(modulus, other)
        modulus, other = other, remainder
        factor, next_factor = next_factor, factor ^ multiply(quotient, next_factor)
    return modulus, factor


def fibonacci(n: int, variable: int) -> int:
    """Return f(n), where f(0) = 1, f(1) = variable, and f(i + 1) = variable * f(i) + f(i - 1)."""
    before, current = 0, 1
    for _ in range(n):
        before, current = current, multiply(variable, current) ^ before
    return current
