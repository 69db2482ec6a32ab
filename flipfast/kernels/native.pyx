# cython: language_level=3, boundscheck=False, wraparound=False, initializedcheck=False, cdivision=True
# cython: freethreading_compatible=True, autotestdict=False, auto_pickle=False, binding=False
# cython: always_allow_keywords=False
"""The compiled backend. It is one extension, built from the .pxi files that are included below."""

from functools import partial
from types import SimpleNamespace

include "buffers.pxi"
include "bfs.pxi"
include "scan/scan.pxi"
include "scan/tokens.pxi"
include "scan/plain.pxi"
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
    """List the instruction sets that this processor runs, fastest first."""
    return [name for name, isa in ISAS.items() if cpu_runs(isa)]


def kernel(str name):
    """Return the compiled Kernel for one instruction set."""
    isa = ISAS[name]
    return SimpleNamespace(
        backend="native",
        name=name,
        releases_gil=True,
        slowdown=1,
        Bfs=Bfs,
        Table=Table,
        Scanner=partial(Scanner, isa),
        Tokenizer=partial(Tokenizer, isa),
        PlainReader=PlainReader,
        LookUp=LookUp,
        Renderer=partial(Renderer, isa),
        Matrix=partial(Matrix, isa),
        Cosets=partial(Cosets, isa),
        Walsh=partial(Walsh, isa),
        Residues=partial(Residues, isa),
        fuse=fuse,
        join=partial(join, isa),
        all_plain=all_plain,
        histogram=histogram,
        parse_distances=parse_distances,
        draw=draw,
    )
