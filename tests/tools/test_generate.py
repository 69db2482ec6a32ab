from collections import Counter

import numpy as np
import pytest
from helpers import answers, run
from oracles import brute_force, by_elimination

from flipfast import LIGHTS_OUT, FlipfastError, Game, LimitError, distances, generate

FIVE = Game(goal="off", size=5)


def distance_of(bits, best):
    return best[bits].bit_count() if bits in best else -1


@pytest.mark.parametrize(
    ("size", "goal", "distance", "wanted"),
    [
        ((4, 4), "either", 6, {6}),
        ((4, 4), "off", 3, {3}),
        ((2, 3), "off", 2, {2}),
        ((2, 3), "either", None, {1, 2, 3}),
        ((2, 3), "off", "impossible", {-1}),
        ((2, 3), "off", "any", {-1, 0, 1, 2, 3}),
    ],
)
@pytest.mark.slow
def test_draws_are_uniform(size, goal, distance, wanted):
    """In these games some boards have several shortest solutions, and must not come more often for it."""
    best, game = brute_force(size, goal), Game(goal=goal, size=size)
    pool = {bits for bits in range(2 ** (size[0] * size[1])) if distance_of(bits, best) in wanted}
    counts = Counter(
        board.bits for board in generate(200 * len(pool), game=game, distance=distance, seed=1, repeats=True)
    )
    chi_squared, freedom = sum((count - 200) ** 2 / 200 for count in counts.values()), len(pool) - 1
    assert set(counts) == pool and chi_squared < freedom + 4 * (2 * freedom) ** 0.5
    assert sorted(board.bits for board in generate(len(pool), game=game, distance=distance)) == sorted(pool)
    assert [board.bits for board in generate("all", game=game, distance=distance)] == sorted(pool)


@pytest.mark.parametrize(("size", "distance"), [((5, 5), 14), ((8, 8), 64), ((9, 9), 20), ((3, 25), 0)])
def test_exact_distances_and_one_seed_everywhere(kernel, size, distance, monkeypatch):
    game, count = Game(goal="off", size=size), 1 if distance in (0, 64) else 4
    boards = list(generate(count, game=game, distance=distance, seed=-5))
    assert [by_elimination(board.bits, size).bit_count() for board in set(boards)] == [distance] * count
    monkeypatch.setenv("FLIPFAST_BACKEND", "python")
    assert boards == list(generate(count, game=game, distance=distance, seed=-5))


@pytest.mark.parametrize("distance", ["14-20", f"14-{10**30}"])
def test_a_few_boards_pass_over_distances_that_are_too_far(distance):
    found = {int(distances(generate(1, game=FIVE, distance=distance, seed=seed), game=FIVE)[0]) for seed in range(8)}
    assert found == {14, 15}


@pytest.mark.parametrize(("rules", "distance"), [({}, "7-9"), ({"game": FIVE}, "16-20")])
def test_a_range_with_no_board_says_so(rules, distance):
    with pytest.raises(LimitError, match=r"^no board needs"):
        generate(1, distance=distance, **rules)


def test_seeds_differ():
    assert len({tuple(generate(3, game=FIVE, seed=seed)) for seed in (0, 1, -1, 2**64, None, None)}) == 6


@pytest.mark.parametrize("distance", ["3-6", (3, 6), range(3, 7)])
def test_a_range_is_spread_evenly(distance):
    found = distances(list(generate(10, game=FIVE, distance=distance)), game=FIVE).tolist()
    assert found == sorted(found) and set(found) == {3, 4, 5, 6} and set(Counter(found).values()) == {2, 3}


def test_solvable_boards_need_no_search():
    boards = list(generate(2, game=Game(goal="either", size=79)))
    assert "Impossible" not in run("--goal", "either", "--any", stdin="\n".join(map(str, boards)))[1]


