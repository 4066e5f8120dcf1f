import threading
from ipaddress import ip_address, ip_network

import pytest

from search.sources.addresses import is_allowed, is_within
from search.sources.base import FetchError
from tests.loopback import Response, certified


@pytest.mark.parametrize("address", ["8.8.8.8", "2620:fe::fe", "::ffff:8.8.8.8", "64:ff9b::808:808"])
def test_public_addresses_are_allowed(address):
    assert is_allowed(ip_address(address), ())


@pytest.mark.parametrize(
    "address",
    [
        *("0.0.0.0", "10.1.2.3", "127.0.0.1", "169.254.1.1", "172.16.0.1", "192.168.0.1", "100.64.0.1", "224.0.0.1"),
        *("255.255.255.255", "::", "::1", "fe80::1", "fc00::1", "fec0::1", "ff0e::1", "::10.0.0.1"),
        *("::ffff:10.0.0.1", "64:ff9b::a00:1", "2002:a00:1::", "2001::1"),
    ],
)
def test_other_addresses_are_not(address):
    assert not is_allowed(ip_address(address), ())


def test_an_opened_network_opens_nothing_else():
    opened = [ip_network("10.1.0.0/16"), ip_network("fd00::/8")]
    addresses = ("10.1.2.3", "::ffff:10.1.2.3", "fd00::5", "10.2.0.1", "::1")
    assert [is_allowed(ip_address(address), opened) for address in addresses] == [True, True, True, False, False]


def test_a_domain_holds_its_subdomains_but_not_lookalikes():
    hosts = ("arxiv.org", "export.arxiv.org", "notarxiv.org", "arxiv.org.example")
    assert [is_within(host, "arxiv.org") for host in hosts] == [True, True, False, False]


@pytest.mark.parametrize("host", ["127.0.0.1", "127.1", "intranet.test", "[::ffff:127.0.0.1]"])
def test_loopback_is_refused_by_default(make_fetcher, server, names, host):
    names["intranet.test"] = ["127.0.0.1"]
    with pytest.raises(FetchError, match=r"private address.*TERMULA_ALLOW_NETWORKS"):
        make_fetcher(allow=()).fetch(server.url("/page").replace("127.0.0.1", host))
    assert server.paths == []


@pytest.mark.parametrize("path", ["/page", "/robots.txt"])
def test_every_hop_is_checked(make_fetcher, server, serve, path):
    private = serve("127.0.0.2")
    server.routes[path] = Response.redirect(private.url("/page"))
    with pytest.raises(FetchError, match="private address"):
        make_fetcher(allow=["127.0.0.1/32"]).fetch(server.url("/page"))
    assert private.paths == []


def test_the_connection_goes_to_the_address_that_was_checked(make_fetcher, server, names):
    answers = iter([["127.0.0.2", "127.0.0.1"]])
    names["changing.test"] = lambda: next(answers, ["127.0.0.2"])
    server.routes["/page"] = Response("page")
    url = server.url("/page").replace("127.0.0.1", "changing.test")
    assert make_fetcher(allow=["127.0.0.1/32"]).fetch(url).body == b"page"
    assert server.requests[-1].headers["Host"].startswith("changing.test:")


def test_a_dead_address_gives_way_to_the_next(fetcher, server, names):
    names["twice.test"] = ["127.0.0.2", "127.0.0.1"]
    server.routes["/page"] = Response("page")
    assert fetcher.fetch(server.url("/page").replace("127.0.0.1", "twice.test")).body == b"page"


def test_a_name_server_that_hangs_is_given_up(make_fetcher, names):
    released = threading.Event()
    names["slow.test"] = lambda: released.wait(30) and []
    with pytest.raises(FetchError, match="did not answer in time"):
        make_fetcher(seconds=0.2).fetch("http://slow.test/")
    released.set()


@pytest.mark.needs("openssl")
def test_https_needs_a_trusted_certificate_for_the_name(make_fetcher, serve, names, tmp_path, monkeypatch):
    tls, certificate = certified(tmp_path, "notes.test")
    server = serve(tls=tls)
    server.routes["/page"] = Response("secure")
    names["notes.test"] = names["other.test"] = ["127.0.0.1"]
    url = server.url("/page").replace("127.0.0.1", "notes.test")

    with pytest.raises(FetchError, match="secure connection"):
        make_fetcher().fetch(url)
    monkeypatch.setenv("REQUESTS_CA_BUNDLE", certificate + ".gone")
    with pytest.raises(FetchError, match="REQUESTS_CA_BUNDLE names a file that does not exist"):
        make_fetcher().fetch(url)
    monkeypatch.setenv("REQUESTS_CA_BUNDLE", certificate)
    assert make_fetcher().fetch(url).body == b"secure"
    with pytest.raises(FetchError, match="secure connection"):
        make_fetcher().fetch(url.replace("notes.test", "other.test"))
