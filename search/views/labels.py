"""The staff's pages of labels: the queue, a term, and import and export."""

from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Count, Max, Min, Q
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_http_methods, require_safe

from search.evaluation import review
from search.labels.files import FORMATS, LARGEST_FILE, export_labels
from search.labels.history import LabelError
from search.labels.imports import Imported, import_labels
from search.labels.models import Grade, Label
from search.labels.terms import usable_labels
from search.language.framing import LONGEST_TERM, QueryError, parse_term
from search.ranking.rankers import RANKERS
from search.searches.options import MOST_RESULTS, Options
from search.views.access import staff_only
from search.views.controls import labelling_context, with_controls
from search.views.parameters import number, options_of

_TERMS_A_PAGE = 50
_CONTENT_TYPES = {"csv": "text/csv; charset=utf-8", "jsonl": "application/jsonl"}


@staff_only
@require_safe
def queue(request: HttpRequest) -> HttpResponse:
    try:
        options = options_of(request)
    except QueryError as error:
        return _refusal(request, error)
    waiting = review.queue(options, number(request.GET.get("start")))
    results = [with_controls(term, [result])[0] for term, result in waiting.entries]
    context = {"results": results, "next_start": waiting.next_start}
    return render(request, "labels/queue.html", _page_context(request, options) | context)


@staff_only
@require_safe
def term(request: HttpRequest) -> HttpResponse:
    try:
        asked, options = parse_term(request.GET.get("q", "")), options_of(request)
    except QueryError as error:
        return _refusal(request, error)
    wanted = request.GET.get("find", "").strip()[:LONGEST_TERM]
    results = review.find_formulas(asked, wanted) if wanted else review.ranked_results(asked, options)
    shown = {result["label"]["key"] for result in results if result["label"]}
    others = [] if wanted else [each for each in review.labelled_results(asked) if each["label"]["key"] not in shown]
    context = {
        "query": asked.text,
        "find": wanted,
        "results": with_controls(asked, results),
        "others": with_controls(asked, others),
        "more": min(options.top + 20, MOST_RESULTS) if len(results) == options.top < MOST_RESULTS else None,
    }
    return render(request, "labels/term.html", _page_context(request, options) | context)


@staff_only
@require_http_methods(["GET", "HEAD", "POST"])
def overview(request: HttpRequest) -> HttpResponse:
    """The labelled terms. A file posted here is imported."""
    complaints, imported = [], None
    if request.method == "POST":
        try:
            imported = _import(request)
        except LabelError as error:
            complaints = str(error).split("\n")
    counts = {grade.name.lower(): Count("pk", filter=Q(grade=grade)) for grade in Grade}
    terms = usable_labels(with_samples=True).values("term_key", "is_sample")
    rows = terms.annotate(text=Min("term"), latest=Max("labelled_at"), **counts).order_by("is_sample", "-latest")
    context = {
        "terms": Paginator(rows, _TERMS_A_PAGE).get_page(request.GET.get("page")),
        "own_count": usable_labels(with_samples=False).count(),
        "complaints": complaints,
        "imported": imported,
    }
    return render(request, "labels/overview.html", context, status=400 if complaints else 200)


@staff_only
@require_safe
def export(request: HttpRequest, extension: str) -> HttpResponse:
    for file_format in FORMATS:
        if file_format == extension:
            headers = {"Content-Disposition": content_disposition_header(True, f"termula-labels.{file_format}")}
            return HttpResponse(export_labels(file_format), content_type=_CONTENT_TYPES[file_format], headers=headers)
    raise Http404("No such format.")


def _import(request: HttpRequest) -> Imported:
    upload, made_by = request.FILES.get("file"), request.POST.get("made_by", Label.Maker.PERSON)
    if upload is None or made_by not in Label.Maker.values:
        raise LabelError("Choose a file, and say who made its labels.")
    data, author = upload.read(LARGEST_FILE + 1), request.user.get_username()
    return import_labels(data, author=author, made_by=made_by, overwrite="overwrite" in request.POST)


def _page_context(request: HttpRequest, options: Options) -> dict[str, Any]:
    return {
        "options": options,
        "ranker": options.ranker,
        "rankers": RANKERS,
        **labelling_context(request, request.get_full_path()),
    }


def _refusal(request: HttpRequest, error: QueryError) -> HttpResponse:
    messages.error(request, str(error))
    return redirect("labels")
