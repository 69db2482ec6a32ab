"""--set writes the field that was meant, and erases no value, or else it leaves the file whole."""

import csv
import io
import json
import random
from importlib.util import find_spec
from pathlib import Path

import pytest
from hypothesis import given
from oracles import flip_answers, rows_of
from strategies import seeds

from flipfast import BoardError, FlipfastError, solve_file
from flipfast.cli import main

ONE, BAD = "1100/1000/0000/0000", "11?0/1000/0000/0000"
LEVEL = {"board": ONE}


def save(format, rows):
    path = Path(f"pack.{format}")
    if format in ("parquet", "arrow"):
        table = pytest.importorskip("pyarrow").Table.from_pylist(rows)
        parquet, feather = pytest.importorskip("pyarrow.parquet"), pytest.importorskip("pyarrow.feather")
        (parquet.write_table if format == "parquet" else feather.write_feather)(table, path)
    elif format == "csv":
        with path.open("w", newline="") as file:
            csv.writer(file).writerows([rows[0], *(row.values() for row in rows)])
    else:
        path.write_text(json.dumps(rows) if format == "json" else "".join(json.dumps(row) + "\n" for row in rows))
    return path


def load(path):
    if path.suffix in (".parquet", ".arrow"):
        module = pytest.importorskip("pyarrow.parquet" if path.suffix == ".parquet" else "pyarrow.feather")
        return module.read_table(path).to_pylist()
    if path.suffix == ".csv":
        return list(csv.DictReader(io.StringIO(path.read_text())))
    return json.loads(path.read_text()) if path.suffix == ".json" else [*map(json.loads, path.read_text().splitlines())]


def assert_refused(path, message, **options):
    before = path.read_bytes()
    with pytest.raises(FlipfastError, match=message):
        solve_file(path, path, keep_going=True, **options)
    assert path.read_bytes() == before and not list(Path().glob(".*.tmp"))


@pytest.mark.parametrize(
    ("pack", "column", "name", "meant"),
    [
        ({"levels": [LEVEL | {"par": 9}]}, None, ".levels.par", "par"),
        ({"levels": [LEVEL | {"par": 9}]}, None, "levels.par", "levels"),
        ({"a": LEVEL | {"par": 9}}, ".*.board", "*.par", r"\*"),
        ({"levels": [LEVEL | {"a.b": {"par": 9}}]}, None, "a.b.par", "a.b"),
        ({"puzzle": LEVEL, "par": 9}, None, "par", "par"),
        ([{"puzzle": LEVEL}] * 30 + [{"Par": None, "data": 1, "puzzle": LEVEL}], None, "par", "Par"),
        ([{"par": 9, "data": {"puzzle": LEVEL}}], None, "par", "par"),
        ([{"puzzle": LEVEL, "scoring": {"par": 9}}], None, "scoring.par", "scoring"),
        ({"a": {"puzzle": LEVEL, "par": 9}}, ".*.puzzle.board", "par", "par"),
    ],
    ids=range(9),
)
def test_a_new_key_that_means_another_field_is_refused(pack, column, name, meant):
    message = rf"^pack\.json:1: .*leave the (outer )?field '{meant}' as it is.*recipes\.md"
    assert_refused(save("json", pack), message, column=column, set_fields={name: "distance"})


@pytest.mark.parametrize("format", ["json", "jsonl", "parquet", "arrow"])
@pytest.mark.parametrize("scoring", [{"par": 9}, [{"par": 9}]], ids=["object", "array"])
def test_a_path_into_the_record_is_refused(format, scoring):
    path = save(format, [LEVEL | {"scoring": None}] * 300 + [LEVEL | {"scoring": scoring}])
    assert_refused(path, "leave the field 'scoring'", set_fields={"Scoring.par": "distance"})


@pytest.mark.parametrize(
    ("pack", "column", "name"),
    [
        ([LEVEL | {"scoring": {"par": 9}, "scoring.par": "NEW"}], None, "scoring.par"),
        ([LEVEL | {".par": "NEW"}], None, ".par"),
        ([{"par": 9, "data": LEVEL | {"par": "NEW"}}], None, "par"),
        ([{"par": 9, "levels": [LEVEL | {"par": "ADDED"}]}], None, "par"),
        ({"par": 9, "a": LEVEL | {"par": "ADDED"}}, ".*.board", "par"),
        ([{"best": 2, "data": LEVEL | {"best": [1], "best.par": "ADDED"}}], None, "best.par"),
    ],
    ids=range(6),
)
def test_any_other_name_is_replaced_or_added(pack, column, name):
    text = json.dumps(pack)
    Path("pack").write_text(text.replace(f', "{name}": "ADDED"', ""))
    solve_file("pack", "pack", column=column, set_fields={name: "distance"})
    assert Path("pack").read_text() == text.replace('"NEW"', "1").replace('"ADDED"', "1")


