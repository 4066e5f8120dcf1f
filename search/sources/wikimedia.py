"""The Action API, whose limits Wikipedia and Wikidata share."""

from typing import Any

from search.language.terms import Term
from search.sources.base import SourceError
from search.sources.cache import DAY
from search.sources.client import Client, Reply, Request
from search.sources.pacing import Pace
from search.sources.replies import FROM_OPEN_WEB, UNREADABLE, json_object, text_at
from search.sources.service import Busy, Service, require_success


class ActionApi:
    def __init__(self, contact: str) -> None:
        pace = Pace(
            "wikimedia",
            gap=0.21,
            most_calls=200 if contact else 10,
            window=60,
            one_at_a_time=True,
            patience=3,
            advice="" if contact else "Set TERMULA_CONTACT to be allowed 200 requests a minute instead of 10.",
        )
        # Calls go one at a time, so one that hangs must not take the whole search's time.
        self._service = Service(Client(contact), pace, cache_seconds=DAY, seconds_a_call=6)

    def call(self, request: Request, deadline: float, expected: str) -> dict[str, Any]:
        """The reply's data, which has the key `expected`."""
        return self._service.call(request, deadline, lambda reply: self._read(reply, expected))

    def _read(self, reply: Reply, expected: str) -> dict[str, Any]:
        pace = self._service.pace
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


def api_request(site: str, **fields: str | int) -> Request:
    return Request(f"{site}/w/api.php", {"format": "json", **fields})


def can_be_title(term: str) -> bool:
    """MediaWiki would read these characters as a list of titles or a section, or refuse them."""
    return 0 < len(term.encode(errors="replace")) <= 255 and not set(term) & set("|#<>[]{}\x1f")


def is_same_name(one: str, other: str) -> bool:
    return bool(one) and Term(one).key == Term(other).key
