"""Any buttons, holes, goals and states, against trying every grid of presses."""

import pickle
import random
from unittest import mock

import numpy as np
import pytest
from helpers import answers, as_file, run
from hypothesis import given, settings
from oracles import all_optima, plus_buttons
from strategies import seeds

import flipfast
from flipfast import LIGHTS_OUT, Board, BoardError, FlipfastError, Game, LimitError, Solver, apply, generate
from flipfast.engines.algebra import modular


def flat(board):
    return tuple(cell for row in board.cells for cell in row)


def random_puzzle(rng, states):
    most = {2: 9, 3: 6, 4: 5, 5: 4, 6: 4}.get(states, 3)
    size = rng.choice([(r, c) for r in range(1, 4) for c in range(1, 6) if r * c <= most + 2])
    cells = size[0] * size[1]
    count = cells if cells <= most and rng.random() < 0.5 else rng.randint(1, most)
    buttons = [rng.sample(range(cells), rng.randint(0, cells)) for _ in range(count)]
    if rng.random() < 0.4:
        buttons = [{cell: rng.randint(-states, states) for cell in button} for button in buttons]
    holes = {cell for cell in range(cells) if rng.random() < 0.2} if rng.random() < 0.4 else set()
    goal = rng.choice(["off", "on", "either", tuple(rng.randrange(states) for _ in range(cells))])
    game = Game(
        goal=goal if isinstance(goal, str) else np.reshape(goal, size),
        size=size,
        buttons=buttons,
        holes=np.reshape([cell in holes for cell in range(cells)], size),
        states=states,
    )
    return game, all_optima(buttons, cells, states, goal, holes), holes


