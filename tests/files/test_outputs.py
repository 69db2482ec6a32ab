"""No output replaces a file with less than it held."""

import contextlib
import json
from pathlib import Path

import pytest
from helpers import as_file
from oracles import ANSWERS, PAIR

from flipfast import FlipfastError, solve_file
from flipfast.cli import main

TABLE = "board\n1100/1000/0000/0000\n"
LABEL = {"set_fields": {"par": "distance"}}


@pytest.fixture(autouse=True)
def inputs(scratch_folder):
    Path("in.txt").write_text(PAIR)
    Path("in.csv").write_text(TABLE)


@pytest.mark.parametrize("name", ["a.xlsx", "a.NPZ", "a.zip", "a.pkl", "a.sqlite", "a.png", "a.pdf", "a.tar.gz"])
def test_a_binary_format_that_we_do_not_write_is_refused(name, capfd):
    Path(name).write_bytes(b"kept")
    commands = "in.txt", "in.csv --set distance", "generate 1", "show in.txt", "stats in.txt", "info", "bench"
    for command in *commands, "check in.txt in.txt":
        assert main([*command.split(), "-o", name]) == 2
        assert capfd.readouterr().err.startswith(f"{name}: flipfast does not write")
    with pytest.raises(FlipfastError, match="does not write"):
        solve_file("in.txt", name)
    assert main(["in.txt", "--suffix", name[1:], "-o", "new"]) == 2
    assert Path(name).read_bytes() == b"kept" and sorted(map(str, Path().iterdir())) == [name, "in.csv", "in.txt"]


@pytest.mark.parametrize("name", ["a.result", "a.tsv", "a.2", "a"])
def test_any_other_name_is_text_with_no_note(name, capfd):
    assert main(["in.txt", "-o", name]) == 0
    assert Path(name).read_text() == ANSWERS and capfd.readouterr() == ("", "")


def test_a_json_file_holds_json():
    assert main(["in.txt", "-o", "a.json"]) == main(["generate", "2", "-o", "b.json"]) == 0
    assert main(["in.txt", "--suffix", ".json"]) == 0
    solve_file("in.txt", "c.json")
    for name in "a.json", "b.json", "c.json", "in.json":
        assert [item["index"] for item in json.loads(Path(name).read_text())] == [1, 2]
    for options in {"format": "distance"}, {"template": "{distance}"}:
        solve_file("in.txt", "a.json", **options)
        assert Path("a.json").read_text() == ANSWERS


FOR_ANY_FILE = "a=1/85/.part.crc", "_spark_metadata", "a=1/85/dataset_infos.json", "dataset_infos.json"
FOR_BINARY_FILES = (
    *("a=1/85/_metadata", "a=1/85/dataset_info.json", "_metadata", "_delta_log"),
    *("metadata/00001-7f.metadata.json", "metadata/v1.metadata.json.gz"),
)


@pytest.mark.parametrize("other", [*FOR_ANY_FILE, *FOR_BINARY_FILES])
@pytest.mark.parametrize("format", ["csv", "json", "parquet", "arrow"])
def test_a_file_that_another_describes_is_not_rewritten(other, format):
    is_binary = format in ("parquet", "arrow")
    if is_binary:
        pytest.importorskip("pyarrow")
    part = Path("set [1]/a=1/85/part")  # Its contents decide, and not its name.
    part.parent.mkdir(parents=True)
    solve_file(as_file(TABLE), f"table.{format}")
    part.write_bytes(before := Path(f"table.{format}").read_bytes())
    Path("set [1]/metadata").mkdir()
    Path("set [1]", other).touch()
    assert solve_file(part, part.with_name("new"), **LABEL).boards == 1
    if is_binary or other in FOR_ANY_FILE:
        with pytest.raises(FlipfastError, match=f"{Path(other).name} describes this file"):
            solve_file(part, part, **LABEL)
        assert part.read_bytes() == before
    else:
        solve_file(part, part, **LABEL)
        assert part.read_bytes() == part.with_name("new").read_bytes() != before


@pytest.mark.parametrize("folder", ["par=7", "Par=7/k=1", "p%61r=7"])
def test_a_label_is_not_hidden_behind_a_folder(folder, capfd):
    (part := Path("data", folder, "a.csv")).parent.mkdir(parents=True)
    part.write_text(TABLE)
    Path("link").symlink_to(part.parent)
    for flags in ["-o", str(part)], ["-o", "link/a.csv"], ["--suffix", ".csv", "-o", "out"]:
        assert main([str(part), "--set", "par=distance", *flags]) == 2
        assert f"{folder.split('/')[0]!r} would hide" in capfd.readouterr().err
    assert part.read_text() == TABLE and not list(Path().glob("out/**/*.csv"))
    assert solve_file(part, "par=7.csv", **LABEL).boards == solve_file(part, part, set_fields={"p": "ways"}).boards == 1


def test_other_files_near_a_table_do_not_describe_it():
    Path("metadata").mkdir()
    for name in "metadata/notes.json", "dataset_info.json":
        Path(name).touch()
    Path("own").mkdir()
    Path("own/a.csv").write_text(TABLE)
    Path("link.csv").symlink_to("own/a.csv")
    assert solve_file("own/a.csv", "own/a.csv", **LABEL).boards == 1
    Path("own/.a.csv.crc").touch()
    for dest in "own/a.csv", "link.csv":  # A checksum goes stale wherever the new contents come from.
        with pytest.raises(FlipfastError, match=r"\.a\.csv\.crc"):
            solve_file(as_file(TABLE), dest, **LABEL)


def test_a_table_in_place_keeps_its_format_whatever_its_name():
    Path("a.json").write_text(TABLE)
    solve_file("a.json", "a.json", **LABEL)
    assert Path("a.json").read_text().startswith("board,par")


@pytest.mark.parametrize(
    ("flags", "written"),
    [
        (["--set", "par=distance", "-o", "out"], ["out/k=a/j=1/p.csv", "out/k=b/j=1/p.csv"]),
        (["--set", "par=distance", "-o", "run=7/j=1"], ["run=7/j=1/k=a/p.csv", "run=7/j=1/k=b/p.csv"]),
        (["-o", "out"], []),
    ],
)
def test_labelled_parts_keep_their_partitions(flags, written):
    for key in "ab":
        Path(f"run=7/k={key}/raw/j=1").mkdir(parents=True)
        Path(f"run=7/k={key}/raw/j=1/p.csv").write_text(TABLE)
    folder = "." if flags[-1] != "out" else "run=7"
    with contextlib.chdir(folder):
        status = main([f"{'run=7/' * (folder == '.')}k=*/raw/*/p.csv", "--suffix", ".csv", *flags])
        assert status == (0 if written else 2)  # Without --set, the two would share an answer file.
        assert sorted(path.as_posix() for path in Path(flags[-1]).glob("**/p.csv")) == written
