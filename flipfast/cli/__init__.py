"""The command. This package is the only code that prints."""

from __future__ import annotations

import os
import sys

from ..errors import FlipfastError
from .options import Options, say

COMMANDS = ("solve", "show", "generate", "check", "stats")


def main(arguments: list[str] | None = None) -> int:
    """Run a command line, and return its exit status."""
    arguments = sys.argv[1:] if arguments is None else arguments
    named = bool(arguments) and arguments[0] in COMMANDS
    name, arguments = (arguments[0], arguments[1:]) if named else ("solve", arguments)
    try:
        command = __import__(f"{__name__}.{name}", fromlist=["run"])
        options = Options()
        if name in ("solve", "stats") and not any(argument.startswith("-") for argument in arguments):
            options.files = arguments  # argparse takes as long to load as five million boards take to solve
        else:
            from .parser import parse

            parse(command, name if named else "", arguments, options)
        status: int = command.run(options)
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:  # the reader has seen enough; this is the status that SIGPIPE would have given
        return 141
    except FlipfastError as error:
        return _fail(str(error) if error.source else f"flipfast: {error}")
    except OSError as error:
        hint = f" (the command comes first: flipfast {error.filename} ...)" * (error.filename in COMMANDS)
        return _fail(f"{error.filename or 'flipfast'}: {error.strerror or error}{hint}")
    except MemoryError:
        return _fail("flipfast: out of memory")
    except ModuleNotFoundError as error:
        return _fail(f"flipfast: this needs a package that is not installed ({error}): install flipfast with pip")
    return status


def script() -> None:
    """The installed command. All output is written by now, so it skips the interpreter's slow tearing down."""
    status = main()
    if sys.stdout:
        sys.stdout.flush()
    os._exit(status)


def _fail(message: str) -> int:
    say(message)
    return 2