@pytest.mark.parametrize("states", range(2, 11))
@settings(max_examples=settings().max_examples // 4)
@given(seeds)
def test_every_engine_agrees_with_brute_force(kernel, states, seed):
    rng = random.Random(seed)
    game, best, holes = random_puzzle(rng, states)
    cells, buttons = game.size[0] * game.size[1], len(game.buttons)
    boards = rng.choices(list(best), k=12) + [tuple(rng.randrange(states) for _ in range(cells)) for _ in range(6)]
    optima = [best.get(tuple(v * (cell not in holes) for cell, v in enumerate(board)), []) for board in boards]
    nothing = (0,) * buttons
    # With so little work for a call, the modular engine has to put its answer together from many.
    for method, call_bytes in (
        [("bfs", 0), ("table", 0), ("linear", 0)] if states == 2 else [("auto", 1 << 28), ("auto", 1)]
    ):
        with mock.patch.object(modular, "CALL_BYTES", call_bytes):
            solver = Solver(game, method=method)
            plain, tied = solver.solve_many(np.array(boards)), solver.solve_many(np.array(boards), ties=True)
            listed = [[flat(each.presses) for each in solver.solutions(np.reshape(b, game.size))] for b in boards[9:15]]
        for found in plain, tied:
            assert found.distances.tolist() == [sum(ways[0]) if ways else -1 for ways in optima]
            assert list(map(tuple, found.presses.tolist())) == [ways[0] if ways else nothing for ways in optima]
        assert solver.distances(np.array(boards)).tolist() == plain.distances.tolist()
        assert tied.ways.tolist() == list(map(len, optima)) and listed == optima[9:15]
        assert tied.hints.tolist() == [
            [int(any(counts)) for counts in zip(nothing, *ways, strict=True)] for ways in optima
        ]


@pytest.mark.parametrize("count", [511, 512, 513, 520, 1030])
@pytest.mark.parametrize("goal", ["off", "either"])
def test_long_batches_of_more_states(kernel, goal, count):
    """The compiled kernel sifts 512 boards at a time, and cannot test the last few of a batch."""
    buttons = [[0, 1], [1, 2]]
    best = all_optima(buttons, 3, 3, goal, set())
    boards = np.random.default_rng(count).integers(0, 3, (count, 3), np.uint8)
    expected = [sum(best[board][0]) if board in best else -1 for board in map(tuple, boards.tolist())]
    assert flipfast.distances(boards, game=Game(goal=goal, size=(1, 3), buttons=buttons, states=3)).tolist() == expected


@pytest.mark.parametrize("states", range(2, 11))
@settings(max_examples=settings().max_examples // 8)
@given(seeds)
def test_quiet_patterns_and_generate(states, seed):
    game, best, _ = random_puzzle(random.Random(seed), states)
    empty = Board(np.zeros(game.size, int), states)
    quiet = Solver(game).quiet_patterns()
    assert all(any(flat(pattern)) and apply(empty, pattern, game=game) == empty for pattern in quiet)
    assert len(quiet) == Solver(game).nullity
    distance = max(sum(ways[0]) for ways in best.values())
    hardest = {board for board, ways in best.items() if sum(ways[0]) == distance}
    assert {flat(board) for board in generate(len(hardest), game=game, distance=distance, seed=seed)} == hardest


@pytest.mark.parametrize(("side", "states"), [(5, 3), (7, 4), (6, 6), (12, 9), (32, 10)])
def test_larger_boards_replay(kernel, side, states):
    game = Game(goal="either", size=side, states=states)
    presses = np.random.default_rng(0).integers(0, states, (3, side * side))
    changes = np.array(
        [[cell in button for cell in range(side * side)] for button in map(set, plus_buttons((side, side)))]
    )
    boards = -presses @ changes % states
    found = Solver(game, optimal=False, max_nullity=8).solve_many(boards)
    after = (boards + found.presses.astype(int) @ changes) % states
    assert (after == after[:, :1]).all() and (found.distances == found.presses.sum(axis=1)).all()
    assert (apply(boards, found, game=game) == after).all()


def test_too_many_solutions(kernel):
    game = Game(goal="off", size=(1, 2), buttons=[[0]] * 30, states=3)
    with pytest.raises(LimitError, match=r"up to 2\^46 solutions.*--max-nullity 46.*--any"):
        flipfast.distance("10", game=game)
    assert (flipfast.distance("00", game=game), flipfast.distance("01", game=game)) == (0, None)
    assert not Solver(game, optimal=False).solve("10").optimal


def test_boards_of_more_states():
    board = Board("012/2_0", states=3)
    assert (board.cells, board.holes, str(board)) == (((0, 1, 2), (2, 0, 0)), Board("000/010"), "012\n2_0")
    assert board == eval(repr(board)) == pickle.loads(pickle.dumps(board))
    with pytest.raises(BoardError, match="no bits"):
        _ = board.bits
    solution = flipfast.solve("11/10", game=Game(goal="off", states=3))
    assert (solution.distance, solution.moves) == (2, ((0, 0), (0, 0)))


def test_graphs():
    networkx = pytest.importorskip("networkx")
    ring = {node: [(node - 1) % 6, (node + 1) % 6] for node in range(6)}
    assert Game.from_graph(networkx.cycle_graph(6), goal="off") == Game.from_graph(ring, goal="off")
    assert flipfast.solve("111111", game=Game.from_graph(ring, goal="off")).moves == ((0, 2), (0, 5))


@pytest.mark.parametrize(
    ("rules", "words"),
    [
        ({"buttons": [[0]]}, "need a size"),
        ({"size": 2, "buttons": "(0,1) (4)"}, "button 2 lists 4"),
        ({"size": 2, "buttons": "(0,1) (1"}, "button 2 is"),
        ({"size": 2, "buttons": [0, 1]}, "button 1 is 0"),
        ({"size": 2, "buttons": []}, "at least one"),
        ({"size": 2, "buttons": [[0]] * 4097}, "4096 buttons"),
        ({"size": 2, "buttons": [[0]], "wrap": True}, "take the place"),
        ({"size": 3, "holes": "01/00"}, "holes are 2x2"),
        ({"states": 11}, "2 to 10"),
        ({"size": 33, "states": 3}, "1024 cells"),
        ({"pattern": "*"}, r"\+, x or a grid"),
    ],
)
def test_bad_rules(rules, words):
    with pytest.raises(FlipfastError, match=words):
        Game(goal="off", **rules)


def test_a_hole_in_one_board():
    assert answers("101/1_1/111\n111/111/111\n" * 200, game=Game(goal="on")) == "5\n0\n" * 200
    assert ",101/1_1/111," in answers("101/1_1/111\n", game=Game(goal="on"), format="csv")
    with pytest.raises(BoardError, match="r2c2 is a hole"):
        apply("101/1_1/111", moves=[(1, 1)], game=LIGHTS_OUT)


def test_lines_with_their_own_rules():
    text = "[#..#] (0,1) (1,2) (2,3) {1,2,3,4}\n[.#] ( 0, 1 )(0)\n[#.] (0,1)\n2x1:d,4\n"
    assert answers(text, format="presses") == "111/\n11/\nImpossible\n01/\n"
    assert next(flipfast.read_boards(as_file(text))).game == Game(goal="off", size=(1, 4), buttons="(0,1) (1,2) (2,3)")
    levels = run("generate", 300, "--game", "lights-out", "--size", "3x5", "--distance", 4, "--format", "tatham")[1]
    assert levels.startswith("5x3:") and answers(levels) == "4\n" * 300


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("[#.] (0,2)", "button 1 lists 2"),
        ("[#x] (0)", "lights are"),
        ("[#.] (0) {1} (1)", "ends with"),
        ("2x2:edb,8", "matrix .* needs 4 hex digits, but has 3"),
        ("2x2:edb7,g", "grid .* is in hex"),
    ],
)
def test_a_bad_line_of_rules(line, words):
    with pytest.raises(BoardError, match=f":1: .*{words}"):
        answers(line + "\n")
    assert answers(f"[#] (0)\n{line}\n[.] (0)\n", keep_going=True) == "1\nInvalid\n0\n"


