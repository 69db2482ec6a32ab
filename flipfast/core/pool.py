"""The threads behind `workers.ordered_map`. A small job never imports this module."""

import sys
import threading
from collections.abc import Callable
from queue import Empty, SimpleQueue
from typing import Any, Generic, TypeVar

T = TypeVar("T")


class Relay(Generic[T]):
    """Passes a value from each task to the next one, such as the offset at which a chunk ended."""

    def __init__(self, first: T) -> None:
        self._changed = threading.Condition(threading.Lock())
        self._value, self._turn, self._last = first, 0, sys.maxsize

    def receive(self, turn: int) -> T | None:
        """Wait for the value from the previous task. Return None if the relay has stopped."""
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


class Pool(Generic[T]):
    """Threads that run the tasks in `waiting`, and keep each result until it is asked for."""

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
