"""Chooses between the compiled kernels and their pure-Python twins, which have one interface.

Each job has a `.pxi` file with its C headers, and a `.py` twin that says what it does. Start with bfs.pxi.
"""

import os
from functools import cache
from typing import TYPE_CHECKING

from ..errors import OptionError, one_of

if TYPE_CHECKING:
    from .pure import Kernel

BACKENDS = ("auto", "native", "python")


def settings() -> tuple[str, str]:
    """FLIPFAST_BACKEND decides what `auto` means, and FLIPFAST_KERNEL forces an instruction set."""
    return os.environ.get("FLIPFAST_BACKEND") or "auto", os.environ.get("FLIPFAST_KERNEL", "")


def choose(backend: str = "auto") -> "Kernel":
    """The best kernel of `backend`."""
    default, forced = settings()
    if one_of("backend", backend, BACKENDS) == "auto":
        backend = one_of("FLIPFAST_BACKEND", default, BACKENDS)
    if backend != "python":
        try:
            from .native import available, kernel
        except ImportError as error:
            if backend == "native" or forced:
                raise OptionError(
                    f"the native backend is not there ({error}): reinstall flipfast with a C compiler, "
                    "or use --backend python"
                ) from None
        else:
            _keep_freed_buffers()
            return kernel(one_of("FLIPFAST_KERNEL", forced or available()[0], available()))
    from .pure import Kernel

    return Kernel()


@cache
def _keep_freed_buffers() -> None:
    """Kernels return fresh buffers of a megabyte or so, which glibc would map, fault in and unmap every time.

    Freeing one larger block raises its threshold for that (mallopt(3), M_MMAP_THRESHOLD). The block is never touched.
    """
    bytes(24 << 20)
