"""Threads: a map that gives its results in order, and a relay between its tasks."""

import os
import sys
import threading
from collections.abc import Callable, Generator
from queue import Empty, SimpleQueue
from typing import Any, Generic, TypeVar

T = TypeVar("T")

AHEAD = 2  # tasks that may be done before their turn, beyond one for each thread


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Relay(Generic[T]):
    """Hands a value from each task of a map to the next, as runners hand on a baton."""

    def __init__(self, first: T) -> None:
        self._changed = threading.Condition(threading.Lock())
        self._value, self._turn, self._last = first, 0, sys.maxsize

    def receive(self, turn: int) -> T | None:
        """Wait for the task before this one. None if the relay has stopped."""
        with self._changed:
            while self._turn != turn and turn <= self._last:
                self._changed.wait()
            return self._value if turn <= self._last else None

    def pass_on(self, value: T) -> None:
        with self._changed:
            self._value = value
            self._turn += 1
            self._changed.notify_all()

    def stop_after(self, turn: int) -> None:
        with self._changed:
            self._last = min(self._last, turn)
            self._changed.notify_all()


def ordered_map(
    function: Callable[[int], T], tasks: range, threads: int, relay: Relay[Any] | None = None
) -> Generator[T, None, None]:
    """Yield `function(task)` for each task; an exception is raised in its task's turn.

    The caller is one of the threads: while its next result is not ready it takes a task too, so nobody sleeps while
    there is work. The threads end with the generator, so nothing outlives a call that a fork could break. A task should
    be short, as Ctrl-C waits for those that have begun.
    """
    threads = len(tasks[:threads])
    if threads < 2:
        yield from map(function, tasks)
        return
    pool = _Pool(function, relay)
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
        pool.stop()


class _Pool(Generic[T]):
    def __init__(self, function: Callable[[int], T], relay: Relay[Any] | None) -> None:
        self._function, self._relay = function, relay
        self.waiting: SimpleQueue[int | None] = SimpleQueue()  # None ends a thread
        self._finished: SimpleQueue[int] = SimpleQueue()
        self._results: dict[int, T] = {}
        self._errors: dict[int, Exception] = {}
        self._threads: list[threading.Thread] = []

    def start(self, count: int) -> None:
        for _ in range(count):
            thread = threading.Thread(target=self._work, daemon=True)
            try:
                thread.start()
            except RuntimeError:  # the system has no more threads to give
                return
            self._threads.append(thread)

    def result(self, task: int) -> T:
        while task not in self._results:
            if task in self._errors:
                raise self._errors.pop(task)
            if self._finished.empty() and (mine := self._take()) is not None:
                self._run(mine)
            self._finished.get()
        if not self._finished.empty():  # one note for each task, or they would pile up
            self._finished.get()
        return self._results.pop(task)

    def stop(self) -> None:
        while self._take() is not None:
            pass
        if self._relay:
            self._relay.stop_after(-1)
        for _ in self._threads:
            self.waiting.put(None)
        if not sys.is_finalizing():  # at exit the threads can no longer answer
            for thread in self._threads:
                thread.join()

    def _take(self) -> int | None:
        try:
            return self.waiting.get_nowait()
        except Empty:
            return None

    def _work(self) -> None:
        for task in iter(self.waiting.get, None):
            self._run(task)

    def _run(self, task: int) -> None:
        try:
            self._results[task] = self._function(task)
        except Exception as error:
            self._errors[task] = error
            if self._relay:
                self._relay.stop_after(task)
        self._finished.put(task)


class Workers:
    """The threads that an engine may use for one long search, and how far that search has come."""

    def __init__(self, threads: int) -> None:
        self.threads = threads
        self.progress: tuple[str, int, int] | None = None  # the stage, and so many of its tasks done out of so many

    def map(
        self, stage: str, function: Callable[[int], T], tasks: range, is_long: bool = True
    ) -> Generator[T, None, None]:
        results = ordered_map(function, tasks, self.threads if is_long else 1)
        try:
            for done, result in enumerate(results, 1):
                self.progress = stage, done, len(tasks)
                yield result
        finally:
            self.progress = None
            results.close()
