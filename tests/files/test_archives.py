import io
import sys
from pathlib import Path

import pytest
from helpers import answers, as_file, outcome, run
from oracles import ANSWERS, FOUR, PAIR, flip_answers, flip_text
from xopen import xopen

from flipfast import BoardError, solve_file

pytestmark = pytest.mark.parametrize("kind", ["gz", "bz2", "xz", "zst"])


def packed(data, kind):
    with xopen(f"packed.{kind}", "wb", threads=0) as file:
        file.write(data.encode() if isinstance(data, str) else data)
    return Path(f"packed.{kind}").read_bytes()


@pytest.mark.slow
def test_known_by_their_first_bytes(kind):
    Path("plain.txt").write_bytes(packed(flip_text(range(65536)), kind))
    assert run("plain.txt")[:2] == (0, flip_answers(range(65536)))
    assert run(stdin=packed(PAIR.encode("utf-16"), kind))[:2] == (0, ANSWERS)
    assert answers(packed(PAIR, kind) * 3) == ANSWERS * 3
    assert answers(packed("", kind)) == ""


def test_output_by_extension(kind):
    solve_file(io.BytesIO(PAIR.encode()), f"out.CSV.{kind}")
    assert Path(f"out.CSV.{kind}").read_bytes()[:2] == packed(PAIR, kind)[:2]
    with xopen(f"out.CSV.{kind}", "rt", threads=0) as file:
        assert file.read() == answers(PAIR, format="csv")


def test_every_cut_is_an_error(kind):
    data = packed(PAIR * 9, kind)
    for end in set(range(1, 2 * len(data))) - {len(data)}:
        assert outcome(as_file((data * 2)[:end]))[1], end


def test_damage_to_a_later_stream_is_no_short_result(kind):
    data = packed(PAIR * 9, kind)
    for at in range(len(data)):
        records, error = outcome(as_file(data + data[:at] + bytes([data[at] ^ 0x55]) + data[at + 1 :]))
        assert error or len(records) == 36, at


def test_no_damage_to_the_output_changes_an_answer(kind):
    solve_file(io.BytesIO(flip_text(range(300)).encode()), f"out.csv.{kind}")
    data, whole = Path(f"out.csv.{kind}").read_bytes(), outcome(f"out.csv.{kind}")
    for at in range(6, len(data), 7):
        found = outcome(as_file(data[:at] + bytes([data[at] ^ 1 << at % 8]) + data[at + 1 :]))
        assert found[1] or found == whole, at


def test_the_boards_before_a_cut_are_answered(kind):
    out = io.BytesIO()
    with pytest.raises(BoardError, match="cut off"):
        solve_file(as_file(packed(PAIR * 9, kind) + packed(PAIR, kind)[:12]), out)
    assert out.getvalue().decode() == ANSWERS * 9


def test_a_missing_codec_is_named(kind, monkeypatch):
    data = packed(PAIR, kind)
    for module in "isal", "zlib", "bz2", "lzma", "backports.zstd", "compression.zstd":
        monkeypatch.setitem(sys.modules, module, None)
    assert "files need" in outcome(as_file(data))[1][3]


def test_so_are_the_rows_of_a_table_that_changes_its_layout(kind):
    row, out = FOUR.replace("\n", "/"), io.BytesIO()
    Path("cut").write_bytes(
        packed("id,board\n" + f"1,{row}\n" * 20 + f"1,{row[:-1]}\n" * 500, kind) + packed(PAIR, kind)[:12]
    )
    with pytest.raises(BoardError, match="cut off"):
        solve_file("cut", out)
    assert out.getvalue() == b"4\n" * 520
