"""The guarded fetcher, through which every document is downloaded. docs/sources.md lists its limits."""

import time
from collections.abc import Sequence
from concurrent.futures import Future
from dataclasses import dataclass, replace

from search.runtime.config import Config
from search.sources import proofwiki_pages
from search.sources.addresses import WIKIMEDIA_DOMAINS, host_of, is_allowed, is_within, origin_of
from search.sources.arxiv import PAPERS_ADDRESS, PAPERS_PACE, downloads_for, on_main_site, stop_if_blocked
from search.sources.base import Fetched, FetchError, Link, Passing, SourceError
from search.sources.client import Client, Reply, Request, normal_url
from search.sources.hosts import HostQueues, HostSlots
from search.sources.mediawiki import stop_if_refused
from search.sources.pace import Pace
from search.sources.robots import MOST_ROBOTS_BYTES, Forbidden, Robots
from search.sources.service import database_failures_explained, require_success
from search.sources.stackexchange_api import API_ADDRESS, StackExchangeApi
from search.sources.stackexchange_links import ThreadReader, is_stackexchange

_HTML = "text/html; charset=utf-8"
_MEGABYTE = 1024 * 1024


@dataclass(frozen=True, slots=True)
class Limits:
    """What one link may cost. The seconds cover robots.txt, waits, redirects and every download tried."""

    seconds: float = 45
    redirects: int = 8
    megabytes: float = 50


@dataclass(frozen=True, slots=True)
class Moved:
    """A redirect to `url`, and whether it was sent from a public address."""

    url: str
    is_from_open_web: bool


class Fetcher:
    """Thread-safe; share one among all the searches of a process, as it counts their downloads from each host."""

    def __init__(
        self,
        config: Config,
        limits: Limits | None = None,
        stackexchange: str = API_ADDRESS,
        arxiv: str = PAPERS_ADDRESS,
    ) -> None:
        """`stackexchange` and `arxiv` are where those sites' documents are read from."""
        self._threads = ThreadReader(StackExchangeApi(config.stackexchange_key, config.contact, stackexchange))
        self._arxiv = arxiv
        self._limits = limits or Limits()
        self._client = Client(config.contact, lambda address: is_allowed(address, config.allowed_networks))
        self._slots = HostSlots()
        self._queues = HostQueues()
        self._robots = Robots(lambda request, deadline: self._get(request, deadline, MOST_ROBOTS_BYTES))

    def fetch(self, url: str) -> Fetched:
        return self.fetch_link(Link(url))

    def fetch_link(self, link: Link) -> Fetched:
        if link.body is not None:
            return _handed_over(link)
        deadline = time.monotonic() + self._limits.seconds
        fetched = self._first_of(link.downloads or (link.url,), deadline, self._limits.redirects)
        return replace(fetched, credit=fetched.credit or link.credit)

    def submit(self, link: Link) -> Future[Fetched]:
        """Run `fetch_link` in the background, behind the other links from its host and no others."""
        if link.body is not None:
            ready: Future[Fetched] = Future()
            ready.set_result(self.fetch_link(link))
            return ready
        url = (*link.downloads, link.url)[0]
        self._threads.expect(url)
        return self._queues.submit(host_of(url), lambda: self.fetch_link(link))

    def close(self) -> None:
        """Drop idle connections."""
        self._client.close()

    def _first_of(self, urls: Sequence[str], deadline: float, redirects_left: int) -> Fetched:
        *preferred, last = (download for url in urls for download in downloads_for(url, self._arxiv))
        for url in preferred:
            try:
                return self._follow(url, deadline, redirects_left)
            except FetchError:
                if time.monotonic() >= deadline:
                    raise
        return self._follow(last, deadline, redirects_left)

    def _follow(self, url: str, deadline: float, redirects_left: int) -> Fetched:
        try:
            url = normal_url(url)
        except ValueError:
            raise FetchError("Only well-formed http and https addresses can be fetched.") from None
        try:
            with database_failures_explained():
                outcome = self._visit(url, deadline)
            if isinstance(outcome, Fetched):
                return outcome
            if not redirects_left:
                raise SourceError(f"redirected more than {self._limits.redirects} times.")
        except SourceError as error:
            raise FetchError(f"{host_of(url)} {error}", isinstance(error, Passing)) from None
        # Another site may lead to a paper, but arXiv's own redirects are taken as they are.
        if self._is_arxiv(url):
            fetched = self._follow(outcome.url, deadline, redirects_left - 1)
        else:
            fetched = self._first_of([outcome.url], deadline, redirects_left - 1)
        return replace(fetched, is_from_open_web=fetched.is_from_open_web and outcome.is_from_open_web)

    def _is_arxiv(self, url: str) -> bool:
        return origin_of(url) == self._arxiv or is_within(host_of(url), "arxiv.org")

    def _visit(self, url: str, deadline: float) -> Fetched | Moved:
        if is_stackexchange(url):
            return _handed_over(self._threads.read(url, deadline))
        try:
            pace = self._pace_for(url, deadline)
        except Forbidden:
            if not (elsewhere := on_main_site(url)):
                raise
            return Moved(elsewhere, is_from_open_web=True)
        with self._slots.slot(host_of(url), deadline), pace.turn(deadline):
            reply = self._client.get(Request(url), deadline, int(self._limits.megabytes * _MEGABYTE))
        if self._is_arxiv(url):
            stop_if_blocked(reply)
        if is_within(host_of(url), *WIKIMEDIA_DOMAINS):
            stop_if_refused(reply, pace)
        if target := reply.redirect_from(url):
            return Moved(target, reply.is_from_open_web)
        if reply.status in (404, 410):
            raise SourceError(f"has no document at this address (HTTP status {reply.status}).")
        if reply.status == 503 and "Retry-After" not in reply.headers:
            # One broken page is no reason to give up the site's others.
            raise Passing("could not serve this address (HTTP status 503).")
        require_success(reply, pace)
        if reply.is_cut_off:
            raise SourceError(f"sent a document of more than {self._limits.megabytes:g} MB.")
        fetched = Fetched(
            url,
            reply.body,
            reply.headers.get("Content-Type", ""),
            may_show_pages=not self._is_arxiv(url),
            is_from_open_web=reply.is_from_open_web,
            robots_tag=reply.robots_tag,
        )
        if is_within(host_of(url), proofwiki_pages.DOMAIN) and fetched.content_type.startswith("text/html"):
            return replace(fetched, body=proofwiki_pages.standing_alone(fetched.body), credit=proofwiki_pages.CREDIT)
        return fetched

    def _pace_for(self, url: str, deadline: float) -> Pace:
        """Raises Forbidden if the site does not allow the address to be fetched at all."""
        # A turn in the last moments would leave no time to download.
        patience = self._limits.seconds * 2 / 3
        pace = Pace(origin_of(url))
        if self._is_arxiv(url):
            (pace := PAPERS_PACE).require_awake()
        return replace(pace, gap=self._robots.crawl_delay(url, deadline), patience=patience)

    def _get(self, request: Request, deadline: float, most_bytes: int) -> Reply:
        with self._slots.slot(host_of(request.url), deadline):
            reply = self._client.get(request, deadline, most_bytes)
        if self._is_arxiv(request.url):
            stop_if_blocked(reply)
        return reply


def _handed_over(link: Link) -> Fetched:
    return Fetched(link.url, link.body or b"", _HTML, link.credit, is_from_open_web=link.is_from_open_web)
