"""Files that could be misread get the right answers, or a message that names the cause."""

import csv
import json
import random

import pytest
from helpers import answers, as_file, chunks_of, outcome, run
from hypothesis import given, settings
from hypothesis import strategies as st
from oracles import ANSWERS, FOUR, NONE, PAIR, rows_of
from strategies import seeds

import flipfast
from flipfast import LIGHTS_OUT, BoardError, Game, LimitError

LO = {"game": LIGHTS_OUT}
ONE, A, B = "1100/1000/0000/0000", "1001/1101/1001/1000", "1010/0000/1101/1001"
ROWS = [*A.split("/"), *B.split("/")]


# By subject and name: the text, the options, and the answers or the pattern of the message.
READ, REFUSED = {}, {}

# Drawings in which off cells may have been left blank.
READ["drawings"] = {
    "empty edges around off cells": (",,,\n,1,1,0\n,1,0,0\n,0,0,0\n", LO, "1\n"),
    "empty edges with a size": (",,,\n,1,1,\n,1,1,\n,,,\n", {"game": Game(goal="off", size=2)}, "4\n"),
    "indented by tabs": ("\t1 1\n\t1 1\n", LO, "4\n"),
    "evenly indented": ("  xx\n  xx\n", LO, "4\n"),
    "empty edges after the first board": ("1,0\n0,1\n\n,1,1,\n,,,\n,1,1,\n", LO, "2\n4\n"),
    "empty rows between rows": ("1,1\r\r\n1,1\r\r\n,\n1,0\n,\n1,1\n", LO, "4\n1\n"),
}
REFUSED["drawings"] = {
    "empty edges": (",,,\n,1,1,\n,1,1,\n,,,\n", LO, ":2: .*empty fields at its edges.*--size"),
    "a diagonal in fields": ("x;;\n;x;\n;;x\n", LO, ":1: .*empty fields at its edges"),
    "trailing tabs": ("1\t1\t\n1\t1\t\n", LO, ":1: .*empty fields at its edges"),
    "empty edges in a field": ('board\n",1,1/,1,1"\n', LO, ":2: .*empty fields at its edges"),
    "empty rows": ("1,1,1,1\n,,,\n" * 4, {}, ":2: this row of empty fields"),
    "one empty row": ("1;1\n;\n1;1\n", LO, ":2: this row of empty fields"),
    "a diagonal in spaces": ("  x\n x \nx  \n", LO, ":1: .*a space means off"),
    "uneven indents": (" xx\nxx \n", LO, ":1: .*a space means off"),
    "spaces in JSON": ('{"board": ["x  ", " x ", "  x"]}', LO, ":1: .*a space means off"),
}

# Titles and names, which must not swallow a board.
READ["titles"] = {
    "dates": (f"12/25/24\n2024/12/25\n{PAIR}", {}, ANSWERS),
    "an open quote": (f'A 5" disk\n{PAIR}', {}, ANSWERS),
    "a name that starts like bzip2": (f"BZhang\n{FOUR}", {"names": True}, "4\n"),
    "brackets and colons": (f"[Level pack] (easy)\n[#1] (for beginners)\n4x4:easy,hard\n{PAIR}", {}, ANSWERS),
    "names that look like cells": ("1_1\n111\n111\n111\n1.0\n111\n111\n111\n", {**LO, "names": True}, "5\n5\n"),
}
REFUSED["titles"] = {
    "a labelled game ID": ("Game ID: 2x2:edb7,e\n2x2:8421,e\n", {}, ":1:"),
    "a labelled machine": ("Machine 1: [.#] (0) (1)\n[.#] (0) (1)\n", {}, ":1:"),
    "XML": (f'<?xml version="1.0"?>\n<levels>\n<level rows="{ONE}"/>\n', {}, "XML or source code"),
    "C source": ("int levels[4][4] = {\n{1,1,0,0},\n", {}, "XML or source code"),
}

