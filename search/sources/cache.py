"""Services' replies, kept in the database until they expire."""

import hashlib
import time

from search.operations.connections import briefly_connected
from search.sources.models import CachedReply

DAY = 24 * 60 * 60


@briefly_connected()
def recall(subject: str) -> bytes | None:
    cached = CachedReply.objects.filter(key=_key(subject), expires_at__gt=time.time()).first()
    return bytes(cached.body) if cached else None


@briefly_connected()
def remember(subject: str, body: bytes, seconds: float) -> None:
    now = time.time()
    CachedReply.objects.filter(expires_at__lte=now).delete()
    CachedReply.objects.update_or_create(key=_key(subject), defaults={"body": body, "expires_at": now + seconds})


def _key(subject: str) -> str:
    return hashlib.sha256(subject.encode(errors="replace")).hexdigest()
