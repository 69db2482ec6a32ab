"""Judges one claimed answer: a distance is compared with the optimum, and moves are replayed."""

import re
from decimal import Decimal
from typing import NamedTuple

from ...board import as_board
from ...core.batch import Answers, Batch
from ...core.grids import Shape
from ...engines.moves import buttons_at, check_not_on_holes, pack_buttons, play
from ...errors import BoardError, FlipfastError, plural, quote
from ...packing import Size, size_text, weight_of
from ...parsing.boards import blank_decimals
from ...parsing.symbols import PADDING
from .claims import NO_PRESSES

CLAIMS = ("distance", "moves", "presses", "cells")
MISSING = "missing: no answer"
_DECIMAL = re.compile(r"-?[0-9]{1,18}(?:\.[0-9]{0,30}(?:[eE]\+?[0-9]{1,2})?)?")
_BETWEEN = re.compile(r"""[\s,;"'\[\]()]+""")


class Case(NamedTuple):
    """Board `n` of a batch that has been solved."""

    batch: Batch
    answers: Answers
    n: int

    @property
    def distance(self) -> int:
        return self.answers.distances[self.n]


def judge(case: Case, format: str, claim: str, allow_longer: bool) -> str:
    """Return a verdict with its reason, or "" if the claim is right."""
    text, distance, puzzle = claim.strip(PADDING + "\r\n"), case.distance, case.batch.puzzle
    # A solved board has nothing else to list.
    lists_nothing = not text and distance == 0 and format in ("cells", "moves")
    if text == NO_PRESSES and format == "presses":  # in an array, that is also the answer for an impossible board
        return "" if distance <= 0 else judge_impossible(case)
    if _says_impossible(text) and not lists_nothing:
        return judge_impossible(case)
    try:
        length, presses = _parse(text, format, puzzle.press_shape)
        check_not_on_holes(puzzle, presses or 0)
    except FlipfastError as error:
        return f"malformed: {error.cause}, in {quote(text)}"
    if distance < 0:
        return f"unsolvable: claimed {length}, but the board is impossible"
    if presses is not None and play(puzzle, case.batch.boards[case.n], presses) not in puzzle.goals:
        return f"does-not-solve: the board is not solved after {plural(length, 'move')}"
    if length < distance and presses is None:
        return f"too-low: claimed {length}, optimal {distance}"
    if length > distance and not allow_longer:
        return f"not-optimal: claimed {length}, optimal {distance}"
    return ""


def format_that_solves(case: Case, claim: str) -> str:
    """Return a format in which a claim's moves solve the board, or "" if there is none."""
    return next((each for each in ("cells", "moves", "presses") if not judge(case, each, claim, allow_longer=True)), "")


def is_row_of_presses(line: str, size: Size) -> bool:
    """Whether a line is one row of a grid, even with a typo, and not a whole answer."""
    if "/" in line or line == NO_PRESSES or _says_impossible(line):
        return False
    cells = len(_BETWEEN.sub("", blank_decimals(line)))
    return abs(cells - size[1]) < min(abs(cells - size[0] * size[1]), 2)


def _says_impossible(text: str) -> bool:
    return text.lower() in ("", "impossible") or _whole(text) == -1


def judge_impossible(case: Case) -> str:
    status = case.answers.status(case.n)
    if status == "impossible":
        return ""
    best = f"optimal {case.distance}" if status == "optimal" else "but it can be solved"
    return f"solvable: claimed impossible, {best}"


def _parse(text: str, format: str, shape: Shape) -> tuple[int, int | None]:
    """Return a claim's number of moves, and its grid of presses. The grid is None for a claim that is only a number."""
    if format == "distance":
        return _number(text), None
    if format == "presses":
        grid = as_board(text, shape.size, shape.states)
        if grid.size != shape.size:
            raise BoardError(f"expected {size_text(shape.size)} presses, found {size_text(grid.size)}")
        return weight_of(grid._packed, shape.states), grid._packed
    words = [word for word in _BETWEEN.split(text) if word]
    if format == "cells":
        moves = [divmod(_number(word), shape.size[1]) for word in words]
    elif text.startswith(("[", "(")) and "r" not in text.lower():  # 0-based pairs, as in jsonl
        if len(words) % 2:
            raise BoardError("expected [row, col] pairs")
        moves = [(_number(row), _number(col)) for row, col in zip(words[::2], words[1::2], strict=True)]
    else:
        count = _number(words.pop(0)) if words and words[0][0].isdigit() else len(words)
        moves = [_move(word) for word in words]
        if count != len(moves):
            raise BoardError(f"{plural(count, 'move')} announced, but {len(moves)} listed")
    return len(moves), pack_buttons(buttons_at(moves, shape), shape)


def _number(word: str) -> int:
    if (number := _whole(word)) is None or word.startswith("-"):
        raise BoardError("expected a whole number")
    return number


def _whole(word: str) -> int | None:
    """Parse a whole number, or return None. pandas may write it as 4.0, and numpy.savetxt as 1.2000e+01."""
    if not _DECIMAL.fullmatch(word):
        return None
    number = Decimal(word)
    return int(number) if number == int(number) else None


def _move(word: str) -> tuple[int, int]:
    if not (found := re.fullmatch(r"r([0-9]{1,9})c([0-9]{1,9})", word.lower())):
        raise BoardError("expected moves such as r1c3")
    return int(found[1]) - 1, int(found[2]) - 1
