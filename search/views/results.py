"""The search box and its results."""

from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from search.config import GENERAL_WEB_SOURCES
from search.language.terms import Term
from search.ranking.rankers import DEFAULT_RANKER, RANKERS
from search.searches.answers import answer
from search.searches.listings import outside_sources
from search.searches.models import Search
from search.searches.options import MOST_RESULTS, Options
from search.searches.starting import QueryError, parse_term, wait_for_answer
from search.views.asking import parse_options, start, visible_to
from search.views.marking import labelling_context, with_controls

EXAMPLES = ("kinetic energy", "Bayes’ theorem", "Schrödinger equation", "normal distribution", "正定値行列")
# A search that ends this soon is shown whole, rather than as a flash of progress.
_FIRST_WAIT_SECONDS = 0.6


@require_safe
def page(request: HttpRequest) -> HttpResponse:
    query = request.GET.get("q")
    context: dict[str, Any] = {
        "query": query or "",
        "examples": EXAMPLES,
        "has_general_web": any(source in GENERAL_WEB_SOURCES for source in settings.TERMULA.sources),
        "library_only": settings.TERMULA.sources == ("library",),
    }
    if query is None:
        return render(request, "search/home.html", context)
    try:
        term, options = parse_term(query), parse_options(request.GET)
    except QueryError as error:
        return render(request, "search/home.html", {**context, "error": error}, status=400 if query.strip() else 200)
    search = start(term)
    wait_for_answer(search, _FIRST_WAIT_SECONDS)
    return render(request, "search/results.html", context | _answer_context(request, search, options))


@require_safe
def so_far(request: HttpRequest, search_id: int) -> HttpResponse:
    """The part of the page that its script replaces while documents arrive."""
    try:
        options = parse_options(request.GET)
    except QueryError as error:
        return HttpResponse(str(error), status=400, content_type="text/plain; charset=utf-8")
    context = _answer_context(request, get_object_or_404(Search, pk=search_id), options)
    return render(request, "search/_answer.html", {"query": request.GET.get("q", ""), "examples": EXAMPLES, **context})


@require_POST
def refresh(request: HttpRequest, search_id: int) -> HttpResponse:
    start(parse_term(get_object_or_404(Search, pk=search_id).term), refresh=True)
    return redirect(f"{reverse('search')}?{request.GET.urlencode()}")


def _answer_context(request: HttpRequest, search: Search, options: Options) -> dict[str, Any]:
    found = answer(search, options)
    may_have_more = len(found.results) == options.top < MOST_RESULTS
    context = {
        "search": search,
        "answer": found,
        "ranker": options.ranker,
        "results": visible_to(request, found.results),
        "rankers": RANKERS,
        "default_ranker": DEFAULT_RANKER,
        "is_finished": search.state == Search.State.FINISHED
        or (found.answered and search.state == Search.State.QUEUED),
        "can_refresh": bool(outside_sources(search)),
        "more": min(options.top + 20, MOST_RESULTS) if may_have_more else None,
    }
    if not request.user.is_staff:
        return context
    term, here = Term(search.term), f"{reverse('search')}?{request.GET.urlencode()}"
    controlled = {"results": with_controls(term, found.results), "hidden": with_controls(term, found.hidden)}
    return context | controlled | labelling_context(request, here)
