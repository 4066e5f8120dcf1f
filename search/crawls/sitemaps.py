"""The addresses in a sitemap or a feed. Needs no Django: these are untrusted, so the worker processes run this."""

import gzip
import io
import re
import zlib
from dataclasses import dataclass
from xml.parsers import expat

from extraction import ExtractionError
from extraction.text.source import decoded
from search.crawls.scope import tidy_url

MOST_SITEMAP_BYTES = 50 * 1024**2  # as the sitemap protocol says
_DEEPEST = 200
# Many sites leave the & of an address unescaped. Escaping it also leaves no entity to expand.
_CDATA_OR_BARE_AMPERSAND = re.compile(
    r"(<!\[CDATA\[.*?(?:\]\]>|\Z))|&(?!(?:amp|lt|gt|quot|apos|#x?[\da-fA-F]+);)", re.S
)
# An element with its parent, which tells a page's <loc> from an image's.
_ADDRESS_IN_TEXT = {("url", "loc"), ("sitemap", "loc"), ("item", "link")}


@dataclass(frozen=True, slots=True)
class Sitemap:
    """With a `problem`, the addresses are those that came before it."""

    urls: tuple[str, ...]
    is_index: bool = False
    problem: str = ""


def read_sitemap(data: bytes, url: str) -> Sitemap:
    """A sitemap, an index of sitemaps, RSS, Atom or a line an address, packed or not. Raises ExtractionError."""
    text = decoded(_unpacked(data)).lstrip()
    if text.startswith("<"):
        return _XmlReader(url).read(text)
    lines = (line.strip() for line in text.splitlines())
    return Sitemap(tuple(filter(None, map(tidy_url, lines))))


def _unpacked(data: bytes) -> bytes:
    if data.startswith(b"\x1f\x8b"):
        try:
            with gzip.open(io.BytesIO(data)) as packed:
                data = packed.read(MOST_SITEMAP_BYTES + 1)
        except (OSError, EOFError, zlib.error):
            raise ExtractionError("The sitemap cannot be unpacked.") from None
    if len(data) > MOST_SITEMAP_BYTES:
        raise ExtractionError(f"The sitemap is larger than {MOST_SITEMAP_BYTES // 1024**2} MB, which is the limit.")
    return data


class _XmlReader:
    """Goes by local names, since sites choose any prefix, and often a wrong namespace or none."""

    def __init__(self, url: str) -> None:
        self._open = [("", url)]  # each element's name and base address
        self._text: list[str] = []
        self._urls: list[str] = []
        self._is_index = False

    def read(self, text: str) -> Sitemap:
        parser, problem = expat.ParserCreate(), ""
        parser.buffer_text = True
        parser.StartElementHandler, parser.EndElementHandler = self._start, self._end
        parser.CharacterDataHandler = self._text.append
        parser.EntityDeclHandler = parser.AttlistDeclHandler = _refuse_declaration
        try:
            parser.Parse(_CDATA_OR_BARE_AMPERSAND.sub(lambda found: found[1] or "&amp;", text), True)
        except expat.ExpatError as error:
            problem = f"The sitemap was read only as far as a fault in its XML ({error})."
        return Sitemap(tuple(self._urls), self._is_index, problem)

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        if len(self._open) > _DEEPEST:
            raise ExtractionError(f"The sitemap is nested more than {_DEEPEST} deep.")
        name, (parent, base) = tag.rpartition(":")[2].lower(), self._open[-1]
        if "xml:base" in attributes:
            base = tidy_url(attributes["xml:base"], base) or base
        self._open.append((name, base))
        self._text.clear()
        self._is_index |= name == "sitemapindex"
        if (parent, name) == ("entry", "link") and attributes.get("rel", "alternate") in ("alternate", "enclosure"):
            self._add(attributes.get("href", ""), base)
        elif (parent, name) == ("item", "enclosure"):
            self._add(attributes.get("url", ""), base)

    def _end(self, tag: str) -> None:
        name, base = self._open.pop()
        if (self._open[-1][0], name) in _ADDRESS_IN_TEXT:
            self._add("".join(self._text), base)
        self._text.clear()

    def _add(self, address: str, base: str) -> None:
        if address.strip() and (url := tidy_url(address, base)):
            self._urls.append(url)


def _refuse_declaration(*_: object) -> None:
    raise ExtractionError("The sitemap declares entities or attributes of its own, which are not read.")
