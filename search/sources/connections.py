"""Connections for requests that go only to vetted addresses and never outlast a deadline.

A socket's timeout starts afresh with every byte, so it cannot stop a server that trickles.
Here each step, from the name look-up to the last read, gets only the time that is left.
"""

import http.client
import io
import socket
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from contextvars import ContextVar
from dataclasses import dataclass, field, replace
from ipaddress import IPv4Address, IPv6Address, ip_address
from typing import Any

from requests.adapters import HTTPAdapter
from urllib3 import HTTPResponse
from urllib3.connection import HTTPConnection, HTTPSConnection
from urllib3.connectionpool import HTTPConnectionPool, HTTPSConnectionPool
from urllib3.util.connection import create_connection

from search.runtime.tasks import call_within
from search.sources.base import SourceError, Unreachable

AddressCheck = Callable[[IPv4Address | IPv6Address], bool]

PRIVATE = "is at a private address, which TERMULA_ALLOW_NETWORKS does not allow."
_LOOKUP_SECONDS = 5.0
_CONNECT_SECONDS = 3.0
_MOST_ADDRESSES = 4


@dataclass(frozen=True, slots=True)
class Bounds:
    """Without `permits`, any address will do. `peers` gathers the addresses that answered."""

    deadline: float
    permits: AddressCheck | None
    peers: list[IPv4Address | IPv6Address] = field(default_factory=list)

    def seconds_left(self) -> float:
        seconds = self.deadline - time.monotonic()
        if seconds <= 0:
            raise TimeoutError
        return seconds


# Pooled connections outlive a request, so its bounds travel with the calling thread.
current_bounds: ContextVar[Bounds] = ContextVar("current_bounds")


def connect(host: str, port: int, bounds: Bounds) -> tuple[socket.socket, IPv4Address | IPv6Address]:
    """Look the host up once, and connect to one of the very addresses that passed the check."""
    permitted = list(filter(bounds.permits, look_up(host, bounds)))
    if not permitted:
        raise SourceError(PRIVATE)
    for address in permitted[:_MOST_ADDRESSES]:
        timeout = min(_CONNECT_SECONDS, bounds.seconds_left())
        with suppress(OSError):
            sock = create_connection((str(address), port), timeout, None, HTTPConnection.default_socket_options)
            return sock, address
    bounds.seconds_left()
    raise Unreachable("could not be reached.")


def connect_to_proxy(host: str, port: int, bounds: Bounds) -> tuple[socket.socket, IPv4Address | IPv6Address]:
    """The operator named the proxy, so it may be at any address."""
    try:
        return connect(host, port, replace(bounds, permits=None))
    except Unreachable:
        raise Unreachable("could not be reached: the proxy in HTTPS_PROXY or HTTP_PROXY does not answer.") from None


def look_up(host: str, bounds: Bounds) -> list[IPv4Address | IPv6Address]:
    try:
        return _addresses_of(host, min(_LOOKUP_SECONDS, bounds.seconds_left()))
    except (OSError, UnicodeError):
        bounds.seconds_left()
        raise Unreachable("could not be reached: its name was not found.") from None


def _addresses_of(host: str, seconds: float) -> list[IPv4Address | IPv6Address]:
    with suppress(ValueError):
        return [ip_address(host.strip("[]"))]
    records = call_within(seconds, lambda: socket.getaddrinfo(host, None, type=socket.SOCK_STREAM))
    # IPv4 first, as a broken IPv6 route costs a timeout for each address.
    return sorted((ip_address(record[4][0]) for record in records), key=lambda address: address.version)


class _BoundedReader(io.RawIOBase):
    def __init__(self, sock: socket.socket) -> None:
        self._socket = sock
        self._stream = sock.makefile("rb", buffering=0)
        self._bounds = current_bounds.get()

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int | None:
        self._socket.settimeout(self._bounds.seconds_left())
        return self._stream.readinto(buffer)

    def close(self) -> None:
        self._stream.close()
        super().close()


class _BoundedResponse(http.client.HTTPResponse):
    def __init__(self, sock: socket.socket, *args: Any, **kwargs: Any) -> None:
        super().__init__(sock, *args, **kwargs)
        self.fp.close()
        self.fp = io.BufferedReader(_BoundedReader(sock))


class _Connection(HTTPConnection):
    response_class = _BoundedResponse

    def _new_conn(self) -> socket.socket:
        bounds = current_bounds.get()
        sock, self._peer = (connect_to_proxy if self.proxy else connect)(self.host, self.port, bounds)
        # This timeout covers a TLS handshake as a whole.
        sock.settimeout(max(bounds.deadline - time.monotonic(), 0.001))
        return sock

    def getresponse(self) -> HTTPResponse:  # type: ignore[override]
        current_bounds.get().peers.append(self._peer)
        return super().getresponse()


class _SecureConnection(_Connection, HTTPSConnection):
    pass


class _Pool(HTTPConnectionPool):
    ConnectionCls = _Connection


class _SecurePool(HTTPSConnectionPool):
    ConnectionCls = _SecureConnection


_POOLS = {"http": _Pool, "https": _SecurePool}


class BoundedAdapter(HTTPAdapter):
    """Set `current_bounds` before sending through it."""

    def __init__(self) -> None:
        super().__init__(pool_connections=50, pool_maxsize=8)
        self.poolmanager.pool_classes_by_scheme = _POOLS
        self._lock = threading.Lock()

    def proxy_manager_for(self, proxy: str, **options: Any) -> Any:
        with self._lock:
            manager = super().proxy_manager_for(proxy, **options)
            manager.pool_classes_by_scheme = _POOLS
            return manager
