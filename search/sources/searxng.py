"""The general web, through the operator's own SearXNG."""

import re
from collections.abc import Iterator
from itertools import count
from typing import Any

from search.sources.base import Findings, Link, Source, SourceError, top_links
from search.sources.client import Client, Reply, Request
from search.sources.pace import Pace
from search.sources.service import UNREADABLE, Service, json_object, list_at, require_success, text_at
from search.sources.wording import language_of, without_logic

# At the start of a word, these choose an engine, language or timeout, or redirect off the site.
_COMMAND_SIGNS = re.compile(r"(?<!\S)[!:<]+")


class Searxng(Source):
    name = "searxng"
    label = "SearXNG"

    def __init__(self, address: str, contact: str = "") -> None:
        self._address = address
        self._service = Service(Client(contact), Pace(self.name))

    def ask(self, term: str, deadline: float) -> Iterator[Findings]:
        if words := without_logic(_COMMAND_SIGNS.sub("", term)):
            requests = (build_request(self._address, words, page) for page in count(1))
            yield from top_links(self._service.call(request, deadline, self._read) for request in requests)

    def _read(self, reply: Reply) -> Findings:
        if reply.status == 403:
            raise SourceError("refuses to answer in JSON: add json to search.formats in its settings.yml.")
        if reply.status == 429:
            raise self._service.pace.rest(reply.retry_after(60), "limits our requests (set server.limiter to false)")
        if 300 <= reply.status < 400:
            raise SourceError("answered with a redirect: set TERMULA_SEARXNG_URL to its final address.")
        require_success(reply, self._service.pace)
        return parse(json_object(reply.body))


def build_request(address: str, words: str, page: int) -> Request:
    return Request(
        f"{address.removesuffix('/search')}/search",
        {"q": words, "format": "json", "pageno": page, "language": language_of(words), "categories": "general"},
    )


def parse(data: dict[str, Any]) -> Findings:
    if not isinstance(data.get("results"), list):
        raise SourceError(UNREADABLE)
    failures = (failure for failure in list_at(data, "unresponsive_engines") if isinstance(failure, list) and failure)
    engines = sorted({text_at(failure[0]) for failure in failures} - {""})
    return Findings(
        links=tuple(
            Link(text_at(result, "url"), text_at(result, "title"), snippet=text_at(result, "content"))
            for result in data["results"]
        ),
        warnings=(f"SearXNG got no answer from {', '.join(engines)}.",) if engines else (),
    )
