"""What the search box shows while someone types, here and in a browser's own address bar."""

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_safe

from search.formulas.query import parse_query
from search.language.framing import unframed
from search.searches.questions import TexError, split_query
from search.searches.search import QueryError
from search.searches.suggestions import completions
from search.views.access import audience


@require_safe
@cache_control(private=True, max_age=60)
def hints(request: HttpRequest) -> HttpResponse:
    """Terms for words; for a formula its preview, or what is wrong with it."""
    context: dict[str, object] = {}
    try:
        words, tex = split_query(query := request.GET.get("q", ""))
        if tex and not parse_query(query).is_mostly_words:
            context = {"tex": tex, "words": words.text}
        else:
            context = {"terms": completions(unframed(words).text, audience(request))}
    except TexError as error:
        context = {"error": error}
    except QueryError:
        pass
    return render(request, "search/_hints.html", context)


@require_safe
@cache_control(private=True, max_age=60)
def suggestions(request: HttpRequest) -> JsonResponse:
    """In the form of OpenSearch Suggestions 1.1."""
    query = request.GET.get("q", "")
    return JsonResponse(
        [query, completions(query, audience(request))], safe=False, content_type="application/x-suggestions+json"
    )


@require_safe
def opensearch(request: HttpRequest) -> HttpResponse:
    site = request.build_absolute_uri("/").rstrip("/")
    return render(request, "opensearch.xml", {"site": site}, content_type="application/opensearchdescription+xml")
