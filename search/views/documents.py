"""Stored documents, and the images of their formulas."""

from collections.abc import Iterator
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_safe

from extraction import Document, Formula
from search.library import showing

_briefly_cached = cache_control(private=True, max_age=300)


@require_safe
def document(request: HttpRequest, document_id: int) -> HttpResponse:
    """A local PDF as it is, and any other local document as we read it. A web document stays on its own site."""
    hit = showing.stored_hit(document_id)
    if hit.is_on_the_web:
        return redirect(hit.url)
    if hit.reading.document.format == "pdf":
        return HttpResponse(showing.document_bytes(hit), content_type="application/pdf")
    return render(request, "search/document.html", {"hit": hit, "paragraphs": _paragraphs(hit.reading.document)})


@require_safe
@_briefly_cached
def measured_image(request: HttpRequest, document_id: int, index: int) -> HttpResponse:
    formula = showing.stored_formula(document_id, index, request.GET.get("key"))
    return HttpResponse(showing.measured_png(formula), content_type="image/png")


@require_safe
@_briefly_cached
def original_image(request: HttpRequest, document_id: int, index: int) -> HttpResponse:
    formula = showing.stored_formula(document_id, index, request.GET.get("key"))
    return HttpResponse(showing.original_png(formula), content_type="image/png")


@require_safe
@_briefly_cached
def page_image(request: HttpRequest, document_id: int, index: int) -> HttpResponse:
    formula = showing.stored_formula(document_id, index, request.GET.get("key"))
    return HttpResponse(showing.page_png(formula), content_type="image/png")


def _paragraphs(document: Document) -> Iterator[dict[str, Any]]:
    headings = {heading.start: heading for heading in document.headings}
    indices = {formula.offset: index for index, formula in enumerate(document.formulas)}
    start = 0
    for line in document.text.split("\n"):
        parts = [
            {"formula": part, "index": indices[part.offset]} if isinstance(part, Formula) else {"text": part}
            for part in document.passage(start, start + len(line))
        ]
        if not (start == 0 and line == document.title):
            yield {"tag": f"h{min(max(headings[start].level, 2), 4)}" if start in headings else "p", "parts": parts}
        start += len(line) + 1
