"""--set changes its fields, and no other byte."""

import json
from pathlib import Path

import pytest
from helpers import answers, as_file, chunks_of, run

from flipfast import FlipfastError, solve_file
from flipfast.cli import main

ONE, NONE = "1100/1000/0000/0000", "1010/0000/1101/1001"
FIELDS = {"par": "distance", "moves": "moves"}


@pytest.mark.parametrize("chunk", [1, 1 << 20])
@pytest.mark.parametrize("times", [1, 200])
@pytest.mark.parametrize(
    ("head", "rows", "new_head", "new_rows"),
    [
        (
            "\ufeffPack\r\n# note\r\nid; Par ;Board\r\n",
            f'007;9;{ONE}\r\n"a;b";"";{NONE}\r\n',
            "\ufeffPack\r\n# note\r\nid; Par ;Board;moves\r\n",
            f'007;1;{ONE};r1c1\r\n"a;b";;{NONE};\r\n',
        ),
        (
            "board,x,par,y\n",
            f'{ONE}\n\n# c\n{ONE},"a\nb",2,y,,\n',
            "board,x,par,y,moves\n",
            f'{ONE},,1,,r1c1\n\n# c\n{ONE},"a\nb",1,y,r1c1,,\n',
        ),
        (
            "",
            f'{{"par":[1, 2],"board":"{ONE}" }}\n{{"board": "{NONE}", "n": 1.50, "s": "\\u00e9"}}\n',
            "",
            f'{{"par":1,"board":"{ONE}", "moves": "r1c1" }}\n'
            f'{{"board": "{NONE}", "n": 1.50, "s": "\\u00e9", "par": null, "moves": null}}\n',
        ),
        ("", f'{{"board":"{ONE}","par":7}}\r\n', "", f'{{"board":"{ONE}","par":1, "moves": "r1c1"}}\r\n'),
    ],
)
def test_all_else_stays(kernel, head, rows, new_head, new_rows, times, chunk):
    with chunks_of(chunk):
        assert answers(head + rows * times + "# end", set_fields=FIELDS) == new_head + new_rows * times + "# end"


def test_a_json_document():
    pack = {"título": "é", "levels": [{"board": ONE, "par": 9}, {"board": NONE}], "end": {"a": 1}}
    found = json.loads(
        answers(json.dumps(pack, indent=1, ensure_ascii=False), set_fields={"par": "distance", "s": "status"})
    )
    levels = [{"board": ONE, "par": 1, "s": "optimal"}, {"board": NONE, "par": None, "s": "impossible"}]
    assert list(found.items()) == list((pack | {"levels": levels}).items())


def test_utf_16_stays_utf_16():
    solve_file(as_file(f"é\tboard\nü\t{ONE}\n".encode("utf-16")), "out.tsv", set_fields={"hints": "hints"})
    assert Path("out.tsv").read_bytes() == f"é\tboard\thints\nü\t{ONE}\t1000/0000/0000/0000\n".encode("utf-16")


def test_damaged_rows_stay_in_their_places():
    found = answers(
        f"board,par\nq,5\n{ONE},1,2\n{ONE},9\n", keep_going=True, set_fields={"par": "distance", "s": "status"}
    )
    assert found == f"board,par,s\nq,,invalid\n{ONE},1,2\n{ONE},1,optimal\n"


def test_in_place():
    Path("pack.csv").write_text(f"board,par\n{ONE},9\n")
    assert run("pack.csv", "--set", "par=distance", "-o", "pack.csv")[0] == 0
    assert Path("pack.csv").read_text() == f"board,par\n{ONE},1\n"


@pytest.mark.parametrize(
    ("text", "dest", "options", "message"),
    [
        (ONE, "out.txt", {}, "no table"),
        ("# only this", "out.txt", {}, "needs a table"),
        (f"board\n{ONE}", "out.jsonl", {}, "keeps a table's format"),
        (f"board\n{ONE}", "out.csv", {"set_fields": {"Board": "presses"}}, "write over the boards"),
        (f"board\n{ONE}", "out.csv", {"format": "csv"}, "no --format"),
        (f"board\n{ONE}", "out.csv", {"set_fields": {"par": "par"}}, "must be one of"),
    ],
)
def test_refusals(text, dest, options, message):
    with pytest.raises(FlipfastError, match=message):
        solve_file(as_file(text), dest, **{"set_fields": FIELDS, **options})
    assert not Path(dest).exists()


def test_check_takes_what_was_set():
    table = answers(f"board\n{ONE}\n{NONE}\n{'0' * 16}\n", set_fields=FIELDS)
    assert run("check", "-", "--answer-column", "moves", "--format", "moves", stdin=table)[0] == 0


def test_the_command_counts_the_impossible_boards_whose_fields_it_empties(capfd):
    for name in "a.csv", "b.csv":
        Path(name).write_text(f"board,par\n{NONE},3\n{ONE},1\n{NONE},4\n")
    for arguments, expected in [
        (["a.csv", "--set", "par=distance"], "note: --set left 'par' empty for 2 impossible boards\n"),
        (["?.csv", "--set", "ways", "--suffix", ".out"], "note: --set left 'ways' empty for 4 impossible boards\n"),
        (["a.csv", "--set", "status"], ""),
    ]:
        assert (main(arguments), capfd.readouterr().err) == (0, expected)
