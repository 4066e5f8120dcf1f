"""The general web, through Brave's Search API. Its terms forbid storing its replies, so none is cached."""

from collections.abc import Iterator
from typing import Any

from search.sources.base import Findings, Link, Source, SourceError, TermsOfUse, top_links
from search.sources.client import Client, Reply, Request
from search.sources.pace import Pace
from search.sources.service import (
    UNREADABLE,
    Busy,
    Service,
    json_object,
    list_at,
    marked_phrases,
    plain_text,
    require_success,
    text_at,
    value_at,
)
from search.sources.wording import language_of, without_logic

_PACE = Pace("brave", gap=0.025)
_MOST_WORDS, _MOST_CHARACTERS = 50, 400
_PAGES = 10
_QUOTA_SPENT = "has had all the requests that the key's plan allows"
_HOUR = 3600


class Brave(Source):
    name = "brave"
    label = "Brave"
    terms = TermsOfUse(may_store_lists=False)

    def __init__(self, key: str, contact: str = "", address: str = "https://api.search.brave.com") -> None:
        self._key = key
        self._address = address
        self._service = Service(Client(contact), _PACE)

    def ask(self, term: str, deadline: float) -> Iterator[Findings]:
        if words := without_logic(term):
            yield from top_links(self._pages(words, deadline))

    def _pages(self, term: str, deadline: float) -> Iterator[Findings]:
        for page in range(_PAGES):
            data = self._service.call(build_request(self._address, self._key, term, page), deadline, _read)
            yield parse(data)
            if value_at(data, "query", "more_results_available") is False:
                return


def build_request(address: str, key: str, term: str, page: int) -> Request:
    fields: dict[str, str | int] = {
        "q": " ".join(term.split()[:_MOST_WORDS])[:_MOST_CHARACTERS],
        "count": 20,
        "offset": page,
        "result_filter": "web,query",
    }
    if language_of(term) == "ja":
        fields |= {"country": "JP", "search_lang": "jp"}
    return Request(f"{address}/res/v1/web/search", fields, {"X-Subscription-Token": key, "Accept": "application/json"})


def parse(data: dict[str, Any]) -> Findings:
    results = list_at(data, "web", "results")
    snippets = [text_at(result, "description") for result in results]
    return Findings(
        links=tuple(
            Link(text_at(result, "url"), plain_text(text_at(result, "title")), snippet=plain_text(snippet))
            for result, snippet in zip(results, snippets, strict=True)
        ),
        marked=tuple(phrase for snippet in snippets for phrase in marked_phrases(snippet, "<strong>", "</strong>")),
    )


def _read(reply: Reply) -> dict[str, Any]:
    data = json_object(reply.body)
    code = text_at(data, "error", "code")
    limits, remaining, resets = (_pair(reply, name) for name in ("Limit", "Remaining", "Reset"))
    # A monthly limit of 0 means that there is none.
    is_month_spent = remaining[1] == 0 and bool(limits[1])
    if reply.status == 402 or (reply.status == 429 and (is_month_spent or "QUOTA" in code)):
        raise _PACE.rest(min(resets[1] or _HOUR, _HOUR), _QUOTA_SPENT)
    if reply.status == 429:
        raise Busy(*_PACE.rest(reply.retry_after(resets[0] or 1), "has had too many requests").args)
    if code == "SUBSCRIPTION_TOKEN_INVALID" or reply.status == 401:
        raise SourceError("does not accept the key in TERMULA_BRAVE_KEY.")
    require_success(reply, _PACE)
    if not any(isinstance(data.get(part), dict) for part in ("web", "query")) and data.get("type") != "search":
        raise SourceError(UNREADABLE)
    if remaining[0] == 0:
        _PACE.rest(resets[0] or 1, "asked for a pause")
    return data


def _pair(reply: Reply, name: str) -> tuple[int | None, int | None]:
    """A rate header's figures for this second and this month."""
    second, _, month = (part.strip()[:12] for part in reply.headers.get(f"X-RateLimit-{name}", "").partition(","))
    return int(second) if second.isdecimal() else None, int(month) if month.isdecimal() else None
