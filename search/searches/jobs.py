"""The job of a search: gather its documents, and say when it is answered."""

from collections.abc import Callable, Sequence

from django.conf import settings
from django.utils import timezone
from huey.contrib.djhuey import db_task

from search.library.access import Audience
from search.runtime.faults import explain
from search.runtime.heartbeats import beating
from search.searches.answers import answer
from search.searches.expiry import drop_expired_after, lifetime_of
from search.searches.gathering import Gathering
from search.searches.listings import Listing, note_fault
from search.searches.models import Search
from search.searches.options import Options
from search.searches.reuse import unanswered
from search.sources.base import Source
from search.sources.registry import configured_sources

LATE_DOWNLOAD_SECONDS = 90


def search_job(search_id: int) -> None:
    """Queue it. A search that cannot be queued is dropped, so that nobody joins it and waits in vain."""
    try:
        _queued_search(search_id)
    except Exception:
        Search.objects.filter(pk=search_id).delete()
        raise


@db_task()  # type: ignore[untyped-decorator]
def _queued_search(search_id: int) -> None:
    if search := Search.objects.filter(pk=search_id).first():
        run_search(search, configured_sources(settings.TERMULA), may_finish_early=not search.is_thorough)


def run_search(
    search: Search,
    sources: Sequence[Source],
    *,
    late_seconds: float = LATE_DOWNLOAD_SECONDS,
    on_progress: Callable[[list[Listing]], None] = lambda _: None,
    may_finish_early: bool = False,
) -> None:
    """Downloads may go on for `late_seconds` past the deadline. Whatever has been downloaded is read to the end."""
    queued = Search.objects.filter(pk=search.pk, state=Search.State.QUEUED)
    try:
        with beating(search.work):
            if queued.update(state=Search.State.RUNNING):
                _run(search, sources, Gathering(search, sources, late_seconds, on_progress, may_finish_early))
    except BaseException as error:
        note_fault(search, explain(error))
        raise
    search.refresh_from_db()
    drop_expired_after(search)


def _run(search: Search, sources: Sequence[Source], gathering: Gathering) -> None:
    row = Search.objects.filter(pk=search.pk)

    def finish() -> None:
        lifetime = lifetime_of(sources, gathering.listings, gathering.may_succeed_later)
        row.update(state=Search.State.FINISHED, expires_at=timezone.now() + lifetime)

    gathering.work_until(gathering.deadline)
    if gathering.has_put_off and not _has_likely_answer(search):
        gathering.take_up_all()
        gathering.work_until(gathering.deadline)
    if gathering.unfinished:
        row.update(state=Search.State.ANSWERED)
        gathering.work_until()
    finish()
    if gathering.has_put_off:
        gathering.read_the_rest(is_free=lambda: not unanswered() - {search.pk})
        finish()


def _has_likely_answer(search: Search) -> bool:
    found = answer(search, Options(top=1, scope="web", audience=Audience.STAFF))
    return bool(found.results) and not found.doubtful
