"""The canonical form, against turning and mirroring lists of rows; and what is built on it."""

import itertools
import json
import random
from collections import Counter

import numpy as np
import pytest
from helpers import answers, run
from hypothesis import given
from oracles import FOUR, NONE, plus_buttons
from strategies import seeds

import flipfast
from flipfast import FLIP, LIGHTS_OUT, Board, Game, canonical, generate


def images(rows):
    """The eight rotations and reflections."""
    for turn in range(8):
        rows = tuple(zip(*rows, strict=True)) if turn % 2 else tuple(rows[::-1])
        yield rows


def least_image(board, game):
    """Try each way to move the cells, and keep those that leave the moves, the holes and the goal as they are."""
    (rows, cols), states = game.size, game.states
    cells, holes = range(rows * cols), sum(game.holes.cells, ()) if game.holes else (0,) * rows * cols
    goal = sum(game.goal.cells, ()) if isinstance(game.goal, Board) else (0,) * len(cells)
    goal = tuple(value * (not hole) for value, hole in zip(goal, holes, strict=True))
    pressable = [cell for cell in cells if not holes[cell]]
    moves = [
        sum(flipfast.apply(np.zeros(game.size, int), moves=[divmod(c, cols)], game=game).cells, ()) for c in pressable
    ]
    found = []
    for image in images([tuple(cells[row * cols : (row + 1) * cols]) for row in range(rows)]):

        def moved(grid, image=image):
            return tuple(grid[cell] for row in image for cell in row)

        if len(image) == rows and (moved(holes), moved(goal), sorted(map(moved, moves))) == (
            holes,
            goal,
            sorted(moves),
        ):
            for added in range(states) if game.goal == "either" else [0]:
                found.append([(value + added) % states * (not holes[at]) for at, value in enumerate(moved(board))])
    return min(found)


@given(seeds)
def test_it_is_the_least_image_that_keeps_the_rules(seed):
    rng = random.Random(seed)
    size, states = rng.choice([(1, 1), (1, 4), (2, 3), (3, 3), (4, 4), (9, 9)]), rng.choice([2, 2, 3, 10])

    def sparse():
        return np.isin(np.arange(size[0] * size[1]), rng.choice([[], [], [0], [4], [1, 3]])).reshape(size)

    moves = rng.choice(
        [{}, {}, {"wrap": True}, {"pattern": "000/011/000"}, {"pattern": "x"}, {"buttons": plus_buttons(size)[::-1]}]
    )
    if states > 2 and rng.random() < 0.3:
        moves = {"pattern": "020/111/020"}
    holes = None if "buttons" in moves else sparse()
    game = Game(goal=rng.choice(["off", "either", sparse()]), size=size, holes=holes, states=states, **moves)
    boards = np.random.default_rng(seed).integers(0, states, (6, size[0] * size[1]))
    assert canonical(boards, game=game).tolist() == [least_image(board, game) for board in boards.tolist()]


def test_one_board_gives_a_board():
    assert canonical("110/000/000", game=LIGHTS_OUT) == Board("000/000/011")
    assert canonical("1_0/000/000", game=LIGHTS_OUT) == Board("0_1/000/000")
    assert canonical("wbbb/bbbb/bbbb/bbbb") == Board("0000/0000/0000/0001")


@pytest.mark.parametrize("dtype", [bool, np.int8, np.float32, np.uint64])
@pytest.mark.parametrize("shape", [(3, 4, 4), (3, 1, 4, 4), (3, 16), (0, 4, 4)], ids=str)
def test_an_array_keeps_its_shape_and_type(shape, dtype):
    boards = np.eye(16)[[0, 3, 12]][: shape[0]].reshape(shape).astype(dtype)
    found = canonical(boards)
    assert (found.shape, found.dtype) == (shape, dtype) and (found.reshape(-1, 16) == np.eye(16)[15]).all()


def test_packed_integers_get_a_type_that_holds_them():
    for given_type, found_type in (np.uint16, np.uint16), (np.int16, np.uint64):
        found = canonical(np.array([1, 8], given_type))
        assert (found.tolist(), found.dtype) == ([2**15] * 2, found_type)


