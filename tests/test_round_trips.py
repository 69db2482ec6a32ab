"""Whatever flipfast writes, it reads back with no --size."""

import random
from pathlib import Path

import pytest
from helpers import answers, run
from hypothesis import given
from hypothesis import strategies as st
from oracles import FOUR, PAIR
from strategies import seeds

from flipfast import Game, distances, generate, read_boards, solve_file
from flipfast.cli import main

SIDES = st.sampled_from([1, 1, 2, 2, 3, 4, 4, 5, 9, 10, 11, 16])


@given(seeds, SIDES, SIDES, st.sampled_from(["grid", "line", "csv", "jsonl"]), st.sampled_from([2, 2, 2, 3]))
def test_boards_of_any_shape_in_every_form(seed, rows, cols, form, states):
    rng = random.Random(seed)
    count, is_text = rng.choice([1, 2, 10, 11, 100, 300]), form in ("grid", "line")
    symbols = rng.choice([None, None, ".#", "aA", "⬜⬛"]) if is_text and states == 2 else None
    flags = ["--game", "lights-out", "--size", f"{rows}x{cols}", "--states", str(states), "--any", "--max-nullity", "4"]
    flags += ["--symbols", symbols] * bool(symbols) + ["--count-line", "yes"] * (is_text and rng.random() < 0.5)
    draw = ["--distance", "any", "--repeats", "--seed", str(seed), "--format", form]
    assert main(["generate", str(count), *draw, *flags, "-o", "boards"]) == 0
    sized, unsized = (Game(goal="off", size=size, states=states) for size in ((rows, cols), None))
    boards = list(generate(count, game=sized, distance="any", repeats=True, seed=seed))
    for game in sized, unsized:
        assert [record.board for record in read_boards("boards", game=game, symbols=symbols)] == boards
    if rows * cols < 50:
        for name in "answers.csv", "answers.jsonl":
            solve_file("boards", name, game=unsized, symbols=symbols)
            assert [record.board for record in read_boards(name, game=unsized)] == boards


def test_a_count_that_looks_like_a_row_past_the_look_ahead():
    rules = "--game", "lights-out", "--size", 6
    text = run("generate", 100_000, *rules, "--distance", "any", "--repeats", "--count-line", "yes")[1]
    assert answers(text, game=Game(goal="off")) == answers(text, game=Game(goal="off", size=6)) != ""


def test_a_range_passes_its_shortfall_on():
    found = distances(list(generate(30, distance=(0, 6)))).tolist()
    assert found == sorted(found) and sorted(map(found.count, range(7))) == [2, 4, 4, 5, 5, 5, 5]
    assert len(set(generate(4096, distance=(0, 6)))) == 4096
    assert "only 34 boards need 0 to 1 moves" in run("generate", 35, "--distance", "0-1")[2]
    assert distances(
        list(generate(60, game=Game(goal="off", size=6), distance=(0, 2))), game=Game(goal="off")
    ).sum() in (30 + 2 * 29, 29 + 2 * 30)


@pytest.mark.parametrize("impossible", ["NO", "-1", "no way"])
@pytest.mark.parametrize(
    "template",
    [
        r"PUZZLE #{index}\n{grid}",
        "Case #{index}: {distance}",
        r"{distance}\n{moves}",
        "{moves}",
        "{name}|{ways} {hints} {presses}",
    ],
)
@pytest.mark.slow
def test_check_reads_a_template(template, impossible):
    Path("boards.txt").write_text(PAIR + "wwww\n" * 4 + FOUR)
    flags = "--template", template, "--impossible", impossible
    written = run("boards.txt", *flags)[1].replace(" ", "  ").replace("\n", " \r\n")
    assert run("check", "boards.txt", "-", *flags, stdin=written) == (0, "", "4 checked, 0 wrong\n")


def test_check_finds_the_wrong_cases():
    Path("boards.txt").write_text(FOUR * 4 + PAIR + FOUR)
    claims = "Case #1: 4\nCase #3: 4\nCase #3: 4 moves\nCase #4: 5\nCase #5: Impossible\nCase #6: 3\n"
    status, out, _ = run("check", "boards.txt", "-", "--template", "Case #{index}: {distance}", stdin=claims)
    verdicts = ["malformed", "not-optimal", "solvable", "unsolvable", "missing"]
    assert (status, [line.split(": ")[2] for line in out.splitlines()]) == (1, ["malformed", *verdicts])
    assert "malformed" in run("check", "boards.txt", "-", "--format", "presses", stdin="[" * 40)[1]
    out = run("check", "boards.txt", "-", "--template", "{distance} {ways}", stdin="4 99\n")[1]
    assert out.startswith("boards.txt: board 1: wrong-ways: ")


@pytest.mark.parametrize("format", ["csv", "jsonl"])
def test_boards_with_their_own_rules_keep_them(format):
    text = "2x2:8421,e\n3x1:888,a\n[#..#] (0,1) () (1,2) (2,3) {1,2}\n" * 5
    table = answers(text, format=format)
    assert answers(table, format=format) == table and answers(table) == "3\n2\n3\n" * 5


@pytest.mark.parametrize("repeats", [False, True])
def test_the_seed_chooses_the_distances_that_get_a_board_more(repeats):
    def drawn(count, ends, seed):
        return distances(list(generate(count, distance=ends, seed=seed, repeats=repeats))).tolist()

    assert {drawn(1, (0, 6), seed)[0] for seed in range(40)} == set(range(7))
    packs = [drawn(8, (1, 6), seed) for seed in range(20)]
    assert all(pack == sorted(pack) and set(pack) == set(range(1, 7)) for pack in packs)
    assert {each for pack in packs for each in pack if pack.count(each) == 2} == set(range(1, 7))
    assert drawn(8, (1, 6), 3) == packs[3]


def test_no_seed_fails_on_a_distance_that_has_no_board():
    game = Game(goal="off", size=4)  # No board at distance 4 to 7 has just one optimal solution.
    for seed in range(10):
        assert len(list(generate(1, game=game, distance=(1, 7), unique=True, seed=seed))) == 1
