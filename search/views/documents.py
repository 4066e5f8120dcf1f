"""Stored documents, and the images of their formulas."""

from collections.abc import Iterator
from typing import Any

from django.core.paginator import Page, Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_safe

from extraction import Formula
from search.formulas.readings import Hit
from search.ingest.images import document_bytes, measured_png, original_png, page_png, stored_formula, stored_hit
from search.searches.results import FORMULAS_A_PAGE
from search.views.access import audience

_briefly_cached = cache_control(private=True, max_age=300)


@require_safe
def document(request: HttpRequest, document_id: int) -> HttpResponse:
    """A local PDF as it is, and any other local document as we read it. A web document stays on its own site."""
    hit = stored_hit(document_id, audience(request))
    if hit.is_on_the_web:
        return redirect(hit.url)
    if hit.reading.document.format == "pdf":
        return HttpResponse(document_bytes(hit), content_type="application/pdf")
    indices = range(len(hit.reading.keys))
    page = Paginator(indices, FORMULAS_A_PAGE).get_page(request.GET.get("page"))
    return render(request, "search/document.html", {"hit": hit, "page": page, "paragraphs": _paragraphs(hit, page)})


@require_safe
@_briefly_cached
def measured_image(request: HttpRequest, document_id: int, index: int) -> HttpResponse:
    formula = stored_formula(document_id, index, request.GET.get("key"), audience(request))
    return HttpResponse(measured_png(formula), content_type="image/png")


@require_safe
@_briefly_cached
def original_image(request: HttpRequest, document_id: int, index: int) -> HttpResponse:
    formula = stored_formula(document_id, index, request.GET.get("key"), audience(request))
    return HttpResponse(original_png(formula), content_type="image/png")


@require_safe
@_briefly_cached
def page_image(request: HttpRequest, document_id: int, index: int) -> HttpResponse:
    formula = stored_formula(document_id, index, request.GET.get("key"), audience(request))
    return HttpResponse(page_png(formula), content_type="image/png")


def _paragraphs(hit: Hit, page: "Page[int]") -> Iterator[dict[str, Any]]:
    """From the paragraph of the page's first formula, to that of its last or up to the next page's."""
    document = hit.reading.document
    text, formulas = document.text, document.formulas
    start = text.rfind("\n", 0, formulas[page[0]].offset) + 1 if page.has_previous() else 0
    end = len(text)
    if page.has_next():
        end = max(text.rfind("\n", 0, formulas[page[-1] + 1].offset), f"{text}\n".find("\n", formulas[page[-1]].offset))
    headings = {heading.start: heading for heading in document.headings}
    indices = {formula.offset: index for index, formula in enumerate(formulas)}
    for line in text[start:end].split("\n"):
        parts = [
            _formula_part(hit, indices[part.offset]) if isinstance(part, Formula) else {"text": part}
            for part in document.passage(start, start + len(line))
        ]
        if parts and not (start == 0 and line == document.title):
            yield {"tag": f"h{min(max(headings[start].level, 2), 4)}" if start in headings else "p", "parts": parts}
        start += len(line) + 1


def _formula_part(hit: Hit, index: int) -> dict[str, Any]:
    formula, key = hit.reading.document.formulas[index], hit.reading.keys[index]
    return {"formula": formula, "index": index, "key": key, "has_picture": key in hit.pictures}
