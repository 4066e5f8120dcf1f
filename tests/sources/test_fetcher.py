import gzip
import threading
import time
import zlib
from itertools import chain, repeat

import pytest

from search.sources.base import FetchError, Link
from tests.loopback import Response, closed_port_url


def trickle(start):
    yield start
    while True:
        time.sleep(0.02)
        yield b"a"


class Gate:
    """A route that holds its requests until it is opened."""

    def __init__(self):
        self.opened = threading.Event()
        self.arrivals = threading.Semaphore(0)

    def __call__(self, request):
        self.arrivals.release()
        self.opened.wait(10)
        return Response("through")

    def holds_exactly(self, count):
        return all(self.arrivals.acquire(timeout=5) for _ in range(count)) and not self.arrivals.acquire(timeout=0.2)


def test_any_type_of_content_comes_back_from_its_final_address(fetcher, server):
    server.routes["/old"] = Response.redirect("/new%20notes#part", 301)
    server.routes["/new notes"] = Response(b"%PDF-1.4", content_type="application/x-odd")
    fetched = fetcher.fetch(server.url("/old"))
    assert (fetched.url, fetched.body) == (server.url("/new%20notes"), b"%PDF-1.4")
    assert fetched.content_type == "application/x-odd"
    assert server.requests[-1].headers["User-Agent"].startswith("Termula/")


def test_a_redirect_may_be_written_in_raw_utf8(fetcher, server):
    server.routes["/old"] = Response.redirect("/行列".encode().decode("latin-1"))
    server.routes["/行列"] = Response("matrix")
    assert fetcher.fetch(server.url("/old")).body == b"matrix"


def test_connections_are_reused(fetcher, server):
    server.routes["*"] = Response("page")
    for number in range(3):
        fetcher.fetch(server.url(f"/{number}"))
    assert len({request.client_port for request in server.requests}) == 1


def test_a_connection_closed_without_a_word_is_tried_once_more(fetcher, server):
    replies = iter([Response(raw=True), Response("page")])
    server.routes["/page"] = lambda request: next(replies)
    assert fetcher.fetch(server.url("/page")).body == b"page"


def test_a_hit_with_a_body_is_not_downloaded(fetcher, server):
    fetched = fetcher.submit(Link(server.url("/page"), body=b"<p>given</p>", credit="CC0")).result(0)
    assert (fetched.body, fetched.credit, server.paths) == (b"<p>given</p>", "CC0", [])


def test_downloads_are_tried_in_turn(fetcher, server):
    server.routes["/second"] = server.routes["/third"] = Response("found")
    hit = Link(server.url("/about"), downloads=tuple(map(server.url, ("/first", "/second", "/third"))))
    assert fetcher.fetch_link(hit).url == server.url("/second")
    assert server.paths == ["/robots.txt", "/first", "/second"]


GZIP = {"Content-Encoding": "gzip"}


@pytest.mark.parametrize(
    ("response", "words"),
    [
        (Response(status=404), "has no document"),
        (Response(status=500), "HTTP status 500"),
        (Response(status=503), "HTTP status 503"),
        (Response(status=302), "HTTP status 302"),
        (Response.redirect("/page"), "redirected more than 8 times"),
        (Response.redirect("file:///notes.pdf"), "not an http or https address"),
        (Response.redirect("http://[broken"), "not an http or https address"),
        (Response(b"x" * 1_100_000), "more than 1 MB"),
        (Response(repeat(b"x" * 65536)), "more than 1 MB"),
        (Response(gzip.compress(bytes(20_000_000), 1), headers=GZIP), "more than 1 MB"),
        (Response(b"not gzip", headers=GZIP), "damaged"),
        (Response(b"HTTP/1.1 200 OK\r\nContent-Length: 99\r\n\r\nshort", raw=True), "broke off"),
        (Response(b"this is not HTTP\r\n", raw=True), "broke off"),
    ],
)
def test_a_bad_reply_is_explained_and_costs_only_that_hit(make_fetcher, server, response, words):
    server.routes["/page"], server.routes["/other"] = response, Response("fine")
    fetcher = make_fetcher(megabytes=1)
    with pytest.raises(FetchError, match=rf"^127\.0\.0\.1 .*{words}"):
        fetcher.fetch(server.url("/page"))
    assert fetcher.fetch(server.url("/other")).body == b"fine"


def test_the_endless_body_of_a_redirect_is_not_read_to_its_end(make_fetcher, server):
    server.routes["/old"] = Response(repeat(b"x" * 65536), 302, {"Location": "/new"})
    server.routes["/new"] = Response("page")
    assert make_fetcher(megabytes=1).fetch(server.url("/old")).body == b"page"


@pytest.mark.parametrize("path", ["/page", "/robots.txt"])
@pytest.mark.parametrize(
    "stalling",
    [
        lambda: Response(delay=60),
        lambda: Response(trickle(b"HTTP/1.1 200 OK\r\nX-Slow: "), raw=True),
        lambda: Response(trickle(b"<p>")),
        lambda: Response(chain([b"HTTP/1.1 200 OK\r\n\r\n"], trickle(b"")), raw=True),
    ],
)
def test_a_server_that_stalls_or_trickles_is_given_up(make_fetcher, server, path, stalling):
    server.routes[path] = stalling()
    with pytest.raises(FetchError, match="did not answer in time"):
        make_fetcher(seconds=0.2).submit(Link(server.url("/page"))).result(5)


