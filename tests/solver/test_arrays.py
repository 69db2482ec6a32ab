import multiprocessing
import tracemalloc
from pathlib import Path

import numpy as np
import pytest
from oracles import by_elimination, rows_of

from flipfast import FLIP, LIGHTS_OUT, Board, BoardError, Game, LimitError, Solver, apply, distances, solve_many
from flipfast.solver import arrays as many

FIVE = Game(goal="off", size=5)


@pytest.fixture(params=[(5, 5), (8, 8), (5, 14)], ids=str)
def sample(request, monkeypatch):
    monkeypatch.setattr(many, "CHUNK_CELLS", 300)
    game = Game(goal="off", size=request.param)
    boards = np.random.default_rng(0).integers(0, 2, (16, *game.size), dtype=np.uint8)
    boards[::2] = apply(np.zeros_like(boards[::2]), boards[::2], game=game)
    return game, boards, [by_elimination(Board(board).bits, game.size) for board in boards]


def test_every_input_form(kernel, sample):
    game, boards, best = sample
    packed = [Board(board).bits for board in boards]
    strings = ["/".join(rows_of(bits, game.size)) for bits in packed]
    Path("in.txt").write_text("\n".join(strings))
    grids = np.array([np.asarray(Board.from_bits(presses or 0, game.size)) for presses in best])
    like_grids = [
        *(boards.astype(kind) for kind in (np.uint8, bool, np.int8, ">i4", float, object)),
        np.asfortranarray(boards),
        np.repeat(boards, 2, axis=2)[:, :, ::2],
        boards.tolist(),
        list(boards),
        strings,
        [text.replace("/", "") for text in strings],
        np.array(strings),
        np.array(strings, "S"),
        [text.split("/") for text in strings],
        list(map(Board, boards)),
        Path("in.txt"),
    ]
    forms = [(form, grids) for form in like_grids] + [(boards.reshape(16, -1), grids.reshape(16, -1))]
    words = np.array(packed, np.uint64 if boards[0].size <= 64 else object)
    forms += [(form, np.array([presses or 0 for presses in best], object)) for form in (packed, words)]
    for form, presses in forms:
        found = Solver(game, threads=3).solve_many(form)
        assert found.distances.dtype == distances(form, game=game).dtype == np.int32
        assert found.distances.tolist() == [-1 if grid is None else grid.bit_count() for grid in best]
        assert found.presses.tolist() == presses.tolist() and found.optimal.all()


@pytest.mark.parametrize("value", [2, -1, 256, 0.5, np.nan])
def test_a_wrong_value_is_named(kernel, sample, value):
    game, boards, _ = sample
    boards = boards.astype(np.min_scalar_type(value))
    boards[13, 2, 3] = boards[15, 0, 0] = value
    with pytest.raises(BoardError, match=rf"boards\[13, 2, 3\]: expected 0 or 1, found {value}"):
        distances(boards, game=game)


@pytest.mark.parametrize(
    ("boards", "game", "message"),
    [
        (np.array([0, 1 << 25]), FIVE, r"boards\[1\]: a packed board"),
        (np.array([0, -1]), FIVE, r"boards\[1\]: a packed board"),
        ([0, 1.5], FIVE, r"boards\[1\]: a packed board"),
        (np.array([2.0**60]), Game(goal="off", size=8), r"boards\[0\]: a packed board"),
        (np.ones(24, bool), FIVE, r"boards\[0\]: a packed board"),
        (np.zeros((3, 5, 5)), FLIP, "expected a 4x4 board, found 5x5"),
        (np.zeros((5, 5)), FIVE, r"shape \(N, 5, 5\).*found \(5, 5\)"),
        (np.zeros((3, 25)), LIGHTS_OUT, "no size"),
        (np.ma.masked_equal(np.eye(2)[None], 1), LIGHTS_OUT, r"boards\[0\]: a masked value"),
        (["10/01", None], LIGHTS_OUT, r"boards\[1\]: the board's field is empty"),
        (["10/01"] * 70000 + ["10/0q"], LIGHTS_OUT, r"boards\[70000\]: .*found 'q'"),
        (["10/01", "10/01\n10/01"], LIGHTS_OUT, r"boards\[1\]: "),
        (["10/01", "101/010/101"], LIGHTS_OUT, r"boards\[1\]: an array holds boards of one size"),
        ([True, False], FLIP, r"boards\[0\]: a packed board"),
        (np.array([[0] * 15 + [None]]), FLIP, r"boards\[0, 15\]: expected 0 or 1, found None"),
        (bytearray(b"bwwb/bbwb/bwwb/bwww"), FLIP, "a column of strings"),
        ({1, 2}, FLIP, "a column of strings"),
        ("boards.txt", FLIP, "pathlib.Path"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_input_is_named(boards, game, message):
    with pytest.raises(BoardError, match=message):
        solve_many(boards, game=game)


@pytest.mark.parametrize(("side", "states"), [(4, 2), (40, 2), (4, 3)])
@pytest.mark.parametrize("byte", [2, 255])
def test_any_byte_but_zero_is_true(kernel, side, states, byte):
    game, boards = Game(goal="off", size=side, states=states), np.zeros((3, side, side), np.uint8)
    boards[1:, 0, :2] = boards[1:, 1, 0] = 1
    assert distances((boards * byte).view(bool), game=game).tolist() == [0, states - 1, states - 1]


def test_a_limit_is_named():
    with pytest.raises(LimitError, match=r"boards\[1\]: .*--any"):
        Solver(FIVE, max_nullity=1).distances([0, 2**25 - 1])


def test_no_boards(kernel):
    assert solve_many([], game=FIVE).presses.shape == solve_many(np.zeros((0, 5, 5))[:0], game=FIVE).presses.shape
    assert distances(np.zeros(0, int), game=FIVE).shape == (0,)


def test_boards_of_several_sizes_have_distances():
    assert distances(["11/11", "111/111/111"], game=LIGHTS_OUT).tolist() == [4, 5]


@pytest.mark.parametrize("kind", [np.uint8, bool, np.int16])
def test_the_input_is_never_copied_whole(kind):
    boards, solver = np.zeros((1_000_000, 7, 7), kind), Solver(LIGHTS_OUT, backend="native", threads=1)
    boards.flags.writeable = False
    tracemalloc.start()
    assert not solver.distances(boards).any()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < boards.size / 3


def solve_in_child(results):
    results.put(int(Solver(FIVE, threads=2).distances(np.ones((400_000, 5, 5), bool)).sum()))


@pytest.mark.skipif("fork" not in multiprocessing.get_all_start_methods(), reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_after_a_fork():
    context = multiprocessing.get_context("fork")
    results = context.Queue()
    solve_in_child(results)
    assert results.get(timeout=60) == 6_000_000
    child = context.Process(target=solve_in_child, args=[results])
    child.start()
    assert results.get(timeout=60) == 6_000_000
    child.join()


@pytest.mark.parametrize("states", [2, 3])
def test_apply_leaves_holes_at_zero(states):
    game = Game(goal="off", size=3, holes="100/000/000", states=states)
    boards, presses = np.ones((2, 3, 3), "uint8"), np.zeros((2, 3, 3), "uint8")
    assert apply(boards, presses, game=game).tolist() == [[[0, 1, 1], [1, 1, 1], [1, 1, 1]]] * 2
