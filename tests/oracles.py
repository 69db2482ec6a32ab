"""Naive references that share no code with flipfast. A grid is a tuple of rows of 0 and 1, or its bits."""

import functools
import itertools

PLUS = ((0, 0), (-1, 0), (1, 0), (0, -1), (0, 1))
FOUR, NONE = "bwwb\nbbwb\nbwwb\nbwww\n", "bwbw\nwwww\nbbwb\nbwwb\n"
PAIR, ANSWERS = FOUR + NONE, "4\nImpossible\n"


def rows_of(bits, size, symbols="01"):
    return ["".join(symbols[bits >> (r * size[1] + c) & 1] for c in range(size[1])) for r in range(size[0])]


def steps_of(pattern, size):
    if pattern == "plus":
        return PLUS
    if pattern == "square":
        return tuple(itertools.product((-1, 0, 1), repeat=2))
    if pattern == "row-column":
        return tuple((y, x) for y in range(-size[0], size[0]) for x in range(-size[1], size[1]) if x * y == 0)
    grid = pattern.strip("/").split("/")
    cells = itertools.product(range(len(grid)), range(len(grid[0])))
    return tuple((y - len(grid) // 2, x - len(grid[0]) // 2) for y, x in cells if grid[y][x] == "1")


def flipped_by(row, col, size, steps=PLUS, wrap=False):
    cells = {((row + y) % size[0], (col + x) % size[1]) if wrap else (row + y, col + x) for y, x in steps}
    return {(y, x) for y, x in cells if 0 <= y < size[0] and 0 <= x < size[1]}


def play(bits, moves, size, pattern="plus", wrap=False):
    cells, steps = [int(digit) for digit in f"{bits:0{size[0] * size[1]}b}"[::-1]], steps_of(pattern, size)
    for row, col in moves:
        for y, x in flipped_by(row, col, size, steps, wrap):
            cells[y * size[1] + x] ^= 1
    return int("".join(map(str, cells))[::-1], 2)


def rank_of(presses, cells):
    """The tie-break, word for word: fewest presses, then the least row-major 0/1 string."""
    return presses.bit_count(), f"{presses:0{cells}b}"[::-1]


def goals_of(goal, size):
    full = 2 ** (size[0] * size[1]) - 1
    return {"off": [0], "on": [full], "either": [0, full]}.get(goal, [goal])


@functools.lru_cache(maxsize=8)
def brute_force(size=(4, 4), goal="either", pattern="plus", wrap=False):
    """The best presses of every solvable board, by trying every grid of presses."""
    cells, effects, best = size[0] * size[1], [0], {}
    for cell in range(cells):
        mask = play(0, [divmod(cell, size[1])], size, pattern, wrap)
        effects += [effect ^ mask for effect in effects]
    for presses in sorted(range(2**cells), key=lambda presses: rank_of(presses, cells)):
        for target in goals_of(goal, size):
            best.setdefault(effects[presses] ^ target, presses)
    return best


def by_elimination(bits, size, goal="off", pattern="plus", wrap=False):
    """The best presses of one board, or None: textbook row reduction, then every choice of the free unknowns."""
    cells, found = size[0] * size[1], []
    masks = [play(0, [divmod(cell, size[1])], size, pattern, wrap) for cell in range(cells)]
    for target in goals_of(goal, size):
        rows = [sum((m >> i & 1) << j for j, m in enumerate([*masks, bits ^ target])) for i in range(cells)]
        pivots = {}
        for j in range(cells):
            at = next((i for i, row in enumerate(rows) if row >> j & 1 and i not in pivots.values()), None)
            if at is not None:
                pivots[j] = at
                rows = [row ^ rows[at] if i != at and row >> j & 1 else row for i, row in enumerate(rows)]
        if 1 << cells in rows:
            continue
        solutions = [sum((rows[at] >> cells) << j for j, at in pivots.items())]
        for free in set(range(cells)) - set(pivots):
            quiet = 1 << free | sum((rows[at] >> free & 1) << j for j, at in pivots.items())
            solutions += [solution ^ quiet for solution in solutions]
        fewest = min(map(int.bit_count, solutions))
        found += [solution for solution in solutions if solution.bit_count() == fewest]
    return min(found, key=lambda presses: rank_of(presses, cells), default=None)


def flip_answers(boards):
    best = brute_force()
    return "".join(f"{best[bits].bit_count()}\n" if bits in best else "Impossible\n" for bits in boards)


def flip_text(boards, line_end="\n"):
    return "".join(row + line_end for bits in boards for row in rows_of(bits, (4, 4), "wb"))


def plus_buttons(size):
    cells = itertools.product(range(size[0]), range(size[1]))
    return [sorted(y * size[1] + x for y, x in flipped_by(row, col, size)) for row, col in cells]


def all_optima(buttons, cells, states, goal, holes=()):
    """Every solvable board's optimal presses in tie-break order, by trying them all. Both are tuples; a hole is 0."""
    live = [cell not in holes for cell in range(cells)]
    values = {"off": [0], "on": [states - 1], "either": range(states)}
    targets = [(value,) * cells for value in values[goal]] if isinstance(goal, str) else [goal]
    targets = {tuple(value * is_live for value, is_live in zip(target, live, strict=True)) for target in targets}
    counts = [[0] if len(buttons) == cells and button in holes else range(states) for button in range(len(buttons))]
    steps = [button if isinstance(button, dict) else dict.fromkeys(button, 1) for button in buttons]
    best = {}
    for presses in sorted(itertools.product(*counts), key=lambda presses: (sum(presses), presses)):
        change = [sum(n * each.get(cell, 0) for n, each in zip(presses, steps, strict=True)) for cell in range(cells)]
        for target in targets:
            board = tuple((target[cell] - change[cell]) % states * live[cell] for cell in range(cells))
            found = best.setdefault(board, [])
            if not found or sum(found[0]) == sum(presses):
                found.append(presses)
    return best
