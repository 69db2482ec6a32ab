from collections import Counter

import pytest
from helpers import run
from hypothesis import given, settings
from oracles import FOUR, PAIR, brute_force, flip_text
from strategies import game_of, rules, sizes

from flipfast.engines import EngineCache
from flipfast.tools.census import game_census

FLIP_COUNTS = "0\t2\n1\t32\n2\t228\n3\t880\n4\t1562\n5\t1136\n6\t256\nImpossible\t61440\n"


@settings(max_examples=settings().max_examples // 4)
@given(rules(sizes(1, 11)))
def test_a_whole_game(kernel, rule):
    counts = Counter(presses.bit_count() for presses in brute_force(*rule).values())
    counts[-1] = 2 ** (rule[0][0] * rule[0][1]) - counts.total()
    for method in ("table", "linear"):
        assert game_census(EngineCache(game_of(*rule), method=method)) == +counts


@pytest.mark.slow
def test_files_and_all_agree(kernel):
    expected = 0, FLIP_COUNTS, "total 65536 boards, 4096 solvable, mean 4.05, maximum 6\n"
    assert run("stats", stdin=flip_text(range(65536))) == run("stats", "--all") == expected


def test_lights_out():
    _, out, err = run("stats", "--all", "--game", "lights-out", "--size", 5)
    assert out.endswith(f"15\t7350\nImpossible\t{3 * 2**23}\n") and f" {2**23} solvable" in err and "maximum 15" in err


def test_large_boards_and_damage():
    assert run("stats", "--game", "lights-out", stdin=("1" * 19 + "/") * 19)[1] == "141\t1\n"
    assert run("stats", "--keep-going", stdin=PAIR + "N/A\n" + FOUR)[:2] == (2, "4\t2\nImpossible\t1\nInvalid\t1\n")


@pytest.mark.parametrize("flags", [("--game", "lights-out"), ("--goal", "either", "--size", 6), ("in.txt",)])
def test_all_refuses(flags):
    assert run("stats", "--all", *flags)[:2] == (2, "")
