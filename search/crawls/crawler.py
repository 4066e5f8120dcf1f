"""Walk a site and add its pages and PDFs to the library: one download at a time, while workers read the last ones."""

import hashlib
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from pathlib import PurePosixPath
from urllib.parse import urljoin, urlsplit

from protego import Protego

from extraction import ExtractionError
from extraction.formats import detect_format
from search.crawls.fetcher import OffSite, SiteFetcher, SiteUnavailable
from search.crawls.frontier import Frontier
from search.crawls.links import PageLinks, page_links
from search.crawls.models import Page
from search.crawls.policy import steps
from search.crawls.scope import may_be_document, read_directives, site_of, tidy_url
from search.crawls.sitemaps import read_sitemap
from search.ingest.documents import OWN, Entry, outcome_of
from search.ingest.imports import READ_AHEAD
from search.ingest.outcomes import Outcome
from search.runtime.heartbeats import beating
from search.runtime.models import Heartbeat
from search.runtime.processes import worker_pool
from search.runtime.tasks import Steps, Tasks
from search.sources.base import Fetched, FetchError

_POLL_SECONDS = 0.3
_SUSPECT_FAILURES = 5  # in a row, as behind a ban or a network's sign-in page


def crawl(frontier: Frontier, may_go_on: Callable[[], bool] = lambda: True) -> Iterator[Outcome]:
    """An outcome for each document, and for each address that gave none. Raises SiteUnavailable.

    Other processes may be at the same crawl; each address is then the outcome of one of them.
    """
    with closing(SiteFetcher(frontier.plan.start)) as fetcher, beating(frontier.name) as heartbeat:
        yield from _Crawler(frontier, fetcher, heartbeat).run(may_go_on)


