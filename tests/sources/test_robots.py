import pytest

from search.sources.base import FetchError, Link
from tests.loopback import Response

RULES = "\ufeffUser-agent: termula\r\nDisallow: /private\r\nDisallow: /*.ps$\r\n\r\nUser-agent: *\r\nDisallow: /\r\n"


@pytest.fixture
def site(server):
    server.routes["*"] = Response("page")
    return server


@pytest.mark.parametrize("path", ["/private/a", "/notes.ps", "/open/../private/a", "/%70rivate"])
def test_a_forbidden_address_is_never_requested(fetcher, site, path):
    site.routes["/robots.txt"] = Response(RULES)
    with pytest.raises(FetchError, match=r"robots\.txt"):
        fetcher.fetch(site.url(path))
    assert fetcher.fetch(site.url("/open")).body == b"page"
    assert site.paths == ["/robots.txt", "/open"]


def test_the_rules_of_the_host_redirected_to_apply(fetcher, site, serve):
    other = serve("127.0.0.2")
    other.routes["/robots.txt"] = Response.redirect("/rules.txt")
    other.routes["/rules.txt"] = Response(RULES)
    site.routes["/go"] = Response.redirect(other.url("/private"))
    with pytest.raises(FetchError, match=r"127\.0\.0\.2 forbids"):
        fetcher.fetch(site.url("/go"))
    assert other.paths == ["/robots.txt", "/rules.txt"]


@pytest.mark.parametrize(
    "robots",
    [
        Response(RULES.replace("/private", "/"), 404),
        Response(status=403),
        Response.redirect("/robots.txt"),
        Response(bytes(range(256))),
        Response("User-agent: *\nCrawl-delay: nan\n"),
        Response("# padding\n" * 60_000),
    ],
)
def test_missing_or_meaningless_rules_forbid_nothing(fetcher, site, robots):
    site.routes["/robots.txt"] = robots
    assert fetcher.fetch(site.url("/page")).body == b"page"


def test_rules_that_the_server_fails_to_give_forbid_everything(fetcher, site):
    site.routes["/robots.txt"] = Response(status=503)
    for path in ("/a", "/b"):
        with pytest.raises(FetchError, match="HTTP status 503 for robots"):
            fetcher.fetch(site.url(path))
    assert site.paths == ["/robots.txt"]


def test_downloads_wait_out_a_crawl_delay(fetcher, site):
    site.routes["/robots.txt"] = Response("User-agent: *\nCrawl-delay: 0.2\n")
    for future in [fetcher.submit(Link(site.url(f"/{number}"))) for number in range(3)]:
        future.result(10)
    assert site.requests[-1].received_at - site.requests[0].received_at >= 0.4


def test_a_long_crawl_delay_holds_across_fetchers(make_fetcher, site):
    site.routes["/robots.txt"] = Response("User-agent: *\nCrawl-delay: 600\n")
    make_fetcher().fetch(site.url("/first"))
    with pytest.raises(FetchError, match="no further request for 10 minutes"):
        make_fetcher().fetch(site.url("/second"))
    assert "/second" not in site.paths
