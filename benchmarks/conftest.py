"""Stops the benchmarks before they time an extension that is older than its sources, and skips a missing one."""

from importlib.util import find_spec

import pytest

from flipfast import FlipfastError
from flipfast.kernels.builds import check_not_stale

IS_BUILT = find_spec("flipfast.kernels.native") is not None
NOT_BUILT = "The native rows are skipped, because the extension is not built: run `pip install -e .` with a C compiler."


def pytest_configure() -> None:
    try:
        check_not_stale()
    except FlipfastError as error:
        raise pytest.UsageError(str(error)) from None


def pytest_runtest_setup(item: pytest.Item) -> None:
    if not IS_BUILT and item.name.endswith("[native]"):
        pytest.skip(NOT_BUILT)


def pytest_terminal_summary(terminalreporter: "pytest.TerminalReporter") -> None:
    if not IS_BUILT:
        terminalreporter.write_line(NOT_BUILT)
