"""The rankers, by the names that users choose them by."""

from collections.abc import Iterator, Sequence
from typing import Literal, get_args

from search.ranking import paper
from search.ranking.bundle import Models
from search.ranking.evidence import Hit, Query, Ranked

Ranker = Literal["paper"]
RANKERS: tuple[Ranker, ...] = get_args(Ranker)
DEFAULT_RANKER: Ranker = "paper"
SIGNALS: dict[Ranker, tuple[str, ...]] = {"paper": paper.POINTS}


def rank(ranker: Ranker, query: Query, hits: Sequence[Hit], models: Models, without: str = "") -> Iterator[Ranked]:
    """Each formula once, best first, by models that never saw the term. `without` leaves out one of SIGNALS[ranker]."""
    seen = set()
    for ranked in paper.rank(query, hits, models.svm.for_term(query.term.key).looks_right, without):
        if ranked.candidate.key not in seen:
            seen.add(ranked.candidate.key)
            yield ranked