class _Crawler:
    def __init__(self, frontier: Frontier, fetcher: SiteFetcher, heartbeat: Heartbeat) -> None:
        self._frontier, self._plan, self._fetcher, self._heartbeat = frontier, frontier.plan, fetcher, heartbeat
        self._tasks = Tasks()
        self._outcomes = deque[Outcome]()
        self._failures_in_a_row = 0
        self._usual_sitemap = urljoin(self._plan.start, "/sitemap.xml")

    def run(self, may_go_on: Callable[[], bool]) -> Iterator[Outcome]:
        try:
            if not self._plan.label and self._plan.depth:  # a sitemap knows nothing of classes
                self._frontier.enqueue(self._sitemaps(), 1, is_sitemap=True)
            while may_go_on() and self._advance():
                while self._outcomes:
                    yield self._outcomes.popleft()
        except SiteUnavailable:
            yield from self._finish()
            raise
        yield from self._finish()

    def _advance(self) -> bool:
        """False when nothing is left to do."""
        has_room = len(self._tasks) < READ_AHEAD * worker_pool().size
        if page := self._frontier.claim_next(self._heartbeat) if has_room else None:
            self._visit(page)
        if self._tasks:
            self._tasks.step(until=time.monotonic() + (0 if page else _POLL_SECONDS))
        elif not page:
            if not self._frontier.has_work():
                return False
            time.sleep(_POLL_SECONDS)
        return True

    def _finish(self) -> Iterator[Outcome]:
        self._tasks.finish()
        yield from self._outcomes

    def _sitemaps(self) -> list[str]:
        named = []
        with suppress(FetchError):
            robots = self._fetcher.fetch(urljoin(self._plan.start, "/robots.txt"))
            named = list(Protego.parse(robots.body.decode("utf-8-sig", "replace")).sitemaps)
        urls = filter(None, (tidy_url(address, self._plan.start) for address in named))
        return [url for url in urls if self._is_on_site(url)] or [self._usual_sitemap]

    def _visit(self, page: Page) -> None:
        try:
            fetched = self._fetch(page.url)
            if page.is_sitemap:
                self._take_sitemap(page, fetched)
                return
            url = tidy_url(fetched.url)
            if url and url != page.url and self._is_on_site(url):
                if not self._plan.covers(url):
                    raise OffSite(f"It leads out of the folder: {url}")
                if not (target := self._frontier.move(page, url, self._heartbeat)):
                    return
                page = target
            self._take(page, fetched)
        except (FetchError, ExtractionError) as error:
            if isinstance(error, OffSite) and page.url not in (self._plan.start, self._usual_sitemap):
                self._skip(page, str(error))
            else:
                self._fail(page, str(error), isinstance(error, FetchError) and error.is_passing)

    def _fetch(self, url: str) -> Fetched:
        """A failure counts against the address only while the site is up. Raises FetchError or SiteUnavailable."""
        try:
            fetched = self._fetcher.fetch(url)
        except FetchError as error:
            self._failures_in_a_row += 1
            if not error.is_passing and self._failures_in_a_row % _SUSPECT_FAILURES:
                raise
            if not any(self._answers(other) for other in self._frontier.known_good()):
                raise SiteUnavailable(str(error)) from None
            if not error.is_passing:
                raise
            fetched = self._fetcher.fetch(url)
        self._failures_in_a_row = 0
        return fetched

    def _answers(self, url: str) -> bool:
        with suppress(FetchError):
            self._fetcher.fetch(url)
            return True
        return False

    def _take_sitemap(self, page: Page, fetched: Fetched) -> None:
        sitemap = worker_pool().submit(read_sitemap, fetched.body, fetched.url).result()
        if sitemap.is_index:
            self._frontier.enqueue(filter(self._is_on_site, sitemap.urls), 1, is_sitemap=True)
        else:
            self._frontier.enqueue((url for url in sitemap.urls if self._plan.covers(url) and may_be_document(url)), 1)
        if sitemap.problem:
            self._fail(page, sitemap.problem, is_there=bool(sitemap.urls))
        else:
            self._frontier.settle(page, Page.State.PASSED)

    def _take(self, page: Page, fetched: Fetched) -> None:
        kind, headers = _format_of(fetched), read_directives(fetched.robots_tag.splitlines())
        if kind not in ("html", "pdf"):
            return self._skip(page, "It is neither a page nor a PDF.")
        if headers.may_store and not self._frontier.claim_content(page, hashlib.sha256(fetched.body).hexdigest()):
            return self._skip(page, "Another address has given the same document.")
        found = PageLinks()
        if kind == "html":
            found = worker_pool().submit(page_links, fetched.body, fetched.content_type, page.url).result()
        labelled = bool(self._plan.label)
        links = [link for link in found.links if headers.may_follow and self._plan.covers(link.url)]
        self._frontier.follow(page, steps(links, page.url, self._plan.start, labelled=labelled, depth=page.depth))
        if labelled and kind == "html" and page.depth == 0:  # a listing is no document of its class
            return self._frontier.settle(page, Page.State.PASSED)
        if not (found.may_be_stored and headers.may_store):
            return self._skip(page, "It asks not to be indexed.")
        return self._tasks.start(self._store(page, fetched))

    def _store(self, page: Page, fetched: Fetched) -> Steps[None]:
        outcome = yield from outcome_of(Entry(page.url, OWN), fetched)
        if outcome.document and not outcome.error:
            self._frontier.note_stored(page, outcome.document, is_new=outcome.status == "added")
        else:
            self._frontier.fail(page, outcome.error)
        self._outcomes.append(outcome)

    def _fail(self, page: Page, error: str, is_passing: bool = False, *, is_there: bool = False) -> None:
        if page.url == self._usual_sitemap and not (is_passing or is_there):  # it was only a guess
            self._frontier.settle(page, Page.State.PASSED)
        else:
            self._frontier.fail(page, error, is_passing)
            self._outcomes.append(Outcome(page.url, "failed", error=error))

    def _skip(self, page: Page, reason: str) -> None:
        self._frontier.settle(page, Page.State.PASSED)
        self._outcomes.append(Outcome(page.url, "skipped", error=reason))

    def _is_on_site(self, url: str) -> bool:
        return site_of(url) == site_of(self._plan.start)


def _format_of(fetched: Fetched) -> str | None:
    """Raises ExtractionError only for what claims to be a page or a PDF."""
    try:
        return detect_format(fetched.body, PurePosixPath(urlsplit(fetched.url).path).name, fetched.content_type)
    except ExtractionError:
        if "html" in fetched.content_type or "pdf" in fetched.content_type:
            raise
        return None
