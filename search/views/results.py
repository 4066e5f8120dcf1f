"""The search box and its results."""

from typing import Any

from django.conf import settings
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.http import content_disposition_header, urlencode
from django.utils.text import slugify
from django.views.decorators.http import require_POST, require_safe

from search.classification.verdicts import any_missing, classify_missing
from search.library.access import Audience, visible_documents
from search.ranking.rankers import RANKERS
from search.runtime.config import GENERAL_WEB_SOURCES
from search.runtime.lanes import stepping_aside
from search.runtime.translation import translated
from search.searches.exports import FORMATS, Export
from search.searches.listings import outside_sources
from search.searches.models import Search
from search.searches.options import MOST_RESULTS, Options
from search.searches.questions import Question
from search.searches.reuse import wait_for_answer
from search.searches.search import QueryError, answer_to, question_of, respond, search_for, start
from search.views.access import audience
from search.views.controls import labelling_context, with_controls
from search.views.languages import translated_answer
from search.views.parameters import options_of, visible_to

# A question, a property, a name in the other language and a formula.
EXAMPLES = {
    "en": ("What is Bayes’ theorem?", "volume of a sphere", "正定値行列", "$PV = nRT$"),
    "ja": ("ベイズの定理とは？", "球の体積", "kinetic energy", "$PV = nRT$"),
}
# A search that ends this soon is shown whole, rather than as a flash of progress.
_FIRST_WAIT_SECONDS = 0.6
_POLL_WAITS = {"glance": 0.4, "wait": 1}  # seconds
_CLASSIFYING_SECONDS = 5
_LONGEST_FILE_NAME = 60


@require_safe
def page(request: HttpRequest) -> HttpResponse:
    query = request.GET.get("q")
    context: dict[str, Any] = {
        "query": query or "",
        "examples": EXAMPLES[request.LANGUAGE_CODE],
        "has_general_web": any(source in GENERAL_WEB_SOURCES for source in settings.TERMULA.sources),
        "library_only": set(settings.TERMULA.sources) <= {"library"},
        "has_handbook": settings.TERMULA.handbook,
        "has_private": not audience(request) and visible_documents(Audience.MEMBER).filter(is_public=False).exists(),
    }
    if query is None:
        return render(request, "search/home.html", context)
    try:
        options = context["options"] = options_of(request)
        question = question_of(query, options)
    except QueryError as error:
        return render(request, "search/home.html", {**context, "error": error}, status=400 if query.strip() else 200)
    search = search_for(question, options)
    wait_for_answer(search, _FIRST_WAIT_SECONDS)
    return render(request, "search/results.html", context | _answer_context(request, question, search, options))


@require_safe
def so_far(request: HttpRequest, search_id: int) -> HttpResponse:
    """The part of the page that its script replaces while documents arrive.

    With `Prefer: glance` or `wait`, it waits a little for the search to end; with `filters`, for subjects and kinds.
    """
    query = request.GET.get("q", "")
    try:
        question = question_of(query, options := options_of(request))
    except QueryError as error:
        return _refusal(error)
    search = _search_of(request, question, search_id)
    if (preference := request.headers.get("Prefer")) in _POLL_WAITS:
        wait_for_answer(search, _POLL_WAITS[preference])
    elif preference == "filters":
        documents = answer_to(question, search, options).document_ids
        with stepping_aside():
            classify_missing(documents, _CLASSIFYING_SECONDS)
    context = _answer_context(request, question, search, options)
    return render(
        request, "search/_answer.html", {"query": query, "examples": EXAMPLES[request.LANGUAGE_CODE], **context}
    )


@require_POST
def refresh(request: HttpRequest, search_id: int) -> HttpResponse:
    try:
        question = question_of(request.GET.get("q", ""), options_of(request))
    except QueryError as error:
        return _refusal(error)
    start(question.term, refresh=True, thorough=_search_of(request, question, search_id).is_thorough)
    return redirect(f"{reverse('search')}?{_page_query(request)}")


@require_safe
def export(request: HttpRequest, extension: str) -> HttpResponse:
    if extension not in FORMATS:
        raise Http404("A search exports as .md, .tex or .docx.")
    query, (write, content_type) = request.GET.get("q", ""), FORMATS[extension]
    try:
        found = respond(query, options_of(request))
    except QueryError as error:
        return _refusal(error)
    text = write(Export(query, translated_answer(found), request.build_absolute_uri, timezone.localdate()))
    name = f"{slugify(query, allow_unicode=True)[:_LONGEST_FILE_NAME] or 'formulas'}.{extension}"
    headers = {"Content-Disposition": content_disposition_header(True, name)}
    return HttpResponse(text, content_type=f"{content_type}; charset=utf-8", headers=headers)


def _search_of(request: HttpRequest, question: Question, search_id: int) -> Search:
    """Ids can be guessed, so a search opens only to someone who knows its term.

    The page names it, since what the question is understood as may change while documents arrive.
    """
    return get_object_or_404(Search, pk=search_id, term_key=request.GET.get("term", question.term.key))


def _page_query(request: HttpRequest) -> str:
    return urlencode({name: request.GET.getlist(name)[-1] for name in request.GET if name != "term"})


def _refusal(error: QueryError) -> HttpResponse:
    return HttpResponse(translated(error), status=400, content_type="text/plain; charset=utf-8")


def _answer_context(request: HttpRequest, question: Question, search: Search, options: Options) -> dict[str, Any]:
    found = answer_to(question, search, options)
    may_have_more = len(found.results) == options.top < MOST_RESULTS
    is_given_up = search.is_lost or (found.answered and search.state == Search.State.QUEUED)
    is_finished = search.state == Search.State.FINISHED or is_given_up
    context = {
        "search": search,
        "answer": found,
        "options": options,
        "ranker": options.ranker,
        "results": visible_to(request, found.results),
        "rankers": () if question.tex else RANKERS,
        "is_finished": is_finished,
        "lacks_filters": is_finished and search.pk and any_missing(found.document_ids),
        "can_refresh": bool(outside_sources(search)),
        "more": min(options.top + 20, MOST_RESULTS) if may_have_more else None,
        "is_reworded": bool(found.intent) and (found.intent or question.intent).phrase.key != question.typed.key,
    }
    if question.tex or not request.user.is_staff:  # a label belongs to a term
        return context
    term, here = (found.intent or question.intent).phrase, f"{reverse('search')}?{_page_query(request)}"
    controlled = {"results": with_controls(term, found.results), "hidden": with_controls(term, found.hidden)}
    return context | controlled | {"labelled_term": term.text} | labelling_context(request, here)
