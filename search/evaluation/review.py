"""What staff are shown to label: the rankers' own results, with no label moving or hiding any."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any

from django.core.cache import cache
from django.db.models import Count, Max

from search.evaluation.trials import ranking_input, term_meant
from search.formulas.readings import Candidate, Hit
from search.labels.models import Label
from search.labels.overrides import Shown, locate, unlisted_documents
from search.labels.terms import by_key, own_labels, usable_labels
from search.language.folding import fold
from search.language.terms import Term
from search.library.hits import library_stamp, load_hits
from search.ranking.rankers import rank
from search.searches.answers import cache_key
from search.searches.evidence import restricted
from search.searches.models import Search
from search.searches.options import Options
from search.searches.rankers import active_models
from search.searches.results import label_only_data, results_data, with_corrections, with_label

Result = dict[str, Any]

QUEUE_TERMS = 5
QUEUE_LENGTH = 20
MOST_FOUND = 30
_MOST_TERMS_TRIED = 25
_LEAD_SEARCHED = 150


@dataclass(frozen=True, slots=True)
class Queue:
    """`next_start` leads to the terms after these, if there are any."""

    entries: list[tuple[Term, Result]]
    next_start: int | None


def queue(options: Options, start: int = 0) -> Queue:
    """The unjudged results of a few terms, first places first. Terms with the fewest labels come up first."""
    terms = _terms_by_need()
    waiting: list[list[tuple[Term, Result]]] = []
    end = start
    for term in terms[start : start + _MOST_TERMS_TRIED]:
        end += 1
        if unjudged := [(term, result) for result in ranked_results(term, options) if not _is_judged(result)]:
            waiting.append(unjudged)
        if len(waiting) == QUEUE_TERMS:
            break
    entries = sorted((entry for each in waiting for entry in each), key=lambda entry: entry[1]["place"])
    return Queue(entries[:QUEUE_LENGTH], end if end < len(terms) else None)


def ranked_results(term: Term, options: Options) -> list[Result]:
    """In the ranker's own order. Labels are put on afterwards, so that labelling ranks nothing again."""
    models = active_models()
    searches = list(Search.objects.filter(term_key=term.key).values_list("pk", "state"))
    key = cache_key("unamended", term.text, searches, options, models.name, library_stamp())
    if (results := cache.get(key)) is None:
        results = []
        if stored := ranking_input(term):
            query, hits = stored[0], restricted(stored[1], options.only)
            best = [
                Shown(each.candidate, each) for each in islice(rank(options.ranker, query, hits, models), options.top)
            ]
            results = [each | {"place": place} for place, each in enumerate(results_data(best, term, hits), 1)]
        cache.set(key, results)
    known = _known(term)
    # One at a time: a result that its correction makes the twin of another still needs a grade.
    return [with_corrections([with_label(result, known.get(result["key"]))])[0] for result in results]


def labelled_results(term: Term) -> list[Result]:
    """Every label of the term, best grade first, each with its source if a stored document holds the formula."""
    labels, hits = _all_labels(term), _stored_hits(term)
    known = by_key(labels)
    places: dict[Label, Candidate] = {}
    for candidate in locate(set(known), [*hits, *load_hits(unlisted_documents(labels, hits))]):
        places.setdefault(known[candidate.key], candidate)
    in_force = sorted(set(known.values()), key=lambda label: (label.grade is None, -(label.grade or 0), label.pk))
    shown = [Shown(candidate, None, label) for label, candidate in places.items()]
    placed = dict(zip(places, results_data(shown, term, hits), strict=True))
    return [placed.get(label) or label_only_data(label) for label in in_force]


def find_formulas(term: Term, text: str) -> list[Result]:
    """Among all the formulas of the term's documents, by a piece of TeX or by the words just before."""
    hits, known = _stored_hits(term), _known(term)
    found: dict[str, Candidate] = {}
    for candidate in _matches(hits, text):
        found.setdefault(candidate.key, candidate)
        if len(found) == MOST_FOUND:
            break
    return results_data([Shown(each, None, known.get(key)) for key, each in found.items()], term, hits)


def _matches(hits: list[Hit], text: str) -> Iterator[Candidate]:
    piece, words = _bare(text), fold(text).strip()
    everything = [
        Candidate(hit, index) for hit in hits for index in range(len(hit.reading.table)) if hit.can_show(index)
    ]
    by_tex = [each for each in everything if piece and piece in _bare(each.formula.tex or "")]
    yield from sorted(by_tex, key=lambda each: len(each.formula.tex or ""))
    for each in everything:
        offset = each.formula.offset
        if each.formula.display and words in each.hit.reading.folded[max(offset - _LEAD_SEARCHED, 0) : offset]:
            yield each


def _bare(tex: str) -> str:
    return re.sub(r"\\[,;:! ]|\\left|\\right|[\s{}$&]", "", tex)


def _stored_hits(term: Term) -> list[Hit]:
    stored = ranking_input(term)
    return stored[1] if stored else []


def _known(term: Term) -> dict[str, Label]:
    """The labels of the term as it is meant lie beneath its own."""
    meant = term_meant(term)
    inherited = by_key(own_labels(meant)) if meant.key != term.key else {}
    known = by_key(_all_labels(term))
    return known | inherited | {key: label for key, label in known.items() if not label.is_sample}


def _all_labels(term: Term) -> list[Label]:
    return list(usable_labels(with_samples=True).filter(term_key=term.key))


def _is_judged(result: Result) -> bool:
    """A sample label is no judgment of this site's."""
    return bool(result["label"]) and result["label"]["grade"] is not None and not result["label"]["sample"]


def _terms_by_need() -> list[Term]:
    """Every term that was searched for or labelled; among equals, the latest searched."""
    latest = Search.objects.values("term_key").annotate(latest=Max("pk")).values("latest")
    texts = dict(Search.objects.filter(pk__in=latest).order_by("-pk").values_list("term_key", "term"))
    for key, text in usable_labels(with_samples=True).order_by("pk").values_list("term_key", "term"):
        texts.setdefault(key, text)
    counts = dict(Label.objects.filter(is_sample=False).values_list("term_key").annotate(Count("pk")))
    return [Term(texts[key]) for key in sorted(texts, key=lambda key: counts.get(key, 0))]
