"""How long a search is reused, and dropping what it stored. Nothing that a person added or judged is dropped."""

from collections.abc import Iterable, Sequence
from datetime import timedelta

from django.conf import settings
from django.core.cache import caches
from django.db.models import F, Q, QuerySet, Sum
from django.db.models.functions import Length
from django.utils import timezone

from search.collections.models import Collection
from search.labels.models import Label
from search.library.documents import remove, writing
from search.library.models import Document
from search.searches.listings import TOO_LATE, TRANSIENT_LIFETIME, Listing, load_listings
from search.searches.models import Search, StoredListing
from search.sources.base import Source

LIFETIME = timedelta(days=7)
WEB_DOCUMENT_KEPT = timedelta(days=180)
_SEARCH_KEPT = timedelta(hours=1)  # past its expiry, for a page that is still open
_A_TRANSACTION = 20
_SECONDS_BETWEEN_DROPS = 60
# Measured on the corpus, with the indexes.
_BYTES_A_CHARACTER, _BYTES_A_FORMULA = 1, 200
_ROOM = (
    Length("original__compressed")
    + _BYTES_A_CHARACTER * F("original__conversion__text_length")
    + _BYTES_A_FORMULA * F("original__conversion__formula_count")
)


def lifetime_of(sources: Sequence[Source], listings: Sequence[Listing], may_succeed_later: bool) -> timedelta:
    """A search that lacks a source or many documents is shown to whoever is waiting, and then tried again."""
    prompt = [listing for source, listing in zip(sources, listings, strict=True) if not source.is_slow]
    if (
        any(listing.error or listing.warnings for listing in listings)
        or any(len(each.failures) > len(each.documents) or TOO_LATE in each.failures.values() for each in prompt)
        or sum(len(each.failures) - len(each.documents) for each in listings) > 0
    ):
        return timedelta(seconds=30)
    if not all(source.terms.may_store_lists for source in sources):
        return TRANSIENT_LIFETIME / 2
    return timedelta(hours=1) if may_succeed_later else LIFETIME


def drop_expired_after(search: Search) -> None:
    """Commands need this, as only a server tidies by the clock. The search's own documents are yet to be shown."""
    if caches["transient"].add("expired-lately", True, _SECONDS_BETWEEN_DROPS):
        drop_expired(spared=[each for listing in load_listings(search) for each in listing.document_ids])


def drop_expired(spared: Iterable[int] = ()) -> None:
    labelled_terms = Label.objects.values("term_key")  # evaluation and training rest on their searches
    Search.objects.filter(expires_at__lt=timezone.now() - _SEARCH_KEPT).exclude(term_key__in=labelled_terms).delete()
    labelled = _listed(StoredListing.objects.filter(search__term_key__in=labelled_terms))
    doomed = _old_or_too_many(labelled.union(spared))
    for start in range(0, len(doomed), _A_TRANSACTION):
        with writing():
            batch = _droppable().filter(pk__in=doomed[start : start + _A_TRANSACTION])
            remove(list(batch.values_list("pk", flat=True)))
    if doomed:
        _expire_searches_that_list(set(doomed))


def _droppable() -> QuerySet[Document]:
    is_corrected = Q(verdict__corrected_subject__isnull=False) | Q(verdict__corrected_kind__isnull=False)
    web = Document.objects.filter(origin=Document.Origin.WEB)
    is_example = Q(pk__in=Collection.examples.through.objects.values("document"))
    return web.exclude(url__in=Label.objects.values("url")).exclude(is_corrected).exclude(is_example)


def _old_or_too_many(spared: set[int]) -> list[int]:
    """Those that were downloaded longest ago go first."""
    web = Document.objects.filter(origin=Document.Origin.WEB)
    excess = (web.aggregate(total=Sum(_ROOM))["total"] or 0) - settings.TERMULA.web_store_bytes
    too_old, doomed = timezone.now() - WEB_DOCUMENT_KEPT, []
    for pk, read_at, room in _droppable().order_by("read_at").values_list("pk", "read_at", _ROOM):
        if pk not in spared and (excess > 0 or read_at < too_old):
            doomed.append(pk)
            excess -= room
    return doomed


def _expire_searches_that_list(documents: set[int]) -> None:
    now = timezone.now()
    current = Search.objects.filter(state=Search.State.FINISHED, expires_at__gt=now)
    listings = StoredListing.objects.filter(search__in=current).iterator()
    lacking = {listing.search_id for listing in listings if not documents.isdisjoint(_listed([listing]))}
    Search.objects.filter(pk__in=lacking).update(expires_at=now)


def _listed(listings: Iterable[StoredListing]) -> set[int]:
    return {document for listing in listings for document in listing.content["documents"].values()}
