"""What each source gave a search, and how far its documents have come."""

from dataclasses import asdict, dataclass, field
from datetime import timedelta

from django.core.cache import caches

from search.searches.models import Search, StoredListing
from search.sources.registry import terms_of

TRANSIENT_LIFETIME = timedelta(minutes=10)


@dataclass
class Listing:
    """`urls` are in the source's order. Each ends up in `documents`, with its id, or in `failures`, with the cause."""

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
