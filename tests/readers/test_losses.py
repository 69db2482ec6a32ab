"""Input in which a board, a name or an answer could vanish or change in silence."""

import gzip
import json
import random
from pathlib import Path

import numpy as np
import pytest
from helpers import answers, as_file, grammar_only, outcome, run
from hypothesis import given, settings
from hypothesis import strategies as st
from oracles import FOUR, NONE, PAIR, rows_of
from strategies import FORMS, seeds

from flipfast import FLIP, LIGHTS_OUT, BoardError, Game, LimitError, distances, solve_file

ONE = "1100/1000/0000/0000"


@pytest.mark.parametrize("cell", ["{}", "{}.0", "{}.000000000000000000e+00"])
@pytest.mark.parametrize("gap", [",", "\t", " ", ";", ", "])
def test_a_damaged_first_board_is_never_a_title(cell, gap):
    rng = random.Random(0)
    for bad in ["nan", "NULL", "n/a", "#N/A", "None", "<NA>", "missing", "0.5", "2", "-1", "7.25"] * 3:
        boards = [[cell.format(rng.randrange(2)) for _ in range(16)], [cell.format(1)] * 16]
        for at in rng.sample(range(16), rng.randint(1, 3)):
            boards[0][at] = bad
        text = "".join(gap.join(board) + "\n" for board in boards)
        assert answers(text, keep_going=True) == "Invalid\n0\n", text


@pytest.mark.parametrize("first", ["0,1,2,0,1,2,3,0,1", "110,NULL,000", "110/1nan0/000", "b,w,NULL,b,w,w,b,b,w"])
def test_other_damaged_first_lines(first):
    with pytest.raises(BoardError) as caught:
        answers(f"{first}\n110/100/000\n", game=Game(goal="off", size=3))
    assert caught.value.line == 1


@pytest.mark.parametrize(
    "title", ["Levels 1, 10 and 11", "Level 1 2 3", "0,1,2,3", "Set 1 of 1", "2026-12-27", "NULL set"]
)
def test_a_title_is_still_a_title(title):
    assert answers(f"{title}\n{ONE}\n") == "1\n"


@pytest.mark.parametrize("row", ["B,Board,1", "Bonus,,board", "B,board,hard", "board,,3", ",board,", "B,Board"])
def test_a_row_is_not_taken_for_a_header(row):
    with pytest.raises(BoardError) as caught:
        answers(f"name,board,par\nA,{ONE},9\n{row}\nC,{ONE},9\n", set_fields={"par": "distance"})
    assert caught.value.line == 3


@pytest.mark.parametrize("header", ["name,board", "board,name", "Id,Board", "who,when,board", ",name,board"])
def test_joined_tables_with_other_headers_read(header):
    row = ",".join(ONE if name == "board" else "3" for name in header.lower().split(","))
    assert answers(f"name,board\nA,{ONE}\n{header}\n{row}\n") == "1\n1\n"


@pytest.mark.parametrize("after", [f"{ONE}\n\n", "bwwb\nbbwb\n\nbwwb\nbwww\n\n"], ids=["one line", "blank inside"])
def test_keep_going_leaves_what_follows_a_board(after):
    text = f"{FOUR}\n{NONE}{after}{FOUR}".replace(ONE, "bbww/bwww/wwww/wwww")
    assert outcome(as_file(text), keep_going=True) == outcome(as_file(text))
    assert answers(text, keep_going=True).split()[:2] == ["4", "Impossible"]


@pytest.mark.parametrize(
    ("claims", "status", "words"),
    [
        pytest.param("4\n\n4\n", 2, "claims.csv:3: this blank line may be a null", id="a null"),
        pytest.param("4\n\n-1\n4\n\n", 0, "3 checked, 0 wrong", id="blank lines that do no harm"),
        pytest.param('4\n""\n4\n', 0, "3 checked, 0 wrong", id="a quoted null"),
        pytest.param("4\r\r\n-1\r\r\n5\r\r\n", 1, "3 checked, 1 wrong", id="CR CR LF"),
    ],
)
def test_a_blank_line_in_one_column_of_answers(claims, status, words):
    Path("boards.txt").write_text(PAIR + FOUR)
    Path("claims.csv").write_bytes(f"distance\n{claims}".encode())
    found, _, errors = run("check", "boards.txt", "claims.csv", "--answer-column", "distance")
    assert found == status and words in errors


@pytest.mark.parametrize("name", ["1.10", "1e3", "-0", "2.50", "true", "12"])
def test_a_json_name_keeps_its_spelling(kernel, name):
    row = f'{{"name": {name}, "board": "{ONE}"}}'
    assert answers(f"{row}\n" * 300, template="{name}") == f"{name}\n" * 300
    with grammar_only():
        assert answers(f"[{row}]", template="{name}") == f"{name}\n"


