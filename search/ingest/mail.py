"""A mail message is stored once, in however many files and archives it comes."""

import hashlib
from collections.abc import Iterable
from dataclasses import replace

from django.utils import timezone

from search.ingest.documents import Entry, outcome_of
from search.ingest.items import has_vanished
from search.ingest.outcomes import Outcome
from search.library.documents import switch, writing
from search.library.models import Document, MessageKey
from search.runtime.tasks import Steps
from search.sources.base import Fetched


class Mail:
    """The messages of one import."""

    def __init__(self) -> None:
        self._keys_in_hand: set[str] = set()
        self._repeated_at: dict[int, str] = {}

    def add(self, entry: Entry, content: Fetched, keys: tuple[str, ...], *, in_mailbox: bool) -> Steps[Outcome]:
        url, sha256 = entry.url, hashlib.sha256(content.body).hexdigest()
        first = Document.objects.filter(message_keys__in=keys).order_by("pk").first()
        has_moved = first and first.url != url and (first.is_gone or has_vanished(first.url))
        if (first is None or has_moved) and not self._keys_in_hand.isdisjoint(keys):
            return Outcome(url, "repeated")
        # A lone file may be edited; in an archive, other bytes under a known Message-ID are a second copy.
        is_copy = first and (first.url != url or (in_mailbox and first.original_id != sha256))
        if first and is_copy and not (has_moved or first.is_gone):
            if url.startswith("file:") and url != first.url:
                self._repeated_at[first.pk] = url
            if entry.publish:  # another copy may hold other words, which nobody chose to publish
                switch(Document.objects.filter(pk=first.pk, original=sha256), public=True)
            return Outcome(url, "repeated", document=first.pk, url=first.url)
        self._keys_in_hand.update(keys)
        outcome = yield from outcome_of(replace(entry, former=lambda _: first), content)
        self._keys_in_hand.difference_update(keys)
        if outcome.document and (first is None or outcome.status != "unchanged"):
            with writing():
                MessageKey.objects.filter(document=outcome.document).delete()
                rows = [MessageKey(digest=key, document_id=outcome.document) for key in keys]
                MessageKey.objects.bulk_create(rows, ignore_conflicts=True)
        return outcome

    def follow_repeats(self, gone: Iterable[Outcome]) -> None:
        """A message that has left its place lives on where this import met a copy of it."""
        for outcome in gone:
            if url := self._repeated_at.get(outcome.document or 0):
                with writing():
                    if not Document.objects.filter(url=url).exists():
                        missing = Document.objects.filter(url=outcome.url, is_gone=True)
                        missing.update(url=url, base_url=url, is_gone=False, read_at=timezone.now())
