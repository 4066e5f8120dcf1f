"""A document's bytes are stored once, and converted once for each version of the readers."""

import threading
from concurrent.futures import Future
from typing import NamedTuple
from weakref import WeakValueDictionary

from extraction import READER_VERSION
from search.ingest.files import File, convert
from search.library.conversions import replace_conversion, save_conversion
from search.library.databases.packing import pack, unpack
from search.library.models import Conversion, Original
from search.library.segments import Segment
from search.ranking.evidence import Query
from search.runtime.processes import worker_pool
from search.runtime.tasks import Steps, wait

_being_read: WeakValueDictionary[str, Future[Segment]] = WeakValueDictionary()
_lock = threading.Lock()
# In SQL, as it is asked twice for each document.
_CONVERSION = """SELECT id, original_id, reader_version, format, title, page_count, warnings, pages, is_filed,
    text_length, formula_count FROM library_conversion WHERE original_id = %s"""


class Draft(NamedTuple):
    """What has been read, and is yet to be stored."""

    segment: Segment
    packed_original: bytes


def stored_file(sha256: str) -> File | None:
    row = Original.objects.filter(pk=sha256).first()
    return File(sha256, unpack(row.compressed), row.name, row.content_type) if row else None


def read(file: File, url: str, query: Query | None) -> Steps[Draft | None]:
    """In a worker process. None if there is no need. Raises ExtractionError."""
    if (pages := _pages_read(_conversion_of(file), query)) is None:
        return None
    pool, cost = worker_pool(), len(file.data)
    if query:
        future = pool.submit(
            "search.ingest.readers:skim", file.data, file.name, file.content_type, query, pages, cost=cost
        )
    else:
        with _lock:  # two imports that meet the same book wait for one reading of it
            begun = _being_read.get(file.sha256)
            future = begun if begun and not begun.done() else pool.submit(convert, file, url, cost=cost)
            _being_read[file.sha256] = future
    return Draft((yield from wait(future)), pack(file.data))


def keep(file: File, draft: Draft | None, query: Query | None) -> Conversion | None:
    """Store a draft, in the caller's transaction. None if it no longer suffices, and the file must be read again."""
    stored = _conversion_of(file)
    pages = _pages_read(stored, query)
    if pages is None or (draft and draft.segment.pages == pages):
        return stored
    if not draft or (draft.segment.pages is not None and not set(draft.segment.pages).issuperset(pages)):
        return None
    if stored:
        return replace_conversion(file.sha256, draft.segment)
    Original(file.sha256, draft.packed_original, file.name, file.content_type).save(force_insert=True)
    return save_conversion(file.sha256, draft.segment)


def _conversion_of(file: File) -> Conversion | None:
    return next(iter(Conversion.objects.raw(_CONVERSION, [file.sha256])), None)


def _pages_read(conversion: Conversion | None, query: Query | None) -> list[int] | None:
    """None if nothing is left to do. A query does not wait for the formulas to be filed in their index."""
    if conversion is None or conversion.reader_version != READER_VERSION:
        return []
    return [] if conversion.pages is None and not (query or conversion.is_filed) else conversion.pages
