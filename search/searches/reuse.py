"""Find a stored search that still holds, or begin one."""

import math
import threading
import time
from datetime import timedelta

from cachetools import TTLCache, cached
from django.conf import settings
from django.db import transaction
from django.utils import timezone

from search.language.terms import Term
from search.runtime.database import briefly_connected
from search.runtime.lanes import stepping_aside
from search.runtime.locks import lock
from search.searches.expiry import LIFETIME
from search.searches.listings import load_listings, outside_sources
from search.searches.models import Search

_POLL_SECONDS = 0.03
_WAITING = (Search.State.QUEUED, Search.State.RUNNING)


def begin_search(
    term: Term, *, refresh: bool = False, thorough: bool = False, join_unfinished: bool = True
) -> tuple[Search, bool]:
    """The search, and whether the caller must see that it is run.

    A command does not join an unfinished search: the process that ran it may be gone.
    """
    identity = {"term_key": term.key, "sources": ",".join(settings.TERMULA.sources)}

    def usable() -> Search | None:
        stored = Search.objects.filter(**identity).order_by("-pk")
        search = next((each for each in stored if each.is_thorough >= thorough and each.is_current), None)
        if search is None or search.state != Search.State.FINISHED:
            return search if join_unfinished else None
        is_whole = len(load_listings(search)) == len(outside_sources(search))
        return search if is_whole and not refresh else None

    if search := usable():
        return search, False
    with transaction.atomic():  # looks again under the write lock, so that one term asked twice at once runs once
        lock(f"search {term.key}")
        if search := usable():
            return search, False
        search = Search(**identity, term=term.text, is_refresh=refresh, is_thorough=thorough)
        search.expires_at = timezone.now() + _patience()
        if not outside_sources(search):
            search.state, search.expires_at = Search.State.FINISHED, timezone.now() + LIFETIME
        search.save()
    return search, search.state == Search.State.QUEUED


def is_answered(search: Search) -> bool:
    """Also true of a search whose job was lost, so that nobody waits for ever."""
    return search.state not in _WAITING or timezone.now() > search.created_at + _patience() or search.is_lost


def wait_for_answer(search: Search, seconds: float = math.inf) -> None:
    began = time.monotonic()
    while not is_answered(search) and time.monotonic() - began < seconds:
        with stepping_aside():
            while (waited := time.monotonic() - began) < seconds:
                time.sleep(_POLL_SECONDS + waited / 25)  # nobody notices a twenty-fifth more
                if search.pk not in unanswered():
                    break
        search.refresh_from_db(fields=["state", "expires_at"])


@cached(TTLCache(maxsize=1, ttl=_POLL_SECONDS), condition=threading.Condition())
@briefly_connected()
def unanswered() -> set[int]:
    """The searches that someone may be waiting for. One look serves all who ask."""
    waiting = Search.objects.filter(state__in=_WAITING, created_at__gt=timezone.now() - _patience())
    return {search.pk for search in waiting if not search.is_lost}


def _patience() -> timedelta:
    return timedelta(seconds=2 * settings.TERMULA.deadline_seconds)
