"""Whatever goes wrong, the old output survives and the message says why."""

import io
import os
import random
import signal
import stat
import subprocess
import sys
import threading
import time
from pathlib import Path

import pytest
from helpers import COMMAND, chunks_of, run
from oracles import ANSWERS, FOUR, PAIR, play, rows_of

from flipfast import BoardError, Solver

resource = pytest.importorskip("resource")
PIPES = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
# A background job ignores Ctrl-C, and the command would inherit that.
PIPES["preexec_fn"] = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)


@pytest.fixture
def old_output():
    Path("out").mkdir()
    Path("out/answers.txt").write_text("old")
    yield "out/answers.txt"
    assert Path("out/answers.txt").read_text() == "old" and os.listdir("out") == ["answers.txt"]


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def without_privileges():
    """Root may read and write anything, unless it gives up the capabilities that let it."""
    import ctypes

    for capability in (1, 2) if os.geteuid() == 0 else ():  # CAP_DAC_OVERRIDE, CAP_DAC_READ_SEARCH
        ctypes.CDLL(None).prctl(24, capability, 0, 0, 0)  # PR_CAPBSET_DROP


def test_bad_input(old_output):
    assert run("-o", old_output, stdin=FOUR + "oops\n")[0] == 2


@pytest.mark.parametrize("boards", [10, 100_000], ids=["on closing", "on writing"])
def test_no_room_to_write(old_output, boards):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))

    assert run("-o", old_output, stdin=PAIR * boards, preexec_fn=limit)[::2] == (2, f"{old_output}: File too large\n")


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
def test_a_full_disk_behind_standard_output():
    with open("/dev/full", "wb") as full:
        done = subprocess.run(COMMAND, input=PAIR.encode(), stdout=full, stderr=subprocess.PIPE)
    assert (done.returncode, done.stderr) == (2, b"<stdout>: No space left on device\n")


def test_a_closed_pipe_ends_it_quietly():
    Path("in.txt").write_text(PAIR * 200_000)
    with subprocess.Popen([*COMMAND, "in.txt"], **PIPES) as process:
        assert process.stdout.readline() == b"4\n"
        process.stdout.close()
        assert (process.wait(60), process.stderr.read()) == (141, b"")


def test_inputs_that_cannot_be_read(old_output):
    Path("secret.txt").touch(0)
    for name, why in (
        ("secret.txt", "Permission denied"),
        (".", "this is a folder: name its files with a pattern, such as ./*.in"),
        ("no", "No such file or directory"),
    ):
        assert run(name, "-o", old_output, preexec_fn=without_privileges) == (2, "", f"{name}: {why}\n")


def test_outputs_that_cannot_be_written(old_output):
    os.chmod(old_output, 0o444)
    for name, why in (
        (old_output, "Permission denied"),
        ("out", "Is a directory"),
        ("a/b", "No such file or directory"),
    ):
        assert run("-o", name, stdin=PAIR, preexec_fn=without_privileges) == (2, "", f"{name}: {why}\n")


@pytest.mark.parametrize("threads", [1, 3])
def test_a_file_that_shrinks(old_output, threads):
    Path("in.txt").write_text("N/A\n" + PAIR * 10_000)
    with chunks_of(4000), pytest.raises(BoardError, match=r"in\.txt: the file shrank"):
        solver = Solver(threads=threads)
        solver.solve_file("in.txt", old_output, keep_going=True, on_error=lambda _: os.truncate("in.txt", 200_004))


@pytest.mark.parametrize(
    ("number", "status"), [(signal.SIGINT, -signal.SIGINT), (signal.SIGTERM, 143), (signal.SIGKILL, -9)]
)
def test_signals_during_output(old_output, number, status):
    with subprocess.Popen([*COMMAND, "-o", old_output], **PIPES) as process:
        process.stdin.write(PAIR.encode() * 100_000)
        process.stdin.flush()
        wait_until(lambda: any(path.stat().st_size > 100 for path in Path("out").iterdir()))
        process.send_signal(number)
        assert (process.wait(60), process.stderr.read()) == (status, b"")
    if number == signal.SIGKILL:
        (left,) = Path("out").glob(".answers.txt.*.tmp")
        left.unlink()


