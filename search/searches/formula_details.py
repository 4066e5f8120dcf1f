"""All that the library knows of one formula, as plain data for its page and the API."""

from typing import Any

from django.core.cache import cache
from django.db.models import QuerySet
from django.urls import reverse

from extraction.rendering import RenderError, can_render, to_mathml
from search.formulas.readings import Candidate
from search.ingest.images import image_address
from search.labels.terms import corrections
from search.language.folding import has_cjk
from search.language.terms import Term
from search.library.access import Audience, visible_documents
from search.library.formula_search import count_documents, related, statements_of
from search.library.hits import library_stamp, load_hits
from search.library.models import Document
from search.searches.answers import cache_key
from search.searches.formula_answers import match_data
from search.searches.results import meanings_data, names_data, original_data, source_data, with_corrections
from search.searches.sentences import passage_parts, without_stop

MOST_SOURCES = 30


def formula_details(
    key: str, audience: Audience, *, most_sources: int = MOST_SOURCES, first: tuple[int, int] | None = None
) -> dict[str, Any] | None:
    """None if no document states it. `first` is the document and index of the statement to lead the sources.

    Local addresses are in it: `for_visitors` takes them out.
    """
    if not (key.isascii() and key.isalnum()):
        return None
    correction, within = corrections([key]).get(key, ""), visible_documents(audience)
    name = cache_key("details", key, audience, most_sources, first, correction, library_stamp())
    details = cache.get_or_set(
        name, lambda: _details(key, _places(key, within, most_sources, first), within, correction)
    )
    return details and details | {part: with_corrections(details[part]) for part in ("notations", "close")}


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
    is_drawn = sure and can_render(tex or "")
    others = related(key, within)
    with_pages = Document.objects.filter(pk__in=[place.hit.document_id for place in places], may_show_pages=True)
    shown = set(with_pages.values_list("pk", flat=True))
    sources = [_statement_data(place, may_show_page=place.hit.document_id in shown) for place in places]
    names = names_data(places)
    return {
        "key": key,
        "tex": tex,
        "sure": sure,
        "corrected": bool(correction),
        "formula_page": reverse("formula", args=[key]),
        **original_data(leading),
        "mathml": _mathml(tex) if tex and sure else None,
        "svg": reverse("formula-image", args=[key, "svg"]) if is_drawn else None,
        "png": reverse("formula-image", args=[key, "png"]) if is_drawn else None,
        "names": names,
        "meanings": _meanings(sources, in_japanese=bool(names) and has_cjk(names[0]["name"])),
        "document_count": count_documents(key, within),
        "sources": sources,
        "notations": [match_data(match, Term("")) for match in others.notations],
        "close": [match_data(match, Term("")) for match in others.close],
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
        "page_image": image_address("page-image", place) if may_show_page and formula.bbox else None,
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