@pytest.mark.parametrize(
    ("field", "value", "board", "own", "usual"),
    [
        ("goal", "111/111/111", "001/011/111", "1", "4"),
        ("goal", "ON", "111/111/111", "0", "5"),
        ("size", "1x9", "110100000", "5", "1"),
        ("pattern", "square", "111/111/111", "1", "5"),
        ("wrap", "true", "111/100/100", "1", "7"),
        ("states", "3", "110/100/000", "2", "1"),
        ("buttons", "(0 1 2 3) (0)", "11/11", "1", "4"),
        ("holes", "01/11", "11/11", "1", "4"),
    ],
)
def test_rule_columns(kernel, field, value, board, own, usual):
    options = {"game": LIGHTS_OUT, "rule_columns": {field: "rule"}}
    table = "board,rule\n" + f"{board},{value}\n" * 30 + f"{board},\n" * 30
    lines = f'{{"board": "{board}", "rule": "{value}"}}\n' * 30 + f'{{"board": "{board}"}}\n' * 30
    assert answers(table, **options) == answers(lines, **options) == f"{own}\n" * 30 + f"{usual}\n" * 30
    with pytest.raises(BoardError, match=":2: in this row's rules"):
        answers(f"board,rule\n{board},nonsense\n", **options)


@pytest.mark.slow
def test_every_command_takes_every_kind():
    rules = "--game", "lights-out", "--size", "2x3", "--states", 3, "--holes", "000/010"
    levels = run("generate", 5, *rules, "--distance", 3, "--format", "jsonl")[1]
    assert run("check", "-", *rules, "--answer-column", "moves", "--format", "moves", stdin=levels)[0] == 0
    assert run("stats", *rules, stdin=levels)[1] == "3\t5\n"
    assert "total 243 boards" in run("stats", "--all", *rules)[2]
    assert run("info", *rules)[1].startswith("cells\t5\nbuttons\t5\nstates\t3\n")
    assert run("show", "220/2_0", *rules)[1].splitlines()[1:3] == [" 2  2  0    [0] 0  0", " 2     0     0     0"]
    assert "1. button 2" in run("show", "[##.] (2) (0,1)")[1]
    assert "solve  linear  python" in run("bench", *rules, "--seconds", 0.2)[1]
    assert "--goal" in run("--states", 3)[2] and "--rule-column" in run(stdin="board,goal\n" + "0" * 16 + ",on\n")[2]


