"""Tables in blocks: they may only ever do, faster, what the record parsers do."""

import csv
import gc
import io
import json
import random
from contextlib import nullcontext

import pytest
from helpers import as_file, chunks_of, counting_the_parser, everything, grammar_only, middle_tier_only
from hypothesis import given
from hypothesis import strategies as st
from oracles import rows_of
from strategies import seeds

from flipfast import FLIP, LIGHTS_OUT, Game, read_boards
from flipfast.readers.tables.blocks import Block


def grid(rows):
    return [[int(cell in "1b") for cell in row] for row in rows]


TEXTS = {
    "slashes": "/".join,
    "flat": "".join,
    "lines": "\n".join,
    "spaced": " ".join,
    "a printed list": lambda rows: str(list(rows)),
}
VALUES = {
    **TEXTS,
    "rows": list,
    "grid": grid,
    "truths": lambda rows: [list(map(bool, row)) for row in grid(rows)],
    "floats": lambda rows: [list(map(float, row)) for row in grid(rows)],
    "flat list": lambda rows: grid(["".join(rows)])[0],
    "packed": lambda rows: sum(cell << at for at, cell in enumerate(grid(["".join(rows)])[0])),
}
ODD_TEXTS = ["", " a ", "é", "# 1", "# x", '"', "a,b", "two\nlines", "board", "1011", "x\u2028y", "\udce9", "]", "\f"]
ODD_VALUES = [None, True, 7, 1.5, [1, [2]], {"1": 2}, [{"1": 2}], {"b": "w", "w": "b"}, [], "\ud800", 10**120]
ODD_LINES = ["", " ", ",,", '""', "# a comment", "#", "board,id", "# n,board", "\ufeff", '"', "{}", "[", "7"]
ODD_BYTES = [b"", b'"', b",", b"\n", b"\r", b"_", b"x", b"0", b"-", b"\xff", b"[", b"}", b"\\", b"\xef\xbb\xbf"]
ODD_MEMBERS = ['"board": "1"', '"Name": 1', '"id": -0', '"goal": 1', '"a": ' + "[" * 32 + "]" * 32, '"name": 1.10']


def any_rows(rng, size, forms, odd, count):
    """Rows with an id, and perhaps a name and a par. A share `odd` of their values is unusual."""
    symbols, write = rng.choice(["01", "wb"]), rng.choice(list(forms.values()))
    odd_values = ODD_TEXTS if forms is TEXTS else ODD_TEXTS + ODD_VALUES

    def sometimes(value):
        return rng.choice(odd_values) if rng.random() < odd else value

    for n in range(count):
        shape = (3, 3) if rng.random() < odd / 4 else size
        form = rng.choice(list(forms.values())) if rng.random() < odd else write
        board = form(rows_of(rng.getrandbits(shape[0] * shape[1]), shape, symbols))
        yield {
            "id": sometimes(n),
            "board": sometimes(board) if n % 3 else board,
            "name": sometimes(f"L{n}"),
            "par": sometimes(n),
        }


def any_csv(rng, size, odd):
    out, end = io.StringIO(), rng.choice(["\n", "\r\n", "\r\r\n", "\r"])
    order = rng.choice([["board"], ["id", "board"], ["id", "board", "name", "par"], ["board", "par", "name"]])
    writer = csv.writer(out, delimiter=rng.choice(",;\t"), lineterminator=end)
    writer.writerow(order)
    for row in any_rows(rng, size, TEXTS, odd, 150):
        fields = [row[key] for key in order] + rng.choice([[], [], [""], ["x"] * (rng.random() < odd)])
        if rng.random() < odd:
            fields[0] = row["board"]
        writer.writerow(fields[: rng.choice([9, 9, 2, 3])])
        out.write(rng.choice(ODD_LINES) + end if rng.random() < odd else end * (rng.random() < 0.1))
    return out.getvalue()


def any_objects(rng, size, odd):
    style = {"ensure_ascii": rng.random() < 0.5, "separators": rng.choice([None, (",", ":")])}
    for row in any_rows(rng, size, VALUES, odd, 250):
        text = json.dumps(
            {key: value for key, value in row.items() if key in ("board", "par") or rng.random() < 0.7}, **style
        )
        yield f"{text[:-1]}, {rng.choice(ODD_MEMBERS)}}}" if rng.random() < odd / 3 else text


def any_json_lines(rng, size, odd):
    end = rng.choice(["\n", "\r\n", "\r"])
    extras = (rng.choice(ODD_LINES) + rng.choice([end, ""]) if rng.random() < odd else "" for _ in range(250))
    return "".join(text + end + extra for text, extra in zip(any_objects(rng, size, odd), extras, strict=True))


def any_json_array(rng, size, odd):
    items = list(any_objects(rng, size, odd))
    if rng.random() < 0.5:
        indent = rng.choice([None, 1])
        items = [
            json.dumps(row["board"], indent=indent) if rng.random() > odd else item
            for row, item in zip(any_rows(rng, size, VALUES, odd, 250), items, strict=True)
        ]
    array = "[" + rng.choice([", ", ",", ",\n  ", ",\r"]).join(items) + "]"
    return rng.choice([array, f'{{"levels": {array}, "version": 2}}'])


