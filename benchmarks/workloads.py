"""Input files, and the processes that are timed on them."""

import itertools
import os
import random
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

import numpy as np

BASELINES = Path(__file__).parent / "baselines"
FLIPFAST = Path(sys.executable).with_name("flipfast")
SCALE = float(os.environ.get("FLIPFAST_BENCH_SCALE", "1"))
ROWS = "????\n" * 4
CSV = "@@@@@@@,level @@@@@@@,????/????/????/????,@\n", "id,name,board,par\n"
JSON_LINES = '{"id": 1@@@@@@, "name": "level @@@@@@@", "board": "????/????/????/????"}\n'
GAME = "--game", "lights-out"
# Unbuffered output or unwritten bytecode would slow some of the programs and not others.
ENVIRONMENT = {key: value for key, value in os.environ.items() if not key.startswith("PYTHON")}


def scaled(count: float) -> int:
    return max(int(count * SCALE), 10)


def write_boards(path: Path, record: str, count: int, symbols: str = "wb", head: str = "") -> Path:
    """`count` random boards: a `?` in the record is a cell, and a `@` a digit."""
    rng, shape = np.random.default_rng(0), np.frombuffer(record.encode(), np.uint8)
    cells, digits = np.flatnonzero(shape == ord("?")), np.flatnonzero(shape == ord("@"))
    block = np.tile(shape, (min(count, 100_000), 1))
    with open(path, "wb") as file:
        file.write(head.encode())
        for start in range(0, count, len(block)):
            if start < 20 * len(block):  # after that the blocks repeat: no cache or predictor holds 100,000 boards
                bits = rng.integers(0, len(symbols), (len(block), len(cells)), np.uint8)
                block[:, cells] = np.frombuffer(symbols.encode(), np.uint8)[bits]
                block[:, digits] = rng.integers(ord("0"), ord("9") + 1, (len(block), len(digits)), np.uint8)
            file.write(block[: count - start].tobytes())
        file.flush()
        os.fsync(file.fileno())  # or the write-back would run beside the benchmark
    return path


def write_untidy(path: Path, count: int, above: Callable[[int], str] = lambda number: "") -> Path:
    """Write `count` random 4x4 boards, with zero to two blank lines above each, mixed line ends and stray spaces.

    `above` gives any other text to put above a board.
    """
    rng, rows = random.Random(0), ["".join(cells) for cells in itertools.product("wb", repeat=4)]
    ends = ["\n"] * 5 + ["\r\n", "\r\n", " \n"]
    boards = [
        "\n" * rng.randrange(3) + above(number) + "".join(rng.choice(rows) + rng.choice(ends) for _ in range(4))
        for number in range(min(count, 100_000))  # No cache or predictor holds this many, so they can repeat.
    ]
    with open(path, "wb") as file:
        for start in range(0, count, len(boards)):
            file.write("".join(boards[: count - start]).encode())
        file.flush()
        os.fsync(file.fileno())
    return path


def random_boards(side: int, count: float = 5e6, states: int = 2) -> np.ndarray:
    return np.random.default_rng(0).integers(0, states, (scaled(count), side, side), np.uint8)


def board_texts(count: int) -> list[str]:
    """Random 4x4 boards, with their rows joined by `/`."""
    rng = random.Random(0)
    return ["/".join("".join(rng.choices("wb", k=4)) for _ in range(4)) for _ in range(count)]


class Process:
    """A command, timed whole, with its output sent to the null device."""

    def __init__(self, *command: object, stdin: Path | None = None) -> None:
        self.command, self.stdin = list(map(str, command)), stdin

    def __call__(self, stdout: int = subprocess.DEVNULL) -> bytes:
        with open(self.stdin or os.devnull, "rb") as stdin:
            options = {"stdin": stdin, "stdout": stdout, "stderr": subprocess.DEVNULL, "env": ENVIRONMENT}
            return subprocess.run(self.command, check=True, **options).stdout

    def output(self) -> bytes:
        return self(subprocess.PIPE)

    def peak_megabytes(self) -> float:
        """The highest of three runs, from a small parent, because a child starts with its parent's peak."""
        script = (
            "import os, sys; quiet = [(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)];"
            "_, status, usage = os.wait4(os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ, file_actions=quiet), 0);"
            "print(usage.ru_maxrss); sys.exit(status != 0)"
        )
        peak = max(int(Process(sys.executable, "-S", "-c", script, *self.command).output()) for _ in range(3))
        return peak * (1 if sys.platform == "darwin" else 1024) / 1e6


def flipfast(*arguments: object) -> Process:
    return Process(FLIPFAST, *arguments)


def python(*arguments: object) -> Process:
    return Process(sys.executable, "-P", *arguments)


def compiled(name: str, folder: Path, *flags: str) -> Path:
    program = folder / Path(name).stem
    subprocess.run(["c++" if name.endswith("cpp") else "cc", *flags, BASELINES / name, "-o", program], check=True)
    return program


Timed = Callable[[], object]
