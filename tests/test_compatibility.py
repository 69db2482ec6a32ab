"""What users stored with an earlier release opens whole.

Format version 1 is that of flipfast 1.0, version 2 that of 1.1, and version 3 that of 1.2. Each text here, and each
file in stored/, is as that release wrote or read it. Binary files are kept in Base64.
"""

import base64
import io
import pickle
from pathlib import Path

import numpy as np
import pytest
from helpers import answers, as_file

import flipfast
from flipfast import Board, Game, Record, Solutions, Summary, errors
from flipfast.results import Moves

BOARD_FILE = 'Pack\n2\n=Dawn, "1"\nbwwb\nbbwb\nbwwb\nbwww\nZoë\nbwbw\nwwww\nbbwb\nbwwb\n'
CSV = (
    'index,name,board,status,distance,presses\n1,"\'=Dawn, ""1""",1001/1101/1001/1000,optimal,4'
    ",1000/0101/1000/0000\n2,Zoë,1010/0000/1101/1001,impossible,,\n"
)
JSON_LINES = (
    '{"index": 1, "name": "=Dawn, \\"1\\"", "board": "1001/1101/1001/1000", "status": "optimal"'
    ', "distance": 4, "presses": "1000/0101/1000/0000", "moves": [[0, 0], [1, 1], [1, 3], [2,'
    ' 0]]}\n{"index": 2, "name": "Zoë", "board": "1010/0000/1101/1001", "status": "impossible"'
    ', "distance": null, "presses": null, "moves": null}\n'
)
PICKLE = (
    "(lp0\nccopy_reg\n_reconstructor\np1\n(cflipfast.board\nBoard\np2\nc__builtin__\nobject\np3\nNtp4\nR"
    "p5\n((I2\nI2\ntp6\nI9\ntp7\nbag1\n(cflipfast.game\nGame\np8\ng3\nNtp9\nRp10\n(g1\n(g2\ng3\nNtp11\nRp12\n(("
    "I3\nI3\ntp13\nI186\ntp14\nbg13\nVsquare\np15\nI01\ntp16\nbag1\n(cflipfast.results\nSolution\np17\ng3\nN"
    "tp18\nRp19\n(g1\n(g2\ng3\nNtp20\nRp21\n((I4\nI4\ntp22\nI417\ntp23\nbg1\n(g2\ng3\nNtp24\nRp25\n(g22\nI0\ntp2"
    "6\nbI01\ntp27\nbag1\n(cflipfast.results\nSummary\np28\ng3\nNtp29\nRp30\n(I1\nI0\nI0\nI0\ntp31\nbag1\n(cf"
    "lipfast.results\nRecord\np32\ng3\nNtp33\nRp34\n(g1\n(g2\ng3\nNtp35\nRp36\n((I4\nI4\ntp37\nI6585\ntp38\nb"
    "NV<input>\np39\nI1\nNtp40\nbag1\n(cflipfast.results\nSolutions\np41\ng3\nNtp42\nRp43\n((lp44\nI4\na(l"
    "p45\n(lp46\nI1\naa(lp47\nI01\natp48\nbag1\n(cflipfast.solver\nSolver\np49\ng3\nNtp50\nRp51\n(g10\nVaut"
    "o\np52\ng52\nI1\nNI01\ntp53\nbacflipfast.errors\nBoardError\np54\n(Vno board\np55\ntp56\nRp57\n(dp58\n"
    "Vcause\np59\ng55\nsVsource\np60\nVa.txt\np61\nsVline\np62\nI3\nsVcolumn\np63\nI2\nsba."
)
FOUR = "bwwb/bbwb/bwwb/bwww"


@pytest.mark.parametrize("stored", [BOARD_FILE, CSV, JSON_LINES], ids=["board file", "CSV", "JSON Lines"])
def test_version_1_files(kernel, stored):
    records = list(flipfast.read_boards(as_file(stored), names=stored == BOARD_FILE))
    assert [record.board for record in records] == [Board(FOUR), Board("bwbw/wwww/bbwb/bwwb")]
    assert [record.name.lstrip("'") for record in records] == ['=Dawn, "1"', "Zoë"]


def test_version_1_the_same_bytes_are_written(kernel):
    assert [answers(BOARD_FILE, names=True, format=format) for format in ("csv", "jsonl")] == [CSV, JSON_LINES]


def test_version_1_pickles():
    *values, solver, error = pickle.loads(PICKLE.encode())
    game = Game(goal="010/111/010", pattern="square", wrap=True)
    record = Record(board=Board(FOUR), name=None, source="<input>", line=1, error=None)
    summary = Summary(boards=1, impossible=0, invalid=0, feasible=0)
    assert values == [Board("10/01"), game, flipfast.solve(FOUR), summary, record, Solutions([4], [[1]], [True])]
    assert (solver.game, solver.distance("010/111/010"), str(error)) == (game, 0, "a.txt:3:2: no board")
    assert flipfast.solve_file(io.BytesIO(FOUR.encode()), io.BytesIO()) == summary


def test_records_refuse_missing_fields():
    with pytest.raises(TypeError, match="feasible"):
        Summary(boards=1, impossible=0, invalid=0)


