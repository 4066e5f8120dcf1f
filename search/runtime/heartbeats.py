"""Telling work that is under way, on any host, from work whose process has died."""

import os
import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta

from django.db import Error, connections
from django.db.models import QuerySet
from django.db.models.functions import Now

from search.runtime.models import Heartbeat

WORKER = "worker"
LONGEST_SILENCE = timedelta(seconds=20)
_BEAT_SECONDS = 4


@contextmanager
def beating(work: str) -> Iterator[Heartbeat]:
    heartbeat = Heartbeat.objects.create(
        work=work, place=f"{socket.gethostname()}, process {os.getpid()}", beat_at=Now()
    )
    ended = threading.Event()
    threading.Thread(target=_beat, args=(heartbeat.pk, ended), name=f"heartbeat of {work}", daemon=True).start()
    try:
        yield heartbeat
    finally:
        ended.set()
        with suppress(Error):  # it falls silent all the same
            heartbeat.delete()


def living() -> QuerySet[Heartbeat]:
    return Heartbeat.objects.filter(beat_at__gt=Now() - LONGEST_SILENCE)


def is_under_way(work: str) -> bool:
    return living().filter(work=work).exists()


def forget_the_dead() -> None:
    """Not sooner, as a process that was only asleep or cut off beats on in its old row."""
    Heartbeat.objects.filter(beat_at__lt=Now() - timedelta(days=30)).delete()


def _beat(heartbeat: int, ended: threading.Event) -> None:
    while not ended.wait(_BEAT_SECONDS):
        with suppress(Error):
            Heartbeat.objects.filter(pk=heartbeat).update(beat_at=Now())
        connections.close_all()
