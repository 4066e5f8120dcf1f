"""The library has one writer at a time on every database, since documents share originals and distinct formulas."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction
from django.db.models import QuerySet

from search.library.models import Document, Original
from search.runtime.locks import lock


@contextmanager
def writing() -> Iterator[None]:
    with transaction.atomic():
        lock("library")
        yield


def switch(documents: QuerySet[Document], *, public: bool) -> int:
    """A person's choice, which later downloads respect. Returns how many documents there were."""
    with writing():
        return Document.objects.filter(pk__in=documents.values("pk")).update(is_public=public, is_switched=True)


def remove(documents: list[int]) -> None:
    """Remove documents, and all that is stored for them alone."""
    with writing():
        chosen = Document.objects.filter(pk__in=documents)
        originals = list(chosen.values_list("original", flat=True))
        chosen.delete()
        drop_unused(originals)


def drop_unused(originals: list[str]) -> None:
    Original.objects.filter(pk__in=originals, documents=None).only("pk").delete()
