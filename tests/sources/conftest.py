import os
import socket
import time
from contextlib import ExitStack
from dataclasses import replace
from ipaddress import ip_network

import pytest

from search.sources.fetcher import Fetcher, Limits
from tests.loopback import LoopbackServer


@pytest.fixture(autouse=True)
def names(monkeypatch):
    """The only host names that resolve, so that no test can ask a real name server or proxy."""
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    known = {}
    real = socket.getaddrinfo

    def resolve(host, *args, **kwargs):
        if host.startswith("127."):
            return real(host, *args, **kwargs)
        if host not in known:
            raise socket.gaierror(socket.EAI_NONAME, "unknown name")
        addresses = known[host]() if callable(known[host]) else known[host]
        return [record for address in addresses for record in real(address, *args, **kwargs)]

    monkeypatch.setattr(socket, "getaddrinfo", resolve)
    return known


@pytest.fixture
def serve():
    with ExitStack() as servers:
        yield lambda *args, **options: servers.enter_context(LoopbackServer(*args, **options))


@pytest.fixture
def server(serve):
    return serve()


@pytest.fixture
def ask(db):
    """All that a source says about a term."""
    return lambda source, term="kinetic energy", seconds=10: list(source.ask(term, time.monotonic() + seconds))


@pytest.fixture
def make_fetcher(settings, transactional_db):
    with ExitStack() as cleanup:

        def make(allow=("127.0.0.0/8",), addresses=None, **limits):
            config = replace(settings.TERMULA, allowed_networks=tuple(map(ip_network, allow)))
            fetcher = Fetcher(config, Limits(**{"seconds": 10, **limits}), **addresses or {})
            cleanup.callback(fetcher.close)
            return fetcher

        yield make


@pytest.fixture
def fetcher(make_fetcher):
    return make_fetcher()


@pytest.fixture
def public(serve, monkeypatch):
    """A server on loopback whose address passes for one of the open web."""
    for module in ("client", "proxies"):
        monkeypatch.setattr(f"search.sources.{module}.is_public", lambda address: str(address) == "127.0.0.9")
    return serve("127.0.0.9")
