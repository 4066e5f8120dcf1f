"""An import: the items that a person names, each added as one document, or as many for a mail archive."""

from collections import deque
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from functools import partial
from io import BytesIO
from pathlib import PurePosixPath
from typing import IO
from urllib.parse import urlsplit

from extraction import ExtractionError
from extraction.formats import detect_format, is_mailbox
from extraction.limits import FILE_BYTES
from search.classification.verdicts import classify_missing
from search.ingest import mailboxes
from search.ingest.documents import OWN, Entry, outcome_of
from search.ingest.fetcher import fetch
from search.ingest.folders import Moves, as_repeat, mark_gone
from search.ingest.items import HEAD_BYTES, Item
from search.ingest.mail import Mail
from search.ingest.outcomes import Outcome
from search.ingest.projects import as_projects
from search.library.models import Document
from search.runtime.faults import explain
from search.runtime.processes import worker_pool
from search.runtime.tasks import Steps, Tasks, wait
from search.sources.base import Fetched, FetchError, Link

MOST_MEGABYTES = FILE_BYTES.most // 1024**2
READ_AHEAD = 3  # documents in hand for each worker; more would only fill memory
_CLASSIFIED_AT_ONCE = 500


def add(items: Iterable[Item], *, public: bool = False) -> Iterator[Outcome]:
    """One outcome an item, or for a mail archive one a message, as each finishes. `public` shows them to visitors."""
    added: list[int] = []
    for outcome in _Import(as_projects(items), public).run():
        yield as_repeat(outcome)
        added += filter(None, [outcome.document])
        if len(added) == _CLASSIFIED_AT_ONCE:
            classify_missing(added)
            added.clear()
    classify_missing(added)


class _Import:
    def __init__(self, items: Iterable[Item], public: bool) -> None:
        self._items, self._public = deque(items), public
        self._tasks, self._outcomes = Tasks(), deque[Outcome]()
        self._moves, self._mail = Moves(), Mail()
        self._gone: list[Outcome] = []

    def run(self) -> Iterator[Outcome]:
        while self._items or self._tasks:
            if not self._items:
                yield from self._work(until_fewer_than=len(self._tasks))
                continue
            for task in self._tasks_for(self._items.popleft()):
                self._tasks.start(task)
                yield from self._work(until_fewer_than=READ_AHEAD * worker_pool().size)
        yield from self._outcomes
        self._mail.follow_repeats(self._gone)
        yield from (
            replace(outcome, document=None)  # callers take a document for one that they can use
            for outcome in self._gone
            if Document.objects.filter(url=outcome.url, is_gone=True).exists()  # unless it has turned up elsewhere
        )

    def _work(self, until_fewer_than: int) -> Iterator[Outcome]:
        while len(self._tasks) >= until_fewer_than:
            self._tasks.step()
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
                    if is_mailbox(head := stream.read(HEAD_BYTES)):
                        stream.seek(0)
                        yield from self._tasks_for_mailbox(item, stream)
                    else:
                        yield self._add(item, Fetched(item.url, _whole(head, stream), ""))
            except OSError as error:
                if explain(error):
                    raise
                self._fail(item, f"{error.strerror or error}.")
            except ExtractionError as error:
                self._fail(item, str(error))

    def _tasks_for_mailbox(self, item: Item, mailbox: IO[bytes]) -> Iterator[Steps[None]]:
        batches = (worker_pool().submit(mailboxes.messages, batch).result() for batch in mailboxes.batches(mailbox))
        stored = Document.objects.filter(url__startswith=f"{item.url}#", is_gone=False).values_list("url", "pk")
        unseen = {url: pk for url, pk in stored if url.startswith(item.url)}
        for number, message in enumerate((message for batch in batches for message in batch), 1):
            if isinstance(message, ExtractionError):
                self._fail(item, str(message), number)
                unseen.clear()  # it may be any of them
            else:
                entry = Entry(f"{item.url}#{message.keys[0]}", OWN, publish=self._public)
                content = Fetched(entry.url, message.data, "message/rfc822", is_from_open_web=item.is_from_open_web)
                unseen.pop(entry.url, None)
                yield self._report(item, self._mail.add(entry, content, message.keys, in_mailbox=True), number)
        self._lose(item, unseen.values())

    def _download(self, item: Item) -> Steps[None]:
        try:
            content = yield from fetch(Link(item.source))
        except FetchError as error:
            return self._fail(item, str(error))
        if "@" in urlsplit(item.source).netloc:  # what a password opens is not the open web
            content = replace(content, is_from_open_web=False)
        if not is_mailbox(content.body):
            return (yield from self._add(item, content))
        mailbox = replace(item, open=partial(BytesIO, content.body), is_from_open_web=content.is_from_open_web)
        return self._items.appendleft(mailbox)

    def _add(self, item: Item, content: Fetched) -> Steps[None]:
        entry = Entry(item.url, OWN, publish=self._public, is_added_by_hand=True, folder=item.folder)
        try:
            is_mail = detect_format(content.body, PurePosixPath(item.url).name, content.content_type) == "mail"
            message = (yield from wait(worker_pool().submit(mailboxes.message, content.body))) if is_mail else None
        except ExtractionError as error:
            return self._fail(item, str(error))
        if message:
            return (yield from self._report(item, self._mail.add(entry, content, message.keys, in_mailbox=False)))
        if item.folder:
            entry = replace(entry, former=partial(self._moves.former, item.url, item.folder))
        return (yield from self._report(item, outcome_of(entry, content)))

    def _report(self, item: Item, task: Steps[Outcome], message: int | None = None) -> Steps[None]:
        self._outcomes.append(replace((yield from task), source=item.source, message=message))

    def _fail(self, item: Item, error: str, message: int | None = None) -> None:
        self._outcomes.append(Outcome(item.source, "failed", error=error, message=message))

    def _lose(self, item: Item, documents: Collection[int]) -> None:
        self._gone += (Outcome(item.source, "gone", document=pk, url=url) for pk, url in mark_gone(documents))


def _whole(head: bytes, stream: IO[bytes]) -> bytes:
    blocks, size = [head], len(head)
    while block := stream.read(1024**2):
        blocks.append(block)
        if (size := size + len(block)) > MOST_MEGABYTES * 1024**2:
            raise ExtractionError(f"The file is larger than {MOST_MEGABYTES} MB, which is the limit. Split it.")
    return b"".join(blocks)
