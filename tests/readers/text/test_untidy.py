"""The tokenizer and its twin may only ever do, faster, what the grammar does."""

import random
from contextlib import nullcontext
from pathlib import Path
from unittest import mock

import pytest
from helpers import answers, as_file, chunks_of, counting_the_parser, grammar_only, middle_tier_only, outcome
from hypothesis import given, settings
from hypothesis import strategies as st
from oracles import flip_answers, rows_of
from strategies import JOINED_FORMS, joined_text, scramble, seeds, untidy_text

from flipfast import Game, kernels, read_boards
from flipfast.kernels.scan.tokens import Tokenizer as Twin
from flipfast.readers.sizes import FileState
from flipfast.readers.text.untidy import NEVER, spelling_of

SIZES = st.sampled_from([(4, 4), (4, 4), (4, 4), (5, 5), (2, 2), (1, 3), (3, 1), (1, 1), (3, 2), (2, 5), (9, 9)])
STATES = st.sampled_from([2, 2, 2, 3, 10])


@given(seeds, SIZES, STATES, st.sampled_from([7, 100, 333, 1 << 16]), st.tuples(*[st.booleans()] * 4))
def test_tokenizer_and_grammar_agree(kernel, seed, size, states, chunk, flags):
    """On boards, names, lines and errors, in valid and damaged files."""
    sized, names, keep_going, with_scanner = flags
    Path("in.txt").write_bytes(scramble(untidy_text(seed, size, 60, states, names)[0].encode(), seed))
    game = Game(goal="off", size=size if sized else None, states=states)
    options = {"game": game, "names": names, "keep_going": keep_going}
    with grammar_only():
        expected = outcome("in.txt", **options)
    with chunks_of(chunk), nullcontext() if with_scanner else middle_tier_only():
        assert outcome("in.txt", **options) == expected


@given(seeds, SIZES, STATES, st.booleans())
def test_the_twins_take_the_same_records(kernel, seed, size, states, names):
    text, _, symbols = untidy_text(seed, size, 30, states, names)
    known = FileState(Game(goal="off", size=size, states=states), (symbols,), size, size, 2)
    example = str([["?"] * size[1]] * size[0])
    spelling, data = spelling_of(known, size, names, example), scramble(text.encode(), seed)
    due = NEVER
    if seed % 2 and not names:
        data, due = scramble(joined_text(seed, size, symbols, "R C")[0].encode(), seed), 0
    found, expected = (make(spelling).read(data, 0, 5, due) for make in (kernel.Tokenizer, Twin))
    for field in ["boards", "lines"] + ["name_starts", "name_ends"] * names:
        assert list(getattr(found, field)) == list(getattr(expected, field))
    assert found[4:] == expected[4:] or not found.lines


SIZE_LINES = st.sampled_from(["", "R C", "N"])


@given(seeds, SIZES, STATES, SIZE_LINES, st.sampled_from([7, 333, 1 << 16]), st.tuples(*[st.booleans()] * 3))
@settings(max_examples=2 * settings().max_examples)
def test_they_agree_on_joined_files(kernel, seed, size, states, size_line, chunk, flags):
    """These have count lines, size lines, bare comments, byte-order marks, and boards in brackets."""
    sized, names, keep_going = flags
    symbols = random.Random(seed).choice(["wb", "01"]) if states == 2 else "0123456789"[:states]
    Path("in.txt").write_bytes(scramble(joined_text(seed, size, symbols, size_line, names)[0].encode(), seed))
    game = Game(goal="off", size=size if sized else None, states=states)
    options = {"game": game, "names": names, "keep_going": keep_going, "count_line": "yes"}
    with grammar_only():
        expected = outcome("in.txt", **options)
    with chunks_of(chunk), middle_tier_only():
        assert outcome("in.txt", **options) == expected


@pytest.mark.parametrize("form", JOINED_FORMS)
@pytest.mark.parametrize(
    ("size_line", "names"), [("", False), ("R C", False), ("R C", True), ("N", False), ("N", True)]
)
def test_joined_files_hardly_meet_the_grammar(kernel, size_line, names, form):
    text, boards = joined_text(1, (4, 4), "wb", size_line, names, form, files=200)
    with counting_the_parser() as grammar:
        assert [record.board.cells for record in read_boards(as_file(text), names=names, count_line="yes")] == boards
    assert grammar.call_count < 20


@given(seeds, SIZES, STATES, st.booleans())
def test_keep_going_does_not_change_a_valid_file(seed, size, states, names):
    data = scramble(untidy_text(seed, size, 12, states, names)[0].encode(), seed)
    options = {"game": Game(goal="off", size=size if seed % 2 else None, states=states), "names": names}
    records, error = outcome(as_file(data), **options)
    if error is None:
        assert outcome(as_file(data), keep_going=True, **options) == (records, None)


@pytest.mark.parametrize("keep_going", [False, True])
@pytest.mark.parametrize("sized", [False, True], ids=["size learned", "size given"])
@pytest.mark.parametrize(("size", "states", "names"), [((4, 4), 2, False), ((4, 4), 2, True), ((5, 5), 3, False)])
@pytest.mark.slow
def test_an_untidy_file_hardly_meets_the_grammar(kernel, size, states, names, sized, keep_going):
    text, boards, _ = untidy_text(4, size, 2000, states, names, only_rows=True)
    game = Game(goal="off", size=size if sized else None, states=states)
    with counting_the_parser() as grammar:
        records = read_boards(as_file(text), game=game, names=names, keep_going=keep_going)
        assert [record.board.cells for record in records] == boards
    assert grammar.call_count < 30


@pytest.mark.parametrize("period", range(9, 14))
def test_a_comment_at_any_period_keeps_a_file_in_bulk(kernel, period):
    text = "".join(
        "# next\n" * (n % period == 0) + "".join(row + "\n" for row in rows_of(n, (4, 4), "wb")) for n in range(5000)
    )
    with counting_the_parser() as grammar:
        assert answers(text) == flip_answers(range(5000))
    assert grammar.call_count < 20


def test_the_scanner_comes_back_after_an_untidy_start():
    rng = random.Random(0)
    boards = ["".join(row + "\n" for row in rows_of(n, (4, 4), "wb")) for n in range(65536)]
    Path("in.txt").write_text("".join("\n" * rng.randrange(3) + board for board in boards[:1000]) + "".join(boards) * 4)
    tokenizer, taken = kernels.choose().Tokenizer, []

    class Counting:
        def __init__(self, spelling):
            self._real = tokenizer(spelling)

        def read(self, *arguments):
            taken.append(len((tokens := self._real.read(*arguments)).lines))
            return tokens

    kernel = kernels.choose()
    kernel.Tokenizer = Counting
    with mock.patch.object(kernels, "choose", return_value=kernel), mock.patch("flipfast.readers.records.TURN", 1):
        assert sum(1 for _ in read_boards("in.txt")) == 1000 + 4 * 65536
    assert 900 < sum(taken) < 70000  # one turn, and the piece in which it ends


def test_lines_are_counted_where_cr_turns_into_crlf(kernel):
    text = "101\n" * 9 + "101 \r" * 9 + "101 \r\n" * 9
    for start in range(0, 36, 4):
        records = read_boards(as_file(text[start:]), game=Game(goal="off", size=(1, 3)), count_line="no")
        assert [record.line for record in records] == list(range(1, 28 - start // 4))
