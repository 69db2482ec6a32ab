"""A thread that watches the counters of a run, and draws its progress after the first second."""

import os
import threading
import time
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING

from ..engines import EngineCache
from ..pipeline.driver import Meter

if TYPE_CHECKING:
    from rich.progress import Progress

DELAY = 1.0
TICK = 0.1


class Watcher(threading.Thread):
    """Draws the bar until `over` is set."""

    def __init__(self, engines: EngineCache, meter: Meter | None) -> None:
        super().__init__(daemon=True)
        self._workers, self._meter = engines.workers, meter
        self.over, self._drawing = threading.Event(), threading.RLock()
        self._bar: Progress | None = None
        self._label = ""

    def run(self) -> None:
        started, pause = time.monotonic(), DELAY
        with suppress(ImportError):  # a bare checkout has no rich
            while not self.over.wait(pause):
                with self._drawing:
                    self._draw(time.monotonic() - started)
                pause = TICK

    def hide(self) -> None:
        with self._drawing:
            if self._bar:
                self._bar.stop()
                self._bar = None

    def _draw(self, seconds: float) -> None:
        meter = self._meter
        if search := self._workers.progress:
            self._show(*search)
        elif meter and (source := meter.source):
            label, total = os.path.basename(source.name), source.total
            if len(meter.inputs) > 1:
                label, total = f"{len(meter.inputs):,} files", self._size_of_all_inputs
            self._show(label, meter.earlier_bytes + meter.position, total, f"{meter.boards / seconds:,.0f} boards/s")
        else:
            self.hide()

    def _show(self, label: str, done: int, total: int | None, detail: str = "") -> None:
        from .bar import start_bar

        if label != self._label:
            self.hide()
        self._bar, self._label = self._bar or start_bar(label, done, total), label
        self._bar.update(self._bar.task_ids[0], total=total, completed=done, detail=detail, refresh=True)

    @cached_property
    def _size_of_all_inputs(self) -> int | None:
        """It is None if one of them is a pipe or is missing."""
        paths = [each.file for each in self._meter.inputs] if self._meter else []
        sizes = [os.path.getsize(path) for path in paths if isinstance(path, str) and os.path.isfile(path)]
        return sum(sizes) if len(sizes) == len(paths) else None