def hard_board(side, pattern):
    moves = [divmod(cell, side) for cell in random.Random(0).sample(range(side * side), side * side // 2)]
    return "/".join(rows_of(play(0, moves, (side, side), pattern), (side, side)))


@pytest.mark.parametrize(
    ("flags", "text"),
    [
        ("--game lights-out", "1/\n" + ("1" * 95 + "/") * 95),
        ("--game lights-out --max-nullity 64 --backend python --threads 2", "1/\n" + ("1" * 95 + "/") * 95),
        ("--game lights-out --max-nullity 48 --pattern row-column", "1/\n" + hard_board(25, "row-column")),
        ("--game lights-out --max-nullity 64 --states 3 --size 1x1 --buttons " + "(0)" * 30, "0/\n1/\n"),
        ("--method bfs --backend python", PAIR * 500_000),
    ],
    ids=["split", "pure split", "transform", "three states", "bfs"],
)
@pytest.mark.slow
def test_ctrl_c_stops_a_search_that_would_take_minutes(flags, text):
    Path("in.txt").write_text(text)
    with subprocess.Popen([*COMMAND, "in.txt", *flags.split()], **PIPES) as process:
        process.stdout.readline()
        time.sleep(0.3)
        process.send_signal(signal.SIGINT)
        try:
            assert process.communicate(timeout=30)[1] == b"" and process.returncode == -signal.SIGINT
        finally:
            process.kill()


def test_a_fifo_is_written_straight():
    os.mkfifo("fifo")
    received = []
    reader = threading.Thread(target=lambda: received.append(Path("fifo").read_text()))
    reader.start()
    assert run("-o", "fifo", stdin=PAIR)[0] == 0
    reader.join()
    assert received == [ANSWERS] and stat.S_ISFIFO(os.stat("fifo").st_mode)


def test_links_and_permissions_are_kept():
    Path("real.txt").touch(0o600)
    Path("link.txt").symlink_to("real.txt")
    assert run("-o", "link.txt", stdin=PAIR)[0] == 0
    assert Path("link.txt").is_symlink() and Path("real.txt").read_text() == ANSWERS
    assert stat.S_IMODE(os.stat("real.txt").st_mode) == 0o600


def test_an_input_is_never_replaced():
    Path("in.txt").write_text(PAIR)
    os.link("in.txt", "same.txt")
    assert "overwrite an input" in run("in.txt", "-o", "same.txt")[2]
    with open("in.txt", "rb") as source, open("in.txt", "ab") as dest:
        assert subprocess.run([*COMMAND, "-o", "in.txt"], stdin=source, capture_output=True).returncode == 2
        assert subprocess.run([*COMMAND, "in.txt"], stdout=dest, stderr=subprocess.PIPE).returncode == 2
    assert Path("in.txt").read_text() == PAIR


def test_a_pipe_that_does_not_block_is_read_to_its_end():
    options, writing = os.pipe()
    os.set_blocking(options, False)

    def feed():
        for part in (FOUR, PAIR):
            time.sleep(0.05)
            os.write(writing, part.encode())
        os.close(writing)

    threading.Thread(target=feed).start()
    with open(options, "rb") as source:
        assert Solver().solve_file(source, io.BytesIO()).boards == 3


@pytest.mark.parametrize("format", ["distance", "moves"], ids=["in one loop", "in steps"])
@pytest.mark.parametrize("command", [False, True], ids=["library", "command"])
def test_a_file_that_shrinks_under_the_scanner(old_output, command, format):
    """The compiled scanner maps the file, so this is the case that raises SIGBUS. It runs apart, in case it does."""
    Path("in.txt").write_text(PAIR * 500_000)
    call = f"flipfast.solve_file('in.txt', {old_output!r}, format={format!r})"
    if command:
        call = f"main(['in.txt', '-o', {old_output!r}, '--format', {format!r}])"
    script = f"""
import faulthandler, os, sys, flipfast
from flipfast.cli import main
from flipfast.files.source import Source
faulthandler.enable()
locate = Source.locate
def shrink_and_locate(source, offset):
    if offset > 8_000_000:
        os.truncate('in.txt', 9_000_000)
    return locate(source, offset)
Source.locate = shrink_and_locate
try:
    sys.exit({call})
except flipfast.BoardError as error:
    sys.exit(str(error))
"""
    done = subprocess.run([sys.executable, "-P", "-c", script], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (2 if command else 1, "in.txt: the file shrank while it was being read\n")


def test_standard_output_by_name_keeps_its_place():
    subprocess.run(
        ["sh", "-c", '{ echo a; "$@" -o /dev/stdout; echo b; } > both.txt', "sh", *COMMAND], input=PAIR.encode()
    )
    assert Path("both.txt").read_text() == f"a\n{ANSWERS}b\n"


def test_the_group_is_kept_where_the_owner_cannot_be(monkeypatch):
    Path("shared.txt").touch()
    groups = []

    def chown(path, owner, group):
        if owner != -1:
            raise PermissionError
        groups.append(group)

    monkeypatch.setattr(os, "chown", chown)
    Solver().solve_file(io.BytesIO(PAIR.encode()), "shared.txt")
    assert groups == [os.stat("shared.txt").st_gid]


def test_odd_names_for_the_output():
    Path("in.txt").write_text(PAIR)
    assert run("in.txt", "-o", "missing/../in.txt")[0] == run("in.txt", "-o", "")[0] == 2
    assert Path("in.txt").read_text() == PAIR


def test_flags_after_two_dashes_are_files():
    for name in "--goal", "--version", "--symbols=ab":
        Path(name).write_text(PAIR)
    assert run("--", "--goal", "--version", "--symbols=ab") == (0, "4\nImpossible\n" * 3, "")


def test_a_misspelt_command_and_the_word_help():
    assert "did you mean the command generate?" in run("genrate", 5)[2]
    assert run("help") == run("--help") and run("help", "stats") == run("stats", "--help")
