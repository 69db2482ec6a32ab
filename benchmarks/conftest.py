"""Stops the benchmarks before they time an extension that is older than its sources."""

import pytest

from flipfast import FlipfastError
from flipfast.kernels.builds import check_not_stale


def pytest_configure() -> None:
    try:
        check_not_stale()
    except FlipfastError as error:
        raise pytest.UsageError(str(error)) from None
