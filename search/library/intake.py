"""Bring a document into the library. A web result and a user's own file take the same way."""

import hashlib
import threading
from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import timedelta
from functools import cache
from pathlib import PurePosixPath
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

from django.conf import settings
from django.db.models import QuerySet
from django.utils import timezone

from extraction import READER_VERSION, ExtractionError
from search.config import Config
from search.library.conversions import stored_reading
from search.library.converting import File, convert
from search.library.models import Conversion, Document, Original
from search.library.steps import Steps, wait
from search.library.successors import record_edit
from search.library.writing import writing
from search.ranking.evidence import Query
from search.sources.base import Hit
from search.sources.fetcher import Fetcher

WEB_DOCUMENT_LIFETIME = timedelta(days=30)

# The query that a document is wanted for. It is asked for late, since the sources go on sending synonyms.
Purpose = Callable[[], Query | None]

_lock = threading.Lock()


class Fresh(NamedTuple):
    document: int
    sha256: str
    is_whole: bool


@dataclass(frozen=True, slots=True)
class Entry:
    """What is known of a document before it is read. Its own title, if it has one, wins over `title`.

    `publish` is a person's wish that visitors see it. For a new address, `former` is given the content's hash, and
    names the document that has moved there.
    """

    url: str
    origin: Document.Origin
    title: str = ""
    credit: str = ""
    may_show_pages: bool = True
    is_from_open_web: bool = False
    publish: bool = False
    former: Callable[[str], Document | None] = lambda _: None


def fetcher() -> Fetcher:
    """One for the process, so that its limits for a host hold across searches."""
    with _lock:
        return _fetcher(settings.TERMULA)


@cache
def _fetcher(config: Config) -> Fetcher:
    return Fetcher(config)


def fresh_documents(urls: list[str]) -> dict[str, Fresh]:
    """Those documents that need neither a download nor today's reader, by address."""
    documents = Document.objects.filter(
        url__in=urls,
        read_at__gt=timezone.now() - WEB_DOCUMENT_LIFETIME,
        original__conversion__reader_version=READER_VERSION,
    )
    rows = documents.values_list("url", "pk", "original", "original__conversion__pages")
    return {url: Fresh(pk, sha256, is_whole=pages is None) for url, pk, sha256, pages in rows}


def download(entry: Entry, hit: Hit, until: float, purpose: Purpose) -> Steps[Document]:
    """Raises FetchError, ExtractionError, or TimeoutError if the download is not done by `until`."""
    if own := Document.objects.filter(url=entry.url, origin=Document.Origin.OWN).first():
        return own
    fetched = yield from wait(fetcher().submit(hit), until)
    entry = replace(
        entry,
        credit=entry.credit or fetched.credit,
        may_show_pages=entry.may_show_pages and fetched.may_show_pages,
        is_from_open_web=fetched.is_from_open_web,
    )
    return (yield from admit(entry, fetched.body, fetched.content_type, fetched.url, purpose()))


def admit(
    entry: Entry, data: bytes, content_type: str = "", base_url: str = "", query: Query | None = None
) -> Steps[Document]:
    """Store a document, or replace the one at its address. Raises ExtractionError, and then changes no document.

    For a `query`, only what its answer needs is read now.
    """
    base_url = base_url or entry.url
    name = PurePosixPath(unquote(urlsplit(base_url).path)).name.replace("\0", "")
    file = File(hashlib.sha256(data).hexdigest(), data, name, content_type)
    return (yield from convert(file, query, then=lambda: _file_under_address(entry, file.sha256, base_url, name)))


def confirm(entry: Entry, sha256: str) -> Document | None:
    """The user's document at this address, if these very bytes are stored there and wholly read by today's reader."""
    whole = Conversion.objects.filter(original=sha256, reader_version=READER_VERSION, pages__isnull=True)
    with writing():
        document = Document.objects.filter(url=entry.url, origin=Document.Origin.OWN, original=sha256).first()
        if document is None or not whole.exists():
            return None
        before = vars(document).copy()
        _set_visibility(document, entry)
        if vars(document) != before:
            document.save()
        return document


def switch(documents: QuerySet[Document], *, public: bool) -> int:
    """A person's choice, which later downloads respect. Returns how many documents there were."""
    with writing():
        return Document.objects.filter(pk__in=documents.values("pk")).update(is_public=public, is_switched=True)


def remove(documents: list[int]) -> None:
    """Remove documents, and all that is stored for them alone."""
    with writing():
        chosen = Document.objects.filter(pk__in=documents)
        originals = list(chosen.values_list("original", flat=True))
        chosen.delete()
        _drop_unused(originals)


def _file_under_address(entry: Entry, sha256: str, base_url: str, name: str) -> Document:
    document = Document.objects.filter(url=entry.url).first() or entry.former(sha256) or Document(url=entry.url)
    replaced = document.original_id
    if document.origin == Document.Origin.OWN and entry.origin == Document.Origin.WEB:  # added during the download
        _drop_unused([sha256])
        return document
    conversion = Conversion.objects.only("title", "format", "text_length", "warnings").get(original=sha256)
    if entry.origin == Document.Origin.OWN and conversion.format == "pdf" and not conversion.text_length:
        raise ExtractionError(" ".join(["No text could be read in this PDF.", *conversion.warnings]))
    if document.url != entry.url and replaced != sha256:  # likeness is no ground for publishing another file
        document.is_public = document.is_switched = False
    document.url, document.origin = entry.url, entry.origin
    _set_visibility(document, entry)
    document.title = conversion.title or entry.title or name or entry.url
    document.original_id, document.base_url, document.read_at = sha256, base_url, timezone.now()
    document.credit, document.may_show_pages = entry.credit, entry.may_show_pages
    document.save()
    if replaced and replaced != sha256:
        if (
            entry.origin != Document.Origin.WEB
            and (old := stored_reading(replaced))
            and (new := stored_reading(sha256))
        ):
            record_edit(document, old, new)
        document.pictures.all().delete()
        _drop_unused([replaced])
    return document


def _set_visibility(document: Document, entry: Entry) -> None:
    has_left_the_open_web = document.is_from_open_web and not entry.is_from_open_web
    if entry.publish:
        document.is_public = document.is_switched = True
    elif has_left_the_open_web and document.is_public:  # whoever published it had another page in mind
        document.is_public = document.is_switched = False
    elif entry.is_from_open_web and not document.is_switched:
        document.is_public = True
    document.is_from_open_web, document.is_gone = entry.is_from_open_web, False


def _drop_unused(originals: list[str]) -> None:
    Original.objects.filter(pk__in=originals, documents=None).only("pk").delete()
