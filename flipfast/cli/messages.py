"""Messages that the commands print on standard error."""

import errno
import os
import sys
import time
from argparse import Namespace

from ..engines import EngineCache
from ..errors import FlipfastError
from ..files.escaping import printable


def say(message: object) -> None:
    try:
        if sys.stderr:
            sys.stderr.write(printable(str(message)) + "\n")
            sys.stderr.flush()
    except OSError:  # Standard error is gone, but the exit status still reports the failure.
        sys.stderr = None


def is_closed_pipe(error: Exception) -> bool:
    """Whether the reader of the output has gone, as `head` does. Windows reports that as EINVAL."""
    if os.name == "nt" and isinstance(error, OSError) and error.errno == errno.EINVAL:
        return error.filename in (None, "<stdout>")
    return isinstance(error, BrokenPipeError)


def report_error(error: FlipfastError | OSError) -> None:
    if isinstance(error, OSError):
        say(f"{error.filename or 'flipfast'}: {error.strerror or error}")
    else:
        say(error if error.source else f"flipfast: {error}")


def note(args: Namespace, message: str) -> None:
    if not args.quiet:
        say(f"note: {message}")


def report_time(args: Namespace, engines: EngineCache, boards: int) -> None:
    if not args.time:
        return
    kernel, method = engines.kernel, "+".join(sorted(engines.methods_used))
    if not method:
        method = engines.method_for(engines.own_puzzle("")) if engines.game.size else engines.method
    say(
        f"{boards} boards, method {method}, backend {kernel.backend}, kernel {kernel.name}, "
        f"threads {engines.workers.threads}, {time.perf_counter() - args.started:.3f} seconds"
    )
