"""Read a Kiwix archive, in worker processes: what it is, its redirects, and the articles that state formulas."""

import re
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any
from urllib.parse import parse_qs, quote, unquote, urlsplit

import numpy as np
from libzim.reader import Archive
from numpy.typing import NDArray
from selectolax.lexbor import LexborHTMLParser

from extraction import ExtractionError, extract
from extraction.builder import clean_text
from extraction.limits import FILE_BYTES
from search.ingest.files import File, segment_of
from search.library.segments import Segment
from search.sources import proofwiki_pages

# A batch is stored in one transaction, and other writers wait for it.
_MOST_ARTICLES, _MOST_SECONDS = 16, 2
_MOST_NAMES, _LONGEST_TEXT = 200, 200
_HTML = "text/html; charset=utf-8"
# What readers of formulas look for: MathML, MediaWiki's classes, MathJax, KaTeX, and TeX between its delimiters.
_SIGNS_OF_MATH = (b"<math", b":math", b"mwe-math", b"texhtml", b'="tex"', b"math/tex", b"katex", b"mjx-")
_TEX = (re.compile(rb"\\(?:[(\[]|begin\{)"), re.compile(rb"\$(?:\$|[^$\\^_=<]{0,200}+[\\^_=][^$<]{0,2000}+\$)"))
_METADATA = ("Name", "Flavour", "Date", "Creator", "License", "Scraper")
_FOOTER = b"<!--htdig_noindex-->"
_STACK_EXCHANGE = re.compile(r"(?:[a-z\d-]+\.)*(?:stack(?:exchange|overflow)\.com|mathoverflow\.net)(?![a-z])")
_QUESTION = re.compile(r"questions?/(\d+)(?:/|\.html$|$)")
_DATED = re.compile(r"[_-]\d{4}-\d\d[a-z]?$")


class ArchiveError(ExtractionError):
    """The archive as a whole cannot be imported. The message is a whole sentence."""


@dataclass(frozen=True, slots=True)
class Edition:
    """One file of a work. Later editions have the same `name`, and another `uuid`."""

    name: str
    uuid: str
    date: str
    entries: int


@dataclass(frozen=True, slots=True)
class Page:
    url: str
    title: str
    credit: str
    names: list[str]
    file: File
    segment: Segment


@dataclass(frozen=True, slots=True)
class Failure:
    """With no `url`, the entry itself could not be had from the archive."""

    entry: str
    error: str
    url: str = ""


def edition_of(path: str) -> Edition:
    zim, facts = _open(path)
    name = "_".join(filter(None, [facts["Name"], facts["Flavour"].strip("_")]))
    return Edition(name, str(zim.uuid), facts["Date"], zim.entry_count)


def redirects(path: str, uuid: str, start: int, stop: int) -> NDArray[np.uint32]:
    """A row for each: the entry that it leads to, and its own. A damaged one is left out."""
    zim, rows = _edition(path, uuid)[0], []
    for number in range(start, stop):
        try:
            if (entry := zim._get_entry_by_id(number)).is_redirect:
                rows.append((entry.get_item()._index, number))
        except (RuntimeError, IndexError):
            continue
    return np.array(rows, np.uint32).reshape(-1, 2)


def pages(
    path: str, uuid: str, start: int, stop: int, redirects_to: Mapping[int, Sequence[int]]
) -> tuple[list[Page | Failure], int]:
    """A batch from the entries between `start` and `stop`, and the entry at which the next begins."""
    (zim, facts), until = _edition(path, uuid), time.monotonic() + _MOST_SECONDS
    batch: list[Page | Failure] = []
    for number in range(start, stop):
        try:
            entry = zim._get_entry_by_id(number)
            if entry.is_redirect or not (item := entry.get_item()).mimetype.startswith("text/html"):
                continue
            if page := _page(zim, facts, item, redirects_to.get(entry._index, ())):
                batch.append(page)
        except (RuntimeError, IndexError) as error:
            batch.append(Failure(f"entry {number}", f"The archive is damaged there ({error})."))
        if len(batch) == _MOST_ARTICLES or time.monotonic() > until:
            return batch, number + 1
    return batch, stop


