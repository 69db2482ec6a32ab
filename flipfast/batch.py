"""The flow of a whole file: read, solve, write."""

from __future__ import annotations

from .board import trusted
from .engines import Engines
from .engines.base import SURE_BELOW
from .errors import FlipfastError
from .formats.model import Reading
from .formats.reader import Reader
from .formats.writer import Writer
from .game import FLIP
from .kernels import choose
from .kernels.contract import PRESSES, WORD_CELLS
from .parallel import ordered_map
from .results import Record, Summary

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Generator, Iterator, Sequence
    from typing import Any, TypeVar

    from .engines import Engine
    from .errors import BoardError
    from .formats.model import Batch
    from .formats.output import Output
    from .formats.source import PathOrFile
    from .formats.templates import Template
    from .game import Game

    T = TypeVar("T")
    Work = Callable[[Batch, Engine], T]


def each_part(batch: Batch, engines: Engines, work: Work[T]) -> Iterator[T]:
    """Do `work` on a batch, in parts that its engine takes in one call."""
    try:
        engine = engines.for_size(batch.size)
    except FlipfastError as error:
        raise error.at(batch.source, batch.lines[0]) from None

    def run(start: int) -> T:
        try:
            return work(batch.part(start, engine.stride), engine)
        except FlipfastError as error:
            raise error.at(batch.source, batch.lines[start]) from None

    return ordered_map(run, range(0, len(batch), engine.stride), engine.threads)


class Job:
    """Input files and the engines for their boards. `on_error` hears of each damaged board under --keep-going."""

    def __init__(
        self,
        engines: Engines,
        reading: Reading,
        sources: Sequence[tuple[PathOrFile, str | None]],
        on_error: Callable[[BoardError], object] | None = None,
    ) -> None:
        self.engines, self.sources, self.on_error = engines, sources, on_error
        self.reader = Reader(reading, engines.kernel, engines.threads)
        self.invalid = self.done = self._before = 0
        self.methods: set[str] = set()

    def run(self, work: Work[T], damaged: Callable[[Batch], T] | None = None) -> Generator[T, None, None]:
        """The results of `work`, in the order of the boards. It runs on any thread, and may run in vain."""

        def prepare(batch: Batch) -> T | None:
            try:
                engine = self.engines.for_size(batch.size)
                # On a copy: a result that holds its batch would otherwise make a cycle, and outstay its use.
                return work(batch.part(0, len(batch)), engine) if len(batch) <= engine.stride else None
            except FlipfastError:  # it will come up again, in its turn
                return None

        self.reader.prepare = prepare
        for file, name in self.sources:
            batches, self._before = self.reader.read(file, name), self.done
            try:
                for batch in batches:
                    yield from self._results(batch, work, damaged)
            finally:
                batches.close()

    def position(self) -> int:
        """Roughly how many bytes of the current file lie behind the boards that are done."""
        source, read = self.reader.source, self.reader.boards - self._before
        return source.done * min(self.done - self._before, read) // max(read, 1) if source else 0

    def _results(self, batch: Batch, work: Work[T], damaged: Callable[[Batch], T] | None) -> Iterator[T]:
        if batch.error:
            self.invalid, self.done = self.invalid + 1, self.done + 1
            if self.on_error:
                self.on_error(batch.error)
            yield from [damaged(batch)] if damaged else []
            return
        parts: Any = [(len(batch), batch.prepared)]
        if batch.prepared is None:
            parts = each_part(batch, self.engines, lambda part, engine: (len(part), work(part, engine)))
        for count, result in parts:
            self.done += count
            yield result
        self.methods.add(self.engines.method_for(batch.size))


def count_distance(engine: Engine, distances: Sequence[int], distance: int) -> int:
    return engine.kernel.count(distances, distance) if engine.cells <= WORD_CELLS else distances.count(distance)


def write_answers(job: Job, template: Template, output: Output) -> Summary:
    writer = Writer(template, job.engines.kernel)

    def answer(batch: Batch, engine: Engine) -> tuple[bytes | bytearray, int, int]:
        distances, presses = engine.solve(batch.boards, PRESSES in template.sources)
        sure = range(-1, SURE_BELOW)
        feasible = 0 if engine.proven else len(batch) - sum(count_distance(engine, distances, d) for d in sure)
        text = writer.text(batch, distances, presses, engine.is_optimal)
        return text, count_distance(engine, distances, -1), feasible

    impossible = feasible = 0
    header = template.header.encode()
    results = job.run(answer, lambda batch: (writer.text(batch), 0, 0))
    try:
        for text, more_impossible, more_feasible in results:
            output.write(header + text if header else text)
            header, impossible, feasible = b"", impossible + more_impossible, feasible + more_feasible
    finally:
        results.close()
    output.write(header)
    return Summary(job.done, impossible, job.invalid, feasible)


def read_boards(
    source: PathOrFile,
    *,
    game: Game = FLIP,
    symbols: str | None = None,
    count_line: str | bool = "auto",
    names: bool = False,
    column: str | None = None,
    name_column: str | None = None,
    keep_going: bool = False,
) -> Iterator[Record]:
    """The boards of a path or binary file, one by one. The keywords are the command's input flags."""
    reading = Reading(game, symbols, count_line, names, column, name_column, keep_going)
    return (
        Record(
            None if batch.error else trusted(batch.boards[n], batch.size),
            (batch.names[n] or None) if batch.names else None,
            batch.source,
            line,
            batch.error,
        )
        for batch in Reader(reading, choose()).read(source)
        for n, line in enumerate(batch.lines)
    )
