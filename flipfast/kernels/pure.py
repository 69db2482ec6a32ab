"""The kernels in pure Python: the twin of native.pyx, and the statement of what each kernel does.

Boards of up to 64 cells travel as buffers of uint64 ("words"), and their distances as buffers of int8, with -1 for
impossible. The callers see to it that a word has no bit beyond its board's cells.
"""

from __future__ import annotations

import sys
from array import array
from itertools import repeat
from operator import add, sub, xor

from .contract import BLOCK_BITS, BOARD, DISTANCE, INDEX, lightest

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Sequence

    Found = tuple[Sequence[int], Sequence[int]]  # distances, presses
    Piece = tuple[int, int, Sequence[bytes]]  # source, shift, texts: see render.h
    Render = Callable[[Sequence[int], Sequence[int], Sequence[int], int], bytes | bytearray]


def bfs(start: int, masks: Sequence[int], goals: Sequence[int]) -> tuple[list[int], bytearray]:
    """Queue the boards that `start` leads to, nearest first, until a goal is among them.

    Each level tries the last cell first, on the boards that were reached by later cells alone. That keeps the queue
    in tie-break order. A board's `visited` is 1 + the cell that led to it.
    """
    queue, visited = [start], bytearray(1 << len(masks))
    visited[start] = len(masks) + 1
    head, ends = 0, [1] * len(masks)  # where, in this level, the boards reached by later cells end
    while head < (level_end := len(queue)):
        for cell in reversed(range(len(masks))):
            if goals and (visited[goals[0]] or visited[goals[-1]]):
                return queue, visited
            stop, ends[cell], mask = ends[cell], len(queue), masks[cell]
            for board in queue[head:stop]:
                after = board ^ mask
                if not visited[after]:
                    visited[after] = cell + 1
                    queue.append(after)
        head = level_end
    return queue, visited


def _presses_to(board: int, masks: Sequence[int], visited: bytearray) -> int:
    """Walk back from a board that `bfs` has visited."""
    presses = 0
    while (cell := visited[board] - 1) < len(masks):
        presses, board = presses | 1 << cell, board ^ masks[cell]
    return presses


def _found(presses: Sequence[int | None]) -> Found:
    distances = array("b", [-1 if grid is None else grid.bit_count() for grid in presses])
    return distances, array("Q", [grid or 0 for grid in presses])


