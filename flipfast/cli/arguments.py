"""Parses a command's arguments."""

import argparse
import sys
import time
from functools import partial
from itertools import takewhile
from types import ModuleType
from typing import NoReturn

from .. import __version__
from ..errors import OptionError
from ..kernels import BACKENDS, choose
from .messages import say

TEXT_FLAGS = ("--symbols", "--goal", "--pattern", "--holes", "--impossible", "--template", "--suffix")
_TEXT_MARK = "\0"  # No real argument can hold this character.


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise OptionError(f"{message.replace(_TEXT_MARK, '')} (see {self.prog} --help)")

    def exit(self, status: int = 0, message: str | None = None) -> NoReturn:
        """End after --help or --version. Flushing here lets a closed pipe be handled like any other."""
        if sys.stdout:
            sys.stdout.flush()
        sys.exit(status)


class Once(argparse.Action):
    """Stores a flag's value, and refuses a second one. That would replace the first, and its field would go unread."""

    def __call__(self, parser: object, args: argparse.Namespace, value: object, flag: str | None = None) -> None:
        if getattr(args, self.dest) not in (None, value):
            raise OptionError(f"{flag} takes one field: give it once; in a JSON path, * stands for every key")
        setattr(args, self.dest, value)


def parse(command: ModuleType, name: str, arguments: list[str]) -> argparse.Namespace:
    """Parse the arguments of one command. Its module supplies the description, USAGE, EXAMPLES and flags."""
    args = argparse.Namespace(started=time.perf_counter())
    parser = Parser(
        prog=f"flipfast {name}".strip(),
        usage=f"%(prog)s {command.USAGE} [options]",
        description=command.__doc__,
        epilog=f"examples:\n{command.EXAMPLES}",
        formatter_class=partial(argparse.RawDescriptionHelpFormatter, width=100),  # That spares the import of shutil.
        allow_abbrev=False,
    )
    parser.add_argument("--version", action="store_true", help="show the version, backend and kernel, and exit")
    arguments = _mark_texts(arguments)
    if "--version" in takewhile("--".__ne__, arguments):  # It must work without the required arguments.
        from ..kernels.builds import unbuilt_source_note

        parser.add_argument("--backend", choices=BACKENDS, default="auto")
        kernel = choose(parser.parse_known_args(arguments)[0].backend)
        print(f"flipfast {__version__} (backend {kernel.backend}, kernel {kernel.name})")
        if reason := unbuilt_source_note():
            say(f"note: {reason}")
        parser.exit()
    command.add_arguments(parser)
    # The parser that takes files between flags loses a `--` on Python 3.11.
    return parser.parse_args(arguments, args) if "--" in arguments else parser.parse_intermixed_args(arguments, args)


def any_text(value: str) -> str:
    """Convert the value of one of the TEXT_FLAGS, by removing the mark that protected it from argparse."""
    return value.removeprefix(_TEXT_MARK)


def _mark_texts(arguments: list[str]) -> list[str]:
    """Mark the values of the TEXT_FLAGS, so that argparse takes them as they are.

    Otherwise it would take the value in `--symbols -+` for a flag, and drop the one in `--impossible --`.
    """
    marked: list[str] = []
    for at, argument in enumerate(arguments):
        flag, equals, value = argument.partition("=")
        if marked and marked[-1] in TEXT_FLAGS and not _is_flag(argument):
            marked.append(_TEXT_MARK + argument)
        elif argument == "--":  # The rest are files.
            return marked + arguments[at:]
        elif equals and flag in TEXT_FLAGS:
            marked += [flag, _TEXT_MARK + value]
        else:
            marked.append(argument)
    return marked


def _is_flag(argument: str) -> bool:
    return argument.startswith("--") and argument[2:].replace("-", "").isalpha() and len(argument) > 4
