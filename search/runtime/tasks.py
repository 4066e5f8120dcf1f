"""Run many waiting tasks on one thread.

A task is a generator that does `yield from wait(future)` where async code would await. Django's ORM refuses to run
under asyncio. With a thread and a connection for each, 40 writers of 10 ms took SQLite 1.6 s against 0.44 s here, and
three searches of 40 documents would pass PostgreSQL's 100 connections.
"""

import math
import threading
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Future
from queue import Empty, SimpleQueue
from typing import Any, TypeAlias, TypeVar

from django.db import connections

Result = TypeVar("Result")
Steps: TypeAlias = Generator[tuple[Future[Any], float], None, Result]


def wait(future: Future[Result], until: float = math.inf) -> Steps[Result]:
    """The future's result. Past `until`, on time.monotonic(), it is cancelled and TimeoutError is raised."""
    yield future, until
    if not future.done():
        future.cancel()
        raise TimeoutError
    return future.result()


def together(tasks: Iterable[Steps[None]]) -> Steps[None]:
    """Several tasks as one. All begin at once."""
    waiting = deque((task, awaited) for task in tasks if (awaited := next(task, None)))
    while waiting:
        task, awaited = waiting.popleft()
        yield awaited
        if awaited := next(task, None):
            waiting.append((task, awaited))


def in_thread(function: Callable[[], Result]) -> Future[Result]:
    """A daemon thread, so that a call that hangs cannot keep a command from ending."""

    def run() -> None:
        settle(future, function)
        connections.close_all()

    future = Future[Result]()
    threading.Thread(target=run, daemon=True).start()
    return future


class Tasks:
    def __init__(self) -> None:
        self._waiting: dict[Steps[Any], tuple[Future[Any], float]] = {}
        self._woken: SimpleQueue[tuple[Steps[Any], Future[Any]]] = SimpleQueue()

    def __len__(self) -> int:
        return len(self._waiting)

    def start(self, task: Steps[Any]) -> None:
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


def call_within(seconds: float, work: Callable[[], Result]) -> Result:
    """The result of `work`, or TimeoutError; then it is left to end by itself."""
    return in_thread(work).result(seconds)


def settle(future: Future[Result], work: Callable[[], Result]) -> None:
    """Give the future the result or error of `work`, unless it has been cancelled."""
    if future.set_running_or_notify_cancel():
        try:
            future.set_result(work())
        except Exception as error:
            future.set_exception(error)
