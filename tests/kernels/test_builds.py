"""A clone whose extension is older than its sources is neither timed nor tested."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from oracles import FOUR

import flipfast
from flipfast.kernels import builds

ROOT = Path(__file__).resolve().parents[2]


def python(*arguments):
    done = subprocess.run([sys.executable, "-m", *arguments], input=FOUR, capture_output=True, text=True)
    return done.returncode, done.stdout + done.stderr


@pytest.mark.slow
def test_a_stale_extension_stops_the_benchmarks_and_the_tests():
    ignored = shutil.ignore_patterns("*.pyx", "*.pxi", "*.h", "*.c")
    shutil.copytree(Path(flipfast.__file__).parent, "flipfast", ignore=ignored)
    for folder in "tests", "benchmarks":
        Path(folder).mkdir()
        shutil.copy(ROOT / folder / "conftest.py", folder)
    bench = "flipfast", "bench", "-", "--seconds", "0.05"
    assert python(*bench)[0] == 0  # An installed package has no sources.
    Path("flipfast/kernels/scan/scan.h").touch()
    for command in bench, ("pytest", "tests"), ("pytest", "benchmarks"):
        status, text = python(*command)
        assert status and "older than scan.h: run `pip install -e .`" in text
    assert python("flipfast") == (0, "4\n") and python(*bench, "--backend", "python")[0] == 0
    os.utime("flipfast/kernels/scan/scan.h", (0, 0))
    assert python(*bench)[0] == 0


@pytest.mark.skipif(os.name != "posix", reason="needs symbolic links")
def test_a_link_to_nothing_is_no_source(monkeypatch):
    monkeypatch.setattr(builds, "FOLDER", Path.cwd())
    Path(".#bfs.pxi").symlink_to("editor@host.1234")
    builds.check_not_stale()
    Path("bfs.pxi").touch()
    with pytest.raises(flipfast.FlipfastError, match=r"older than bfs\.pxi"):
        builds.check_not_stale()
