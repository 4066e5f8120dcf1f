"""The one function through which every outbound request goes."""

import math
import string
import time
from collections.abc import Mapping
from dataclasses import dataclass, field
from email.utils import parsedate_to_datetime
from importlib.metadata import PackageNotFoundError, version
from urllib.parse import quote, urljoin, urlsplit

import requests
from urllib3.exceptions import HTTPError, ProtocolError

from search.sources.addresses import host_of
from search.sources.base import SourceError
from search.sources.connections import AddressCheck, BoundedAdapter, Bounds, connect, current_bounds

ROBOT_NAME = "Termula"
TOO_SLOW = "did not answer in time."
_CHUNK_BYTES = 64 * 1024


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

    def __init__(self, contact: str, permits: AddressCheck = lambda address: True) -> None:
        # No Session: it would take proxies and passwords from the environment, and read a redirect's body uncapped.
        self._adapter = BoundedAdapter()
        self._permits = permits
        self._headers = {"User-Agent": user_agent(contact), "Accept": "*/*", "Accept-Encoding": "gzip, deflate"}

    def get(self, request: Request, deadline: float, most_bytes: int) -> Reply:
        token = current_bounds.set(Bounds(deadline, self._permits))
        try:
            with self._send(request) as response:
                body = bytearray()
                for chunk in response.iter_content(_CHUNK_BYTES):
                    body += chunk
                    if len(body) > most_bytes:
                        del body[most_bytes:]
                        return Reply(response.status_code, response.headers, bytes(body), is_cut_off=True)
                return Reply(response.status_code, response.headers, bytes(body))
        except (OSError, HTTPError, ValueError) as error:
            # The library's own message quotes the address and headers, which may hold a key.
            raise SourceError(TOO_SLOW if time.monotonic() >= deadline else _in_plain_words(error)) from None
        finally:
            current_bounds.reset(token)

    def check_reachable(self, url: str, deadline: float) -> None:
        """Raise Unreachable if no connection can be made. Sends nothing."""
        try:
            parts = urlsplit(url)
            port = parts.port or (443 if parts.scheme == "https" else 80)
            connect(host_of(url), port, Bounds(deadline, self._permits)).close()
        except (TimeoutError, ValueError):
            raise SourceError(TOO_SLOW) from None

    def close(self) -> None:
        self._adapter.close()

    def _send(self, request: Request) -> requests.Response:
        fields = {**request.fields, **request.secrets}
        prepared = requests.Request("GET", request.url, {**self._headers, **request.headers}, params=fields).prepare()
        bounds = current_bounds.get()
        try:
            return self._adapter.send(prepared, stream=True, timeout=bounds.seconds_left())
        except requests.ConnectionError as error:
            if not _was_hung_up_on(error):
                raise
        # A server may close an idle connection just as it is reused.
        return self._adapter.send(prepared, stream=True, timeout=bounds.seconds_left())


def _was_hung_up_on(error: requests.ConnectionError) -> bool:
    cause = error.args[0]
    return isinstance(cause, ProtocolError) and isinstance(cause.args[-1], ConnectionError)


def _in_plain_words(error: Exception) -> str:
    if isinstance(error, requests.exceptions.SSLError):
        return "could not set up a secure connection; its certificate may be invalid."
    if isinstance(error, requests.exceptions.ContentDecodingError):
        return "sent compressed data that is damaged."
    if isinstance(error, ValueError):
        return "could not be asked: the address, term or key holds characters that cannot be sent."
    return "broke off the connection before its reply was complete."
