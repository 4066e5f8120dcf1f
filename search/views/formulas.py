"""A formula's own page, and its images."""

from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.views.decorators.http import require_safe

from extraction.rendering import to_svg
from search.ingest.images import printable_png
from search.library.access import visible_documents
from search.library.successors import successor
from search.searches.citations import citation
from search.searches.formula_details import MOST_SOURCES, formula_details
from search.views.access import audience
from search.views.parameters import number, visible_to

_MOST_SOURCES_EVER = 2000


@require_safe
def page(request: HttpRequest, key: str) -> HttpResponse:
    count = min(number(request.GET.get("sources")) or MOST_SOURCES, _MOST_SOURCES_EVER)
    document = number(request.GET.get("document"))
    clicked = (document, number(request.GET.get("index"))) if document else None
    details = formula_details(key, audience(request), most_sources=count, first=clicked)
    if details is None and (edited := successor(key, visible_documents(audience(request)))):
        return redirect("formula", edited)
    [formula] = visible_to(request, [_found(details)])
    today = timezone.localdate()
    sources = [
        {**source, "citation": citation(source, request.build_absolute_uri, today)} for source in formula["sources"]
    ]
    more = count + MOST_SOURCES if count < min(formula["document_count"], _MOST_SOURCES_EVER) else None
    return render(request, "search/formula.html", {"formula": formula, "sources": sources, "more": more})


@require_safe
def image(request: HttpRequest, key: str, extension: str) -> HttpResponse:
    formula = _found(formula_details(key, audience(request)))
    if extension not in ("svg", "png") or not formula[extension]:
        raise Http404("There is no such image of this formula.")
    headers = {"Content-Disposition": f'attachment; filename="formula-{key[:8]}.{extension}"'}
    if extension == "svg":
        return HttpResponse(to_svg(formula["tex"]), content_type="image/svg+xml", headers=headers)
    return HttpResponse(printable_png(formula["tex"]), content_type="image/png", headers=headers)


def _found(details: dict[str, Any] | None) -> dict[str, Any]:
    if details is None:
        raise Http404("No document states this formula.")
    return details
