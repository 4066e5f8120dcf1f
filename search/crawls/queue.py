"""Crawls that are left to the workers. All join in, and learn of them from the database rather than the queue."""

import logging
import threading
from dataclasses import dataclass

from search.crawls.crawler import crawl
from search.crawls.fetcher import SiteUnavailable
from search.crawls.frontier import Frontier
from search.crawls.models import Crawl, Page
from search.runtime.faults import explain
from search.runtime.heartbeats import living

_MOST_FAILURES_SHOWN = 20

logger = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Progress:
    crawl: Crawl
    stored: int
    waiting: int
    failed: int
    failures: list[tuple[str, str]]
    processes: int

    @property
    def is_running(self) -> bool:
        return self.crawl.is_with_workers or self.processes > 0

    @property
    def unnamed_failures(self) -> int:
        return self.failed - len(self.failures)


def progress_of(row: Crawl) -> Progress:
    frontier, failed = Frontier.of(row), row.pages.filter(state=Page.State.FAILED).order_by("pk")
    return Progress(
        row,
        frontier.stored(),
        frontier.still_wanted(),
        failed.count(),
        list(failed.values_list("url", "error")[:_MOST_FAILURES_SHOWN]),
        living().filter(work=frontier.name).count(),
    )


def hand_over(frontier: Frontier) -> None:
    Crawl.objects.filter(pk=frontier.crawl.pk).update(is_with_workers=True)


def take_back(crawl_id: int, ending: str) -> None:
    Crawl.objects.filter(pk=crawl_id, is_with_workers=True).update(is_with_workers=False, ending=ending)


def note_ending(frontier: Frontier, ending: str) -> None:
    """Of a run on the command line, for the page of crawls."""
    Crawl.objects.filter(pk=frontier.crawl.pk, is_with_workers=False).update(ending=ending)


def join_oldest(stopping: threading.Event) -> None:
    """Work on a crawl until it ends, is taken back or is given another plan. A fault of the machine only delays it."""
    if not (row := Crawl.objects.filter(is_with_workers=True).order_by("pk").first()):
        return
    frontier = Frontier.of(row)
    as_planned = Crawl.objects.filter(
        pk=row.pk, is_with_workers=True, depth=row.depth, limit=row.limit, stays_in_folder=row.stays_in_folder
    )
    try:
        for _ in crawl(frontier, lambda: not stopping.is_set() and as_planned.exists()):
            pass
        if as_planned.exists() and not frontier.has_work():
            take_back(row.pk, ending_of(frontier))
    except SiteUnavailable as error:
        take_back(row.pk, interruption(error))
    except Exception as error:
        if explain(error):
            raise
        logger.exception("The crawl of %s failed", row.start)
        take_back(row.pk, "It failed in an unexpected way; the log has the details.")


def interruption(error: SiteUnavailable) -> str:
    return f"Stopped, as the site cannot be read for now: {error}"


def ending_of(frontier: Frontier) -> str:
    return remainder(frontier) or ("Finished." if frontier.stored() else "Found no document there.")


def remainder(frontier: Frontier) -> str:
    """What a crawl that has ended left undone, if anything."""
    left = []
    if put_off := frontier.put_off():
        left.append(f"Addresses that the site could not serve for now: {put_off}. The next run tries them again.")
    if frontier.is_full() and frontier.waiting().exists():
        left.append(f"Reached the limit of {frontier.plan.limit}. A higher limit goes on from here.")
    elif beyond := frontier.too_deep():
        left.append(f"Addresses beyond depth {frontier.plan.depth}: {beyond}. A higher depth goes on from here.")
    return " ".join(left)
