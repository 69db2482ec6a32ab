"""The text grammar, rule by rule."""

import random

import pytest
from helpers import answers, as_file, chunks_of, outcome
from hypothesis import given, settings
from hypothesis import strategies as st
from oracles import ANSWERS, FOUR, NONE, PAIR, rows_of
from strategies import FORMS, seeds

from flipfast import FLIP, LIGHTS_OUT, Board, BoardError, Game, read_boards

DIGITS = PAIR.translate(str.maketrans("wb", "01"))
LO = {"game": LIGHTS_OUT}
ONE_LINE = FOUR.strip().replace("\n", "/")
SAME = {
    "no last newline": PAIR.strip(),
    "CR CR LF": PAIR.replace("\n", "\r\r\n"),
    "BOMs": f"\ufeff{FOUR}\ufeff{NONE}",
    "UTF-16 LE": PAIR.encode("utf-16"),
    "UTF-16 BE": ("\ufeff" + PAIR).encode("utf-16-be"),
    "count": f"2\n\n{FOUR}\n{NONE}",
    "count in a sheet": f"2,,,\n{PAIR},,,\n",
    "count under titles": f"Practice set\n# first\nRound two\n\n2\n4 4\n{PAIR}",
    "title not in UTF-8": "Übungsblatt\n# café\n".encode("cp1252") + PAIR.encode(),
    "title in a wide sheet": f"My level pack{',' * 80}\n{PAIR}",
    "title with a rule": f"---------------- Practice set ----------------\n{PAIR}",
    "comment inside a board": PAIR.replace("bbwb\n", "bbwb\n# hm\n#\n"),
    "blank lines between groups": f"bwwb\nbbwb\n\nbwwb\nbwww\n\n{NONE}",
    "no-break spaces": PAIR.replace("\n", "\xa0\n"),
    "DOS end of file": PAIR + "\x1a",
    "rows as lists": "".join(f"{list(map(int, row))}\n" for row in DIGITS.split()),
    "as NumPy prints": "[[1 0 0 1] [1 1 0 1] [1 0 0 1] [1 0 0 0]]\n" + DIGITS[20:],
    "flat, separated": ",".join(DIGITS[:20].replace("\n", "")) + "\n" + DIGITS[20:],
}


@pytest.mark.parametrize("chunk", [1, 1 << 20])
@pytest.mark.parametrize("form", SAME)
def test_forms_give_the_clean_answers(form, chunk):
    with chunks_of(chunk):
        assert answers(SAME[form]) == ANSWERS


@pytest.mark.parametrize(
    ("text", "options", "boards"),
    [
        ("", {}, []),
        ("\n \n", {}, []),
        ("0\n", {}, []),
        ("2 3\n0 1 0\n1 1 1\n3 2\n10\n01\n11\n", LO, ["010/111", "10/01/11"]),
        ("2 3\n010111\n010 111\n", LO, ["010/111", "010/111"]),
        ("1 1\n1 0\n", LO, ["11/10"]),
        ("1 1\n1\n", LO, ["1/"]),
        ("2 2\n11\n11\n10 10\n" + "1111111111\n" * 10, LO, ["11/11", "1111111111/" * 10]),
        ("10/01\n111/000/111\n[[1, 0, 1]]\n", LO, ["10/01", "111/000/111", "101/"]),
        ("10\n01\n", LO, ["10/01"]),
        ("101\n\n010\n\n101\n", LO, ["101/010/101"]),
        ("1\n101\n010\n101\n", LO, ["101/010/101"]),
        ("1" * 20 + "\n" + ("0" * 20 + "\n") * 19, LO, ["1" * 20 + ("/" + "0" * 20) * 19]),
        ("# . #\n# a note\n. # .\n# # #\n", {**LO, "symbols": ".#"}, ["101/010/111"]),
        ("⬜⬛\n⬛⬛\n", {**LO, "symbols": "⬜⬛"}, ["01/11"]),
        ("aA\nAA\n" * 20, {**LO, "symbols": "aA"}, ["01/11"] * 20),
        ("bw\nww\n", {**LO, "symbols": "bw"}, ["01/11"]),
        ("..\n..\n.*\n**\n", LO, ["00/00", "01/11"]),
    ],
)
def test_sizes_and_symbols(text, options, boards):
    assert [record.board for record in read_boards(as_file(text), **options)] == list(map(Board, boards))


def test_a_count_that_could_be_a_row():
    assert answers("1000\n" + DIGITS * 500) == ANSWERS * 500
    assert answers("1000\n1100\n1000\n0000\n" + DIGITS) == "1\n" + ANSWERS
    assert answers("1000\n" + PAIR * 500) == ANSWERS * 500
    padded = "1000\n" + (DIGITS + "# " + "-" * 3000 + "\n") * 500  # past the look-ahead
    assert "--count-line" in outcome(as_file(padded))[1][3]
    assert answers(padded, count_line="yes") == ANSWERS * 500
    records, error = outcome(as_file("1000\n" + DIGITS * 499 + DIGITS.replace("0000", "0q00")))
    assert len(records) == 999 and records[0][0] == Board(FOUR) and error[1:3] == (3999, 2)


