"""What changes when the command writes to a terminal."""

import contextlib
import json
import os
import select
import subprocess
import time

import pytest
from helpers import COMMAND
from oracles import FOUR, PAIR

pty = pytest.importorskip("pty")


def on_terminal(stream, *arguments, stdin=PAIR, wait_for=None):
    """What the terminal receives. The input stays open until `wait_for` shows, or for 2 seconds if it is empty."""
    ours, theirs = pty.openpty()
    streams = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL, stream: theirs}
    env = {key: value for key, value in os.environ.items() if key != "NO_COLOR"} | {"TERM": "xterm-256color"}
    seen = b""
    with subprocess.Popen([*COMMAND, *arguments], stdin=subprocess.PIPE, env=env, **streams) as process:
        os.close(theirs)
        process.stdin.write(stdin.encode())
        process.stdin.flush()
        time.sleep(2 * (wait_for == ""))
        while wait_for and wait_for.encode() not in seen and select.select([ours], [], [], 30)[0]:
            seen += os.read(ours, 4096)
        process.stdin.close()
        with contextlib.suppress(OSError):
            while data := os.read(ours, 4096):
                seen += data
    os.close(ours)
    assert process.returncode == 0
    return seen.decode()


def test_progress_appears_on_a_slow_run():
    seen = on_terminal("stderr", wait_for="boards/s")
    assert "<stdin>" in seen and "boards/s" in seen and "\x1b[?25l" not in seen  # the cursor is never hidden


@pytest.mark.slow
def test_quiet_hides_it():
    assert on_terminal("stderr", "--quiet", wait_for="") == ""


def test_pictures():
    assert "●" in (seen := on_terminal("stdout", "show", "-")) and "\x1b[" in seen
    assert "█" in on_terminal("stdout", "stats")


def test_a_name_cannot_move_the_cursor():
    assert "a\\rb" in on_terminal("stdout", "--format", "csv", stdin=json.dumps({"name": "a\rb", "board": FOUR}))


@pytest.mark.slow
def test_a_long_search_shows_its_progress():
    seen = on_terminal(
        "stderr", "--game", "lights-out", "--backend", "python", stdin=("1" * 61 + "\n") * 61, wait_for="class"
    )
    assert "ranking class" in seen


@pytest.mark.slow
def test_counting_a_whole_game_shows_its_progress():
    arguments = "stats", "--all", "--game", "lights-out", "--size", "3x7", "--backend", "python"
    assert "counting boards" in on_terminal("stderr", *arguments, stdin="", wait_for="counting")


def test_the_bare_command_says_that_it_is_waiting():
    ours, theirs = pty.openpty()
    os.write(ours, b"\x04")  # Ctrl-D
    done = subprocess.run(COMMAND, stdin=theirs, capture_output=True, text=True, timeout=60)
    os.close(ours)
    os.close(theirs)
    assert done.stderr.startswith("note: waiting for boards") and done.stderr.count("\n") == 1
