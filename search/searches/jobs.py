"""The job of a search: ask the sources side by side, and read their documents as they are listed."""

import logging
import time
from collections.abc import Callable, Iterator, Sequence
from copy import deepcopy
from datetime import timedelta
from functools import partial

from django.conf import settings
from django.utils import timezone
from huey.contrib.djhuey import db_task

from extraction import ExtractionError
from search.ingest.documents import Entry
from search.ingest.downloads import Fresh, download, extend, fresh_documents
from search.ingest.pictures import copy_pictures, wanted_for, with_images
from search.language.terms import Term
from search.library.hits import load_hits
from search.library.models import Document
from search.ranking.evidence import Query
from search.runtime.faults import explain
from search.runtime.heartbeats import beating
from search.runtime.tasks import Steps, Tasks, in_thread, wait
from search.searches.evidence import query_of
from search.searches.expiry import drop_expired_after
from search.searches.listings import TRANSIENT_LIFETIME, Listing, note_fault, save_listing
from search.searches.models import Search
from search.sources.base import FetchError, Findings, Link, Source, SourceError, Unreachable
from search.sources.registry import configured_sources

LIFETIME = timedelta(days=7)
# A search that lacks a source is shown to whoever is waiting, and then tried again.
INCOMPLETE_LIFETIME = timedelta(seconds=30)
# It lacks a few documents that a later try may bring.
NEARLY_COMPLETE_LIFETIME = timedelta(hours=1)
LATE_DOWNLOAD_SECONDS = 90
SLOW_SOURCE_SECONDS = 5
_SAVE_INTERVAL_SECONDS = 0.2
_TOO_LATE = "It did not arrive in time."
logger = logging.getLogger(__name__)


def run_search(
    search: Search,
    sources: Sequence[Source],
    *,
    late_seconds: float = LATE_DOWNLOAD_SECONDS,
    on_progress: Callable[[list[Listing]], None] = lambda _: None,
) -> None:
    """Downloads may go on for `late_seconds` past the deadline. Whatever has been downloaded is read to the end."""
    queued = Search.objects.filter(pk=search.pk, state=Search.State.QUEUED)
    try:
        with beating(search.work):
            if queued.update(state=Search.State.RUNNING):
                _Run(search, sources, late_seconds, on_progress).run()
    except BaseException as error:
        note_fault(search, explain(error))
        raise
    search.refresh_from_db()
    drop_expired_after(search)


