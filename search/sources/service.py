"""One call to a search service's API: cached, paced, and with its failures put into words."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from typing import TypeVar
from weakref import WeakValueDictionary

from django.db import Error as DatabaseError

from search.operations.faults import explain
from search.sources import cache
from search.sources.base import Passing, SourceError
from search.sources.client import TOO_SLOW, Client, Reply, Request
from search.sources.pacing import Pace

MOST_REPLY_BYTES = 8 * 1024 * 1024
_BUSY_REST_SECONDS = 30

T = TypeVar("T")

_requests: "WeakValueDictionary[str, threading.Lock]" = WeakValueDictionary()
_requests_lock = threading.Lock()


class Busy(Passing):
    """A passing refusal, which is worth one more try."""


@dataclass(frozen=True, slots=True)
class Service:
    """Its address comes from the code or the operator, so the client need not refuse private ones."""

    client: Client
    pace: Pace
    cache_seconds: float = 0
    seconds_a_call: float = 30

    def call(self, request: Request, deadline: float, read: Callable[[Reply], T], method: Pace | None = None) -> T:
        """`read` makes sense of the reply or raises SourceError. Only a reply that it accepts is cached.

        `method` is a further pace, for a service that limits each kind of call on its own.
        """
        with database_failures_explained(), _alone(request, deadline):
            try:
                return self._call_once(request, deadline, read, method)
            except Busy:
                return self._call_once(request, deadline, read, method)

    def _call_once(self, request: Request, deadline: float, read: Callable[[Reply], T], method: Pace | None) -> T:
        subject = repr(request)
        if self.cache_seconds and (cached := cache.recall(subject)):
            return read(Reply(200, {}, bytes(cached.body), is_cached=True, is_from_open_web=cached.is_from_open_web))
        with (
            method.turn(deadline) if method else nullcontext(),
            self.pace.turn(deadline, lambda: self.client.check_reachable(request.url, deadline)),
        ):
            reply = self.client.get(request, min(deadline, time.monotonic() + self.seconds_a_call), MOST_REPLY_BYTES)
            if reply.is_cut_off:
                raise SourceError("sent a reply that is too large.")
            # Still within the turn, so that a rest is in force before anyone else calls.
            result = read(reply)
        if self.cache_seconds:
            cache.remember(subject, reply.body, self.cache_seconds, reply.is_from_open_web)
        return result


@contextmanager
def _alone(request: Request, deadline: float) -> Iterator[None]:
    """Of two threads with the same request, the second waits and finds the reply in the cache."""
    with _requests_lock:
        lock = _requests.setdefault(repr(request), threading.Lock())
    if not lock.acquire(timeout=max(deadline - time.monotonic(), 0)):
        raise Passing(TOO_SLOW)
    try:
        yield
    finally:
        lock.release()


@contextmanager
def database_failures_explained() -> Iterator[None]:
    try:
        yield
    except DatabaseError as error:
        raise Passing(f"could not be asked, because our own database failed. {explain(error) or error}") from error


def require_success(reply: Reply, pace: Pace) -> None:
    if reply.status == 429:
        raise pace.rest(reply.retry_after(_BUSY_REST_SECONDS), "has had too many requests")
    if reply.status == 503:
        raise pace.rest(reply.retry_after(_BUSY_REST_SECONDS), "is overloaded or down")
    if reply.status != 200:
        kind = Passing if reply.status >= 500 or reply.status == 408 else SourceError
        raise kind(f"answered with HTTP status {reply.status}.")
