"""What each source gave a search, and what a person should know of how that went."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from datetime import timedelta

from django.core.cache import caches

from search.searches.models import Search, StoredListing
from search.sources.base import Findings
from search.sources.registry import terms_of

TRANSIENT_LIFETIME = timedelta(minutes=10)
TOO_LATE = "It did not arrive in time."


@dataclass
class Listing:
    """`urls` are in the source's order. One that was tried is in `documents`, with its id, or in `failures`."""

    source: str
    label: str
    urls: list[str] = field(default_factory=list)
    documents: dict[str, int] = field(default_factory=dict)
    failures: dict[str, str] = field(default_factory=dict)
    marked: list[str] = field(default_factory=list)
    synonyms: list[str] = field(default_factory=list)
    defining_formulas: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    error: str = ""
    unreachable: bool = False
    closed: bool = False

    @property
    def document_ids(self) -> list[int]:
        return [self.documents[url] for url in self.urls if url in self.documents]

    def add(self, findings: Findings) -> None:
        self.urls = list(dict.fromkeys(self.urls + [link.url for link in findings.links]))
        self.marked += findings.marked
        self.synonyms += findings.synonyms
        self.defining_formulas += findings.defining_formulas
        self.warnings += findings.warnings


def outside_sources(search: Search) -> list[str]:
    return [name for name in search.source_names if name != "library"]


def save_listing(search: Search, listing: Listing) -> None:
    """A list that its service forbids us to store stays in memory, just long enough to show its results."""
    if terms_of(listing.source).may_store_lists:
        StoredListing.objects.update_or_create(
            search=search, source=listing.source, defaults={"content": asdict(listing)}
        )
    else:
        caches["transient"].set(_cache_key(search, listing.source), asdict(listing), TRANSIENT_LIFETIME.total_seconds())


def load_listings(search: Search, *, storable_only: bool = False) -> list[Listing]:
    if not outside_sources(search):
        return []
    stored = dict(search.listings.values_list("source", "content"))
    contents = (
        stored.get(name) or (None if storable_only else caches["transient"].get(_cache_key(search, name)))
        for name in outside_sources(search)
    )
    return [Listing(**content) for content in contents if content]


def note_fault(search: Search, words: str | None) -> None:
    """Why its job stopped. That is kept in memory, as the cause may be that nothing can be stored."""
    caches["transient"].set(_cache_key(search, "fault"), words, TRANSIENT_LIFETIME.total_seconds())


def fault_of(search: Search) -> str | None:
    return caches["transient"].get(_cache_key(search, "fault")) if outside_sources(search) else None


def _cache_key(search: Search, source: str) -> str:
    return f"listing:{search.pk}:{search.created_at.timestamp()}:{source}"


@dataclass(frozen=True, slots=True)
class Progress:
    listed: int
    read: int
    failures: dict[str, str]

    @property
    def settled(self) -> int:
        return self.read + len(self.failures)


def progress_of(listings: Sequence[Listing]) -> Progress:
    return Progress(
        listed=len({url for listing in listings for url in listing.urls}),
        read=len({url for listing in listings for url in listing.documents}),
        failures={url: cause for listing in listings for url, cause in listing.failures.items()},
    )


def warnings_of(search: Search, listings: Sequence[Listing], answered: bool) -> list[str]:
    warnings = [warning for listing in listings for warning in listing.warnings]
    failed = [listing for listing in listings if listing.error]
    progress = progress_of(listings)
    if failed and not progress.listed and all(listing.unreachable for listing in failed):
        names = _joined([listing.label for listing in failed])
        fallback = " These results come from the library alone." if "library" in search.source_names else ""
        warnings.append(f"{names} could not be reached; the network seems to be down.{fallback}")
    else:
        warnings += (f"{listing.label} {listing.error.rstrip('.')}." for listing in failed)
    if progress.failures:
        warnings.append(f"{len(progress.failures)} of {progress.listed} documents could not be read.")
    has_begun = search.state != Search.State.QUEUED
    lacks_a_list = answered and has_begun and len(listings) < len(outside_sources(search))
    if (fault := fault_of(search)) or search.is_lost or lacks_a_list:
        warnings += [fault] if fault else []
        warnings.append("This search was interrupted, so the results may be incomplete. Search again to resume it.")
    elif answered and search.state != Search.State.FINISHED:
        warnings += (f"{listing.label} did not answer in time." for listing in listings if not listing.closed)
        if search.state == Search.State.QUEUED:
            warnings.append("No worker has taken this search up yet, so only the library was asked.")
        elif late := progress.listed - progress.settled:
            warnings.append(
                f"{late} of {progress.listed} documents are still being read. Search again to include them."
            )
    return list(dict.fromkeys(warnings))


def _joined(names: list[str]) -> str:
    return " and ".join(filter(None, (", ".join(names[:-1]), names[-1])))
