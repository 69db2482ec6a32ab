"""Other threads may change what a call is reading. Without the GIL, a careless read would crash Python."""

import subprocess
import sys

import pytest

SCRIPT = """
import contextlib, itertools, os, sys, threading, flipfast

rows, names = [], itertools.count()

def change_the_environment():
    os.environ[f"FLIPFAST_TEST_{next(names)}"] = "1" * 100  # The C library moves its array as that grows.

def change_the_list():
    rows[:] = [[1, 1, 0, 0], [1, 0, 0, 0], [0] * 4, [0] * 4]
    rows.clear()

def change():
    for _ in range(int(sys.argv[2])):
        globals()[sys.argv[1]]()

assert flipfast.distance(19) == 1
(thread := threading.Thread(target=change)).start()
while thread.is_alive():
    assert flipfast.distance(19) == 1
    with contextlib.suppress(flipfast.BoardError):
        assert sys.argv[1] != "change_the_list" or flipfast.distance(rows) == 1
"""


@pytest.mark.skipif(getattr(sys, "_is_gil_enabled", lambda: True)(), reason="needs free-threaded Python")
@pytest.mark.parametrize(("change", "times"), [("change_the_environment", 4000), ("change_the_list", 300_000)])
def test_a_change_in_another_thread(change, times):
    for _ in range(5):
        done = subprocess.run([sys.executable, "-Pc", SCRIPT, change, str(times)], capture_output=True, text=True)
        assert (done.returncode, done.stderr) == (0, "")
