"""The Action API, whose limits Wikipedia and Wikidata share."""

from dataclasses import replace
from typing import Any

from search.language.terms import Term
from search.sources.base import SourceError
from search.sources.cache import DAY
from search.sources.client import Client, Reply, Request
from search.sources.service import (
    FROM_OPEN_WEB,
    UNREADABLE,
    Busy,
    Service,
    database_failures_explained,
    json_object,
    require_success,
    text_at,
)
from search.sources.turns import Pace

# `site` is such as en.wikipedia or www.wikidata.
ADDRESS = "https://{site}.org"

_PACE = Pace("wikimedia", gap=0.21, most_calls=200, window=60, one_at_a_time=True, patience=3)
_PACE_WITHOUT_CONTACT = replace(
    _PACE, most_calls=10, advice="Set TERMULA_CONTACT to be allowed 200 requests a minute instead of 10."
)
# Calls that a search can do without must leave most of the ten to the next searches.
_EXTRAS_WITHOUT_CONTACT = Pace("wikimedia extras", most_calls=2, window=60, patience=0)


class ActionApi:
    def __init__(self, contact: str) -> None:
        self._client = Client(contact)

    def call(self, request: Request, deadline: float, expected: str, *, is_extra: bool = False) -> dict[str, Any]:
        """The reply's data, which has the key `expected`."""
        with database_failures_explained():
            contact = self._client.contact
        # Calls go one at a time, so one that hangs must not take the whole search's time.
        service = Service(self._client, _PACE if contact else _PACE_WITHOUT_CONTACT, DAY, seconds_a_call=6)
        extras = _EXTRAS_WITHOUT_CONTACT if is_extra and not contact else None
        return service.call(request, deadline, lambda reply: self._read(reply, expected, service.pace), extras)

    def _read(self, reply: Reply, expected: str, pace: Pace) -> dict[str, Any]:
        stop_if_refused(reply, pace)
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


def can_be_title(term: str) -> bool:
    """MediaWiki would read these characters as a list of titles or a section, or refuse them."""
    return 0 < len(term.encode(errors="replace")) <= 255 and not set(term) & set("|#<>[]{}\x1f")


def is_same_name(one: str, other: str) -> bool:
    return bool(one) and Term(one).key == Term(other).key
