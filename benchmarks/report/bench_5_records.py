"""Input that is read record by record"""

import io
import json

import pytest
from workloads import random_boards, scaled

from flipfast import LIGHTS_OUT, Game, solve_file

FOUR = Game(goal="off", size=4)


def lines(write):
    """Make a file that has a line for each board. `write` takes a board's number and its rows, joined by `/`."""
    return lambda boards: "".join(write(n, board) + "\n" for n, board in enumerate(boards))


CASES = {
    "A JSON array": (lambda boards: json.dumps([{"board": board} for board in boards]), {}),
    "Packed integers in JSON Lines": (lines(lambda n, _: f'{{"board": {n % 65536}}}'), {"game": FOUR}),
    "JSON Lines whose `--rule-column` changes on each row": (
        lines(lambda n, board: json.dumps({"board": board, "goal": ["off", "on"][n % 2]})),
        {"rule_columns": {"goal": "goal"}},
    ),
    "Text whose size changes on each line": (lines(lambda n, board: board if n % 2 else "110/100/000"), {}),
    "Text with symbols that are not ASCII": (
        lines(lambda _, board: board.replace("0", "○").replace("1", "●")),
        {"symbols": "○●"},
    ),
}


@pytest.mark.parametrize("case", CASES)
def bench_records(figures, case):
    write, options = CASES[case]
    cells = random_boards(4, count=scaled(5e4))
    boards = ["/".join("".join(map(str, row)) for row in board) for board in cells.tolist()]
    slow, tidy = write(boards).encode(), ("\n".join(boards) + "\n").encode()
    times = figures.compare(
        lambda: solve_file(io.BytesIO(slow), io.BytesIO(), **{"game": LIGHTS_OUT, **options}),
        lambda: solve_file(io.BytesIO(tidy), io.BytesIO(), game=FOUR),
        rounds=3,
    )
    figures.time_ratio(f"{case}, for each board, against tidy text", [seconds / len(boards) for seconds in times])
