"""arXiv: papers whose title or abstract has the term, and arXiv's rules for downloading them."""

import re
from collections.abc import Iterator
from urllib.parse import urlsplit
from xml.etree import ElementTree

from search.sources.addresses import host_of, is_within
from search.sources.base import Findings, Link, Source, SourceError, TermsOfUse
from search.sources.cache import DAY
from search.sources.client import Client, Reply, Request
from search.sources.pace import Pace
from search.sources.service import UNREADABLE, Service, require_success
from search.sources.wording import language_of

# arXiv sets this host aside for programs, and states its pace.
PAPERS_ADDRESS = "https://export.arxiv.org"
PAPERS_PACE = Pace("arxiv papers", most_calls=4, window=1)
# As many as arxiv.org's Crawl-delay of 15 s lets through in the time that a download may take.
MOST_PAPERS = 3

_API_PACE = Pace("arxiv", gap=3, one_at_a_time=True)
_ATOM = "{http://www.w3.org/2005/Atom}"
_PAPER_PATH = re.compile(
    r"/(?P<form>abs|html|pdf)/(?P<id>(?:[0-9]{4}\.[0-9]{4,5}|[a-z-]+(?:\.[A-Z]{2})?/[0-9]{7})(?:v[0-9]+)?)(?:\.pdf|/)?"
)


class Arxiv(Source):
    name = "arxiv"
    label = "arXiv"
    terms = TermsOfUse(may_show_pages=False)
    is_slow = True

    def __init__(self, contact: str = "", address: str = PAPERS_ADDRESS) -> None:
        self._address = address
        self._service = Service(Client(contact), _API_PACE, cache_seconds=DAY)

    def ask(self, term: str, deadline: float) -> Iterator[Findings]:
        phrase = " ".join(re.sub(r'["()\[\]{}\\]', " ", term).lower().split())
        if language_of(term) != "en" or not phrase:
            return
        if links := self._service.call(build_request(self._address, phrase), deadline, self._read):
            yield Findings(links=links)

    def _read(self, reply: Reply) -> tuple[Link, ...]:
        stop_if_blocked(reply)
        if reply.status == 406:
            raise _API_PACE.rest(reply.retry_after(30), "is turning requests away")
        require_success(reply, _API_PACE)
        return parse(reply.body, self._address)


def build_request(address: str, phrase: str) -> Request:
    query = f'ti:"{phrase}" OR abs:"{phrase}"'
    fields: dict[str, str | int] = {"search_query": query, "start": 0, "max_results": MOST_PAPERS}
    return Request(f"{address}/api/query", fields | {"sortBy": "relevance"})


def parse(body: bytes, address: str) -> tuple[Link, ...]:
    try:
        feed = ElementTree.fromstring(body)
    except (ElementTree.ParseError, LookupError, ValueError):
        raise SourceError(UNREADABLE) from None
    if feed.tag != f"{_ATOM}feed":
        raise SourceError(UNREADABLE)
    links = []
    for entry in feed.iterfind(f"{_ATOM}entry"):
        link = entry.findtext(f"{_ATOM}id", "").strip()
        if "/api/errors" in link:
            raise SourceError("refused the request.")
        if paper := _paper_in(link):
            title = " ".join(entry.findtext(f"{_ATOM}title", "").split())
            url = f"https://arxiv.org/abs/{paper['id']}"
            links.append(Link(url, title, downloads=downloads_for(url, address), credit=f"arXiv:{paper['id']}"))
    return tuple(links[:MOST_PAPERS])


def downloads_for(url: str, address: str) -> tuple[str, ...]:
    """Where a program may get the paper at an arxiv.org address, best first. Any other address stands for itself."""
    host = host_of(url)
    paper = _paper_in(url) if is_within(host, "arxiv.org") else None
    if not paper or (url.startswith(f"{address}/") and paper["form"] != "abs"):
        return (url,)
    forms = ("pdf",) if paper["form"] == "pdf" else ("html", "pdf")
    return tuple(f"{address}/{form}/{paper['id']}" for form in forms)


def is_paper_path(url: str) -> bool:
    return _paper_in(url) is not None


def on_main_site(url: str) -> str | None:
    """For a paper that the host for programs forbids."""
    return url.replace("//export.", "//", 1) if host_of(url) == "export.arxiv.org" and is_paper_path(url) else None


def stop_if_blocked(reply: Reply) -> None:
    """arXiv takes any request after a 403 as an attack."""
    if reply.status == 403:
        reason = "has blocked this machine"
        PAPERS_PACE.rest(DAY, reason)
        raise _API_PACE.rest(DAY, reason)


def _paper_in(url: str) -> re.Match[str] | None:
    return _PAPER_PATH.fullmatch(urlsplit(url).path) if host_of(url) else None
