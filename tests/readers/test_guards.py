"""Fixed cases for each condition that ends a block or stops the tokenizer.

A case has forty good but irregular records, so that the bulk reader is running, and then an odd one. The bulk reader
must leave that to the parser. Random files rarely put an odd record so far down.
"""

import json
from contextlib import nullcontext
from typing import NamedTuple

import pytest
from helpers import counting_the_parser, everything, grammar_only, middle_tier_only
from oracles import rows_of

from flipfast import FLIP, LIGHTS_OUT, Game

GOOD = 40
A, B = "1100/0110/0011/1001", "0001/0010/0100/1000"
ROWS = "bwwb\nbbwb\nbwwb\nbwww\n"


class Case(NamedTuple):
    """`good` writes record number n from its rows. `shows` is a part of what the parser makes of the odd record."""

    head: str
    good: object
    odd: str
    shows: str
    game: Game = FLIP
    size: tuple = (4, 4)
    symbols: str = "01"
    flags: dict = {}  # noqa: RUF012
    foot: str = ""
    count: int = GOOD
    is_bulk: bool = True  # If not, the guard keeps the whole file from the bulk reader.

    def records(self, count, step=1):
        """With a step of 6, the records are all spaced alike, as the scanner needs."""
        cells = self.size[0] * self.size[1]
        boards = [(n * 2654435761 + 6) % 2**cells for n in range(count)]
        return "".join(self.good(n * step, rows_of(bits, self.size, self.symbols)) for n, bits in enumerate(boards))


def sized(*size, states=2):
    return {"game": Game(goal="off", size=size, states=states), "size": size}


def csv(odd, shows, head="id,board,note\n", **more):
    return Case(head, lambda n, rows: f"id{n},{'/'.join(rows)}{',x' * (n % 2)}\n", odd, shows, **more)


def one_column(odd, shows):
    return Case("board\n", lambda n, rows: '"' * (n % 2) + "/".join(rows) + '"' * (n % 2) + "\n", odd, shows)


def with_long_notes(odd, shows):
    return Case("id,note,board\n", lambda n, rows: f'{n},"a\nb{n}",{"/".join(rows)}\n', odd, shows)


CSV = {
    "ditto marks": with_long_notes(f'41,",{A}\n42,",{B}\n', "ditto marks"),
    "ditto marks after the board": csv(f'41,{A},"\n42,{B},"\n', "ditto marks"),
    **{
        f"U+{ord(character):04X} in a name": Case(
            "board,name\n", lambda n, rows: f"{'/'.join(rows)}{',x' * (n % 2)}\n", f"{A},a{character}{B}\n", B
        )
        for character in "\v\f\x1c\x1d\x1e\x85\u2028\u2029"
    },
    "a field too many": csv(f"41,{A},x,{B}\n", "has 4 fields"),
    "no field for the board": csv("41\n", "has 1 field"),
    "a field lost on the left": csv(f"{A},{B}\n", "has 2 fields"),
    "an empty board": csv("41,,x\n", "field is empty"),
    "a stray quote": csv(f'41,{A},"a"b\n', "not valid CSV"),
    "a comment that ends like a board": csv("# version,10\n", "43, '', '')", **sized(1, 2)),
    "another header": csv(f"note,board,name\nx,{A},Dusk\n", "read as a new header"),
    "a header in another case": csv(f"Note,Board,Name\nx,{A},Dusk\n", "read as a new header"),
    "a blank line in one column": one_column("\n", "blank lines are skipped"),
    "an empty field in one column": one_column('""\n', "field is empty"),
    "a board with holes": csv("41,1_00/0110/0011/1001\n", "1_00"),
    "a board in other symbols": csv("41,bwwb/bbwb/bwwb/bwww\n", "found 'b'"),
    "a machine": csv("41,[.##.] (3) (1)\n", "('0110/'), True", **sized(1, 4)),
    "a hole after the first cell that is off": csv(
        "41,.***/****/****/****\n42,*_**/****/****/****\n", "1_11", symbols="**", is_bulk=False
    ),
    "a field with another rule": csv(f"41,{A},,true\n", "'wrap' is 'true'", head="id,board,note,wrap\n"),
    "a rule of its own": csv(
        f"41,{A},,nowhere\n",
        "in this row's rules",
        head="id,board,note,goal\n",
        flags={"rule_columns": {"goal": "goal"}},
        is_bulk=False,
    ),
    "flat cells after a larger board": csv("41,101/010/101\n42,101010101\n", "first board is 4x4", game=LIGHTS_OUT),
    "16 flat cells among 2x8 boards": csv(f"41,{'10' * 8}\n", "first board is 2x8", game=LIGHTS_OUT, size=(2, 8)),
    "lines that may be flat boards": csv(
        '41,"110011001\n011001101"\n', "a row or a flat 3x3", game=LIGHTS_OUT, size=(2, 9)
    ),
    "a blank line between rows": csv('41,"1100\n0110\n\n0011\n1001"\n', "may end a board", game=LIGHTS_OUT),
}