@settings(max_examples=settings().max_examples // 4)
@given(seeds)
def test_machine_lines(kernel, seed):
    rng, lines, expected = random.Random(seed), [], []
    for number in range(1, 41):
        count = rng.choice([1, 3, 6, 16, 17])
        buttons = [rng.choices(range(count), k=rng.randint(1, 3)) for _ in range(rng.randint(1, 6))]
        best = all_optima(buttons, count, 2, "off")
        lights = rng.choice([rng.choice(list(best)), tuple(rng.choices([0, 1], k=count))])
        listed = " ".join(f"({','.join(map(str, button))})" for button in buttons)
        is_bad = rng.random() < 0.05
        lines.append(
            f"[{''.join('.#'[on] for on in lights)}] {listed}" + (" (17)" if is_bad else rng.choice(["", " {1,2}"]))
        )
        distance = sum(best[lights][0]) if lights in best else "Impossible"
        expected.append(f"{number} {'Invalid' if is_bad else distance}")
    text = "\n".join(lines)
    assert answers(text, template="{index} {distance}", keep_going=True).splitlines() == expected
    assert [
        line.split(",")[0]
        for line in answers(text, template="{index} {distance},{moves}", keep_going=True).splitlines()
    ] == expected


def test_what_could_be_misread_in_the_wider_family():
    three = Game(goal="off", states=3)
    with pytest.raises(BoardError, match=r"size line or a row.*--size"):
        answers("1 2\n2 1\n", game=three)
    assert answers("1 2\n2 1\n", game=Game(goal="off", size=2, states=3)) == answers("12\n21\n", game=three) == "2\n"
    for size in (1, 2), (2, 1):
        text = run("generate", 3, "--goal", "off", "--states", 3, "--size", "x".join(map(str, size)), "--repeats")[1]
        for game in three, Game(goal="off", size=size, states=3):
            assert [record.board.size for record in flipfast.read_boards(as_file(text), game=game)] == [size] * 3
    for first in "2x2:edb7", "2x2;edb7,e", "[#..# (0,1) (1,2) (2,3)", "[#..#] 0,1 1,2 2,3":
        with pytest.raises(BoardError, match=":1:"):
            answers(f"{first}\n2x2:edb7,e\n")
    with pytest.raises(FlipfastError, match="its own rules"):
        answers("2x2:edb7,e\n", game=Game(goal="on"))
    with pytest.raises(FlipfastError, match="matrix"):
        Game(goal="off", size=(1, 3), buttons=[[1, 1, 0], [0, 1, 1], [0, 0, 1]])
    assert answers("board\n" + '"2x2:edb7,e"\n' * 20) == "1\n" * 20


def test_one_board_may_carry_its_own_rules():
    for line, distance in ("2x2:8421,e", 3), ("[#..#] (0,1) (1,2) (2,3)", 3):
        solution = flipfast.solve(line)
        assert flipfast.distance(line) == solution.distance == distance and list(flipfast.solutions(line)) == [solution]
        assert flipfast.apply(line, solution.presses).bits == 0


def test_playing_a_solution_reaches_its_goal_with_the_holes():
    game = Game(goal="off", holes="01/00")
    solution = flipfast.solve("10/10", game=game)
    assert flipfast.apply("10/10", solution.presses, game=game) == solution.goal == Board("00/00")
    assert flipfast.solve("10/1_", game=game).goal == Board("00/0_")


def test_a_graphs_board_may_be_a_flat_list():
    game = Game.from_graph({0: [1], 1: [0, 2], 2: [1]}, goal=[1, 1, 1])
    assert flipfast.solve([0, 0, 1], game=game).moves == ((0, 0),)


def test_one_side_is_enough_of_a_size():
    text, options = "board,width\n010111,3\n010/111,3\n", {"game": Game(goal="off"), "rule_columns": {"cols": "width"}}
    assert answers(text, **options) == "1\n1\n"
    with pytest.raises(BoardError, match="expected 6 cells, found 5"):
        answers("board,width\n10111,3\n", **options)


def test_rules_that_go_unused_are_never_silent():
    rules = "--goal", "off", "--rule-column", "goal"
    assert "no record has the field 'goal'" in run(*rules, stdin='{"board": "01/11", "Gaol": "on"}')[2]
    assert run(*rules, stdin='{"board": "01/11"}\n{"board": "01/11", "goal": "on"}\n') == (0, "1\n3\n", "")
    assert "'.goal' is 'on'" in run("--goal", "off", stdin='{"goal": "on", "levels": [{"board": "01/11"}]}')[2]
    status, _, err = run(*rules, stdin='{"board": "[##] (0) (1)", "goal": "on"}')
    assert status == 2 and "its own rules" in err
