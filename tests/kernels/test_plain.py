"""The reader of plain values and its twin may only ever do, faster, what the parser does."""

import random
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from strategies import seeds

from flipfast import Board
from flipfast.board import as_board, plain_reader
from flipfast.kernels.pure import PureKernel
from flipfast.parsing.symbols import PAIRS, alphabets_for

SIZES = [(4, 4)] * 4 + [(1, 1), (1, 4), (4, 1), (2, 3), (5, 5), (8, 8), (5, 13), (32, 32), (25, 41)]
ODD_NUMBERS = [2, -1, 256, 257, 2**64, 1.0, 0.5, -0.0, float("nan"), True, None, "1", [], np.int8(1), np.True_]
ODD_SYMBOLS = ["", "bb", "_", " ", "B", "1", "x", "+", "\u0661", "\udc80", "\u0162", "/", "|", "\n", "\r", "\0", 1]


class Text(str):
    pass


class Rows(list):
    def __iter__(self):
        return reversed(self)


class OwnBoard(Board):
    pass


def numeric_forms(rng, numbers, states):
    yield from (numbers, tuple(map(tuple, numbers)), Rows(numbers), [cell for row in numbers for cell in row])
    if len(set(map(len, numbers))) > 1 or not all(cell in range(states) for row in numbers for cell in row):
        return
    array = np.array(numbers).astype(rng.choice(["u1", "i8", ">i2", "f4", "O"] + ["?"] * (states == 2)))
    strided = np.repeat(array, 2, axis=1)[:, ::2]
    yield from (array, array.T, array[::-1], strided, array.ravel(), list(array), list(array.ravel()), array[None])
    yield np.ma.masked_array(array, array == 1)
    if array.size:
        yield from (Board(array, states), OwnBoard(array, states), Board(array, 10))


def any_values(rng, size, states, symbols):
    """One board in every form. Half of the time it is damaged."""
    numbers = [[rng.randrange(states) for _ in range(size[1])] for _ in range(size[0])]
    letters = [[rng.choice([str.lower, str.upper])(symbols[cell]) for cell in row] for row in numbers]
    row, col = rng.randrange(size[0]), rng.randrange(size[1])
    if (damage := rng.random()) < 0.4:
        numbers[row][col], letters[row][col] = rng.choice(ODD_NUMBERS), rng.choice(ODD_SYMBOLS)
    elif damage < 0.5:
        del numbers[row][col], letters[row][col]
    rows = ["".join(map(str, row)) for row in letters]
    for joint in "/", "|", "\n", "\r\n", "\r", "\n\n", "/\n", " ", "":
        text = rng.choice(["", "", "\n", joint]) + joint.join(rows) + rng.choice(["", joint, "\n", "/\r\n"])
        yield from (text, Text(text), text.encode(errors="replace"))
    yield from (rows, tuple(rows), [row + rng.choice(["\n", "\r\n"]) for row in rows], list(map(Text, rows)))
    yield from (letters, [cell for row in letters for cell in row], [letters[0], *numbers[1:]], [*rows, "\n"])
    yield from numeric_forms(rng, numbers, states)
    yield from ([], (), "", [[]], [""], None, {}, np.array("10/01"), Board("1_/01"))


@given(seeds, st.sampled_from(SIZES), st.sampled_from([2, 2, 2, 3, 10]), st.booleans(), st.booleans())
@settings(max_examples=2 * settings().max_examples)
def test_the_kernel_its_twin_and_the_parser_agree(kernel, seed, size, states, is_sized, is_settled):
    rng = random.Random(seed)
    symbols = rng.choice(PAIRS if not is_settled else [*PAIRS, "_#", "aA"]) if states == 2 else "0123456789"[:states]
    alphabets, wanted = alphabets_for(symbols if is_settled else None, states), size if is_sized else None
    reader, twin = (plain_reader(each, alphabets, states, wanted, flat=True) for each in (kernel, PureKernel()))
    for value in any_values(rng, size, states, symbols):
        found = reader.read(value)
        assert found == twin.read(value), value
        assert reader.read_many([value, None, value]) == twin.read_many([value]) == ([found[1]] if found else [])
        if found:
            board = as_board(value, wanted, states, alphabets, flat_lists=True)
            assert (board.size, board._packed, board.holes) == (*found, None), value


def test_the_usual_forms_need_no_parser(kernel):
    rows = ["bwwb", "bbwb", "bwwb", "bwww"]
    grid = [[int(cell == "b") for cell in row] for row in rows]
    texts = [joint.join(rows) + end for joint in ("/", "|", "\n", "\r\n", "") for end in ("", joint, "\n")]
    arrays = [np.array(grid, kind) for kind in (bool, "u1", int, float)]
    lists = [rows, [row + "\n" for row in rows], list(map(list, rows)), grid, tuple(map(tuple, grid))]
    values = [*texts, *arrays, *lists, arrays[0].ravel(), Board(rows), 6585, np.uint16(6585)]
    reader = plain_reader(kernel, PAIRS, 2, (4, 4), flat=True, packed=True)
    assert reader.read_many(values) == [6585] * len(values)


@pytest.mark.parametrize("value", [-1, 65536, 2**70, True, 1.0, np.True_, np.int64(-1)])
def test_numbers_that_are_no_packed_board(kernel, value):
    assert plain_reader(kernel, PAIRS, 2, (4, 4), packed=True).read(value) is None


@pytest.mark.parametrize("value", [5, "1" * 16, [1] * 16])
def test_flat_and_packed_boards_are_read_only_on_request(kernel, value):
    assert plain_reader(kernel, PAIRS, 2, (4, 4)).read(value) is None


def test_threads_can_share_a_reader(kernel):
    reader, boards = plain_reader(kernel, PAIRS, 2, (4, 4)), range(0, 65536, 17)
    texts = [str(Board.from_bits(bits, 4)) for bits in boards]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(reader.read_many, [texts] * 8)) == [list(boards)] * 8
