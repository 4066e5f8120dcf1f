"""Add the user's own files, folders, addresses and uploads."""

import hashlib
import math
from collections import deque
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import replace
from functools import partial
from io import BytesIO
from pathlib import Path, PurePosixPath
from typing import IO
from urllib.parse import urlsplit

from django.db import transaction
from django.utils import timezone

from extraction import ExtractionError
from extraction.formats import detect_format, is_mailbox
from extraction.limits import FILE_BYTES
from search.classification.verdicts import classify_missing
from search.ingest import mailboxes
from search.ingest.folders import Moves, earlier_copy, mark_gone
from search.ingest.images import all_missing, start_copying
from search.ingest.items import HEAD_BYTES, Item, has_vanished
from search.ingest.outcomes import Outcome, Status
from search.ingest.store import Entry, admit, confirm, fetcher
from search.library.documents import switch, writing
from search.library.models import Conversion, Document, Formula, MessageKey
from search.runtime.faults import explain
from search.runtime.processes import worker_pool
from search.runtime.tasks import Steps, Tasks, wait
from search.sources.base import Fetched, FetchError, Link

MOST_MEGABYTES = FILE_BYTES.most // 1024**2
_CLASSIFIED_AT_ONCE = 500
READ_AHEAD = 3  # documents in hand for each worker; more would only fill memory


def add(items: Iterable[Item], *, public: bool = False) -> Iterator[Outcome]:
    """One outcome an item, or for a mail archive one a message, as each finishes. `public` shows them to visitors."""
    return map(_copy_as_repeat, classifying(_Adding(public).run(items)))


def store(
    source: str,
    url: str,
    content: Fetched,
    tasks: Tasks,
    folder: Path | None = None,
    *,
    public: bool = False,
    former: Callable[[str], Document | None] = lambda _: None,
) -> Steps[Outcome]:
    """File one document under `url` as the user's own. Its formula images follow among `tasks`."""
    earlier = Document.objects.filter(url=url, origin=Document.Origin.OWN).first()
    moved: Document | None = None

    def find_former(sha256: str) -> Document | None:
        nonlocal moved
        return (moved := former(sha256))

    entry = Entry(
        url,
        Document.Origin.OWN,
        credit=content.credit,
        may_show_pages=content.may_show_pages,
        is_from_open_web=content.is_from_open_web,
        publish=public,
        former=find_former,
    )
    try:
        if not (document := earlier and confirm(entry, _sha256(content.body))):
            document = yield from admit(entry, content.body, content.content_type, content.url)
    except ExtractionError as error:
        return Outcome(source, "failed", error=str(error))
    start_copying(tasks, document, all_missing(document), math.inf, folder)
    warnings = tuple(Conversion.objects.values_list("warnings", flat=True).get(original=document.original_id))
    status: Status = "moved" if moved else "updated" if earlier and not earlier.is_gone else "added"
    if status == "updated" and earlier and earlier.original_id == document.original_id:
        status = "unchanged"
    formulas = Formula.objects.filter(conversion__original=document.original_id).count()
    return Outcome(source, status, formulas, warnings, document=document.pk, url=url)


def _copy_as_repeat(outcome: Outcome) -> Outcome:
    """A copy keeps a row of its own, so that either file can be edited, hidden or removed."""
    is_file = outcome.url.startswith("file:") and outcome.status not in ("gone", "repeated")
    if is_file and outcome.document and (first := earlier_copy(outcome.document)):
        return replace(outcome, status="repeated", document=first.pk, url=first.url)
    return outcome


