"""A Scanner, a Table and a Renderer in one loop, as fused.pxi has them. In pure Python that would gain nothing."""

from typing import Protocol

from ..bfs import Table
from ..contract import Bytes
from ..scan.scan import Scanner
from .render import Renderer

Answered = tuple[int, int, Bytes]  # how many records matched, how many of their boards are impossible, and their lines


class Fused(Protocol):
    def answer(self, data: Bytes) -> Answered:
        """The records at the start of `data`, up to the first that differs."""

    def answer_file(self, descriptor: int, offset: int, size: int) -> Answered | None:
        """The same for a part of a file, where it lies; None if it has to be read."""


def fuse(scanner: Scanner, table: Table, renderer: Renderer) -> Fused | None:
    """None unless the processor has vectors, the layout has no gaps, and a line is short and shows only a distance."""
    return None
