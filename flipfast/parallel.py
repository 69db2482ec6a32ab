"""Runs a function over numbered tasks on several threads, and gives the results in order."""

from __future__ import annotations

import _thread
import os
from sys import is_finalizing

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Generator
    from typing import TypeVar

    T = TypeVar("T")


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def ordered_map(function: Callable[[int], T], tasks: range, threads: int) -> Generator[T, None, None]:
    """Yield `function(task)` for each task; an exception is raised in its task's turn.

    The caller is one of the threads: while its next result is not ready it takes a task too, so nobody sleeps while
    there is work. At most `threads` + 2 tasks run ahead of it. The threads end with the generator, and nothing
    outlives a call that a fork could break. A task should be short, as Ctrl-C waits for those that have begun.
    """
    threads = len(tasks[:threads])
    if threads < 2:
        yield from map(function, tasks)
        return
    from _queue import Empty, SimpleQueue  # `queue` and `threading` would add 1% to the time of a gigabyte

    waiting: SimpleQueue[int | None] = SimpleQueue()
    finished: SimpleQueue[tuple[int, Callable[[], T]]] = SimpleQueue()
    stopped: SimpleQueue[None] = SimpleQueue()

    def run(task: int) -> None:
        try:
            result = function(task)
        except Exception as error:

            def fail(error: Exception = error) -> T:
                raise error

            finished.put((task, fail))
        else:
            finished.put((task, lambda: result))

    def take() -> int | None:
        try:
            return waiting.get_nowait()
        except Empty:
            return None

    def work() -> None:
        try:
            for task in iter(waiting.get, None):
                run(task)
        finally:
            stopped.put(None)

    started, ready, later = 0, {}, iter(tasks[threads + 2 :])
    try:
        for task in tasks[: threads + 2]:
            waiting.put(task)
        for _ in range(threads - 1):
            try:
                _thread.start_new_thread(work, ())
            except RuntimeError:  # the system has no more threads to give
                break
            started += 1
        for task in tasks:
            while task not in ready:
                if finished.empty() and (mine := take()) is not None:
                    run(mine)
                done, outcome = finished.get()
                ready[done] = outcome
            if (following := next(later, None)) is not None:
                waiting.put(following)
            yield ready.pop(task)()
    finally:
        while take() is not None:
            pass
        for _ in range(started):
            waiting.put(None)
        for _ in range(0 if is_finalizing() else started):  # at exit the threads can no longer answer
            stopped.get()
