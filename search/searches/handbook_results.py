"""The handbook's answer as a result among the documents' own, with those that agree with it."""

from collections.abc import Iterable, Sequence
from typing import Any
from urllib.parse import urlencode

from django.utils.translation import get_language

from extraction import FORMULA_MARK, Document, Formula
from search.formulas.keys import formula_key
from search.formulas.patterns import Pattern
from search.formulas.readings import Candidate, Hit, Reading
from search.language import concepts
from search.language.intent import Intent, has_one_answer
from search.library.addresses import formula_address
from search.ranking.evidence import Ranked
from search.runtime.translation import translated
from search.searches.exports.entries import text_parts
from search.sources.handbook import handbook, vocabulary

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
        Ranked(_candidate(concept, formula, intent.term.is_japanese), _SCORE, {ORIGIN: _SCORE}, reasons, likelihood)
        for formula in formulas
        for likelihood in [_LIKELIHOOD[intent.is_sure]]
    ]


def handbook_statement(key: str) -> Candidate | None:
    book = handbook()
    return next((_candidate(*each, False) for each in book.stating(key)), None) if book else None


def agreeing(answer: Candidate, ranking: Iterable[Ranked]) -> list[Candidate]:
    """Of the formulas found for the same question, one a document that is the answer in these letters or others."""
    pattern, found = Pattern(answer.formula.tex or ""), dict[Hit, Candidate]()
    for candidate in (each.candidate for each in ranking if each.parts.get(ORIGIN, 0) > 0):
        match = pattern.match(candidate.normal)
        if candidate.formula.is_sure and match and match.kind in ("same", "renamed"):
            found.setdefault(candidate.hit, candidate)
    return list(found.values())


def entry_data(concept: concepts.Concept, formula: concepts.Formula, in_japanese: bool) -> dict[str, Any]:
    """What the handbook says of one of its formulas. The note is English, to be translated where it is shown."""
    book = handbook()
    assert book
    return {
        "concept": concept.id,
        "name": name_of(concept, in_japanese),
        "role": formula.role,
        "about": (in_japanese and concept.about_ja) or concept.about,
        "when": (in_japanese and formula.when_ja) or formula.when,
        "checks": list(concept.checks),
        "note": "Termula’s handbook, model-written" if book.is_model_written(concept) else "This site’s handbook",
    }


def name_of(concept: concepts.Concept, in_japanese: bool) -> str:
    return concept.ja[0] if in_japanese and concept.ja else concept.en[0]


def role_name(role: str) -> str:
    names = vocabulary().role(role).ja if is_japanese_page() else ()
    return names[0] if names else translated(role)


def is_japanese_page() -> bool:
    return get_language() == "ja"


def handbook_data(candidate: Candidate) -> dict[str, Any]:
    """The fields in which a handbook's result differs from a document's, in the language of the query."""
    return _result_fields(candidate.hit.url.partition(":")[2], candidate.key, candidate.hit.reading.is_japanese)


def in_page_language(result: dict[str, Any]) -> dict[str, Any]:
    """A result is cached for readers of either language, so this is done each time that it is shown."""
    if not is_japanese_page():
        return result
    shown: dict[str, Any] = result | {"reasons": [translated(reason) for reason in result.get("reasons", ())]}
    if result.get("origin") != ORIGIN:
        return shown
    shown |= _result_fields(result[ORIGIN]["concept"], result["key"], in_japanese=True)
    entry = shown[ORIGIN]
    shown["credit"] = entry["note"] = translated(entry["note"])
    return shown if entry["about"] == result[ORIGIN]["about"] else shown | {"sentence": text_parts(entry["about"])}


def _result_fields(concept_id: str, key: str, in_japanese: bool) -> dict[str, Any]:
    book = handbook()
    assert book
    concept = book.concept(concept_id)
    formula = next(each for each in concept.formulas if formula_key(each.tex) == key)
    page, title = f"{formula_address(key)}?{urlencode({'concept': concept.id})}", _title(concept, formula, in_japanese)
    return {
        "title": title,
        "url": page,
        "link": page,
        "formula_page": page,
        "format": ORIGIN,
        **dict.fromkeys(("document", "index", "png")),
        "meanings": _meanings(concept.symbols, formula.tex, in_japanese),
        ORIGIN: entry_data(concept, formula, in_japanese) | {"name": title},
    }


def _meanings(symbols: Sequence[concepts.Symbol], tex: str, in_japanese: bool) -> list[dict[str, Any]]:
    return [
        {"symbol": each.tex, "meaning": (in_japanese and each.meaning_ja) or each.meaning, "unit": each.unit}
        for each in symbols
        if each.is_in(tex)
    ]


def _title(concept: concepts.Concept, formula: concepts.Formula, in_japanese: bool) -> str:
    name = name_of(concept, in_japanese)
    if has_one_answer(formula.role):
        return name
    role = vocabulary().role(formula.role)
    return f"{name}の{role.ja[0]}" if in_japanese and role.ja else f"{name}: {formula.role}"


def _candidate(concept: concepts.Concept, formula: concepts.Formula, in_japanese: bool) -> Candidate:
    entry, title = entry_data(concept, formula, in_japanese), _title(concept, formula, in_japanese)
    stated = Formula(formula.tex, display=True, offset=len(entry["about"]) + 1)
    reading = Reading.of(Document("text", title, f"{entry['about']} {FORMULA_MARK}", [stated]))
    return Candidate(Hit(0, reading, f"{ORIGIN}:{concept.id}", title, origin=ORIGIN, credit=entry["note"]), 0)
