"""The scanner may only ever do, faster, what the grammar does."""

import io
import random
from pathlib import Path
from unittest import mock

import pytest
from helpers import as_file, chunks_of, counting_the_parser, grammar_only, outcome
from hypothesis import given
from hypothesis import strategies as st
from oracles import flip_answers, flip_text, rows_of
from strategies import FORMS, random_text, scramble, seeds

from flipfast import FLIP, LIGHTS_OUT, FlipfastError, Game, Solver, read_boards
from flipfast.pipeline import chunks

SIZES = st.sampled_from([(4, 4), (4, 4), (5, 5), (2, 2), (1, 3), (3, 1), (3, 2), (2, 5), (8, 8), (7, 10)])
CHUNKS = st.sampled_from([1, 2, 7, 19, 64, 333, 4096])


def solved(game, threads, format="csv", **options):
    out, errors, summary = io.BytesIO(), [], None
    try:
        solver = Solver(game, threads=threads)
        summary = solver.solve_file("in.txt", out, format=format, on_error=errors.append, **options)
    except FlipfastError as error:
        errors.append(error)
    return out.getvalue(), list(map(str, errors)), summary


@given(seeds, SIZES, CHUNKS, st.sampled_from([1, 1024]), st.integers(1, 4), st.tuples(*[st.booleans()] * 3))
def test_scanner_and_grammar_agree(kernel, seed, size, chunk, fewest, threads, flags):
    sized, names, keep_going = flags
    Path("in.txt").write_bytes(scramble(random_text(seed, size, 70, names)[0].encode(), seed))
    game, options = Game(goal="off", size=size if sized else None), {"names": names, "keep_going": keep_going}
    with grammar_only():
        expected = outcome("in.txt", game=game, **options), solved(game, 1, **options)
    with chunks_of(chunk, fewest):
        assert (outcome("in.txt", game=game, **options), solved(game, threads, **options)) == expected


@given(
    seeds,
    st.sampled_from([(4, 4), (4, 4), (3, 3), (2, 5), (1, 3)]),
    st.sampled_from([64, 333, 4096]),
    st.integers(1, 4),
    st.sampled_from([("{distance}", "Impossible"), ("<{distance}>", ""), ("{distance}", "fourteen bytes")]),
    st.booleans(),
)
def test_the_one_loop_for_distances_and_the_grammar_agree(kernel, seed, size, chunk, threads, style, keep_going):
    Path("in.txt").write_bytes(scramble(random_text(seed, size, 300, False)[0].encode(), seed))
    game = Game(goal="either", size=size)
    options = {"format": None, "template": style[0], "impossible": style[1], "keep_going": keep_going}
    with grammar_only():
        expected = solved(game, 1, **options)
    with chunks_of(chunk):
        assert solved(game, threads, **options) == expected


@pytest.mark.parametrize("form", FORMS)
def test_distances_of_a_regular_file_take_the_one_loop(kernel, form):
    boards = range(5000)
    Path("in.txt").write_text("".join(line + "\n" for n in boards for line in FORMS[form](rows_of(n, (4, 4), "wB"))))
    expected = flip_answers(boards)
    with (
        chunks_of(4096),
        mock.patch.object(chunks, "scanned_chunks", side_effect=chunks.scanned_chunks) as scanned_chunks,
    ):
        out, _, summary = solved(FLIP, 2, format="distance")
    assert (out.decode(), summary.boards, summary.impossible) == (expected, 5000, expected.count("Impossible"))
    has_gaps = form == "own comment"
    assert scanned_chunks.called == (has_gaps or kernel.name in ("portable", "python"))


@given(seeds, CHUNKS, st.booleans())
def test_scanner_and_grammar_agree_on_tables(kernel, seed, chunk, keep_going):
    rng = random.Random(seed)
    end, joiner = rng.choice(["\n", "\r\n", "\r"]), rng.choice(["", "/"])
    rows = [f'{n},{joiner.join(rows_of(rng.getrandbits(9), (3, 3)))},"level {n}"' for n in range(60)]
    data = scramble(end.join(["id,board,name", *rows]).encode(), seed)
    with grammar_only():
        expected = outcome(as_file(data), game=LIGHTS_OUT, keep_going=keep_going)
    with chunks_of(chunk):
        assert outcome(as_file(data), game=LIGHTS_OUT, keep_going=keep_going) == expected


@given(seeds, SIZES, CHUNKS, st.booleans())
def test_every_spelling_gives_its_boards(kernel, seed, size, chunk, names):
    text, boards = random_text(seed, size, 40, names)
    with chunks_of(chunk):
        records = read_boards(as_file(text), game=Game(goal="off", size=size), names=names, count_line="no")
        assert [record.board.bits for record in records] == boards


@pytest.mark.parametrize("options", [{}, {"names": True}, {"keep_going": True}], ids=str)
@pytest.mark.parametrize("form", FORMS)
@pytest.mark.slow
def test_a_regular_file_hardly_meets_the_grammar(kernel, form, options):
    boards = range(1000, 3000)
    lines = [[f"Level {n}"] * ("names" in options) + FORMS[form](rows_of(n, (4, 4), "wB")) for n in boards]
    text = "".join(line + "\r\n" for board in lines for line in board)
    with counting_the_parser() as grammar:
        assert [record.board.bits for record in read_boards(as_file(text), **options)] == list(boards)
    assert grammar.call_count < 10


@pytest.mark.parametrize("threads", [1, 2, 5])
@pytest.mark.slow
def test_many_chunks_with_odd_lines_and_a_late_error(kernel, threads):
    every = flip_text(range(65536))
    good = every + "# odd\n" + every + "\n" + every.replace("\n", "\r\n") + "#  5\n" + every
    Path("in.txt").write_bytes((good + "bwbw\nwwww\nbbwq\nbwwb\n" + every).encode())
    out = io.BytesIO()
    with pytest.raises(FlipfastError, match=f"in.txt:{good.count(chr(10)) + 3}:4: expected 'b' or 'w', found 'q'"):
        Solver(threads=threads).solve_file("in.txt", out)
    assert out.getvalue() == flip_answers(range(65536)).encode() * 4


def test_a_chunk_that_guessed_a_wrong_start_is_dropped(kernel):
    """The short record can end a chunk, so that the next one starts at a record that matches, but one too late."""
    for short in range(20, 50):
        joints = ["/" if n == short else "\n" for n in range(70)]
        records = [f"level {n}\n{joint.join(rows_of(n, (4, 4), 'wb'))}\n" for n, joint in enumerate(joints)]
        Path("in.txt").write_text("".join(records))
        with chunks_of(333):
            assert [record.board.bits for record in read_boards("in.txt", names=True)] == list(range(70))


def test_a_row_that_could_be_a_size_line_makes_no_layout(kernel):
    records, error = outcome(as_file("1 2\n" + "0 1\n" * 20 + "1 1\n1\n"), game=LIGHTS_OUT, count_line="no")
    assert error is None and [board.size for board, *_ in records] == [(1, 2)] * 20 + [(1, 1)]
