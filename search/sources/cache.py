"""Services' replies, kept in the database until they expire."""

import hashlib
import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from search.runtime.database import briefly_connected
from search.sources.models import CachedReply

DAY = 24 * 60 * 60

_is_bypassed = ContextVar("is_bypassed", default=False)


@contextmanager
def bypassed() -> Iterator[None]:
    """This thread recalls nothing, so that the services themselves are asked."""
    token = _is_bypassed.set(True)
    try:
        yield
    finally:
        _is_bypassed.reset(token)


@briefly_connected()
def recall(subject: str) -> CachedReply | None:
    if _is_bypassed.get():
        return None
    return CachedReply.objects.filter(key=_key(subject), expires_at__gt=time.time()).first()


@briefly_connected()
def remember(subject: str, body: bytes, seconds: float, is_from_open_web: bool) -> None:
    now = time.time()
    CachedReply.objects.filter(expires_at__lte=now).delete()
    fields = {"body": body, "is_from_open_web": is_from_open_web, "expires_at": now + seconds}
    CachedReply.objects.update_or_create(key=_key(subject), defaults=fields)


def _key(subject: str) -> str:
    return hashlib.sha256(subject.encode(errors="replace")).hexdigest()
