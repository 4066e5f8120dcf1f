"""Each site's robots.txt, read once and kept for a while (RFC 9309)."""

import math
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field

from cachetools import LRUCache
from protego import Protego

from search.sources.addresses import origin_of
from search.sources.base import Passing, SourceError
from search.sources.cache import DAY
from search.sources.client import ROBOT_NAME, Reply, Request
from search.sources.pace import holding

MOST_ROBOTS_BYTES = 512 * 1024
_MOST_REDIRECTS = 5
_MOST_SITES = 1000
# Long enough that the site's queued links fail together, and short enough that the next search tries again.
_FAILURE_SECONDS = 5


class Forbidden(SourceError):
    """The site's robots.txt disallows the address."""


@dataclass(slots=True)
class _Site:
    lock: threading.Lock = field(default_factory=threading.Lock)
    rules: Protego | None = None
    failure: SourceError = field(default_factory=SourceError)
    expires: float = -math.inf


class Robots:
    def __init__(self, get: Callable[[Request, float], Reply]) -> None:
        self._get = get
        self._lock = threading.Lock()
        self._sites: LRUCache[str, _Site] = LRUCache(_MOST_SITES)

    def crawl_delay(self, url: str, deadline: float) -> float:
        """The seconds to leave between downloads from the site. Raises Forbidden if `url` may not be fetched."""
        rules = self._rules(origin_of(url), deadline)
        if not rules.can_fetch(url, ROBOT_NAME):
            raise Forbidden("forbids robots to read this address (robots.txt).")
        delay = rules.crawl_delay(ROBOT_NAME) or 0
        return min(delay, DAY) if delay > 0 else 0

    def _rules(self, origin: str, deadline: float) -> Protego:
        with self._lock:
            site = self._sites.setdefault(origin, _Site())
        with holding(site.lock, deadline):
            if time.monotonic() >= site.expires:
                try:
                    site.rules = self._read(f"{origin}/robots.txt", deadline)
                except SourceError as error:
                    site.rules, site.failure = None, error.with_traceback(None)
                site.expires = time.monotonic() + (_FAILURE_SECONDS if site.rules is None else DAY)
            if site.rules is None:
                raise type(site.failure)(*site.failure.args)
            return site.rules

    def _read(self, url: str, deadline: float) -> Protego:
        for _ in range(_MOST_REDIRECTS + 1):
            reply = self._get(Request(url), deadline)
            if reply.status == 429 or reply.status >= 500:
                raise Passing(f"could not say what robots may read (HTTP status {reply.status} for robots.txt).")
            if not (target := reply.redirect_from(url)):
                break
            url = target
        return Protego.parse(reply.body.decode("utf-8-sig", "replace") if reply.status == 200 else "")
