"""The breadth-first search in pure Python. It takes the same steps as bfs.pxi, which explains them."""

import sys
from array import array
from collections.abc import Sequence

from .contract import IMPOSSIBLE, Bytes, Detail, KernelAnswers, answers_from, pack, unpack, with_fewest_presses

START = 255  # the mark of the first board in `visited`
IMPOSSIBLE_BYTE = IMPOSSIBLE % 256


class Search:
    """A search from one board, which grows a level at a time."""

    def __init__(self, masks: Sequence[int], start: int) -> None:
        self.masks = masks
        self.queue = [start]  # every board reached so far, nearest first
        self.visited = bytearray(65536)  # for each board: 0 if it is not reached, or 1 + the button that reached it
        self.visited[start] = START
        self.head = 0  # The newest level is queue[head:].
        self.stops = [1] * len(masks)  # A button is pressed on queue[head:stops[button]].

    def next_level(self) -> None:
        """Queue the boards that are one press further from the start than the newest level."""
        queue, visited = self.queue, self.visited
        level_end = len(queue)
        for button in reversed(range(len(self.masks))):
            stop, mask = self.stops[button], self.masks[button]
            self.stops[button] = len(queue)
            for board in queue[self.head : stop]:
                after = board ^ mask
                if not visited[after]:
                    visited[after] = button + 1
                    queue.append(after)
        self.head = level_end

    def presses_to(self, board: int) -> int:
        """Return the buttons that lead from the start to a visited board, by walking back to the start."""
        presses = 0
        while self.visited[board] != START:
            button = self.visited[board] - 1
            presses |= 1 << button
            board ^= self.masks[button]
        return presses

    def meetings(self, goals: Sequence[int]) -> list[int]:
        """List the solutions in which a board of the newest level meets the search from a goal."""
        start, visited, solutions = self.queue[0], self.visited, []
        for goal in goals:
            difference = start ^ goal
            for board in self.queue[self.head :]:
                if visited[board ^ difference]:
                    solutions.append(self.presses_to(board) ^ self.presses_to(board ^ difference))
        return solutions


class Table:
    """Solves all 65,536 boards with one search, after which each answer is a look-up."""

    def __init__(self, masks: Sequence[int], goals: Sequence[int]) -> None:
        search = Search(masks, 0)
        while search.head < len(search.queue):
            search.next_level()
        self._distances = bytearray([IMPOSSIBLE_BYTE]) * 65536
        self._presses = array("H", [0]) * 65536
        # The queue has the best presses first, so a board keeps the first answer that it gets.
        for change in search.queue:
            for goal in goals:
                if self._distances[change ^ goal] == IMPOSSIBLE_BYTE:
                    self._presses[change ^ goal] = presses = search.presses_to(change)
                    self._distances[change ^ goal] = self.largest_distance = presses.bit_count()

    def solve(self, packed: Bytes, wanted: Detail) -> KernelAnswers:
        boards, distances, presses = unpack(packed, 2), self._distances, self._presses
        answers = KernelAnswers(int8_to_int32(bytes([distances[board] for board in boards])))
        if wanted >= Detail.PRESSES:
            answers.presses = pack([presses[board] for board in boards], 2)
        return answers

    def presses_for(self, board: int) -> int | None:
        """Look up one board. Return its presses, or None if it is impossible."""
        return None if self._distances[board] == IMPOSSIBLE_BYTE else self._presses[board]


class Bfs:
    """Solves each board with a search of its own. No solvable board may need more than `largest_distance` presses."""

    def __init__(self, masks: Sequence[int], goals: Sequence[int], largest_distance: int) -> None:
        self._masks, self._goals, self._largest_distance = masks, goals, largest_distance

    def solve(self, packed: Bytes, wanted: Detail) -> KernelAnswers:
        # answers_from applies the tie-break.
        return answers_from(map(self._shortest_solutions, unpack(packed, 2)), Detail.PRESSES, 2)

    def _shortest_solutions(self, board: int) -> list[int]:
        """Search from the board and from its goals until the two meet. An impossible board gets an empty list."""
        search, level = Search(self._masks, board), 0
        solutions = search.meetings(self._goals)
        while not solutions and 2 * level < self._largest_distance:
            search.next_level()
            level += 1
            solutions = search.meetings(self._goals)
        return with_fewest_presses(solutions)


def int8_to_int32(small: bytes) -> Sequence[int]:
    """Convert signed bytes to int32 without a Python loop: the other three bytes of each number repeat its sign."""
    wide, signs = bytearray(4 * len(small)), small.translate(bytes(128) + b"\xff" * 128)
    for byte in range(4):
        wide[byte::4] = small if byte == (0 if sys.byteorder == "little" else 3) else signs
    return memoryview(wide).cast("i")