# Comments, and rows in which `#` is a cell.
READ["comments"] = {
    "rulers": (f"# - - - - - -\n# # # #\n# =====\n#\n# 1\n{PAIR}# . . .\n", {}, ANSWERS),
    "rulers beside hash cells": (
        "# ......\n# ### Level 1 ###\n# # . .\n# . . .\n. . . .\n. . . .\n",
        {"symbols": ".#"},
        "1\n",
    ),
    "a drawn comment under other symbols": ("oo\no.\n# o\n", {**LO, "symbols": ".o"}, "1\n"),
    "a comment that names the field": (f"# name, board\n{PAIR}", {}, ANSWERS),
}
REFUSED["comments"] = {
    "hash cells in fields": ("# , . , .\n# , . , .\n# , # , #\n", LO, ":1: .*--symbols"),
    "only hash rows": ("# . . #\n" * 4, {}, ":1: .*--symbols"),
    "hash rows first": ("# # . .\n# . . .\n. . . .\n. . . .\n", {}, ":1: .*--symbols"),
    "hash rows later": (". . . .\n" * 4 + "# . . .\n" * 4, {}, ":5: .*--symbols"),
    "hash rows beside O": ("O O\nO O\n# O\n# #\n", LO, ":3: .*--symbols"),
    "a typo in a hash board": ("# # . ./# . . ./. . . ./. . . o\n", {"symbols": ".#"}, ":1:31: "),
    "a typo in a hash row": ("# . q\n. . .\n. . .\n. . .\n", {**LO, "symbols": ".#"}, ":1:5: "),
}

# Count lines and size lines.
READ["counts"] = {
    "lone sizes after a count": ("2\n3\n111\n111\n111\n2\n11\n11\n", LO, "5\n4\n"),
    "lone sizes with no count": ("10\n" + "1111111111\n" * 10 + "2\n11\n11\n", {**LO, "count_line": "no"}, "44\n4\n"),
    "after a control character": (f"\x1d2\n{PAIR}", {}, ANSWERS),
    "a size in the file's symbols": ("2 2\n2 2\n2 1\n", {**LO, "symbols": "12"}, "1\n"),
    "a flat board above a joined one": ("1110\n11/10\n", {"game": Game(goal="off", size=2)}, "1\n1\n"),
    "groups of the first board's size": ("110/100/000\n110 100 000\n", LO, "1\n1\n"),
    "one-cell boards": ("2\n1\n0\n", LO, "1\n0\n"),
}
REFUSED["counts"] = {
    "a size taken for a count": ("3\n101\n001\n100\n101\n001\n100\n", LO, "--count-line no"),
    "lone sizes under a forced count": (
        "2\n10\n01\n3\n101\n001\n",
        {**LO, "count_line": "yes"},
        "--count-line no|ends after",
    ),
}

# What spreadsheets, NumPy and pandas make of boards.
READ["numbers"] = {
    "pandas decimals": ("".join(",".join(f"{cell}.0" for cell in row) + "\n" for row in ROWS) * 9, {}, ANSWERS * 9),
    "savetxt decimals": (
        "".join(" ".join(f"{int(cell):.18e}" for cell in row) + "\n" for row in ROWS) * 9,
        {},
        ANSWERS * 9,
    ),
}
REFUSED["numbers"] = {
    "numbered columns": ("0,1,2\n1,0,0\n0,1,0\n0,0,1\n", LO, "labels"),
    "high digits in a board": ("012/345/432\n111/000/000\n", {"game": Game(goal="off", states=3)}, ":1:5: .*--states"),
    "high digits in rows": ("0 1 2 3\n" * 4, {"game": Game(goal="off", states=3)}, ":1:7: .*--states"),
    "high digits with two states": ("2301/3210/3322/1232\n1111/0000/0000/0000\n", {}, ":1:1: .*--states"),
    "booleans": ("True,False\nFalse,True\n", LO, "as 1 and 0"),
    "a board in exponent form": ("1.1001E+15\n0000000000000000\n", {}, ":1:.*spreadsheet"),
    "exponent form with a comma": (f"7;1,1001E+15\n{ONE}\n", {}, ":1:"),
    **{error: (f"{error}\n{ONE}\n", {}, ":1:") for error in ("#VALUE!", "#DIV/0!", "#NAME?", "#N/A", "Err:502")},
    "a half": ("1.0 0.5 1.0 0.0\n" * 4, {}, ":1:6: "),
    "an index column": ("0,1,1,0,0,1,0,0,0,0,0,0,0,0,0,0,0\n", {}, "index"),
    "row and column labels": (",A,B,C\n1,1,1,0\n2,1,0,0\n3,0,0,0\n", LO, "labels"),
    "a printed array": ("array([[1, 0],\n       [0, 1]])\n", LO, "repr of an array"),
}

