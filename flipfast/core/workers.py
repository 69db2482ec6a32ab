"""Runs tasks on threads, and gives their results in order."""

import os
from collections.abc import Callable, Generator
from typing import TypeVar

T = TypeVar("T")

AHEAD = 2  # tasks that may be done before their turn, beyond one for each thread


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def ordered_map(
    function: Callable[[int], T], tasks: range, threads: int, on_stop: Callable[[], None] = lambda: None
) -> Generator[T, None, None]:
    """Yield `function(task)` for each task, in order. A task's exception is raised in place of its result.

    The caller counts as one of the threads: while it waits for a result, it runs a task too. The threads end with the
    generator, so it is safe to fork afterwards. Keep tasks short, because Ctrl-C waits for those that have begun.
    `on_stop` is called before that wait, to wake any task that waits for another.
    """
    threads = len(tasks[:threads])
    if threads < 2:
        yield from map(function, tasks)
        return
    from .pool import Pool

    pool = Pool(function)
    try:
        for task in tasks[: threads + AHEAD]:
            pool.waiting.put(task)
        later = iter(tasks[threads + AHEAD :])
        pool.start(threads - 1)
        for task in tasks:
            result = pool.result(task)
            if (following := next(later, None)) is not None:
                pool.waiting.put(following)
            yield result
    finally:
        on_stop()
        pool.stop()


class Workers:
    """The threads that an engine may use for one long search, and the progress of that search."""

    def __init__(self, threads: int) -> None:
        self.threads = threads
        self.progress: tuple[str, int, int] | None = None  # the stage, and so many of its tasks done out of so many

    def map(
        self, stage: str, function: Callable[[int], T], tasks: range, is_long: bool = True
    ) -> Generator[T, None, None]:
        """Yield `function(task)` for each task, in order, and keep `progress` up to date under the name `stage`."""
        results = ordered_map(function, tasks, self.threads if is_long else 1)
        try:
            for done, result in enumerate(results, 1):
                self.progress = stage, done, len(tasks)
                yield result
        finally:
            self.progress = None
            results.close()
