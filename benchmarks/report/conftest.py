"""Fixtures that time flipfast and a baseline turn about, so that a noisy moment hits both."""

import shutil
import statistics
import time
import timeit
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import pytest
from workloads import ROWS, SCALE, Process, Timed, scaled, write_boards, write_untidy

Times = Sequence[float]  # of flipfast, and of its baseline


def rounded(ratio: float) -> str:
    if ratio < 2:
        return f"{ratio:.2f}"
    return f"{ratio:.1f}" if ratio < 10 else f"{ratio:.0f}"


class Figures:
    """Measures one row of the report, and leaves it in the benchmark's extra_info."""

    def __init__(self, benchmark: Any) -> None:
        self._benchmark, self.rows = benchmark, benchmark.extra_info.setdefault("rows", [])

    def compare(self, ours: Timed, baseline: Timed, rounds: int = 15, removed: Sequence[Path] = ()) -> Times:
        """The median seconds of each, after a round that warms both up. Files that are `removed` go before each run."""
        seconds = []

        def remove_files() -> None:
            for path in removed:
                path.unlink(missing_ok=True)

        def time_baseline() -> None:
            remove_files()
            start = time.perf_counter()
            baseline()
            seconds.append(time.perf_counter() - start)
            remove_files()

        self._benchmark.pedantic(ours, setup=time_baseline, rounds=rounds if SCALE == 1 else 1, warmup_rounds=1)
        return self._benchmark.stats["median"], statistics.median(seconds[1:])

    def median(self, task: Timed, rounds: int = 3) -> float:
        """The median seconds of one more task, to set beside a baseline that `compare` has just timed."""
        return statistics.median(timeit.repeat(task, number=1, repeat=rounds if SCALE == 1 else 1))

    def time_ratio(self, label: str, times: Times, key: str = "") -> None:
        self._add(label, f"{rounded(times[0] / times[1])}x its time", times, key)

    def speed_up(self, label: str, times: Times, key: str = "") -> None:
        self._add(label, f"{rounded(times[1] / times[0])}x faster", times, key)

    def memory(self, label: str, process: Process) -> None:
        self._add(label, f"{process.peak_megabytes():.0f} MB", None, "")

    def _add(self, label: str, figure: str, times: Times | None, key: str) -> None:
        self.rows.append({"label": label, "figure": figure, "times": times, "key": key})


@pytest.fixture
def figures(benchmark: Any) -> Figures:
    return Figures(benchmark)


@pytest.fixture
def folder(tmp_path: Path) -> Iterator[Path]:
    yield tmp_path
    shutil.rmtree(tmp_path)


@pytest.fixture(scope="session")
def gigabyte(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Path]:
    path = write_boards(tmp_path_factory.mktemp("boards") / "gigabyte.txt", ROWS, scaled(50e6))
    yield path
    path.unlink()


@pytest.fixture(scope="session")
def untidy(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Path]:
    path = write_untidy(tmp_path_factory.mktemp("boards") / "untidy.txt", scaled(5e6))
    yield path
    path.unlink()
