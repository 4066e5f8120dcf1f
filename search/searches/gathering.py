"""Ask a search's sources side by side, and read their documents as they are listed."""

import logging
import math
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from copy import deepcopy
from functools import partial

from django.conf import settings

from extraction import ExtractionError
from search.ingest.documents import Entry
from search.ingest.downloads import Fresh, download, extend, fresh_documents, start_readers
from search.ingest.pictures import copy_pictures, wanted_for, with_images
from search.language.terms import Term
from search.library.hits import load_hits
from search.library.models import Document
from search.ranking.evidence import Query
from search.runtime.faults import explain
from search.runtime.tasks import Steps, Tasks, in_thread, wait
from search.searches.evidence import query_of
from search.searches.listings import TOO_LATE, Listing, save_listing
from search.searches.models import Search
from search.sources.base import FetchError, Findings, Link, Source, SourceError, Unreachable

SLOW_SOURCE_SECONDS = 5
ALWAYS_PROMISING, LAST_PROMISING = 10, 40  # places in a web engine's list; benchmarks/early_answer.py tries them
_SAVE_INTERVAL_SECONDS = 0.2
logger = logging.getLogger(__name__)


def is_promising(link: Link, place: int, term: Term) -> bool:
    """Further down its list, an engine gives pages that merely have the term's words somewhere."""
    if link.snippet is None or place < ALWAYS_PROMISING:
        return True
    return place < LAST_PROMISING and (term.is_in(link.title) or term.is_in(link.snippet))