# Damage under --keep-going, which must not shift the later answers.
READ["recovery"] = {
    "a bad last row like a size line": (
        "0000\n" * 4 + "\n0000\n1101\n1001\n1 11\n\n" + "0000\n" * 4,
        {"keep_going": True},
        "0\nInvalid\n0\n",
    ),
    "a bad first row like a size line": (
        "0000\n" * 4 + "\n1 11\n1101\n1001\n0000\n\n" + "0000\n" * 4,
        {"keep_going": True},
        "0\nInvalid\n0\n",
    ),
    "a later board that lost a row": ("11/10\n111/110\n11/10\n", {**LO, "keep_going": True}, "1\nInvalid\n1\n"),
    "a doubled name": (
        f"one\n{FOUR}two\ntwo\n{FOUR}three\n{NONE}",
        {"keep_going": True, "names": True},
        "4\nInvalid\nImpossible\n",
    ),
}

# CSV tables.
READ["csv"] = {
    "rows named like comments": (
        f"name,board\n# 1,{ONE}\n# 2,\n# a remark,\n# 3,{ONE}\n",
        {"keep_going": True},
        "1\nInvalid\n1\n",
    ),
    "joined with more fields": (f"name,board\na,{A}\nname,par,board\nb,1,{B}\n", {}, ANSWERS),
    "joined with other fields": (f"board,solution\n{A},{B}\npresses,board\n{A},{B}\n", {}, ANSWERS),
    "a row named board": (f"name,board\nboard,oops\nb,{B}\n", {"keep_going": True}, "Invalid\nImpossible\n"),
    "a remark with a comma": (f"name,board,par\n# 1,{ONE}\n# a remark, no row\n", {}, "1\n"),
    "a header that starts with a hash": (f"# of moves,board\n1,{ONE}\n", {}, "1\n"),
    "a comment above the header": (f"# id,board\nid,board\n1,{ONE}\n", {}, "1\n"),
    "a line break in the header": (f'board,"par\n(moves)"\n{ONE},1\n', {}, "1\n"),
    "a blank line in the header": (f'"par\n\n(moves)",board\n1,{ONE}\n', {}, "1\n"),
    "joined with swapped fields": (f"board,start\n{A},{B}\nstart,board\n{A},{B}\n", {}, ANSWERS),
}
REFUSED["csv"] = {
    "ditto marks in names": (f'name\tboard\nA\t{ONE}\n"\t{A}\n"\t{ONE}\n', {}, ":3: .*ditto"),
    "ditto marks in notes": (f'board,note\n{ONE},"\n{A},"\n', {}, ":2: .*ditto"),
    "an empty field": (f'board\n{ONE}\n""\n{A}\n', {}, ":3: the board's field is empty"),
}

