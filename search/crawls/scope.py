"""Which addresses belong to a crawl, and what their pages ask of it. No I/O."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import PurePosixPath
from urllib.parse import urljoin, urlsplit

from requests import PreparedRequest
from w3lib.url import url_query_cleaner

from search.sources.addresses import host_of

LONGEST_URL = 2000  # PostgreSQL cannot index much more
_TRACKING = ("fbclid", "gclid", "PHPSESSID", *(f"utm_{name}" for name in ("source", "medium", "campaign", "content")))
_SESSION_IN_PATH = re.compile(r";jsessionid=[^?/]*", re.I)
_PAGE_NAME = re.compile(r"[^/]*\.(?:[sx]?html?|php|aspx?|jsp|cgi|cfm|pdf)$", re.I)
_NO_DOCUMENT = re.compile(
    r"\.(?:png|jpe?g|gif|svg|webp|ico|tiff?|bmp|eps|css|js|json|xml|rss|atom|zip|gz|tgz|bz2|xz|7z|rar|tar|iso|dmg|exe"
    r"|mp[34]|mov|avi|mkv|webm|wav|ogg|woff2?|ttf|docx?|pptx?|xlsx?|csv|ps|dvi|epub|tex|bib|ipynb|py|txt)",
    re.I,
)
_OUR_NAMES = ("robots", "termula")
_WITH_A_VALUE = {"max-snippet", "max-image-preview", "max-video-preview", "unavailable_after"}
_NAME = re.compile(r"\s*([\w-]+)\s*:")


def tidy_url(address: str, base: str = "") -> str | None:
    """One spelling for an http or https address, with no fragment, session or tracking. None for anything else."""
    try:
        request = PreparedRequest()
        request.prepare_url(urljoin(base, address.strip()).partition("#")[0], None)
        url = _SESSION_IN_PATH.sub("", request.url or "")
        parts = urlsplit(url)
        if parts.scheme not in ("http", "https") or not parts.hostname or parts.username or len(url) > LONGEST_URL:
            return None
        if parts.port == {"http": 80, "https": 443}[parts.scheme]:
            url = parts._replace(netloc=parts.netloc.rpartition(":")[0]).geturl()
    except ValueError:
        return None
    return url_query_cleaner(url, _TRACKING, remove=True, unique=False)


def site_of(url: str) -> tuple[str, int | None]:
    """The same for http and https, and with or without www."""
    port = urlsplit(url).port
    return host_of(url).removeprefix("www."), None if port in (80, 443) else port


def is_in_folder(url: str, start: str) -> bool:
    """The folder of /notes/, /notes and /notes/index.html is /notes/."""
    folder = _PAGE_NAME.sub("", urlsplit(start).path).removesuffix("/")
    return f"{urlsplit(url).path}/".startswith(f"{folder}/")


def may_be_document(url: str) -> bool:
    """False if the address's ending shows that it is neither a page nor a PDF."""
    return not _NO_DOCUMENT.fullmatch(PurePosixPath(urlsplit(url).path).suffix)


@dataclass(frozen=True, slots=True)
class Directives:
    may_store: bool = True
    may_follow: bool = True


def read_directives(lines: Iterable[str]) -> Directives:
    """A line is such as "noindex, nofollow". After "otherbot:", the rest of it is for that robot alone."""
    words: set[str] = set()
    for line in lines:
        is_ours = True
        for part in line.lower().split(","):
            if (name := _NAME.match(part)) and name[1] not in _WITH_A_VALUE:
                is_ours, part = name[1] in _OUR_NAMES, part[name.end() :]
            if is_ours:
                words.update(re.findall(r"[\w:-]+", re.sub(r":\s+", ":", part)))
    return Directives(words.isdisjoint({"noindex", "none"}), words.isdisjoint({"nofollow", "none"}))
