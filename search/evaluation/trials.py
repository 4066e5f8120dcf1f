"""Rank one labelled term in every way that a report needs. The labels only grade what the rankers return."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import islice
from typing import Literal, TypedDict

from search.evaluation.folds import was_trained_on
from search.evaluation.metrics import DEPTH, Graded
from search.evaluation.training.fold_models import held_out
from search.formulas.readings import Hit
from search.labels.models import Grade, Label
from search.labels.overrides import locate
from search.labels.terms import by_key, usable_labels
from search.language.framing import without_closing
from search.language.terms import Term
from search.ranking.evidence import Query, Ranked
from search.ranking.model_set import Models, shipped_models
from search.ranking.rankers import RANKERS, SIGNALS, rank
from search.searches.evidence import gather, restricted
from search.searches.listings import load_listings
from search.searches.models import Search
from search.searches.options import Only

MIX = "MIX"
PARTS: dict[str, Only | None] = {"PDF": "pdf", "HTML": "html", MIX: None}
Trained = Literal["shipped", "here", ""]


class Part(TypedDict):
    """A term's documents of one kind: the grades of the formulas in them, and each ranker's top ten."""

    documents: int
    formulas: int
    right: int
    grades: dict[str, int]
    lists: dict[str, list[str]]


class Trial(TypedDict):
    """`without` has a top ten of MIX for each ranker and signal. `unfound` counts right labels in no document.

    `key` is the query id in TREC files, whose columns are parted by spaces.
    """

    term: str
    key: str
    sample: bool
    trained: Trained
    unfound: int
    parts: dict[str, Part]
    without: dict[str, dict[str, list[str]]]


def trained_on(term: Term, models: Models) -> Trained:
    return (
        "shipped" if was_trained_on(shipped_models(), term.key) else "here" if was_trained_on(models, term.key) else ""
    )


def try_term(labels: Sequence[Label], models: Models, *, ablation: bool) -> Trial | None:
    """None if no stored document goes with the term."""
    term = Term(labels[0].term)
    if (stored := ranking_input(term)) is None:
        return None
    query, all_hits = stored
    inherited = _inherited(term, query.term, with_samples=any(label.is_sample for label in labels))
    known = by_key(inherited) | by_key(labels)
    unseen, parts = held_out(models, query.term.key), {}
    for name, only in PARTS.items():
        hits = restricted(all_hits, only)
        parts[name] = part = _part(hits, known)
        part["lists"] = {ranker: _top(rank(ranker, query, hits, unseen), known) for ranker in RANKERS}
    without: dict[str, dict[str, list[str]]] = {
        ranker: {signal: _top(rank(ranker, query, all_hits, unseen, without=signal), known) for signal in signals}
        for ranker, signals in SIGNALS.items()
        if ablation
    }
    right = {label.formula_key for label in known.values() if label.grade == Grade.RIGHT}
    return {
        "term": term.text,
        "key": term.key.replace(" ", "_"),
        "sample": any(label.is_sample for label in labels),
        "trained": trained_on(query.term, models),
        "unfound": len(right - parts[MIX]["grades"].keys()),
        "parts": parts,
        "without": without,
    }


def graded(trial: Trial, ranker: str, part: str = MIX, without: str = "") -> Graded:
    grades = trial["parts"][part]["grades"]
    results = trial["without"][ranker][without] if without else trial["parts"][part]["lists"][ranker]
    return Graded([grades.get(name) for name in results], list(grades.values()))


def _inherited(typed: Term, meant: Term, *, with_samples: bool) -> list[Label]:
    if meant.key == typed.key:
        return []
    return list(usable_labels(with_samples=with_samples).filter(term_key=meant.key).exclude(grade=None))


def _part(hits: Sequence[Hit], known: Mapping[str, Label]) -> Part:
    present = {candidate.key for candidate in locate(set(known), hits)}
    grades: dict[str, int] = {}
    for key in sorted(present):
        # A second spelling of a labelled formula earns nothing, but it is not unjudged.
        name = known[key].formula_key
        while name in grades:
            name += "+"
        grades[name] = 0 if name.endswith("+") else known[key].grade or 0
    return {
        "documents": len(hits),
        "formulas": len(present | {candidate.key for hit in hits for candidate in hit.candidates()}),
        "right": list(grades.values()).count(Grade.RIGHT),
        "grades": grades,
        "lists": {},
    }


def _top(ranking: Iterable[Ranked], known: Mapping[str, Label]) -> list[str]:
    names: list[str] = []
    for key in (ranked.candidate.key for ranked in islice(ranking, DEPTH)):
        name = known[key].formula_key if key in known else key
        while name in names:
            name += "+"
        names.append(name)
    return names


def term_meant(term: Term) -> Term:
    """As it is ranked: "kinetic energy" for "kinetic energy formula", if its documents bear that out."""
    stored = without_closing(term) and ranking_input(term)
    return stored[0].term if stored else term


def ranking_input(term: Term) -> tuple[Query, list[Hit]] | None:
    """From the term's latest search that stored documents, expired or not, or else from the library.

    A list that its service forbids us to store is never used.
    """
    for search in Search.objects.filter(term_key=term.key, state=Search.State.FINISHED).order_by("-pk"):
        listings = load_listings(search, storable_only=True)
        if any(listing.documents for listing in listings):
            query, hits = gather(search, listings)
            if hits:
                return query, hits
    query, hits = gather(Search(term=term.text, sources="library"), [])
    return (query, hits) if hits else None
