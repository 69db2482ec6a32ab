"""A list of rows and a list of flat boards are the same bytes, and a list may be far too long to be either."""

import io
import json
import pprint
from itertools import islice
from unittest import mock

import numpy as np
import pytest
from helpers import answers, as_file, chunks_of, outcome

from flipfast import LIGHTS_OUT, BoardError, FlipfastError, Game, LimitError, read_boards
from flipfast.files.stream import Stream

LO = {"game": LIGHTS_OUT}
FLAT = "1100100000000000"
WRITERS = {
    "one line": json.dumps,
    "indented": lambda rows: json.dumps(rows, indent=2),
    "strings": lambda rows: json.dumps(["".join(map(str, row)) for row in rows]),
    "indented strings": lambda rows: json.dumps(["".join(map(str, row)) for row in rows], indent=2),
    "pprint": pprint.pformat,
}


@pytest.mark.parametrize("form", WRITERS)
@pytest.mark.parametrize(("count", "size"), [(25, (5, 5)), (9, (3, 3)), (1000, (5, 6)), (2, (2, 5)), (17_000, (3, 3))])
def test_flat_boards_are_not_one_tall_board(form, count, size):
    text = WRITERS[form]([[0] * (size[0] * size[1])] * count)
    with pytest.raises(FlipfastError, match="--size") as caught:
        answers(text, keep_going=True, **LO)
    assert "closed" not in caught.value.cause
    assert answers(text, game=Game(goal="off", size=size)) == "0\n" * count


@pytest.mark.parametrize("form", WRITERS)
def test_a_list_that_is_settled_is_one_board(form):
    def one(rows, cols):
        return WRITERS[form]([[0] * cols] * rows) + "\n"

    for text in one(10, 10), one(20, 8), "9 9\n" + one(9, 9), "1\n" + one(9, 9):
        assert answers(text, **LO) == "0\n"
    assert answers(one(9, 9) + one(3, 3), **LO) == answers(one(2, 10) * 2, **LO) == "0\n0\n"
    assert answers("Dusk\n" + one(9, 9), names=True, **LO) == "0\n"


@pytest.mark.parametrize("first", [FLAT[1:], FLAT + "0", FLAT.replace("1", "?"), None, [1, 0]])
@pytest.mark.parametrize("indent", [None, 2])
def test_a_damaged_first_item_keeps_the_number_of_answers(first, indent):
    for boards in [first, FLAT, FLAT], {"seed": 1, "boards": [first, FLAT, FLAT]}:
        assert answers(json.dumps(boards, indent=indent), keep_going=True) == "Invalid\n1\n1\n"


@pytest.mark.parametrize("board", [[[1, 1], [1, 0]], ["11", "10"]])
@pytest.mark.parametrize("indent", [0, 2])
def test_a_comma_too_many_is_shown_where_it_is(board, indent):
    text = json.dumps([board] * 2, indent=indent)
    for at in text.index("]"), text.rindex("]"):
        *_, (_, line, _, cause) = outcome(as_file(text[:at].rstrip() + ",\n" + text[at:]), **LO)
        assert "not valid JSON" in cause and abs(line - text.count("\n", 0, at)) <= 1


@pytest.mark.parametrize("bad", [np.nan, 0.25, np.inf, -137])
@pytest.mark.parametrize("shape", [(3, 3), (1, 5)])
@pytest.mark.parametrize("names", [False, True])
def test_a_list_of_lists_is_never_a_title_or_a_name(bad, shape, names):
    array = np.ones(shape)
    array[0, :3] = bad, 0.375, 0
    with pytest.raises(BoardError, match=":1:"):
        answers(f"{array}\n[[0. 0.]\n [0. 0.]]\n", names=names, **LO)


def test_a_damaged_list_above_a_board_is_reported_once():
    text = f"Dawn\n{FLAT}\nDusk\n[[1, 7], [0, 0]]\n{FLAT}\n"
    records = islice(read_boards(as_file(text), names=True, keep_going=True), 9)
    assert [(record.line, record.board is None) for record in records] == [(2, False), (4, True), (5, True)]


@pytest.mark.parametrize("form", ["indented", "indented strings", "pprint"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("chunk", [7, 1 << 16])
def test_long_lists_are_joined_in_pieces(form, line_end, chunk, monkeypatch):
    monkeypatch.setattr("flipfast.readers.text.lists.LONG_LIST", 50)
    boards = [np.random.default_rng(side).integers(0, 2, (side, side)).tolist() for side in range(6, 13)]
    texts = [WRITERS[form](board) + "\n" for board in boards]
    with chunks_of(chunk):
        records = list(read_boards(as_file("".join(texts).replace("\n", line_end)), **LO))
    assert [list(map(list, record.board.cells)) for record in records] == boards
    assert [record.line for record in records] == ["".join(texts[:n]).count("\n") + 1 for n in range(7)]


def test_a_list_past_the_limit_is_refused_in_few_steps(monkeypatch):
    monkeypatch.setattr("flipfast.readers.text.lists.MAX_LINE", 2 << 20)
    file = io.BytesIO(b"[\n" + (b"  [\n" + b"    0,\n" * 899 + b"    0\n  ],\n") * 1500)
    spy = mock.patch.object(Stream, "_take", autospec=True, side_effect=Stream._take)
    with spy as take_line, pytest.raises(LimitError, match=r":1: .*more than 2 MiB.*--size"):
        list(read_boards(file, **LO))
    assert file.tell() < 4 << 20 and take_line.call_count < 30_000


def test_a_list_of_far_too_many_rows_names_the_limit():
    with pytest.raises(LimitError, match=r":1: .*more than 256 rows.*--game lights-out"):
        answers(pprint.pformat([[0] * 4] * 300))


def test_one_line_past_the_limit_asks_for_the_size():
    with pytest.raises(LimitError, match=r"64 MiB.*--size"):
        answers(b"[" + b'"000000000", ' * 5_200_000, **LO)


@pytest.mark.parametrize(("row", "has_hint"), [("bbbbb", True), ("11111", False)])
def test_the_hint_for_a_larger_flip_game(row, has_hint):
    with pytest.raises(BoardError, match="--game lights-out") as caught:
        answers(f"{row}\n" * 5)
    assert ("--goal either" in caught.value.cause) == has_hint
