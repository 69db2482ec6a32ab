"""Chooses between the compiled kernels and their pure-Python twins. Nothing else knows that there are two."""

from __future__ import annotations

import os

from ..errors import OptionError, one_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from . import native, pure

    Kernel = native.Kernel | pure.Kernel

BACKENDS = ("auto", "native", "python")
_threshold_raised = False


def settings() -> tuple[str, str]:
    """FLIPFAST_BACKEND decides what `auto` means, and FLIPFAST_KERNEL forces an instruction set."""
    return os.environ.get("FLIPFAST_BACKEND") or "auto", os.environ.get("FLIPFAST_KERNEL", "")


def choose(backend: str = "auto") -> Kernel:
    """The best kernel of `backend`."""
    default, forced = settings()
    if one_of("backend", backend, BACKENDS) == "auto":
        backend = one_of("FLIPFAST_BACKEND", default, BACKENDS)
    if backend != "python":
        try:
            from .native import Kernel as Native
            from .native import available
        except ImportError as error:
            if backend == "native" or forced:
                raise OptionError(
                    f"the native backend is not there ({error}): reinstall flipfast with a C compiler, "
                    "or use --backend python"
                ) from None
        else:
            _keep_freed_buffers()
            return Native(one_of("FLIPFAST_KERNEL", forced or available()[0], available()))
    from .pure import Kernel as Pure

    return Pure()


def _keep_freed_buffers() -> None:
    """Kernels return fresh buffers of a megabyte or so, which glibc would map, fault in and unmap every time.

    Freeing one larger block raises its threshold for that (mallopt(3), M_MMAP_THRESHOLD). The block is never touched.
    """
    global _threshold_raised
    if not _threshold_raised:
        _threshold_raised = bool(bytes(24 << 20))
