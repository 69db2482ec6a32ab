"""A progress bar on standard error, for a run that takes more than a second."""

import os
import sys
import threading
import time
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from ..engines import Engines
from ..files.sink import Sink
from ..pipeline import Pipeline

if TYPE_CHECKING:
    from .bar import Bar

DELAY = 1.0
TICK = 0.1


@contextmanager
def progress(args: Namespace, engines: Engines, pipeline: Pipeline | None, sink: Sink | None = None) -> Iterator[None]:
    """A thread watches the counters, so the work pays nothing for the bar. `sink` is where results stream to."""
    if args.quiet or not (sys.stderr and sys.stderr.isatty()):
        yield
        return
    is_typed = pipeline and any(each.name for each in pipeline.inputs) and os.isatty(0)
    # Typing or answers would tear a bar up, so then only a long search has one, during which neither comes.
    watcher = _Watcher(engines, None if is_typed or (sink and sink.is_terminal) else pipeline)
    if sink and sink.is_terminal:
        sink.before_write = watcher.hide
    watcher.start()
    try:
        yield
    finally:
        watcher.over.set()
        watcher.join()
        watcher.hide()


class _Watcher(threading.Thread):
    def __init__(self, engines: Engines, pipeline: Pipeline | None) -> None:
        super().__init__(daemon=True)
        self._workers, self._pipeline = engines.workers, pipeline
        self.over, self._drawing = threading.Event(), threading.Lock()
        self._bar: Bar | None = None

    def run(self) -> None:
        started = time.monotonic()
        if self.over.wait(DELAY):
            return
        try:
            from .bar import Bar
        except ImportError:  # a bare checkout has no rich
            return
        self._bar = Bar()
        while True:
            with self._drawing:
                self._draw(self._bar, time.monotonic() - started)
            if self.over.wait(TICK):
                return

    def hide(self) -> None:
        with self._drawing:
            if self._bar:
                self._bar.hide()

    def _draw(self, bar: "Bar", seconds: float) -> None:
        pipeline = self._pipeline
        if search := self._workers.progress:
            bar.show(*search)
        elif pipeline and (source := pipeline.source):
            rate = f"{pipeline.boards / seconds:,.0f} boards/s"
            bar.show(os.path.basename(source.name), pipeline.position, source.total, rate)
        else:
            bar.hide()
