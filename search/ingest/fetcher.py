"""One fetcher for the process, so that its limits for a host hold across searches and imports."""

import math
import threading
from functools import cache

from django.conf import settings

from search.runtime.tasks import Steps, wait
from search.sources.base import Fetched, Link
from search.sources.fetcher import Fetcher

_fetcher = cache(Fetcher)
_lock = threading.Lock()


def fetch(link: Link, until: float = math.inf) -> Steps[Fetched]:
    """Raises FetchError, or TimeoutError past `until`."""
    with _lock:
        fetcher = _fetcher(settings.TERMULA)
    return (yield from wait(fetcher.submit(link), until))
