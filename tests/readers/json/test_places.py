"""A JSON document's boards are found by where they are, and not by a key's name."""

import json
import random
import re
from contextlib import nullcontext
from pathlib import Path
from unittest import mock

import pytest
from helpers import answers, as_file, chunks_of, counting_the_parser, everything, grammar_only, outcome
from hypothesis import given
from oracles import flip_answers, rows_of
from strategies import seeds

from flipfast import FLIP, LIGHTS_OUT, BoardError, FlipfastError, Game, read_boards, solve_file
from flipfast.cli import main
from flipfast.errors import OptionError
from flipfast.readers.json.text import JsonText

ZERO, ONE, TWO = "0000/0000/0000/0000", "1100/1000/0000/0000", "1100/1000/0001/0011"
LEVELS = [{"board": ONE}, {"board": TWO}]
INDENTS = pytest.mark.parametrize("indent", [None, 1])

SPELLINGS = [
    lambda bits: "/".join(rows_of(bits, (4, 4))),
    lambda bits: "".join(rows_of(bits, (4, 4), "wb")),
    lambda bits: rows_of(bits, (4, 4)),
    lambda bits: [list(map(int, row)) for row in rows_of(bits, (4, 4))],
    lambda bits: bits,
]
KEYS = ["data", "Levels", "worlds", "v1.2", "é", "a b", "rows", "keyboard", "0"]
WORDS = ["wood", "", "]}", '{"board": 5}', "Ünï", "#000000", "board", "\\", None, True]


def noise(rng, depth=3):
    """Any value with no board in it. It may well have the board's key."""
    kind = rng.randrange(5) if depth else 0
    if kind < 2:
        return rng.choice([*WORDS, 7, 1.5, [], {}, [4, 4], [[3, 5], [2, 2]]])
    if kind == 2:
        return [noise(rng, depth - 1) for _ in range(rng.randrange(4))]
    fields = {rng.choice(["ui", "tags", "theme"]): noise(rng, depth - 1) for _ in range(rng.randrange(3))}
    return fields | ({"board": rng.choice([*WORDS, {"padding": 4}])} if kind == 3 else {})


def hide(rng, keys, make_records):
    """Put records at the end of a path of keys, with arrays and noise on the way."""
    if not keys:
        return make_records()

    def holder():
        fields = [(f"n{n}", noise(rng)) for n in range(rng.randrange(3))]
        fields.insert(rng.randint(0, len(fields)), (keys[0], hide(rng, keys[1:], make_records)))
        return dict(fields)

    return rng.choice([holder, holder, lambda: [holder() for _ in range(rng.randint(1, 3))], lambda: [[holder()]]])()


@given(seeds)
def test_hidden_boards_are_read_back_whole(seed):
    rng, hidden = random.Random(seed), []
    spell, keys = rng.choice(SPELLINGS), rng.choices(KEYS, k=rng.randrange(4))

    def record():
        hidden.append(rng.getrandbits(16))
        inside = rng.choice([{}, {}, {"solutions": [ZERO]}, {"steps": LEVELS}, {"x": noise(rng)}])
        return {"name": f"L{len(hidden)}", "Board": spell(hidden[-1]), "par": "PAR", **inside}

    pack = hide(rng, keys, lambda: [record() for _ in range(rng.choice([1, 3, 30, 0] if hidden else [1, 30]))])
    text = json.dumps(pack, indent=rng.choice([None, 0, 2]), ensure_ascii=rng.random() < 0.5)
    starts = [text.count("\n", 0, found.start()) + 1 for found in re.finditer(r'\{\s*"name": "L', text)]
    expected = [(bits, f"L{n}", line) for n, (bits, line) in enumerate(zip(hidden, starts, strict=True), 1)]
    column = rng.choice([None, "".join(f".{key}" for key in [*keys, "board"]).upper()])
    with rng.choice([nullcontext, grammar_only])():
        records = read_boards(as_file(text), column=column)
        assert [(record.board.bits, record.name, record.line) for record in records] == expected
    pars = iter(flip_answers(hidden).replace("Impossible", "null").split())
    assert answers(text, column=column, set_fields={"par": "distance"}) == re.sub('"PAR"', lambda _: next(pars), text)


