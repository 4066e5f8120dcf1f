"""Walk a site and add its pages and PDFs to the library: one download at a time, while workers read the last ones."""

import hashlib
import math
import time
from collections import deque
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import PurePosixPath
from urllib.parse import urljoin, urlsplit

from protego import Protego

from extraction import ExtractionError
from extraction.formats import detect_format
from search.classification.filing import classifying
from search.crawling.fetching import OffSite, SiteFetcher, SiteUnavailable
from search.crawling.following import steps
from search.crawling.frontier import Frontier
from search.crawling.links import PageLinks, page_links, read_sitemap
from search.crawling.models import Page
from search.crawling.site import may_be_document, site_of, tidy_url
from search.library.adding import READ_AHEAD, store
from search.library.outcomes import Outcome
from search.library.steps import Steps, Tasks
from search.library.workers import worker_pool
from search.sources.base import Fetched, FetchError


def crawl(frontier: Frontier) -> Iterator[Outcome]:
    """An outcome for each document, and for each address that gave none. Raises SiteUnavailable."""
    with closing(SiteFetcher(frontier.plan.start)) as fetcher:
        yield from classifying(_Crawler(frontier, fetcher).run())


class _Crawler:
    def __init__(self, frontier: Frontier, fetcher: SiteFetcher) -> None:
        self._frontier, self._plan, self._fetcher = frontier, frontier.plan, fetcher
        self._tasks = Tasks()
        self._outcomes = deque[Outcome]()
        self._in_hand: set[int] = set()
        self._usual_sitemap = urljoin(self._plan.start, "/sitemap.xml")

    def run(self) -> Iterator[Outcome]:
        try:
            if not self._plan.label and self._plan.depth:  # a sitemap knows nothing of classes
                self._frontier.enqueue(self._sitemaps(), 1, is_sitemap=True)
            while (page := self._next_page()) or self._tasks:
                if page:
                    self._visit(page)
                if self._tasks:
                    self._tasks.step(until=time.monotonic() if page else math.inf)
                while self._outcomes:
                    yield self._outcomes.popleft()
        except SiteUnavailable:
            self._tasks.finish()
            yield from self._outcomes
            raise

    def _next_page(self) -> Page | None:
        if len(self._tasks) >= READ_AHEAD * worker_pool().size or self._frontier.is_full(len(self._in_hand)):
            return None
        return self._frontier.next_page(self._in_hand)

    def _sitemaps(self) -> list[str]:
        named = []
        with suppress(FetchError):
            robots = self._fetcher.fetch(urljoin(self._plan.start, "/robots.txt"))
            named = list(Protego.parse(robots.body.decode("utf-8-sig", "replace")).sitemaps)
        urls = filter(None, (tidy_url(address, self._plan.start) for address in named))
        return [url for url in urls if self._is_on_site(url)] or [self._usual_sitemap]

    def _visit(self, page: Page) -> None:
        try:
            fetched = self._fetcher.fetch(page.url)
            if page.is_sitemap:
                self._take_sitemap(page, fetched)
                return
            url = tidy_url(fetched.url)
            if url and url != page.url and self._is_on_site(url):
                page = self._frontier.move(page, url)
            if page.state == Page.State.QUEUED and page.pk not in self._in_hand:
                self._take(page, fetched)
        except (FetchError, ExtractionError) as error:
            if page.url == self._usual_sitemap:  # it was only a guess
                self._frontier.settle(page, Page.State.PASSED)
            elif isinstance(error, OffSite) and page.url != self._plan.start:
                self._skip(page, str(error))
            else:
                self._frontier.settle(page, Page.State.FAILED)
                self._outcomes.append(Outcome(page.url, "failed", error=str(error)))

    def _take_sitemap(self, page: Page, fetched: Fetched) -> None:
        sitemap = worker_pool().submit(read_sitemap, fetched.body, fetched.url).result()
        urls = [url for url in sitemap.urls if self._is_on_site(url) and (sitemap.is_index or may_be_document(url))]
        self._frontier.enqueue(urls, 1, is_sitemap=sitemap.is_index)
        self._frontier.settle(page, Page.State.PASSED)

    def _take(self, page: Page, fetched: Fetched) -> None:
        kind = _format_of(fetched)
        if kind not in ("html", "pdf"):
            return self._skip(page, "It is neither a page nor a PDF.")
        if not self._frontier.claim_content(page, hashlib.sha256(fetched.body).hexdigest()):
            return self._skip(page, "Another address has given the same document.")
        found = PageLinks()
        if kind == "html":
            found = worker_pool().submit(page_links, fetched.body, fetched.content_type, page.url).result()
        labelled = bool(self._plan.label)
        self._frontier.follow(page, steps(found.links, page.url, self._plan.start, labelled=labelled, depth=page.depth))
        if labelled and kind == "html" and page.depth == 0:  # a listing is no document of its class
            return self._frontier.settle(page, Page.State.PASSED)
        if not found.may_be_stored:
            return self._skip(page, "It asks not to be indexed.")
        self._in_hand.add(page.pk)
        return self._tasks.start(self._store(page, fetched))

    def _store(self, page: Page, fetched: Fetched) -> Steps[None]:
        outcome = yield from store(page.url, page.url, fetched, self._tasks)
        self._frontier.settle(page, Page.State.FAILED if outcome.error else Page.State.STORED, outcome.document)
        self._in_hand.remove(page.pk)
        self._outcomes.append(outcome)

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
