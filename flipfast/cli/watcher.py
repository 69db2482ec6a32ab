"""A thread that watches the counters of a run, and draws its progress after the first second."""

import os
import threading
import time
from functools import cached_property
from typing import TYPE_CHECKING

from ..engines import EngineCache
from ..pipeline.driver import Meter

if TYPE_CHECKING:
    from .bar import Bar

DELAY = 1.0
TICK = 0.1


class Watcher(threading.Thread):
    """Draws the bar until `over` is set."""

    def __init__(self, engines: EngineCache, meter: Meter | None) -> None:
        super().__init__(daemon=True)
        self._workers, self._meter = engines.workers, meter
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
        meter = self._meter
        if search := self._workers.progress:
            bar.show(*search)
        elif meter and (source := meter.source):
            label, total = os.path.basename(source.name), source.total
            if len(meter.inputs) > 1:
                label, total = f"{len(meter.inputs):,} files", self._size_of_all_inputs
            bar.show(label, meter.earlier_bytes + meter.position, total, f"{meter.boards / seconds:,.0f} boards/s")
        else:
            bar.hide()

    @cached_property
    def _size_of_all_inputs(self) -> int | None:
        """It is None if one of them is a pipe or is missing."""
        paths = [each.file for each in self._meter.inputs] if self._meter else []
        sizes = [os.path.getsize(path) for path in paths if isinstance(path, str) and os.path.isfile(path)]
        return sum(sizes) if len(sizes) == len(paths) else None
