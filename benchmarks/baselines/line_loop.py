"""A plain Python loop over the lines of a file of 4x4 boards, with flipfast's own table of answers."""

import sys

from flipfast import FLIP
from flipfast.engines import Engines


def main(path: str) -> None:
    table = Engines(FLIP, "python").for_size((4, 4)).distances
    answers = [f"{distance}\n" if distance >= 0 else "Impossible\n" for distance in table]
    rows = {"".join("wb"[row >> col & 1] for col in range(4)): row for row in range(16)}
    board = shift = 0
    with open(path) as lines, open(1, "w", closefd=False) as out:
        for line in lines:
            if line := line.strip():
                board |= rows[line] << shift
                shift += 4
                if shift == 16:
                    out.write(answers[board])
                    board = shift = 0


main(sys.argv[1])
