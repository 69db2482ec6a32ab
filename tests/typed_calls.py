"""Calls that mypy checks in CI. An ignore that is not needed is an error, so each asserts that a call is refused."""

from typing import assert_type

import flipfast
from flipfast import Board

assert_type(flipfast.apply(Board("10/01"), moves=[(0, 0)], game=flipfast.LIGHTS_OUT), Board)
assert_type(flipfast.canonical("bwwb/bbwb/bwwb/bwww"), Board)
assert_type(flipfast.distance(6585), int | None)
flipfast.solve_file("in.txt", "out.txt", keep_going=True)
flipfast.solve_file("in.txt", "out.txt", keep_gong=True)  # type: ignore[call-arg]
