"""The least that a Python program does with a table of flat boards: read each row, and convert its board."""

import csv
import sys


def main(path: str) -> None:
    with open(path, newline="") as file:
        rows = csv.reader(file)
        column = next(rows).index("board")
        for row in rows:
            int(row[column], 2)


main(sys.argv[1])
