"""Breadth-first search over boards of up to 16 cells. bfs.pxi is the twin."""

import sys
from array import array
from collections.abc import Sequence

from .contract import IMPOSSIBLE, Bytes, Detail, KernelAnswers, Numbers, pack, unpack


def bfs(start: int, masks: Sequence[int], cells: int, goals: Sequence[int]) -> tuple[list[int], bytearray]:
    """Queue the boards that `start` leads to, nearest first, until a goal is among them.

    Each level tries the last button first, on the boards that were reached by later buttons alone. That keeps the
    queue in tie-break order. A board's `visited` is 1 + the button that led to it.
    """
    queue = [start]
    visited = bytearray(1 << cells)
    visited[start] = len(masks) + 1
    ends = [1] * len(masks)  # where, in this level, the boards reached by later buttons end
    head = 0
    while head < len(queue):
        level_end = len(queue)
        for button in reversed(range(len(masks))):
            if goals and (visited[goals[0]] or visited[goals[-1]]):
                return queue, visited
            stop = ends[button]
            ends[button] = len(queue)
            mask = masks[button]
            for board in queue[head:stop]:
                after = board ^ mask
                if not visited[after]:
                    visited[after] = button + 1
                    queue.append(after)
        head = level_end
    return queue, visited


def presses_to(board: int, masks: Sequence[int], visited: bytearray) -> int:
    """Walk back from a board that `bfs` has visited."""
    presses = 0
    while (button := visited[board] - 1) < len(masks):
        presses |= 1 << button
        board ^= masks[button]
    return presses


class Bfs:
    """Solves each board with a search of its own."""

    def __init__(self, masks: Sequence[int], goals: Sequence[int], cells: int) -> None:
        self._masks, self._goals, self._cells = masks, goals, cells

    def solve(self, boards: Bytes, wanted: Detail) -> KernelAnswers:
        distances = array("i")
        presses = []
        for board in unpack(boards, 2):
            queue, visited = bfs(board, self._masks, self._cells, self._goals)
            reached = [goal for goal in self._goals if visited[goal]]
            # The first goal in the queue wins.
            presses.append(presses_to(min(reached, key=queue.index), self._masks, visited) if reached else 0)
            distances.append(presses[-1].bit_count() if reached else IMPOSSIBLE)
        return KernelAnswers(distances, pack(presses, 2))


class Table:
    """Solves every board with one search: moves undo themselves, so what makes a difference also clears it."""

    def __init__(self, masks: Sequence[int], goals: Sequence[int], cells: int) -> None:
        self._distances = bytearray([IMPOSSIBLE % 256]) * (1 << cells)
        self._presses = [0] * (1 << cells)
        queue, visited = bfs(0, masks, cells, ())
        for difference in reversed(queue):
            presses = presses_to(difference, masks, visited)
            for goal in goals:
                self._distances[difference ^ goal] = presses.bit_count()
                self._presses[difference ^ goal] = presses

    def solve(self, boards: Bytes, wanted: Detail) -> KernelAnswers:
        keys, distances, presses = unpack(boards, 2), self._distances, self._presses
        found = _widened(bytes([distances[key] for key in keys]))
        return KernelAnswers(found, pack([presses[key] for key in keys], 2) if wanted >= Detail.PRESSES else b"")


def _widened(small: bytes) -> Numbers:
    """Signed bytes as int32, with no loop over them: the other three bytes of each repeat its sign."""
    wide, signs = bytearray(4 * len(small)), small.translate(bytes(128) + b"\xff" * 128)
    for byte in range(4):
        wide[byte::4] = small if byte == (0 if sys.byteorder == "little" else 3) else signs
    return memoryview(wide).cast("i")