@INDENTS
@pytest.mark.parametrize(
    "pack",
    [
        {"theme": {"board": "wood"}, "levels": LEVELS},
        {"board": "wood", "levels": LEVELS},
        {"themes": [{"board": "#101010"}, {"board": "marble"}], "boards": ["oak", "ash"], "levels": LEVELS},
        {"tags": ["easy"], "authors": [{"name": "board"}], "levels": LEVELS, "sizes": [[4, 4]]},
        {"worlds": [{"levels": LEVELS[:1]}, {"levels": None}, {"name": "soon"}, {"levels": LEVELS[1:]}]},
        {"worlds": [[], LEVELS[:1], LEVELS[1:]]},
        [[], LEVELS],
        {"boards": [[ONE], [], [TWO]]},
        {"tags": ["easy", "b/w"], "moves": [[[2, 2], [1, 1]], [[0, 1], [1, 1]]], "levels": LEVELS},
        [{"board": [f"{row}/" for row in board.split("/")]} for board in (ONE, TWO)],
        [{"puzzle": level} for level in LEVELS],
        {"seed": 1, "Boards": [ONE, TWO]},
        {"worlds": [{"id": 1, "boards": [ONE.split("/")]}, {"id": 2, "boards": [TWO.replace("/", "")]}]},
        {"data": {"levels": [ONE, TWO]}},
        [{"board": 19, "solutions": [ZERO]}, {"board": TWO, "steps": LEVELS}],
    ],
    ids=range(15),
)
def test_one_place_needs_no_flag(pack, indent):
    assert answers(json.dumps(pack, indent=indent)) == "1\n2\n"


@INDENTS
@pytest.mark.parametrize(
    ("pack", "found"),
    [
        (
            {"tutorial": {"board": ZERO}, "levels": LEVELS},
            {".tutorial.board": "0", ".levels.board": "12", ".*.board": "012"},
        ),
        ({"board": ZERO, "levels": LEVELS}, {".board": "0", ".levels.board": "12"}),
        ({"board": ZERO, "data": {"levels": LEVELS}}, {".board": "0", ".data.levels.board": "12"}),
        ({"board": ZERO, "levels": [{"start": {"board": ONE}}]}, {".board": "0", ".levels.start.board": "1"}),
        ({"board": ZERO, "boards": [ONE]}, {".board": "0", ".boards": "1"}),
        ({"board": 19, "solutions": [ZERO]}, {".board": "1", ".solutions": "0"}),
        ({"board": 19, "end": {"board": ZERO}}, {".board": "1", ".end.board": "0"}),
        (
            {"levels": LEVELS, "bonus": [[{"board": ZERO}]]},
            {".levels.board": "12", ".bonus.board": "0", ".*.board": "120"},
        ),
        ({"levels": LEVELS, "bonus": {"hard": [ZERO.split("/")]}}, {".levels.board": "12", ".bonus.hard": "0"}),
        (
            [{"levels": LEVELS}] * 1200 + [{"v1.2": [{"board": ZERO}]}],
            {".levels.board": "12" * 1200, ".v1.2.board": "0", ".*.board": "12" * 1200 + "0"},
        ),
        ({"state": 19, "solutions": [ONE]}, {".solutions": "1"}),
        ({"state": 19, "more": {"solutions": [ONE]}}, {".more.solutions": "1"}),
        ([{"board": None, "parent": {"board": ONE}}], {".parent.board": "1"}),
        ({"data": [[ONE, ZERO]]}, {".data": "10"}),
        ({"board": [ONE, TWO]}, {".board": "12"}),
    ],
    ids=range(15),
)
def test_a_doubt_names_each_path_and_each_path_works(pack, found, indent):
    text = json.dumps(pack, indent=indent)
    with pytest.raises(BoardError, match="--column") as caught:
        answers(text, keep_going=True)
    assert {*re.findall(r"'(\.[^']*)'", caught.value.cause)} == {*found}
    assert {path: answers(text, column=path).replace("\n", "") for path in found} == found


