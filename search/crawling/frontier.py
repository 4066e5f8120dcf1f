"""The addresses that a crawl has met. Every change is stored at once, so that a crawl may be killed at any time."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from itertools import islice

from django.db import transaction
from django.db.models import QuerySet

from search.crawling.models import Crawl, Page

DEFAULT_DEPTH, DEFAULT_LABELLED_DEPTH, DEFAULT_LIMIT = 3, 1, 1000
_BATCH = 500
_UNREACHED = 2**30  # the depth of a page that only an earlier round has led to


@dataclass(frozen=True, slots=True)
class Plan:
    """`limit` counts the documents of the whole crawl, however often it is resumed."""

    start: str
    label: str = ""
    depth: int = DEFAULT_DEPTH
    limit: int = DEFAULT_LIMIT

    @property
    def most_visits(self) -> int:
        """Ends a crawl that finds ever more addresses but no documents, as in a calendar."""
        return 10 * self.limit + 100


class Frontier:
    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self._crawl, _ = Crawl.objects.get_or_create(start=plan.start, label=plan.label)
        self._pages = self._crawl.pages

    @transaction.atomic
    def open(self, *, restart: bool) -> bool:
        """Whether an earlier run is taken up. If none has work left, the crawl begins again, to find what changed."""
        resumed = not restart and self.visited() > 0 and not self.is_full() and self.waiting().exists()
        if resumed:
            self._pages.filter(state=Page.State.FAILED).update(state=Page.State.QUEUED)
        else:
            # Rows stay, so that a document keeps its label though this run may stop short of it.
            self._pages.update(state=Page.State.QUEUED, depth=_UNREACHED, sha256="", links={})
            self.enqueue([self.plan.start], 0)
        return resumed

    def waiting(self) -> QuerySet[Page]:
        return self._pages.filter(state=Page.State.QUEUED, depth__lte=min(self.plan.depth, _UNREACHED - 1))

    def next_page(self, in_hand: Collection[int]) -> Page | None:
        """Sitemaps come last: what the start page leads to matters more than the rest of the site."""
        return self.waiting().exclude(pk__in=in_hand).order_by("is_sitemap", "pk").first()

    def stored(self) -> int:
        return self._pages.filter(state=Page.State.STORED).count()

    def visited(self) -> int:
        return self._pages.exclude(state=Page.State.QUEUED).count()

    def too_deep(self) -> int:
        beyond = self._pages.filter(depth__gt=self.plan.depth, depth__lt=_UNREACHED)
        return beyond.filter(state=Page.State.QUEUED, is_sitemap=False).count()

    def is_full(self, in_hand: int = 0) -> bool:
        return self.stored() + in_hand >= self.plan.limit or self.visited() >= self.plan.most_visits

    @transaction.atomic
    def enqueue(self, urls: Iterable[str], depth: int, *, is_sitemap: bool = False) -> None:
        """An address that is known already keeps its state. If this way to it is shorter, so is the way beyond it."""
        pending = [(iter(urls), depth, is_sitemap)]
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
                pages = [Page(crawl=self._crawl, url=url, depth=depth, is_sitemap=is_sitemap) for url in new]
                Page.objects.bulk_create(pages, ignore_conflicts=True)

    @transaction.atomic
    def follow(self, page: Page, links: Mapping[str, int]) -> None:
        self._pages.filter(pk=page.pk).update(links=links)
        for cost in (1, 0):  # a listing's entries before its next page, so that a limit does not buy listings alone
            self.enqueue([url for url in links if links[url] == cost], page.depth + cost)

    @transaction.atomic
    def move(self, page: Page, url: str) -> Page:
        """Note a redirect, and return the page that it leads to."""
        self.follow(page, {url: 0})
        self.settle(page, Page.State.PASSED)
        return self._pages.get(url=url)

    def claim_content(self, page: Page, sha256: str) -> bool:
        """False if another address has given the same bytes."""
        if self._pages.filter(sha256=sha256).exclude(pk=page.pk).exists():
            return False
        self._pages.filter(pk=page.pk).update(sha256=sha256)
        return True

    def settle(self, page: Page, state: Page.State, document: int | None = None) -> None:
        """A page that fails keeps the document that it gave before."""
        kept = {} if state == Page.State.FAILED else {"document": document}
        self._pages.filter(pk=page.pk).update(state=state, **kept)
