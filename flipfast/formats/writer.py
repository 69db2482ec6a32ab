"""Fills a template in for a batch of boards: one by one, or in bulk from tables of what each byte of a grid gives."""

from __future__ import annotations

from ..kernels.contract import BOARD, DISTANCE, INDEX, WORD_CELLS, pack
from .templates import NAME, STATUS, Field, Grid, Moves

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from ..kernels import Kernel
    from ..kernels.pure import Piece, Render
    from ..notation import Size
    from .model import Batch
    from .templates import Template

BULK = 256  # boards of one size that make its tables worth building
NAME_MARK = b"\xff"  # never a byte of UTF-8


def _encode(text: str) -> bytes:
    return text.encode("utf-8", "backslashreplace")


class Writer:
    def __init__(self, template: Template, kernel: Kernel) -> None:
        self.template, self._kernel = template, kernel
        self._renderers: dict[tuple[Size, bool], Render] = {}
        self._singly = 0

    def text(
        self,
        batch: Batch,
        distances: Sequence[int] = (),
        presses: Sequence[int] = (),
        is_optimal: Callable[[int], bool] = bool,
    ) -> bytes | bytearray:
        """The lines for a batch. A template that shows only boards needs no answers."""
        template, size, named = self.template, batch.size, bool(batch.names) and NAME in self.template.sources
        render = self._renderers.get((size, named))
        if render is None:
            self._singly += len(batch)
            if batch.error or self._singly < BULK or size[0] * size[1] > WORD_CELLS:
                return _encode(
                    "".join([self._line(batch, n, distances, presses, is_optimal) for n in range(len(batch))])
                )
            render = self._renderers[size, named] = self._compile(size, named, is_optimal)
        text = render(batch.boards, distances or memoryview(b"").cast("b"), presses or pack((), 0), batch.index + 1)
        if not named:
            return text
        between = bytes(text).split(NAME_MARK)
        uses = (len(between) - 1) // len(batch)
        parts = [b""] * (2 * len(between) - 1)
        parts[::2] = between
        names = [template.name(name).encode() for name in batch.names]
        for use in range(uses):
            parts[2 * use + 1 :: 2 * uses] = names
        return b"".join(parts)

    def _line(
        self, batch: Batch, n: int, distances: Sequence[int], presses: Sequence[int], is_optimal: Callable[[int], bool]
    ) -> str:
        template, distance, texts = self.template, distances[n] if distances else 0, []
        for part in template.invalid if batch.error else template.impossible if distance < 0 else template.solvable:
            if isinstance(part, str):
                texts.append(part)
            elif isinstance(part, Grid | Moves):
                texts.append(part.text((batch.boards if part.source == BOARD else presses)[n], batch.size))
            elif part.source == INDEX:
                texts.append(str(batch.index + n + 1))
            elif part.source == NAME:
                texts.append(template.name(batch.names[n] if batch.names else None))
            else:
                texts.append(_of_distance(part, distance, is_optimal))
        return "".join(texts)

    def _compile(self, size: Size, named: bool, is_optimal: Callable[[int], bool]) -> Render:
        name = NAME_MARK if named else _encode(self.template.name(None))
        solvable = _pieces(self.template.solvable, size, name, is_optimal)
        impossible = _pieces(self.template.impossible, size, name, is_optimal)
        if [piece[0] for piece in solvable + impossible] == [DISTANCE, DISTANCE]:  # -1 is entry 255 of one table
            return self._kernel.renderer([(DISTANCE, 0, [*solvable[0][2][:255], impossible[0][2][255]])], [])
        return self._kernel.renderer(solvable, impossible)


def _of_distance(field: Field, distance: int, is_optimal: Callable[[int], bool]) -> str:
    if field.source == STATUS:
        return "optimal" if is_optimal(distance) else "feasible"
    return str(distance)


def _pieces(line: list[str | Field], size: Size, name: bytes, is_optimal: Callable[[int], bool]) -> list[Piece]:
    """A line as look-ups. Literal text joins the table before it, so that it costs no step of its own."""
    pieces: list[Piece] = []
    for part in line:
        if isinstance(part, Grid | Moves):
            pieces += [(part.source, cell, _byte_texts(part, size, cell)) for cell in range(0, size[0] * size[1], 8)]
            continue
        if isinstance(part, str) or part.source == NAME:
            text = _encode(part) if isinstance(part, str) else name
            if pieces and pieces[-1][0] != INDEX:
                source, shift, texts = pieces.pop()
                pieces.append((source, shift, [before + text for before in texts]))
            elif text:
                pieces.append((DISTANCE, 0, [text] * 256))
        elif part.source == INDEX:
            pieces.append((INDEX, 0, ()))
        else:
            pieces.append((DISTANCE, 0, [_of_distance(part, distance, is_optimal).encode() for distance in range(256)]))
    return pieces


def _byte_texts(field: Grid | Moves, size: Size, first: int) -> list[bytes]:
    """What cells `first` to `first` + 7 add to a field: for each value, and again for when an earlier cell is on."""
    cells = range(first, min(first + 8, size[0] * size[1]))
    texts = [b""]
    if isinstance(field, Moves):
        between = field.between.encode()
        for cell in cells:
            move = between + field.text(1 << cell, size).encode()
            texts += [text + move for text in texts]
        texts *= 256 // len(texts)
        return [text.removeprefix(between) for text in texts] + texts

    def place(cell: int) -> int:
        row = cell // size[1]
        return cell + row * len(field.between_rows) + (cell - row) * len(field.between_cells)

    off, on = field.text(0, size), field.text((1 << size[0] * size[1]) - 1, size)
    for cell in cells:
        cut = slice(place(cell), place(cell + 1) if cell + 1 < size[0] * size[1] else None)
        texts = [text + value[cut].encode() for value in (off, on) for text in texts]
    return texts * (512 // len(texts))