@pytest.mark.parametrize(
    "board",
    [
        *(
            "1100/1?00/0000/0000",
            "110/100/00",
            "##../#.../..../....",
            "#_#/___/#_#",
            "YYN/YNN/NNN",
            "12/20",
            "0123/3210",
        ),
        *(["120", "201", "012"], [[True, None], [False, True]], "[#.] (0,1)"),
    ],
)
def test_a_board_with_a_typo_or_of_another_game_is_not_skipped(board):
    for other in {"tutorial": {"board": board}}, {"more": [{"board": board}]}, {"board": board}:
        pack = {"levels": LEVELS, **other}
        with pytest.raises(BoardError, match="several places"):
            answers(json.dumps(pack))


@pytest.mark.parametrize(
    ("text", "options", "words"),
    [
        ('{"levels": [{"board": "TODO"}]}', {}, "found 'T'"),
        (
            '{"ui": {"board": "wood"}, "levels": [{"board": "TODO"}]}',
            {},
            "no valid board.*'.ui.board', '.levels.board'",
        ),
        (json.dumps({"levels": LEVELS}), {"column": ".stages.board"}, "nothing at the path '.stages.board'"),
        (json.dumps({"seed": 1, "boards": ["110100000"] * 2}), {"game": LIGHTS_OUT}, "--size"),
        (json.dumps({"levels": LEVELS, "boards": ["110100000"]}), {"game": LIGHTS_OUT}, "several places"),
        (json.dumps([{"levels": LEVELS}, {"levels": [{"grid": ONE}]}]), {}, "no field is named 'board'"),
        (json.dumps({"boards": [ONE], "bonus": ["110100000"]}), {"game": LIGHTS_OUT}, "several places"),
        (json.dumps({"solutions": [ONE]}), {"column": "puzzle"}, "no table with the field 'puzzle'"),
        (json.dumps([[ONE, ZERO]] * 2, indent=1), {}, "expected one row"),
        (json.dumps({"columns": ["name", "board"], "data": [["Dusk", ONE]]}), {}, 'orient="records"'),
        (json.dumps([{"levels": LEVELS}, {"levels": "TODO"}]), {}, "expected a JSON object"),
        (f'{{"levels": {json.dumps(LEVELS)},\n"bonus": {{board: "{ONE}"}}}}', {}, ":2:11: not valid JSON"),
        (f'[{{"levels": [{{"board": "{ONE}"}}\n}}}}]', {}, ":2:1: not valid JSON"),
        (f'{{"levels": [{{"board": "{ONE}"}},\n]}}', {}, ":2:1: not valid JSON"),
        (f'{{"levels":\n{json.dumps(LEVELS)}}}\n[]', {}, ":3:1: not valid JSON: Extra data"),
        (f"{json.dumps(LEVELS)}\n[]", {}, ":2:1: not valid JSON: Extra data"),
        (json.dumps([[[[0]] * 4] * 4] * 2, indent=1), {"game": LIGHTS_OUT}, "expected 0 or 1"),
    ],
    ids=range(17),
)
def test_errors(text, options, words):
    with pytest.raises(FlipfastError, match=words):
        answers(text, **options)


NINE = ["0" * 9] * 9


def test_rows_of_nine_cells_are_not_always_flat_boards():
    levels = [{"board": NINE}]
    assert answers(json.dumps({"goal": NINE, "levels": levels}), game=LIGHTS_OUT) == "0\n"
    assert answers(json.dumps({"logo": NINE, "levels": levels}), game=Game(goal="off", size=9)) == "0\n"


def test_a_list_of_one_row_is_the_board_of_a_record():
    text = json.dumps([{"board": ["1100"], "par": 0}])
    labelled = answers(text, game=Game(goal="off", size=(1, 4)), set_fields={"par": "distance"})
    assert labelled == text.replace("0}", "1}")


