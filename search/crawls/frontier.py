"""The addresses that a crawl has met.

Every change is stored at once and under the crawl's lock, so that several processes may share a crawl, and any of
them may be killed at any time. A page is claimed for as long as its claimant's heartbeat lasts.
"""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice
from typing import Self

from django.db import transaction
from django.db.models import QuerySet

from extraction.builder import clean_text
from search.crawls.models import Crawl, Page
from search.crawls.scope import is_in_folder, site_of
from search.runtime.heartbeats import living
from search.runtime.locks import lock
from search.runtime.models import Heartbeat

DEFAULT_DEPTH, DEFAULT_LABELLED_DEPTH, DEFAULT_LIMIT = 3, 1, 1000
LARGEST_NUMBER = 1_000_000  # of a depth or a limit
LONGEST_LABEL = 100
_BATCH = 500
_UNREACHED = 2**30  # the depth of a page that only an earlier round has led to


@dataclass(frozen=True, slots=True)
class Plan:
    """`limit` counts the documents of the whole crawl, however often it is resumed."""

    start: str
    label: str = ""
    depth: int = DEFAULT_DEPTH
    limit: int = DEFAULT_LIMIT
    stays_in_folder: bool = False

    def covers(self, url: str) -> bool:
        return site_of(url) == site_of(self.start) and (not self.stays_in_folder or is_in_folder(url, self.start))

    @property
    def most_visits(self) -> int:
        """Ends a crawl that finds ever more addresses but no documents, as in a calendar."""
        return 10 * self.limit + 100


