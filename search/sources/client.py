"""The one function through which every outbound request goes."""

import math
import re
import string
import time
from collections.abc import Mapping
from dataclasses import dataclass, field
from email.utils import parsedate_to_datetime
from importlib.metadata import PackageNotFoundError, version
from urllib.parse import quote, urljoin, urlsplit

import requests
from urllib3.exceptions import HTTPError, ProtocolError

from search.sources.addresses import host_of, is_public
from search.sources.base import Passing, SourceError, Unreachable
from search.sources.bodies import BROKEN_OFF, read_body
from search.sources.connections import AddressCheck, BoundedAdapter, Bounds, connect, connect_to_proxy, current_bounds
from search.sources.contact import current_contact
from search.sources.proxies import certificates, proxy_for, vet

ROBOT_NAME = "Termula"
TOO_SLOW = "did not answer in time."
_PROXY_WANTS_PASSWORD = "could not be asked: the proxy wants a user name and password in HTTPS_PROXY or HTTP_PROXY."


@dataclass(frozen=True, slots=True)
class Request:
    """`secrets` are query fields that, like the headers, stay out of messages and cache keys."""

    url: str
    fields: Mapping[str, str | int] = field(default_factory=dict)
    headers: Mapping[str, str] = field(default_factory=dict, repr=False)
    secrets: Mapping[str, str] = field(default_factory=dict, repr=False)


@dataclass(frozen=True, slots=True)
class Reply:
    """If `is_cut_off`, the body was longer than the limit and only its start is here."""

    status: int
    headers: Mapping[str, str]
    body: bytes
    is_cut_off: bool = False
    is_cached: bool = False
    is_from_open_web: bool = False
    robots_tag: str = ""

    def redirect_from(self, url: str) -> str | None:
        if self.status not in (301, 302, 303, 307, 308) or "Location" not in self.headers:
            return None
        # http.client reads headers as Latin-1, so this restores the bytes that were sent.
        location = quote(self.headers["Location"].encode("latin-1"), safe=string.punctuation)
        try:
            return normal_url(urljoin(url, location))
        except ValueError:
            raise SourceError("redirected to something that is not an http or https address.") from None

    def retry_after(self, default: float) -> float:
        value = self.headers.get("Retry-After", "").strip()
        try:
            seconds = float(value) if value.isdecimal() else parsedate_to_datetime(value).timestamp() - time.time()
        except (ValueError, OverflowError):
            return default
        return seconds if 0 < seconds < math.inf else default


def normal_url(url: str) -> str:
    """The address as it will be sent, so that rules are applied to what is really asked for. Raises ValueError."""
    prepared = requests.PreparedRequest()
    prepared.prepare_url(url.strip().partition("#")[0], None)
    # requests leaves any other kind of address unchecked.
    if not prepared.url or not prepared.url.startswith(("http://", "https://")) or not host_of(prepared.url):
        raise ValueError(url)
    return prepared.url


def user_agent(contact: str) -> str:
    try:
        release = version("termula")
    except PackageNotFoundError:
        release = "0"
    about = quote(contact, safe=string.punctuation + " ") or "a search engine for mathematical formulas"
    return f"{ROBOT_NAME}/{release} ({about}) requests/{requests.__version__}"


class Client:
    """Thread-safe. Keeps connections for reuse, follows no redirect, and raises only SourceError."""

    def __init__(self, contact: str, permits: AddressCheck | None = None) -> None:
        # No Session: it would send the passwords in ~/.netrc, and read a redirect's body uncapped.
        self._adapter = BoundedAdapter()
        self._contact = contact
        self._permits = permits

    @property
    def contact(self) -> str:
        return current_contact(self._contact)

    def get(self, request: Request, deadline: float, most_bytes: int) -> Reply:
        bounds = Bounds(deadline, self._permits)
        token = current_bounds.set(bounds)
        try:
            return self._get(request, bounds, most_bytes)
        except (OSError, HTTPError, ValueError) as error:
            # The library's own message quotes the address and headers, which may hold a key.
            raise (Passing(TOO_SLOW) if time.monotonic() >= deadline else _in_plain_words(error)) from None
        finally:
            current_bounds.reset(token)

    def check_reachable(self, url: str, deadline: float) -> None:
        """Raise Unreachable if no connection can be made. Sends nothing."""
        try:
            proxy = proxy_for(url)
            parts = urlsplit(proxy or url)
            port = parts.port or (443 if parts.scheme == "https" else 80)
            bounds = Bounds(deadline, self._permits)
            sock, _ = (connect_to_proxy if proxy else connect)(host_of(proxy or url), port, bounds)
            sock.close()
        except (TimeoutError, ValueError):
            raise Passing(TOO_SLOW) from None

    def close(self) -> None:
        self._adapter.close()

    def _get(self, request: Request, bounds: Bounds, most_bytes: int) -> Reply:
        headers = {"User-Agent": user_agent(self.contact), "Accept": "*/*", "Accept-Encoding": "gzip"}
        fields = {**request.fields, **request.secrets}
        prepared = requests.Request("GET", request.url, {**headers, **request.headers}, params=fields).prepare()
        proxy = proxy_for(url := prepared.url or "")
        leads_to_open_web = bool(proxy and vet(url, bounds))
        with self._send(prepared, proxy, bounds) as response:
            if proxy and response.status_code == 407:
                raise Passing(_PROXY_WANTS_PASSWORD)
            body, is_cut_off = read_body(response.raw, most_bytes)
        is_open = leads_to_open_web if proxy else all(map(is_public, bounds.peers))
        return Reply(
            response.status_code,
            response.headers,
            body,
            is_cut_off,
            # What a password in the address opens is private, wherever it is.
            is_from_open_web=is_open and "Authorization" not in prepared.headers,
            robots_tag="\n".join(response.raw.headers.getlist("X-Robots-Tag")),
        )

    def _send(self, prepared: requests.PreparedRequest, proxy: str | None, bounds: Bounds) -> requests.Response:
        def send() -> requests.Response:
            verify = certificates() if (prepared.url or "").startswith("https:") else True
            proxies = {"all": proxy} if proxy else {}
            return self._adapter.send(prepared, True, bounds.seconds_left(), verify, proxies=proxies)

        try:
            return send()
        except requests.ConnectionError as error:
            if not _was_hung_up_on(error):
                raise
        # A server may close an idle connection just as it is reused.
        return send()


def _was_hung_up_on(error: requests.ConnectionError) -> bool:
    cause = error.args[0]
    return isinstance(cause, ProtocolError) and isinstance(cause.args[-1], ConnectionError)


def _in_plain_words(error: Exception) -> SourceError:
    if isinstance(error, requests.exceptions.ProxyError):
        status = re.search("Tunnel connection failed: ([0-9]{3})", str(error))
        if not status:
            return Unreachable("could not be reached: the connection to the proxy failed.")
        if status[1] == "407":
            return Passing(_PROXY_WANTS_PASSWORD)
        kind = Unreachable if status[1] >= "500" else SourceError
        return kind(f"could not be reached: the proxy answered with HTTP status {status[1]}.")
    if isinstance(error, requests.exceptions.SSLError):
        return SourceError(
            "could not set up a secure connection; its certificate may be invalid, "
            "or come from an authority that REQUESTS_CA_BUNDLE does not list."
        )
    if isinstance(error, ValueError):
        return SourceError("could not be asked: the address, term or key holds characters that cannot be sent.")
    return Passing(BROKEN_OFF)
