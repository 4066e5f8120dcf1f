"""The answer to a search as it stands now."""

import hashlib
from dataclasses import dataclass
from typing import Any

from django.conf import settings
from django.core.cache import cache

from search.evaluation.history import fields_of
from search.evaluation.labels import by_key, own_labels
from search.evaluation.models import Grade
from search.evaluation.overrides import amend, unlisted_hits
from search.language.terms import Term
from search.library.lookup import library_stamp
from search.ranking.rankers import rank
from search.searches.gathering import among, gather
from search.searches.listings import load_listings
from search.searches.models import Search
from search.searches.notices import Progress, progress_of, warnings_of
from search.searches.options import Options
from search.searches.results import result_data
from search.searches.starting import is_answered
from search.training.store import active_models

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
    labels = own_labels(Term(search.term))
    said = [fields_of(label) for label in labels]
    key = cache_key(search.term, search.sources, listings, options, options.stamp(), models.name, library_stamp(), said)
    if (ranked := cache.get(key)) is None:
        within = options.documents()
        query, hits = gather(search, listings, within)
        unlisted = unlisted_hits((label for label in labels if label.grade == Grade.RIGHT), hits)
        admitted = among([hit.document_id for hit in unlisted], within)
        unlisted = [hit for hit in unlisted if hit.document_id in admitted]
        shown = amend(rank(options.ranker, query, hits, models), hits + unlisted, by_key(labels), options.top)
        documents = [hit.document_id for hit in hits]
        ranked = *([result_data(each, query.term, hits) for each in part] for part in shown), documents
        cache.set(key, ranked)
    results, hidden, documents = ranked
    warnings = warnings_of(search, listings, answered)
    return Answer(options, results, hidden, documents, warnings, progress_of(listings), answered)


def cache_key(*inputs: object) -> str:
    return hashlib.sha256(repr((inputs, settings.TERMULA.samples)).encode()).hexdigest()
