"""Tables through the scanner: it may only ever do, faster, what `csv` and `json` do."""

import csv
import io
import json
import random
from pathlib import Path
from unittest import mock

import pytest
from helpers import answers, chunks_of, counting_the_parser, grammar_only, outcome
from hypothesis import given, settings
from hypothesis import strategies as st
from oracles import flip_answers, flip_text, rows_of
from strategies import seeds

from flipfast import Board, FlipfastError, Game, Solver, apply, read_boards
from flipfast.pipeline import driver as pipeline

ODD = [
    '"',
    '""',
    ",",
    ";",
    "\t",
    "\n",
    "\r\n",
    "\\",
    "\\n",
    "é",
    "€",
    "😀",
    " ",
    "#",
    "# ",
    "=",
    "\ufeff",
    "\x7f",
    "\0",
    "\xa0",
]
BYTES = [
    b"",
    b'"',
    b",",
    b"\n",
    b"\r",
    b"\\",
    b"\\u",
    b"\\ud800",
    b"\xff",
    b"\xc3",
    b"\xed\xa0\x80",
    b"\xc0\x80",
    b"0",
    b"e5",
    b"-",
    b".",
]
CHUNKS = st.sampled_from([1, 7, 64, 333, 4096])


def random_table(rng, kind, size=(4, 4)):
    """A valid table's text, and its names and boards."""

    def text():
        return "".join(
            rng.choice(ODD) if rng.random() < 0.04 else rng.choice("abc 12") for _ in range(rng.randrange(6))
        )

    boards = [rng.getrandbits(size[0] * size[1]) for _ in range(60)]
    form = rng.choice(
        ["/".join, "".join] + [list, lambda rows: [list(map(int, row)) for row in rows]] * (kind == "jsonl")
    )

    def any_value(depth):
        is_list = depth and rng.random() < 0.7
        return [any_value(depth - 1) for _ in range(rng.randrange(3))] if is_list else rng.choice([1, None, text()])

    rows = [
        {"id": rng.choice([n, n, -n, n / 4, None]), "name": text(), "board": form(rows_of(bits, size)), "par": text()}
        for n, bits in enumerate(boards)
    ]
    order = rng.sample(list(rows[0]), 4)
    end = rng.choice(["\n", "\r\n", "\r"])
    if kind == "jsonl":
        style = {"ensure_ascii": rng.random() < 0.5, "separators": rng.choice([None, (",", ":")])}
        lines = [
            json.dumps({key: row[key] for key in order} | {"more": {"a": [row["id"]]}, "list": any_value(4)}, **style)
            + end
            for row in rows
        ]
        return "".join(lines), [row["name"].strip() for row in rows], boards
    out = io.StringIO()
    for row in rows:  # a mark that starts a line is dropped, and `csv` leaves these line breaks unquoted
        for key in "name", "par":
            field = row[key].replace("\ufeff", "b").replace("\r\n", "\n").replace("\n", end)
            row[key] = field.lstrip()  # A quoted line break alone could be two ditto marks.
    writer = csv.DictWriter(out, order, delimiter=kind, lineterminator=end, quoting=rng.choice([0, 0, 1]))
    writer.writeheader()
    writer.writerows(rows)
    return out.getvalue(), [row["name"].strip() for row in rows], boards


def solved(threads, **options):
    out, errors = io.BytesIO(), []
    try:
        Solver(threads=threads).solve_file("table", out, on_error=errors.append, **options)
    except FlipfastError as error:
        errors.append(error)
    return out.getvalue(), list(map(str, errors))


@given(seeds, st.sampled_from([",", ";", "\t", "jsonl"]), CHUNKS)
def test_valid_tables_give_what_was_written(kernel, seed, kind, chunk):
    text, names, boards = random_table(random.Random(seed), kind)
    Path("table").write_bytes(text.encode())
    with chunks_of(chunk):
        assert [(record.name or "", record.board.bits) for record in read_boards("table")] == list(
            zip(names, boards, strict=True)
        )


@settings(max_examples=2 * settings().max_examples)
@given(seeds, st.sampled_from([",", "\t", "jsonl", "jsonl"]), CHUNKS, st.integers(1, 4), st.booleans())
def test_the_scanner_agrees_on_damaged_tables(kernel, seed, kind, chunk, threads, keep_going):
    rng = random.Random(seed)
    data = bytearray(random_table(rng, kind)[0].encode())
    for _ in range(rng.choice([0, 1, 3, 9])):
        at = rng.randrange(30, len(data))
        data[at : at + rng.randrange(2)] = rng.choice(BYTES)
    Path("table").write_bytes(data)
    output = rng.choice([{"format": "csv"}, {"format": "jsonl"}, {"set_fields": {"par": "moves", "s": "status"}}])
    options = {"keep_going": keep_going, "name_column": rng.choice([None, "id"])}
    with grammar_only():
        expected = outcome("table", **options), solved(1, **options, **output)
    with chunks_of(chunk), mock.patch("flipfast.writers.lines.BULK", 0):
        assert (outcome("table", **options), solved(threads, **options, **output)) == expected


RECORDS = {
    "text": ("", lambda n, rows: "\n".join(rows) + "\n"),
    "numbered comments": ("", lambda n, rows: f"# board {n}\n" + "\n".join(rows) + "\n"),
    "CSV": (
        "id,name,board\n",
        lambda n, rows: f"{n},{['a', 'é', chr(34) + 'b, c' + chr(34)][n % 3]},{'/'.join(rows)}\n",
    ),
    "JSON Lines": (
        "",
        lambda n, rows: json.dumps({"name": f"é{n}", "board": [list(map(int, row)) for row in rows]}) + "\n",
    ),
}


@pytest.mark.parametrize("form", RECORDS)
def test_the_threads_chunks_really_are_used(kernel, form):
    """If a chunk's guess of where its first record starts were thrown away, the reader would take those records."""
    header, record = RECORDS[form]
    Path("in.txt").write_text(header + "".join(record(n, rows_of(n, (4, 4))) for n in range(2, 9000)), "utf-8")
    out = io.BytesIO()
    with (
        chunks_of(5000),
        counting_the_parser() as by_the_rules,
        mock.patch.object(pipeline, "process_in_parts", side_effect=pipeline.process_in_parts) as from_the_reader,
    ):
        Solver(threads=3).solve_file("in.txt", out)
    assert out.getvalue().decode() == flip_answers(range(2, 9000))
    assert by_the_rules.call_count < 8 and sum(len(call.args[0].lines) for call in from_the_reader.call_args_list) < 300


@pytest.mark.parametrize("side", [9, 10, 19, 32])
def test_wide_boards_are_scanned_solved_and_rendered_in_bulk(kernel, side):
    game, rng = Game(goal="off", size=side), random.Random(side)
    cells = [(rng.randrange(side), rng.randrange(side)) for _ in range(5)]
    boards = [str(apply(Board.from_bits(0, side), moves=[cell], game=game)) + "\n" for cell in cells]
    repeats = 60 if kernel.backend == "native" or side == 10 else 2
    with counting_the_parser() as by_the_rules:
        found = answers("".join(boards) * repeats, game=game, format="moves")
    assert found == "".join(f"1 r{row + 1}c{col + 1}\n" for row, col in cells) * repeats and by_the_rules.call_count < 8


def test_our_own_json_lines_read_back_in_bulk(kernel):
    """Their `moves` are null, or a list of any length."""
    table = answers(flip_text(range(3000)), format="jsonl")
    with counting_the_parser() as by_the_rules:
        assert answers(table) == flip_answers(range(3000))
    assert by_the_rules.call_count < 8