def test_text_after_the_only_object_is_refused():
    for first in LEVELS[0], {"levels": LEVELS}:
        with pytest.raises(BoardError, match="Extra data"):
            answers(json.dumps(first) + json.dumps(LEVELS[1]))


def test_bare_boards_have_no_fields():
    with pytest.raises(OptionError, match="array of boards, but no table"):
        answers(json.dumps({"seed": 1, "boards": [ONE]}), set_fields={"par": "distance"})


@pytest.mark.parametrize("damaged", [{"board": None, "solutions": [ZERO]}, {"board": "TODO", "steps": LEVELS}, {}])
def test_a_damaged_record_keeps_its_place(damaged):
    for pack in [damaged, *LEVELS], {"worlds": [{"levels": [damaged]}, {"levels": LEVELS}]}:
        assert answers(json.dumps(pack), keep_going=True) == "Invalid\n1\n2\n"


@pytest.mark.parametrize("keys", [["data"], ["v1.2"], ["out", "data"]], ids=".".join)
@pytest.mark.parametrize("value", [None, {}, [], "timed out"], ids=repr)
@pytest.mark.parametrize("has_a_path", [False, True])
def test_a_row_that_wraps_no_record_keeps_its_place(keys, value, has_a_path):
    def wrapped(value, keys):
        return {keys[0]: wrapped(value, keys[1:])} if keys else value

    column = "." + ".".join([*keys, "board"]) if has_a_path else None
    first, last = (wrapped(level, keys) for level in LEVELS)
    for damaged in wrapped(value, keys), wrapped(value, keys[:1]), {"error": value}, None, []:
        text = json.dumps([first] * 30 + [damaged, last])
        assert answers(text, column=column, keep_going=True) == "1\n" * 30 + "Invalid\n2\n"


def test_a_row_is_not_read_in_place_of_its_record():
    text = json.dumps([{"data": LEVELS[0]}] * 30 + [{"board": ZERO}], indent=0)
    with pytest.raises(BoardError, match=r":152: this row has nothing at '\.data\.board'"):
        answers(text, column=".data.board")


@pytest.mark.parametrize("ensure_ascii", [False, True])
def test_escapes_are_judged_as_what_they_stand_for(ensure_ascii):
    themed = {"theme": {"board": "темы/дерево.png"}, "ui": {"board": "\\u0041/x"}, "levels": LEVELS}
    assert answers(json.dumps(themed, ensure_ascii=ensure_ascii)) == "1\n2\n"
    typo = {"a": {"board": "x■□/■□□/□□□"}, "levels": [{"board": "■■□/■□□/□□□"}]}
    with pytest.raises(BoardError, match="several places"):
        answers(json.dumps(typo, ensure_ascii=ensure_ascii), symbols="□■", game=LIGHTS_OUT)


@pytest.mark.parametrize(
    ("pack", "column", "words"),
    [
        ({"name": {"0": "a"}, "board": {"0": ONE}}, None, "with the fields '0'; if this is a table from pandas"),
        ({"puzzles": [{"problem": {"start": ONE, "end": ZERO}}]}, "problem", "with the fields 'start', 'end'; in"),
        ({"matrix": ONE.split("/"), "moves": 1}, None, "found the fields 'matrix', 'moves'$"),
        ({"a": {"grid": ONE}, "b": {"grid": ONE}}, None, "found the fields 'a', 'b', and inside them 'grid'$"),
        ({"data": [ONE], "more": [ONE]}, None, r"take them all with --column '\.\*'$"),
        ({"solutions": [ONE]}, "u", r"no table with the field 'u'; to read it, give --column '\.solutions'"),
    ],
    ids=range(6),
)
def test_a_message_names_what_was_found(pack, column, words):
    with pytest.raises(FlipfastError, match=words):
        answers(json.dumps(pack, indent=1), column=column)


@pytest.mark.parametrize("flag", ["--column", "--name-column", "--answer-column"])
def test_a_second_field_does_not_replace_the_first(flag, capfd):
    assert main(["check", "a.json", "b.json", flag, ".a.board", flag, ".b.board"]) == 2
    assert f"{flag} takes one field" in capfd.readouterr().err