def an_object(n, board):
    return json.dumps({"board": board, "par": n} | ({"name": f"L{n}"} if n % 3 else {}))


def lines(odd, shows, **more):
    return Case("", lambda n, rows: an_object(n, "/".join(rows)) + "\n", odd + "\n", shows, **more)


def packed_lines(odd, shows, head="", **more):
    """Blocks take packed boards only after the first hundred."""
    return Case(head, lambda n, rows: an_object(n, int("".join(rows), 2)) + "\n", odd + "\n", shows, count=140, **more)


def array(odd, shows, **more):
    return Case("[", lambda n, rows: json.dumps(rows) + ", ", odd + ", ", shows, foot='"0/0"]', **more)


def board_and(members):
    return f'{{"board": "{A}", {members}}}'


JSON = {
    "a value nested 40 deep": lines(board_and(f'"par": {"[" * 40}{"]" * 40}'), "nested more than 32"),
    "the name -0": lines(board_and('"par": 1, "name": -0'), "'-0'"),
    "the name 1.10": lines(board_and('"par": 1, "name": 1.10'), "'1.10'"),
    "a name that is an object": lines(board_and('"par": 1, "name": {"en": "Dusk"}'), "{'en': 'Dusk'}"),
    "a list of names": lines('{"board": ["10", "01"], "par": 1, "name": ["a", "b"]}', "list of names", **sized(2, 2)),
    "a repeated key": lines(board_and(f'"par": 1, "board": "{B}"'), "2 fields are named"),
    "a key in two cases": lines(board_and(f'"Board": "{B}"'), "2 fields are named"),
    "no board": lines('{"par": 1}', "no field is named"),
    "a key like a rule": lines(board_and('"par": 1, "goal": "on"'), "'goal' is 'on'"),
    "an object for a board": lines('{"board": {"1": "0", "0": "1"}, "par": 1}', "holds an object", **sized(2, 2)),
    "an object for an answer": lines(board_and('"par": {"a": 1}'), "{'a': 1}", flags={"answer_column": "par"}),
    "a key like a rule, after an error": lines('{"board": "", "par": 1}\n' + board_and('"goal": "on"'), "is empty"),
    "a list of pairs": lines(f'[["board", "{A}"], ["par", 1]]', "expected a JSON object"),
    "two pairs of symbols after numbers": Case(
        "",
        lambda n, rows: an_object(n, [list(map(int, row)) for row in rows]) + "\n",
        an_object(0, "xxxx/x-xx/xxxx/xxxx") + "\n" + an_object(0, "xxxx/x.xx/xxxx/xxxx") + "\n",
        "found '.'",
    ),
    "two objects on a line": lines(board_and('"par": 1') + ", 0, " + board_and('"par": 2'), "not valid JSON"),
    "an object on two lines": lines(board_and('"par": [1\n2]'), "not valid JSON"),
    "a number that may be a flat board": lines('{"board": 1011, "par": 1}', "read as a packed board"),
    "a number that is too large": packed_lines('{"board": 65536, "par": 1}', "0 to 2**16 - 1"),
    "a number after a board of another size": packed_lines(
        '{"board": "10/01", "par": 1}\n{"board": 5, "par": 1}',
        "1010/0000/0000/0000",
        head=an_object(0, A) + "\n",
        game=LIGHTS_OUT,
    ),
    "a bare 19 after packed boards": Case(
        f'["{A}", ',
        lambda n, rows: (an_object(n, n + 2) if n < 110 else json.dumps("/".join(rows))) + ", ",
        "19, ",
        "found 19",
        foot='"0/0"]',
        count=150,
    ),
    "an object among bare boards": array('{"1": "0", "0": "1"}', "no field is named", **sized(2, 2)),
}


