"""Which addresses may be asked for, and which may be connected to. No I/O."""

from collections.abc import Iterable
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network
from urllib.parse import urlsplit

from requests_hardened.ip_filter import EXTRA_BLOCKED_NET_RANGES  # type: ignore[import-untyped]

WIKIMEDIA_DOMAINS = ("wikipedia.org", "wikibooks.org", "wikidata.org", "wikimedia.org")
_GLOBAL_UNICAST = IPv6Network("2000::/3")
_NAT64 = IPv6Network("64:ff9b::/96")


def is_allowed(address: IPv4Address | IPv6Address, allowed_networks: Iterable[IPv4Network | IPv6Network]) -> bool:
    """Whether the address is public, or in a network that the operator has opened."""
    if isinstance(address, IPv6Address) and (address.ipv4_mapped is not None or address in _NAT64):
        address = IPv4Address(address.packed[-4:])
    if any(address in network for network in allowed_networks):
        return True
    if isinstance(address, IPv6Address) and address not in _GLOBAL_UNICAST:
        return False
    special = address.is_multicast or any(address in network for network in EXTRA_BLOCKED_NET_RANGES)
    return address.is_global and not special


def is_public(address: IPv4Address | IPv6Address) -> bool:
    return is_allowed(address, ())


def host_of(url: str) -> str:
    """The host of an http or https address, or "" for anything else."""
    try:
        parts = urlsplit(url)
    except ValueError:
        return ""
    return (parts.hostname or "").rstrip(".") if parts.scheme in ("http", "https") else ""


def origin_of(url: str) -> str:
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}"


def is_within(host: str, *domains: str) -> bool:
    return any(host == domain or host.endswith(f".{domain}") for domain in domains)
