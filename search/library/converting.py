"""Get an original converted: whole, or for now only as far as a query needs."""

import re
import threading
import zlib
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass
from typing import Self, TypeVar
from weakref import WeakValueDictionary

from extraction import READER_VERSION, ExtractionError
from search.library.conversions import save_conversion
from search.library.models import Conversion, Original
from search.library.preparing import Prepared, prepare
from search.library.skimming import skim
from search.library.steps import Steps, wait
from search.library.workers import InterruptedReadingError, WorkerPool, worker_pool
from search.library.writing import writing
from search.ranking.evidence import Query

Result = TypeVar("Result")

_being_read: WeakValueDictionary[str, Future[Prepared]] = WeakValueDictionary()
_lock = threading.Lock()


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
        prepared = None if pages is None else (yield from wait(_reading(file, query, pages)))
        compressed = zlib.compress(file.data, 1) if prepared else b""
        with writing():
            pages = _pages_done(file.sha256, filed=query is None)
            if pages is None or (prepared and prepared.pages == pages):
                return then()
            if prepared and (prepared.pages is None or set(prepared.pages).issuperset(pages)):
                facts = {"compressed": compressed, "name": file.name, "content_type": file.content_type}
                Original.objects.only("pk").get_or_create(pk=file.sha256, defaults=facts)
                save_conversion(file.sha256, prepared)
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
        prepared = yield from wait(pool.submit(prepare, file.data, file.name, file.content_type, cost=len(file.data)))
    except InterruptedReadingError:
        raise
    except ExtractionError as error:
        _keep_earlier_conversion(sha256, error)
        return
    with writing():
        if Original.objects.filter(pk=sha256).exists() and _pages_done(sha256, filed=True) is not None:
            save_conversion(sha256, prepared)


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


def _reading(file: File, query: Query | None, pages: list[int]) -> Future[Prepared]:
    arguments, cost = (file.data, file.name, file.content_type), len(file.data)
    if query:
        return worker_pool().submit(skim, *arguments, query, pages, cost=cost)
    with _lock:  # two imports that meet the same book wait for one reading of it
        future = _being_read.get(file.sha256)
        if future is None or future.done():
            future = _being_read[file.sha256] = worker_pool().submit(prepare, *arguments, cost=cost)
        return future
