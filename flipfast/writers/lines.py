"""Writes answers as lines of text, by filling in a template for each board."""

from collections import Counter
from typing import TYPE_CHECKING

from ..core.batch import Answers, Batch, Damaged
from ..core.puzzle import Puzzle
from ..core.texts import Texts
from ..files.sink import Sink
from ..kernels import Kernel
from ..kernels.contract import KERNEL_CELLS, Bytes, Piece, RenderColumn
from .base import Writer
from .placeholders import NAMES, Context, Names, by_distance, encode, grids_of
from .templates import LineTemplate, Template

if TYPE_CHECKING:
    from ..kernels.render.render import Renderer

BULK = 256  # It takes this many boards to repay building a renderer's tables.
FEW = 4  # For fewer boards, a call of the kernel costs more than it saves.
MAX_RENDERERS = 16
MAX_WIDTH = KERNEL_CELLS // 8  # bytes of a packed grid. The renderer needs a table for each.


class Lines:
    """Fills in a template for a batch: in Python for a few boards, and through the kernel's renderer for many."""

    def __init__(self, template: Template, kernel: Kernel) -> None:
        self.template, self._kernel = template, kernel
        self._renderers: dict[Context, Renderer] = {}
        self._seen: Counter[Context] = Counter()

    def longest(self, puzzle: Puzzle) -> int:
        """Estimate the length of the longest line, in bytes."""
        lines = self.template.solvable, self.template.impossible
        return max(
            sum(len(part) if isinstance(part, bytes) else part.longest(puzzle) for part in line) for line in lines
        )

    def render(self, batch: Batch, answers: Answers) -> Bytes:
        puzzle, count = batch.puzzle, len(batch.lines)
        is_partly_proven = answers.easy and not answers.proven  # The renderer knows one status for each distance.
        if count < FEW or is_partly_proven or max(puzzle.shape.width, puzzle.press_shape.width) > MAX_WIDTH:
            return self._one_by_one(batch, answers)
        state, names = self._names(batch.names)
        source = batch.source if self.template.shows_file else ""
        renderer = self.renderer(Context(puzzle, answers.proven, state, source), count)
        if renderer is None:
            return self._one_by_one(batch, answers)
        # The grids come before the names, and those that the template does not show stay empty.
        columns = [RenderColumn(b"")] * NAMES + [names]
        for column in self.template.grid_columns:
            grids = grids_of(column, batch, answers)
            columns[column] = RenderColumn(grids.data, grids.shape.width)
        if batch.rows is not None:
            columns += [texts.column() for texts in batch.rows.kept]
        return renderer.render(count, batch.before + 1, answers.distances, answers.ways, columns)

    def render_damaged(self, record: Damaged) -> bytes:
        parts = self.template.invalid
        return b"".join([part if isinstance(part, bytes) else part.text(record, None, 0) for part in parts])

    def _one_by_one(self, batch: Batch, answers: Answers) -> bytes:
        template, distances, texts = self.template, answers.distances, []
        for n in range(len(batch.lines)):
            for part in template.impossible if distances and distances[n] < 0 else template.solvable:
                texts.append(part if isinstance(part, bytes) else part.text(batch, answers, n))
        return b"".join(texts)

    def _names(self, names: Texts | None) -> tuple[Names, RenderColumn]:
        """Return the batch's names, escaped for the format if any of them needs it."""
        field = self.template.name
        if field is None or names is None:
            return Names.NONE, RenderColumn(b"")
        if names.literal and self._kernel.all_plain(names.column()):
            return Names.PLAIN, names.column()
        escaped = Texts.of_bytes([encode(field.escape(names[n])) for n in range(len(names))])
        return Names.ESCAPED, escaped.column()

    def renderer(self, context: Context, count: int = BULK) -> "Renderer | None":
        """Count `count` more boards. Return the compiled renderer, or None until `BULK` boards have been seen."""
        if renderer := self._renderers.get(context):
            return renderer
        if len(self._seen) >= MAX_RENDERERS:
            self._seen.clear()
            self._renderers.clear()
        self._seen[context] += count
        if self._seen[context] < BULK:
            return None
        solvable, impossible = (_pieces(line, context) for line in (self.template.solvable, self.template.impossible))
        renderer = self._renderers[context] = self._kernel.Renderer(solvable, impossible)
        return renderer


def _pieces(line: LineTemplate, context: Context) -> list[Piece]:
    """Convert a line to the renderer's look-ups. Literal text joins the table before it, which saves a step."""
    pieces: list[Piece] = []
    for part in line:
        for piece in [part] if isinstance(part, bytes) else part.pieces(context):
            if isinstance(piece, Piece):
                pieces.append(piece)
            elif pieces and pieces[-1].texts:
                pieces[-1].texts = [text + piece for text in pieces[-1].texts]
            elif piece:
                pieces.append(_literal(piece, context))
    return pieces or [_literal(b"", context)]


def _literal(text: bytes, context: Context) -> Piece:
    return by_distance(lambda distance: text, context.puzzle)


class TextWriter(Writer[Bytes]):
    """The writer for all text formats but --set."""

    def __init__(self, sink: Sink, template: Template, kernel: Kernel) -> None:
        self._sink, self._lines, self.wanted = sink, Lines(template, kernel), template.wanted
        self.shows_names = template.name is not None
        # The header is written with the first line, so input that fails at once gives no output.
        self._header = template.header

    def bytes_per_board(self, puzzle: Puzzle) -> int:
        return self._lines.longest(puzzle)

    def distance_renderer(self, puzzle: Puzzle) -> "Renderer | None":
        if not self._lines.template.shows_only_distances:
            return None
        return self._lines.renderer(Context(puzzle, True, Names.NONE))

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


class JsonWriter(TextWriter):
    """Writes one JSON array. The template puts a comma before each object, and the first comma becomes the bracket."""

    _is_empty = True

    def write(self, part: Bytes) -> None:
        if self._is_empty:
            part, self._is_empty = b"[" + part[1:], False
        self._sink.write(part)

    def finish(self) -> None:
        self._sink.write(b"[]\n" if self._is_empty else b"\n]\n")
