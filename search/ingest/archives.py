"""Import a Kiwix archive. What is left to read is in the database, so any process can take it up or join in."""

import math
import os
import threading
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

import numpy as np
from django.db.models import F, QuerySet, Sum
from numpy.typing import NDArray

from extraction import ExtractionError
from search.ingest import zim
from search.ingest.articles import save_batch
from search.ingest.items import path_of, real_path
from search.ingest.outcomes import Outcome
from search.ingest.zim import ArchiveError, Failure, Page
from search.library.documents import remove, switch, writing
from search.library.models import Archive, Article, Document, Part
from search.runtime.processes import WorkerPool, background_pool, worker_pool
from search.runtime.rush import giving_way
from search.runtime.tasks import Steps, Tasks, wait

_PARTS, _SMALLEST_PART, _LARGEST_PART = 200, 32, 4096
_ENTRIES_A_SCAN = 100_000
_REMOVED_AT_ONCE = 50


def open_archive(target: str, *, public: bool, with_workers: bool = False) -> Archive:
    """Go on with this edition, or begin to replace an earlier one. Raises ExtractionError."""
    path = _path(target)
    edition = _edition(path)
    with writing():
        archive = Archive.objects.filter(name=edition.name).first() or Archive(name=edition.name)
        if edition.date and edition.date < archive.date:
            raise ArchiveError(f"The library has a newer edition, of {archive.date}. To go back, remove it first.")
        if archive.pk and (archive.uuid != edition.uuid or (archive.is_damaged and not entries_left(archive))):
            archive.parts.all().delete()
            archive.next_entry, archive.is_damaged = 0, False
        archive.uuid, archive.date, archive.entries, archive.path = edition.uuid, edition.date, edition.entries, path
        archive.is_public |= public
        archive.is_with_workers |= with_workers
        archive.save()
        if public:
            articles = archive.articles.filter(uuid=archive.uuid, document__is_added_by_hand=False)
            switch(Document.objects.filter(pk__in=articles.values("document")), public=True)
    return archive


def entries_left(archive: Archive) -> int:
    begun = archive.parts.aggregate(left=Sum(F("stop") - F("start")))["left"] or 0
    unbegun = _edition_row(archive).values_list(F("entries") - F("next_entry"), flat=True).first() or 0
    return int(begun + unbegun)


def read_archive(
    archive: Archive, pool: WorkerPool, may_go_on: Callable[[], bool] = lambda: True
) -> Iterator[list[Outcome]]:
    """The outcomes of each batch that this process stores. Raises ArchiveError."""
    if not entries_left(archive):
        return
    redirects, tasks, batches, mine = _redirects(archive, pool), Tasks(), deque[list[Outcome]](), set[int]()
    while may_go_on():
        # One more than there are workers, so that none waits while a batch is stored.
        while len(tasks) <= pool.size and (part := _claim(archive, mine)):
            tasks.start(_read_part(archive, part, pool, redirects, mine, batches))
        if not tasks:
            return
        tasks.step()
        while batches:
            yield batches.popleft()


def drop_withdrawn(archive: Archive) -> Iterator[str]:
    """Once an edition is read to its end, remove what only earlier ones held. Gives the addresses."""
    if not entries_left(archive) and _edition_row(archive).filter(is_damaged=False).exists():
        yield from _drop(archive.articles.exclude(uuid=F("archive__uuid")))


def stored_archive(target: str) -> Archive | None:
    """By the path that it was added from, though the file be gone, or by any edition's file."""
    with suppress(ExtractionError):
        path = _path(target)
        return Archive.objects.filter(path=path).first() or Archive.objects.filter(name=_edition(path).name).first()
    return None


def remove_archive(archive: Archive) -> Iterator[str]:
    """Gives the addresses. The archive goes last, so a removal that is cut short can be repeated."""
    with writing():
        Archive.objects.filter(pk=archive.pk).update(uuid="", is_with_workers=False)
        archive.parts.all().delete()
    yield from _drop(archive.articles.all())
    archive.delete()


