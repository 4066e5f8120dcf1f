"""SearXNG, Brave and ddgs."""

import sys
import threading
import time

import pytest
from ddgs.exceptions import DDGSException, TimeoutException

from search.sources.base import SourceError, Unreachable
from search.sources.brave import Brave
from search.sources.ddgs import Ddgs
from search.sources.models import CachedReply
from search.sources.searxng import Searxng
from tests.loopback import Response

BRAVE = "/res/v1/web/search"


def rows(numbers):
    return [{"url": f"https://notes.example/{number}", "title": f"Note {number}", "new": {}} for number in numbers]


def urls(answers):
    return [hit.url for answer in answers for hit in answer.links]


def test_searxng_is_paged_to_the_top_hundred_one_page_at_a_time(db, server):
    def page(request):
        first = (int(request.query["pageno"]) - 1) * 30
        return Response.json({"results": rows(range(max(first - 2, 0), first + 30))})

    server.routes["/search"] = page
    pages = Searxng(server.url()).ask("variance", time.monotonic() + 10)
    first = next(pages)
    assert (first.links[0].title, len(server.requests)) == ("Note 0", 1)
    assert urls([first, *pages]) == [row["url"] for row in rows(range(100))]
    assert len(server.requests) == 4


def test_searxng_stops_at_a_page_that_adds_nothing_and_warns_once(ask, server):
    results = [*rows([1]), {"url": "javascript:alert(1)"}, {"title": "No address"}, None]
    server.routes["/search"] = Response.json({"results": results, "unresponsive_engines": [["mojeek", "timeout"]]})
    [answer] = ask(Searxng(server.url("/search")))
    assert (urls([answer]), answer.warnings) == (["https://notes.example/1"], ("SearXNG got no answer from mojeek.",))
    assert len(server.requests) == 2


def test_searxng_is_sent_no_commands_and_the_terms_language(ask, server):
    server.routes["/search"] = Response.json({"results": []})
    assert ask(Searxng(server.url()), "!!g :fr <3 分散 n! &x=1") == []
    assert server.requests[0].query.items() >= {"q": "g fr 3 分散 n! &x=1", "language": "ja", "format": "json"}.items()


def test_searxng_without_json_says_how_to_switch_it_on(ask, server):
    server.routes["/search"] = Response("<h1>Forbidden</h1>", 403)
    with pytest.raises(SourceError, match=r"add json to search\.formats"):
        ask(Searxng(server.url()))


def brave_page(results, more=False, **options):
    return Response.json({"query": {"more_results_available": more}, "web": {"results": results}}, **options)


def test_brave_is_paged_by_page_number_and_nothing_is_stored(ask, server):
    marked = {"description": "<strong>Bayes&#x27;</strong> <strong>rule</strong> gives a <strong>posterior</strong>"}
    pages = [brave_page([rows([0])[0] | marked], more=True), brave_page(rows([1]))]
    server.routes[BRAVE] = lambda request: pages[int(request.query["offset"])]
    answers = ask(Brave("key", address=server.url()), "ベイズの定理")
    assert urls(answers) == ["https://notes.example/0", "https://notes.example/1"]
    assert answers[0].marked == ("Bayes' rule", "posterior")
    assert [request.headers["X-Subscription-Token"] for request in server.requests] == ["key", "key"]
    assert server.requests[0].query.items() >= {"search_lang": "jp", "country": "JP", "count": "20"}.items()
    assert not CachedReply.objects.exists()


def test_brave_leaves_out_web_when_it_finds_nothing(ask, server):
    server.routes[BRAVE] = Response.json({"type": "search"})
    assert ask(Brave("key", address=server.url())) == []


