from django.http import HttpRequest, JsonResponse
from django.urls import path
from django.views.decorators.http import require_safe

from search.searches.answers import answer
from search.searches.starting import QueryError, parse_term, wait_for_answer
from search.views.asking import parse_options, start, visible_to


@require_safe
def search(request: HttpRequest) -> JsonResponse:
    query = request.GET.get("q", "")
    try:
        term, options = parse_term(query), parse_options(request.GET)
    except QueryError as error:
        return JsonResponse({"query": query, "results": [], "warnings": [], "error": str(error)}, status=400)
    started = start(term)
    wait_for_answer(started)
    found = answer(started, options).as_json(query)
    return JsonResponse({**found, "results": visible_to(request, found["results"])})


urlpatterns = [path("search", search, name="api-search")]
