"""Searches and formulas."""

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect

from search.library.access import visible_documents
from search.library.successors import successor
from search.searches.formula_details import formula_details
from search.searches.search import QueryError, respond
from search.views.access import audience
from search.views.api.protocol import Refusal
from search.views.parameters import options_of, visible_to


def search(request: HttpRequest) -> JsonResponse:
    query = request.GET.get("q", "")
    try:
        found = respond(query, options_of(request))
    except QueryError as error:
        raise Refusal(400, str(error), query=query, results=[], warnings=[]) from None
    return JsonResponse({**found, "results": visible_to(request, found["results"])})


def formula(request: HttpRequest, key: str) -> HttpResponse:
    if (details := formula_details(key, audience(request))) is None:
        if edited := successor(key, visible_documents(audience(request))):
            return redirect("api-formula", edited)
        raise Refusal(404, "No document in the library states a formula with this key.")
    return JsonResponse(visible_to(request, [details])[0])
