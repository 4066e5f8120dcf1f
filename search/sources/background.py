"""Running a call in another thread."""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import TypeVar

T = TypeVar("T")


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
