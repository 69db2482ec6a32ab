"""Computes the scores of all solutions at once.

Solution number `counter` is `first`, XOR the quiet grids that the counter's bits pick. A button's *signature* lists the
quiet grids that hold it, so it is pressed if first ^ parity(signature & counter) is 1. Score each unpressed button +1
and each pressed one -1: the scores of all solutions are then one Walsh-Hadamard transform of the buttons' scores under
`first`, summed by signature. Counting up is the tie-break's order.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing
from itertools import compress, islice

from ....kernels.algebra.contract import BLOCK_BITS
from ....kernels.contract import unpack
from ....packing import to_digits
from ...base import MAX_TIES, Settings, check_ties

SLAB = 1 << 18  # buttons whose signatures are held at once
BLOCKS_A_TASK = 512  # a few milliseconds

Scored = tuple[int, int]  # a score, and the counter that has it


class Transform:
    """The scores of all counters of `bits` bits."""

    def __init__(self, weights: dict[int, int], bits: int, settings: Settings) -> None:
        self._walsh, self._workers = settings.kernel.Walsh(weights, bits), settings.workers
        self._blocks = 1 << max(bits - BLOCK_BITS, 0)
        self._step = max(BLOCKS_A_TASK // settings.kernel.slowdown // (1 + len(weights) // 4096), 1)
        self.floor = -sum(map(abs, weights.values()))  # the caller may raise it while `above` runs

    def above(self, stage: str, only_peaks: bool = False) -> Iterator[Scored]:
        """Yield the scores that reach the floor, in the order of their counters.

        With `only_peaks`, yield just the first best score of each task.
        """

        def search(block: int) -> list[Scored]:
            return self._walsh.above(self.floor, block, min(block + self._step, self._blocks), only_peaks)

        with closing(self._workers.map(stage, search, range(0, self._blocks, self._step))) as stretches:
            for found in stretches:
                yield from found

    def peak(self, stage: str) -> int:
        """Raise the floor to the best score, and return the first counter that has it."""
        best = 0
        for score, counter in self.above(stage, only_peaks=True):
            if score > self.floor:
                self.floor, best = score, counter
        return best


class WalshSearch:
    """Scores every solution. It works for any rules, and takes 2^k steps."""

    def __init__(self, quiet: Sequence[int], buttons: int, settings: Settings) -> None:
        self._quiet, self._buttons, self._settings = quiet, buttons, settings

    def best(self, first: int, every: bool) -> list[int]:
        """Return the counters of the best solutions. Without `every`, return only the least of them."""
        weights: Counter[int] = Counter()
        for start in range(0, self._buttons, SLAB):
            count = min(SLAB, self._buttons - start)
            pressed = to_digits(first >> start & (1 << count) - 1, count)
            weights.update(weights_of(signatures_of(self._quiet, start, count), pressed))
        transform = Transform(dict(weights), len(self._quiet), self._settings)
        counter = transform.peak("comparing solutions")
        if not every:
            return [counter]
        counters = [counter for _, counter in islice(transform.above("listing the best"), MAX_TIES + 1)]
        check_ties(len(counters))
        return counters


def weights_of(signatures: Sequence[int], pressed: str) -> dict[int, int]:
    """Add up the scores of the buttons of each signature. `pressed` has a digit for each button."""
    weights = Counter(signatures)
    for signature, count in Counter(compress(signatures, map("1".__eq__, pressed))).items():
        weights[signature] -= 2 * count
    return dict(weights)


def signatures_of(quiet: Sequence[int], start: int, count: int) -> list[int]:
    """Return the signatures of `count` buttons, from `start` on. Bit i says whether quiet[i] presses the button."""
    words, ones, keep = bytearray(8 * count), int.from_bytes(b"\1" * count), (1 << count) - 1
    for byte in range((len(quiet) + 7) // 8):
        total = 0
        for bit, grid in enumerate(quiet[8 * byte : 8 * byte + 8]):  # binary digits give each button its own byte
            total |= (int.from_bytes(f"{grid >> start & keep:b}".encode()) & ones) << bit
        words[byte::8] = total.to_bytes(count, "little")
    return unpack(words, 8)