class Gathering:
    """While it `is_choosy`, the links that are not promising are put off."""

    def __init__(
        self,
        search: Search,
        sources: Sequence[Source],
        late_seconds: float,
        on_progress: Callable[[list[Listing]], None],
        is_choosy: bool,
    ) -> None:
        self.deadline = time.monotonic() + settings.TERMULA.deadline_seconds
        self.listings = [Listing(source.name, source.label) for source in sources]
        self.may_succeed_later = False
        self._search, self._term, self._is_choosy = search, Term(search.term), is_choosy
        self._late_seconds, self._on_progress = late_seconds, on_progress
        self._documents: dict[str, int] = {}
        self._failures: dict[str, str] = {}
        self._started: set[str] = set()
        self._put_off: deque[tuple[Link, Source]] = deque()
        self._past_promising: set[str] = set()  # sources that are still listing, but nothing promising
        self._slow: dict[str, float] = {}  # until when the answer waits for each download from a slow source
        self._saved: dict[str, Listing] = {}
        self._tasks = Tasks()
        for source, listing in zip(sources, self.listings, strict=True):
            self._tasks.start(self._ask(source, listing))
        self._query = self._query_so_far()  # a process's first takes long, so it is made while the sources answer

    @property
    def has_put_off(self) -> bool:
        return bool(self._put_off or self._past_promising)

    @property
    def unfinished(self) -> int:
        """The questions and readings under way that the answer lacks."""
        return len(self._tasks) - len(self._past_promising)

    def work_until(self, end: float = math.inf) -> None:
        """Or until nothing is unfinished. Before a deadline, overdue downloads from a slow source do not count."""

        def is_done() -> bool:
            overdue = sum(until < time.monotonic() for until in self._slow.values()) if end < math.inf else 0
            return self.unfinished <= overdue or time.monotonic() >= end

        while True:
            next_save = min(time.monotonic() + _SAVE_INTERVAL_SECONDS, end)
            while not is_done() and time.monotonic() < next_save:
                self._tasks.step(next_save)
            self._save()
            if is_done():
                return

    def take_up_all(self) -> None:
        self._is_choosy = False
        self._past_promising.clear()
        while self._put_off:
            self._start([self._put_off.popleft()])

    def read_the_rest(self, is_free: Callable[[], bool], at_once: int = 6) -> None:
        """A few at a time, for as long as `is_free`. They join the listings together, so the answer changes once."""
        while self._tasks or (self._put_off and is_free()):
            if self._put_off and len(self._tasks) < at_once and is_free():
                self._start([self._put_off.popleft()])
            elif self._tasks:
                self._tasks.step()
        self._save()

    def _ask(self, source: Source, listing: Listing) -> Steps[None]:
        def instalments() -> Iterator[Findings]:
            yield from source.ask(self._search.term, self.deadline)

        next_findings = partial(next, instalments(), None)
        try:
            while (findings := (yield from wait(in_thread(next_findings), self.deadline))) is not None:
                self._take(findings, source, listing)
        except SourceError as error:
            listing.error, listing.unreachable = str(error), isinstance(error, Unreachable)
        except TimeoutError:
            listing.error = "did not answer in time"
        except Exception as error:
            logger.exception("The source %s failed", source.name)
            listing.error = f"failed in an unexpected way. {explain(error) or ''}".strip()
        listing.closed = True
        self._past_promising.discard(source.name)

    def _take(self, findings: Findings, source: Source, listing: Listing) -> None:
        listing.add(findings)
        self._query = self._query_so_far()
        wanted = []
        for link in findings.links:
            if not self._is_choosy or is_promising(link, listing.urls.index(link.url), self._term):
                wanted.append((link, source))
            else:
                self._put_off.append((link, source))
            if self._is_choosy and link.snippet is not None and len(listing.urls) >= LAST_PROMISING:
                self._past_promising.add(source.name)
        self._start(wanted)

    def _start(self, links: list[tuple[Link, Source]]) -> None:
        new = {link.url: (link, source) for link, source in links if link.url not in self._started}
        is_idle = self._started <= self._documents.keys()
        self._started |= new.keys()
        stored = {} if self._search.is_refresh else fresh_documents(list(new))
        whole = {url: fresh.document for url, fresh in stored.items() if fresh.is_whole}
        self._documents |= whole
        for url, (link, source) in new.items():
            if url not in whole:
                self._tasks.start(self._read(link, source, stored.get(url)))
        if is_idle:
            start_readers(len(new) - len(whole))
        self._copy_pictures(list(whole.values()))

    def _query_so_far(self) -> Query | None:
        """What the documents are read for. A thorough search has none, and reads them whole."""
        return None if self._search.is_thorough else query_of(self._search, self.listings)

    def _read(self, link: Link, source: Source, partly_read: Fresh | None) -> Steps[None]:
        title = link.title if source.terms.may_store_lists else ""
        entry = Entry(link.url, Document.Origin.WEB, title, link.credit, source.terms.may_show_pages)
        until = self.deadline
        if source.is_slow and not partly_read:
            self._slow[link.url] = time.monotonic() + SLOW_SOURCE_SECONDS
            until = min(until, self._slow[link.url])
        try:
            if partly_read:
                yield from extend(partly_read.sha256, self._query)
                document = partly_read.document
            else:
                document = yield from download(entry, link, until + self._late_seconds, lambda: self._query)
        except (FetchError, ExtractionError) as error:
            self._failures[link.url] = str(error)
            self.may_succeed_later |= isinstance(error, FetchError) and error.is_passing
        except TimeoutError:
            self._failures[link.url], self.may_succeed_later = TOO_LATE, True
        else:
            self._documents[link.url] = document
            self._copy_pictures([document])
        finally:
            self._slow.pop(link.url, None)

    def _copy_pictures(self, documents: list[int]) -> None:
        for document in with_images(documents):
            for hit in load_hits([document.pk]):
                wanted = wanted_for(self._term, hit)
                self._tasks.start(copy_pictures(document, wanted, self.deadline + self._late_seconds))

    def _save(self) -> None:
        for listing in self.listings:
            listing.documents = {url: self._documents[url] for url in listing.urls if url in self._documents}
            listing.failures = {url: self._failures[url] for url in listing.urls if url in self._failures}
            if listing != self._saved.get(listing.source):
                save_listing(self._search, listing)
                self._saved[listing.source] = deepcopy(listing)
        self._on_progress(self.listings)
