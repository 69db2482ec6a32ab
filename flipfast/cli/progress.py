"""A progress bar on standard error, for a run that takes more than a second."""

import os
import sys
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager

from ..engines import EngineCache
from ..files.sink import Sink
from ..pipeline.driver import Meter
from .flags import STDIN


@contextmanager
def progress(args: Namespace, engines: EngineCache, meter: Meter | None, sink: Sink | None = None) -> Iterator[None]:
    """Show a progress bar during the block. `sink` is the output, if results are written to it meanwhile.

    A separate thread watches the counters, so the bar does not slow the work down.
    """
    if args.quiet or not (sys.stderr and sys.stderr.isatty()):
        yield
        return
    from .watcher import Watcher

    is_typed = meter and any(each.name == STDIN for each in meter.inputs) and os.isatty(0)
    # Typed boards or printed answers would garble the bar, so on a shared terminal only a long search gets one.
    watcher = Watcher(engines, None if is_typed or (sink and sink.is_terminal) else meter)
    if sink and sink.is_terminal:
        sink.before_write = watcher.hide
    watcher.start()
    try:
        yield
    finally:
        watcher.over.set()
        watcher.join()
        watcher.hide()
