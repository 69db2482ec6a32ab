"""The output flags, and opening the output that they name."""

from argparse import ArgumentParser, Namespace, _ArgumentGroup
from collections.abc import Sequence

from ..errors import OptionError
from ..files.formats import BINARY_EXTENSIONS
from ..files.sink import Sink
from ..files.source import Input


def add_output_flags(parser: ArgumentParser) -> _ArgumentGroup:
    """Add -o, --time and --quiet. Return their group, so that a command can add its own flags to it."""
    group = parser.add_argument_group("output")
    group.add_argument("-o", "--output", metavar="FILE", help="write here, safely; .gz, .bz2, .xz and .zst compress")
    group.add_argument("--time", action="store_true", help="report boards, method, backend, threads and seconds")
    group.add_argument("--quiet", action="store_true", help="hide the progress bar and notes")
    return group


def sink_from(args: Namespace, inputs: Sequence[Input] = (), rewrites: bool = False) -> Sink:
    if args.output is None or args.output == "-":
        return Sink(open(1, "wb", buffering=0, closefd=False), inputs)
    exit_on_signals()
    return Sink(args.output, inputs, rewrites)


def text_sink_from(args: Namespace, inputs: Sequence[Input] = ()) -> Sink:
    """Return the output of a command that writes only text."""
    sink = sink_from(args, inputs)
    if sink.extension in BINARY_EXTENSIONS:
        raise OptionError(f"this command writes text, not .{sink.extension} files", sink.name)
    return sink


def exit_on_signals() -> None:
    """Turn a request to stop into an exception, so that the temporary file of -o is removed on the way out."""
    import signal

    def stop(number: int, frame: object) -> None:
        raise SystemExit(128 + number)

    for name in ("SIGTERM", "SIGHUP"):
        if (number := getattr(signal, name, None)) and signal.getsignal(number) == signal.SIG_DFL:
            try:
                signal.signal(number, stop)
            except ValueError:  # not the main thread
                return
