"""The guarded fetcher, held to one site and made to wait when the site asks."""

import time
from collections.abc import Sequence

from django.conf import settings

from search.crawls.scope import site_of
from search.sources.addresses import origin_of
from search.sources.base import Fetched, FetchError
from search.sources.fetcher import Fetcher, Limits
from search.sources.models import PaceState

# A search gives up early because a person is waiting; a crawl can sit out a long Crawl-delay.
_LIMITS = Limits(seconds=180)
_LONGEST_REST_SECONDS = 120
_TRIES = 3


class OffSite(FetchError):
    """A redirect leads to another site, which has not been asked."""


class SiteUnavailable(Exception):
    """No page can be had for now, so the crawl stops and keeps its place. The message is a whole sentence."""


class SiteFetcher(Fetcher):
    def __init__(self, start: str) -> None:
        super().__init__(settings.TERMULA, _LIMITS)
        self._start = start
        self._answering = {origin_of(start)}

    def fetch(self, url: str) -> Fetched:
        """Raises FetchError or SiteUnavailable."""
        for _ in range(_TRIES - 1):
            try:
                return self._fetch_once(url)
            except FetchError as error:
                if (rest := self._rest_left()) <= 0:
                    raise
                if rest > _LONGEST_REST_SECONDS:
                    raise SiteUnavailable(str(error)) from None
                time.sleep(rest)
        return self._fetch_once(url)

    def _fetch_once(self, url: str) -> Fetched:
        fetched = super().fetch(url)
        self._answering.add(origin_of(fetched.url))
        return fetched

    def _rest_left(self) -> float:
        rests = PaceState.objects.filter(name__in=self._answering).values_list("resting_until", flat=True)
        return max(rests, default=0) - time.time()

    def _first_of(self, urls: Sequence[str], deadline: float, redirects_left: int) -> Fetched:
        if site_of(urls[0]) != site_of(self._start):
            raise OffSite(f"It leads to another site: {urls[0]}")
        return super()._first_of(urls, deadline, redirects_left)