@pytest.mark.parametrize(
    ("count", "options", "message"),
    [
        (300, {"distance": 6}, "only 256 boards need 6 moves"),
        (3, {"distance": 0}, "only 2 boards need 0 moves"),
        (1, {"distance": 7, "repeats": True}, "no board needs 7 moves"),
        (7, {"distance": "1-7"}, "no board needs 7 moves"),
        (5000, {}, "only 4094 boards are solvable"),
        (1, {"game": Game(goal="off", size=3), "distance": "impossible"}, "no board is impossible"),
        (1, {"game": FIVE, "distance": 16}, "no board needs 16 moves"),
        (1, {"game": FIVE, "distance": 10**30}, "no board needs"),
        (8000, {"game": FIVE, "distance": 15}, "only 7350 boards need 15 moves"),
        (26, {"game": FIVE, "distance": 1}, "only 25 boards need 1 move"),
        (400, {"game": FIVE, "distance": "1-2"}, "only 325 boards need 1 to 2 moves"),
        (300, {"game": Game(goal="off", size=17), "distance": 1}, "only 289 boards"),
        (1, {"game": FIVE, "distance": 14, "unique": True}, "no board with one optimal solution needs 14"),
        (1, {"game": Game(goal="either", size=5), "distance": 13, "unique": True}, "no board with one optimal"),
        (7, {"game": FIVE, "distance": 1, "up_to_symmetry": True}, "up to symmetry, only 6 boards"),
        (11, {"game": Game(goal="off", size=7), "distance": 1, "up_to_symmetry": True}, "only 10 boards"),
        (1, {"game": Game(goal="off", size=11), "distance": 66}, "no board needs 66"),
        (1, {"game": Game(goal="off", size=9), "distance": 60}, "gave up"),
        (10**9, {"game": Game(goal="off", size=7)}, "--repeats"),
        ("all", {"game": Game(goal="off", size=6)}, r"this has 2\^36"),
    ],
)
@pytest.mark.slow
def test_what_cannot_be_met_is_refused_before_any_board(count, options, message):
    with pytest.raises(LimitError, match=message):
        generate(count, **options)


@pytest.mark.parametrize(
    "options",
    [
        {"game": LIGHTS_OUT},
        {"distance": "6-3"},
        {"distance": -1},
        {"seed": "x"},
        {"repeats": True, "up_to_symmetry": True},
    ],
    ids=str,
)
def test_bad_arguments(options):
    with pytest.raises(FlipfastError):
        generate(1, **options)


@pytest.mark.parametrize("format", ["grid", "line", "csv", "jsonl", "json"])
@pytest.mark.parametrize("size", ["1", "1x3", "3x1", "2x3", "4", "9"])
@pytest.mark.slow
def test_what_is_written_reads_back(size, format):
    rules = "--game", "lights-out", "--size", size
    status, text, _ = run("generate", 300, "--repeats", "--distance", 1, "--format", format, *rules)
    game = Game(goal="off", size=size if format in ("csv", "jsonl", "json") or size == "9" else None)
    assert status == 0 and answers(text, game=game) == "1\n" * 300


def test_the_command_writes_the_library_boards():
    boards = list(map(str, generate(300, seed=7)))
    assert run("generate", 300, "--seed", 7)[1] == "\n\n".join(boards) + "\n"
    assert run("generate", 300, "--seed", 7, "--format", "line")[1].split() == [b.replace("\n", "/") for b in boards]
    assert run("generate", 300, "--distance", 6)[:2] == (2, "")


def test_all_lists_a_larger_game():
    boards = list(generate("all", game=FIVE, distance=15))
    assert len(set(boards)) == 7350 and set(distances(boards, game=FIVE).tolist()) == {15}


@pytest.mark.parametrize("count", [0, 70_000])
def test_boards_as_an_array(count):
    flags = "--game", "lights-out", "--size", "2x3", "--repeats", "--seed", 1
    assert run("generate", count, *flags, "-o", "boards.npy") == (0, "", "")
    boards, game = np.load("boards.npy"), Game(goal="off", size=(2, 3))
    assert (boards.shape, boards.dtype) == ((count, 2, 3), np.uint8)
    assert boards.tolist() == [list(map(list, each.cells)) for each in generate(count, game=game, repeats=True, seed=1)]


def test_unique_boards_are_found_among_very_many_impossible_ones():
    game = Game(goal="off", size=(1, 40), buttons="(0) (1)")
    assert sorted(board.bits for board in generate(4, game=game, distance="any", unique=True)) == [0, 1, 2, 3]