@pytest.mark.parametrize("format", ["csv", "json", "jsonl", "parquet", "arrow"])
def test_a_damaged_row_loses_no_value_in_place(format):
    path = save(format, [{"board": board, "par": 0} for board in (BAD, ONE, BAD)])
    errors, label = [], {"set_fields": {"par": "distance", "status": "status"}}
    assert_refused(path, r"unchanged.* 2 damaged rows: mend .* another file", on_error=errors.append, **label)
    assert len(errors) == 2
    with path.open("rb") as source, pytest.raises(BoardError, match="unchanged"):
        solve_file(source, path, keep_going=True, **label)
    copy = path.with_stem("copy")
    for source in path, copy:  # The copy has empty fields and the status `invalid`, which a second run does not lose.
        assert solve_file(source, copy, keep_going=True, **label).invalid == 2
        assert [str(row["par"] or "") for row in load(copy)] == ["", "1", ""]


def test_a_time_that_python_cannot_hold_is_a_value():
    pa = pytest.importorskip("pyarrow")
    path = save("arrow", [{"board": BAD, "par": pa.scalar(2**60, pa.timestamp("ms"))}])
    assert_refused(path, "1 damaged row", set_fields={"par": "distance"})


def test_the_command_tells_forgotten_symbols_from_a_meta_object(capfd):
    path = save("json", {"meta": {"v": 1}, "a": {"board": "##../#.../..../....", "par": 9}})
    text, flags = path.read_text(), ["--column", ".*.board", "--set", "par=distance", "--keep-going"]
    assert main([str(path), "-o", str(path), *flags]) == 2 and path.read_text() == text
    assert capfd.readouterr().err.splitlines()[2].startswith("pack.json: the file is unchanged")
    assert main([str(path), "-o", str(path), *flags, "--symbols", ".#"]) == 2
    assert path.read_text() == text.replace("9", "1") and "unchanged" not in capfd.readouterr().err


def leaves(value, keys=()):
    """Every simple value that is not empty, by its keys."""
    if isinstance(value, dict | list):
        items = value.items() if isinstance(value, dict) else enumerate(value)
        return {place: leaf for key, item in items for place, leaf in leaves(item, (*keys, key)).items()}
    return {} if value in (None, "") else {keys: str(value)}


@given(seeds)
def test_in_place_the_file_is_unchanged_or_keeps_every_other_value(seed):
    rng = random.Random(seed)
    format = rng.choice(["csv", "json", "json", "jsonl", *(["parquet", "arrow"] if find_spec("pyarrow") else [])])
    name = rng.choice(["par", "par", "best", "scoring.par"])
    inside = ("data",) if format == "json" and rng.random() < 0.5 else ()
    damage, rows, answered = rng.choice([0, 0.1, 1]), [], {}
    for n in range(rng.choice([1, 3, 40])):
        bits, is_damaged = rng.choice([19, 0, rng.getrandbits(16)]), rng.random() < damage
        level = {
            "id": n,
            "board": BAD if is_damaged else "/".join(rows_of(bits, (4, 4))),
            "par": rng.choice([77, None]),
        }
        level |= {"scoring": {"par": 88}} if format != "csv" and seed % 2 else {}
        rows.append({"data": level, "best": 99} if inside else level)
        if not is_damaged:
            answered[n, *inside, name] = flip_answers([bits]).strip()
    path = save(format, rows)
    before, old = path.read_bytes(), leaves(load(path))
    try:
        solve_file(path, path, set_fields={name: "distance"}, keep_going=rng.random() < 0.8)
    except FlipfastError:
        assert path.read_bytes() == before
        assert len(answered) < len(rows) or name != "par"
    else:
        assert leaves(load(path)) == {place: leaf for place, leaf in (old | answered).items() if leaf != "Impossible"}
        assert not (inside and name == "best") and not (name == "scoring.par" and "scoring" in level)
