"""Random games, and random files with the boards that they hold."""

import json
import random

from hypothesis import strategies as st
from oracles import rows_of

from flipfast import Board, Game

seeds = st.integers(0, 2**32)


@st.composite
def rules(draw, sizes):
    """(size, goal, pattern, wrap), as the oracles take them."""
    size = draw(sizes)
    shape = draw(st.sampled_from([(1, 1), (1, 3), (3, 1), (3, 3), (3, 5), (5, 5)]))
    grid = "/".join(rows_of(draw(st.integers(0, 2 ** (shape[0] * shape[1]) - 1)), shape)) + "/"
    goal = draw(st.sampled_from(["either", "off", "on"]) | st.integers(0, 2 ** (size[0] * size[1]) - 1))
    return size, goal, draw(st.sampled_from(["plus", "plus", "square", "row-column", grid])), draw(st.booleans())


def sizes(least, most, side=16):
    return st.sampled_from([(r, c) for r in range(1, side + 1) for c in range(1, side + 1) if least <= r * c <= most])


def game_of(size, goal, pattern, wrap):
    return Game(
        size=size, goal=goal if isinstance(goal, str) else Board.from_bits(goal, size), pattern=pattern, wrap=wrap
    )


FORMS = {
    "rows": lambda rows: rows,
    "spaced": lambda rows: [" ".join(row) for row in rows],
    "commas": lambda rows: [", ".join(row) + "," for row in rows],
    "quoted": lambda rows: [";".join(f'"{cell}"' for cell in row) for row in rows],
    "padded": lambda rows: [f"  {row}\t" for row in rows],
    "blank after": lambda rows: [*rows, ""],
    "double spaced": lambda rows: [line for row in rows for line in (row, "")],
    "comment": lambda rows: ["# next box", *rows],
    "own comment": lambda rows: [f"# box {'o' * rows[0].count(rows[0][0])} {rows[-1]}", *rows],
    "size line": lambda rows: [f"{len(rows)} {len(rows[0])}", *rows],
    "slashes": lambda rows: ["/".join(rows) + "/"],
    "pipes": lambda rows: ["|".join(rows)],
    "flat": lambda rows: ["".join(rows)],
    "one line": lambda rows: [" ".join(rows)],
    "strings": lambda rows: [json.dumps(rows)],
    "lists": lambda rows: [str([list(row) for row in rows])],
}
# In these, a line may be lost or may hold no cell, and the board is still valid.
PASTED_FORMS = {
    "printed array": lambda rows: ("[[" + "]\n [".join(map(" ".join, rows)) + "]]").split("\n"),
    "indented lists": lambda rows: ["[", *(f"  {list(row)}," for row in rows), "]"],
    "fenced": lambda rows: ["```text", *rows, "```"],
}
EVERY_FORM = [*FORMS.values(), *PASTED_FORMS.values()]


def random_text(seed, size, count, names=False):
    """A file whose spelling changes now and then, and its boards."""
    rng = random.Random(seed)
    pair, boards, parts = rng.choice(["wb", "wb", "01", "01", ".x", "-x", ".*", ".o", "-+"]), [], []
    for number in range(count):
        if number == 0 or rng.random() < 0.08:
            form, end = rng.choice(EVERY_FORM), rng.choice(["\n", "\n", "\r\n", "\r"])
            case = rng.choice([str.lower, str.upper, lambda row: "".join(rng.choice([c, c.upper()]) for c in row)])
        boards.append(rng.getrandbits(size[0] * size[1]))
        lines = form([case(row) for row in rows_of(boards[-1], size, pair)])
        name = [rng.choice([f"level {number}", f"niveau é{number}", "#7", "end", f"{number}9"])] * names
        parts += [line + end for line in name + lines]
    return "".join(parts), boards


def untidy_text(seed, size, count, states=2, names=False, only_rows=False):
    """A file whose spacing changes from line to line, its boards as rows of numbers, and its symbols."""
    rng = random.Random(seed)
    symbols = rng.choice(["wb", "wb", "01", "01", ".x", ".o", "-+"]) if states == 2 else "0123456789"[:states]
    if only_rows and states == 2:
        symbols = "wb"
    forms = [FORMS["rows"]] * 12 + ([] if only_rows else EVERY_FORM)
    boards, lines = [], []
    for number in range(count):
        boards.append(tuple(tuple(rng.randrange(states) for _ in range(size[1])) for _ in range(size[0])))
        lines += rng.choices(["", "", " ", f"# level {number}", ",,"], k=rng.choice([0, 0, 1, 2]))
        lines += [rng.choice([f"level {number}", f" niveau é{number} ", "#7z", "Dusk,,"])] * names
        rows = ["".join(symbols[cell] for cell in row) for row in boards[-1]]
        lines += rng.choice(forms)([row.upper() if rng.random() < 0.1 else row for row in rows])
        if not only_rows and rng.random() < 0.03:
            lines.insert(-1, rng.choice(["", "# inside"]))
    ends = rng.choice([["\n"], ["\n", "\n", "\r\n", " \n", "\t\r\n"], ["\n", "\r", ";\r\n"]])
    return "".join(line + rng.choice(ends) for line in lines), boards, symbols


JOINED_FORMS = {
    **{name: FORMS[name] for name in ("rows", "slashes", "strings", "lists", "quoted")},
    "a list for each row": lambda rows: [f"[{' '.join(row)}]" for row in rows],
}


def joined_text(seed, size, symbols, size_line, names=False, form=None, files=20):
    """Files with count lines, one after another, and their boards. `size_line` is "", "R C" or "N"."""
    rng = random.Random(seed)
    write = JOINED_FORMS[form] if form else rng.choice([*JOINED_FORMS.values(), FORMS["flat"]])
    counts = [1, 1, 2, 3, 5, 11] if form else [0, 1, 1, 1, 2, 2, 3, 4, 10, 16, size[1]]
    boards, lines = [], []
    for _ in range(files):
        lines.append(rng.choice(["", "\ufeff"]) + str(count := rng.choice(counts)))
        for _ in range(count):
            boards.append(tuple(tuple(rng.randrange(len(symbols)) for _ in range(size[1])) for _ in range(size[0])))
            lines += rng.choices(["", "#", "#,,", "\ufeff", "# 2 of 3"], k=rng.choice([0, 0, 1, 2]))
            odd_names = ["7", "1.0", f"{size[0]} {size[1]}"] if not form and rng.random() < 0.05 else []
            lines += [rng.choice(["level", "\ufeffbox 2", *odd_names])] * names
            lines += {"": [], "R C": [f"{size[0]} {size[1]}"], "N": [str(size[0])]}[size_line]
            lines += write(["".join(symbols[cell] for cell in row) for row in boards[-1]])
    return "".join(line + rng.choice(["\n", "\n", " \n", "\r\n"]) for line in lines), boards


def scramble(data, seed):
    """A few random edits."""
    rng, data = random.Random(seed), bytearray(data)
    for _ in range(rng.choice([0, 1, 1, 2, 5])):
        at = rng.randrange(len(data) + 1)
        data[at : at + rng.choice([0, 1, 1, 5])] = rng.choice(
            [
                b"[",
                b"\xe9",
                b"",
                b"\n",
                b"\r",
                b" ",
                b"q",
                b"*",
                b"\x0e",
                b"0",
                b"1",
                b"b",
                b"# ",
                b"/",
                b"\xff",
                b"2 2\n",
                b"\xef\xbb\xbf",
            ]
        )
    return bytes(data)
