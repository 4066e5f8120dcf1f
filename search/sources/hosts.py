"""Sharing out downloads so that no host gets too many at once, and none holds up another."""

import threading
import time
from collections import Counter, deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager, nullcontext

from django.db import connection, connections, transaction

from search.runtime.database import briefly_connected
from search.runtime.locks import lock
from search.runtime.tasks import settle
from search.sources.addresses import WIKIMEDIA_DOMAINS, is_within
from search.sources.base import Fetched, Passing
from search.sources.models import Download

_Job = tuple[Future[Fetched], Callable[[], Fetched]]
_BUSY = "was busy with our other downloads for too long."
# Other processes stop counting a download after this long, so that one that was killed does not block the host.
_COUNTED_SECONDS = 10
_POLL_SECONDS = 0.1


def share_of(host: str) -> tuple[str, int]:
    """The name under which a host's downloads are counted, and how many may run at once."""
    return ("wikimedia.org", 3) if is_within(host, *WIKIMEDIA_DOMAINS) else (host, 4)


class HostSlots:
    """Counts the requests under way, however they came to a host: queued, direct or redirected."""

    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._running: Counter[str] = Counter()

    @contextmanager
    def slot(self, host: str, deadline: float) -> Iterator[None]:
        name, most = share_of(host)
        with self._changed:
            if not self._changed.wait_for(lambda: self._running[name] < most, deadline - time.monotonic()):
                raise Passing(_BUSY)
            self._running[name] += 1
        try:
            with _slot_among_processes(name, most, deadline) if connection.vendor == "postgresql" else nullcontext():
                yield
        finally:
            with self._changed:
                self._running -= Counter([name])
                self._changed.notify_all()


@contextmanager
def _slot_among_processes(name: str, most: int, deadline: float) -> Iterator[None]:
    while not (download := _take_slot(name, most)):
        if time.monotonic() + _POLL_SECONDS > deadline:
            raise Passing(_BUSY)
        time.sleep(_POLL_SECONDS)
    try:
        yield
    finally:
        with briefly_connected():
            download.delete()


@briefly_connected()
def _take_slot(name: str, most: int) -> Download | None:
    with transaction.atomic():
        lock(f"downloads from {name}")
        downloads, now = Download.objects.filter(host=name), time.time()
        downloads.filter(counted_until__lt=now).delete()
        if downloads.count() >= most:
            return None
        return Download.objects.create(host=name, counted_until=now + _COUNTED_SECONDS)


class HostQueues:
    """A queue for each host, worked by daemon threads that end when it is empty."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._waiting: dict[str, deque[_Job]] = {}
        self._workers: Counter[str] = Counter()

    def submit(self, host: str, work: Callable[[], Fetched]) -> Future[Fetched]:
        name, most = share_of(host)
        future: Future[Fetched] = Future()
        with self._lock:
            self._waiting.setdefault(name, deque()).append((future, work))
            if self._workers[name] < most:
                threading.Thread(target=self._work, args=(name,), name=f"fetch {name}", daemon=True).start()
                self._workers[name] += 1
        return future

    def _work(self, name: str) -> None:
        try:
            while job := self._next_job(name):
                settle(*job)
        finally:
            connections.close_all()

    def _next_job(self, name: str) -> _Job | None:
        with self._lock:
            if self._waiting.get(name):
                return self._waiting[name].popleft()
            self._waiting.pop(name, None)
            self._workers -= Counter([name])
            return None
