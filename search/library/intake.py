"""Bring a document into the library. A web result and a user's own file take the same way."""

import hashlib
import threading
import zlib
from concurrent.futures import Future
from dataclasses import dataclass, replace
from datetime import timedelta
from functools import cache
from pathlib import PurePosixPath
from urllib.parse import unquote, urlsplit
from weakref import WeakValueDictionary

from django.conf import settings
from django.utils import timezone

from extraction import READER_VERSION, ExtractionError
from search.config import Config
from search.library import conversions
from search.library.models import Conversion, Document, Original
from search.library.preparing import Prepared, prepare
from search.library.steps import Steps, wait
from search.library.workers import worker_pool
from search.library.writing import writing
from search.sources.base import Hit
from search.sources.fetcher import Fetcher

WEB_DOCUMENT_LIFETIME = timedelta(days=30)

_being_read: WeakValueDictionary[str, Future[Prepared]] = WeakValueDictionary()
_lock = threading.Lock()


@dataclass(frozen=True, slots=True)
class Entry:
    """What is known of a document before it is read. Its own title, if it has one, wins over `title`."""

    url: str
    origin: Document.Origin
    title: str = ""
    credit: str = ""
    may_show_pages: bool = True


def fetcher() -> Fetcher:
    """One for the process, so that its limits for a host hold across searches."""
    with _lock:
        return _fetcher(settings.TERMULA)


@cache
def _fetcher(config: Config) -> Fetcher:
    return Fetcher(config)


def fresh_documents(urls: list[str]) -> dict[str, int]:
    """The ids of those documents that need neither a download nor a new conversion, by address."""
    documents = Document.objects.filter(
        url__in=urls,
        read_at__gt=timezone.now() - WEB_DOCUMENT_LIFETIME,
        original__conversion__reader_version=READER_VERSION,
    )
    return dict(documents.values_list("url", "pk"))


def download(entry: Entry, hit: Hit, until: float) -> Steps[Document]:
    """Raises FetchError, ExtractionError, or TimeoutError if the download is not done by `until`."""
    fetched = yield from wait(fetcher().submit(hit), until)
    entry = replace(
        entry, credit=entry.credit or fetched.credit, may_show_pages=entry.may_show_pages and fetched.may_show_pages
    )
    return (yield from admit(entry, fetched.body, fetched.content_type, base_url=fetched.url))


def admit(entry: Entry, data: bytes, content_type: str = "", base_url: str = "") -> Steps[Document]:
    """Store a document, or replace the one at its address. Raises ExtractionError, and then changes no document."""
    base_url = base_url or entry.url
    sha256 = hashlib.sha256(data).hexdigest()
    name = PurePosixPath(unquote(urlsplit(base_url).path)).name.replace("\0", "")
    prepared = None if conversions.is_converted(sha256) else (yield from _read(sha256, data, name, content_type))
    compressed = zlib.compress(data, 1) if prepared else b""
    with writing():
        if prepared and not conversions.is_converted(sha256):
            facts = {"compressed": compressed, "name": name, "content_type": content_type}
            Original.objects.update_or_create(pk=sha256, defaults=facts)
            conversions.save_conversion(sha256, prepared)
        return _file_under_address(entry, sha256, base_url, name)


def reread(sha256: str) -> Steps[None]:
    """Convert a stored original with today's reader. If that fails, the earlier conversion stays."""
    original = Original.objects.defer("compressed").get(pk=sha256)
    data = conversions.original_bytes(sha256)
    try:
        prepared = yield from _read(sha256, data, original.name, original.content_type)
    except ExtractionError:
        Conversion.objects.filter(original=sha256).update(reader_version=READER_VERSION)
        return
    with writing():
        if Original.objects.filter(pk=sha256).exists():
            conversions.save_conversion(sha256, prepared)


def remove(documents: list[int]) -> None:
    """Remove documents, and all that is stored for them alone."""
    with writing():
        chosen = Document.objects.filter(pk__in=documents)
        originals = list(chosen.values_list("original", flat=True))
        chosen.delete()
        _drop_unused(originals)


def _read(sha256: str, data: bytes, name: str, content_type: str) -> Steps[Prepared]:
    with _lock:  # two searches that meet the same book wait for one reading of it
        future = _being_read.get(sha256)
        if future is None or future.done():
            future = _being_read[sha256] = worker_pool().submit(prepare, data, name, content_type, cost=len(data))
    return (yield from wait(future))


def _file_under_address(entry: Entry, sha256: str, base_url: str, name: str) -> Document:
    document = Document.objects.filter(url=entry.url).first() or Document(url=entry.url, origin=entry.origin)
    replaced = document.original_id
    if entry.origin == Document.Origin.OWN:  # a search that meets a user's document does not make it the web's
        document.origin = entry.origin
    own_title = Conversion.objects.values_list("title", flat=True).get(original=sha256)
    document.title = own_title or entry.title or name or entry.url
    document.original_id, document.base_url, document.read_at = sha256, base_url, timezone.now()
    document.credit, document.may_show_pages = entry.credit, entry.may_show_pages
    document.save()
    if replaced and replaced != sha256:
        document.pictures.all().delete()
        _drop_unused([replaced])
    return document


def _drop_unused(originals: list[str]) -> None:
    Original.objects.filter(pk__in=originals, documents=None).only("pk").delete()
