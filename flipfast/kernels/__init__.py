"""Chooses the backend: the compiled Cython extension if it can be imported, and pure Python if not.

A kernel is the set of small, hot loops that the rest of the package calls. A loop is compiled from a `.pxi` file with
its C headers, and has a `.py` twin. Only the fused loop and the mapping of files have none, as they just save time.
The backend `python` has one kernel. The backend `native` has one for each instruction set, such as avx2. Start with
bfs.pxi and its twin, bfs.py.
"""

import os
from collections.abc import Callable
from typing import TYPE_CHECKING, Protocol

from ..errors import OptionError, one_of
from .contract import Bytes, Numbers, RenderColumn

if TYPE_CHECKING:
    from . import bfs
    from .algebra import contract as searches
    from .algebra import linear, modular, walsh
    from .render import fused, render
    from .scan import plain, scan, tokens

BACKENDS = ("auto", "native", "python")


def choose(backend: str = "auto") -> "Kernel":
    """Return the fastest kernel of a backend. This is the only place where flipfast falls back to pure Python.

    FLIPFAST_BACKEND decides what `auto` means, and FLIPFAST_KERNEL forces an instruction set.
    """
    default_backend, forced_kernel = os.environ.get("FLIPFAST_BACKEND") or "auto", os.environ.get("FLIPFAST_KERNEL")
    if one_of("backend", backend, BACKENDS) == "auto":
        backend = one_of("FLIPFAST_BACKEND", default_backend, BACKENDS)
    if backend != "python":
        try:
            from .native import available, kernel
        except ImportError as error:
            if backend == "native" or forced_kernel:
                from .builds import unbuilt_source_note

                cause = unbuilt_source_note() or f"{error}: reinstall flipfast with a C compiler"
                raise OptionError(f"the native backend is not there ({cause}); or use --backend python") from None
        else:
            return kernel(one_of("FLIPFAST_KERNEL", forced_kernel or available()[0], available()))
    # Either pure Python was asked for, or the extension is missing.
    from .pure import PureKernel

    return PureKernel()


class Kernel(Protocol):
    """What both backends offer. The pure-Python twins document each part."""

    backend: str  # "native" or "python"
    name: str  # "avx2", "neon", "portable" or "python"
    releases_gil: bool
    slowdown: int  # Roughly how much slower than compiled code it is. Work is cut into pieces that much smaller.

    # The 4x4 job: search for boards, read them from text, and write their answers.
    Bfs: "type[bfs.Bfs]"
    Table: "type[bfs.Table]"
    Scanner: "type[scan.Scanner]"
    Tokenizer: "type[tokens.Tokenizer]"
    PlainReader: "type[plain.PlainReader]"
    LookUp: "type[plain.LookUp]"
    Renderer: "type[render.Renderer]"
    fuse: "Callable[[scan.Scanner, bfs.Table, render.Renderer], fused.Fused | None]"
    all_plain: Callable[[RenderColumn], bool]

    # The wider family, and the other commands.
    Matrix: "type[linear.Matrix]"
    Cosets: "type[linear.Cosets]"
    Walsh: "type[walsh.Walsh]"
    Residues: "type[modular.Residues]"
    join: "Callable[[searches.Side, searches.Side, searches.Bounds], searches.Joined]"
    histogram: Callable[[Numbers, int], dict[int, int]]
    parse_distances: Callable[[RenderColumn], Numbers]
    draw: Callable[[int, int, int, int, int, int], Bytes]