@pytest.mark.parametrize("key", ["Échiquier", "Straße", "Поле"])
@pytest.mark.parametrize("ensure_ascii", [False, True])
def test_a_key_in_any_letters(key, ensure_ascii):
    text = json.dumps({"easy": [{key: ONE.split("/")}], "hard": [{key: TWO}]}, ensure_ascii=ensure_ascii)
    with pytest.raises(BoardError, match="several places"):
        answers(text, column=key)
    assert answers(text, column=f".hard.{key}") == "2\n"


def test_a_name_that_starts_like_an_empty_array():
    assert answers(f"[ ] Level one\n{ONE}\n", names=True) == "1\n"


def test_a_path_is_only_for_json():
    assert answers(f'{{"board": "{ONE}", "steps": {json.dumps(LEVELS)}}}\n' * 2, column=".board") == "1\n1\n"
    assert answers(f"id,.board\n7,{ONE}\n", column=".board") == "1\n"


def test_a_level_is_answered_before_the_next_line_comes():
    line = json.dumps({"board": ONE, "solutions": [ZERO], "end": {"board": ZERO}}) + "\n"
    file = as_file(line * 2)
    with chunks_of(len(line)), mock.patch("flipfast.readers.text.cursor.Cursor.peek_text") as next_line:
        assert len(list(read_boards(file))) == 2
    assert not next_line.called


def test_a_theme_does_not_hide_a_document_on_one_long_line():
    pack = {"theme": {"board": "wood"}, "levels": LEVELS, "music": "x" * (1 << 20)}
    with mock.patch("flipfast.readers.json.detect.is_document", side_effect=AssertionError):
        assert answers(json.dumps(pack)) == "1\n2\n"


def worlds_of(size, count=3000, **rules):
    levels = [{"board": "/".join(rows_of(bits * 7, (4, 4))), "par": 0} for bits in range(count)]
    worlds = [{"id": at, "levels": levels[at : at + size], **rules} for at in range(0, count, size)]
    return json.dumps({"worlds": worlds}, indent=1)


@pytest.mark.parametrize("size", [2, 50, 1000])
def test_worlds_are_read_in_bulk_and_decoded_once(size):
    text = worlds_of(size, wrap=False)
    with grammar_only():
        expected = everything(text, FLIP)
    decode = mock.patch.object(JsonText, "value", autospec=True, side_effect=JsonText.value)
    with counting_the_parser() as parser, decode as value:
        assert everything(text, FLIP) == expected and len(expected[0]) == 3000
    assert parser.call_count < 30
    assert sum(text[call.args[1]] in "[{" for call in value.call_args_list) < 30


def test_a_wrong_column_is_refused_without_a_search_of_every_row():
    text = json.dumps([{"grid": ONE.split("/")}] * 5000)
    with mock.patch.object(JsonText, "_read_object", autospec=True, side_effect=JsonText._read_object) as read_object:
        assert "no field is named 'board'" in outcome(as_file(text))[1][3]
    assert read_object.call_count <= 1000


def test_worlds_are_checked_and_labelled_in_place(capfd):
    Path("pack.json").write_text(worlds_of(2, 5))
    assert main(["check", "pack.json", "--answer-column", "par"]) == 1
    assert "pack.json:10: first wrong: board 2" in capfd.readouterr().err
    solve_file("pack.json", "pack.json", set_fields={"par": "distance"})
    assert main(["check", "pack.json", "--answer-column", "par"]) == 0


@given(seeds)
def test_a_typo_in_a_pack_never_loses_a_board_in_silence(seed):
    rng, text = random.Random(seed), worlds_of(2, 6)
    for at in rng.sample(range(len(text)), 10):
        try:
            found = answers(text[:at] + rng.choice(["", "x", ",", '"', "]", "{"]) + text[at + 1 :])
        except FlipfastError:
            continue
        assert found.count("\n") == 6
