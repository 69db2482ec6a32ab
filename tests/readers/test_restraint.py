"""Work that would change no answer, and that the readers must leave undone because it is slow or noisy."""

import json
from pathlib import Path
from unittest import mock

import pytest
from helpers import answers, chunks_of, counting_the_parser
from oracles import FOUR, rows_of

from flipfast import LIGHTS_OUT, distances
from flipfast.cli import main
from flipfast.files.source import Source
from flipfast.pipeline.driver import Pipeline
from flipfast.readers import records

ONE = "1100/1000/0000/0000"


@pytest.mark.parametrize(("fewest", "takes_chunks"), [(1, True), (1 << 30, False)])
def test_a_slow_engine_gets_no_chunks(fewest, takes_chunks):
    Path("in.txt").write_text(FOUR * 2000)
    spy = mock.patch.object(Pipeline, "_process_chunks", autospec=True, side_effect=Pipeline._process_chunks)
    with chunks_of(4096, fewest), spy as process_chunks:
        assert distances(Path("in.txt")).tolist() == [4] * 2000
    assert process_chunks.called == takes_chunks


def test_no_run_starts_at_a_record_that_is_known_to_differ():
    Path("in.txt").write_text((FOUR * 20 + "\n") * 1000)
    with mock.patch.object(records.Run, "__init__", autospec=True, side_effect=records.Run.__init__) as start_run:
        assert distances(Path("in.txt")).tolist() == [4] * 20_000
    assert all(call.args[0].boards for call in start_run.call_args_list)


def test_a_long_json_line_is_not_searched_for_a_layout():
    line = json.dumps({"board": ONE, "note": [0] * 20_000}) + "\n"
    with mock.patch("flipfast.readers.json.lines.members_of") as members_of:
        assert answers(line * 2) == "1\n1\n"
    assert not members_of.called


def test_lists_that_are_not_square_are_read_in_bulk():
    boards = [[list(map(int, row)) for row in rows_of(n % 64, (2, 3))] for n in range(2000)]
    text = "".join(str(board) + "\n" * (1 + n % 3) for n, board in enumerate(boards))
    with counting_the_parser() as parser:
        assert answers(text, game=LIGHTS_OUT).count("\n") == 2000
    assert parser.call_count < 50


def test_a_first_row_gives_no_warning_about_the_next_line(capfd):
    """The row could be a count, but nobody expects an answer before the next row."""
    Path("in.txt").write_text(ONE.replace("/", "\n"))
    with chunks_of(1), mock.patch.object(Source, "is_idle", return_value=True):
        assert main(["in.txt"]) == 0
    out, err = capfd.readouterr()
    assert out == "1\n" and "wait for the next line" not in err


def test_the_middle_tier_keeps_its_turn_if_a_layout_stops_at_a_record_for_the_parser():
    """Otherwise the scanner is tried after each such record, and its short matches make the parser wait longer."""
    plain, noted, with_hole = {"board": ONE}, {"board": ONE, "x": 1}, {"board": ONE.replace("11", "1_")}
    rows = [*[plain] * 30, *[noted] * 3, with_hole, with_hole] * 100
    spy = mock.patch.object(
        records.RecordLoop, "_try_layouts", autospec=True, side_effect=records.RecordLoop._try_layouts
    )
    with counting_the_parser() as parser, spy as try_layouts:
        assert answers("".join(json.dumps(row) + "\n" for row in rows)).count("\n") == len(rows)
    assert parser.call_count < 330 and try_layouts.call_count < 150
