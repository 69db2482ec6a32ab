"""NumPy, Parquet and Arrow files, in and out."""

import datetime
import gzip
import io
import sys
from pathlib import Path

import numpy as np
import pytest
from helpers import answers, run
from oracles import by_elimination

from flipfast import LIGHTS_OUT, Board, BoardError, FlipfastError, Game, apply, distances, read_boards, solve_file
from flipfast.cli import main

FIVE = Game(goal="off", size=5)
BOARDS = np.random.default_rng(0).integers(0, 2, (40, 5, 5), dtype=np.uint8)
BOARDS[::2] = apply(np.zeros_like(BOARDS[::2]), BOARDS[::2], game=FIVE)
PACKED = [Board(board).bits for board in BOARDS]
BEST = [by_elimination(bits, (5, 5)) for bits in PACKED]
WANT = [None if presses is None else presses.bit_count() for presses in BEST]
TEXT = "".join("Impossible\n" if distance is None else f"{distance}\n" for distance in WANT)
STRINGS = ["/".join("".join(map(str, row)) for row in board) for board in BOARDS]


@pytest.fixture
def pa():
    pytest.importorskip("pyarrow.parquet")
    return sys.modules["pyarrow"]


def saved(array, save=np.save):
    save(file := io.BytesIO(), array)
    return file.getvalue()


def test_numpy_files_of_every_shape(kernel, monkeypatch):
    monkeypatch.setattr("flipfast.readers.arrays.npy.BLOCK", 300)
    shapes = [BOARDS, BOARDS[:, None], BOARDS.reshape(40, 25), np.array(PACKED), np.array(STRINGS)]
    for array in [*shapes, BOARDS.astype(bool), BOARDS.astype(">f4"), np.asfortranarray(BOARDS)]:
        for data in saved(array), saved(array, np.savez_compressed), gzip.compress(saved(array)):
            assert answers(data, game=FIVE) == TEXT


