"""The proxy and the certificates that the environment names, and the address guard for what goes through a proxy."""

import os
from pathlib import Path
from urllib.parse import urlsplit

from requests.utils import get_environ_proxies

from search.sources.addresses import WIKIMEDIA_DOMAINS, host_of, is_public, is_within
from search.sources.base import SourceError, Unreachable
from search.sources.connections import PRIVATE, Bounds, look_up

# Their certificates vouch for these, so the default sources work where only the proxy can look names up.
_PUBLIC_DOMAINS = (*WIKIMEDIA_DOMAINS, "arxiv.org", "api.stackexchange.com")


def proxy_for(url: str) -> str | None:
    scheme = urlsplit(url).scheme
    proxy: str | None = get_environ_proxies(url).get(scheme)
    if not proxy:
        return None
    proxy = proxy if "://" in proxy else f"http://{proxy}"
    if not host_of(proxy):
        raise SourceError(f"could not be asked: {scheme.upper()}_PROXY must be an http:// or https:// address.")
    return proxy


def certificates() -> str | bool:
    """What to verify a server against: a file or folder, or True for certifi's list."""
    path = os.environ.get("REQUESTS_CA_BUNDLE")
    if path and not Path(path).exists():
        raise SourceError("could not be asked: REQUESTS_CA_BUNDLE names a file that does not exist.")
    return path or True


def vet(url: str, bounds: Bounds) -> bool:
    """Raise SourceError if a proxy must not be given the address; else say whether it surely leads to the open web.

    The proxy looks the name up again and picks any of its addresses, so all must pass.
    """
    host, is_secure = host_of(url), url.startswith("https:")
    if is_secure and is_within(host, *_PUBLIC_DOMAINS):
        return True
    if bounds.permits is None:
        return False
    try:
        addresses = look_up(host, bounds)
    except Unreachable:
        raise Unreachable("could not be reached: its name was not found, so the proxy was not asked for it.") from None
    if not all(map(bounds.permits, addresses)):
        raise SourceError(PRIVATE)
    # A name may lead the proxy elsewhere than it led us, and only a certificate would show that.
    return all(map(is_public, addresses)) and (is_secure or host == str(addresses[0]))
