"""A thread that watches the counters of a run, and draws its progress after the first second."""

import os
import threading
import time
from typing import TYPE_CHECKING

from ..engines import EngineCache
from ..pipeline.driver import Pipeline

if TYPE_CHECKING:
    from .bar import Bar

DELAY = 1.0
TICK = 0.1


class Watcher(threading.Thread):
    def __init__(self, engines: EngineCache, pipeline: Pipeline | None) -> None:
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
