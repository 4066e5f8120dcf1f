"""Telling visitors apart, and counting what each asks for."""

import math
import time
from ipaddress import IPv6Address, ip_address, ip_network
from urllib.parse import quote

from django.core.cache import caches
from django.http import HttpRequest

_WINDOW_SECONDS = 60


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
    counters, key = caches["counters"], quote(f"{kind}:{visitor}")
    try:
        count = counters.incr(key)
    except ValueError:  # the minute begins
        counters.add(f"{key}:end", time.time() + _WINDOW_SECONDS, _WINDOW_SECONDS)
        count = 1 if counters.add(key, 1, _WINDOW_SECONDS) else counters.incr(key)
    return max(math.ceil(counters.get(f"{key}:end", 0) - time.time()), 1) if count > most_a_minute else 0
