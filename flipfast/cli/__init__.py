"""The command line. Only this package prints. Each command has a module with `add_arguments` and `run`."""

import gc
import os
import sys
from importlib import import_module

from ..errors import FlipfastError
from ..files.sink import remove_temporaries
from .arguments import parse
from .messages import is_closed_pipe, report_error, say

COMMANDS = ("solve", "show", "generate", "check", "stats", "bench", "info")
INTERRUPTED, CLOSED_PIPE = 130, 141  # the statuses that a shell shows for SIGINT and SIGPIPE
COLLECT_AFTER = 20_000  # new objects. The imports make fewer, and leave no garbage, so no collection slows the start.


def main(arguments: list[str] | None = None) -> int:
    """Run a command line, and return its exit status."""
    try:
        return _run(sys.argv[1:] if arguments is None else arguments)
    except KeyboardInterrupt:
        return INTERRUPTED
    except FlipfastError as error:
        report_error(error)
    except OSError as error:
        if is_closed_pipe(error):
            return CLOSED_PIPE
        if isinstance(error, FileNotFoundError):
            error.strerror = f"{error.strerror}{_command_hint(error.filename)}"
        report_error(error)
    except MemoryError:
        say("flipfast: out of memory")
    except ModuleNotFoundError as error:
        say(f"flipfast: this needs a package that is not installed ({error}): install flipfast with pip")
    return 2


def script() -> None:
    """Run the installed command. It exits without the interpreter's slow clean-up, as all output is written."""
    gc.set_threshold(COLLECT_AFTER)
    try:
        status = main()
    finally:
        remove_temporaries()
    if status == INTERRUPTED and os.name == "posix":  # only a process that SIGINT has ended stops a shell's loop
        import signal

        signal.signal(signal.SIGINT, signal.SIG_DFL)
        signal.raise_signal(signal.SIGINT)
    os._exit(status)


def _run(arguments: list[str]) -> int:
    if arguments[:1] == ["help"]:
        arguments = [*arguments[1:2], "--help"]
    name = arguments[0] if arguments and arguments[0] in COMMANDS else ""
    command = import_module(f".{name or 'solve'}", __name__)
    status: int = command.run(parse(command, name, arguments[1:] if name else arguments))
    return status


def _command_hint(missing_file: object) -> str:
    """Return a hint if the name of a missing file is, or is close to, that of a command."""
    from difflib import get_close_matches

    if missing_file in COMMANDS:
        return f" (the command comes first: flipfast {missing_file} ...)"
    close = get_close_matches(str(missing_file), COMMANDS, n=1, cutoff=0.75)
    return f" (did you mean the command {close[0]}?)" if close and str(missing_file).isalpha() else ""
