"""Turn what a search has gathered so far into the input of a ranker."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice, zip_longest

from django.db.models import QuerySet

from search.formulas.readings import Hit
from search.language.framing import meant
from search.language.intent import Intent, understand
from search.language.terms import Term, shared_term
from search.library.access import Audience, visible_documents
from search.library.formula_search import rank_formulas
from search.library.hits import MOST_DOCUMENTS, load_hits
from search.library.models import Document
from search.library.stating import stating_documents
from search.library.text_index import documents_naming, find_together, with_loose_matches
from search.ranking.evidence import Query
from search.ranking.learned.properties import statement_patterns
from search.ranking.learned.shortlist import has_formula_by
from search.searches.listings import Listing
from search.searches.models import Search
from search.searches.options import Only
from search.searches.questions import intent_of
from search.sources.handbook import vocabulary

MOST_NAMES = 10
_MOST_LOOKED_AT, _ENOUGH_IN_CONTEXT = 240, 8  # documents


def gather(search: Search, listings: Sequence[Listing]) -> tuple[Query, list[Hit]]:
    """All that a search has, for evaluation and training. The handbook's formulas are no part of it."""
    within = visible_documents(Audience.STAFF)
    query = query_for(intent_of(Term(search.term), Audience.STAFF), listings, within)
    hits = load_hits(listed_documents(query, search, listings, within))
    return as_meant(query, hits), hits


def as_meant(query: Query, hits: Sequence[Hit]) -> Query:
    texts = ((hit.reading.document.text, hit.reading.folded) for hit in hits)
    return query if query.concept else replace(query, term=meant(query.term, texts))


def query_of(search: Search, listings: Sequence[Listing]) -> Query:
    """What a reader process needs, to pick a document's pages."""
    return replace(query_for(understand(search.term, vocabulary(), lambda _: 0), listings), vocabulary=None)


def query_for(intent: Intent, listings: Sequence[Listing], within: QuerySet[Document] | None = None) -> Query:
    names = (*intent.aliases, *(vocabulary().other_names(intent.concept) if intent.concept else ()))
    spellings = (intent.term.text, *(intent.concept.en if intent.concept else ()))
    patterns = statement_patterns(intent.role, spellings) if intent.role and within is not None else []
    matches = (match for tex in patterns if within is not None for match in rank_formulas(tex, within))
    return Query(
        intent.term,
        marked=_distinct(listing.marked for listing in listings),
        # What a source knows of "X of Y" is about X or about Y.
        synonyms=() if intent.role else _distinct(listing.synonyms for listing in listings),
        defining_formulas=() if intent.role else _distinct(listing.defining_formulas for listing in listings),
        names=names[:MOST_NAMES],
        role=intent.role,
        concept=intent.concept and intent.concept.id,
        statements=frozenset(each.key for each in matches if each.match.kind != "similar"),
        vocabulary=vocabulary(),
    )


def listed_documents(
    query: Query, search: Search, listings: Sequence[Listing], within: QuerySet[Document]
) -> list[int]:
    """The sources take turns in the list: each one's first hit, then each one's second.

    The library is asked now, not when the search ran, so that the answer follows what is added and removed.
    """
    lists = {listing.source: among(listing.document_ids, within) for listing in listings}
    if "library" in search.source_names:
        lists["library"] = _in_library(query, within)
    in_turns = chain.from_iterable(zip_longest(*(lists.get(name, []) for name in search.source_names)))
    return [document for document in in_turns if document is not None]


def _in_library(query: Query, within: QuerySet[Document]) -> list[int]:
    names = list(map(shared_term, (query.term.text, *query.names)))
    if query.role is None:
        return _by_context(names, within)
    stating = [each[0] for each in stating_documents(sorted(query.statements), within).values()]
    naming = find_together(names, [Term(name) for name in (*query.role.en, *query.role.ja)], within, MOST_DOCUMENTS)
    return list(dict.fromkeys(stating + naming))[:MOST_DOCUMENTS]


def _by_context(names: list[Term], within: QuerySet[Document]) -> list[int]:
    """The best documents as wholes. If few of them have a formula by the term, also those further down that do."""

    def in_context(some: list[int]) -> Iterator[int]:
        return (hit.document_id for hit in load_hits(some) if has_formula_by(names, hit.reading))

    documents = islice(documents_naming(names, within, _MOST_LOOKED_AT), _MOST_LOOKED_AT)
    if len(best := list(islice(documents, MOST_DOCUMENTS))) < MOST_DOCUMENTS:
        return with_loose_matches(best, names, within, MOST_DOCUMENTS)
    wanted = _ENOUGH_IN_CONTEXT - len(list(islice(in_context(best), _ENOUGH_IN_CONTEXT)))
    batches = iter(lambda: list(islice(documents, MOST_DOCUMENTS)), [])
    return [*best, *islice(chain.from_iterable(map(in_context, batches)), wanted)]


def among(documents: list[int], within: QuerySet[Document]) -> list[int]:
    admitted = set(within.filter(pk__in=documents).values_list("pk", flat=True)) if documents else ()
    return [document for document in documents if document in admitted]


def restricted(hits: Iterable[Hit], only: Only | None) -> list[Hit]:
    return [hit for hit in hits if only in (None, hit.reading.document.format)]


def _distinct(lists: Iterable[list[str]]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(chain.from_iterable(lists)))
