"""The environment variables, read and checked in one place."""

import math
import os
import re
import secrets
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from difflib import get_close_matches
from importlib.util import find_spec
from ipaddress import IPv4Network, IPv6Network, ip_network
from pathlib import Path
from typing import Self
from urllib.parse import urlsplit

from filelock import FileLock
from platformdirs import user_data_path

PREFIX = "TERMULA_"
NAMES = (
    "TERMULA_HOME",
    "TERMULA_SOURCES",
    "TERMULA_SEARXNG_URL",
    "TERMULA_BRAVE_KEY",
    "TERMULA_STACKEXCHANGE_KEY",
    "TERMULA_CONTACT",
    "TERMULA_ALLOW_NETWORKS",
    "TERMULA_ALLOWED_HOSTS",
    "TERMULA_DEADLINE",
    "TERMULA_SAMPLES",
    "TERMULA_WEB_STORE_MB",
    "TERMULA_SEARCHES_PER_MINUTE",
    "TERMULA_PRIVATE",
    "TERMULA_HTTPS",
    "TERMULA_PROXIES",
    "TERMULA_SECRET_KEY",
    "DATABASE_URL",
    "REDIS_URL",
)
KEYLESS_SOURCES = ("library", "handbook", "wikipedia", "wikidata", "stackexchange", "arxiv")
_FURTHER_WIKIS = ("wikibooks", "proofwiki")
GENERAL_WEB_SOURCES = ("searxng", "brave", "ddgs")
_NEEDED_SETTINGS = {"searxng": "TERMULA_SEARXNG_URL", "brave": "TERMULA_BRAVE_KEY"}
CONTACT_FORMS = "an e-mail address, or a web address that begins with https://"
_CONTACT = re.compile(r"https?://[\w-]+(?:\.[\w-]+)+[^\s<>(),;\"]*|(?<![\w.+'-])[\w.+'-]+@[\w-]+(?:\.[\w-]+)+")
_MEGABYTE = 1024 * 1024
_SHORTEST_SECRET_KEY = 50
_SWITCH = dict.fromkeys(("1", "on", "true", "yes"), True) | dict.fromkeys(("0", "off", "false", "no"), False)


class ConfigError(Exception):
    """A setting has a value that cannot be used."""


@dataclass(frozen=True, slots=True)
class Config:
    """`sources` are those that list documents, so the handbook has a switch of its own."""

    home: Path
    sources: tuple[str, ...]
    handbook: bool
    searxng_url: str
    brave_key: str
    stackexchange_key: str
    contact: str
    allowed_networks: tuple[IPv4Network | IPv6Network, ...]
    allowed_hosts: tuple[str, ...]
    deadline_seconds: float
    samples: bool
    web_store_bytes: int
    searches_per_minute: int
    private: bool
    https: bool
    proxies: int
    database_url: str = field(repr=False)
    redis_url: str = field(repr=False)
    secret_key: str = field(repr=False)

    @classmethod
    def from_environment(cls, environment: Mapping[str, str] = os.environ) -> Self:
        values = {name: value for name in NAMES if (value := environment.get(name, "").strip())}
        return cls(
            home=Path(values.get("TERMULA_HOME") or user_data_path("termula", appauthor=False)).expanduser().resolve(),
            sources=tuple(source for source in _sources(values) if source != "handbook"),
            handbook="handbook" in _sources(values),
            searxng_url=_address(values, "TERMULA_SEARXNG_URL"),
            brave_key=values.get("TERMULA_BRAVE_KEY", ""),
            stackexchange_key=values.get("TERMULA_STACKEXCHANGE_KEY", ""),
            contact=_contact(values, "TERMULA_CONTACT"),
            allowed_networks=_networks(values, "TERMULA_ALLOW_NETWORKS"),
            allowed_hosts=_hosts(values, "TERMULA_ALLOWED_HOSTS"),
            deadline_seconds=_seconds(values, "TERMULA_DEADLINE", default=15),
            samples=_switch(values, "TERMULA_SAMPLES", default=True),
            web_store_bytes=_count(values, "TERMULA_WEB_STORE_MB", default=2000, least=1) * _MEGABYTE,
            searches_per_minute=_count(values, "TERMULA_SEARCHES_PER_MINUTE", default=12_000, least=1),
            private=_switch(values, "TERMULA_PRIVATE", default=False),
            https=(https := _switch(values, "TERMULA_HTTPS", default=False)),
            proxies=_count(values, "TERMULA_PROXIES", default=int(https), least=int(https)),
            database_url=_server(values, "DATABASE_URL", ("postgres", "postgresql"), driver="psycopg"),
            redis_url=_server(values, "REDIS_URL", ("redis", "rediss", "unix"), driver="redis"),
            secret_key=_secret(values, "TERMULA_SECRET_KEY"),
        )


def contact_in(text: str) -> str:
    """The e-mail and web addresses in the text, as they go into the User-Agent; "" if it has none."""
    return "; ".join(address.rstrip(".") for address in _CONTACT.findall(text))


def _contact(values: Mapping[str, str], name: str) -> str:
    contact = contact_in(values.get(name, ""))
    if name in values and not contact:
        raise ConfigError(f"{name} must be {CONTACT_FORMS}, but is {values[name]!r}.")
    return contact