def test_a_pack_with_no_levels():
    assert answers(json.dumps({"v": 1, "levels": []})) == ""


@pytest.mark.parametrize(("name", "is_packed"), [("x.csv", True), ("x.csv.xz", True), ("x.csv.gz", False)])
def test_a_file_keeps_its_compression_in_place(name, is_packed):
    pack, unpack = (gzip.compress, gzip.decompress) if is_packed else (bytes, bytes)
    Path(name).write_bytes(pack(f"board\n{ONE}\n".encode()))
    solve_file(name, name, set_fields={"par": "distance"})
    assert unpack(Path(name).read_bytes()) == f"board,par\n{ONE},1\n".encode()


def test_a_table_of_answers_says_that_it_drops_the_rules():
    table, flags = "board,goal\n001/011/111,111/111/111\n", ["--game", "lights-out", "--rule-column", "goal"]
    assert "--set keeps them" in run(*flags, "--format", "jsonl", stdin=table)[2]
    assert run(*flags, stdin=table)[2] == run(*flags, "--set", "distance", stdin=table)[2] == ""


def test_a_row_of_empty_fields_is_found_below_many_others():
    with pytest.raises(BoardError, match="1002: this row of empty fields"):
        answers(",,\n" * 1000 + "1,1\n,\n1,1\n", game=LIGHTS_OUT)


@pytest.mark.parametrize("boards", [[ONE], [ONE.split("/")], [list(map(list, ONE.split("/")))]])
def test_npy_strings_of_bytes(boards):
    np.save("t.npy", np.array(boards, "S"))
    assert distances(Path("t.npy")).tolist() == [1]


def test_an_unknown_npy_version():
    with open("t.npy", "wb") as file:
        np.lib.format.write_array(file, np.zeros((1, 4, 4), "u1"), version=(2, 0))
    Path("t.npy").write_bytes(Path("t.npy").read_bytes().replace(b"NUMPY\2", b"NUMPY\4"))
    with pytest.raises(LimitError, match=r"version 4\.0"):
        distances(Path("t.npy"))


@given(seeds, st.sampled_from([(4, 4), (3, 3), (2, 5), (2, 2)]), st.booleans(), st.booleans())
@settings(max_examples=5 * settings().max_examples)
def test_one_typo_spoils_one_board_at_any_spacing(seed, size, sized, names):
    rng = random.Random(seed)
    symbols, gap = rng.choice(["wb", "01"]), rng.choice(["", "", " ", ","])
    boards = [rows_of(rng.getrandbits(size[0] * size[1]), size, symbols) for _ in range(6)]
    spacings = [rng.choice(["rows", "rows", "rows", "double spaced", "slashes"]) for _ in boards]
    above = [rng.choice(["", "", "\n", "\n\n", "# next\n"]) + f"level {n}\n" * names for n in range(6)]
    game = Game(goal="off", size=size if sized or size[0] != size[1] else None)

    def read():
        written = [FORMS[form]([gap.join(row) for row in rows]) for form, rows in zip(spacings, boards, strict=True)]
        text = "".join(start + "\n".join(lines) + "\n" for start, lines in zip(above, written, strict=True))
        records, error = outcome(as_file(text), game=game, names=names, keep_going=True, count_line="no")
        return [board for board, *_ in records], error

    expected, error = read()
    assert error is None and None not in expected
    n, row, col = rng.randrange(1, 6), rng.randrange(size[0]), rng.randrange(size[1])
    boards[n][row] = boards[n][row][:col] + rng.choice("q?7") + boards[n][row][col + 1 :]
    expected[n] = None
    assert read() == (expected, None)


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("bbww/bwww/xyzw/qrww", "bbww/bwww/wwww/wwww"),
        ("1100 1000 missing missing", "1100 1000 0000 0000"),
        ("1100/10nan0/0000/00nan0", f"# a comment\n{ONE}"),
        ("1,n/a,0,void\n1,0,0,0\n0,0,0,0\n0,0,0,0", "1,1,0,0\n1,0,0,0\n0,0,0,0\n0,0,0,0"),
        (",".join(["1.0", "void", *["0.0"] * 13]), ",".join("1100100000000000")),
        ("nan 1100 NA 0000", "1100 1000 0000 0000"),
        ("1100 NA NA NA", "1100 1000 0000 0000"),
        ("1100/null/null/null", ONE),
        ("1100 1000 nan nan", "1100100000000000"),
        ("1100 1000 0000 missing", "1100100000000000"),
    ],
)
def test_a_line_like_the_board_below_it_is_a_damaged_board(first, second):
    assert answers(f"{first}\n{second}\n", keep_going=True) == "Invalid\n1\n"