@pytest.mark.parametrize(
    ("text", "names"),
    [
        (f"first one\n{FOUR}\n Zoë \n{NONE}end\n", ["first one", "Zoë"]),
        (f"My pack\n\n2\nA\n{FOUR}end\n{NONE}", ["A", "end"]),
        (f"1\n{FOUR}2\n{NONE}", ["1", "2"]),
        (f"2\n1\n{DIGITS[:20]}10\n{DIGITS[20:]}", ["1", "10"]),
        (f"4 4\nlevel\n{FOUR}next\n4 4\n{NONE}", ["level", "next"]),
        (f"board\n{ONE_LINE}\n4 4\n{NONE}", ["board", "4 4"]),
    ],
)
@pytest.mark.parametrize("game", [FLIP, Game(goal="either")], ids=["sized", "unsized"])
def test_names(text, names, game):
    found = [(record.name, record.board) for record in read_boards(as_file(text), game=game, names=True)]
    assert found == list(zip(names, [Board(FOUR), Board(NONE)], strict=True))


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        (FOUR + "bwbw\nwwxw\n", {}, ":6:3: expected 'b' or 'w', found 'x'"),
        ("xwwb\n" + FOUR[5:], {}, ":1:1: expected 'b' or 'w', found 'x'"),
        (FOUR + DIGITS, {}, ":5:1: expected 'b' or 'w', found '1'"),
        ("#..#\n" * 4, {}, ":1:1: .*--symbols"),
        (FOUR + "bwbw\nwww\n", {}, ":6: expected a row of 4 cells, found 3"),
        (FOUR + "bwbw\n", {}, ":5: the file ends after 1 row .*shifted"),
        (f"{FOUR}\n{NONE[5:]}\n{FOUR}", {}, ":8: a blank line comes after 3 rows"),
        ("37\n" + PAIR, {}, ":1: .*37 boards, but the file has 2"),
        ("1\n" + PAIR, {}, ":1: .*1 board, but the file has 2"),
        ("2\n" + PAIR, {"count_line": "no"}, ":1:1: "),
        (PAIR, {"count_line": "yes"}, ":1: expected the number of boards"),
        ("11111\n" * 5, {}, "--game lights-out"),
        ("5 5\n" + "11111\n" * 5, {}, ":1: expected a 4x4 board, found 5x5.*--game lights-out"),
        ("2 3\n", LO, ":1: no 2x3 board follows"),
        ("2 3\n1010\n1010\n", LO, ":2: expected a row of 3 cells, found 4"),
        ("01010/11011/11011\n", LO, ":1: .*not square.*--size"),
        ("110100000\n" * 9, LO, ":1: 9 cells could be a row or a flat 3x3 board.*--size"),
        ('["110100000", "110100000"]\n', LO, ":1: 9 cells could be"),
        ("101\n010\n101\n" + "110100000\n" * 9, LO, ":4: 9 cells could be"),
        ("101\n010\n\n101\n010\n", LO, ":4: a blank line stands inside the first board.*--size"),
        ("10\n01\n101\n010\n101\n", LO, ":3: .*the first board is 2x2"),
        ("101 010 101\n", LO, "--size"),
        ("1,,0,1,1\n", {}, ":1: found an empty field"),
        ("bw wb\n" * 4, {}, ":1: "),
        ("bwwb/bbw/bwwb/bwww\n", {}, ":1: row 2 has 3 cells, but row 1 has 4"),
        ("[11[]\n", LO, ":1: expected a list of rows"),
        ("[[1, 0], [0, 1]\n", LO, ":1: expected a list of rows"),
        (f"L2: {ONE_LINE}\n{NONE}", {}, ":1:1: "),
        (f"Level 7,{DIGITS[:20].replace(chr(10), ',')}\n{DIGITS}", {}, ":1:"),
        (f"{FOUR}Second round\n{NONE}", {}, ":5:1: "),
        ("1O0/1l0/000\n111/111/111\n", LO, ":1:2: "),
        (f"Alpha\n{ONE_LINE[:-2]}xy\nBeta\n{ONE_LINE}\n", {"names": True}, ":2:18: "),
        (f"{ONE_LINE}\nbbww\n{ONE_LINE}\n", {}, ":2: another board starts after 1 row"),
        (f"Level 1\n{FOUR}Level 2\n{NONE}", {}, ":6:1: .*--names"),
        ("Nothing to see here\n", {}, ":1: found text, but no board"),
        (f"one\n{FOUR}{NONE}", {"names": True}, ":6: expected a name"),
        (f"one\n{FOUR}two\n", {"names": True}, ":6: no board follows this name"),
        (b"caf\xe9\n" + FOUR.encode(), {"names": True, "format": "csv"}, ":2: the name .* not valid UTF-8"),
        (PAIR.encode("utf-16-le"), {}, ":1:2: .*UTF-16"),
        (PAIR.encode("utf-16")[:-1], {}, "middle of a UTF-16 character"),
        (PAIR.encode("utf-32"), {}, "UTF-32"),
        (b"PK\3\4....", {}, "workbook"),
        (FOUR + "bw\x1b[2J\n", {}, r":5:3: .*'\\x1b'"),
    ],
)
def test_errors_name_the_place_and_the_cause(text, options, message):
    with pytest.raises(BoardError, match=message):
        answers(text, **options)


