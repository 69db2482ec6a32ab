"""Answers as lines of text."""

from typing import TYPE_CHECKING

from ..core.batch import Answers, Batch, Damaged
from ..core.puzzle import Puzzle
from ..files.sink import Sink
from ..kernels.contract import Bytes
from .base import Writer
from .lines import Lines
from .placeholders import Context, Names
from .templates import Template

if TYPE_CHECKING:
    from ..kernels.pure import Kernel
    from ..kernels.render.render import Renderer


class TextWriter(Writer[Bytes]):
    def __init__(self, sink: Sink, template: Template, kernel: "Kernel") -> None:
        self._sink, self._lines, self.wanted = sink, Lines(template, kernel), template.wanted
        self.shows_only_distances = template.shows_only_distances
        self._header = template.header  # it waits for the first line, so that input that fails at once gives nothing

    def bytes_per_board(self, puzzle: Puzzle) -> int:
        return self._lines.longest(puzzle)

    def distance_renderer(self, puzzle: Puzzle) -> "Renderer | None":
        return self._lines.renderer(Context(puzzle, True, Names.NONE)) if self.shows_only_distances else None

    def render(self, batch: Batch, answers: Answers) -> Bytes:
        return self._lines.render(batch, answers)

    def write(self, part: Bytes) -> None:
        if self._header:
            part, self._header = self._header + part, b""
        self._sink.write(part)

    def write_damaged(self, record: Damaged) -> None:
        self.write(self._lines.render_damaged(record))

    def finish(self) -> None:
        self.write(b"")
