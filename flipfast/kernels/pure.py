"""The pure-Python backend. native.pyx builds the compiled one, with the same attributes."""

from . import Kernel, bfs
from .algebra import join, linear, modular, walsh
from .render import fused, render
from .scan import plain, scan, tokens
from .tools import distances, draw


class PureKernel(Kernel):
    backend = "python"
    name = "python"
    releases_gil = False
    slowdown = 64

    Bfs = bfs.Bfs
    Table = bfs.Table
    Scanner = scan.Scanner
    Tokenizer = tokens.Tokenizer
    PlainReader = plain.PlainReader
    LookUp = plain.LookUp
    Renderer = render.Renderer
    Matrix = linear.Matrix
    Cosets = linear.Cosets
    Walsh = walsh.Walsh
    Residues = modular.Residues
    fuse = staticmethod(fused.fuse)
    join = staticmethod(join.join)
    all_plain = staticmethod(render.all_plain)
    histogram = staticmethod(distances.histogram)
    parse_distances = staticmethod(distances.parse_distances)
    draw = staticmethod(draw.draw)