# JSON documents.
READ["json"] = {
    "indented rows of numbers": (json.dumps([list(map(int, row)) for row in ROWS[:4]], indent=1), {}, "4\n"),
    "indented rows of text": (json.dumps(ROWS[:4], indent=1), {}, "4\n"),
    "an object over several lines": (f'{{"meta":\n{{"v":1}},\n"levels":[{{"board":"{ONE}"}}]}}', {}, "1\n"),
    "flat lists of two sizes": ('[{"board":[1,1,1,0]},{"board":[1,1,0,1,0,0,0,0,0]}]', LO, "1\n1\n"),
    "an array of boards": (json.dumps([A, B]), {}, ANSWERS),
    "an object among boards": (json.dumps([A, {"board": B}]), {}, ANSWERS),
    "an array of flat boards": (json.dumps([A.replace("/", ""), B.replace("/", "")]), {}, ANSWERS),
    "an array of lists of rows": (json.dumps({"boards": [ROWS[:4], ROWS[4:]]}), {}, ANSWERS),
    "indented nested lists": (
        json.dumps([[list(map(int, row)) for row in board.split("/")] for board in (A, B)], indent=1),
        {},
        ANSWERS,
    ),
}
REFUSED["json"] = {
    "pandas by columns": (json.dumps({"name": list("abcd"), "board": ROWS[:4]}), LO, 'list of names.*orient="records"'),
    "pandas' default": (f'{{"board":{{"0":"{ONE}"}}}}', {}, 'orient="records"'),
    "pandas by index": (f'{{"0":{{"board":"{ONE}"}},"1":{{"board":"{ONE}"}}}}', {}, 'orient="records"'),
    "flat boards or rows": ('{"boards": [[1, 0, 0, 1], [1, 1, 0, 1]]}', LO, "flat boards or the rows of one"),
    "long flat boards or rows": ('[\n"110100000",\n"110100001"\n]', LO, "a row or a flat 3x3"),
}


def cases(subjects):
    return [pytest.param(*case, id=f"{key}: {name}") for key, named in subjects.items() for name, case in named.items()]


@pytest.mark.parametrize("chunk", [1, 1 << 20])
@pytest.mark.parametrize(("text", "options", "expected"), cases(READ))
def test_right_answers(text, options, expected, chunk):
    with chunks_of(chunk):
        assert answers(text, **options) == expected


@pytest.mark.parametrize(("text", "options", "message"), cases(REFUSED))
def test_refusals_name_the_cause(text, options, message):
    with pytest.raises(BoardError, match=message):
        answers(text, **options)


@settings(max_examples=10 * settings().max_examples)
@given(seeds, st.sampled_from(["lines", "named", "csv", "tsv", "one column", "jsonl"]), st.booleans())
def test_no_record_is_dropped_without_an_error(seed, form, keep_going):
    """Whatever people leave in a record, be it the first: there is an error, or one result for each."""
    rng = random.Random(seed)
    spoiled = [
        "1.1001E+15",
        "#VALUE!",
        "#REF!",
        "N/A",
        "?",
        "0",
        "1O01/1101/1001/1000",
        "1001/1101/1001",
        "null",
        "#. #.",
    ]
    odd_names = ["# 1", "#", '"', "", "board", "é", "x y", "-", "12"]
    boards = ["/".join(rows_of(rng.getrandbits(16), (4, 4))) for _ in range(rng.randint(2, 12))]
    boards = [rng.choice(spoiled) if rng.random() < 0.15 else board for board in boards]
    names = [rng.choice(odd_names) if rng.random() < 0.3 else f"level {n}" for n in range(len(boards))]
    records = list(zip(names, boards, strict=True))
    lines = {
        "lines": boards,
        "named": [f"level {n}\n{board}" for n, board in enumerate(boards)],
        "csv": ["name,board,par", *(f"{name},{board}{rng.choice([',1', ',1', ''])}" for name, board in records)],
        "tsv": ["name\tboard", *(f"{name}\t{board}" for name, board in records)],
        "one column": ["board", *(rng.choice([board, board, board, '""']) for board in boards)],
        "jsonl": [json.dumps({"name": name, "board": board}) for name, board in records],
    }[form]
    options = {"names": form == "named", "keep_going": keep_going, "count_line": "no"}
    found, error = outcome(as_file("\n".join(lines) + "\n"), **options)
    is_reported = keep_going and any(cause for *_, cause in found) and form in ("lines", "named")
    assert error or len(found) == len(boards) or is_reported, lines


