"""A document's bytes are stored once, and converted once for each version of the readers."""

import hashlib
import threading
import zlib
from concurrent.futures import Future
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import Self
from urllib.parse import unquote, urlsplit
from weakref import WeakValueDictionary

from extraction import READER_VERSION
from search.library.conversions import save_conversion
from search.library.models import Conversion, Original
from search.library.segments import Segment, prepare
from search.ranking.evidence import Query
from search.runtime.processes import worker_pool
from search.runtime.tasks import Steps, wait
from search.sources.base import Fetched

_being_read: WeakValueDictionary[str, Future[Segment]] = WeakValueDictionary()
_lock = threading.Lock()


@dataclass(frozen=True, slots=True)
class File:
    sha256: str
    data: bytes
    name: str
    content_type: str

    @classmethod
    def of(cls, content: Fetched) -> Self:
        name = PurePosixPath(unquote(urlsplit(content.url).path)).name.replace("\0", "")
        return cls(hashlib.sha256(content.body).hexdigest(), content.body, name, content.content_type)

    @classmethod
    def stored(cls, sha256: str) -> Self | None:
        row = Original.objects.filter(pk=sha256).first()
        return row and cls(sha256, zlib.decompress(row.compressed), row.name, row.content_type)


def read(file: File, query: Query | None) -> Steps[Segment | None]:
    """In a worker process. None if there is no need. Raises ExtractionError."""
    if (pages := _pages_read(file, query)) is None:
        return None
    pool, arguments, cost = worker_pool(), (file.data, file.name, file.content_type), len(file.data)
    if query:
        return (yield from wait(pool.submit("search.ingest.readers:skim", *arguments, query, pages, cost=cost)))
    with _lock:  # two imports that meet the same book wait for one reading of it
        future = _being_read.get(file.sha256)
        if future is None or future.done():
            future = _being_read[file.sha256] = pool.submit(prepare, *arguments, cost=cost)
    return (yield from wait(future))


def keep(file: File, segment: Segment | None, query: Query | None) -> bool:
    """Store what was read, in the caller's transaction. False if it no longer suffices, and must be read again."""
    pages = _pages_read(file, query)
    if pages is None or (segment and segment.pages == pages):
        return True
    if not segment or (segment.pages is not None and not set(segment.pages).issuperset(pages)):
        return False
    original = Original(file.sha256, zlib.compress(file.data, 1), file.name, file.content_type)
    Original.objects.bulk_create([original], ignore_conflicts=True)
    save_conversion(file.sha256, segment)
    return True


def _pages_read(file: File, query: Query | None) -> list[int] | None:
    """None if nothing is left to do. A query does not wait for the formulas to be filed in their index."""
    current = Conversion.objects.filter(original=file.sha256, reader_version=READER_VERSION)
    for pages, is_filed in current.values_list("pages", "is_filed"):
        return [] if pages is None and not (query or is_filed) else pages
    return []
