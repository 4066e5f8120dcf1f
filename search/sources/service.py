"""One call to a search service's API: cached, paced, and with its failures put into words."""

import html
import json
import re
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from typing import Any, TypeVar
from weakref import WeakValueDictionary

from django.db import Error as DatabaseError

from search.runtime.faults import explain
from search.sources import cache
from search.sources.base import Passing, SourceError
from search.sources.client import Client, Reply, Request
from search.sources.pace import Pace, holding

MOST_REPLY_BYTES = 8 * 1024 * 1024
_BUSY_REST_SECONDS = 30
T = TypeVar("T")
_requests: "WeakValueDictionary[str, threading.Lock]" = WeakValueDictionary()
_requests_lock = threading.Lock()
UNREADABLE = "sent a reply that could not be read."
# A key that we add to a reply's data, to carry where it came from to the documents that are made of it.
FROM_OPEN_WEB = "is from open web"
# JSON can carry these, but UTF-8 and PostgreSQL cannot.
_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")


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
        with _requests_lock:  # of two threads with the same request, the second finds the reply in the cache
            lock = _requests.setdefault(repr(request), threading.Lock())
        with database_failures_explained(), holding(lock, deadline):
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


def json_object(body: bytes) -> dict[str, Any]:
    """The object in a body, or an empty one: any error reply may be HTML or plain text."""
    try:
        return object_at(json.loads(body))
    except (ValueError, RecursionError):
        return {}


def value_at(data: object, *path: str) -> object:
    for key in path:
        data = data.get(key) if isinstance(data, dict) else None
    return data


def object_at(data: object, *path: str) -> dict[str, Any]:
    value = value_at(data, *path)
    return value if isinstance(value, dict) else {}


def list_at(data: object, *path: str) -> list[object]:
    value = value_at(data, *path)
    return value if isinstance(value, list) else []


def text_at(data: object, *path: str) -> str:
    value = value_at(data, *path)
    return _UNSTORABLE.sub("", value).strip() if isinstance(value, str) else ""


def integer_at(data: object, *path: str) -> int | None:
    value = value_at(data, *path)
    return value if type(value) is int else None


def plain_text(markup: str) -> str:
    return " ".join(html.unescape(re.sub("<[^<>]*>", "", markup)).split())


def marked_phrases(snippet: str, opening: str, closing: str) -> list[str]:
    """The phrases between two tags. Services mark word by word, so neighbouring marks are joined."""
    joined = re.sub(rf"{re.escape(closing)}([\s\-‐–・]*){re.escape(opening)}", r"\1", snippet)
    phrases = (plain_text(part.partition(closing)[0]) for part in joined.split(opening)[1:] if closing in part)
    return [phrase for phrase in phrases if phrase]