@pytest.mark.parametrize("write", [any_csv, any_json_lines, any_json_array])
@given(seeds, st.booleans())
def test_blocks_and_parsers_agree(kernel, write, seed, keep_going):
    rng = random.Random(seed)
    size = rng.choice([(4, 4), (4, 4), (2, 2), (2, 9), (1, 4), (9, 9)])
    data = bytearray(write(rng, size, rng.choice([0, 0.01, 0.03, 0.1])).encode(errors="surrogatepass"))
    for _ in range(rng.choice([0, 0, 1, 3])):
        at = rng.randrange(len(data) // 2, len(data))
        data[at : at + rng.randrange(2)] = rng.choice(ODD_BYTES)
    game = rng.choice([LIGHTS_OUT, Game(goal="off", size=size)])
    flags = {"keep_going": keep_going, "name_column": rng.choice([None, None, None, "id"])}
    flags["answer_column"] = rng.choice([None, "par"]) if b"par" in data[:200] else None
    with grammar_only():
        expected = everything(bytes(data), game, **flags)
    with chunks_of(rng.choice([100, 1000, 1 << 16])), middle_tier_only() if seed % 4 else nullcontext():
        assert everything(bytes(data), game, **flags) == expected


BOARDS = range(2, 20000, 7)


def csv_of(write, header="id,board\n"):
    return header + "".join(write(n, rows_of(bits, (4, 4))) for n, bits in enumerate(BOARDS))


def objects_of(form):
    return [
        {"board": VALUES[form](rows_of(bits, (4, 4)))} | {"note": [n]}
        if n % 3
        else {"board": VALUES[form](rows_of(bits, (4, 4))), "name": "é"}
        for n, bits in enumerate(BOARDS)
    ]


ORDINARY = {
    "CR CR LF": lambda: csv_of(lambda n, rows: f"{n},{'/'.join(rows)}\r\r\n"),
    "CR CR LF in one column": lambda: csv_of(lambda n, rows: f"{'/'.join(rows)}\r\r\n", "board\r\r\n"),
    "empty rows and comments": lambda: csv_of(
        lambda n, rows: f"{n},{' '.join(rows)}\n" + ["\n", ",\n", "# x\n"][n % 3]
    ),
    "an optional field": lambda: csv_of(lambda n, rows: f"{n},{''.join(rows)}{',é' * (n % 2)}\n", "id,board,name\n"),
    "empty fields at the end": lambda: csv_of(lambda n, rows: f"{n},{'/'.join(rows)}{',' * (n % 3)}\n"),
    "boards on four lines": lambda: csv_of(lambda n, rows: f'{n},"{chr(10).join(rows)}",{n:b}\n', "id,board,par\n"),
    "notes on two lines": lambda: csv_of(lambda n, rows: f'{n},{"/".join(rows)},"a\nb"\n', "id,board,note\n"),
    "joined files": lambda: csv_of(lambda n, rows: f"{n},{'/'.join(rows)}\n" + "\ufeffid,board\n" * (n % 12 == 0)),
    "keys that change": lambda: csv_of(lambda n, rows: json.dumps({"board": rows, f"k{n // 10}": n}) + "\n", ""),
    **{
        f"JSON Lines of {form}": lambda form=form: "".join(json.dumps(item) + "\n" for item in objects_of(form))
        for form in VALUES
    },
    **{f"a pack of {form}": lambda form=form: json.dumps({"levels": objects_of(form)}, indent=2) for form in VALUES},
    **{
        f"an array of {form}": lambda form=form: json.dumps([item["board"] for item in objects_of(form)])
        for form in VALUES
        if form != "packed"
    },
}


@pytest.mark.parametrize("name", ORDINARY)
def test_ordinary_tables_hardly_meet_the_parser(name):
    with counting_the_parser() as parser:
        assert [record.board.bits for record in read_boards(as_file(ORDINARY[name]()), game=FLIP)] == list(BOARDS)
    assert parser.call_count < 150


@pytest.mark.parametrize("shared", ['{"board": "0001"}, 0, {"board": "0011"}\n', ""])
def test_a_json_value_neither_spans_lines_nor_shares_one(shared):
    """Together, these two faults would give a block as many values as it has lines."""
    good = '{"board": "1110", "note": 1}\n' * 30
    spanning = '{"board": "0111", "note": [1\n2]}\n'
    data, game = (good + spanning + shared + good).encode(), Game(goal="off", size=2)
    with grammar_only():
        expected = everything(data, game, keep_going=True)
    with middle_tier_only():
        assert everything(data, game, keep_going=True) == expected


@pytest.mark.parametrize("name", ["a pack of slashes", "JSON Lines of slashes", "CR CR LF"])
def test_a_block_is_freed_without_the_garbage_collector(name):
    """Strings never start a collection, so blocks in a reference cycle would pile up."""
    gc.collect()
    gc.disable()
    try:
        assert len(list(read_boards(as_file(ORDINARY[name]())))) == len(BOARDS)
        assert not any(isinstance(each, Block) for each in gc.get_objects())
    finally:
        gc.enable()
