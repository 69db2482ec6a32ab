import io
from pathlib import Path

import pytest
from helpers import answers, as_file, outcome, run
from oracles import ANSWERS, PAIR, flip_answers, flip_text
from xopen import xopen

from flipfast import solve_file

pytestmark = pytest.mark.parametrize("kind", ["gz", "bz2", "xz", "zst"])


def packed(data, kind):
    with xopen(f"packed.{kind}", "wb", threads=0) as file:
        file.write(data.encode() if isinstance(data, str) else data)
    return Path(f"packed.{kind}").read_bytes()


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
