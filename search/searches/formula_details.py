"""All that the library and the handbook know of one formula, as plain data for its page and the API."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any
from urllib.parse import urlencode

from django.core.cache import cache
from django.db.models import QuerySet
from django.urls import reverse

from extraction.rendering import RenderError, can_render, to_mathml
from search.formulas.keys import formula_key
from search.formulas.readings import Candidate
from search.labels.terms import corrections
from search.language.concepts import Concept, Formula
from search.language.folding import has_cjk
from search.language.terms import Term
from search.library.access import Audience, visible_documents
from search.library.addresses import image_address
from search.library.formula_search import count_documents, related, statements_of
from search.library.hits import library_stamp, load_hits
from search.library.models import Document
from search.runtime.translation import translated
from search.searches.answers import cache_key
from search.searches.formula_answers import match_data
from search.searches.handbook_results import entry_data, is_japanese_page, name_of
from search.searches.meanings import agreement, with_meanings
from search.searches.results import meanings_data, names_data, original_data, source_data, with_corrections
from search.searches.sentences import passage_parts, without_stop
from search.sources.handbook import handbook

MOST_SOURCES = 30


@dataclass(frozen=True, slots=True)
class Reference:
    """A formula as someone came to it: at a place in a document, or under a concept of the handbook."""

    key: str
    document: int = 0
    index: int = 0
    concept: str = ""

    @classmethod
    def to(cls, result: Mapping[str, Any]) -> "Reference":
        concept = (result.get("handbook") or {}).get("concept", "")
        return cls(result["key"], result.get("document") or 0, result.get("index") or 0, concept)

    @property
    def query(self) -> str:
        return urlencode({name: value for name, value in asdict(self).items() if value and name != "key"})


def formula_details(
    reference: Reference, audience: Audience, *, most_sources: int = MOST_SOURCES, with_relatives: bool = True
) -> dict[str, Any] | None:
    """None if neither a document nor the handbook states it. Local addresses are in it: see `for_visitors`."""
    key, first = reference.key, (reference.document, reference.index) if reference.document else None
    if not (key.isascii() and key.isalnum()):
        return None
    correction, within = corrections([key]).get(key, ""), visible_documents(audience)
    stamp = (key, audience, library_stamp())
    details = cache.get_or_set(
        cache_key("details", *stamp, most_sources, first, correction),
        lambda: _details(key, _places(key, within, most_sources, first), within, correction),
    )
    stated = handbook_statements(key)
    chosen = _chosen(stated, reference, details)
    if details := _with_entry(key, details, *chosen) if chosen else details:
        found = (
            cache.get_or_set(cache_key("related", *stamp), lambda: _relatives(key, within)) if with_relatives else {}
        )
        details |= {part: with_corrections((found or {}).get(part, [])) for part in ("notations", "close")}
        others = {
            each.id: name_of(each, is_japanese_page())
            for each, _formula in stated
            if not chosen or each.id != chosen[0].id
        }
        came_from: dict[str, Any] = next(
            (each for each in details["sources"] if each["document"] == reference.document), {}
        )
        details |= {name: came_from.get(name) for name in ("document", "index")}
        details["other_concepts"] = [{"concept": concept, "name": name} for concept, name in others.items()]
        return with_meanings(details, chosen[0] if chosen else None, details["sources"])
    return None


def handbook_statements(key: str) -> list[tuple[Concept, Formula]]:
    return book.stating(key) if (book := handbook()) else []


def _chosen(
    stated: list[tuple[Concept, Formula]], reference: Reference, details: dict[str, Any] | None
) -> tuple[Concept, Formula] | None:
    """The same letters may be another law, so the document that someone came from can rule a concept out."""
    if asked := [each for each in stated if each[0].id == reference.concept]:
        return asked[0]
    if details is None:
        return next(iter(stated), None)
    meanings = details["sources"][0]["meanings"] if reference.document else details["meanings"]
    best = max(stated, key=lambda each: agreement(meanings, each[0]), default=None)
    is_other = best and reference.document and (details["corrected"] or agreement(meanings, best[0]) < 0)
    return None if is_other else best


def _with_entry(key: str, details: dict[str, Any] | None, concept: Concept, formula: Formula) -> dict[str, Any]:
    unstated: dict[str, Any] = {"original_image": None, "bbox": None, "names": [], "document_count": 0, "sources": []}
    others = [
        {name: value for name, value in _entry(concept, each).items() if name in ("role", "when")}
        | {"tex": each.tex, "formula_page": _address("formula", formula_key(each.tex), concept.id)}
        for each in concept.formulas
        if each != formula
    ]
    entry = {"corrected": False, "meanings": [], "handbook": _entry(concept, formula), "other_formulas": others}
    return (details or unstated) | _as_written(key, formula.tex, sure=True, concept=concept.id) | entry


def _entry(concept: Concept, formula: Formula) -> dict[str, Any]:
    entry = entry_data(concept, formula, is_japanese_page())
    return entry | {"note": translated(entry["note"])}


def _address(route: str, key: str, concept: str, *more: str) -> str:
    return reverse(route, args=[key, *more], query={"concept": concept} if concept else None)


def _as_written(key: str, tex: str | None, *, sure: bool, concept: str = "") -> dict[str, Any]:
    is_drawn = sure and can_render(tex or "")
    return {
        "key": key,
        "tex": tex,
        "sure": sure,
        "formula_page": _address("formula", key, concept),
        "mathml": _mathml(tex) if tex and sure else None,
        **{kind: _address("formula-image", key, concept, kind) if is_drawn else None for kind in ("svg", "png")},
    }


def _relatives(key: str, within: QuerySet[Document]) -> dict[str, list[dict[str, Any]]]:
    others = related(key, within)
    return {part: [match_data(match, Term("")) for match in getattr(others, part)] for part in ("notations", "close")}


def _places(key: str, within: QuerySet[Document], limit: int, first: tuple[int, int] | None) -> list[Candidate]:
    places = statements_of(key, within, limit)
    if first:
        document, index = first
        for hit in load_hits(list(within.filter(pk=document).values_list("pk", flat=True))):
            if indices := hit.reading.table.find([key]):  # they shift when more of a document is read
                chosen = Candidate(hit, min(indices, key=lambda each: abs(each - index)))
                places = [chosen, *(place for place in places if place.hit.reading is not hit.reading)][:limit]
    return [place for place in places if place.hit.can_show(place.index)]


def _details(key: str, places: list[Candidate], within: QuerySet[Document], correction: str) -> dict[str, Any] | None:
    if not places:
        return None
    # One source that was read for certain vouches for the others, which share its normal form.
    leading = next((place for place in places if place.formula.is_sure), places[0])
    tex = correction or (leading.formula.tex and without_stop(leading.formula.tex))
    sure = bool(correction) or (tex is not None and leading.formula.is_sure)
    with_pages = Document.objects.filter(pk__in=[place.hit.document_id for place in places], may_show_pages=True)
    shown = set(with_pages.values_list("pk", flat=True))
    sources = [_statement_data(place, may_show_page=place.hit.document_id in shown) for place in places]
    names = names_data(places)
    return {
        **_as_written(key, tex, sure=sure),
        "corrected": bool(correction),
        **original_data(leading),
        "names": names,
        "meanings": _meanings(sources, in_japanese=bool(names) and has_cjk(names[0]["name"])),
        "document_count": count_documents(key, within),
        "sources": sources,
        "handbook": None,
        "other_formulas": [],
    }


def _statement_data(place: Candidate, *, may_show_page: bool) -> dict[str, Any]:
    document, formula = place.hit.reading.document, place.formula
    heading = document.heading_over(formula)
    before, after = passage_parts(place)
    return {
        **source_data(place),
        **original_data(place),
        "document": place.hit.document_id,
        "index": place.index,
        "tex": formula.tex,
        "display": formula.display,
        "sure": formula.tex is not None and formula.is_sure,
        "heading": heading and document.source(heading.start, heading.end),
        "leading": before,
        "following": after,
        "meanings": meanings_data(place),
        "page_image": image_address("page", place) if may_show_page and formula.bbox else None,
    }


def _meanings(sources: list[dict[str, Any]], *, in_japanese: bool) -> list[dict[str, Any]]:
    """Those of one source, as two may mean different things by the same letters: the fullest in that language."""

    def merit(source: dict[str, Any]) -> tuple[int, int]:
        return sum(has_cjk(each["meaning"]) == in_japanese for each in source["meanings"]), len(source["meanings"])

    fullest = max(sources, key=merit)
    return [{**meaning, "title": fullest["title"]} for meaning in fullest["meanings"]]


def _mathml(tex: str) -> str | None:
    try:
        return to_mathml(tex)
    except RenderError:
        return None