def _page(zim: Any, facts: dict[str, str], item: Any, redirects_to_it: Sequence[int]) -> Page | Failure | None:
    path = item.path if zim.has_new_namespace_scheme else item.path[2:]
    site = _STACK_EXCHANGE.match(facts["Name"])
    question = _QUESTION.match(path)
    if site and not question:  # lists of questions, tags and users only repeat the threads
        return None
    if item.size > FILE_BYTES.most:
        return Failure(path, "The page is larger than any file may be.")
    if not _may_state_formulas(data := bytes(item.content)):
        return None
    url, licence = _provenance(data)
    if site and question:
        url = f"https://{site[0]}/questions/{question[1]}"
    elif not url and "warc2zim" in facts["Scraper"]:
        url = f"https://{path}"
    url = url or f"zim:{quote(facts['Name'], safe='')}/{quote(path)}"
    if facts["Name"].startswith("proofwiki"):
        data = proofwiki_pages.standing_alone(data)
    try:
        document = extract(data, content_type=_HTML)
        if not any(formula.tex for formula in document.formulas):
            return None
        segment = segment_of(document, file := File.at(url, data, _HTML), url)
    except ExtractionError as error:
        return Failure(path, str(error), url)
    credit = ", ".join(filter(None, [facts["Creator"], facts["License"] or licence]))
    names = [] if site else _names(zim, redirects_to_it[:_MOST_NAMES], item.title)
    return Page(url, _tidy(item.title), credit, names, file, segment)


def _may_state_formulas(data: bytes) -> bool:
    return any(sign in data for sign in _SIGNS_OF_MATH) or any(pattern.search(data) for pattern in _TEX)


def _provenance(data: bytes) -> tuple[str, str]:
    """The address that a page gives as its own, and its licence. A wiki's pages end in a footer that links to both."""
    head = LexborHTMLParser(data[: max(data.find(b"<body"), 0)])
    canonical = head.css_first('link[rel="canonical"][href^="http"]')
    links = LexborHTMLParser(data.rpartition(_FOOTER)[2]).css('a.external[href^="http"]') if _FOOTER in data else []
    addresses = [link.attributes["href"] or "" for link in (*links[:1], *filter(None, [canonical]))]
    try:
        url = _without_revision(addresses[-1]) if canonical or "oldid=" in "".join(addresses) else ""
    except ValueError:
        url = ""
    return url, _tidy(links[1].text()) if links[1:] else ""


def _without_revision(url: str) -> str:
    """A wiki's article is spelled as the live source spells it, so that both are one document."""
    parts = urlsplit(url)
    query, (root, wiki, title) = parse_qs(parts.query), parts.path.partition("/wiki/")
    if not wiki and "oldid" not in query:
        return url
    title = quote(query.get("title", [unquote(title)])[0].replace(" ", "_"), safe=";@$!*(),/~:")
    return f"{parts.scheme}://{parts.netloc}{root}{wiki or '?title='}{title}"


def _names(zim: Any, entries: Sequence[int], title: str) -> list[str]:
    """A redirect with no title of its own has its path for one, which is no name if it looks like a file's."""
    found = (zim._get_entry_by_id(number) for number in entries)
    titles = (each.title for each in found if each.title != each.path or not re.search(r"/|\.html?$", each.path))
    names = dict.fromkeys(_tidy(each.replace("_", " ")) for each in titles)
    return [name for name in names if name and name != title]


def _tidy(text: str) -> str:
    return clean_text(text).strip()[:_LONGEST_TEXT]


@lru_cache(maxsize=1)
def _edition(path: str, uuid: str) -> tuple[Any, dict[str, str]]:
    zim, facts = _open(path)
    if str(zim.uuid) != uuid:
        raise ArchiveError("Another archive has taken the file's place. Add it again.")
    return zim, facts


def _open(path: str) -> tuple[Any, dict[str, str]]:
    """The archive, and its metadata."""
    try:
        zim = Archive(Path(path))
        given = {name: zim.get_metadata(name) for name in zim.metadata_keys if name in _METADATA}
    except RuntimeError as error:
        raise ArchiveError(f"It is not a whole Kiwix archive. Was its download cut short? ({error})") from None
    facts = {name: _tidy(given.get(name, b"").decode(errors="replace")) for name in _METADATA}
    return zim, facts | {"Name": facts["Name"].removeprefix("kiwix.") or _DATED.sub("", Path(path).stem)}
