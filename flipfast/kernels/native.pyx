# cython: language_level=3, boundscheck=False, wraparound=False, initializedcheck=False, cdivision=True
# cython: freethreading_compatible=True, autotestdict=False, auto_pickle=False, binding=False
"""The compiled backend: one extension, made of a file for each job."""

from functools import partial
from types import SimpleNamespace

include "buffers.pxi"
include "bfs.pxi"
include "scan/scan.pxi"
include "render/render.pxi"
include "render/fused.pxi"
include "algebra/linear.pxi"
include "algebra/walsh.pxi"
include "algebra/join.pxi"
include "algebra/modular.pxi"
include "tools/distances.pxi"
include "tools/draw.pxi"

ISAS = {"avx2": AVX2, "neon": NEON, "portable": PORTABLE}


def available():
    """The instruction sets that this processor runs, best first."""
    return [name for name, isa in ISAS.items() if cpu_runs(isa)]


def kernel(str name):
    """The twin of pure.Kernel, for one instruction set."""
    isa = ISAS[name]
    return SimpleNamespace(
        backend="native",
        name=name,
        releases_gil=True,
        slowdown=1,
        Bfs=Bfs,
        Table=Table,
        Scanner=partial(Scanner, isa),
        Renderer=partial(Renderer, isa),
        Matrix=partial(Matrix, isa),
        Cosets=partial(Cosets, isa),
        Walsh=partial(Walsh, isa),
        Residues=partial(Residues, isa),
        fuse=fuse,
        join=partial(join, isa),
        all_plain=all_plain,
        count_between=partial(count_between, isa),
        histogram=histogram,
        parse_distances=parse_distances,
        draw=draw,
    )
