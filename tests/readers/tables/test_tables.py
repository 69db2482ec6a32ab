import json

import pytest
from helpers import answers, as_file, chunks_of
from oracles import ANSWERS, FOUR, NONE, PAIR, flip_answers, flip_text

from flipfast import LIGHTS_OUT, Board, BoardError, read_boards

A, B = (text.strip().replace("\n", "/") for text in (FOUR, NONE))
LISTS = [[[int(cell == "b") for cell in row] for row in text.split()] for text in (FOUR, NONE)]
FORMS = {
    "commas": f"id,board\n1,{A}\n2,{B}",
    "one column": f"Board\n{A}\n\n{B}\n",
    "semicolons": f'sep=;\r\nLevels;\r\n;\r\nId; BOARD ;Note\r\n1;"{A}";a,b\r\n;;\r\n2; {B} \r\n',
    "tabs, UTF-16": f"board\tx\r\n{A}\t\r\n{B}\t1\r\n".encode("utf-16"),
    "CR": f"id,board\r1,{A}\r2,{B}\r",
    "quoted header": f'"id","board"\n"1","{A}"\n"2","{B}"\n',
    "line breaks in fields": f'note,board\n"a\n\nb","{FOUR}"\n,"{NONE.strip()}"\n',
    "lists in fields": f'id,board\n1,"{LISTS[0]}"\n2,"{LISTS[1]}"\n',
    "two files joined": f"\ufeffboard,id\n{A},1\n\ufeffboard,id\n{B},2\n",
    "comments": f"# pack\nid,board\n# easy, really, quite\n1,{A}\n# hard\n2,{B}\n",
    "a name like a comment": f"id,board\n# 1,{A}\n# 2,{B}\n",
    "other columns not in UTF-8": f"note,board\ncafé,{A}\n,{B}\n".encode("cp1252"),
    "jsonl": f'\ufeff{{"board": "{A}"}}\r\n\r\n{{"id": 2, " Board ": {json.dumps(NONE.split())}}}',
    "jsonl of booleans": "".join(json.dumps({"board": [list(map(bool, r)) for r in b]}) + "\n" for b in LISTS),
    "jsonl of flat lists": "".join(json.dumps({"board": [c for r in b for c in r]}) + "\n" for b in LISTS),
    "json": json.dumps([{"board": board} for board in LISTS]),
    "indented json": json.dumps([{"board": board} for board in LISTS], indent=1),
    "json in an object": json.dumps({"title": "[{", "meta": {"a": {}}, "levels": [{"board": A}, {"board": B}]}),
    "json, an object a line": f'{{"levels": [\n{{"board": "{A}"}},\n{{"board": "{B}"}}\n]}}',
}


@pytest.mark.parametrize("chunk", [1, 1 << 20])
@pytest.mark.parametrize("form", FORMS)
def test_forms_give_the_clean_answers(form, chunk):
    with chunks_of(chunk):
        assert answers(FORMS[form]) == ANSWERS


@pytest.mark.parametrize("text", ["id,board\n", "[]", "[\n]\n", '{"levels": []}'])
def test_tables_without_rows(text):
    assert answers(text) == ""


@pytest.mark.parametrize("format", ["csv", "jsonl"])
def test_reads_its_own_output(kernel, format):
    assert answers(answers(flip_text(range(5000)), format=format)) == flip_answers(range(5000))
    named = answers(f'a, "b"\n{FOUR}Zoë\n{NONE}', names=True, format=format)
    assert answers(named, format=format) == named


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        (f'Pack\nlevel,rows\n"x\ny",{A}\n\n7,{B}\n', [3, 6]),
        (f'{{"level": "x\\ny", "rows": "{A}"}}\n\n{{"level": 7, "rows": "{B}"}}\n', [1, 3]),
        (
            f'[\n\n{{"level": "x\\ny",\n"rows": {FOUR.split()}}},\n{{"level": 7, "rows": "{B}"}}]'.replace("'", '"'),
            [3, 5],
        ),
    ],
)
def test_columns_names_and_lines(text, lines):
    records = list(read_boards(as_file(text), column="Rows", name_column="level"))
    assert [(r.name, r.board, r.line) for r in records] == [("x\ny", Board(A), lines[0]), ("7", Board(B), lines[1])]


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        (f"pack,rows\nClassic,{A}\n", {}, ":2:.*'pack', 'rows'.*--column"),
        (f"pack,rows\nClassic,{A}\n", {"column": "grid"}, "no table with the field 'grid'.*'pack', 'rows'"),
        (f"id,board\n1,{A}\n", {"name_column": "title"}, ":1: no field is named 'title'"),
        (f"board,Board\n{A},{B}\n", {}, ":1: 2 fields are named"),
        (f'{{"board": "{A}", "board": "{B}"}}', {}, ":1: 2 fields are named"),
        (f"id,board\n1,{A}\n2,\n", {}, ":3: the board's field is empty"),
        (f"id,board\n1,{A}\n2\n", {}, ":3: this row has 1 field"),
        (f"id,board\n1,2,{A}\n", {}, ":2: this row has 3 fields"),
        (f"id,board,start\n1,{A},{B}\n{A},{B}\n", {}, ":3: this row has 2 fields"),
        (f'board,note\n{A},"oops\n{B},fine\n', {}, ":2: .*quote"),
        (f"id,board\n1,{A}\n2,{B[:-1]}q\n", {}, ":3: character 19 of the board: expected 'b' or 'w', found 'q'"),
        ("id,board\n1,1.00111E+15\n", {}, ":2: .*spreadsheet"),
        ("board\n1001110110011000\n100110010\n", {"game": LIGHTS_OUT}, ":3: .*leading zeros"),
        ("board\n1001\n1101\n1001\n1000\n", {}, ":2: expected 16 cells, found 4"),
        (f'{{"board": "{A}"}}\n{{"board": "{B}"\n', {}, r":2:\d+: not valid JSON"),
        (f'{{"board": "{A}"}}\n{{"rows": "{B}"}}\n', {}, ":2: no field is named 'board'; found 'rows'"),
        ('{"board": 1001110110011000}', {}, ":1: a packed board .* save these digits as text"),
        ('{"board": [[1, 2], [0, 1]]}', {"game": LIGHTS_OUT}, ":1: .*expected 0 or 1, found 2"),
        (f'[{{"board": "{A}"}},\n{{"board": "{B}"}}', {}, r":2:\d+: not valid JSON"),
        (f'{{"a": [{{"rows": "{A}"}}], "b": []}}', {}, ":1: .*one array of objects.*'a', 'b'"),
        (f'{{"grid": "{A}", "hints": []}}', {}, ":1: .*--column.*'grid', 'hints'"),
        ('{"id": 1, "grid": ["10", "01"]}\n' * 2, {}, ":1: no field is named 'board'.*--column"),
        (PAIR, {"column": "board"}, ":1: found no table"),
    ],
)
def test_errors_name_the_place_and_the_cause(text, options, message):
    with pytest.raises(BoardError, match=message):
        answers(text, **options)


@pytest.mark.parametrize(
    "text",
    [
        f"name,board\nA,{A}\nB,N/A\nC,{B}\n",
        f'{{"name": "A", "board": "{A}"}}\n{{"name": "B", "board": null}}\n{{"name": "C", "board": "{B}"}}\n',
    ],
)
def test_keep_going(text):
    assert answers(text, keep_going=True, template="{index}{name} {distance}") == "1A 4\n2B Invalid\n3C Impossible\n"
