"""Buttons and patterns that add something other than 1. test_puzzles.py compares them with brute force."""

import json
import pickle

import numpy as np
import pytest
from helpers import answers, run

import flipfast
from flipfast import FlipfastError, Game

BUTTONS = [{0: 2, 1: -1}, [1, 2]]
GAME = Game(goal="off", size=(1, 3), states=4, buttons=BUTTONS)
FLAGS = "--game", "lights-out", "--size", "1x3", "--states", 4


def game_with(buttons, states=4):
    return Game(goal="off", size=(1, 3), states=states, buttons=buttons)


@pytest.mark.parametrize(
    "buttons",
    [
        "(0:2,1:-1) (1,2)",
        "[[0: 6, 1: +3, 2:0], [2 1]]",
        json.dumps(BUTTONS),
        [{"0": 2, "1": -1, "2": None}, [1, 2]],
        "[{'0': 2.0, '1': -1, '2': NULL}, {'0': NULL, '1': 1, '2': 1}]",
        [{0: 2.0, 1: np.int8(-1)}, {1: np.True_, 2: True}],
        repr(BUTTONS),
        json.loads(json.dumps(BUTTONS)),
    ],
)
def test_every_form_gives_the_same_game(buttons):
    game = game_with(buttons)
    assert (game, hash(game), game.buttons) == (GAME, hash(GAME), ({0: 2, 1: 3}, (1, 2)))
    assert game_with(game.buttons) == game


def test_steps_of_one_leave_plain_tuples():
    assert game_with([{0: 1, 2: 5}, {1: {"weight": 2}}]).buttons == ((0, 2), (1,))
    assert game_with(BUTTONS, states=2).buttons == ((1,), (1, 2))


@pytest.mark.parametrize(
    "buttons", ["(0:2,0)", "(0,0:1)", "(0:)", "(0:1.5)", "(0:1.01)", "{0,1}", [{0: 1.5}], [{"a": 1}], [{3: 1}]]
)
def test_bad_steps(buttons):
    with pytest.raises(FlipfastError, match="button 1"):
        game_with(buttons)


def test_a_pickle_names_a_class_that_stays():
    data = pickle.dumps(GAME, 0)
    assert b"flipfast.parsing.buttons\nSteps" in data and pickle.loads(data) == GAME


def test_a_patterns_digit_is_its_step():
    game = Game(goal="off", pattern="010/121/010", states=3)
    assert flipfast.apply("000/000/000", moves=[(1, 1)], game=game).cells == ((0, 1, 0), (1, 2, 1), (0, 1, 0))
    assert Game(goal="off", pattern=".x./xxx/.x.", states=3).pattern == "plus"
    with pytest.raises(FlipfastError, match="the pattern is"):
        Game(goal="off", pattern="010/121/010")


def test_the_larger_step_counts_where_a_move_wraps_onto_itself():
    game = Game(goal="off", size=(1, 2), pattern="213/", wrap=True, states=5)
    assert flipfast.apply("00", moves=[(0, 0)], game=game).cells == ((1, 3),)


def test_a_cell_that_is_listed_twice_may_mean_a_step():
    with pytest.raises(FlipfastError, match=r"button 2 lists cell 1 twice.*CELL:STEP, as in 1:2"):
        game_with([[0], [1, 1]])
    with pytest.raises(FlipfastError, match=r":2: .*CELL:STEP"):
        answers("board,buttons\n330/,(0 0 2)\n", game=game_with([[0]]), rule_columns={"buttons": "buttons"})
    assert game_with("(0,0,2)", states=2).buttons == ((0, 2),)
    assert Game.from_graph({0: [0, 1], 1: [0]}, goal="off", states=3).buttons == ((0, 1), (0, 1))


def test_rule_columns():
    options = {"game": Game(goal="off", size=(1, 3), states=4), "rule_columns": {"buttons": "buttons"}}
    assert answers(json.dumps({"board": "210", "buttons": BUTTONS}), **options) == "1\n"
    assert answers('board,buttons\n210,"(0:2,1:-1) (1,2)"\n', **options) == "1\n"
    pa, pq = pytest.importorskip("pyarrow"), pytest.importorskip("pyarrow.parquet")
    structs = pa.array([[{"0": 2, "1": -1}, {"1": 1, "2": 1}]])
    maps = pa.array([[[(0, 2), (1, -1)], [(1, 1), (2, 1)]]], pa.list_(pa.map_(pa.int8(), pa.int8())))
    for buttons in structs, maps:
        pq.write_table(pa.table({"board": ["210"], "buttons": buttons}), "t.parquet")
        with open("t.parquet", "rb") as file:
            assert answers(file.read(), **options) == "1\n"


@pytest.mark.slow
def test_every_command_takes_steps():
    flags = *FLAGS, "--buttons", "(0:2,1:-1) (1,2)"
    _, table, _ = run("generate", "all", *flags, "--distance", 3, "--format", "csv")
    assert run("check", "-", *flags, "--answer-column", "presses", "--format", "presses", stdin=table)[0] == 0
    assert run("stats", *flags, stdin=table)[1] == "3\t4\n"
    assert "Solved in 1 move" in run("show", "210/", *flags)[1]
    assert "worst\t6\n" in run("info", "--worst", *flags)[1]
    assert "two states" in run("generate", 1, *flags, "--format", "tatham")[2]