def _items(values: Mapping[str, str], name: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(values.get(name, "").lower().replace(",", " ").replace(";", " ").split()))


def _hosts(values: Mapping[str, str], name: str) -> tuple[str, ...]:
    """A whole address may be pasted in: only its host counts."""
    try:
        hosts = [urlsplit(item if "//" in item else f"//{item}").hostname for item in _items(values, name)]
    except ValueError:
        hosts = [None]
    if not all(hosts):
        raise ConfigError(f"{name} must list names such as math.example.org, but is {values[name]!r}.")
    return tuple(f"[{host}]" if ":" in host else re.sub(r"^\*\.", ".", host) for host in hosts if host)


def _sources(values: Mapping[str, str]) -> tuple[str, ...]:
    configured = tuple(source for source, setting in _NEEDED_SETTINGS.items() if setting in values)
    sources = _items(values, "TERMULA_SOURCES") or KEYLESS_SOURCES + configured
    known = KEYLESS_SOURCES + _FURTHER_WIKIS + GENERAL_WEB_SOURCES
    for source in sources:
        if source not in known:
            raise ConfigError(f"TERMULA_SOURCES names {source!r}, which is not one of {', '.join(known)}.")
        if source in _NEEDED_SETTINGS and source not in configured:
            raise ConfigError(f"TERMULA_SOURCES names {source}, so {_NEEDED_SETTINGS[source]} must be set.")
    return sources


def _address(values: Mapping[str, str], name: str) -> str:
    address = values.get(name, "")
    if address and urlsplit(address).scheme not in ("http", "https"):
        raise ConfigError(f"{name} must begin with http:// or https://, but is {address!r}.")
    return address.rstrip("/")


def _networks(values: Mapping[str, str], name: str) -> tuple[IPv4Network | IPv6Network, ...]:
    try:
        return tuple(ip_network(network, strict=False) for network in _items(values, name))
    except ValueError as error:
        raise ConfigError(f"{name} must list networks such as 10.0.0.0/8: {error}.") from None


def _seconds(values: Mapping[str, str], name: str, default: float) -> float:
    try:
        seconds = float(values.get(name, default))
    except ValueError:
        seconds = math.nan
    if not 0 < seconds < math.inf:
        raise ConfigError(f"{name} must be a number of seconds above zero, but is {values[name]!r}.")
    return seconds


def _switch(values: Mapping[str, str], name: str, default: bool) -> bool:
    if name in values and values[name].lower() not in _SWITCH:
        raise ConfigError(f"{name} must be on or off, but is {values[name]!r}.")
    return _SWITCH[values[name].lower()] if name in values else default


def _count(values: Mapping[str, str], name: str, default: int, least: int) -> int:
    text = values.get(name, str(default))
    if not text.isdecimal() or int(text) < least:
        raise ConfigError(f"{name} must be a whole number from {least} up, but is {text!r}.")
    return int(text)


def _server(values: Mapping[str, str], name: str, schemes: tuple[str, ...], driver: str) -> str:
    """No message repeats the address, as it may hold a password."""
    if not (address := values.get(name, "")):
        return ""
    try:
        parts = urlsplit(address)
        is_usable = parts.scheme in schemes and parts.port != 0
    except ValueError:
        is_usable = False
    if not is_usable:
        raise ConfigError(
            f"{name} must be an address such as {schemes[0]}://user:password@host:port/..., "
            "with any / ? # or @ in the password percent-encoded."
        )
    if not find_spec(driver):
        raise ConfigError(f"{name} is set, but its driver is missing. In a checkout, run: pip install '.[cluster]'")
    return address


def _secret(values: Mapping[str, str], name: str) -> str:
    if name in values and len(values[name]) < _SHORTEST_SECRET_KEY:
        raise ConfigError(f"{name} needs {_SHORTEST_SECRET_KEY} characters or more. `openssl rand -hex 32` makes one.")
    return values.get(name, "")


def secret_key(home: Path) -> str:
    """The installation's key, made on first use along with the folder."""
    path = home / "secret_key"
    try:
        home.mkdir(mode=0o700, parents=True, exist_ok=True)
        with FileLock(home / "secret_key.lock"):
            path.touch(mode=0o600)
            if not path.read_text():
                path.write_text(secrets.token_urlsafe(50))
            return path.read_text()
    except OSError as error:
        raise ConfigError(f"The data folder {home} cannot be used ({error.strerror}). Set TERMULA_HOME.") from None


def doubts(config: Config, environment: Mapping[str, str] = os.environ) -> Iterator[str]:
    by_ending = {name.removeprefix(PREFIX): name for name in NAMES}
    for name in sorted(environment):
        if name.upper().startswith(PREFIX) and name not in NAMES:
            meant = get_close_matches(name.upper().removeprefix(PREFIX), by_ending, n=1, cutoff=0.75)
            yield f"{name} is not a setting." + (f" Did you mean {by_ending[meant[0]]}?" if meant else "")
    if config.https and not config.allowed_hosts:
        yield "TERMULA_HTTPS is on, but TERMULA_ALLOWED_HOSTS does not name the site."
    if config.database_url and config.redis_url and not config.secret_key:
        yield "Without one TERMULA_SECRET_KEY on all hosts, a sign-in on one server does not hold on another."
