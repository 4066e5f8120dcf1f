"""The rankers, by the names that users choose them by."""

from collections.abc import Iterator, Sequence
from typing import Literal, get_args

from search.formulas.readings import Hit
from search.ranking import paper
from search.ranking.evidence import Query, Ranked
from search.ranking.learned import ranker as learned
from search.ranking.model_set import Models

Ranker = Literal["learned", "paper"]
RANKERS: tuple[Ranker, ...] = get_args(Ranker)
DEFAULT_RANKER: Ranker = "learned"
SIGNALS: dict[Ranker, tuple[str, ...]] = {"learned": learned.SIGNALS, "paper": paper.POINTS}


def rank(ranker: Ranker, query: Query, hits: Sequence[Hit], models: Models, without: str = "") -> Iterator[Ranked]:
    """Each formula once, best first. `without` leaves out one of SIGNALS[ranker]."""
    if ranker == "paper":
        ranking = paper.rank(query, hits, models.svm.looks_right, without)
    else:
        ranking = learned.rank(query, hits, models.learned, without)
    seen = set()
    for ranked in ranking:
        if ranked.candidate.key not in seen:
            seen.add(ranked.candidate.key)
            yield ranked
