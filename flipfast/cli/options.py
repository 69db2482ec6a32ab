"""The flags' values, and what the commands make of them."""

from __future__ import annotations

import sys
import time

from ..batch import Job
from ..board import as_board, as_size
from ..engines import Engines
from ..errors import BoardError, OptionError
from ..formats.model import Reading
from ..formats.output import Output
from ..formats.templates import printable
from ..game import FLIP, GOALS, Game
from ..notation import symbol_pairs

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from ..formats.source import PathOrFile

MISLEADING = ("json", "tsv", "xlsx", "zip", "png", "jpg", "pdf")


def say(message: str) -> None:
    """Tell the user something on standard error."""
    try:
        if sys.stderr:
            sys.stderr.write(printable(message) + "\n")
            sys.stderr.flush()
    except OSError:  # there is nowhere left to say it; the exit status still tells
        sys.stderr = None


def as_source(path: str) -> tuple[PathOrFile, str | None]:
    """A file argument and its name, as a Job takes them."""
    if path != "-":
        return path, None
    try:
        return open(0, "rb", closefd=False), "<stdin>"
    except OSError as error:
        error.filename = "<stdin>"
        raise


class Options:
    """Every flag, with its default."""

    files: Sequence[str] = ()
    # rules
    game: str | None = None
    goal: str | None = None
    size: str | None = None
    pattern = "plus"
    wrap = False
    # input
    symbols: str | None = None
    count_line = "auto"
    names = False
    column: str | None = None
    name_column: str | None = None
    keep_going = False
    # output
    output: str | None = None
    format: str | None = None
    template: str | None = None
    impossible = "Impossible"
    time = False
    quiet = False
    # engine
    backend = "auto"
    method = "auto"
    threads: int | None = None
    max_nullity: int | None = None
    any = False
    # of one command
    board = ""
    index = 1
    count = ""
    distance: str | None = None
    seed: int | None = None
    repeats = False
    boards = ""
    answers: str | None = None
    answer_column: str | None = None
    all = False

    def __init__(self) -> None:
        self._started = time.perf_counter()

    def rules(self) -> Game:
        size = None if self.size is None else as_size(self.size)
        goal = self.goal if self.goal is not None else "off" if self.game == "lights-out" else "either"
        if not size and goal in GOALS and (self.game == "flip" or not (self.game or self.goal)):
            size = FLIP.size
        try:
            target = goal if goal in GOALS or not self.symbols else as_board(goal, size, symbol_pairs(self.symbols))
        except BoardError:  # then it may be in the usual symbols
            target = goal
        game = Game(goal=target, size=size, pattern=self.pattern, wrap=self.wrap)
        if game != FLIP and not (self.game or self.goal):
            raise OptionError(
                "--size, --pattern and --wrap change the game, so say what solves it: "
                "--game lights-out (all off), --game flip (either colour) or --goal"
            )
        return game

    def engines(self) -> Engines:
        return Engines(self.rules(), self.backend, self.method, self.threads, self.max_nullity, not self.any)

    def job(self, paths: Sequence[str], answer_column: str | None = None) -> Job:
        engines = self.engines()
        flags = self.symbols, self.count_line, self.names, self.column, self.name_column, self.keep_going
        sources = [as_source(path) for path in paths or ["-"]]
        job = Job(engines, Reading(engines.game, *flags, answer_column), sources, lambda error: say(str(error)))
        job.reader.note = self.note
        return job

    def open_output(self, inputs: Sequence[tuple[PathOrFile, str | None]] = ()) -> Output:
        files = [file for file, _ in inputs]
        if self.output is None or self.output == "-":
            return Output(open(1, "wb", buffering=0, closefd=False), files)
        _exit_on_signals()
        output = Output(self.output, files)
        if output.extension in MISLEADING and not (self.format or self.template):
            self.note(f"{output.name} will hold plain text: flipfast writes no .{output.extension} files")
        return output

    def note(self, message: str) -> None:
        if not self.quiet:
            say(f"note: {message}")

    def report_time(self, engines: Engines, boards: int, methods: set[str]) -> None:
        if self.time:
            kernel, size = engines.kernel, engines.game.size
            method = "+".join(sorted(methods)) or (engines.method_for(size) if size else engines.method)
            say(
                f"{boards} boards, method {method}, backend {kernel.backend}, kernel {kernel.name}, "
                f"threads {engines.threads}, {time.perf_counter() - self._started:.3f} seconds"
            )


def _exit_on_signals() -> None:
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
