"""Telling visitors apart, and counting what each asks for."""

import math
import threading
import time
from ipaddress import IPv6Address, ip_address, ip_network
from urllib.parse import quote

from django.core.cache import caches
from django.http import HttpRequest

_WINDOW_SECONDS = 60
_counting = threading.Lock()


def visitor_of(request: HttpRequest) -> str:
    """The address, as the server or the trusted proxy saw it. In IPv6 one subscriber has a whole /64."""
    try:
        address = ip_address(request.META.get("REMOTE_ADDR", ""))
    except ValueError:
        return "unknown"
    if isinstance(address, IPv6Address):
        return str(address.ipv4_mapped or ip_network((int(address), 64), strict=False))
    return str(address)


def seconds_to_wait(visitor: str, kind: str, most_a_minute: int) -> int:
    """Count a request. Zero if it is within the visitor's allowance."""
    counters, key, now = caches["counters"], quote(f"{kind}:{visitor}"), time.monotonic()
    with _counting:
        count, ends_at = counters.get(key) or (0, now + _WINDOW_SECONDS)
        if count >= most_a_minute:
            return max(math.ceil(ends_at - now), 1)
        counters.set(key, (count + 1, ends_at), ends_at - now)
    return 0
