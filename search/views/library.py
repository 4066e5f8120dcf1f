"""The staff's page of the library: upload, list, publish and remove documents."""

from collections import Counter
from typing import Any
from urllib.parse import unquote

from django.conf import settings
from django.contrib import messages
from django.core.exceptions import ValidationError
from django.core.paginator import Paginator
from django.db.models import Max, Q, QuerySet
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, redirect, render
from django.template.defaultfilters import pluralize
from django.urls import path, reverse
from django.views.decorators.http import require_POST, require_safe

from search.classification import verdicts
from search.ingest.imports import MOST_MEGABYTES, add
from search.ingest.items import namesakes, uploaded_item, web_item
from search.ingest.outcomes import summary
from search.ingest.removal import SAMPLES_STAY, remove
from search.library.access import Audience
from search.library.documents import switch
from search.library.models import Document
from search.searches.catalogue import described, find_documents
from search.searches.filters import read_filters
from search.views.access import staff_only
from search.views.parameters import NUMBER

_DOCUMENTS_A_PAGE = 25
_ORIGINS = {Document.Origin.OWN: "Your own", Document.Origin.WEB: "From searches", Document.Origin.SAMPLE: "Samples"}
_STATES = {"private": Q(is_public=False), "public": Q(is_public=True), "gone": Q(is_gone=True)}
_REPORT = "upload-report"


@staff_only
@require_safe
def overview(request: HttpRequest) -> HttpResponse:
    try:
        documents, narrowing = _matching(request.GET)
    except ValueError as error:
        documents, narrowing = _matching(QueryDict())
        messages.warning(request, str(error))
    page = Paginator(documents, _DOCUMENTS_A_PAGE).get_page(request.GET.get("page"))
    by_id = {document.pk: document for document in page}
    rows = [
        {**facts, "document": by_id[facts["id"]], "address": unquote(facts["url"]).removeprefix("file://")}
        for facts in described(page, with_paths=True)
    ]
    context = {
        "page": page,
        "rows": rows,
        "origins": _ORIGINS,
        "states": list(_STATES),
        "newest": Document.objects.aggregate(newest=Max("pk"))["newest"],
        "report": request.session.pop(_REPORT, []),
        "most_megabytes": MOST_MEGABYTES,
        "most_files": f"{settings.DATA_UPLOAD_MAX_NUMBER_FILES:,}",
    }
    return render(request, "library/overview.html", context | narrowing)


def _matching(query: QueryDict) -> tuple[QuerySet[Document], dict[str, Any]]:
    """The documents, and what narrowed them. Raises ValueError."""
    words, origin, state = query.get("find", "").strip(), query.get("origin", ""), query.get("state", "")
    if origin not in ("", *_ORIGINS) or state not in ("", *_STATES):
        raise ValueError("There is no such origin or state.")
    filters = read_filters(query, Audience.STAFF)
    documents = filters.narrow(find_documents(words, origin, Audience.STAFF)).filter(_STATES.get(state, Q()))
    return documents, {"find": words, "origin": origin, "state": state, "filters": filters}


@staff_only
@require_POST
def upload(request: HttpRequest) -> HttpResponse:
    address = request.POST.get("address", "").strip()
    items = [*map(uploaded_item, request.FILES.getlist("files")), *([web_item(address)] if address else [])]
    counts, notes = Counter[str](), []
    for outcome in add(items, public="public" in request.POST):
        counts[outcome.reported] += 1
        if outcome.error:
            notes.append(("failed", f"{outcome.place}: {outcome.error}"))
        elif outcome.warnings:
            notes.append(("partial", f"{outcome.place} was only partly read. {' '.join(outcome.warnings)}"))
        if outcome.status == "added" and namesakes(outcome.url).exists():
            notes.append(("", f"{outcome.source}: Another upload has this name. Both are kept."))
    worst = min((kind for kind, _ in notes if kind), default="done")  # "failed" sorts before "partial"
    heading = (worst, summary(counts)) if counts else ("failed", "Choose a file, or give an address.")
    request.session[_REPORT] = [heading, *notes]
    return redirect("library")


@staff_only
@require_POST
def change_many(request: HttpRequest) -> HttpResponse:
    """Publish, hide or remove the ticked documents, or all that matched when the page was shown."""
    back, action = redirect(reverse("library", query=request.GET)), request.POST.get("action")
    try:
        if request.POST.get("scope") == "matching":
            chosen = _matching(request.GET)[0].filter(pk__lte=NUMBER.clean(request.POST.get("newest")))
        else:
            chosen = Document.objects.filter(pk__in=[NUMBER.clean(pk) for pk in request.POST.getlist("documents")])
        has_samples = chosen.filter(origin=Document.Origin.SAMPLE).exists()
    except (ValueError, ValidationError):
        messages.warning(request, "Nothing was changed: the choice of documents cannot be read.")
        return back
    chosen = chosen.exclude(origin=Document.Origin.SAMPLE)
    count = chosen.count()
    counted = f"{count:,} document{pluralize(count)}"
    if not count or action not in ("public", "private", "remove"):
        messages.warning(request, SAMPLES_STAY if has_samples else "Tick at least one document.")
        return back
    if action != "private" and "confirmed" not in request.POST:
        fields = [
            (name, value) for name in ("action", "scope", "newest", "documents") for value in request.POST.getlist(name)
        ]
        context = {"action": action, "counted": counted, "fields": fields, "first": chosen[:10], "more": count - 10}
        return render(request, "library/confirm.html", context)
    if action == "remove":
        remove(list(chosen.values_list("pk", flat=True)))
    else:
        switch(chosen, public=action == "public")
    done = {"remove": f"Removed {counted}.", "public": f"Made {counted} public.", "private": f"Made {counted} private."}
    messages.success(request, done[action] + " The samples stay as they are." * has_samples)
    return back


@staff_only
@require_POST
def delete(request: HttpRequest, document_id: int) -> HttpResponse:
    document = Document.objects.filter(pk=document_id).first()
    if document is None:
        messages.info(request, "That document has been removed already.")
    elif document.origin == Document.Origin.SAMPLE:
        messages.warning(request, SAMPLES_STAY)
    else:
        remove([document.pk])
        messages.success(request, f"Removed “{document.title}”.")
    return redirect(reverse("library", query=request.GET))


@staff_only
@require_POST
def correct(request: HttpRequest, document_id: int) -> HttpResponse:
    document = get_object_or_404(Document, pk=document_id)
    subject, kind = (request.POST.get(field) or None for field in ("subject", "kind"))
    try:
        verdicts.correct(document, "" if subject == "none" else subject, kind)
    except ValueError as error:
        messages.warning(request, str(error))
        return redirect(reverse("library", query=request.GET))
    return redirect(reverse("library", query=request.GET, fragment=f"document-{document.pk}"))


urlpatterns = [
    path("", overview, name="library"),
    path("add", upload, name="upload"),
    path("change", change_many, name="change-documents"),
    path("<int:document_id>/correct", correct, name="correct-document"),
    path("<int:document_id>/remove", delete, name="remove-document"),
]
