"""What holds for every service that is asked over HTTP."""

from contextlib import suppress
from dataclasses import replace

import pytest
from django.db import connection
from hypothesis import given
from hypothesis import strategies as st

from search.sources import brave, ddgs, mediawiki, searxng, stackexchange_api, wikidata, wikipedia
from search.sources.arxiv import Arxiv
from search.sources.base import SourceError, TermsOfUse, Unreachable
from search.sources.models import CachedReply
from search.sources.proofwiki import ProofWiki
from search.sources.registry import configured_sources, terms_of
from search.sources.stackexchange import StackExchange
from search.sources.wikibooks import Wikibooks
from tests.loopback import Response, closed_port_url

KEY = "very-secret"
CONTACT = "admin@example.org"
BUILDERS = {
    "wikipedia": lambda address: wikipedia.Wikipedia(CONTACT, address),
    "wikidata": lambda address: wikidata.Wikidata(CONTACT, address),
    "wikibooks": lambda address: Wikibooks(CONTACT, address),
    "proofwiki": lambda address: ProofWiki(CONTACT, address),
    "stackexchange": lambda address: StackExchange(KEY, CONTACT, address),
    "arxiv": lambda address: Arxiv(CONTACT, address),
    "searxng": lambda address: searxng.Searxng(address, CONTACT),
    "brave": lambda address: brave.Brave(KEY, CONTACT, address),
}


@pytest.fixture(params=BUILDERS)
def build(request):
    return BUILDERS[request.param]


def test_being_offline_is_said_each_time_and_uses_up_nothing(ask, build):
    source = build(closed_port_url())
    for _ in range(3):
        with pytest.raises(Unreachable, match="could not be reached"):
            ask(source, seconds=2)


def test_a_slow_service_is_given_up_at_the_deadline(ask, build, server):
    server.routes["*"] = Response(delay=60)
    with pytest.raises(SourceError, match="did not answer in time") as raised:
        ask(build(server.url()), seconds=0.2)
    assert not isinstance(raised.value, Unreachable)


@pytest.mark.parametrize(
    "response",
    [
        Response("<h1>Sign in to the network</h1>"),
        Response(b""),
        Response.json([1, 2]),
        Response.json({"results": 1, "query": 1, "entities": 1, "items": 1}),
        Response("[" * 100_000),
        Response(f"<p>Bad gateway for {KEY}</p>", 502),
        Response.redirect("/elsewhere"),
    ],
)
def test_a_senseless_reply_is_an_error_and_is_not_cached(ask, build, server, response):
    server.routes["*"] = response
    with pytest.raises(SourceError) as raised:
        ask(build(server.url()))
    assert KEY not in str(raised.value)
    assert "/elsewhere" not in server.paths
    assert not CachedReply.objects.exists()


def test_too_many_requests_rest_the_service_for_every_process(ask, build, server):
    server.routes["*"] = Response("Rate exceeded", 429, {"Retry-After": "600"})
    for _ in range(2):
        with pytest.raises(SourceError, match="not be asked for 10 minutes"):
            ask(build(server.url()))
    [request] = server.requests
    assert request.headers["User-Agent"].startswith("Termula/")
    assert f"({CONTACT}) requests/" in request.headers["User-Agent"]


def test_a_word_of_logic_stays_a_word(ask, build, server):
    with suppress(SourceError):
        ask(build(server.url()), "NOT gate")
    query = server.requests[0].query
    assert "not gate" in (query.get("srsearch") or query.get("q") or query["search_query"])


def test_an_empty_term_asks_nothing(ask, build, server):
    assert (ask(build(server.url()), "  "), server.paths) == ([], [])


def test_a_database_failure_is_a_source_error(ask, build, server):
    with connection.cursor() as cursor:
        cursor.execute("DROP TABLE sources_pacestate")
    with pytest.raises(SourceError, match="our own database failed"):
        ask(build(server.url()))


def test_sources_come_in_the_configured_order_without_the_library(settings):
    names = ("ddgs", "library", *reversed(BUILDERS))
    sources = configured_sources(replace(settings.TERMULA, sources=names))
    assert [source.name for source in sources] == ["ddgs", *reversed(BUILDERS)]


def test_each_source_declares_its_terms():
    assert terms_of("brave") == TermsOfUse(may_store_lists=False)
    assert terms_of("arxiv") == TermsOfUse(may_show_pages=False)
    assert terms_of("library") == terms_of("wikipedia") == TermsOfUse()


FIELDS = (
    "results unresponsive_engines url href title web description query search pages redirects langlinks * snippet "
    "entities Q1 claims P2534 mainsnak datavalue value labels aliases en match text id question_id body link owner"
)
SHAPES = st.recursive(
    st.none() | st.integers() | st.text(max_size=5) | st.sampled_from(["http://[", "\ud800\x00", "http://a/+"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(FIELDS.split()), inner, max_size=6),
    max_leaves=12,
)


@given(SHAPES)
def test_parsers_survive_any_shape_and_give_storable_text(shape):
    answers = [
        searxng.parse({"results": [shape], "unresponsive_engines": shape}),
        brave.parse({"web": {"results": [shape]}}),
        mediawiki.parse_results({"query": {"search": [shape]}}, "site", 10, ""),
        *(wikidata.parse_item(item, "term", "site", {}) for item in wikidata.parse_items({"entities": {"Q1": shape}})),
    ]
    with suppress(SourceError):
        answers.append(ddgs.parse(shape))
    hits = [hit for answer in answers for hit in answer.links]
    hits += stackexchange_api.parse_threads("site", [shape], [shape]).values()
    texts = [
        *wikipedia.parse_names(wikipedia.parse_article({"query": {"pages": {"1": shape}}}).page),
        *(hit.url + hit.title for hit in hits),
    ]
    assert all(b"\x00" not in text.encode() for text in texts)
