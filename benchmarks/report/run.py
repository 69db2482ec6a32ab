"""Runs the benchmarks and prints the ratios. With --publish, it also rewrites the figures and the chart in docs/.

Other arguments go to pytest, as in `python benchmarks/report/run.py -k gigabyte`.
"""

import importlib
import json
import platform
import re
import sys
import tempfile
from itertools import groupby
from pathlib import Path
from typing import Any

import pytest

HERE = Path(__file__).resolve().parent
DOCS = HERE.parent.parent / "docs"


def duration(seconds: float) -> str:
    unit, size = next((unit for unit in (("s", 1), ("ms", 1e-3), ("µs", 1e-6)) if seconds >= unit[1]), ("ns", 1e-9))
    return f"{seconds / size:.3g} {unit}"


def report(results: dict[str, Any]) -> str:
    from flipfast.core.workers import usable_cores
    from flipfast.kernels import choose

    processor = results["machine_info"]["cpu"].get("brand_raw", platform.machine())
    lines = [
        f"Measured on {results['datetime'][:10]}: {processor}, {usable_cores()} cores, {platform.system()}, "
        f"Python {platform.python_version()}, kernel `{choose().name}`."
    ]
    for name, benchmarks in groupby(results["benchmarks"], lambda each: Path(each["fullname"].split("::")[0]).stem):
        lines += ["", f"### {importlib.import_module(name).__doc__}", ""]
        lines += ["| What | Measured | flipfast | Baseline |", "|---|---|---|---|"]
        for row in (row for each in benchmarks for row in each["extra_info"]["rows"]):
            times = map(duration, row["times"]) if row["times"] else ("", "")
            lines.append(f"| {' | '.join([row['label'], row['figure'], *times])} |")
    return "\n".join(lines)


def draw_chart(results: dict[str, Any], path: Path) -> None:
    import matplotlib
    from matplotlib.figure import Figure

    times = {row["key"]: row["times"] for each in results["benchmarks"] for row in each["extra_info"]["rows"]}
    bars = {
        "wc -l (only counts lines)": times["wc"][1],
        "flipfast": times["wc"][0],
        "flipfast, one thread": times["one thread"][0],
        "flipfast, to a real file": times["file"][0],
        "C: byte loop and table": times["single-threaded C"][1],
        "NumPy": times["NumPy"][1],
        "flipfast, pure Python": times["python"][1],
    }
    bars = dict(sorted(bars.items(), key=lambda bar: -bar[1]))
    matplotlib.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "flipfast"})
    figure = Figure(figsize=(7.5, 3), layout="constrained")
    axes = figure.subplots()
    drawn = axes.barh(
        list(bars), list(bars.values()), color=["#d9531e" if "flipfast" in b else "#8d99a6" for b in bars]
    )
    axes.bar_label(drawn, [duration(seconds) for seconds in bars.values()], padding=4)
    axes.set(title="50 million 4x4 boards (1 GB), whole process", xticks=[], xlim=(0, 1.1 * max(bars.values())))
    axes.spines[["top", "right", "bottom"]].set_visible(False)
    figure.savefig(path, metadata={"Date": None, "Creator": None})


def main() -> int:
    arguments = [argument for argument in sys.argv[1:] if argument != "--publish"]
    with tempfile.TemporaryDirectory() as folder:
        saved = Path(folder, "results.json")
        status = pytest.main(["-q", "-c", str(HERE / "pytest.ini"), str(HERE), f"--benchmark-json={saved}", *arguments])
        if status:
            return status
        results = json.loads(saved.read_text())
    print(text := report(results))
    if "--publish" in sys.argv:
        draw_chart(results, DOCS / "speed.svg")
        page = DOCS / "performance.md"
        figures = re.compile(r"(?<=<!-- figures -->\n).*(?=\n<!-- end of figures -->)", re.DOTALL)
        page.write_text(figures.sub(lambda _: text, page.read_text("utf-8")), "utf-8")
    return 0


if __name__ == "__main__":
    sys.exit(main())
