"""A formula's own page, its calculator, its code and its files."""

from typing import TYPE_CHECKING, Any

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_safe

from extraction.rendering import to_svg
from search.calculation.terms import CalculationError
from search.ingest.images import printable_png
from search.library.access import visible_documents
from search.library.successors import successor
from search.searches.citations import with_citations
from search.searches.exports import FORMATS, Export
from search.searches.formula_details import MOST_SOURCES, formula_details
from search.searches.sheets import sheet_entry, sheet_export
from search.views.access import audience
from search.views.parameters import number, reference_of, visible_to

if TYPE_CHECKING:
    from search.searches.calculator import Calculator

_MOST_SOURCES_EVER = 2000


@require_safe
def page(request: HttpRequest, key: str, calculates: bool = False) -> HttpResponse:
    """Only the route named for it calculates, so that a visitor's allowance can count those apart."""
    count = min(number(request.GET.get("sources")) or MOST_SOURCES, _MOST_SOURCES_EVER)
    details = formula_details(reference_of(key, request.GET), audience(request), most_sources=count)
    if details is None and (edited := successor(key, visible_documents(audience(request)))):
        return redirect("formula", edited)
    [formula] = visible_to(request, [_found(details)])
    context: dict[str, Any] = {
        "formula": with_citations(formula, request.build_absolute_uri, timezone.localdate()),
        "more": count + MOST_SOURCES if count < min(formula["document_count"], _MOST_SOURCES_EVER) else None,
        "calculates": calculates,
    }
    try:
        calculator = context["calculator"] = _calculator(request, formula)
    except CalculationError as error:
        return render(request, "search/formula.html", context | {"refusal": error})
    if calculator.has_values and not calculates:
        return redirect(reverse("calculate", args=[key], query=request.GET))
    return render(request, "search/formula.html", context | (calculator.outcome() if calculator.has_values else {}))


@require_safe
def code(request: HttpRequest, key: str) -> HttpResponse:
    formula = _found(formula_details(reference_of(key, request.GET), audience(request), with_relatives=False))
    context: dict[str, Any] = {"formula": formula}
    try:
        context["calculator"] = _calculator(request, formula)
        context |= context["calculator"].code()
    except CalculationError as error:
        context["refusal"] = error
    return render(request, "search/code.html", context)


@require_safe
def image(request: HttpRequest, key: str, extension: str) -> HttpResponse:
    formula, name = _found(sheet_entry(reference_of(key, request.GET), audience(request))), f"formula-{key[:8]}"
    if extension not in ("svg", "png"):
        return download(sheet_export(formula["title"], [formula], request.build_absolute_uri), name, extension)
    if not formula[extension]:
        raise Http404("There is no such image of this formula.")
    headers = {"Content-Disposition": content_disposition_header(True, f"{name}.{extension}")}
    if extension == "svg":
        return HttpResponse(to_svg(formula["tex"]), content_type="image/svg+xml", headers=headers)
    return HttpResponse(printable_png(formula["tex"]), content_type="image/png", headers=headers)


def download(export: Export, name: str, extension: str) -> HttpResponse:
    if extension not in FORMATS:
        raise Http404("There is no such format.")
    write, kind = FORMATS[extension]
    content, headers = write(export), {"Content-Disposition": content_disposition_header(True, f"{name}.{extension}")}
    return HttpResponse(content, content_type=kind + "; charset=utf-8" * isinstance(content, str), headers=headers)


def _calculator(request: HttpRequest, formula: dict[str, Any]) -> "Calculator":
    from search.searches.calculator import Calculator  # commands load the routes to make links, and need no mpmath

    return Calculator.of(formula, number(request.GET.get("row")), request.GET)


def _found(details: dict[str, Any] | None) -> dict[str, Any]:
    if details is None:
        raise Http404("Neither a document nor the handbook states this formula.")
    return details
