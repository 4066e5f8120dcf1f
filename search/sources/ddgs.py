"""The general web, through the optional ddgs package, which scrapes search engines' result pages."""

import math
import time
from collections.abc import Iterator
from dataclasses import replace
from itertools import count
from urllib.parse import urlsplit

from search.runtime.tasks import call_within
from search.sources.addresses import host_of
from search.sources.base import MOST_LINKS, Findings, Link, Passing, Source, SourceError, Unreachable, top_links
from search.sources.client import TOO_SLOW
from search.sources.pace import Pace
from search.sources.proxies import certificates, proxy_for
from search.sources.service import UNREADABLE, database_failures_explained, text_at
from search.sources.wording import language_of, without_logic

_PACE = Pace("ddgs", gap=0.5)
_BACKENDS = "duckduckgo,brave,mojeek,startpage,yahoo"
_SECONDS_A_CALL = 10


class Ddgs(Source):
    name = "ddgs"
    label = "ddgs"

    def ask(self, term: str, deadline: float) -> Iterator[Findings]:
        if words := without_logic(term):
            yield from top_links(_page(words, page, deadline) for page in count(1))


def parse(rows: object) -> Findings:
    if not isinstance(rows, list):
        raise SourceError(UNREADABLE)
    return Findings(links=tuple(map(_link, rows)))


def _link(row: object) -> Link:
    """ddgs turns the spaces in an address into "+", so one with a "+" in its path is tried both ways."""
    link = Link(url := text_at(row, "href"), text_at(row, "title"), snippet=text_at(row, "body"))
    if not host_of(url) or "+" not in (parts := urlsplit(url)).path:
        return link
    return replace(link, downloads=(url, parts._replace(path=parts.path.replace("+", "%20")).geturl()))


def _page(term: str, page: int, deadline: float) -> Findings:
    with database_failures_explained(), _PACE.turn(deadline):
        seconds = deadline - time.monotonic()
        try:
            rows = call_within(seconds, lambda: _search(term, page, seconds))
        except TimeoutError:
            raise Passing(TOO_SLOW) from None
    if rows is None and page == 1:
        return Findings(warnings=("ddgs found nothing, or the search engines blocked it.",))
    return parse([] if rows is None else rows)


def _search(term: str, page: int, seconds: float) -> object:
    """The rows that ddgs returns, or None if it says that there are none."""
    try:
        from ddgs import DDGS
    except ImportError:
        raise SourceError(
            "is not installed: run pip install '.[ddgs]' in a checkout, or take it out of TERMULA_SOURCES."
        ) from None
    region = "jp-ja" if language_of(term) == "ja" else "us-en"
    proxy, verify = proxy_for("https://duckduckgo.com/"), certificates()
    try:
        engines = DDGS(proxy=proxy, timeout=max(1, min(math.ceil(seconds), _SECONDS_A_CALL)), verify=verify)
        return engines.text(term, region=region, max_results=MOST_LINKS, page=page, backend=_BACKENDS)
    except Exception as error:  # ddgs tells its failures apart only by their wording
        if "No results found" in str(error):
            return None
        if "timed out" in str(error):
            raise Passing(TOO_SLOW) from None
        if "ConnectError" in repr(error):
            raise Unreachable("could not be reached.") from None
        raise SourceError(f"failed ({type(error).__name__}).") from None
