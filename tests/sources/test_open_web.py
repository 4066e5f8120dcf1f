"""Which documents count as pages of the open web."""

import pytest

from search.sources.stackexchange import StackExchange
from tests.loopback import Response

POSTS = Response.json({"items": [{"question_id": 7, "body": "$a=b$"}]})


def test_a_page_on_a_network_that_was_opened_is_private(fetcher, server):
    server.routes["/page"] = Response("page")
    assert not fetcher.fetch(server.url("/page")).is_from_open_web


def test_every_hop_must_be_public(fetcher, server, public):
    server.routes["/page"] = public.routes["/page"] = Response("page")
    server.routes["/out"] = public.routes["/on"] = Response.redirect(public.url("/page"))
    public.routes["/in"] = Response.redirect(server.url("/page"))
    public.routes["/through"] = Response.redirect(server.url("/out"))
    urls = [*map(public.url, ("/page", "/on", "/in", "/through")), server.url("/out")]
    assert [fetcher.fetch(url).is_from_open_web for url in urls] == [True, True, False, False, False]


def test_a_reused_connection_is_judged_by_where_it_leads(fetcher, server, public, names):
    server.routes["/page"], names["notes.test"] = Response("page"), ["127.0.0.1"]
    url = server.url("/page").replace("127.0.0.1", "notes.test")
    fetcher.fetch(url)
    names["notes.test"] = ["127.0.0.9"]
    assert not fetcher.fetch(url).is_from_open_web


def test_a_page_behind_a_password_is_private(fetcher, public):
    public.routes["/page"] = Response("page")
    assert not fetcher.fetch(public.url("/page").replace("//", "//ada:secret@")).is_from_open_web


@pytest.mark.parametrize("is_public", [True, False])
def test_what_an_api_hands_over_is_as_private_as_the_api(ask, make_fetcher, server, public, is_public):
    api = public if is_public else server
    api.routes["*"] = POSTS
    fetcher = make_fetcher(addresses={"stackexchange": api.url()})
    for _ in ("asked", "cached"):
        hit = ask(StackExchange(address=api.url()))[0].links[0]
        assert fetcher.fetch_link(hit).is_from_open_web == is_public
        assert fetcher.fetch("https://math.stackexchange.com/q/7").is_from_open_web == is_public
