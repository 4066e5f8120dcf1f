"""The answer to a search as it stands now."""

import hashlib
from dataclasses import dataclass, replace
from typing import Any

from django.conf import settings
from django.core.cache import cache

from search.labels.history import fields_of
from search.labels.models import Grade
from search.labels.overrides import amend, unlisted_documents
from search.labels.terms import by_key, own_labels
from search.language.framing import without_closing
from search.library.access import Audience, visible_documents
from search.library.hits import Stored, hits_of, stored
from search.ranking.rankers import rank
from search.searches.evidence import among, as_meant, listed_documents, query_of
from search.searches.listings import Listing, Progress, load_listings, progress_of, warnings_of
from search.searches.models import Search
from search.searches.options import Options
from search.searches.rankers import active_models
from search.searches.results import result_data, with_corrections
from search.searches.reuse import is_answered

DOUBTFUL_LIKELIHOOD = 0.3


@dataclass(frozen=True, slots=True)
class Answer:
    """`hidden` are the results that were taken out for being labelled wrong. A formula query has a `formula`."""

    options: Options
    results: list[dict[str, Any]]
    hidden: list[dict[str, Any]]
    document_ids: list[int]
    warnings: list[str]
    progress: Progress
    answered: bool
    formula: dict[str, Any] | None = None

    @property
    def documents(self) -> int:
        return len(self.document_ids)

    @property
    def doubtful(self) -> bool:
        """No result is likely to be right."""
        if any(result["label"] and result["label"]["grade"] == Grade.RIGHT for result in self.results):
            return False
        likelihoods = [result["likelihood"] for result in self.results]
        return bool(likelihoods) and None not in likelihoods and max(likelihoods) < DOUBTFUL_LIKELIHOOD

    def as_json(self, query: str) -> dict[str, Any]:
        return {
            "query": query,
            "results": self.results,
            "warnings": self.warnings,
            "formula": self.formula,
            "doubtful": self.doubtful,
            "hidden": len(self.hidden),
            "ranker": self.options.ranker,
            "documents": self.documents,
            "unread": [{"url": url, "error": error} for url, error in self.progress.failures.items()],
        }


def answer(search: Search, options: Options) -> Answer:
    """Ranks again only if something that ranking depends on has changed."""
    answered, listings, models = is_answered(search), load_listings(search), active_models()
    query, within = query_of(search, listings), options.documents()
    labels_of = {term: own_labels(term) for term in (without_closing(query.term), query.term) if term}
    labels = [label for some in labels_of.values() for label in some]
    documents = stored(listed_documents(search, listings, within))
    labelled = unlisted_documents((label for label in labels if label.grade == Grade.RIGHT), documents)
    unlisted = stored(among(labelled, within)) if labelled else []
    said = [fields_of(label) for label in labels]
    key = cache_key(query, _as_ranked(documents, listings), unlisted, options, models.name, said)
    if (ranked := cache.get(key)) is None:
        hits = hits_of(documents)
        meant = as_meant(query, hits)
        known = by_key(labels_of[meant.term]) if meant != query else {}
        known |= by_key(labels_of.get(query.term, ()))
        shown = amend(rank(options.ranker, meant, hits, models), hits + hits_of(unlisted), known, options.top)
        ranked = [[result_data(each, meant.term, hits) for each in part] for part in shown]
        cache.set(key, ranked)
    results, hidden = ranked
    warnings, progress = notices_for(options.audience, search, listings, answered)
    document_ids = [each.document for each in documents]
    return Answer(options, with_corrections(results), hidden, document_ids, warnings, progress, answered)


def notices_for(
    audience: Audience, search: Search, listings: list[Listing], answered: bool
) -> tuple[list[str], Progress]:
    """Where the sources may list a private network, a visitor learns none of their addresses."""
    warnings, progress = warnings_of(search, listings, answered), progress_of(listings)
    if audience > Audience.VISITOR:
        return warnings, progress
    listed = [document for listing in listings for document in listing.document_ids]
    if listed and len(among(listed, visible_documents(audience))) < len(listed):
        warnings.append("Some of the pages found are private. Sign in to search them.")
    return warnings, replace(progress, failures={}) if settings.TERMULA.allowed_networks else progress


def _as_ranked(documents: list[Stored], listings: list[Listing]) -> list[Stored]:
    """The rest of a PDF that was read for this search hardly changes its answer, so all are awaited to rank again."""
    if all(each.is_whole for each in documents):
        return documents
    own = {document for listing in listings for document in listing.document_ids}
    return [each._replace(conversion=0, is_whole=False) if each.document in own else each for each in documents]


def cache_key(*inputs: object) -> str:
    return hashlib.sha256(repr((inputs, settings.TERMULA.samples)).encode()).hexdigest()