class _Run:
    def __init__(
        self,
        search: Search,
        sources: Sequence[Source],
        late_seconds: float,
        on_progress: Callable[[list[Listing]], None],
    ) -> None:
        self._search, self._on_progress = search, on_progress
        self._deadline = time.monotonic() + settings.TERMULA.deadline_seconds
        self._late_seconds = late_seconds
        self._last_download = self._deadline + late_seconds
        self._sources = sources
        self._listings = [Listing(source.name, source.label) for source in sources]
        self._documents: dict[str, int] = {}
        self._failures: dict[str, str] = {}
        self._started: set[str] = set()
        self._may_succeed_later = False
        self._slow: dict[str, float] = {}  # until when the answer waits for each download from a slow source
        self._tasks = Tasks()
        self._saved: dict[str, Listing] = {}

    def run(self) -> None:
        for source, listing in zip(self._sources, self._listings, strict=True):
            self._tasks.start(self._ask(source, listing))
        self._work_until(self._deadline, self._only_slow_are_left)
        if self._tasks:
            self._set(state=Search.State.ANSWERED)
            self._work_until(float("inf"))
        self._set(state=Search.State.FINISHED, expires_at=timezone.now() + self._lifetime())

    def _work_until(self, end: float, is_enough: Callable[[], bool] = lambda: False) -> None:
        while True:
            next_save = min(time.monotonic() + _SAVE_INTERVAL_SECONDS, end)
            while self._tasks and time.monotonic() < next_save:
                self._tasks.step(next_save)
            self._save()
            if not self._tasks or time.monotonic() >= end or is_enough():
                return

    def _only_slow_are_left(self) -> bool:
        return len(self._tasks) <= sum(until < time.monotonic() for until in self._slow.values())

    def _ask(self, source: Source, listing: Listing) -> Steps[None]:
        def answers() -> Iterator[Findings]:
            yield from source.ask(self._search.term, self._deadline)

        next_answer = partial(next, answers(), None)
        try:
            while (answer := (yield from wait(in_thread(next_answer), self._deadline))) is not None:
                self._take(answer, source, listing)
        except SourceError as error:
            listing.error, listing.unreachable = str(error), isinstance(error, Unreachable)
        except TimeoutError:
            listing.error = "did not answer in time"
        except Exception as error:
            logger.exception("The source %s failed", source.name)
            listing.error = f"failed in an unexpected way. {explain(error) or ''}".strip()
        listing.closed = True

    def _take(self, answer: Findings, source: Source, listing: Listing) -> None:
        listing.marked += answer.marked
        listing.synonyms += answer.synonyms
        listing.defining_formulas += answer.defining_formulas
        listing.warnings += answer.warnings
        listing.urls = list(dict.fromkeys(listing.urls + [hit.url for hit in answer.links]))
        new = {hit.url: hit for hit in answer.links if hit.url not in self._started}
        self._started |= new.keys()
        stored = {} if self._search.is_refresh else fresh_documents(list(new))
        whole = {url: fresh.document for url, fresh in stored.items() if fresh.is_whole}
        self._documents |= whole
        for hit in new.values():
            if hit.url not in whole:
                self._tasks.start(self._read(hit, source, stored.get(hit.url)))
        self._copy_pictures(list(whole.values()))

    def _query(self) -> Query | None:
        """What the documents are read for. A thorough search has none, and reads them whole."""
        return None if self._search.is_thorough else query_of(self._search, self._listings)

    def _read(self, hit: Link, source: Source, partly_read: Fresh | None) -> Steps[None]:
        title = hit.title if source.terms.may_store_lists else ""
        entry = Entry(hit.url, Document.Origin.WEB, title, hit.credit, source.terms.may_show_pages)
        until = self._last_download
        if source.is_slow and not partly_read:
            self._slow[hit.url] = time.monotonic() + SLOW_SOURCE_SECONDS
            until = min(until, self._slow[hit.url] + self._late_seconds)
        try:
            if partly_read:
                yield from extend(partly_read.sha256, self._query())
                document = partly_read.document
            else:
                document = (yield from download(entry, hit, until, self._query)).pk
        except (FetchError, ExtractionError) as error:
            self._failures[hit.url] = str(error)
            self._may_succeed_later |= isinstance(error, FetchError) and error.is_passing
        except TimeoutError:
            self._failures[hit.url] = _TOO_LATE
            self._may_succeed_later = True
        else:
            self._documents[hit.url] = document
            self._copy_pictures([document])
        finally:
            self._slow.pop(hit.url, None)

    def _copy_pictures(self, documents: list[int]) -> None:
        for document in with_images(documents):
            for hit in load_hits([document.pk]):
                wanted = wanted_for(Term(self._search.term), hit)
                self._tasks.start(copy_pictures(document, wanted, self._last_download))

    def _save(self) -> None:
        for listing in self._listings:
            listing.documents = {url: self._documents[url] for url in listing.urls if url in self._documents}
            listing.failures = {url: self._failures[url] for url in listing.urls if url in self._failures}
            if listing != self._saved.get(listing.source):
                save_listing(self._search, listing)
                self._saved[listing.source] = deepcopy(listing)
        self._on_progress(self._listings)

    def _lifetime(self) -> timedelta:
        prompt = [listing for source, listing in zip(self._sources, self._listings, strict=True) if not source.is_slow]
        if (
            any(listing.error or listing.warnings for listing in self._listings)
            or any(map(_lacks_documents, prompt))
            or len(self._failures) > len(self._documents)
        ):
            return INCOMPLETE_LIFETIME
        if not all(source.terms.may_store_lists for source in self._sources):
            return TRANSIENT_LIFETIME / 2
        return NEARLY_COMPLETE_LIFETIME if self._may_succeed_later else LIFETIME

    def _set(self, **fields: object) -> None:
        Search.objects.filter(pk=self._search.pk).update(**fields)


def _lacks_documents(listing: Listing) -> bool:
    return len(listing.failures) > len(listing.documents) or _TOO_LATE in listing.failures.values()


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
        run_search(search, configured_sources(settings.TERMULA))