def test_an_archive_of_several_arrays():
    np.savez("two.npz", goals=BOARDS * 0, states=BOARDS)
    assert run("two.npz", "--game", "lights-out", "--column", "states")[1] == TEXT
    assert "--column" in run("two.npz", "--game", "lights-out")[2]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (saved(np.array([{}], object)), "never unpickles"),
        (saved(BOARDS)[:-1], "cut off"),
        (saved(BOARDS)[:20], "header"),
        (saved(BOARDS) * 2, "goes on after"),
        (saved(BOARDS, np.savez)[:-30], "cut off"),
        (saved(BOARDS[0]), r"shape \(N, rows, cols\)"),
        (
            saved(np.concatenate([BOARDS, np.eye(5)[None, ::-1] * 2])),
            r"row 41: expected 0 or 1, found 2.0, at \[0, 4\]",
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_numpy_files(data, message):
    with pytest.raises(BoardError, match=message):
        answers(data, game=LIGHTS_OUT)


def test_numpy_output():
    solve_file(io.BytesIO("\n".join([*STRINGS, "oops"]).encode()), "d.npy", game=FIVE, keep_going=True)
    assert np.load("d.npy").dtype == np.int32 and np.load("d.npy").tolist() == [
        -1 if d is None else d for d in WANT
    ] + [-2]
    solve_file(io.BytesIO(saved(BOARDS)), "p.npy", game=FIVE, format="presses")
    assert [Board(grid).bits for grid in np.load("p.npy")] == [presses or 0 for presses in BEST]
    solve_file(io.BytesIO(), "none.npy")
    assert np.load("none.npy").shape == (0,)


def columns(pa):
    flat = BOARDS.reshape(40, 25)
    return [
        pa.array(STRINGS),
        pa.array(STRINGS, pa.large_string()),
        pa.array(STRINGS).dictionary_encode(),
        pa.array([text if n % 3 else text.replace("/", "") for n, text in enumerate(STRINGS)]),
        pa.array([text.split("/") for text in STRINGS]),
        pa.array(BOARDS.tolist()),
        pa.array(flat.astype(bool).tolist()),
        pa.array(flat.tolist(), pa.list_(pa.int8(), 25)),
        pa.array(PACKED),
    ]


def test_parquet_and_arrow_columns(kernel, pa):
    for column in columns(pa):
        table = pa.table({"name": range(40), "Board": column})
        pa.parquet.write_table(table, "in.parquet", row_group_size=17)
        for name, new in ("in.arrow", pa.ipc.new_file), ("in.arrows", pa.ipc.new_stream):
            with new(name, table.schema) as writer:
                writer.write_table(table, 17)
        for name in "in.parquet", "in.arrow", "in.arrows":
            assert answers(Path(name).read_bytes(), game=FIVE) == TEXT
        assert distances(column[3:], game=FIVE).tolist() == [-1 if d is None else d for d in WANT[3:]]
    assert [(r.name, r.line, r.board.bits) for r in read_boards("in.parquet", game=FIVE)] == [
        (str(n), n + 1, PACKED[n]) for n in range(40)
    ]


@pytest.mark.parametrize("library", ["polars", "pandas"])
def test_columns_of_data_frames(pa, library):
    series = pytest.importorskip(library).Series
    for values in STRINGS, BOARDS.tolist(), [text.split("/") for text in STRINGS], PACKED:
        assert distances(series(values)[5:], game=FIVE).tolist() == [-1 if d is None else d for d in WANT[5:]]


@pytest.mark.parametrize("bad", [None, "short", "null inside"])
def test_a_bad_row_is_named(pa, bad):
    rows = BOARDS.reshape(40, 25).tolist()
    rows[30] = {None: None, "short": rows[30][1:], "null inside": [None, *rows[30][1:]]}[bad]
    pa.parquet.write_table(pa.table({"board": rows}), "in.parquet")
    Path("out.parquet").write_text("old")
    with pytest.raises(BoardError, match=r"in\.parquet: row 31: "):
        solve_file("in.parquet", "out.parquet", game=FIVE)
    assert Path("out.parquet").read_text() == "old"
    solve_file("in.parquet", "out.parquet", game=FIVE, keep_going=True, set_fields={"status": "status"})
    table = pa.parquet.read_table("out.parquet").to_pydict()
    assert table["board"] == rows and [n for n, status in enumerate(table["status"]) if status == "invalid"] == [30]


@pytest.mark.parametrize("name", ["out.parquet", "out.arrow", "out.feather"])
@pytest.mark.slow
def test_the_csv_formats_columns(pa, name):
    text = "name,board\n" + "".join(f"={n},{board}\n" for n, board in enumerate(STRINGS * 10))
    solve_file(io.BytesIO(text.encode()), name, game=FIVE)
    table = pa.parquet.read_table(name) if name.endswith("parquet") else pa.ipc.open_file(name).read_all()
    rows = [line.split(",") for line in answers(text, game=FIVE, format="csv").replace("'", "").splitlines()]
    assert [
        table.column_names,
        *(["" if v is None else str(v) for v in row.values()] for row in table.to_pylist()),
    ] == rows
    assert table.schema.field("distance").type == pa.int32()
    assert main(["check", name, "--game", "lights-out", "--answer-column", "distance"]) == 0


def test_labelling_in_place(pa):
    table = pa.table({"par": ["x"] * 40, "board": STRINGS, "tags": [{"a": [1.5]}] * 40}).replace_schema_metadata(
        {"k": "v"}
    )
    pa.parquet.write_table(table, "in.parquet")
    assert (
        run("in.parquet", "--game", "lights-out", "--set", "PAR=distance", "--set", "ways", "-o", "in.parquet")[0] == 0
    )
    found = pa.parquet.read_table("in.parquet")
    assert (
        found.drop_columns("ways").to_pydict() == table.to_pydict() | {"par": WANT}
        and found.schema.metadata[b"k"] == b"v"
    )
    assert found["ways"].is_null().to_pylist() == [distance is None for distance in WANT]


def test_tensors_keep_their_shape(pa):
    boards = apply(np.zeros((300, 2, 8), np.uint8), moves=np.arange(300) % 16, game=LIGHTS_OUT)
    for array in boards, boards[:, None].copy():
        tensors = pa.FixedShapeTensorArray.from_numpy_ndarray(array)
        pa.parquet.write_table(pa.table({"board": tensors}), "in.parquet")
        found = [record.board for record in read_boards("in.parquet", game=LIGHTS_OUT)]
        assert found == list(map(Board, boards)) and distances(tensors[7:], game=LIGHTS_OUT).tolist() == [1] * 293
    with pytest.raises(BoardError, match="row by row"):
        distances(pa.FixedShapeTensorArray.from_numpy_ndarray(boards.transpose(0, 2, 1)), game=LIGHTS_OUT)


@pytest.mark.slow
def test_numbers_that_look_like_flat_boards_get_a_note(pa, capfd):
    for numbers, is_noted in ([10011, 1000], True), ([1, 0, 0, 1], True), ([10011, 19], False):
        pa.parquet.write_table(pa.table({"board": numbers}), "in.parquet")
        np.save("in.npy", numbers)
        for name in "in.parquet", "in.npy":
            main([name])
            assert ("packed board" in capfd.readouterr().err) == is_noted


@pytest.mark.parametrize(("time", "unit"), [(253402214400 * 10**6, "us"), (10**18 + 1, "ns")])
def test_labelling_keeps_timestamps_and_the_codec(pa, time, unit):
    table = pa.table({"board": STRINGS[:1], "until": pa.array([time], pa.timestamp(unit))})
    options = {"use_deprecated_int96_timestamps": True, "store_schema": False, "compression": "zstd"}
    pa.parquet.write_table(table, "in.parquet", **options)
    solve_file("in.parquet", "in.parquet", game=FIVE, set_fields={"par": "distance"})
    assert pa.parquet.read_table("in.parquet", coerce_int96_timestamp_unit=unit)["until"] == table["until"]
    assert pa.parquet.read_metadata("in.parquet").schema.column(1).physical_type == "INT96"
    assert pa.parquet.read_metadata("in.parquet").row_group(0).column(0).compression == "ZSTD"


def test_categories_that_change_between_row_groups(pa, monkeypatch):
    monkeypatch.setattr("flipfast.writers.arrow.GROUP_ROWS", 1)
    parts = [pa.table({"board": STRINGS, "kind": pa.array([kind] * 40).dictionary_encode()}) for kind in "ab"]
    with pa.parquet.ParquetWriter("in.parquet", parts[0].schema) as writer:
        for part in parts:
            writer.write_table(part)
    solve_file("in.parquet", "out.feather", game=FIVE, set_fields={"par": "distance"})
    found = pa.ipc.open_file("out.feather").read_all().to_pydict()
    assert found == {"board": STRINGS * 2, "kind": ["a"] * 40 + ["b"] * 40, "par": WANT * 2}


def test_names_of_other_types(pa):
    for name, text in (datetime.date(2020, 1, 2), "2020-01-02"), (b"x", "x"):
        pa.parquet.write_table(pa.table({"name": [name], "board": STRINGS[:1]}), "in.parquet")
        assert next(read_boards("in.parquet", game=FIVE)).name == text


def test_check_takes_answers_as_numpy_saves_them():
    np.save("in.npy", BOARDS)
    solve_file("in.npy", "presses.npy", game=FIVE, format="presses")
    np.save("gaps.npy", np.array(WANT, float)[:, None])
    np.savetxt("saved.txt", distances(BOARDS, game=FIVE))
    for answers_and_flags in ["presses.npy", "--format", "presses"], ["gaps.npy"], ["saved.txt"]:
        assert run("check", "in.npy", *answers_and_flags, "--game", "lights-out") == (0, "", "40 checked, 0 wrong\n")
    np.save("presses.npy", np.zeros_like(BOARDS))
    out = run("check", "in.npy", "presses.npy", "--format", "presses", "--game", "lights-out")[1]
    assert out.count("solvable: claimed impossible") == sum(map(bool, WANT))


def test_a_cut_off_parquet_file(pa):
    pa.parquet.write_table(pa.table({"board": STRINGS}), "in.parquet")
    with pytest.raises(BoardError, match="cut off or corrupt"):
        answers(Path("in.parquet").read_bytes()[:-9], game=FIVE)


def test_without_pyarrow(monkeypatch):
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    for call in lambda: answers(b"PAR1\x15...."), lambda: solve_file(io.BytesIO(), "out.parquet"):
        with pytest.raises(FlipfastError, match=r"flipfast\[arrow\]"):
            call()


def test_tensors_of_other_shapes(pa):
    flat = pa.FixedShapeTensorArray.from_numpy_ndarray(np.ones((3, 16), "u1"))
    layered = pa.FixedShapeTensorArray.from_numpy_ndarray(np.ones((3, 2, 4, 4), "u1"))
    assert distances(flat).tolist() == [0, 0, 0]
    with pytest.raises(BoardError, match=r"tensors of shape \(rows, cols\); found \(2, 4, 4\)"):
        distances(layered)


def test_the_note_about_numbers_is_given_once(pa):
    pa.parquet.write_table(pa.table({"board": [1, 10, 11, 100]}), "in.parquet", row_group_size=2)
    assert run("in.parquet")[2].count("read as a packed board") == 1


@pytest.mark.parametrize("options", [{"name_column": "id"}, {"set_fields": {"par": "distance"}}])
def test_a_numpy_file_has_no_fields(options):
    np.save("in.npy", np.ones((2, 4, 4), "u1"))
    with pytest.raises(FlipfastError, match="holds only boards"):
        solve_file("in.npy", "out.txt", **options)


@pytest.mark.parametrize("options", [{"template": "{distance}"}, {"format": "moves"}])
def test_parquet_output_has_only_the_columns_of_csv(pa, options):
    np.save("in.npy", np.ones((2, 4, 4), "u1"))
    with pytest.raises(FlipfastError, match="columns of the CSV format"):
        solve_file("in.npy", "out.parquet", **options)


def test_numpy_output_takes_no_template():
    np.save("in.npy", np.ones((2, 4, 4), "u1"))
    with pytest.raises(FlipfastError, match="holds --format distance"):
        solve_file("in.npy", "out.npy", template="{distance}")


@pytest.mark.parametrize("options", [{"template": "{distance}"}, {"format": "csv"}])
def test_set_takes_no_other_format(options):
    with pytest.raises(FlipfastError, match="no --format or --template"):
        answers("board\n1100/1000/0000/0000\n", set_fields={"par": "distance"}, **options)
