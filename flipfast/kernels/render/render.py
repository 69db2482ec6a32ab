"""Writes lines of output from tables of texts. render.pxi is the compiled twin."""

import re
import sys
from array import array
from collections.abc import Iterable, Sequence

from ..contract import BY_DISTANCE, INDEX, SPAN, WAYS, Bytes, Numbers, Piece, RenderColumn

_PLAIN = re.compile(rb'(?![ =+\-@])[^\x00-\x1f\x7f-\xff",;\\]+(?<! )')


class Renderer:
    """Writes the line of a solvable or of an impossible board, for many boards."""

    def __init__(self, solvable: Sequence[Piece], impossible: Sequence[Piece]) -> None:
        self._solvable, self._impossible = _with_text(solvable), _with_text(impossible)
        if len(solvable) == len(impossible) == 1 and solvable[0].kind == impossible[0].kind == BY_DISTANCE:
            self._solvable[0][1][0] = self._impossible.pop()[1][0]  # one table serves both

    def render(
        self, count: int, index: int, distances: Numbers, ways: Numbers, columns: Sequence[RenderColumn]
    ) -> Bytes:
        """Write the lines of `count` boards, numbered from `index`. With no distances, all count as solvable."""

        def texts_of(piece: Piece, texts: list[str]) -> Iterable[str]:
            if piece.kind == BY_DISTANCE:
                return _by_distance(texts, distances or array("i", bytes(4 * count)))
            if piece.kind == INDEX:
                return map(str, range(index, index + count))
            if piece.kind == WAYS:
                return map(str, ways)
            column = columns[piece.column]
            data, width = column.data, column.width
            if piece.kind == SPAN:
                return [str(data[start:end], "latin-1") for start, end in zip(column.starts, column.ends, strict=True)]
            if piece.byte == 0 or texts[:256] == texts[256:]:
                return [texts[byte] for byte in data[piece.byte :: width]]
            grids = [data[start : start + piece.byte + 1] for start in range(0, len(data), width)]
            return [texts[grid[-1] + 256] if any(grid[:-1]) else texts[grid[-1]] for grid in grids]

        def lines_of(line: list[tuple[Piece, list[str]]]) -> Iterable[str]:
            parts = [texts_of(piece, texts) for piece, texts in line]
            return parts[0] if len(parts) == 1 else map("".join, zip(*parts, strict=True))

        lines = lines_of(self._solvable)
        if self._impossible and distances:
            both = zip(distances, lines, lines_of(self._impossible), strict=True)
            lines = [impossible if distance < 0 else solvable for distance, solvable, impossible in both]
        return "".join(lines).encode("latin-1")


def _by_distance(texts: list[str], distances: Numbers) -> list[str]:
    if len(texts) > 256:
        return [texts[distance + 1] for distance in distances]
    # The low bytes are quicker to walk through, and -1 is 255 there.
    by_byte = [*texts[1:], *[texts[0]] * (257 - len(texts))]
    return [by_byte[byte] for byte in bytes(distances)[0 if sys.byteorder == "little" else 3 :: 4]]


def _with_text(line: Sequence[Piece]) -> list[tuple[Piece, list[str]]]:
    """Decode the tables, because strings join faster than bytes. Latin-1 keeps every byte as it is."""
    return [(piece, [text.decode("latin-1") for text in piece.texts]) for piece in line]


def all_plain(texts: RenderColumn) -> bool:
    """Whether every text is printable ASCII that no format needs to quote, guard or trim."""
    return all(_PLAIN.fullmatch(texts.data[start:end]) for start, end in zip(texts.starts, texts.ends, strict=True))
