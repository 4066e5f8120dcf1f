"""The documents that a search reads from the web."""

from collections.abc import Callable
from datetime import timedelta
from typing import NamedTuple

from django.utils import timezone

from extraction import READER_VERSION
from search.ingest.documents import OWN, Entry, add_document, document_at
from search.ingest.fetcher import fetch
from search.ingest.originals import keep, read, stored_file
from search.library.documents import writing
from search.library.models import Document
from search.ranking.evidence import Query
from search.runtime.processes import worker_pool
from search.runtime.tasks import Steps
from search.sources.base import Link

_FRESH_FOR = timedelta(days=30)


class Fresh(NamedTuple):
    document: int
    sha256: str
    is_whole: bool


def fresh_documents(urls: list[str]) -> dict[str, Fresh]:
    """Those documents that need neither a download nor today's reader, by address."""
    documents = Document.objects.filter(
        url__in=urls, read_at__gt=timezone.now() - _FRESH_FOR, original__conversion__reader_version=READER_VERSION
    )
    rows = documents.values_list("url", "pk", "original", "original__conversion__pages")
    return {url: Fresh(pk, sha256, is_whole=pages is None) for url, pk, sha256, pages in rows}


def start_readers(downloads: int) -> None:
    """A reader process takes about as long to start as a download takes to arrive."""
    for _ in range(min(downloads, worker_pool().size)):
        worker_pool().submit("search.ingest.readers:import_readers")


def download(entry: Entry, link: Link, until: float, query: Callable[[], Query | None]) -> Steps[int]:
    """The document's id. The `query` is asked for late, since the sources go on sending synonyms.

    Raises FetchError, ExtractionError, or TimeoutError if the download is not done by `until`.
    """
    if (stored := document_at(entry.url)) and stored.origin == OWN:
        return stored.pk
    content = yield from fetch(link, until)
    outcome = yield from add_document(entry, content, query())
    assert outcome.document
    return outcome.document


def extend(sha256: str, query: Query | None) -> Steps[None]:
    """Convert the pages of a stored PDF that a query needs, or with no query all of them."""
    while file := stored_file(sha256):
        draft = yield from read(file, "", query)
        with writing():
            if keep(file, draft, query):
                return
