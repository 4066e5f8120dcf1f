"""Bring a document into the library: whole, or for now only as far as a query needs."""

import hashlib
import re
import threading
import zlib
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass, replace
from datetime import timedelta
from functools import cache
from pathlib import PurePosixPath
from typing import NamedTuple, Self, TypeVar
from urllib.parse import unquote, urlsplit
from weakref import WeakValueDictionary

from django.conf import settings
from django.utils import timezone

from extraction import READER_VERSION, ExtractionError
from search.ingest.excerpts import skim
from search.library.conversions import save_conversion, stored_reading
from search.library.documents import drop_unused, writing
from search.library.models import Conversion, Document, Original
from search.library.segments import Segment, prepare
from search.library.successors import record_edit
from search.ranking.evidence import Query
from search.runtime.config import Config
from search.runtime.processes import InterruptedReadingError, WorkerPool, worker_pool
from search.runtime.tasks import Steps, wait
from search.sources.base import Link
from search.sources.fetcher import Fetcher

Result = TypeVar("Result")
_being_read: WeakValueDictionary[str, Future[Segment]] = WeakValueDictionary()
_lock = threading.Lock()
WEB_DOCUMENT_LIFETIME = timedelta(days=30)
# The query that a document is wanted for. It is asked for late, since the sources go on sending synonyms.
Purpose = Callable[[], Query | None]


@dataclass(frozen=True, slots=True)
class File:
    sha256: str
    data: bytes
    name: str
    content_type: str

    @classmethod
    def stored(cls, sha256: str) -> Self | None:
        original = Original.objects.filter(pk=sha256).first()
        if original is None:
            return None
        return cls(sha256, zlib.decompress(original.compressed), original.name, original.content_type)


def convert(file: File, query: Query | None, then: Callable[[], Result]) -> Steps[Result]:
    """`then` runs in the transaction that stores the conversion. Raises ExtractionError."""
    while True:  # again only if another search stored other pages meanwhile, or the original was dropped
        pages = _pages_done(file.sha256, filed=query is None)
        segment = None if pages is None else (yield from wait(_reading(file, query, pages)))
        compressed = zlib.compress(file.data, 1) if segment else b""
        with writing():
            pages = _pages_done(file.sha256, filed=query is None)
            if pages is None or (segment and segment.pages == pages):
                return then()
            if segment and (segment.pages is None or set(segment.pages).issuperset(pages)):
                facts = {"compressed": compressed, "name": file.name, "content_type": file.content_type}
                Original.objects.only("pk").get_or_create(pk=file.sha256, defaults=facts)
                save_conversion(file.sha256, segment)
                return then()


def extend(sha256: str, query: Query | None) -> Steps[None]:
    """Convert the pages of a stored PDF that a query needs, or with no query all of them."""
    if file := File.stored(sha256):
        yield from convert(file, query, then=lambda: None)


def reread(sha256: str, pool: WorkerPool) -> Steps[None]:
    """Convert a stored original whole, with today's reader. Raises InterruptedReadingError, and changes nothing.

    If the reader fails on it, the earlier conversion stays, and still says which pages it has.
    """
    if not (file := File.stored(sha256)):
        return
    try:
        segment = yield from wait(pool.submit(prepare, file.data, file.name, file.content_type, cost=len(file.data)))
    except InterruptedReadingError:
        raise
    except ExtractionError as error:
        _keep_earlier_conversion(sha256, error)
        return
    with writing():
        if Original.objects.filter(pk=sha256).exists() and _pages_done(sha256, filed=True) is not None:
            save_conversion(sha256, segment)


def _keep_earlier_conversion(sha256: str, error: ExtractionError) -> None:
    cause = re.sub(r" \(.*\)", "", str(error), flags=re.DOTALL)  # an exception's own words may hold a path
    with writing():
        for kept in Conversion.objects.filter(original=sha256).only("pages", "warnings", "reader_version"):
            if kept.pages is not None:
                kept.warnings.append(f"Only {len(kept.pages)} of its pages were read. {cause}")
            elif kept.reader_version != READER_VERSION:
                kept.warnings.append(f"This is an earlier reading, since a new one failed. {cause}")
            kept.reader_version, kept.warnings = READER_VERSION, list(dict.fromkeys(kept.warnings))
            kept.save(update_fields=["reader_version", "warnings"])


def _pages_done(sha256: str, *, filed: bool) -> list[int] | None:
    """None if nothing is left to do."""
    current = Conversion.objects.filter(original=sha256, reader_version=READER_VERSION)
    for pages, is_filed in current.values_list("pages", "is_filed"):
        return [] if pages is None and filed and not is_filed else pages
    return []


def _reading(file: File, query: Query | None, pages: list[int]) -> Future[Segment]:
    arguments, cost = (file.data, file.name, file.content_type), len(file.data)
    if query:
        return worker_pool().submit(skim, *arguments, query, pages, cost=cost)
    with _lock:  # two imports that meet the same book wait for one reading of it
        future = _being_read.get(file.sha256)
        if future is None or future.done():
            future = _being_read[file.sha256] = worker_pool().submit(prepare, *arguments, cost=cost)
        return future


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


def download(entry: Entry, hit: Link, until: float, purpose: Purpose) -> Steps[Document]:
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


def _file_under_address(entry: Entry, sha256: str, base_url: str, name: str) -> Document:
    document = Document.objects.filter(url=entry.url).first() or entry.former(sha256) or Document(url=entry.url)
    replaced = document.original_id
    if document.origin == Document.Origin.OWN and entry.origin == Document.Origin.WEB:  # added during the download
        drop_unused([sha256])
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
        drop_unused([replaced])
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