class _Adding:
    def __init__(self, public: bool) -> None:
        self._public = public
        self._tasks = Tasks()
        self._outcomes = deque[Outcome]()
        self._downloaded_archives = deque[Item]()
        self._keys_in_hand: set[str] = set()
        self._moves = Moves()
        self._gone: list[Outcome] = []
        self._repeated_at: dict[int, str] = {}

    def run(self, items: Iterable[Item]) -> Iterator[Outcome]:
        for item in items:
            yield from self._begin(item)
        while self._tasks or self._downloaded_archives:
            yield from self._work(until_fewer_than=len(self._tasks) or 1)
        yield from self._still_gone()

    def _still_gone(self) -> Iterator[Outcome]:
        """Of what went missing, all that has not turned up elsewhere."""
        for outcome in self._gone:
            missing = Document.objects.filter(url=outcome.url, is_gone=True)
            if outcome.document and (url := self._repeated_at.get(outcome.document)):
                with writing():
                    if not Document.objects.filter(url=url).exists():
                        missing.update(url=url, base_url=url, is_gone=False, read_at=timezone.now())
            if missing.exists():
                yield replace(outcome, document=None)  # callers take a document for one that they can use

    def _lose(self, item: Item, documents: Collection[int]) -> None:
        mark_gone(documents)
        for pk in documents:
            urls = Document.objects.filter(pk=pk).values_list("url", flat=True)
            self._gone += (Outcome(item.source, "gone", document=pk, url=url) for url in urls)

    def _work(self, until_fewer_than: int) -> Iterator[Outcome]:
        while len(self._tasks) >= until_fewer_than:
            self._tasks.step()
        while self._outcomes:
            yield self._outcomes.popleft()
        while self._downloaded_archives:
            yield from self._begin(self._downloaded_archives.popleft())

    def _begin(self, item: Item) -> Iterator[Outcome]:
        for task in self._tasks_for(item):
            self._tasks.start(task)
            yield from self._work(until_fewer_than=READ_AHEAD * worker_pool().size)
        while self._outcomes:
            yield self._outcomes.popleft()

    def _tasks_for(self, item: Item) -> Iterator[Steps[None]]:
        if item.problem:
            self._fail(item, item.problem)
        elif item.gone:
            self._lose(item, item.gone)
        elif item.open is None:
            yield self._download(item)
        else:
            try:
                with item.open() as stream:
                    head = stream.read(HEAD_BYTES)
                    if is_mailbox(head):
                        stream.seek(0)
                        yield from self._tasks_for_archive(item, stream)
                    else:
                        yield self._store(item, Fetched(item.url, _whole(head, stream), ""))
            except OSError as error:
                if explain(error):
                    raise
                self._fail(item, f"{error.strerror or error}.")
            except ExtractionError as error:
                self._fail(item, str(error))

    def _tasks_for_archive(self, item: Item, archive: IO[bytes]) -> Iterator[Steps[None]]:
        batches = (worker_pool().submit(mailboxes.letters, batch).result() for batch in mailboxes.batches(archive))
        stored = Document.objects.filter(url__startswith=f"{item.url}#", is_gone=False).values_list("url", "pk")
        unseen = {url: pk for url, pk in stored if url.startswith(item.url)}
        for number, letter in enumerate((letter for batch in batches for letter in batch), 1):
            if isinstance(letter, ExtractionError):
                self._fail(item, str(letter), number)
                unseen.clear()  # it may be any of them
            else:
                url = f"{item.url}#{letter.keys[0]}"
                content = Fetched(url, letter.data, "message/rfc822", is_from_open_web=item.is_from_open_web)
                unseen.pop(url, None)
                yield self._store_letter(item, url, content, letter.keys, number)
        self._lose(item, unseen.values())

    def _download(self, item: Item) -> Steps[None]:
        try:
            content = yield from wait(fetcher().submit(Link(item.source)))
        except FetchError as error:
            self._fail(item, str(error))
            return
        if "@" in urlsplit(item.source).netloc:  # what a password opens is not the open web
            content = replace(content, is_from_open_web=False)
        if is_mailbox(content.body):
            archive = replace(item, open=lambda: BytesIO(content.body), is_from_open_web=content.is_from_open_web)
            self._downloaded_archives.append(archive)
        else:
            yield from self._store(item, content)

    def _store(self, item: Item, content: Fetched) -> Steps[None]:
        try:
            is_mail = detect_format(content.body, PurePosixPath(item.url).name, content.content_type) == "mail"
            letter = (yield from wait(worker_pool().submit(mailboxes.letter, content.body))) if is_mail else None
        except ExtractionError as error:
            self._fail(item, str(error))
            return
        if letter:
            yield from self._store_letter(item, item.url, content, letter.keys)
        else:
            former = partial(self._moves.former, item.url, item.folder) if item.folder else lambda _: None
            outcome = yield from store(
                item.source, item.url, content, self._tasks, item.folder, public=self._public, former=former
            )
            Document.objects.filter(pk=outcome.document or 0).update(is_added_by_hand=True)
            self._outcomes.append(outcome)

    def _store_letter(
        self, item: Item, url: str, content: Fetched, keys: tuple[str, ...], number: int | None = None
    ) -> Steps[None]:
        first = Document.objects.filter(message_keys__in=keys).order_by("pk").first()
        has_moved = first and first.url != url and (first.is_gone or has_vanished(first.url))
        if (first is None or has_moved) and not self._keys_in_hand.isdisjoint(keys):
            self._outcomes.append(Outcome(item.source, "repeated", message=number))
        # A lone file may be edited; in an archive, other bytes under a known Message-ID are a second copy.
        elif (
            first
            and not (has_moved or first.is_gone)
            and (first.url != url or (number and first.original_id != _sha256(content.body)))
        ):
            if url.startswith("file:") and url != first.url:
                self._repeated_at[first.pk] = url
            if self._public:  # another copy may hold other words, which nobody chose to publish
                switch(Document.objects.filter(pk=first.pk, original=_sha256(content.body)), public=True)
            self._outcomes.append(Outcome(item.source, "repeated", document=first.pk, url=first.url, message=number))
        else:
            self._keys_in_hand.update(keys)
            outcome = yield from store(
                item.source, url, content, self._tasks, public=self._public, former=lambda _: first
            )
            self._keys_in_hand.difference_update(keys)
            if outcome.document and (first is None or outcome.status != "unchanged"):
                _remember(outcome.document, keys)
            self._outcomes.append(replace(outcome, message=number))

    def _fail(self, item: Item, error: str, message: int | None = None) -> None:
        self._outcomes.append(Outcome(item.source, "failed", error=error, message=message))


def _whole(head: bytes, stream: IO[bytes]) -> bytes:
    blocks, size = [head], len(head)
    while block := stream.read(1024**2):
        blocks.append(block)
        if (size := size + len(block)) > MOST_MEGABYTES * 1024**2:
            raise ExtractionError(f"The file is larger than {MOST_MEGABYTES} MB, which is the limit. Split it.")
    return b"".join(blocks)


@transaction.atomic
def _remember(document: int, keys: tuple[str, ...]) -> None:
    MessageKey.objects.filter(document=document).delete()
    MessageKey.objects.bulk_create(
        [MessageKey(digest=key, document_id=document) for key in keys], ignore_conflicts=True
    )


def _sha256(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def classifying(outcomes: Iterable[Outcome]) -> Iterator[Outcome]:
    """Pass on what became of each added document, and classify them a few hundred at a time."""
    added: list[int] = []
    for outcome in outcomes:
        yield outcome
        added += filter(None, [outcome.document])
        if len(added) == _CLASSIFIED_AT_ONCE:
            classify_missing(added)
            added.clear()
    classify_missing(added)
