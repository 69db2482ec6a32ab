"""Fixtures that time flipfast and a baseline turn about, so that a noisy moment hits both."""

from __future__ import annotations

import shutil
import statistics
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest
from workloads import ROWS, SCALE, Process, Timed, scaled, write_boards


class Figures:
    """Measures one row of the report, and leaves it in the benchmark's extra_info."""

    def __init__(self, benchmark: Any) -> None:
        self._benchmark, self.rows = benchmark, benchmark.extra_info.setdefault("rows", [])

    def compare(self, ours: Timed, baseline: Timed, rounds: int = 15) -> tuple[float, float]:
        """The median seconds of each, after a round that warms both up."""
        seconds = []

        def time_baseline() -> None:
            start = time.perf_counter()
            baseline()
            seconds.append(time.perf_counter() - start)

        self._benchmark.pedantic(ours, setup=time_baseline, rounds=rounds if SCALE == 1 else 1, warmup_rounds=1)
        return self._benchmark.stats["median"], statistics.median(seconds[1:])

    def time_ratio(self, label: str, times: tuple[float, float], at_most: float | None = None, key: str = "") -> None:
        ratio = times[0] / times[1]
        self._add(label, f"{ratio:.2f}x its time", times, at_most and (f"at most {at_most:g}x", ratio <= at_most), key)

    def speed_up(self, label: str, times: tuple[float, float], at_least: float | None = None, key: str = "") -> None:
        ratio = times[1] / times[0]
        shown = f"{ratio:,.0f}" if ratio >= 100 else f"{ratio:.1f}"
        self._add(label, f"{shown}x faster", times, at_least and (f"{at_least:,}x", ratio >= at_least), key)

    def growth(self, label: str, large: Process, small: Process) -> None:
        """For ten times the work. The same memory means within 4 MB: a few of the reader's chunks."""
        times, peaks = self.compare(large, small, rounds=5), (large.peak_megabytes(), small.peak_megabytes())
        figure = f"{times[0] / times[1]:.1f}x the time; {peaks[0]:.0f} MB against {peaks[1]:.0f} MB"
        met = times[0] <= 12 * times[1] and peaks[0] <= peaks[1] + 4
        self._add(label, figure, times, ("at most 12x; same memory", met), "")

    def other(self, label: str, figure: str, target: str, met: bool) -> None:
        self._add(label, figure, None, (target, met), "")

    def _add(self, label: str, figure: str, times: tuple[float, float] | None, target: Any, key: str) -> None:
        text, met = target or ("", True)
        self.rows.append({"label": label, "figure": figure, "times": times, "target": text, "met": met, "key": key})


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
