"""Files that were joined with `cat`: their count lines, end marks and missing newlines."""

import pytest
from helpers import answers, as_file, chunks_of, outcome
from hypothesis import given
from hypothesis import strategies as st
from oracles import flip_answers, flip_text

from flipfast import LIGHTS_OUT, BoardError, Game

FOUR, NONE = "bwwb\nbbwb\nbwwb\nbwww\n", "bwbw\nwwww\nbbwb\nbwwb\n"


@given(st.lists(st.sampled_from([0, 1, 2, 4, 10, 11, 40]), min_size=1, max_size=6), st.sampled_from([3, 64, 4096]))
def test_each_file_may_have_its_count(kernel, counts, chunk):
    files = [range(100 * number, 100 * number + count) for number, count in enumerate(counts)]
    text = "".join(f"{len(boards)}\n{flip_text(boards)}" for boards in files)
    with chunks_of(chunk):
        assert answers(text) == "".join(map(flip_answers, files))


def test_counts_among_lone_size_lines():
    assert answers("2\n2\n11\n10\n3\n110\n100\n000\n" * 2, game=LIGHTS_OUT) == "1\n" * 4


def test_counts_among_names():
    assert answers(f"1\nfirst\n{FOUR}1\nsecond\n{NONE}", names=True) == "4\nImpossible\n"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        pytest.param(f"1\n{FOUR}3\n{NONE}", "6: this count line promises 3 boards, but the file has 1", id="too few"),
        pytest.param(f"1\n{FOUR}1\n{NONE}{NONE}", "6: this count line promises 1 board, but", id="too many"),
        pytest.param(f"3\n{FOUR}1\n{NONE}", "6:1: .*too early: line 1 promises 3 boards, and has had 1", id="early"),
        pytest.param(f"1\n{FOUR}2\n{NONE}", "--names", id="two numbers as titles"),
        pytest.param(f"1\n{FOUR}2\n{NONE}3\n{FOUR}", "--names", id="three numbers as titles"),
        pytest.param(f"{FOUR}2\n{NONE}", "--names", id="a number with no count above"),
        pytest.param(FOUR.strip() + FOUR, "4: .*no final newline: give the files as arguments", id="two rows"),
        pytest.param(f"1\n{FOUR.strip()}1\n{FOUR}", "5:5: .*no final newline", id="a row and a count"),
        pytest.param("bwwb/bbwb/bwwb/bwww\n" + "bwwb/bbwb/bwwb/bwww" * 2, "no final newline", id="two boards"),
        pytest.param("id,board\n1,bwwbbbwbbwwbbwwwid,board\n", "no final newline", id="CSV"),
        pytest.param('{"board": "bwwbbbwbbwwbbwww"}\n' + '{"board": "x"}' * 2, "no final newline", id="JSON Lines"),
    ],
)
def test_the_message_names_the_cause(text, message):
    with pytest.raises(BoardError, match=message):
        answers(text)


def test_a_count_that_could_be_a_row_is_a_row():
    with pytest.raises(BoardError, match="the file ends after 1 row"):
        answers("1\n2 2\n11\n10\n10\n", game=LIGHTS_OUT)


@pytest.mark.parametrize("mark", ["0 0\n", "0", "\n0 0\n\n"])
def test_an_end_mark_follows_boards_with_size_lines(mark):
    assert answers("2 3\n0 1 0\n1 1 1\n2 2\n1 1\n1 0\n" + mark, game=LIGHTS_OUT) == "1\n1\n"


def test_a_row_or_a_board_is_no_end_mark():
    assert answers("1 2\n1 1\n0 0\n", game=Game(goal="off", size=(1, 2), pattern="1/")).endswith("2\n0\n")
    assert answers("2 2\n1 1\n1 0\n0 0\n0 0\n", game=LIGHTS_OUT) == "1\n0\n"
    with pytest.raises(BoardError, match="the file ends after 1 row"):
        answers("1 1\n1 0\n0 0\n", game=Game(goal="off", size=2))


@pytest.mark.parametrize(
    ("text", "may_shift"),
    [
        pytest.param((FOUR.strip() + FOUR) * 4, True, id="merged rows"),
        pytest.param(f"{FOUR}\nbwwb\nbwwb\n\n{FOUR}\n{FOUR}", True, id="lost rows"),
        pytest.param(f"{FOUR}stray words\n{FOUR}", True, id="a stray line"),
        pytest.param("id,board\n1,bwwbbbwbbwwbbwww2,bwwbbbwbbwwbbwww\n", True, id="merged CSV rows"),
        pytest.param(FOUR + FOUR.replace("bbwb", "bqwb") + FOUR, False, id="a typo"),
    ],
)
def test_keep_going_warns_where_boards_may_be_merged_or_lost(text, may_shift):
    records, _ = outcome(as_file(text), keep_going=True)
    first_error = next(cause for *_, cause in records if cause)
    assert ("later answers may be shifted" in first_error) == may_shift


def test_states_written_from_one_get_a_hint():
    game = Game(goal="off", states=4)
    with pytest.raises(BoardError, match="--symbols 1234"):
        answers("44/41\n", game=game)
    assert answers("44/41\n", game=game, symbols="1234") == "1\n"
