"""Turn what a search has gathered so far into the input of a ranker."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import chain, zip_longest

from django.db.models import QuerySet

from search.formulas.readings import Hit
from search.language.framing import meant
from search.language.terms import Term
from search.library.hits import load_hits, search_library
from search.library.models import Document
from search.ranking.evidence import Query
from search.searches.listings import Listing
from search.searches.models import Search
from search.searches.options import Only


def gather(search: Search, listings: Sequence[Listing]) -> tuple[Query, list[Hit]]:
    hits = load_hits(listed_documents(search, listings))
    return as_meant(query_of(search, listings), hits), hits


def as_meant(query: Query, hits: Sequence[Hit]) -> Query:
    texts = ((hit.reading.document.text, hit.reading.folded) for hit in hits)
    return replace(query, term=meant(query.term, texts))


def query_of(search: Search, listings: Sequence[Listing]) -> Query:
    return Query(
        Term(search.term),
        marked=_distinct(listing.marked for listing in listings),
        synonyms=_distinct(listing.synonyms for listing in listings),
        defining_formulas=_distinct(listing.defining_formulas for listing in listings),
    )


def listed_documents(
    search: Search, listings: Sequence[Listing], within: QuerySet[Document] | None = None
) -> list[int]:
    """The sources take turns in the list: each one's first hit, then each one's second.

    The library is asked now, not when the search ran, so that the answer follows what is added and removed.
    """
    lists = {listing.source: listing.document_ids for listing in listings}
    if "library" in search.source_names:
        lists["library"] = search_library(Term(search.term), within)
    in_turns = chain.from_iterable(zip_longest(*(lists.get(name, []) for name in search.source_names)))
    return among([document for document in in_turns if document is not None], within)


def among(documents: list[int], within: QuerySet[Document] | None) -> list[int]:
    if within is None:
        return documents
    admitted = set(within.filter(pk__in=documents).values_list("pk", flat=True))
    return [document for document in documents if document in admitted]


def restricted(hits: Iterable[Hit], only: Only | None) -> list[Hit]:
    return [hit for hit in hits if only in (None, hit.reading.document.format)]


def _distinct(lists: Iterable[list[str]]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(chain.from_iterable(lists)))
