"""The answer to a search as it stands now."""

import hashlib
from dataclasses import dataclass
from itertools import islice
from typing import Any

from django.conf import settings
from django.core.cache import cache

from search.library.lookup import library_stamp
from search.ranking.rankers import DEFAULT_RANKER, Ranker, rank
from search.searches.gathering import Only, gather, restricted
from search.searches.listings import load_listings
from search.searches.models import Search
from search.searches.notices import Progress, progress_of, warnings_of
from search.searches.results import result_data
from search.searches.starting import is_answered
from search.training.store import active_models

MOST_RESULTS = 200
DOUBTFUL_LIKELIHOOD = 0.15


@dataclass(frozen=True, slots=True)
class Options:
    ranker: Ranker = DEFAULT_RANKER
    only: Only | None = None
    top: int = 10


@dataclass(frozen=True, slots=True)
class Answer:
    options: Options
    results: list[dict[str, Any]]
    documents: int
    warnings: list[str]
    progress: Progress
    answered: bool

    @property
    def doubtful(self) -> bool:
        """No result is likely to be right."""
        likelihoods = [result["likelihood"] for result in self.results]
        return bool(likelihoods) and None not in likelihoods and max(likelihoods) < DOUBTFUL_LIKELIHOOD

    def as_json(self, query: str) -> dict[str, Any]:
        return {
            "query": query,
            "results": self.results,
            "warnings": self.warnings,
            "doubtful": self.doubtful,
            "ranker": self.options.ranker,
            "documents": self.documents,
            "unread": [{"url": url, "error": error} for url, error in self.progress.failures.items()],
        }


def answer(search: Search, options: Options) -> Answer:
    """Ranks again only if something that ranking depends on has changed."""
    answered, listings, models = is_answered(search), load_listings(search), active_models()
    inputs = (search.term, search.sources, listings, options, models.name, library_stamp(), settings.TERMULA.samples)
    cache_key = hashlib.sha256(repr(inputs).encode()).hexdigest()
    if (ranked := cache.get(cache_key)) is None:
        query, hits = gather(search, listings)
        hits = restricted(hits, options.only)
        best = islice(rank(options.ranker, query, hits, models), options.top)
        ranked = [result_data(each, query.term, hits) for each in best], len(hits)
        cache.set(cache_key, ranked)
    results, documents = ranked
    return Answer(options, results, documents, warnings_of(search, listings, answered), progress_of(listings), answered)
