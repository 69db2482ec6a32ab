"""Turns files into batches of boards, whatever their form."""

from __future__ import annotations

from ..errors import BoardError, FlipfastError, plural, quote
from ..notation import PADDING
from .grammar import SHIFTED, Grammar
from .lane import Lane
from .lines import Lines
from .model import Reading
from .preamble import CSV, TEXT, Preamble
from .source import Source
from .stream import Stream

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Generator, Iterator

    from ..kernels import Kernel
    from .lines import Line
    from .model import Batch
    from .source import PathOrFile

LOOK_AHEAD = 1 << 20


class Reader:
    """Reads one file after another, and numbers their boards through.

    `prepare` is called on reading threads with batches that will probably come; its result is their `prepared`.
    `note` is told what was skipped.
    """

    def __init__(self, reading: Reading, kernel: Kernel, threads: int = 1) -> None:
        self.reading, self._kernel, self._threads = reading, kernel, threads
        self.prepare: Callable[[Batch], object] = lambda batch: None
        self.note: Callable[[str], None] = lambda text: None
        self.source: Source | None = None
        self.boards = 0

    def read(self, file: PathOrFile, name: str | None = None) -> Generator[Batch, None, None]:
        self.source = source = Source(file, name)
        chunks = source.chunks(self._threads)
        try:
            for batch in self._batches(Stream(chunks, live=source.total is None), source):
                batch.source, batch.index = source.name, self.boards
                self.boards += len(batch)
                if batch.error:
                    batch.error.at(source.name)
                yield batch
        except FlipfastError as error:
            raise error.at(source.name) from None
        finally:
            chunks.close()
            source.close()

    def _batches(self, stream: Stream, source: Source) -> Iterator[Batch]:
        grammar = Grammar(Lines(stream, self.reading.pairs), self.reading)
        preamble = Preamble(grammar)
        preamble.read()
        count, before = preamble.count, self.boards
        if count and preamble.doubtful and not self._count_holds(count, grammar.lines):
            grammar.lines.put_back([count])
            grammar.left_over_hint = f"; if line {count.number} is a count, say so with --count-line yes"
            count = None
        if preamble.title and (preamble.first or grammar.lines.ahead):
            more = f" and {plural(preamble.titles - 1, 'line')} above it" * (preamble.titles > 1)
            self.note(f"{source.name}:{preamble.title.number}: skipped the title {quote(preamble.title.text)}{more}")

        if preamble.first:
            yield from self._table(preamble, preamble.first, grammar.lines)
        else:
            yield from self._text(preamble, grammar, source)

        found = self.boards - before
        if count and found != (promised := int(count.text.strip(PADDING))):
            raise BoardError(
                f"this count line promises {plural(promised, 'board')}, but the file has {found}; {SHIFTED}",
                line=count.number,
            )
        if not found and preamble.title and preamble.kind == TEXT and not count:
            raise BoardError(f"found text, but no board{preamble.hint()}", line=preamble.title.number)

    def _table(self, preamble: Preamble, first: Line, lines: Lines) -> Iterator[Batch]:
        if preamble.kind == CSV:
            from .tables import CsvTable

            return CsvTable(lines, first, preamble.delimiter).batches(self.reading, self._kernel)
        from .json_tables import JsonTable

        return JsonTable(lines, first, self.reading.column or "board").batches(self.reading, self._kernel)

    def _text(self, preamble: Preamble, grammar: Grammar, source: Source) -> Iterator[Batch]:
        reading, before = self.reading, self.boards
        if (reading.column or reading.answer_column) and (line := grammar.lines.peek()):
            cause = f"found no table with the field {quote(reading.column or 'board')}"
            raise BoardError(cause + preamble.hint(), line=line.number)
        lane = Lane(grammar, self._kernel, before, self.prepare)
        source.look_ahead = lane.look_ahead
        try:
            for batch in lane.batches():
                if batch.error and self.boards == before:
                    batch.error.cause += preamble.hint()
                yield batch
        except FlipfastError as error:
            error.cause += preamble.hint() * (self.boards == before)
            raise

    def _count_holds(self, count: Line, lines: Lines) -> bool:
        """Whether exactly that many boards follow a line that could also be cells, within the look-ahead."""
        import io

        rest = lines.stream.peek(LOOK_AHEAD + 1)
        if len(rest) > LOOK_AHEAD:
            return False
        text = "".join(f"{line.text}\n" for line in (count, *lines.ahead)).encode(errors="surrogateescape")
        # With --keep-going a bad cell counts as a board, so that a typo does not turn the count into a row.
        trial = Reading(self.reading.game, count_line="yes", keep_going=True)
        trial.pairs = self.reading.pairs
        try:
            batches = list(Reader(trial, self._kernel).read(io.BytesIO(text + rest)))
        except FlipfastError:
            return False
        return not any(batch.error and SHIFTED in batch.error.cause for batch in batches)
