"""Runs every `console` and `pycon` example, page by page, and those in --help. `.ci/run` runs the README's `sh`."""

import doctest
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from helpers import run
from oracles import PAIR

ROOT = Path(__file__).resolve().parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
pytestmark = pytest.mark.skipif(not shutil.which("bash"), reason="the examples are for a shell")


def shell(command):
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "env": {**os.environ, "PATH": path}}
    return subprocess.run(["bash", "-c", command], text=True, stdin=subprocess.DEVNULL, **options)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
@pytest.mark.slow
def test_examples(page):
    for package in ("dask.distributed", "pandas", "polars", "pyarrow", "networkx") if page.stem == "recipes" else ():
        pytest.importorskip(package)
    shutil.copytree(ROOT / "docs", "docs")
    names = {}
    for kind, block in re.findall(r"^```(\w+)\n(.*?)^```", page.read_text("utf-8"), re.M | re.S):
        assert kind in ("sh", "console", "pycon")
        if kind == "pycon":
            example = doctest.DocTestParser().get_doctest(block, names, page.name, str(page), 0)
            assert not doctest.DocTestRunner().run(example, clear_globs=False).failed
            names = example.globs
        for command, expected in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", block, re.M) if kind == "console" else ():
            found = shell(command).stdout
            if command == "flipfast bench":  # its figures, and the machine above them, are not the same twice
                expected, found = ([line.split()[:3] for line in text.splitlines()[1:]] for text in (expected, found))
                assert expected == found
                continue
            assert doctest.OutputChecker().check_output(expected, found, doctest.ELLIPSIS), f"{command}\n{found}"
    Path("big.txt").unlink(missing_ok=True)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    for target, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        headings = re.findall(r"^#+ (.*)", (page.parent / (target or page.name)).read_text("utf-8"), re.M)
        assert not anchor or anchor in [re.sub("[,']", "", heading).lower().replace(" ", "-") for heading in headings]


@pytest.mark.parametrize("command", ["solve", "show", "generate", "check", "stats", "bench", "info"])
@pytest.mark.slow
def test_help_examples(command):
    shutil.copy(ROOT / "docs/levels.csv", ".")
    Path("boards.txt").write_text(PAIR)
    status, text, _ = run(command, "--help")
    examples = text.partition("examples:\n")[2].splitlines()
    assert status == 0 and examples
    for example in examples:  # the sample pack has a wrong par
        assert shell(example).returncode == ("--answer-column par" in example), example
