"""The handbook's answer as a result among the documents' own, with those that agree with it."""

from collections.abc import Iterable, Sequence
from typing import Any

from django.urls import reverse

from extraction import FORMULA_MARK, Document, Formula
from search.formulas.keys import formula_key
from search.formulas.patterns import Pattern
from search.formulas.readings import Candidate, Hit, Reading
from search.language import concepts
from search.language.intent import Intent, has_one_answer
from search.ranking.evidence import Ranked
from search.sources.handbook import Handbook, handbook

ORIGIN = "handbook"
# How often the handbook's formula is the one that was asked for, on the benchmark's queries.
_LIKELIHOOD = {True: 0.95, False: 0.25}
_SCORE = 20.0  # above any that a ranker gives


def handbook_answers(intent: Intent) -> list[Ranked]:
    """The formula that was asked for. For a thing with no one formula, such as a sphere, each of its measures."""
    if not (intent.concept and (book := handbook())):
        return []
    concept = book.concept(intent.concept.id)
    if intent.role:
        formulas = [formula for formula in concept.formulas if formula.role == intent.role.id]
    else:
        formulas = list(concept.formulas[: 1 if has_one_answer(concept.formulas[0].role) else None])
    reasons = ("It is the handbook’s formula for this.",)
    return [
        Ranked(
            _candidate(book, concept, formula, intent.term.is_japanese), _SCORE, {ORIGIN: _SCORE}, reasons, likelihood
        )
        for formula in formulas
        for likelihood in [_LIKELIHOOD[intent.is_sure]]
    ]


def handbook_statement(key: str) -> Candidate | None:
    book = handbook()
    return next((_candidate(book, *each, False) for each in book.stating(key)), None) if book else None


def agreeing(answer: Candidate, ranking: Iterable[Ranked]) -> list[Candidate]:
    """Of the formulas found for the same question, one a document that is the answer in these letters or others."""
    pattern, found = Pattern(answer.formula.tex or ""), dict[Hit, Candidate]()
    for candidate in (each.candidate for each in ranking if each.parts.get(ORIGIN, 0) > 0):
        match = pattern.match(candidate.normal)
        if candidate.formula.is_sure and match and match.kind in ("same", "renamed"):
            found.setdefault(candidate.hit, candidate)
    return list(found.values())


def handbook_data(candidate: Candidate) -> dict[str, Any]:
    """The fields in which a handbook's result differs from a document's."""
    book, name, in_japanese = handbook(), candidate.hit.url.partition(":")[2], candidate.hit.reading.is_japanese
    assert book
    concept = book.concept(name)
    formula = next(each for each in concept.formulas if formula_key(each.tex) == candidate.key)
    page = reverse("formula", args=[candidate.key], query={"concept": concept.id})
    return {
        "url": page,
        "link": page,
        "formula_page": page,
        "format": ORIGIN,
        **dict.fromkeys(("document", "index", "png")),
        "meanings": _meanings(concept.symbols, formula.tex, in_japanese),
        ORIGIN: {
            "concept": concept.id,
            "name": candidate.hit.title,
            "role": formula.role,
            "about": (in_japanese and concept.about_ja) or concept.about,
            "when": (in_japanese and formula.when_ja) or formula.when,
            "checks": list(concept.checks),
            "note": candidate.hit.credit,
        },
    }


def _meanings(symbols: Sequence[concepts.Symbol], tex: str, in_japanese: bool) -> list[dict[str, Any]]:
    return [
        {"symbol": each.tex, "meaning": (in_japanese and each.meaning_ja) or each.meaning, "unit": each.unit}
        for each in symbols
        if each.is_in(tex)
    ]


def _candidate(book: Handbook, concept: concepts.Concept, formula: concepts.Formula, in_japanese: bool) -> Candidate:
    name = concept.ja[0] if in_japanese and concept.ja else concept.en[0]
    if not has_one_answer(formula.role):
        role = book.vocabulary.role(formula.role)
        name = f"{name}の{role.ja[0]}" if in_japanese and role.ja else f"{name}: {formula.role}"
    about = (in_japanese and concept.about_ja) or concept.about
    stated = Formula(formula.tex, display=True, offset=len(about) + 1)
    reading = Reading.of(Document("text", name, f"{about} {FORMULA_MARK}", [stated]))
    credit = "Termula’s handbook, model-written" if book.is_model_written(concept) else "This site’s handbook"
    return Candidate(Hit(0, reading, f"{ORIGIN}:{concept.id}", name, origin=ORIGIN, credit=credit), 0)