@pytest.mark.parametrize("title", ["size 4 4 2", "seed 1 2 2 7", "Part 1/2/2", "Set 1 1 1", "W B W puzzle", "0,1,2,3"])
def test_a_title_with_some_cells_in_it(title):
    assert answers(f"{title}\nbbww\nbwww\nwwww\nwwww\n") == answers(f"{title}\n1\n{ONE}\n") == "1\n"
    assert answers(f"{title}\n# of moves,board\n1,{ONE}\n") == "1\n"


@pytest.mark.parametrize("title", ["World 1 Stage 1", "Part 1 of 1", "Pack 1, level 1", "Level 1", "Act 1 - 1"])
@pytest.mark.parametrize("board", ["1 1 0 0\n1 0 0 0\n0 0 0 0\n0 0 0 0", "1100 1000 0000 0000", "1 1\n1 0"])
def test_words_that_each_label_a_number_are_a_title(title, board):
    game = FLIP if len(board) > 9 else Game(goal="off", size=2)
    assert answers(f"{title}\n{board}\n", game=game) == "1\n"


def test_a_spare_row_above_the_count_of_a_joined_file():
    text = "2\nbww\nwww\nbww\n\nwww\nwww\nwbb\nwbw\n1\nbbb\nbbb\nbbb\n"
    assert answers(text, game=LIGHTS_OUT, keep_going=True) == "4\nInvalid\n5\n"


def test_a_header_that_numbers_the_columns_is_a_title():
    assert answers("0,1,2,3\n1,1,0,0\n1,0,0,0\n0,0,0,0\n0,0,0,0\n") == "1\n"


@pytest.mark.parametrize("board", [ONE, "1100100000000000", '"[#.] (0,1)"'])
@pytest.mark.parametrize("game", [FLIP, LIGHTS_OUT])
def test_a_header_never_holds_a_board(board, game):
    with pytest.raises(BoardError, match=":1: this header holds a board"):
        answers(f"Board,{board}\n", game=game)
    later = f"name,board\nA,{ONE}\nname,board,{board.replace('1', 'b').replace('0', 'w')}\n"
    assert "[" in board or answers(later, game=game, keep_going=True) == "1\nInvalid\n"
    assert answers(f"board,1000\n{ONE},1\n", game=game) == "1\n"


def test_only_a_header_that_differs_gets_a_note():
    status, out, err = run(stdin=f"name,board\nA,{ONE}\nName,Board\nB,board,see,above\nC,{ONE}\n")
    assert (status, out) == (0, "1\n1\n")
    assert err == "note: <stdin>:4: read as a new header, with the fields 'B', 'board', 'see', 'above'\n"


def test_a_lone_size_over_the_only_board():
    for board in "110\n100\n000\n", "1 1 0\n1 0 0\n0 0 0\n":
        note = "note: <stdin>:1: read 3 as the size of the only board\n"
        assert run("--game", "lights-out", stdin=f"3\n{board}") == (0, "1\n", note)
    for text, options in [
        (f"4\n{FOUR}", {}),
        (f"3\n{FOUR}", {"game": LIGHTS_OUT}),
        (f"4\n{PAIR}", {"game": LIGHTS_OUT}),
        (f"4\n{FOUR}", {"game": LIGHTS_OUT, "count_line": "yes"}),
    ]:
        with pytest.raises(BoardError, match="this count line promises"):
            answers(text, **options)


@pytest.mark.parametrize(
    ("text", "game", "words"),
    [
        ("3x2\n110\n100\n", LIGHTS_OUT, "ROWS COLS"),
        ("2 x 13\n" + "1101101101101\n" * 2, LIGHTS_OUT, "ROWS COLS"),
        (f"{FOUR}4x4\n{FOUR}", FLIP, "ROWS COLS"),
        ("id,board\n1,6585\n", FLIP, "packed integer"),
        ('{"board": "19"}\n', LIGHTS_OUT, "packed integer"),
        ("board\n120100000\n", LIGHTS_OUT, "--states"),
        ("board\n120012\n", LIGHTS_OUT, "character 2 of the board.*packed integer"),
        (f'const LEVELS = [\n{{"board": "{ONE}"}},\n];\n', FLIP, "source code"),
        (f'levels = [\n  {{\n    "board": "{ONE}"\n  }}\n]\n', FLIP, "source code"),
    ],
)
def test_messages_name_the_cause(text, game, words):
    with pytest.raises(BoardError, match=words):
        answers(text, game=game)
