import gc
import os

import pytest
from hypothesis import HealthCheck, settings

from flipfast import FlipfastError, kernels
from flipfast.kernels.builds import check_not_stale

try:
    check_not_stale()
    from flipfast.kernels.native import available
except FlipfastError as error:
    raise pytest.UsageError(str(error)) from None
except ImportError as error:
    raise pytest.UsageError(f"the extension is not built ({error}): pip install -e '.[test]'") from None

COMMON = {"deadline": None, "database": None, "suppress_health_check": list(HealthCheck)}
settings.register_profile("brief", derandomize=True, max_examples=15, **COMMON)
settings.register_profile("quick", derandomize=True, max_examples=80, **COMMON)
settings.register_profile("deep", max_examples=3000, **COMMON)


def pytest_configure(config):
    """The loop without the slow tests also tries fewer cases of each property."""
    is_quick_loop = "not slow" in config.option.markexpr
    settings.load_profile(os.environ.get("HYPOTHESIS_PROFILE", "brief" if is_quick_loop else "quick"))


def pytest_collection_finish():
    """Thousands of tests are in memory now. The garbage collector would walk them all again and again."""
    gc.freeze()
    gc.set_threshold(20_000)


def use(name, monkeypatch):
    monkeypatch.setenv("FLIPFAST_BACKEND", "python" if name == "python" else "native")
    monkeypatch.setenv("FLIPFAST_KERNEL", "" if name == "python" else name)
    chosen = kernels.choose()
    assert chosen.name == name
    return chosen


@pytest.fixture(params=[*available(), "python"])
def kernel(request, monkeypatch):
    """Runs a test on every kernel of both backends."""
    return use(request.param, monkeypatch)


@pytest.fixture(autouse=True)
def scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