@pytest.mark.parametrize(
    "url", ["", "\0http://127.0.0.1/", "notes.pdf", "file:///notes.pdf", "ftp://127.0.0.1/a", "http://", "http://[x/"]
)
def test_only_web_addresses_are_fetched(fetcher, url):
    with pytest.raises(FetchError, match="http and https"):
        fetcher.submit(Link(url)).result(5)


@pytest.mark.parametrize("url", [closed_port_url(), "http://unknown.test/"], ids=["closed port", "unknown name"])
def test_a_host_that_is_not_there_is_named(fetcher, url):
    with pytest.raises(FetchError, match="could not be reached") as raised:
        fetcher.fetch(url)
    assert raised.value.is_passing


PAGE = b"<!doctype html><html><body>" + b"".join(b"<p>%d</p>" % number for number in range(50_000)) + b"</body></html>"
PACKED = gzip.compress(PAGE)


@pytest.mark.parametrize(
    "response",
    [
        Response(PACKED[: len(PACKED) // 2], headers=GZIP),
        Response([PACKED[: len(PACKED) // 2]], headers=GZIP),
        Response(PACKED + PACKED[:99], headers=GZIP),
        Response(zlib.compress(PAGE)[:999], headers={"Content-Encoding": "deflate"}),
        Response([PAGE[:999]]),
        Response([b"%PDF-1.4 1 0 obj"]),
        Response(b"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n2\r\nab\r\n", raw=True),
        Response(b"HTTP/1.1 200 OK\r\nContent-Ty", raw=True),
    ],
)
def test_a_body_that_stops_half_way_is_not_a_document(fetcher, server, response):
    server.routes["/page"] = response
    with pytest.raises(FetchError, match="broke off") as raised:
        fetcher.fetch(server.url("/page"))
    assert raised.value.is_passing


@pytest.mark.parametrize(
    "response",
    [
        Response(PACKED, headers=GZIP),
        Response(PACKED + b"\n", headers=GZIP),
        Response(gzip.compress(PAGE[:99]) + gzip.compress(PAGE[99:]), headers=GZIP),
        Response(zlib.compress(PAGE), headers={"Content-Encoding": "deflate"}),
        Response([PAGE]),
    ],
)
def test_a_whole_body_arrives_whole(fetcher, server, response):
    server.routes["/old"], server.routes["/page"] = Response(status=301, headers=GZIP | {"Location": "/page"}), response
    assert fetcher.fetch(server.url("/old")).body == PAGE


@pytest.mark.parametrize(
    ("path", "response", "is_passing"),
    [
        *(("/page", Response(status=status), status >= 429) for status in (403, 404, 429, 500, 503)),
        ("/robots.txt", Response(status=502), True),
        ("/robots.txt", Response("User-agent: *\nDisallow: /"), False),
    ],
)
def test_a_failure_says_whether_it_is_passing(fetcher, server, path, response, is_passing):
    server.routes[path] = response
    for _ in range(2):
        with pytest.raises(FetchError) as raised:
            fetcher.fetch(server.url("/page"))
        assert raised.value.is_passing == is_passing


def test_each_robots_tag_keeps_a_line_of_its_own(fetcher, server):
    tags = {"X-Robots-Tag": "otherbot: noindex", "x-robots-tag": "nofollow"}
    server.routes["/page"] = Response("page", headers=tags)
    assert fetcher.fetch(server.url("/page")).robots_tag == "otherbot: noindex\nnofollow"


def test_a_site_that_says_too_many_requests_is_left_alone(fetcher, make_fetcher, server):
    server.routes["/page"] = Response(status=429, headers={"Retry-After": "600"})
    for each in (fetcher, make_fetcher()):
        with pytest.raises(FetchError, match="not be asked for 10 minutes"):
            each.fetch(server.url("/page"))
    assert server.paths.count("/page") == 1


def test_a_busy_host_gets_four_at_a_time_and_holds_up_no_other(fetcher, server, serve):
    other, gate = serve("127.0.0.2"), Gate()
    server.routes["/held"], other.routes["/page"] = gate, Response("quick")
    held = [fetcher.submit(Link(server.url("/held"))) for _ in range(10)]
    assert gate.holds_exactly(4)
    assert fetcher.submit(Link(other.url("/page"))).result(5).body == b"quick"
    assert held.pop().cancel()
    gate.opened.set()
    assert [future.result(5).body for future in held] == [b"through"] * 9
    assert server.paths == ["/robots.txt"] + ["/held"] * 9


def test_redirects_count_against_the_host_that_they_reach(fetcher, server, serve):
    gate = server.routes["/held"] = Gate()
    shorteners = [serve("127.0.0.2"), serve("127.0.0.3")]
    for shortener in shorteners:
        shortener.routes["/go"] = Response.redirect(server.url("/held"))
    held = [fetcher.submit(Link(shortener.url("/go"))) for shortener in shorteners * 3]
    assert gate.holds_exactly(4)
    gate.opened.set()
    assert [future.result(5).body for future in held] == [b"through"] * 6


def test_wikipedia_gets_three_at_a_time_in_all_languages(fetcher, server, names):
    gate = server.routes["/held"] = Gate()
    names["en.wikipedia.org"] = names["ja.wikipedia.org"] = ["127.0.0.1"]
    held = [fetcher.submit(Link(server.url("/held").replace("127.0.0.1", host))) for host in [*names] * 3]
    assert gate.holds_exactly(3)
    gate.opened.set()
    assert all(future.result(5).body for future in held)