def join_import(stopping: threading.Event) -> None:
    """For a worker: help with the archives that were left to the workers, and that this host has at the same path."""
    for archive in Archive.objects.filter(is_with_workers=True).order_by("pk"):
        with suppress(ArchiveError):
            if Path(archive.path).is_file():
                deque(giving_way(read_archive(archive, background_pool(), lambda: not stopping.is_set())), maxlen=0)
        if not entries_left(archive):
            deque(drop_withdrawn(archive), maxlen=0)
            _edition_row(archive).update(is_with_workers=False)


def _path(target: str) -> str:
    try:
        return os.fsencode(real_path(path_of(target))).decode()
    except ValueError as error:
        raise ArchiveError(f"Its path cannot be used: {error}") from None


def _edition(path: str) -> zim.Edition:
    if not Path(path).is_file():
        raise ArchiveError("No such file.")
    return worker_pool().submit(zim.edition_of, path).result()


def _edition_row(archive: Archive) -> QuerySet[Archive]:
    """Empty once the archive is removed, or another edition is begun."""
    return Archive.objects.filter(pk=archive.pk, uuid=archive.uuid)


def _redirects(archive: Archive, pool: WorkerPool) -> NDArray[np.uint32]:
    """The entries that redirects lead to, in order, and below each the redirect's own. Eight bytes a redirect."""
    scans = [
        pool.submit(zim.redirects, archive.path, archive.uuid, start, min(start + _ENTRIES_A_SCAN, archive.entries))
        for start in range(0, archive.entries, _ENTRIES_A_SCAN)
    ]
    rows = np.concatenate([scan.result() for scan in scans])
    return np.ascontiguousarray(rows[rows[:, 0].argsort(kind="stable")].T)


def _claim(archive: Archive, mine: set[int]) -> Part | None:
    """New entries, or at the end a part that another process has begun: it may have been killed."""
    size = min(max(math.ceil(archive.entries / _PARTS), _SMALLEST_PART), _LARGEST_PART)
    with writing():
        start = _edition_row(archive).values_list("next_entry", flat=True).first()
        if start is None:
            return None
        if start == archive.entries:
            return archive.parts.exclude(pk__in=mine).order_by("pk").first()
        stop = min(start + size, archive.entries)
        _edition_row(archive).update(next_entry=stop)
        return archive.parts.create(start=start, stop=stop)


def _read_part(
    archive: Archive,
    part: Part,
    pool: WorkerPool,
    redirects: NDArray[np.uint32],
    mine: set[int],
    batches: deque[list[Outcome]],
) -> Steps[None]:
    mine.add(part.pk)
    redirects_to: dict[int, list[int]] = {}
    first, last = redirects[0].searchsorted(np.array([part.start, part.stop], np.uint32))
    for target, entry in redirects[:, first:last].T.tolist():
        redirects_to.setdefault(target, []).append(entry)
    start, is_careful = part.start, False
    while start < part.stop:
        stop = start + 1 if is_careful else part.stop
        batch: list[Page | Failure]
        try:
            batch, stop = yield from wait(pool.submit(zim.pages, archive.path, archive.uuid, start, stop, redirects_to))
        except ArchiveError:
            raise
        except ExtractionError as error:  # the worker is lost: go on an entry at a time, to find which did it
            if is_careful := not is_careful:
                continue
            batch = [Failure(f"entry {start}", str(error))]
        with writing():
            left = Part.objects.filter(pk=part.pk, start=start)
            if not (left.update(start=stop) if stop < part.stop else left.delete()[0]):
                break  # another process was quicker
            batches.append(save_batch(archive, batch))
        start = stop
    mine.remove(part.pk)


def _drop(articles: QuerySet[Article]) -> Iterator[str]:
    """A document stays if another archive holds it, or if a person has since added it by hand."""
    last = 0
    while True:
        with writing():
            rows = articles.filter(document__gt=last).order_by("document").values_list("pk", "document")
            if not (batch := dict(rows[:_REMOVED_AT_ONCE])):
                return
            last = max(batch.values())
            Article.objects.filter(pk__in=batch).delete()
            unheld = Document.objects.filter(pk__in=batch.values(), articles=None, is_added_by_hand=False)
            urls = dict(unheld.values_list("pk", "url"))
            remove(list(urls))
        yield from urls.values()
