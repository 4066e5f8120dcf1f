"""The labels of each term, by the keys under which the library holds their formulas today."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby
from operator import attrgetter

from django.conf import settings
from django.db.models import QuerySet

from search.labels.models import Grade, Label
from search.labels.places import key_at
from search.language.terms import Term
from search.library.hits import load_hits
from search.library.models import Document, Formula
from search.runtime.database import select


@dataclass(frozen=True)
class LabelledTerm:
    """`grades` are 2 right, 1 related and 0 wrong, by formula key. An image has no entry in `texs`."""

    term: Term
    grades: dict[str, int]
    texs: dict[str, str]


def labelled_terms(*, with_samples: bool = False) -> list[LabelledTerm]:
    terms = []
    for labels in graded_labels(with_samples=with_samples):
        known = by_key(labels)
        grades = {key: label.grade for key, label in known.items() if label.grade is not None}
        texs = {key: label.shown_tex for key, label in known.items() if label.shown_tex}
        terms.append(LabelledTerm(Term(labels[0].term), grades, texs))
    return terms


def graded_labels(*, with_samples: bool) -> list[list[Label]]:
    """A list for each term."""
    labels = usable_labels(with_samples=with_samples).exclude(grade=None).order_by("term_key", "pk")
    return [list(group) for _, group in groupby(labels, attrgetter("term_key"))]


def usable_labels(*, with_samples: bool) -> QuerySet[Label]:
    return Label.objects.all() if with_samples and settings.TERMULA.samples else Label.objects.filter(is_sample=False)


def own_labels(term: Term) -> list[Label]:
    return list(Label.objects.filter(term_key=term.key, is_sample=False).order_by("pk"))


def own_labels_of(terms: Sequence[Term]) -> dict[Term, list[Label]]:
    """In the order of the terms. Of those with one key, the last stands for all."""
    by_term_key = {term.key: term for term in terms}
    found: dict[Term, list[Label]] = {term: [] for term in terms if by_term_key[term.key] is term}
    ids = [row["id"] for row in select(Label, ("id",), term_key=by_term_key, is_sample=[False])]
    for label in Label.objects.filter(pk__in=ids).order_by("pk") if ids else ():
        found[by_term_key[label.term_key]].append(label)
    return found


def corrections(keys: Iterable[str] | None = None) -> dict[str, str]:
    """The newest corrected TeX of each formula, by its key. It holds under every term."""
    columns = ("formula_key", "corrected_tex", "labelled_at")
    rows = (
        Label.objects.exclude(corrected_tex="").values(*columns)
        if keys is None
        else select(Label, columns, formula_key=set(keys))
    )
    in_order = sorted(rows, key=lambda row: row["labelled_at"])
    return {row["formula_key"]: row["corrected_tex"] for row in in_order if row["corrected_tex"]}


def by_key(labels: Iterable[Label]) -> dict[str, Label]:
    """A label goes by its formula's key, its correction's, and that of whatever is now read in its place.

    Where labels meet on a key, the site's own beats a sample, then the formula's own, then the newest.
    """
    known: dict[str, Label] = {}
    in_order = sorted(labels, key=lambda label: (not label.is_sample, label.labelled_at))
    for _, group in groupby(in_order, attrgetter("is_sample")):
        alike = list(group)
        known |= _read_anew(alike)
        # A low grade may be the misreading's, and says nothing of the formula that it was corrected to.
        known |= {
            each.corrected_key: each for each in alike if each.corrected_key and each.grade in (None, Grade.RIGHT)
        }
        known |= {label.formula_key: label for label in alike}
    return known


def _read_anew(labels: Sequence[Label]) -> dict[str, Label]:
    placed = [label for label in labels if label.url]
    if not placed:
        return {}
    address = "conversion__original__documents__url"
    formulas = Formula.objects.filter(key__in={label.formula_key for label in placed})
    still_there = set(formulas.values_list(address, "key"))
    lost = [label for label in placed if (label.url, label.formula_key) not in still_there]
    documents = Document.objects.filter(url__in={label.url for label in lost}).values_list("url", "pk")
    readings = {url: hit.reading for url, pk in documents for hit in load_hits([pk])}
    return {key: label for label in lost if label.url in readings and (key := key_at(label, readings[label.url]))}
