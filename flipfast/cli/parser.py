"""The flags that the commands share, and their help."""

from __future__ import annotations

import argparse
import sys

from .. import __version__
from ..engines import METHODS
from ..errors import OptionError
from ..formats.model import COUNT_LINES
from ..kernels import BACKENDS, choose

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import ModuleType
    from typing import NoReturn

    from .options import Options

TEXT_FLAGS = ("--symbols", "--goal", "--pattern", "--impossible", "--template")


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise OptionError(f"{message} (see {self.prog} --help)")

    def add_input_flags(self) -> None:
        add = self.add_argument_group("input").add_argument
        add("--symbols", metavar="PAIR", help="the characters for off and on, if not one of wb 01 .x -x .* .o -+")
        add("--count-line", choices=COUNT_LINES, help="whether the first line is the number of boards")
        add("--names", action="store_true", help="the line above each board is its name")
        add("--column", metavar="NAME", help="a table's field for the board (default: board)")
        add("--name-column", metavar="NAME", help="a table's field for the name (default: name)")
        add("--keep-going", action="store_true", help="report a damaged board and go on; the exit status is 2")


def parse(command: ModuleType, name: str, arguments: list[str], options: Options) -> None:
    """Fill `options` in. A command's module has its description, its EXAMPLES and its own `add_arguments`."""
    parser = Parser(
        prog=f"flipfast {name}".strip(),
        usage=f"%(prog)s {command.USAGE} [options]",
        description=command.__doc__,
        epilog=f"examples:\n{command.EXAMPLES}",
        formatter_class=_formatter,
        allow_abbrev=False,
    )
    parser.add_argument("--version", action="store_true", help="show the version, backend and kernel, and exit")
    output = parser.add_argument_group("output")
    output.add_argument("-o", "--output", metavar="FILE", help="write here, safely; .gz, .bz2, .xz and .zst compress")
    if "--version" not in arguments:  # which needs no other argument
        command.add_arguments(parser, output)
    output.add_argument("--time", action="store_true", help="report boards, method, backend, threads and seconds")
    output.add_argument("--quiet", action="store_true", help="hide the progress bar and notes")

    add = parser.add_argument_group("rules").add_argument
    add("--game", choices=("flip", "lights-out"), help="4x4 to either colour (the default), or any size to all off")
    add("--goal", metavar="either|off|on|BOARD", help="what counts as solved")
    add("--size", metavar="N|ROWSxCOLS", help="the size of every board")
    add("--pattern", metavar="plus|square|row-column|GRID", help="what a move flips; a GRID is like 101/010/101")
    add("--wrap", action="store_true", help="a move reaches over an edge to the opposite one")

    add = parser.add_argument_group("engine").add_argument
    add("--backend", choices=BACKENDS, help="the compiled extension, or pure Python")
    add("--method", choices=METHODS, help="bfs (a search for each board) and table take up to 16 cells")
    add("--threads", type=int, metavar="N", help="default: one for each core")
    add("--max-nullity", type=int, metavar="K", help="compare up to 2^K solutions (default: 32; pure Python: 20)")
    add("--any", action="store_true", help="accept solutions that are not proven to be the shortest")

    if "--version" in arguments:
        kernel = choose(parser.parse_known_args(arguments, options)[0].backend)
        print(f"flipfast {__version__} (backend {kernel.backend}, kernel {kernel.name})")
        sys.exit(0)
    # The parser that takes files between flags loses a `--` on Python 3.11.
    (parser.parse_args if "--" in arguments else parser.parse_intermixed_args)(_join_texts(arguments), options)


def _formatter(prog: str) -> argparse.HelpFormatter:
    return argparse.RawDescriptionHelpFormatter(prog, width=100)  # a fixed width spares the import of shutil


def _join_texts(arguments: list[str]) -> list[str]:
    """argparse would take the value in `--symbols -+` for a flag."""
    joined: list[str] = []
    for argument in arguments:
        if joined and joined[-1] in TEXT_FLAGS and argument.startswith("-") and not _is_flag(argument):
            joined[-1] += f"={argument}"
        else:
            joined.append(argument)
    return joined


def _is_flag(argument: str) -> bool:
    return argument.startswith("--") and argument[2:].replace("-", "").isalpha() and len(argument) > 4