class Frontier:
    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.crawl, _ = Crawl.objects.get_or_create(start=plan.start, label=plan.label)
        self.name = f"crawl {self.crawl.pk}"
        self._pages = self.crawl.pages

    @classmethod
    def of(cls, crawl: Crawl) -> Self:
        return cls(Plan(crawl.start, crawl.label, crawl.depth, crawl.limit, crawl.stays_in_folder))

    def open(self, *, restart: bool) -> bool:
        """Whether an earlier run is taken up. If none has work left, the crawl begins again, to find what changed."""
        with self._alone():
            row, folder = Crawl.objects.filter(pk=self.crawl.pk), self.plan.stays_in_folder
            restart |= row.exclude(stays_in_folder=folder).exists()  # other addresses are to wait
            row.update(depth=self.plan.depth, limit=self.plan.limit, stays_in_folder=folder, ending="")
            resumed = not restart and (self.visited() > 0 or self._claimed().exists()) and self.has_work()
            if resumed:
                self._pages.filter(state=Page.State.FAILED).update(state=Page.State.QUEUED, error="")
            else:
                # Rows stay, so that a document keeps its label though this run may stop short of it.
                self._pages.update(state=Page.State.QUEUED, depth=_UNREACHED, sha256="", links={}, error="")
                self.enqueue([self.plan.start], 0)
        return resumed

    def waiting(self) -> QuerySet[Page]:
        return self._pages.filter(state=Page.State.QUEUED, depth__lte=min(self.plan.depth, _UNREACHED - 1))

    def still_wanted(self) -> int:
        """How many of the waiting pages the limit has room for."""
        return self.waiting()[: max(self.plan.limit - self.stored(), 0)].count()

    def has_work(self) -> bool:
        """Also while the last pages are in other hands: they may lead to more, or be dropped."""
        return not self.is_full() and self.waiting().exists()

    def claim_next(self, claimant: Heartbeat) -> Page | None:
        """Sitemaps come last: what the start page leads to matters more than the rest of the site."""
        with self._alone():
            claimed = list(self._claimed().values_list("pk", flat=True))
            if self.is_full(len(claimed)):
                return None
            page = self.waiting().exclude(pk__in=claimed).order_by("is_sitemap", "pk").first()
            if page:
                self._pages.filter(pk=page.pk).update(claimed_by=claimant)
            return page

    def stored(self) -> int:
        return self._pages.filter(state=Page.State.STORED).count()

    def visited(self) -> int:
        return self._pages.exclude(state=Page.State.QUEUED).count()

    def put_off(self) -> int:
        """How many addresses failed for a reason that may pass."""
        return self._pages.filter(state=Page.State.FAILED, is_passing=True).count()

    def known_good(self) -> list[str]:
        """Addresses by which to tell whether the site is up. A start page may well come from a cache."""
        stored = self._pages.filter(state=Page.State.STORED).order_by("-pk").values_list("url", flat=True)
        return list(stored[:2]) or [self.plan.start]

    def too_deep(self) -> int:
        beyond = self._pages.filter(depth__gt=self.plan.depth, depth__lt=_UNREACHED)
        return beyond.filter(state=Page.State.QUEUED, is_sitemap=False).count()

    def is_full(self, in_hand: int = 0) -> bool:
        return self.stored() + in_hand >= self.plan.limit or self.visited() >= self.plan.most_visits

    def enqueue(self, urls: Iterable[str], depth: int, *, is_sitemap: bool = False) -> None:
        """An address that is known already keeps its state. If this way to it is shorter, so is the way beyond it."""
        pending = [(iter(urls), depth, is_sitemap)]
        with self._alone():
            while pending:
                addresses, depth, is_sitemap = pending.pop()
                while batch := list(islice(addresses, _BATCH)):
                    known = self._pages.filter(url__in=batch)
                    nearer = known.filter(depth__gt=depth)
                    for links in nearer.values_list("links", flat=True):
                        pending += ((iter([url]), depth + cost, False) for url, cost in links.items())
                    nearer.update(depth=depth)
                    old = set(known.values_list("url", flat=True))
                    new = (url for url in batch if url not in old)
                    pages = [Page(crawl=self.crawl, url=url, depth=depth, is_sitemap=is_sitemap) for url in new]
                    Page.objects.bulk_create(pages, ignore_conflicts=True)

    def follow(self, page: Page, links: Mapping[str, int]) -> None:
        with self._alone():
            page.refresh_from_db(fields=["depth"])  # another process may have found a shorter way to it
            self._pages.filter(pk=page.pk).update(links=links)
            for cost in (1, 0):  # a listing's entries before its next page, so that a limit does not buy listings alone
                self.enqueue([url for url in links if links[url] == cost], page.depth + cost)

    def move(self, page: Page, url: str, claimant: Heartbeat) -> Page | None:
        """Note a redirect, and claim the page that it leads to, unless that is settled or in hand."""
        with self._alone():
            self.follow(page, {url: 0})
            self.settle(page, Page.State.PASSED)
            free = self._pages.filter(url=url, state=Page.State.QUEUED).exclude(claimed_by__in=living())
            return self._pages.get(url=url) if free.update(claimed_by=claimant) else None

    def claim_content(self, page: Page, sha256: str) -> bool:
        """False if another address has given the same bytes."""
        with self._alone():
            if self._pages.filter(sha256=sha256).exclude(pk=page.pk).exists():
                return False
            self._pages.filter(pk=page.pk).update(sha256=sha256)
            return True

    def settle(self, page: Page, state: Page.State, document: int | None = None) -> None:
        with self._alone():
            self._pages.filter(pk=page.pk).update(state=state, error="", document=document, claimed_by=None)

    def fail(self, page: Page, error: str, is_passing: bool = False) -> None:
        """The page keeps the document that it gave before."""
        with self._alone():
            failed = {"state": Page.State.FAILED, "error": clean_text(error), "is_passing": is_passing}
            self._pages.filter(pk=page.pk).update(claimed_by=None, **failed)

    def note_stored(self, page: Page, document: int, *, is_new: bool) -> None:
        """A document that was there already, and not by a crawl, is the user's own."""
        with self._alone():
            if is_new or Crawl.brought.through.objects.filter(document=document).exists():
                self.crawl.brought.add(document)
            self.settle(page, Page.State.STORED, document)

    def _claimed(self) -> QuerySet[Page]:
        return self._pages.filter(claimed_by__in=living())

    @contextmanager
    def _alone(self) -> Iterator[None]:
        with transaction.atomic(savepoint=False):
            lock(self.name)
            yield
