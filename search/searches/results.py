"""Ranked formulas as plain data, for the page, the API and the command line alike."""

from collections.abc import Iterable, Sequence
from typing import Any
from urllib.parse import urlsplit

from search.formulas.keys import formula_key
from search.formulas.meanings import symbol_meanings
from search.formulas.names import names_of
from search.formulas.readings import Candidate, Hit, first_statements
from search.labels.models import Grade, Label
from search.labels.overrides import Shown
from search.labels.terms import corrections
from search.language.folding import has_cjk
from search.language.terms import Term
from search.library.addresses import document_address, formula_address, image_address
from search.ranking.evidence import Ranked
from search.searches.handbook_results import ORIGIN, agreeing, handbook_data
from search.searches.sentences import sentence_parts, with_crops

MATCH_WORDS = {
    "same": "Same formula",
    "renamed": "Other letters or order",
    "contains": "Contains it",
    "similar": "Similar",
}
FORMULAS_A_PAGE = 400  # of a local document, as we show it
_MOST_NAMES = 4
_NESTED = ("sources", "notations", "close")


def results_data(
    every: Sequence[Shown], term: Term, hits: Sequence[Hit], ranking: Sequence[Ranked] = (), names: Sequence[str] = ()
) -> list[dict[str, Any]]:
    """`ranking` is searched for documents that agree with the handbook, and the term may be marked by other `names`."""
    statements = first_statements((shown.candidate.key for shown in every), hits)
    return [result_data(shown, term, statements[shown.candidate.key].values(), ranking, names) for shown in every]


def result_data(
    shown: Shown,
    term: Term,
    statements: Iterable[Candidate] = (),
    ranking: Sequence[Ranked] = (),
    names: Sequence[str] = (),
) -> dict[str, Any]:
    candidate, ranked = shown.candidate, shown.ranked
    formula, reading = candidate.formula, candidate.hit.reading
    elsewhere = [each for each in statements if formula.tex and each.hit is not candidate.hit]
    is_handbooks = candidate.hit.origin == ORIGIN
    if is_handbooks:
        stating = {each.hit for each in elsewhere}
        elsewhere += (each for each in agreeing(candidate, ranking) if each.hit not in stating)
    result = {
        "tex": formula.tex,
        "score": ranked.score if ranked else None,
        **source_data(candidate),
        "display": formula.display,
        "key": candidate.key,
        "document": candidate.hit.document_id,
        "index": candidate.index,
        "confidence": formula.confidence,
        "before": reading.document.before(formula),
        "sentence": with_crops(sentence_parts(reading, formula, term, names), candidate.hit),
        "meanings": meanings_data(candidate),
        "formula_page": formula_address(candidate.key),
        "parts": dict(ranked.parts) if ranked else {},
        "reasons": list(ranked.reasons) if ranked else [],
        "likelihood": ranked.likelihood if ranked else None,
        "png": image_address("measured", candidate),
        **original_data(candidate),
        "sure": formula.tex is not None and formula.is_sure,
        "corrected": False,
        "sources": [source_data(source) for source in (candidate, *elsewhere)],
        "document_count": len(elsewhere) + (not is_handbooks),
        "handbook": None,
    }
    if is_handbooks:
        result |= handbook_data(candidate) | {"sources": result["sources"][1:]}
    return with_label(result, shown.label)


def label_only_data(label: Label) -> dict[str, Any]:
    """For a labelled formula that no stored document holds."""
    return with_label(
        {"key": label.formula_key, "tex": label.tex or None, "sure": bool(label.tex), "score": None}, label
    )


def with_label(result: dict[str, Any], label: Label | None) -> dict[str, Any]:
    if label is None:
        return {**result, "label": None}
    summary = {
        "key": label.formula_key,
        "grade": label.grade,
        "made_by": label.made_by,
        "corrected": bool(label.corrected_tex),
        "sample": label.is_sample,
        "note": _note(label),
        "author": label.author,
        "labelled_at": label.labelled_at.isoformat(),
    }
    return {**_corrected(result, label.corrected_tex), "label": summary}


def with_corrections(results: Sequence[dict[str, Any]]) -> list[dict[str, Any]]:
    """Also those made under other terms. A result that has become one of the others is left out."""
    corrected = corrections(result["key"] for result in results)
    distinct: dict[str, dict[str, Any]] = {}
    for result in results:
        if not result["corrected"]:
            result = _corrected(result, corrected.get(result["key"], ""))
        distinct.setdefault(formula_key(result["tex"]) if result["corrected"] else result["key"], result)
    return list(distinct.values())


def _corrected(result: dict[str, Any], tex: str) -> dict[str, Any]:
    return result | {"tex": tex, "sure": True, "corrected": True} if tex else result


def _note(label: Label) -> str:
    notes = []
    if label.grade == Grade.RIGHT and not label.is_sample:
        by_person = label.made_by == Label.Maker.PERSON
        notes.append("Confirmed by this site’s staff." if by_person else "Marked right by a model, not by a person.")
    if label.corrected_tex:
        notes.append("The TeX was corrected on this site.")
    return " ".join(notes)


def source_data(candidate: Candidate) -> dict[str, Any]:
    hit, page = candidate.hit, candidate.formula.page
    # A browser will not follow a file:// link from a web page, so a local document is shown by us.
    link = hit.url if hit.is_on_the_web else document_address(hit.document_id)
    if page and hit.reading.document.format == "pdf":
        link = f"{link.partition('#')[0]}#page={page}"
    elif not hit.is_on_the_web:
        pages_before = candidate.index // FORMULAS_A_PAGE
        link += f"?page={pages_before + 1}" * bool(pages_before) + f"#formula-{candidate.index}"
    return {
        "url": hit.url,
        "title": hit.title,
        "page": page,
        "printed_page": hit.reading.document.printed_page(page),
        "number": candidate.formula.number,
        "link": link,
        "site": hit.site if hit.is_on_the_web else None,
        "format": hit.reading.document.format,
        "origin": hit.origin,
        "credit": hit.credit,
    }


def original_data(candidate: Candidate) -> dict[str, Any]:
    """The formula as its document shows it, where we have that."""
    formula = candidate.formula
    has_image = formula.bbox or not formula.tex or candidate.key in candidate.hit.pictures
    return {
        "original_image": image_address("original", candidate) if has_image else None,
        "bbox": formula.bbox and list(formula.bbox),
    }


def meanings_data(candidate: Candidate) -> list[dict[str, str]]:
    """None for an uncertain reading, whose symbols may not be the printed ones."""
    meanings = symbol_meanings(candidate.hit.reading, candidate.index) if candidate.formula.is_sure else []
    return [{"symbol": each.symbol, "meaning": each.meaning} for each in meanings]


def names_data(places: Iterable[Candidate]) -> list[dict[str, Any]]:
    """Of names that are equally common, one in the language of our pages comes first."""
    names = sorted(names_of(places), key=lambda name: (-name.documents, has_cjk(name.text)))
    return [{"name": name.text, "documents": name.documents} for name in names[:_MOST_NAMES]]


def for_visitors(data: dict[str, Any]) -> dict[str, Any]:
    """A result or a formula's details, with our page for a local document as its address, and labels unsigned."""
    shown = data | {name: [for_visitors(each) for each in data[name]] for name in _NESTED if name in data}
    if data.get("url", "").startswith("file:"):
        shown["url"] = urlsplit(data["link"]).path
    if data.get("label"):
        shown["label"] = {name: value for name, value in data["label"].items() if name != "author"}
    return shown
