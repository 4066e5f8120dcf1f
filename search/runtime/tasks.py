"""Run many waiting tasks on one thread.

A task is a generator that does `yield from wait(future)` where async code would await. Django's ORM refuses to run
under asyncio, and a thread a task would need a database connection a document; this way a search needs one.
"""

import math
import threading
import time
from collections.abc import Callable, Generator
from concurrent.futures import Future
from queue import Empty, SimpleQueue
from typing import Any, TypeAlias, TypeVar

from django.db import connections

Result = TypeVar("Result")
Steps: TypeAlias = Generator[tuple[Future[Any], float], None, Result]
T = TypeVar("T")


def wait(future: Future[Result], until: float = math.inf) -> Steps[Result]:
    """The future's result. Past `until`, on time.monotonic(), it is cancelled and TimeoutError is raised."""
    yield future, until
    if not future.done():
        future.cancel()
        raise TimeoutError
    return future.result()


def in_thread(function: Callable[[], Result]) -> Future[Result]:
    """A daemon thread, so that a call that hangs cannot keep a command from ending."""
    future: Future[Result] = Future()
    future.set_running_or_notify_cancel()

    def run() -> None:
        try:
            future.set_result(function())
        except Exception as error:
            future.set_exception(error)
        finally:
            connections.close_all()

    threading.Thread(target=run, daemon=True).start()
    return future


class Tasks:
    def __init__(self) -> None:
        self._waiting: dict[Steps[None], tuple[Future[Any], float]] = {}
        self._woken: SimpleQueue[tuple[Steps[None], Future[Any]]] = SimpleQueue()

    def __len__(self) -> int:
        return len(self._waiting)

    def start(self, task: Steps[None]) -> None:
        try:
            future, until = next(task)
        except StopIteration:
            return
        self._waiting[task] = future, until
        future.add_done_callback(lambda done: self._woken.put((task, done)))

    def step(self, until: float = math.inf) -> None:
        """Resume one task, or return at `until` if none is due by then."""
        first = min(self._waiting, key=lambda task: self._waiting[task][1])
        awaited, due = self._waiting[first]
        pause = min(due, until) - time.monotonic()
        try:
            task, future = self._woken.get(timeout=None if pause == math.inf else max(pause, 0))
        except Empty:
            if until < due:
                return
            task, future = first, awaited
        if task in self._waiting and self._waiting[task][0] is future:
            del self._waiting[task]
            self.start(task)

    def finish(self) -> None:
        while self._waiting:
            self.step()


def call_within(seconds: float, work: Callable[[], T]) -> T:
    """The result of `work`, or TimeoutError; then it is left to end in a daemon thread."""
    outcome: Future[T] = Future()
    threading.Thread(target=settle, args=(outcome, work), daemon=True).start()
    return outcome.result(seconds)


def settle(future: Future[T], work: Callable[[], T]) -> None:
    """Give the future the result or error of `work`, unless it has been cancelled."""
    if future.set_running_or_notify_cancel():
        try:
            future.set_result(work())
        except Exception as error:
            future.set_exception(error)