@pytest.mark.parametrize(
    ("damaged", "options"),
    [
        ("bwqw\nwwww\nbbwb\nbwwb\n", {}),
        ("bwbw\nwww\nbbwb\nbwqb\n", {}),
        ("bwb\nwwww\nbbwb\nbwwb\n", {}),
        ("N/A\n", {}),
        ("bwbw/wwww/bbqb/bwwb\n", {}),
        (NONE[5:], {"gap": "\n"}),
        (NONE + "bwwb\n", {"gap": "\n"}),
        ("bwqw\nwwww\nbbwb\nbwwb\n", {"names": True}),
        (NONE[5:], {"names": True}),
        ("\n", {"names": True, "after a board": True}),
        (NONE + "bwwb\n", {"names": True}),
    ],
)
@pytest.mark.parametrize("before", [0, 1, 30])
def test_keep_going_answers_invalid_in_its_place(damaged, options, before):
    before += "after a board" in options  # above the first board, a name without one is a title
    name, gap = "some name\n" * ("names" in options), options.get("gap", "")
    text = gap.join(name + board for board in [*[FOUR] * before, damaged, FOUR, NONE])
    assert answers(text, keep_going=True, names=bool(name)) == "4\n" * before + "Invalid\n" + ANSWERS


def damage(lines, rng):
    """Damage in one place, of a kind that leaves no other valid file, save a cut at the end of a board."""
    at = rng.choice([at for at, line in enumerate(lines) if line and not line.startswith("#")])
    line, kind = lines[at], rng.choice(["character", "short", "lost", "doubled", "cut"])
    cell = rng.choice([i for i, c in enumerate(line) if c.isalnum()])
    if kind == "cut":
        return [*lines[:at], line[: cell + 1]], kind
    changed = {
        "character": [line[:cell] + rng.choice("qO2?é-x") + line[cell + 1 :]],
        "short": [line[:cell] + line[cell + 1 :]],
        "lost": [],
        "doubled": [line, line],
    }
    return [*lines[:at], *changed[kind], *lines[at + 1 :]], kind


@settings(max_examples=20 * settings().max_examples)
@given(seeds, st.sampled_from(list(FORMS)), st.sampled_from([3, 4, 5]), st.tuples(*[st.booleans()] * 3))
def test_damage_never_passes_for_other_boards(seed, form, side, flags):
    rng, (counted, sized, names) = random.Random(seed), flags
    pair, boards = rng.choice(["wb", "01"]), [rng.getrandbits(side * side) for _ in range(rng.randint(2, 30))]
    records = [[f"Level {n}"] * names + FORMS[form](rows_of(bits, (side, side), pair)) for n, bits in enumerate(boards)]
    lines, kind = damage([str(len(boards))] * counted + [line for record in records for line in record], rng)
    game = Game(goal="off", size=side if sized or form in ("flat", "one line") else None)
    found, error = outcome(as_file("\n".join(lines)), game=game, names=names)
    if error is None:
        read = [(board.size, board.bits) for board, *_ in found]
        true = [((side, side), bits) for bits in boards]
        # Without a count, a file can lose its end, or lose or double a line that is a whole board.
        others = [true[:n] for n in range(len(true))] if kind == "cut" else []
        if len(records[0]) == 1:
            others += [true[:n] + true[n + step :] for n in range(len(true) + 1) for step in (-1, 1)]
        elif names and len(records[0]) == 2:
            others.append(true[1:])  # the first name is left as a title, which the command notes
        left = [line for line in lines if not line.startswith("#")]
        is_tiny = kind == "cut" and len(left) == 1 and len(left[0].strip()) < 4  # all that is left is a cell or a 0
        assert read == true or (read in others and not counted) or is_tiny, lines


@pytest.mark.parametrize("space", ["\x1d", "\u2003", "\t\u3000"])
def test_a_line_of_unusual_spaces_is_an_error_with_a_place(space):
    """Such a line is not blank, and yet it has no first word."""
    found, error = outcome(as_file(f"First level\n1\n{space}\n"), names=True, **LO)
    assert (found, error[:2]) == ([], (BoardError, 3))


@pytest.mark.parametrize("side", [3, 4])
def test_boards_of_several_sizes_are_told_of_size_lines(side):
    text = "Small\n{}11\n10\n\nLarge\n{}" + ("0" * side + "\n") * side
    with pytest.raises(BoardError, match=r"the first board is 2x2: .*size line"):
        answers(text.format("", ""), names=True, game=LIGHTS_OUT)
    assert answers(text.format("2 2\n", f"{side} {side}\n"), names=True, game=LIGHTS_OUT) == "1\n0\n"
