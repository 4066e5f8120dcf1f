"""The staff's page of the library: upload, list and remove documents."""

from collections import Counter
from urllib.parse import unquote

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path, reverse
from django.views.decorators.http import require_POST, require_safe

from search.classification import correcting
from search.classification.filters import Filters, read_filters
from search.library.adding import MOST_MEGABYTES, add
from search.library.catalogue import described, find_documents
from search.library.models import Document
from search.library.outcomes import summary
from search.library.removing import SAMPLES_STAY, remove
from search.library.targets import namesakes, uploaded_item, web_item
from search.views.access import staff_only

_DOCUMENTS_A_PAGE = 25
_MOST_NOTES = 10
_ORIGINS = {Document.Origin.OWN: "Your own", Document.Origin.WEB: "From searches", Document.Origin.SAMPLE: "Samples"}


@staff_only
@require_safe
def overview(request: HttpRequest) -> HttpResponse:
    words, origin = request.GET.get("find", "").strip(), request.GET.get("origin", "")
    origin = origin if origin in _ORIGINS else ""
    try:
        filters = read_filters(request.GET)
    except ValueError as error:
        filters = Filters()
        messages.warning(request, str(error))
    documents = filters.narrow(find_documents(words, origin, in_addresses=True))
    page = Paginator(documents, _DOCUMENTS_A_PAGE).get_page(request.GET.get("page"))
    by_id = {document.pk: document for document in page}
    rows = [
        {**facts, "document": by_id[facts["id"]], "address": unquote(facts["url"]).removeprefix("file://")}
        for facts in described(page, with_paths=True)
    ]
    context = {"page": page, "rows": rows, "find": words, "origin": origin, "origins": _ORIGINS, "filters": filters}
    return render(request, "library/overview.html", {**context, "most_megabytes": MOST_MEGABYTES})


@staff_only
@require_POST
def upload(request: HttpRequest) -> HttpResponse:
    address = request.POST.get("address", "").strip()
    items = [*map(uploaded_item, request.FILES.getlist("files")), *([web_item(address)] if address else [])]
    counts, notes = Counter[str](), []
    for outcome in add(items):
        counts[outcome.status] += 1
        if outcome.error:
            notes.append(f"{outcome.place}: {outcome.error}")
        elif outcome.status == "added" and namesakes(outcome.url).exists():
            notes.append(f"{outcome.source}: Another upload has this name. Both are kept.")
    messages.info(request, summary(counts) if counts else "Choose a file, or give an address.")
    for note in notes[:_MOST_NOTES]:
        messages.warning(request, note)
    if len(notes) > _MOST_NOTES:
        messages.warning(request, f"And {len(notes) - _MOST_NOTES} more. “termula add” names them all.")
    return redirect("library")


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
        correcting.correct(document, "" if subject == "none" else subject, kind)
    except ValueError as error:
        messages.warning(request, str(error))
        return redirect(reverse("library", query=request.GET))
    return redirect(reverse("library", query=request.GET, fragment=f"document-{document.pk}"))


urlpatterns = [
    path("", overview, name="library"),
    path("add", upload, name="upload"),
    path("<int:document_id>/correct", correct, name="correct-document"),
    path("<int:document_id>/remove", delete, name="remove-document"),
]