def test_a_blank_line_in_a_table_of_one_column_gets_a_note():
    status, out, err = run(stdin=f"board\n{A}\n\n{B}\n\n{A}\n")
    assert (status, out) == (0, ANSWERS + "4\n")
    assert err.count("<stdin>:3: blank lines are skipped") == err.count("\n") == 1
    assert run(stdin=f"board\n{A}\n{B}\n\n") == run(stdin=f"id,board\n1,{A}\n\n2,{B}\n") == (0, ANSWERS, "")


def test_one_parser_for_every_entry():
    for text in ("\n    bwwb\n    bbwb\n\n    bwwb\n    bwww\n    ", "[1,0,0,1]\n[1,1,0,1]\n[1,0,0,1]\n[1,0,0,0]"):
        assert flipfast.distance(text) == 4 and flipfast.distances([text]).tolist() == [4]


def test_the_hosts_csv_limit_stays():
    limit = csv.field_size_limit()
    assert answers(f"note,board\n{'x' * 2 * limit},{ONE}\n") == "1\n" and csv.field_size_limit() == limit


def test_a_json_array_fails_at_its_first_bad_record():
    for start in ("[", '{"levels": ['):
        with pytest.raises(BoardError, match=":1: no field is named 'board'"):
            answers(start + "{}," * 1_000_000 + "{}]" + "}" * (start != "["))


def test_too_many_distinct_boards_are_refused_at_once():
    with pytest.raises(LimitError, match="--repeats"):
        flipfast.generate(10**8, game=Game(goal="off", size=4096))


def test_moves_are_not_a_grid():
    solution = flipfast.solve("10/01", game=LIGHTS_OUT)
    assert flipfast.apply("10/01", solution.moves, game=LIGHTS_OUT).bits == 0
    assert flipfast.apply("10/01", solution.moves[:2], game=LIGHTS_OUT).bits == 0
    assert flipfast.apply("010/111/010", moves=[(1, 1), (0, 0), (0, 0)], game=LIGHTS_OUT).bits == 0
    assert flipfast.apply(["11/10", "01/11"], moves=[0, 3], game=LIGHTS_OUT).tolist() == [[[0, 0], [0, 0]]] * 2
    with pytest.raises(BoardError, match="use moves="):
        flipfast.apply("010/111/010", [(1, 1)], game=LIGHTS_OUT)
    assert Game(goal="off", pattern="+") == LIGHTS_OUT and Game(goal="off", pattern="X").pattern == "101/010/101"


@pytest.mark.parametrize(
    ("text", "hint"), [("1,1,,\n1,,,\n,,,\n,,,\n", "fill it with 0"), ("Test\n1111\n", "start it with `# `")]
)
def test_a_first_line_that_fails_gets_a_hint(text, hint):
    with pytest.raises(BoardError, match=hint):
        answers(text)


def test_only_a_title_like_a_header_gets_a_hint_about_fields():
    for title, is_like_a_header in ("My first levels", False), ("id, grid", True), ("grids", False):
        with pytest.raises(BoardError) as caught:
            answers(f"{title}\n7,bbw\n")
        assert ("has the fields" in caught.value.cause) == is_like_a_header


def test_a_long_row_may_have_few_fields():
    assert answers(f"note,board\n{'x' * (1 << 21)},{ONE}\n") == "1\n"


def test_an_item_of_an_array_is_nested_within_the_limit():
    with pytest.raises(LimitError, match="nested"):
        answers(f'[{{"board": "{ONE}", "note": {"[" * 40}{"]" * 40}}}]')
