"""The guarded fetcher, through which every document is downloaded. docs/sources.md lists its limits."""

import time
from concurrent.futures import Future
from dataclasses import dataclass

from search.config import Config
from search.sources.addresses import host_of, is_allowed, origin_of
from search.sources.base import Fetched, FetchError, Hit, SourceError
from search.sources.client import Client, Reply, Request, normal_url
from search.sources.hosts import HostQueues, HostSlots
from search.sources.pacing import Pace
from search.sources.robots import MOST_ROBOTS_BYTES, Robots
from search.sources.service import database_failures_explained, require_success

__all__ = ["FetchError", "Fetched", "Fetcher", "Limits"]

_HTML = "text/html; charset=utf-8"
_MEGABYTE = 1024 * 1024


@dataclass(frozen=True, slots=True)
class Limits:
    """What one hit may cost. The seconds cover robots.txt, waits, redirects and every download tried."""

    seconds: float = 45
    redirects: int = 8
    megabytes: float = 50


class Fetcher:
    """Thread-safe; share one among all the searches of a process, as it counts their downloads from each host."""

    def __init__(self, config: Config, limits: Limits | None = None) -> None:
        self._limits = limits or Limits()
        self._client = Client(config.contact, lambda address: is_allowed(address, config.allowed_networks))
        self._slots = HostSlots()
        self._queues = HostQueues()
        self._robots = Robots(lambda request, deadline: self._get(request, deadline, MOST_ROBOTS_BYTES))

    def fetch(self, url: str) -> Fetched:
        return self.fetch_hit(Hit(url))

    def fetch_hit(self, hit: Hit) -> Fetched:
        if hit.body is not None:
            return Fetched(hit.url, hit.body, _HTML, hit.credit)
        deadline = time.monotonic() + self._limits.seconds
        *preferred, last = hit.downloads or (hit.url,)
        for url in preferred:
            try:
                return self._follow(url, deadline)
            except FetchError:
                if time.monotonic() >= deadline:
                    raise
        return self._follow(last, deadline)

    def submit(self, hit: Hit) -> Future[Fetched]:
        """Run `fetch_hit` in the background, behind the other hits from its host and no others."""
        if hit.body is not None:
            ready: Future[Fetched] = Future()
            ready.set_result(self.fetch_hit(hit))
            return ready
        return self._queues.submit(host_of((*hit.downloads, hit.url)[0]), lambda: self.fetch_hit(hit))

    def close(self) -> None:
        """Drop idle connections."""
        self._client.close()

    def _follow(self, url: str, deadline: float) -> Fetched:
        try:
            url = normal_url(url)
        except ValueError:
            raise FetchError("Only well-formed http and https addresses can be fetched.") from None
        try:
            with database_failures_explained():
                for _ in range(self._limits.redirects + 1):
                    outcome = self._visit(url, deadline)
                    if isinstance(outcome, Fetched):
                        return outcome
                    url = outcome
            raise SourceError(f"redirected more than {self._limits.redirects} times.")
        except SourceError as error:
            raise FetchError(f"{host_of(url)} {error}") from None

    def _visit(self, url: str, deadline: float) -> Fetched | str:
        """The document, or the address that it has moved to."""
        delay = self._robots.crawl_delay(url, deadline)
        # A turn in the last moments would leave no time to download.
        pace = Pace(origin_of(url), gap=delay, patience=self._limits.seconds * 2 / 3)
        with self._slots.slot(host_of(url), deadline), pace.turn(deadline):
            reply = self._client.get(Request(url), deadline, int(self._limits.megabytes * _MEGABYTE))
        if target := reply.redirect_from(url):
            return target
        if reply.status in (404, 410):
            raise SourceError(f"has no document at this address (HTTP status {reply.status}).")
        require_success(reply, pace)
        if reply.is_cut_off:
            raise SourceError(f"sent a document of more than {self._limits.megabytes:g} MB.")
        return Fetched(url, reply.body, reply.headers.get("Content-Type", ""))

    def _get(self, request: Request, deadline: float, most_bytes: int) -> Reply:
        with self._slots.slot(host_of(request.url), deadline):
            return self._client.get(request, deadline, most_bytes)
