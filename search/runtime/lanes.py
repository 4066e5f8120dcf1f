"""Lanes: a few requests of a kind work at once, and the rest queue in order. One kind cannot hold up another."""

import threading
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from django.db import connection

from search.runtime.faults import BusyError

LONGEST_QUEUE = 256


class Lane:
    def __init__(self, width: int, patience_seconds: float = 60) -> None:
        self._free, self._patience_seconds = width, patience_seconds
        self._queue: deque[threading.Event] = deque()
        self._lock = threading.Lock()

    @property
    def has_queue(self) -> bool:
        return bool(self._queue)

    def enter(self, *, is_returning: bool = False) -> None:
        """Raises BusyError. A request that has queued once goes to the front."""
        turn = threading.Event()
        with self._lock:
            if self._free:
                self._free -= 1
                turn.set()
            elif is_returning:
                self._queue.appendleft(turn)
            elif len(self._queue) < LONGEST_QUEUE:
                self._queue.append(turn)
            else:
                raise BusyError(f"{LONGEST_QUEUE} requests are queueing in one lane")
        turn.wait(self._patience_seconds)
        with self._lock:
            if not turn.is_set():
                self._queue.remove(turn)
                raise BusyError(f"a request queued for {self._patience_seconds:g} s")
        _current.set(self)

    def _pass_on(self) -> None:
        with self._lock:
            if self._queue:
                self._queue.popleft().set()
            else:
                self._free += 1


_current: ContextVar[Lane | None] = ContextVar("lane", default=None)
_aside = threading.BoundedSemaphore(LONGEST_QUEUE)


def leave_lane() -> Lane | None:
    """The lane that this thread was in, if any."""
    if lane := _current.get():
        _current.set(None)
        lane._pass_on()
    return lane


@contextmanager
def stepping_aside() -> Iterator[None]:
    """For a request that only waits: meanwhile it holds no lane and no database connection. Raises BusyError."""
    if not _aside.acquire(blocking=False):
        raise BusyError(f"{LONGEST_QUEUE} requests are waiting for the web")
    lane = leave_lane()
    try:
        if not connection.in_atomic_block:
            connection.close()
        yield
    finally:
        _aside.release()
    if lane:
        lane.enter(is_returning=True)