def _byte_of_words(shift: int) -> slice:
    return slice(shift // 8 if sys.byteorder == "little" else 7 - shift // 8, None, 8)


def _mix(seed: int, step: int) -> int:
    """Output number `step` of the SplitMix64 generator."""
    word = (seed + (step + 1) * 0x9E3779B97F4A7C15) % 2**64
    word = (word ^ word >> 30) * 0xBF58476D1CE4E5B9 % 2**64
    word = (word ^ word >> 27) * 0x94D049BB133111EB % 2**64
    return word ^ word >> 31


class Kernel:
    backend = "python"
    name = "python"
    max_nullity = 20
    slowdown = 64  # roughly, against the compiled kernels: work is cut into pieces that much smaller

    def search(self, boards: Sequence[int], masks: Sequence[int], goals: Sequence[int]) -> Found:
        """Solve boards of up to 16 cells, with one search each."""
        presses = []
        for board in boards:
            queue, visited = bfs(board, masks, goals)
            reached = sorted((goal for goal in goals if visited[goal]), key=queue.index)  # the first one queued wins
            presses.append(_presses_to(reached[0], masks, visited) if reached else None)
        return _found(presses)

    def build_table(self, masks: Sequence[int], goals: Sequence[int]) -> Found:
        """Solve every board with one search: moves undo themselves, so what makes a difference also clears it."""
        distances, presses = array("b", [-1]) * (1 << len(masks)), array("Q", [0]) * (1 << len(masks))
        queue, visited = bfs(0, masks, ())
        for difference in reversed(queue):
            path = _presses_to(difference, masks, visited)
            for goal in goals:
                distances[difference ^ goal], presses[difference ^ goal] = path.bit_count(), path
        return distances, presses

    def look_up(self, boards: Sequence[int], distances: Sequence[int], presses: Sequence[int] | None) -> Found:
        """Read answers from a table; without `presses`, only the distances."""
        table = bytes(distances)
        found = array("b", bytes([table[board] for board in boards]))
        return found, array("Q", [presses[board] for board in boards] if presses else ())

    def transform(self, words: Sequence[int], tables: Sequence[int], offset: int) -> Sequence[int]:
        """A linear map: `offset`, XOR the entry for each byte of a word in that byte's table of 256."""
        data = bytes(words)
        total: Iterable[int] = repeat(offset)
        for byte in range(len(tables) // 256):
            table = list(tables[256 * byte : 256 * byte + 256])
            total = map(xor, total, [table[value] for value in data[_byte_of_words(8 * byte)]])
        return array("Q", total)

    def lightest(
        self, starts: Sequence[int], goals: Sequence[int], quiet: Sequence[int], unmet: int, with_presses: bool
    ) -> Found:
        """For each start, the lightest start ^ goal ^ quiet[i], over the goals that leave no bit of `unmet` set."""
        return _found(lightest(starts, goals, list(quiet), unmet))

    def peak(self, signatures: Sequence[int], weights: Sequence[int], first: int, stop: int) -> tuple[int, int]:
        """The greatest sum of weight * (-1)^popcount(signature & counter), and the first counter that gives it.

        The counters tried are those of blocks `first` to `stop` - 1, each 2^BLOCK_BITS long.
        """
        peaks = []
        for block in range(first, stop):
            scores = [0] * (1 << BLOCK_BITS)
            for signature, weight in zip(signatures, weights, strict=True):
                negated = (signature >> BLOCK_BITS & block).bit_count() & 1
                scores[signature % len(scores)] += -weight if negated else weight
            for _ in range(BLOCK_BITS):
                even, odd = scores[::2], scores[1::2]
                scores = [*map(add, even, odd), *map(sub, even, odd)]
            top = max(scores)
            peaks.append((top, block << BLOCK_BITS | scores.index(top)))
        return max(peaks, key=lambda peak: peak[0])

    def count(self, distances: Sequence[int], value: int) -> int:
        """How many of the distances equal `value`."""
        return bytes(distances).count(value & 0xFF)

    def draw(self, seed: int, first: int, count: int, cells: int, weight: int) -> Sequence[int]:
        """Uniformly random grids number `first` onward, with `weight` cells on (Floyd's sampling), or any if -1."""
        grids = array("Q")
        for step in range(first, first + count):
            word = _mix(seed, step)
            grid = word >> (64 - cells) if weight < 0 else 0
            for top in range(cells - weight, cells):
                bit = 1 << ((_mix(word, top) >> 8) * (top + 1) >> 56)
                grid |= 1 << top if grid & bit else bit
            grids.append(grid)
        return grids

    def scanner(
        self, record: bytes, places: Sequence[int], off: int, on: int, any_case: bool
    ) -> Callable[[memoryview], Sequence[int]]:
        """Make a function that packs the boards at the start of a buffer, up to the first record that differs.

        A record matches if it has the `off` or `on` symbol at each of `places`, and the bytes of `record` elsewhere.
        """
        length = len(record)
        fixed = [(i, record[i : i + 1]) for i in range(length) if i not in places]
        values = bytearray(b"\2" * 256)
        for value, symbol in enumerate((bytes([off]), bytes([on]))):
            values[symbol[0]] = values[symbol.swapcase()[0] if any_case else symbol[0]] = value

        def scan_block(data: bytes) -> bytearray:
            # data[i::length] is byte i of every record. As one big integer, a shift moves all those cells at once.
            columns = [data[i::length].translate(values) for i in places]
            count = len(data) // length
            for i, byte in fixed:
                if (column := data[i::length]) != byte * len(column):
                    count = min(count, len(column) - len(column.lstrip(byte)))
            count = min([count, *(column.index(2) for column in columns if 2 in column)])
            words = bytearray(8 * count)
            for shift in range(0, len(places), 8):
                bits = enumerate(columns[shift : shift + 8])
                byte_column = sum(int.from_bytes(column[:count], "little") << bit for bit, column in bits)
                words[_byte_of_words(shift)] = byte_column.to_bytes(count, "little")
            return words

        def scan(data: memoryview) -> Sequence[int]:
            words, done, step = bytearray(), 0, 64  # growing blocks, so that an early mismatch costs little
            while count := min(step, len(data) // length - done):
                words += scan_block(bytes(data[done * length : (done + count) * length]))
                done, step = done + count, min(4 * step, 8192)
                if len(words) < 8 * done:
                    break
            return memoryview(words).cast("Q")

        return scan

    def renderer(self, solvable: Sequence[Piece], impossible: Sequence[Piece]) -> Render:
        """Make a function from boards, distances, presses and the first index to their lines of text.

        With no `impossible` pieces the line is a single piece that serves every board, or there are no distances.
        """
        # Text joins faster than bytes, and Latin-1 carries any byte.
        lines = [
            [(source, shift, [text.decode("latin-1") for text in texts]) for source, shift, texts in line]
            for line in (solvable, impossible)
            if line
        ]

        def render(boards: Sequence[int], distances: Sequence[int], presses: Sequence[int], index: int) -> bytes:
            def column(source: int, shift: int, texts: list[str]) -> Iterable[str]:
                if source == INDEX:
                    return map(str, range(index, index + len(boards)))
                if source == DISTANCE:
                    return [texts[distance] for distance in bytes(distances) or bytes(len(boards))]
                grids, lower = boards if source == BOARD else presses, (1 << shift) - 1
                return [texts[grid >> shift & 0xFF | (256 if grid & lower else 0)] for grid in grids]

            def rows(line: list[tuple[int, int, list[str]]]) -> Iterable[str]:
                columns = [column(*piece) for piece in line]
                return map("".join, zip(*columns, strict=True)) if len(line) > 1 else columns[0]

            chosen = rows(lines[0])
            if impossible and distances:
                both = zip(distances, chosen, rows(lines[1]), strict=True)
                chosen = [failed if distance < 0 else solved for distance, solved, failed in both]
            return "".join(chosen).encode("latin-1")

        return render