def text(odd, shows, above=lambda n: "", write=lambda rows: rows, symbols="wb", head="", **more):
    """The blank lines and the spaces differ from board to board."""

    def good(n, rows):
        return "\n" * (n % 3) + above(n) + "".join(f"{line}{' ' * (n % 2)}\n" for line in write(rows))

    return Case(head, good, odd, shows, symbols=symbols, **more)


def named(odd, shows, symbols="wb"):
    flags = {"names": True, "symbols": symbols}
    return text(odd, shows, above=lambda n: f"level {n}\n", symbols=symbols, flags=flags)


def counted(odd, shows, **more):
    return text(odd, shows, head=f"{GOOD}\n", **more)


FLAT_LIST = f"[{', '.join('bw' * 8)}]\n"
NO_COUNT = {"count_line": "no"}
TEXT = {
    "a flat board under lone sizes": text("4\nbwwbbbwbbwwbbwww\n", "found '4'", above=lambda n: "4\n", flags=NO_COUNT),
    "a size in place of a name": text(
        f"4 4\n4\n{ROWS}", "'4'", above=lambda n: f"L{n}\n4\n", flags={"names": True, **NO_COUNT}
    ),
    "a lost row": text("\nbwwb\nbbwb\nbwwb\n\n" + ROWS + "bwww\n", "a blank line comes"),
    "a short row": text("bwwb\nbbw\nbwwb\nbwww\n", "found 3"),
    "a short row and a space": text("bwwb\nbbw \nbwwb\nbwww\n", "found 3"),
    "a long row": text("bwwb\nbbwbw\nbwwb\nbwww\n", "found 5"),
    "a whole board for a row": text("bwwb\nbwwbbbwbbwwbbwww\nbwwb\nbwww\n", "another board starts"),
    "an empty field": text("b,w,,w,b\nbbwb\nbwwb\nbwww\n", "empty field"),
    "uneven groups": text("bwwb bbw bbwwb bwww\n", "row 2 has 3 cells"),
    "groups of another shape": text("bwwbbbwb bwwbbwww\n", "found 2x8"),
    "slashes and spaces": text("bwwb/bbwb bwwb/bwww\n", "in some places"),
    "a row with slashes": text("b/w/w/b\nbbwb\nbwwb\nbwww\n", "found 4x1"),
    "a hash with no space": text("#next\n", "found '#'"),
    "another size": text("2 2\nbw\nwb\n", "found 2x2", above=lambda n: "4 4\n"),
    "flat cells with no size": text("bwwbbbwbbwwbbwww\n", "a row or a flat 4x4", game=LIGHTS_OUT),
    "groups with no size": text("bww bbw\n", "one row or a board", game=LIGHTS_OUT, size=(3, 3)),
    "a row drawn with hashes": text("# o # o\n" + "o o o o\n" * 4, "a comment or a row", symbols=".o"),
    "such a row above a blank line": text(
        "\n" + ".o..\n" * 4 + "# o # o\n\n" + "o o o o\n" * 4, "a comment or a row", symbols=".o"
    ),
    "a hash that is a cell": text("# . # . .\n", "found 5", symbols=".#", flags={"symbols": ".#"}),
    "a game ID in the symbols": text(
        "1x1:11111\n", "its own rules", symbols="1x", flags={"symbols": "1x:"}, is_bulk=False, **sized(1, 9, states=3)
    ),
    "a size line like a row": text("0 1\n1 0\n2 2\n01\n10\n", "'01/10'", symbols="01", **sized(2, 2, states=3)),
    "a row like a size line": text(
        "2 2\n[0, 1]\n[1, 1]\n[1, 0]\n",
        "'22/01'",
        head="2 2\n01\n10\n",
        write=lambda rows: [str(list(map(int, row))) for row in rows],
        symbols="01",
        **sized(2, 2, states=3),
    ),
    "flat lists under lone sizes": text(
        f"{FLAT_LIST}4\n{FLAT_LIST}", "found '4'", above=lambda n: "4\n", flags=NO_COUNT
    ),
    "small boards as long as a row": text("[[b, w], [w, b]]\n" * 9, "'10/01'", game=LIGHTS_OUT),
    "rows of decimals": text("[1.0, 0.0]\n[0.0, 1.0]\n" * 3, "'10/01'", symbols="01", **sized(2, 2)),
    "a lone size and a cell where a count is due": counted(
        "1\n4\n" + "0000\n" * 4,
        "'4/'",
        above=lambda n: "4\n",
        symbols="01",
        game=Game(goal="off", states=5),
    ),
    "a count that comes too early": text(f"3\n{ROWS}", "comes too early", head="100\n"),
    "a count with a leading zero": counted(f"04\n{ROWS}", "found '0'"),
    "a row where a count is due": counted("1001\n1101\n1001\n1000\n", "but the file has", symbols="01"),
    "a lone size where a count is due": counted(f"4\n{ROWS}", "but the file has", above=lambda n: "4\n"),
    "a fence for a name": named(f"```\n{ROWS}", "expected a name"),
    "a fence of tildes for a name": named(f"~~~\n{ROWS}", "expected a name"),
    "a list for a name": named("[a,\n bwwb\n bbwb\n bwwb\n bwww\n", "found 'l'"),
    "a comment for a name": named(f"# next\n{ROWS}", "expected a name"),
    "a comment for a name, if a hash is a cell": named("# next\n" + "#..#\n" * 4, "expected a name", symbols=".#"),
    "an indented comment for a name": named(f",# next\n{ROWS}", "expected a name"),
    "a row for a name": named(f"bbbb\n{ROWS}", "expected a name"),
    "padding for a name": named(f"\xa0\n{ROWS}", "expected a name"),
    "a name with empty fields": named(f"Dusk,,\n{ROWS}", "'Dusk'"),
    "a name that is not UTF-8": named(f"Caf\udce9\n{ROWS}", "Caf\\udce9"),
}


@pytest.mark.parametrize("case", [pytest.param(case, id=name) for name, case in (CSV | JSON | TEXT).items()])
def test_the_odd_record_is_left_to_the_parser(kernel, case):
    for step, tiers in (6, nullcontext), (1, middle_tier_only):
        good = case.head + case.records(case.count, step)
        data = (good + case.odd + case.records(3, step) + case.foot).encode(errors="surrogateescape")
        for keep_going in True, False:
            with grammar_only():
                expected = everything(data, case.game, keep_going=keep_going, **case.flags)
            with tiers():
                assert everything(data, case.game, keep_going=keep_going, **case.flags) == expected
    assert case.shows in repr(expected).replace("\\'", "'")

    # The case proves something only if the good records were read in bulk.
    with middle_tier_only(), counting_the_parser() as parser:
        everything(good + case.foot, case.game, **case.flags)
    assert (parser.call_count < case.count - 15) == case.is_bulk
