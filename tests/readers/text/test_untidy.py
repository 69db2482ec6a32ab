"""The tokenizer and its twin may only ever do, faster, what the grammar does."""

import random
from contextlib import nullcontext
from pathlib import Path
from unittest import mock

import pytest
from helpers import answers, as_file, chunks_of, grammar_only, outcome
from hypothesis import given
from hypothesis import strategies as st
from oracles import flip_answers, rows_of
from strategies import scramble, seeds, untidy_text

from flipfast import Game, kernels, read_boards
from flipfast.kernels.scan.tokens import Tokenizer as Twin
from flipfast.readers.records import RecordLoop
from flipfast.readers.sizes import FileState
from flipfast.readers.text.grammar import Grammar
from flipfast.readers.text.untidy import spelling_of

SIZES = st.sampled_from([(4, 4), (4, 4), (4, 4), (5, 5), (2, 2), (1, 3), (3, 1), (1, 1), (3, 2), (2, 5), (9, 9)])
STATES = st.sampled_from([2, 2, 2, 3, 10])


def tokenizer_only():
    return mock.patch.object(RecordLoop, "_try_layouts", lambda _: iter(()))


def counting_the_grammar():
    return mock.patch.object(Grammar, "next_record", autospec=True, side_effect=Grammar.next_record)


@given(seeds, SIZES, STATES, st.sampled_from([7, 100, 333, 1 << 16]), st.tuples(*[st.booleans()] * 4))
def test_tokenizer_and_grammar_agree(kernel, seed, size, states, chunk, flags):
    """On boards, names, lines and errors, in valid and damaged files."""
    sized, names, keep_going, with_scanner = flags
    Path("in.txt").write_bytes(scramble(untidy_text(seed, size, 60, states, names)[0].encode(), seed))
    game = Game(goal="off", size=size if sized else None, states=states)
    options = {"game": game, "names": names, "keep_going": keep_going}
    with grammar_only():
        expected = outcome("in.txt", **options)
    with chunks_of(chunk), nullcontext() if with_scanner else tokenizer_only():
        assert outcome("in.txt", **options) == expected


@given(seeds, SIZES, STATES, st.booleans())
def test_the_twins_take_the_same_records(kernel, seed, size, states, names):
    text, _, symbols = untidy_text(seed, size, 30, states, names)
    known = FileState(Game(goal="off", size=size, states=states), (symbols,), size, size, 2)
    spelling, data = spelling_of(known, size, names), scramble(text.encode(), seed)
    found, expected = (make(spelling).read(data, 0, 5) for make in (kernel.Tokenizer, Twin))
    for field in ["boards", "lines"] + ["name_starts", "name_ends"] * names:
        assert list(getattr(found, field)) == list(getattr(expected, field))
    assert (found.end, found.lines_to_end, found.reach) == (expected.end, expected.lines_to_end, expected.reach)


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
    with counting_the_grammar() as grammar:
        records = read_boards(as_file(text), game=game, names=names, keep_going=keep_going)
        assert [record.board.cells for record in records] == boards
    assert grammar.call_count < 20


@pytest.mark.parametrize("period", range(9, 14))
def test_a_comment_at_any_period_keeps_a_file_in_bulk(kernel, period):
    text = "".join(
        "# next\n" * (n % period == 0) + "".join(row + "\n" for row in rows_of(n, (4, 4), "wb")) for n in range(5000)
    )
    with counting_the_grammar() as grammar:
        assert answers(text) == flip_answers(range(5000))
    assert grammar.call_count < 20


def test_the_scanner_comes_back_after_an_untidy_start():
    rng = random.Random(0)
    boards = ["".join(row + "\n" for row in rows_of(n, (4, 4), "wb")) for n in range(65536)]
    Path("in.txt").write_text("".join("\n" * rng.randrange(3) + board for board in boards[:1000]) + "".join(boards))
    tokenizer, taken = kernels.choose().Tokenizer, []

    class Counting:
        def __init__(self, spelling):
            self._real = tokenizer(spelling)

        def read(self, *arguments):
            taken.append(len((tokens := self._real.read(*arguments)).lines))
            return tokens

    kernel = kernels.choose()
    kernel.Tokenizer = Counting
    with mock.patch.object(kernels, "choose", return_value=kernel):
        assert sum(1 for _ in read_boards("in.txt")) == 66536
    assert 900 < sum(taken) < 20000
