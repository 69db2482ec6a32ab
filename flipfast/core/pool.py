"""The threads behind `workers.ordered_map`. A small job never imports this module."""

import sys
import threading
from collections.abc import Callable
from queue import Empty, SimpleQueue
from typing import Generic, TypeVar

T = TypeVar("T")


class Pool(Generic[T]):
    """Threads that run the tasks in `waiting`, and keep each result until it is asked for."""

    def __init__(self, function: Callable[[int], T]) -> None:
        self._function = function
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
        """Wait for a task's result, and run other waiting tasks meanwhile."""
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
        self._finished.put(task)
