"""MediaWiki's Action API, and the limits that all of Wikimedia's sites share."""

from dataclasses import replace
from typing import Any
from urllib.parse import quote

from search.sources.base import Findings, Link, SourceError
from search.sources.cache import DAY
from search.sources.client import Client, Reply, Request
from search.sources.pace import Pace
from search.sources.service import (
    FROM_OPEN_WEB,
    UNREADABLE,
    Busy,
    Service,
    database_failures_explained,
    json_object,
    list_at,
    marked_phrases,
    require_success,
    text_at,
)
from search.sources.wording import plain_words

# `site` is such as en.wikipedia or www.wikidata.
ADDRESS = "https://{site}.org"

_MOST_QUERY_CHARACTERS = 300
_MARK = '<span class="searchmatch">', "</span>"
_PACE = Pace("wikimedia", gap=0.21, most_calls=200, window=60, one_at_a_time=True, patience=3)
_PACE_WITHOUT_CONTACT = replace(
    _PACE, most_calls=10, advice="Set TERMULA_CONTACT to be allowed 200 requests a minute instead of 10."
)
# Calls that a search can do without must leave most of the ten to the next searches.
_EXTRAS_WITHOUT_CONTACT = Pace("wikimedia extras", most_calls=2, window=60, patience=0)


class ActionApi:
    """Of Wikimedia's sites, unless it is given the `pace` of another wiki."""

    def __init__(self, contact: str, pace: Pace | None = None) -> None:
        self._client, self._own_pace = Client(contact), pace

    def search(self, site: str, term: str, deadline: float, **fields: str | int) -> dict[str, Any]:
        if not (words := plain_words(term)[:_MOST_QUERY_CHARACTERS]):
            return {}
        return self.call(api_request(site, action="query", list="search", srsearch=words, **fields), deadline, "query")

    def call(self, request: Request, deadline: float, expected: str, *, is_extra: bool = False) -> dict[str, Any]:
        """The reply's data, which has the key `expected`."""
        with database_failures_explained():
            contact = self._client.contact
        pace = self._own_pace or (_PACE if contact else _PACE_WITHOUT_CONTACT)
        # Calls go one at a time, so one that hangs must not take the whole search's time.
        service = Service(self._client, pace, DAY, seconds_a_call=6)
        extras = _EXTRAS_WITHOUT_CONTACT if is_extra and not contact else None
        return service.call(request, deadline, lambda reply: self._read(reply, expected, pace), extras)

    def _read(self, reply: Reply, expected: str, pace: Pace) -> dict[str, Any]:
        if not self._own_pace:
            stop_if_refused(reply, pace)
        elif reply.status == 403:
            raise pace.rest(3600, "turns programs away (HTTP status 403)")
        require_success(reply, pace)
        data = json_object(reply.body)
        code = text_at(data, "error", "code")
        if code == "cirrussearch-too-busy-error":
            raise Busy("is too busy to search.")
        if code in ("maxlag", "ratelimited"):
            raise pace.rest(reply.retry_after(5), "asked for a pause")
        if code:
            raise SourceError(f"refused the request ({code[:80]}).")
        if not isinstance(data.get(expected), dict | list):
            raise SourceError(UNREADABLE)
        return data | {FROM_OPEN_WEB: reply.is_from_open_web}


def stop_if_refused(reply: Reply, pace: Pace) -> None:
    """Wikimedia limits or blocks a program whose User-Agent does not say how to reach its operator."""
    advice = "it wants your e-mail or web address in TERMULA_CONTACT"
    if reply.status == 403:
        raise SourceError(f"refused us (HTTP status 403): {advice}.")
    if reply.status == 429:
        raise pace.rest(reply.retry_after(30), f"has had too many requests ({advice})")


def api_request(site: str, **fields: str | int) -> Request:
    return Request(f"{site}/w/api.php", {"format": "json", **fields})


def parse_results(data: dict[str, Any], site: str, most: int, credit: str) -> Findings:
    """The first pages that a search found, and the marked phrases of them all."""
    results = list_at(data, "query", "search")
    titles = [title for result in results if (title := text_at(result, "title"))][:most]
    snippets = (text_at(result, "snippet") for result in results)
    return Findings(
        links=tuple(Link(_page_url(site, title), title, credit=credit) for title in titles),
        marked=tuple(each for text in snippets for each in marked_phrases(text, *_MARK)),
    )


def _page_url(site: str, title: str) -> str:
    return f"{site}/wiki/{quote(title.replace(' ', '_'), safe=';@$!*(),/~:')}"
