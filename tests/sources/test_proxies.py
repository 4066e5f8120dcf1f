import pytest

from search.sources.base import FetchError
from search.sources.searxng import Searxng
from tests.loopback import Response, certified, closed_port_url


@pytest.fixture
def proxy(serve, monkeypatch):
    """At an address that documents may not come from."""
    started = serve("127.0.0.8")
    for name in ("HTTP_PROXY", "HTTPS_PROXY"):
        monkeypatch.setenv(name, started.url().replace("//", "//ada:secret@"))
    return started


@pytest.fixture
def fetcher(make_fetcher):
    return make_fetcher(allow=["127.0.0.9/32"])


@pytest.fixture
def secure(serve, tmp_path, monkeypatch):
    tls, bundle = certified(tmp_path, "notes.test", "en.wikipedia.org")
    monkeypatch.setenv("REQUESTS_CA_BUNDLE", bundle)
    server = serve(tls=tls)
    server.routes["/page"] = Response("secure")
    return server


def test_https_is_tunnelled_and_only_the_proxy_gets_its_password(fetcher, proxy, secure, names, public):
    names["notes.test"], proxy.routes["notes.test:443"] = ["127.0.0.9"], secure
    fetched = fetcher.fetch("https://notes.test/page")
    assert (fetched.body, fetched.is_from_open_web) == (b"secure", True)
    assert proxy.requests[0].headers["Proxy-Authorization"].startswith("Basic ")
    assert not any("Proxy-Authorization" in request.headers for request in secure.requests)


def test_plain_http_goes_through_the_proxy_and_nothing_vouches_for_it(fetcher, proxy, names, public):
    names["notes.test"], proxy.routes["http://notes.test/page"] = ["127.0.0.9"], Response("page")
    fetched = fetcher.fetch("http://notes.test/page")
    assert (fetched.body, fetched.is_from_open_web) == (b"page", False)


def test_wikipedia_needs_no_name_server(fetcher, proxy, secure):
    proxy.routes["en.wikipedia.org:443"] = secure
    assert fetcher.fetch("https://en.wikipedia.org/page").is_from_open_web


def test_a_service_is_asked_through_the_proxy(ask, proxy):
    proxy.routes["http://engine.test/search"] = Response.json({"results": [{"url": "http://notes.test/"}]})
    assert ask(Searxng("http://engine.test"))[0].links[0].url == "http://notes.test/"


@pytest.mark.parametrize("scheme", ["http", "https"])
@pytest.mark.parametrize("host", ["127.0.0.1", "127.1", "127.0.0.8", "inside.test", "both.test", "unknown.test"])
def test_the_proxy_is_given_no_address_that_was_not_cleared(fetcher, proxy, names, scheme, host):
    names.update({"inside.test": ["127.0.0.1"], "both.test": ["127.0.0.9", "127.0.0.1"]})
    with pytest.raises(FetchError, match=r"private address|not found"):
        fetcher.fetch(f"{scheme}://{host}/page")
    assert proxy.paths == []


def test_a_redirect_through_the_proxy_is_checked(fetcher, proxy):
    proxy.routes["http://127.0.0.9/page"] = Response.redirect("http://127.0.0.1/inside")
    with pytest.raises(FetchError, match="private address"):
        fetcher.fetch("http://127.0.0.9/page")
    assert proxy.paths == ["http://127.0.0.9/robots.txt", "http://127.0.0.9/page"]


def test_no_proxy_goes_direct_and_netrc_stays_at_home(fetcher, proxy, public, monkeypatch, tmp_path):
    (tmp_path / "netrc").write_text("default login ada password secret")
    monkeypatch.setenv("NETRC", str(tmp_path / "netrc"))
    monkeypatch.setenv("NO_PROXY", "other.test,127.0.0.9")
    public.routes["/page"] = Response("direct")
    assert (fetcher.fetch(public.url("/page")).body, proxy.paths) == (b"direct", [])
    assert "Authorization" not in public.requests[-1].headers


@pytest.mark.parametrize(("status", "words"), [(407, "password"), (403, "proxy answered with HTTP status 403")])
def test_a_refusal_by_the_proxy_is_named(fetcher, proxy, status, words):
    proxy.routes["127.0.0.9:443"] = Response(status=status)
    with pytest.raises(FetchError, match=words):
        fetcher.fetch("https://127.0.0.9/page")


@pytest.mark.parametrize(
    "address", [closed_port_url().removeprefix("http://"), "socks5://ada:secret@127.0.0.1:1"], ids=["closed", "socks"]
)
def test_a_proxy_that_cannot_be_used_is_named(fetcher, monkeypatch, address):
    monkeypatch.setenv("HTTPS_PROXY", address)
    with pytest.raises(FetchError, match="HTTPS_PROXY") as raised:
        fetcher.fetch("https://127.0.0.9/page")
    assert "secret" not in str(raised.value)


def test_the_deadline_holds_through_a_proxy(make_fetcher, proxy):
    proxy.routes["*"] = Response(delay=60)
    with pytest.raises(FetchError, match="did not answer in time"):
        make_fetcher(seconds=0.2).fetch("http://127.0.0.9/page")
