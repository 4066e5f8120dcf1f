import pytest

from search.sources.arxiv import PAPERS_ADDRESS, Arxiv, downloads_for
from search.sources.base import FetchError, Link, SourceError, Unreachable
from tests.loopback import Response


def feed(*links):
    entries = "".join(f"<entry><id>{link}</id><title>On\n  A &amp; B</title><new/></entry>" for link in links)
    return Response(f'<feed xmlns="http://www.w3.org/2005/Atom">{entries}</feed>', content_type="application/atom+xml")


@pytest.fixture
def source(server):
    server.routes["/api/query"] = feed("http://arxiv.org/abs/2401.00001v2", "", "http://arxiv.org/abs/hep-th/9901001v1")
    return Arxiv(address=server.url())


@pytest.fixture
def fetcher(make_fetcher, server):
    return make_fetcher(addresses={"arxiv": server.url()})


def test_a_hit_links_to_the_abstract_and_downloads_html_before_pdf(ask, source, server):
    [answer] = ask(source, 'Euler") OR (all')
    new, old = answer.links
    assert (new.url, new.title) == ("https://arxiv.org/abs/2401.00001v2", "On A & B")
    assert old.downloads == (server.url("/html/hep-th/9901001v1"), server.url("/pdf/hep-th/9901001v1"))
    assert server.requests[0].query["search_query"] == 'ti:"euler or all" OR abs:"euler or all"'


def test_no_paper_and_a_japanese_term_give_nothing(ask, source, server):
    server.routes["/api/query"] = feed()
    assert (ask(source), ask(source, "行列"), len(server.requests)) == ([], [], 1)


def test_an_error_entry_is_not_a_paper(ask, source, server):
    server.routes["/api/query"] = feed("https://arxiv.org/api/errors#bad_query")
    with pytest.raises(SourceError, match="refused"):
        ask(source)


def test_calls_are_three_seconds_apart_but_a_repeat_is_cached(ask, source, server):
    assert ask(source) == ask(source, seconds=0.5)
    with pytest.raises(SourceError, match="no further request"):
        ask(source, "another term", seconds=0.5)
    assert len(server.requests) == 1


def test_a_lost_network_is_noticed_while_waiting_for_a_turn(ask, source, server, monkeypatch):
    ask(source)
    server.stop()
    monkeypatch.setattr("search.sources.client.Client.get", lambda *_: pytest.fail("waited for the turn"))
    with pytest.raises(Unreachable):
        ask(source, "another term")


@pytest.mark.parametrize(
    ("url", "paths"),
    [
        ("http://www.arxiv.org/abs/2401.00001?context=math", ["/html/2401.00001", "/pdf/2401.00001"]),
        ("https://arxiv.org/html/2401.00001v1/", ["/html/2401.00001v1", "/pdf/2401.00001v1"]),
        ("https://arxiv.org/pdf/math.AG/0601001v3.pdf", ["/pdf/math.AG/0601001v3"]),
    ],
)
def test_papers_are_downloaded_from_the_host_for_programs(url, paths):
    assert downloads_for(url, PAPERS_ADDRESS) == tuple(PAPERS_ADDRESS + path for path in paths)


@pytest.mark.parametrize("url", ["https://arxiv.org/list/math/new", "https://mirror.example/pdf/2401.00001"])
def test_other_addresses_stand_for_themselves(url):
    assert downloads_for(url, PAPERS_ADDRESS) == (url,)


def test_a_paper_found_elsewhere_keeps_arxivs_terms(fetcher, server, serve):
    resolver = serve("127.0.0.2")
    resolver.routes["/doi"] = Response.redirect("https://arxiv.org/abs/2401.00001")
    server.routes["/pdf/2401.00001"] = Response(b"%PDF")
    fetched = fetcher.fetch(resolver.url("/doi"))
    assert (fetched.body, fetched.may_show_pages) == (b"%PDF", False)
    assert server.paths == ["/robots.txt", "/html/2401.00001", "/pdf/2401.00001"]


def test_papers_come_in_bursts_of_four(fetcher, server):
    server.routes["*"] = Response(b"%PDF")
    for future in [fetcher.submit(Link(f"https://arxiv.org/pdf/2401.0000{number}")) for number in range(5)]:
        future.result(10)
    assert server.requests[5].received_at - server.requests[1].received_at > 0.5


def test_a_paper_that_robots_txt_forbids_comes_from_the_main_site_at_its_pace(make_fetcher, server, names):
    names["export.arxiv.org"] = names["arxiv.org"] = ["127.0.0.1"]
    rules = {"export": "Disallow: /", "arxiv": "Crawl-delay: 15\nAllow: /pdf"}
    server.routes["/robots.txt"] = lambda request: Response(
        f"User-agent: *\n{rules[request.headers['Host'].partition('.')[0]]}"
    )
    server.routes["*"] = Response(b"%PDF")
    fetcher = make_fetcher(addresses={"arxiv": server.url().replace("127.0.0.1", "export.arxiv.org")})
    assert not fetcher.fetch("https://arxiv.org/pdf/2401.00001").may_show_pages
    with pytest.raises(FetchError, match="no further request"):
        fetcher.fetch("https://arxiv.org/pdf/2401.00002")
    assert [request.headers["Host"].partition(":")[0] for request in server.requests[2:]] == ["arxiv.org"]


def test_after_a_403_nothing_more_is_asked(ask, source, fetcher, server):
    server.routes["*"] = Response(status=403)
    with pytest.raises(FetchError, match="blocked"):
        fetcher.fetch("https://arxiv.org/abs/2401.00001")
    with pytest.raises(SourceError, match=r"blocked.*24 hours"):
        ask(source)
    assert len(server.requests) == 1
