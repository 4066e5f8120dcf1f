"""Stored documents, and the images of their formulas."""

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_safe

from search.ingest.images import document_bytes, measured_png, original_png, page_png, stored_formula, stored_hit
from search.searches.catalogue import paragraphs
from search.searches.results import FORMULAS_A_PAGE
from search.views.access import audience

PICTURES = {"measured": measured_png, "original": original_png, "page": page_png}


@require_safe
def document(request: HttpRequest, document_id: int) -> HttpResponse:
    """A local PDF as it is, and any other local document as we read it. A web document stays on its own site."""
    hit = stored_hit(document_id, audience(request))
    if hit.is_on_the_web:
        return redirect(hit.url)
    if hit.reading.document.format == "pdf":
        return HttpResponse(document_bytes(hit), content_type="application/pdf")
    if hit.reading.document.format == "picture":
        data = document_bytes(hit)
        return HttpResponse(data, content_type="image/png" if data.startswith(b"\x89PNG") else "image/jpeg")
    indices = range(len(hit.reading.table))
    page = Paginator(indices, FORMULAS_A_PAGE).get_page(request.GET.get("page"))
    return render(request, "search/document.html", {"hit": hit, "page": page, "paragraphs": paragraphs(hit, page)})


@require_safe
@cache_control(private=True, max_age=300)
def image(request: HttpRequest, document_id: int, index: int, picture: str) -> HttpResponse:
    formula = stored_formula(document_id, index, request.GET.get("key"), audience(request))
    return HttpResponse(PICTURES[picture](formula), content_type="image/png")
