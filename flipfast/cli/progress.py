"""A progress bar on standard error, for a run that takes more than a second."""

from __future__ import annotations

import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..batch import Job
    from ..formats.output import Output
    from .options import Options

DELAY = 1.0


class Progress:
    """A context manager. Its thread only watches the job's counters, so the work pays nothing for the bar."""

    def __init__(self, options: Options, job: Job, output: Output | None = None) -> None:
        """`output` is where results stream to: a bar would be torn up by them, or by boards being typed."""
        typed = any(name for _, name in job.sources) and os.isatty(0)
        shown = sys.stderr and sys.stderr.isatty() and not (options.quiet or typed or (output and output.is_terminal))
        self._job, self._thread = job, None
        if shown:
            from threading import Event, Thread

            self._over, self._thread = Event(), Thread(target=self._show, daemon=True)

    def __enter__(self) -> None:
        if self._thread:
            self._thread.start()

    def __exit__(self, *_: object) -> None:
        if self._thread:
            self._over.set()
            self._thread.join()

    def _show(self) -> None:
        import time

        started = time.monotonic()
        if self._over.wait(DELAY):
            return
        try:
            from rich import progress
            from rich.console import Console
        except ImportError:
            return
        from ..formats.templates import printable

        bar = progress.Progress(
            progress.TextColumn("{task.description}", markup=False),
            progress.BarColumn(bar_width=None),
            progress.DownloadColumn(),
            progress.TextColumn("{task.fields[rate]:,.0f} boards/s"),
            progress.TimeRemainingColumn(),
            console=Console(stderr=True, soft_wrap=False),
            auto_refresh=False,
            transient=True,
            redirect_stdout=False,
        )
        source, task = None, None
        with bar:
            while True:
                if source is not self._job.reader.source:
                    if task is not None:
                        bar.remove_task(task)
                    if source := self._job.reader.source:
                        name = printable(os.path.basename(source.name))[:30]
                        task = bar.add_task(name, total=source.total, completed=self._job.position(), rate=0)
                if task is not None:
                    rate = self._job.done / (time.monotonic() - started)
                    bar.update(task, completed=self._job.position(), rate=rate, refresh=True)
                if self._over.wait(0.1):
                    return
