"""Remove a crawl, with the documents that are in the library on its account alone."""

from typing import NamedTuple

from django.db.models import QuerySet
from django.template.defaultfilters import pluralize

from search.crawls.models import Crawl, Page
from search.crawls.queue import progress_of, take_back
from search.ingest.removal import remove
from search.library.models import Document


class StillRunning(Exception):
    """The message is a whole sentence."""


class Removal(NamedTuple):
    start: str
    removed: int
    kept: int

    def __str__(self) -> str:
        said = f"Removed the crawl of {self.start}, with {self.removed} document{pluralize(self.removed)}."
        reason = "that may have been added by hand, came with another crawl or served as an example"
        return f"{said} Kept {self.kept} {reason}." if self.kept else said


def brought_by_it_alone(crawl: Crawl, spared: QuerySet[Document]) -> QuerySet[Document]:
    return (
        crawl.brought.exclude(is_added_by_hand=True)
        .exclude(pk__in=Crawl.brought.through.objects.exclude(crawl=crawl).values("document"))
        .exclude(pk__in=Page.objects.exclude(crawl=crawl).exclude(document=None).values("document"))
        .exclude(pk__in=spared)
    )


def remove_crawl(crawl: Crawl, spared: QuerySet[Document]) -> Removal:
    """The crawl goes last, so a removal that is cut short can be repeated. Raises StillRunning."""
    if progress_of(crawl).processes:
        raise StillRunning(f"The crawl of {crawl.start} is under way. Stop it first.")
    take_back(crawl.pk, "Stopped, to be removed.")
    doomed = list(brought_by_it_alone(crawl, spared).values_list("pk", flat=True))
    remove(doomed)
    kept = crawl.pages.exclude(document=None).values("document").distinct().count()
    crawl.delete()
    return Removal(crawl.start, len(doomed), kept)