@pytest.mark.parametrize("count", [1, 300])
def test_the_field_is_there_for_an_impossible_board(kernel, count):
    forms = ["/".join("".join(map(str, row)) for row in canonical(board).cells) for board in (FOUR, NONE)]
    found = answers((FOUR + NONE) * count, template="{canonical} {distance}")
    assert found == f"{forms[0]} 4\n{forms[1]} Impossible\n" * count
    table = "board\n" + f"{'/'.join(NONE.split())}\n" * count + "oops\n"
    labelled = answers(table, set_fields={"form": "canonical"}, keep_going=True)
    assert [line.split(",")[1] for line in labelled.split()] == ["form", *[forms[1]] * count, ""]


def test_a_board_keeps_its_own_rules():
    labelled = answers('board\n"[#.] (0,1) (0) (1)"\n', set_fields={"form": "canonical"})
    assert labelled.splitlines()[1] == '"[#.] (0,1) (0) (1)","[.#] (0,1) (0) (1)"'


def test_the_field_in_json_and_parquet():
    record = json.loads(answers('{"board": "10/00"}', game=LIGHTS_OUT, set_fields={"canonical": "canonical"}))
    assert record["canonical"] == "00/01"
    pa, pq = pytest.importorskip("pyarrow"), pytest.importorskip("pyarrow.parquet")
    pq.write_table(pa.table({"board": ["wbbb/bbbb/bbbb/bbbb"]}), "in.parquet")
    flipfast.solve_file("in.parquet", "out.parquet", set_fields={"form": "canonical", "par": "distance"})
    assert pq.read_table("out.parquet").to_pylist()[0] | {"board": ""} == {
        "board": "",
        "form": "0000/0000/0000/0001",
        "par": None,
    }


def test_check_takes_a_template_with_the_field():
    with open("boards.txt", "w") as file:
        file.write(FOUR + NONE)
    template = "--template", "{canonical}: {distance}"
    assert run("check", "boards.txt", "-", *template, stdin=run("boards.txt", *template)[1])[0] == 0


@pytest.mark.parametrize(
    ("game", "distance"),
    [(FLIP, 6), (FLIP, "impossible"), (Game(goal="off", size=5), 3), (Game(goal="either", size=3, states=3), 4)],
)
def test_all_gives_one_board_of_each_class(game, distance):
    every = np.array([board.cells for board in generate("all", game=game, distance=distance)])
    chosen = np.array([board.cells for board in generate("all", game=game, distance=distance, up_to_symmetry=True)])
    assert sorted(canonical(chosen, game=game).tolist()) == np.unique(canonical(every, game=game), axis=0).tolist()


@pytest.mark.parametrize(("side", "classes"), [(5, 6), (7, 10)])
def test_a_pack_has_no_twins(side, classes):
    """There are few classes of one move, so the other distances make up for them."""
    game = Game(goal="off", size=side)
    pack = list(generate(120, game=game, distance="1-10", seed=1, up_to_symmetry=True))
    turned = list(itertools.chain.from_iterable(set(images(board.cells)) for board in pack))
    assert len(pack) == 120 and len(turned) == len(set(turned))
    assert Counter(flipfast.distances(pack, game=game).tolist())[1] == classes


@pytest.mark.parametrize("count", [1, 3, 4])
@pytest.mark.parametrize("game", [flipfast.FLIP, flipfast.LIGHTS_OUT])
@pytest.mark.parametrize("kind", [str, object])
def test_an_array_of_row_strings_holds_many_boards(count, game, kind):
    rows = ["1100", "1000", "0000", "0000"]
    least = flipfast.canonical(rows, game=game)
    assert flipfast.canonical(np.array([rows] * count, kind), game=game).tolist() == [np.array(least).tolist()] * count
    assert flipfast.canonical(np.array(list(map(list, rows)), kind), game=game) == least


def test_an_array_of_decimals_in_text_is_not_taken_for_many_boards():
    with pytest.raises(flipfast.BoardError, match=r"'1\.0'"):
        flipfast.canonical(np.eye(3).astype(str), game=flipfast.LIGHTS_OUT)
