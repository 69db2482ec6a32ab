"""The rows of the long report, and how they are written."""

import statistics
from collections.abc import Iterator, Sequence
from typing import NamedTuple

UNITS = ("s", 1), ("ms", 1e-3), ("µs", 1e-6), ("ns", 1e-9)


class Timing:
    """The times of one task, in seconds."""

    def __init__(self, name: str, seconds: Sequence[float]) -> None:
        self.name, self.median = name, statistics.median(seconds)
        self._range = min(seconds), max(seconds)

    def text(self, with_range: bool = True) -> str:
        unit, size = next((each for each in UNITS if self.median >= each[1]), UNITS[-1])
        median, low, high = (f"{float(f'{seconds / size:.3g}'):g}" for seconds in (self.median, *self._range))
        return f"{median} {unit} ({low} to {high})" if with_range else f"{median} {unit}"


class Row(NamedTuple):
    label: str
    ours: Timing | str
    baseline: Timing | None


def ratio_text(ours: Timing, baseline: Timing) -> str:
    ratio = max(ours.median / baseline.median, baseline.median / ours.median)
    digits = 2 if ratio < 2 else 1 if ratio < 10 else 0
    return f"{ratio:.{digits}f}x {'faster' if ours.median < baseline.median else 'its time'}"


def table(rows: Sequence[Row]) -> Iterator[str]:
    """Yield the lines of a Markdown table. A time that several rows share is written only in the first."""
    written: set[Timing] = set()

    def cell(value: Timing | str | None) -> str:
        if not isinstance(value, Timing):
            return value or ""
        text = "as above" if value in written else value.text()
        written.add(value)
        return text

    yield from ("| What | flipfast | Baseline | Ratio |", "|---|---|---|---|")
    for label, ours, baseline in rows:
        ratio = ratio_text(ours, baseline) if isinstance(ours, Timing) and baseline else ""
        yield f"| {label} | {cell(ours)} | {cell(baseline)} | {ratio} |"