STORED = Path(__file__).parent / "stored"
THREE_STATES = Game(goal="off", states=3)
LEVELS = "name,board\nDawn,21/1_\nDusk,12/00\n"
TABLES = {
    "csv": "index,name,board,status,distance,presses\n1,Dawn,21/1_,optimal,4,02/20\n2,Dusk,12/00,optimal,3,00/21\n",
    "jsonl": (
        '{"index": 1, "name": "Dawn", "board": "21/1_", "status": "optimal", "distance": 4, "presses": "02/20", '
        '"moves": [[0, 1], [0, 1], [1, 0], [1, 0]]}\n{"index": 2, "name": "Dusk", "board": "12/00", '
        '"status": "optimal", "distance": 3, "presses": "00/21", "moves": [[1, 0], [1, 0], [1, 1]]}\n'
    ),
}


def stored(name):
    return base64.b64decode((STORED / f"{name}.base64").read_text())


@pytest.mark.parametrize("format", TABLES)
def test_version_2_text_tables(kernel, format):
    for text in LEVELS, TABLES[format]:
        assert answers(text, game=THREE_STATES, format=format) == TABLES[format]


@pytest.mark.parametrize("name", ["answers.parquet", "answers.arrow"])
def test_version_2_binary_tables(kernel, name):
    pyarrow = pytest.importorskip("pyarrow.dataset")
    assert answers(stored(name), game=THREE_STATES, format="csv") == TABLES["csv"]
    Path(f"old.{name}").write_bytes(stored(name))
    flipfast.solve_file(as_file(LEVELS), name, game=THREE_STATES)
    old, new = (pyarrow.dataset(path, format=name.split(".")[1]).to_table() for path in (f"old.{name}", name))
    assert old.equals(new)


def test_version_2_arrays(kernel):
    for format, name in ("distance", "distances.npy"), ("presses", "presses.npy"):
        flipfast.solve_file(as_file(LEVELS), name, game=THREE_STATES, format=format)
        old, new = np.load(io.BytesIO(stored(name))), np.load(name)
        assert (old.dtype, old.tolist()) == (new.dtype, new.tolist())
    records = flipfast.read_boards(as_file(stored("presses.npy")), game=THREE_STATES)
    assert [record.board for record in records] == [Board("02/20", states=3), Board("00/21", states=3)]


def test_version_2_pickles():
    *values, solver, distance, solve_file, apply, generate, raised = pickle.loads(
        (STORED / "values.pickle.txt").read_text().encode()
    )
    game = Game(goal="off", size=2, states=3, buttons=[[0, 1], [1, 2], [2, 3], [3]])
    machine = Game(goal="off", size=(1, 2), buttons=[[0, 1], [1]])
    assert values == [
        Board("12/_0", states=3),
        game,
        Game(goal="on", holes="100/000/000"),
        ((0, 0), (1, 1), (1, 3), (2, 0)),
        Record(Board("10/"), None, "<input>", 1, game=machine),
        Solutions([4], [[1]], [True], [2], [[1]]),
    ]
    assert type(values[3]) is Moves and (solver.game, solver.distance("22/00")) == (game, 1)
    assert (distance, solve_file) == (flipfast.distance, flipfast.solve_file)
    assert (apply, generate) == (flipfast.apply, flipfast.generate)
    kinds = errors.FlipfastError, errors.LimitError, errors.OptionError, errors.LostRowError, errors.UnclearSizeError
    assert [(type(error), str(error)) for error in raised] == [(kind, "a.txt:3:2: why") for kind in kinds]


THREE = Game(goal="off", size=3)
PACKED_BOARDS = [Board("101/101/000"), Board("101/100/011")]


def test_version_3_packs(kernel):
    pack = (STORED / "pack.json").read_text()
    assert [record.board for record in flipfast.read_boards(as_file(pack), game=THREE)] == PACKED_BOARDS
    assert answers(pack, game=THREE, format="json") == pack


def test_version_3_arrays(kernel):
    records = flipfast.read_boards(as_file(stored("boards.npy")), game=THREE)
    assert [record.board for record in records] == PACKED_BOARDS
    flipfast.solve_file(as_file(stored("boards.npy")), "hints.npy", game=THREE, format="hints")
    old, new = np.load(io.BytesIO(stored("hints.npy"))), np.load("hints.npy")
    assert (old.dtype, old.tolist()) == (new.dtype, new.tolist())


def test_version_3_steps(kernel):
    game, solver, solution, canonical = pickle.loads((STORED / "steps.pickle.txt").read_text().encode())
    assert game == solver.game == Game(goal="off", size=(1, 2), states=4, buttons=[{0: 2, 1: -1}, [1]])
    assert (solution, solution.moves, canonical) == (solver.solve("21"), ((0, 0),), flipfast.canonical)
    row = '{"board": "21/", "buttons": [{"0": 2, "1": -1}, [1]], "par": 1}\n'
    columns = {"rule_columns": {"buttons": "buttons"}, "set_fields": {"par": "distance"}}
    assert answers(row, game=Game(goal="off", states=4), **columns) == row
