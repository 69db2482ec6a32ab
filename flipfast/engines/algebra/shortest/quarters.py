"""The four classes of buttons that the split search works on, and how two of them fix a whole solution."""

from collections.abc import Sequence
from operator import itemgetter

from ....kernels import Kernel
from ....kernels.algebra.contract import VECTOR, Side
from ....kernels.contract import Bytes
from ....packing import Size, cells_on, to_digits
from ..gf2 import Elimination
from .walsh import signatures_of


def parity_classes(size: Size) -> list[list[int]]:
    """Sort the buttons into four classes, by whether their row and their column are even."""
    rows, cols = size
    return [
        [row * cols + col for row in range(first_row, rows, 2) for col in range(first_col, cols, 2)]
        for first_row in (0, 1)
        for first_col in (0, 1)
    ]


class Quarter:
    """One of the four classes of buttons.

    On its buttons, the quiet grids have only `rank` independent parts, which form `basis`. A solution's *local* counter
    says which of those it holds. `local_of` has the local counter of each quiet grid.
    """

    def __init__(self, buttons: Sequence[int], quiet_digits: Sequence[str]) -> None:
        self.buttons = buttons
        self._pick = itemgetter(*buttons) if buttons else itemgetter(slice(0))
        self.size = len(buttons)
        self.width = max(-(-self.size // (8 * VECTOR)), 1) * VECTOR
        self.parts = [self.part_of(digits) for digits in quiet_digits]
        self.basis: list[int] = []
        self.local_of = [self._express(part) for part in self.parts]
        self.rank = len(self.basis)

    def digits_in(self, digits: str) -> str:
        """Pick this class's digits from those of a whole grid."""
        return "".join(self._pick(digits))

    def part_of(self, digits: str) -> int:
        """Pack the digits of a whole grid that belong to this class."""
        return int(self.digits_in(digits)[::-1] or "0", 2)

    def signatures(self) -> list[int]:
        """List, for each button, the basis vectors that press it."""
        return signatures_of(self.basis, 0, self.size) if self.size else []

    def _express(self, part: int) -> int:
        """Write a part in terms of the basis, and extend the basis if that is needed.

        No basis vector has the lowest bit of an earlier one.
        """
        local = 0
        for number, vector in enumerate(self.basis):
            if part & vector & -vector:
                part ^= vector
                local |= 1 << number
        if part:
            local |= 1 << len(self.basis)
            self.basis.append(part)
        return local


def quarters_of(quiet: Sequence[int], classes: Sequence[Sequence[int]]) -> list[Quarter]:
    buttons = sum(map(len, classes))
    digits = [to_digits(grid, buttons) for grid in quiet]
    return [Quarter(each, digits) for each in classes]


class Pairing:
    """Two classes, whose local counters together determine a solution. `others` are the other two classes.

    The solution's counter is the XOR of the two *lifts*. That holds if the two *checks* are equal; otherwise no
    solution has both local counters. Any sum of the `unseen` counters may be added, since they change neither class.
    """

    def __init__(self, quarters: Sequence[Quarter], one: int, other: int, kernel: Kernel) -> None:
        self.others = [number for number in range(4) if number not in (one, other)]
        shifts = {one: 0, other: quarters[one].rank}
        both = zip(quarters[one].local_of, quarters[other].local_of, strict=True)
        system = Elimination([a | b << shifts[other] for a, b in both], shifts[other] + quarters[other].rank)
        self.unseen = system.quiet()

        self._lifts, self._checks = {}, {}
        impossible_bits = cells_on(system.impossible_bits)
        for number, shift in shifts.items():
            solved = [system.solve(1 << shift + bit) for bit in range(quarters[number].rank)]
            checks = [sum((each >> bit & 1) << at for at, bit in enumerate(impossible_bits)) for each in solved]
            self._lifts[number] = kernel.Matrix([each & ~system.impossible_bits for each in solved], 8, 8)
            self._checks[number] = kernel.Matrix(checks, 8, 8)

        third, fourth = self._rest = [quarters[number] for number in self.others]
        parts = [self._joined(a, b) for a, b in zip(third.parts, fourth.parts, strict=True)]
        self._presses = kernel.Matrix(parts, 8, third.width + fourth.width)

    def presses_of(self, digits: str) -> int:
        """Pack a grid's presses in the other two classes, as a Side holds them."""
        third, fourth = (quarter.part_of(digits) for quarter in self._rest)
        return self._joined(third, fourth)

    def side(self, number: int, scores: Sequence[int], locals_: Bytes, counter: int = 0, presses: int = 0) -> Side:
        """Prepare local counters of one of the two classes for a join. `counter` and `presses` are added to each."""
        counters = self._lifts[number].multiply(locals_, counter)
        return Side(scores, self._checks[number].multiply(locals_), counters, self._presses.multiply(counters, presses))

    def _joined(self, third: int, fourth: int) -> int:
        return third | fourth << 8 * self._rest[0].width
