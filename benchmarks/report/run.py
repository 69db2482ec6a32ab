"""Runs the benchmarks and prints the ratios. With --publish, it also rewrites the figures and the chart in docs/.

Other arguments go to pytest, as in `python benchmarks/report/run.py -k gigabyte`.
"""

import datetime
import importlib
import platform
import re
import sys
from pathlib import Path

import pytest
from figures import Row, Timing, table

from flipfast.kernels.builds import check_not_stale

HERE = Path(__file__).resolve().parent
DOCS = HERE.parent.parent / "docs"


class Results:
    """A plugin for pytest that collects the rows, under the name of the module that measured them."""

    def __init__(self) -> None:
        self.rows: dict[str, list[Row]] = {}
        self.of_test: dict[str, list[Row]] = {}

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if report.when == "call":
            rows = self.of_test[report.head_line] = [row for _, row in report.user_properties]
            self.rows.setdefault(Path(report.fspath).stem, []).extend(rows)

    def text(self) -> str:
        from flipfast.cli.bench import machine
        from flipfast.kernels import choose

        lines = [f"Measured on {datetime.date.today()}: {machine()}, {platform.system()}, kernel `{choose().name}`."]
        for name, rows in self.rows.items():
            lines += ["", f"### {importlib.import_module(name).__doc__}", "", *table(rows)]
        return "\n".join(lines)


def draw_chart(rows: list[Row], path: Path) -> None:
    """Draw the times of the gigabyte, given its rows."""
    import matplotlib
    from matplotlib.figure import Figure

    timings = {each for row in rows for each in row[1:] if isinstance(each, Timing) and each.name != "cat"}
    ordered = sorted(timings, key=lambda timing: -timing.median)
    bars = {timing.name: timing.median for timing in ordered}
    matplotlib.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "flipfast"})
    figure = Figure(figsize=(7.5, 3), layout="constrained")
    axes = figure.subplots()
    drawn = axes.barh(
        list(bars), list(bars.values()), color=["#d9531e" if "flipfast" in b else "#8d99a6" for b in bars]
    )
    axes.bar_label(drawn, [timing.text(with_range=False) for timing in ordered], padding=4)
    axes.set(title="50 million 4x4 boards (1 GB), whole process", xticks=[], xlim=(0, 1.1 * max(bars.values())))
    axes.spines[["top", "right", "bottom"]].set_visible(False)
    figure.savefig(path, metadata={"Date": None, "Creator": None})


def main() -> int:
    check_not_stale()
    arguments = [argument for argument in sys.argv[1:] if argument != "--publish"]
    results = Results()
    if status := pytest.main(["-q", "-c", str(HERE / "pytest.ini"), str(HERE), *arguments], [results]):
        return status
    print(text := results.text())
    if "--publish" in sys.argv:
        draw_chart(results.of_test["bench_gigabyte"], DOCS / "speed.svg")
        page = DOCS / "performance.md"
        figures = re.compile(r"(?<=<!-- figures -->\n).*(?=\n<!-- end of figures -->)", re.DOTALL)
        page.write_text(figures.sub(lambda _: text, page.read_text("utf-8")), "utf-8")
    return 0


if __name__ == "__main__":
    sys.exit(main())
