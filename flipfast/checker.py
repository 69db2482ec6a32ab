"""Judges claimed answers: distances are compared with the optimum, and moves are replayed."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import islice, repeat
from typing import TYPE_CHECKING

from .board import as_board
from .engines.moves import effect
from .errors import BoardError, plural, quote
from .notation import PADDING, size_text

if TYPE_CHECKING:
    from .batch import Job
    from .engines import Engine
    from .formats.model import Batch
    from .notation import Size

CLAIMS = ("distance", "moves", "presses", "cells")
MISSING = object()
_NUMBER = re.compile(r"[0-9]{1,18}(?:\.0*)?")  # a column with gaps comes out of pandas as 4.0
_BETWEEN = re.compile(r"""[\s,;"'\[\]()]+""")


class Checker:
    """`answers` are the claims in order, or None if each board comes with its own."""

    def __init__(self, job: Job, answers: Iterator[object] | None, format: str, allow_longer: bool) -> None:
        self._job, self._answers, self._format, self._allow_longer = job, answers, format, allow_longer
        self.checked = self.wrong = 0

    def failures(self) -> Iterator[list[str]]:
        """Lines of the form `board 23: not-optimal: claimed 6, optimal 4`, some at a time."""
        solved = self._job.run(
            lambda batch, engine: (batch, engine, engine.solve(batch.boards, False)[0]), lambda batch: (batch, None, ())
        )
        for batch, engine, distances in solved:
            claims = batch.answers
            if self._answers is not None:
                claims = list(islice(self._answers, len(batch)))
                claims += repeat(MISSING, len(batch) - len(claims))
            if engine:
                self.checked += len(batch)
                yield self._counted(self._judge_batch(batch, engine, distances, claims))
        if self._answers is not None and self._job.done:
            extras = enumerate(self._answers, self._job.done + 1)
            while some := list(islice(extras, 4096)):
                yield self._counted([f"board {n}: extra: no board for the answer {quote(claim)}" for n, claim in some])

    def _counted(self, lines: list[str]) -> list[str]:
        self.wrong += len(lines)
        return lines

    def _judge_batch(
        self, batch: Batch, engine: Engine, distances: Sequence[int], claims: Sequence[object]
    ) -> list[str]:
        # Most answers are right, and written the usual way.
        usual = {-1: "Impossible"} | {d: str(d) for d in set(distances) if d >= 0 and self._format == "distance"}
        if list(map(usual.get, distances)) == claims and None not in claims:
            return []
        return [
            f"board {batch.index + n + 1}: {verdict}"
            for n, (distance, claim) in enumerate(zip(distances, claims, strict=True))
            if claim != usual.get(distance, ()) and (verdict := self._judge(batch, n, engine, distance, claim))
        ]

    def _judge(self, batch: Batch, n: int, engine: Engine, distance: int, claim: object) -> str:
        if claim is MISSING:
            return "missing: no answer"
        text = "" if claim is None else str(claim).strip(PADDING + "\r\n")
        no_cells = not text and distance == 0 and self._format == "cells"  # a solved board has nothing else to list
        if text.lower() in ("", "-1", "-1.0", "impossible") and not no_cells:
            best = f"optimal {distance}" if engine.is_optimal(distance) else "but it can be solved"
            return f"solvable: claimed impossible, {best}" if distance >= 0 else ""
        try:
            length, presses = self._parse(text, batch.size)
        except BoardError as error:
            return f"malformed: {error.cause}, in {quote(text)}"
        if distance < 0:
            return f"unsolvable: claimed {length}, but the board is impossible"
        game = self._job.engines.game
        if presses is not None and batch.boards[n] ^ effect(game, batch.size, presses) not in engine.goals:
            return f"does-not-solve: the board is not solved after {plural(length, 'move')}"
        if length < distance and presses is None:
            return f"too-low: claimed {length}, optimal {distance}"
        if length > distance and not self._allow_longer:
            return f"not-optimal: claimed {length}, optimal {distance}"
        return ""

    def _parse(self, text: str, size: Size) -> tuple[int, int | None]:
        """A claim's number of moves and, unless it is only a number, the cells pressed an odd number of times."""
        if self._format == "distance":
            return _number(text), None
        if self._format == "presses":
            grid = as_board(text, size)
            if grid.size != size:
                raise BoardError(f"expected {size_text(size)} presses, found {size_text(grid.size)}")
            return grid.bits.bit_count(), grid.bits
        words = [word for word in _BETWEEN.split(text) if word]
        if self._format == "cells":
            moves = [divmod(_number(word), size[1]) for word in words]
        elif text[0] in "[(" and "r" not in text.lower():  # 0-based pairs, as in jsonl
            if len(words) % 2:
                raise BoardError("expected [row, col] pairs")
            moves = [(_number(row), _number(col)) for row, col in zip(words[::2], words[1::2], strict=True)]
        else:
            count = _number(words.pop(0)) if words and words[0][0].isdigit() else len(words)
            moves = [_move(word) for word in words]
            if count != len(moves):
                raise BoardError(f"{plural(count, 'move')} announced, but {len(moves)} listed")
        digits = bytearray(b"0" * (size[0] * size[1]))
        for row, col in moves:
            if not (0 <= row < size[0] and 0 <= col < size[1]):
                raise BoardError(f"r{row + 1}c{col + 1} is outside the {size_text(size)} board")
            digits[-1 - row * size[1] - col] ^= 1
        return len(moves), int(digits, 2)


def _number(word: str) -> int:
    if not _NUMBER.fullmatch(word):
        raise BoardError("expected a whole number")
    return int(word.partition(".")[0])


def _move(word: str) -> tuple[int, int]:
    if not (found := re.fullmatch(r"r([0-9]{1,9})c([0-9]{1,9})", word.lower())):
        raise BoardError("expected moves such as r1c3")
    return int(found[1]) - 1, int(found[2]) - 1
