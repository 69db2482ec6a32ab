"""Fixtures that time a workload and all its baselines in turn, so that a noisy moment hits them all."""

import shutil
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path

import pytest
from figures import Row, Timing
from workloads import SCALE, Process, Timed


class Figures:
    """Measures rows of the report, and hands them to run.py."""

    def __init__(self, record: Callable[[str, object], None]) -> None:
        self._record = record

    def race(
        self, tasks: Mapping[str, Timed], rounds: int, per: Mapping[str, int] | int = 1, removed: Sequence[Path] = ()
    ) -> dict[str, Timing]:
        """Time each task once in each round, after a round that warms them up.

        A time is divided by `per`, its number of boards. The files that are `removed` go before each run.
        """
        seconds: dict[str, list[float]] = {name: [] for name in tasks}
        for _ in range(1 + (rounds if SCALE == 1 else 1)):
            for name, task in tasks.items():
                for path in removed:
                    path.unlink(missing_ok=True)
                start = time.perf_counter()
                task()
                seconds[name].append((time.perf_counter() - start) / (per if isinstance(per, int) else per[name]))
        return {name: Timing(name, times[1:]) for name, times in seconds.items()}

    def add(self, label: str, ours: Timing, baseline: Timing | None = None) -> None:
        self._record("row", Row(label, ours, baseline))

    def compare(self, label: str, ours: Timed, baseline: Timed, rounds: int, per: int = 1) -> None:
        """Add the row of a workload that has one baseline."""
        self.add(label, *self.race({"flipfast": ours, "baseline": baseline}, rounds, per).values())

    def time(self, label: str, task: Timed, rounds: int, per: int = 1) -> None:
        """Add the row of a workload that has no fair baseline."""
        self.add(label, self.race({"flipfast": task}, rounds, per)["flipfast"])

    def memory(self, label: str, process: Process) -> None:
        self._record("row", Row(label, f"{process.peak_megabytes():.0f} MB", None))


@pytest.fixture
def figures(record_property: Callable[[str, object], None]) -> Figures:
    return Figures(record_property)


@pytest.fixture
def folder(tmp_path: Path) -> Iterator[Path]:
    yield tmp_path
    shutil.rmtree(tmp_path)
