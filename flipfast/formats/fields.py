"""Boards from a column of values: a table's fields, or a caller's strings."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

from ..board import Board
from ..errors import BoardError, FlipfastError, quote
from ..game import check_size
from ..notation import PADDING, RUN, Spelling, cell_digits, spell, spell_rows, to_bits
from .layout import Backoff, Layout, learn
from .model import Batch, Gatherer, Reading, check_name
from .shapes import Shapes

if TYPE_CHECKING:
    from ..kernels import Kernel
    from ..notation import Size


def field_index(fields: Sequence[str], wanted: str, required: bool = True) -> int | None:
    """Where a field stands. Names match trimmed and in any case."""
    key = wanted.strip().casefold()
    found = [at for at, field in enumerate(fields) if field.strip().strip(PADDING).casefold() == key]
    if len(found) > 1:
        raise BoardError(f"{len(found)} fields are named {quote(wanted)}")
    if required and not found:
        raise BoardError(f"no field is named {quote(wanted)}; found {', '.join(map(quote, fields[:20])) or 'none'}")
    return found[0] if found else None


def field_indices(fields: Sequence[str], reading: Reading) -> tuple[int, int | None, int | None]:
    """Where the board, its name and its claimed answer stand."""
    try:
        board = field_index(fields, reading.column or "board") or 0
    except BoardError as error:
        raise BoardError(f"{error.cause}: name the board's field with --column") from None
    name = field_index(fields, reading.name_column or "name", bool(reading.name_column))
    return board, name, field_index(fields, reading.answer_column) if reading.answer_column else None


class Fields:
    """Reads one board from each value. A value that is a BoardError stands for a damaged row."""

    def __init__(self, reading: Reading, kernel: Kernel) -> None:
        self._keep_going, self._kernel = reading.keep_going, kernel
        self._shapes = Shapes(reading.game, reading.pairs)
        self._layout: Layout | None = None
        self._backoff = Backoff()

    def batches(
        self, values: Sequence[Any], lines: Sequence[int], names: Sequence[str] = (), answers: Sequence[object] = ()
    ) -> Iterator[Batch]:
        gathered, at, run = Gatherer(), 0, 256
        while at < len(values):
            if self._layout and self._backoff.due():
                boards = self._scan(self._layout, values[at : at + run], names[at : at + run])
                self._backoff.note(len(boards))
                if boards:
                    cut = slice(at, at + len(boards))
                    yield from gathered.take()
                    yield Batch(self._layout.size, boards, lines[cut], names[cut], answers[cut])
                    at, matched = cut.stop, len(boards) == run
                    run = 16 * run if matched else 256
                    if matched or at == len(values):
                        continue
                self._layout = None
            name, answer = None, answers[at] if answers else None
            try:
                name = check_name(names[at]) if names else None
                gathered.add(*self._read(values[at]), lines[at], name, answer)
            except FlipfastError as error:
                error.at(None, lines[at])
                if not (self._keep_going and isinstance(error, BoardError)):
                    yield from gathered.take()
                    raise
                gathered.add_damaged(error, lines[at], name, answer)
            at += 1
        yield from gathered.take()

    def _scan(self, layout: Layout, values: Sequence[Any], names: Sequence[str]) -> Sequence[int]:
        """The fast lane, on the values joined into lines."""
        try:
            check_name("".join(names))
            data = ("\n".join(values) + "\n").encode()
        except (TypeError, ValueError):
            return ()
        return layout.scan(memoryview(data)) if data.count(b"\n") == len(values) else ()

    def _read(self, value: Any) -> tuple[Size, int]:
        shapes = self._shapes
        if isinstance(value, BoardError):
            raise value
        if isinstance(value, Board):
            check_size(shapes.game, value.size)
            return value.size, value.bits
        try:
            spelling = self._spell(value)
        except BoardError as error:  # its column is the field's, not the line's
            where = f"character {error.column} of the board: " if error.column else ""
            raise BoardError(where + error.cause) from None
        size = shapes.size_of(spelling, whole=True)
        shapes.pairs = spelling.pairs
        shapes.accept(size)
        if self._layout is None and isinstance(value, str) and len(shapes.pairs) == 1 and value.isprintable():
            self._layout = learn(f"{value}\n".encode(), 0, shapes.pairs[0], size, self._kernel)
        return size, to_bits(spelling.rows)

    def _spell(self, value: Any) -> Spelling:
        pairs = self._shapes.pairs
        value = value.tolist() if hasattr(value, "tolist") else value
        if isinstance(value, bytes):
            value = value.decode(errors="surrogateescape")
        if isinstance(value, str) and value.strip():
            text = value.strip("\r\n")
            if "\n" not in text and "\r" not in text:
                return spell(text, pairs)
            return spell(" ".join(text.split()), pairs) if "[" in text else spell_rows(text.splitlines(), pairs)
        if isinstance(value, list | tuple) and value:
            if isinstance(value[0], int | float):
                return Spelling([cell_digits(value)], RUN, pairs)
            if all(isinstance(cell, str) and len(cell) == 1 for cell in value):
                return spell(" ".join(value), pairs)
            return spell_rows(value, pairs)
        if isinstance(value, str | list | tuple) or value is None:
            raise BoardError("the board's field is empty")
        raise BoardError(f"expected a board as text or rows, found {quote(value)}")