def test_brave_is_retried_and_slowed_on_a_plan_of_one_call_a_second(ask, server):
    spent = {"X-RateLimit-Limit": "1, 0", "X-RateLimit-Remaining": "0, 0", "X-RateLimit-Reset": "1, 99999"}
    refusal = Response.json({"error": {"code": "RATE_LIMITED"}}, 429, headers=spent)
    replies = iter([refusal, brave_page(rows([0]), more=True, headers=spent), brave_page(rows([1]))])
    server.routes[BRAVE] = lambda request: next(replies)
    assert len(urls(ask(Brave("key", address=server.url())))) == 2
    assert server.requests[2].received_at - server.requests[0].received_at >= 2


@pytest.mark.parametrize(
    ("response", "words"),
    [
        (Response.json({"error": {"code": "SUBSCRIPTION_TOKEN_INVALID"}}, 422), "TERMULA_BRAVE_KEY"),
        (Response(status=402), "plan allows"),
        (
            Response(status=429, headers={"X-RateLimit-Limit": "1, 2000", "X-RateLimit-Remaining": "1, 0"}),
            "plan allows",
        ),
    ],
)
def test_brave_explains_a_bad_key_and_a_spent_quota(ask, server, response, words):
    server.routes[BRAVE] = response
    with pytest.raises(SourceError, match=words):
        ask(Brave("key", address=server.url()))
    assert len(server.requests) == 1


@pytest.mark.parametrize("key", ["secret\nkey", "secret“key”"])
def test_a_key_that_cannot_be_sent_is_not_quoted(ask, server, key):
    with pytest.raises(SourceError, match="cannot be sent") as raised:
        ask(Brave(key, address=server.url()))
    assert "secret" not in str(raised.value)


@pytest.fixture
def ddgs_pages(monkeypatch):
    """What the ddgs package gives for each page: rows, an error, or a function to call."""
    pages = {}

    class FakeDDGS:
        def __init__(self, proxy, timeout, verify):
            pass

        def text(self, query, *, page, region, max_results, backend):
            outcome = pages.get(page, DDGSException("No results found."))
            if isinstance(outcome, Exception):
                raise outcome
            return outcome() if callable(outcome) else outcome

    monkeypatch.setattr("ddgs.DDGS", FakeDDGS)
    return pages


def test_ddgs_is_paged_and_its_mangled_addresses_are_mended(ask, ddgs_pages, fetcher, server):
    ddgs_pages[1] = [{"href": server.url("/my+notes.pdf?a=b+c"), "title": "Notes"}]
    ddgs_pages[2] = [{"href": server.url("/c++.html"), "title": "C++"}]
    server.routes["/my notes.pdf"] = server.routes["/c++.html"] = Response("found")
    fetched = [fetcher.fetch_link(hit).url for answer in ask(Ddgs()) for hit in answer.links]
    assert fetched == [server.url("/my%20notes.pdf?a=b+c"), server.url("/c++.html")]


def test_ddgs_cannot_tell_nothing_found_from_blocked(ask, ddgs_pages):
    [answer] = ask(Ddgs())
    assert (answer.links, answer.warnings) == ((), ("ddgs found nothing, or the search engines blocked it.",))


@pytest.mark.parametrize(
    ("outcome", "kind", "words"),
    [
        (DDGSException(DDGSException("ConnectError: ConnectError('no route')")), Unreachable, "reached"),
        (TimeoutException("operation timed out"), SourceError, "in time"),
        (KeyError("href"), SourceError, "failed"),
        ({"rows": 1}, SourceError, "could not be read"),
        (lambda: threading.Event().wait(5), SourceError, "in time"),
    ],
)
def test_ddgs_failures_are_put_into_words(ask, ddgs_pages, outcome, kind, words):
    ddgs_pages[1] = outcome
    with pytest.raises(kind, match=words):
        ask(Ddgs(), seconds=0.5)


def test_ddgs_says_how_to_install_it(ask, monkeypatch):
    monkeypatch.setitem(sys.modules, "ddgs", None)
    with pytest.raises(SourceError, match=r"pip install '\.\[ddgs\]'"):
        ask(Ddgs())
