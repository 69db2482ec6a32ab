"""Polynomials over GF(2), as integers: bit i is the coefficient of x^i."""


def multiply(one: int, other: int) -> int:
    product = 0
    for bit in f"{one:b}":
        product <<= 1
        if bit == "1":
            product ^= other
    return product


def divide(dividend: int, divisor: int) -> tuple[int, int]:
    """The quotient and the remainder."""
    quotient = 0
    while (shift := dividend.bit_length() - divisor.bit_length()) >= 0:
        dividend ^= divisor << shift
        quotient |= 1 << shift
    return quotient, dividend


def extended_gcd(modulus: int, other: int) -> tuple[int, int]:
    """Their greatest common divisor g, and an s for which s * other = g, modulo `modulus`."""
    factor, next_factor = 0, 1
    while other:
        quotient, remainder = divide(modulus, other)
        modulus, other = other, remainder
        factor, next_factor = next_factor, factor ^ multiply(quotient, next_factor)
    return modulus, factor


def fibonacci(n: int, variable: int) -> int:
    """f(n), where f(0) = 1, f(1) = variable, and f(i + 1) = variable * f(i) + f(i - 1)."""
    before, current = 0, 1
    for _ in range(n):
        before, current = current, multiply(variable, current) ^ before
    return current
