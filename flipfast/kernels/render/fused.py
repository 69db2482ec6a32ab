"""The interface of the loop that scans, looks up and renders at once. Only the compiled backend has that loop."""

from typing import Protocol

from ..bfs import Table
from ..contract import Bytes
from ..scan.scan import Scanner
from .render import Renderer

Answered = tuple[int, int, Bytes]  # how many records matched, how many of their boards are impossible, and their lines


class Fused(Protocol):
    def answer(self, data: Bytes) -> Answered:
        """Answer the records at the start of `data`, up to the first that does not match."""

    def answer_file(self, descriptor: int, offset: int, size: int) -> Answered | None:
        """Do the same for a part of a file, by mapping it. Return None if it has to be read instead."""


def fuse(scanner: Scanner, table: Table, renderer: Renderer) -> Fused | None:
    """Join the three into one loop, or return None if that cannot be done. Pure Python would gain nothing.

    The compiled loop needs AVX2 or NEON, a layout with no gaps, and short lines that depend only on the distance.
    """
    return None
