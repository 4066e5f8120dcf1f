"""Reading a general web search page by page."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice

from search.sources.addresses import host_of
from search.sources.base import Answer

MOST_HITS = 100
_MOST_PAGES = 10


def top_hits(pages: Iterable[Answer]) -> Iterator[Answer]:
    """Pass on each page's new web addresses and warnings, and ask for no more once a page adds no address."""
    addresses: set[str] = set()
    warned: set[str] = set()
    for page in islice(pages, _MOST_PAGES):
        hits = []
        for hit in page.hits:
            if len(addresses) < MOST_HITS and hit.url not in addresses and host_of(hit.url):
                addresses.add(hit.url)
                hits.append(hit)
        warnings = tuple(warning for warning in page.warnings if warning not in warned)
        warned.update(warnings)
        if hits or warnings:
            yield replace(page, hits=tuple(hits), warnings=warnings)
        if not hits or len(addresses) == MOST_HITS:
            return
