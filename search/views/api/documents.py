"""Listing, reading, adding and removing documents."""

import json

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse, JsonResponse

from search.ingest.documents import add
from search.ingest.items import Item, uploaded_item, web_item
from search.ingest.outcomes import as_json
from search.ingest.removal import SAMPLES_STAY, remove
from search.library.access import listed_documents
from search.library.hits import load_hits
from search.library.models import Document
from search.searches.catalogue import described, find_documents
from search.searches.filters import read_filters
from search.views.access import audience
from search.views.api.protocol import Refusal

PAGE_SIZE, LARGEST_PAGE_SIZE = 50, 200
FORMULAS_A_REPLY = 1000
_LAST_PAGE = 10**8
_NO_DOCUMENT = "The library has no document with this id."


def listing(request: HttpRequest) -> JsonResponse:
    origin, is_staff = request.GET.get("origin", "").strip().lower(), request.user.is_staff
    if origin and origin not in Document.Origin.values:
        raise Refusal(400, f"“origin” must be {' or '.join(Document.Origin.values)}.")
    number, size = _number(request, "page", 1, _LAST_PAGE), _number(request, "page_size", PAGE_SIZE, LARGEST_PAGE_SIZE)
    try:
        filters = read_filters(request.GET, audience(request))
    except ValueError as error:
        raise Refusal(400, str(error)) from None
    pages = Paginator(
        filters.narrow(
            find_documents(request.GET.get("q", ""), origin, in_addresses=is_staff, audience=audience(request))
        ),
        size,
    )
    documents = described(pages.page(number), with_paths=is_staff) if number <= pages.num_pages else []
    return JsonResponse({"count": pages.count, "page": number, "pages": pages.num_pages, "documents": documents})


def one(request: HttpRequest, document_id: int) -> JsonResponse:
    number = _number(request, "page", 1, _LAST_PAGE)
    size = _number(request, "page_size", FORMULAS_A_REPLY, FORMULAS_A_REPLY)
    descriptions = described([_document(request, document_id)], with_paths=request.user.is_staff)
    for description, hit in zip(descriptions, load_hits([document_id]), strict=False):
        pages = Paginator(range(len(hit.reading.table)), size)
        document, table = hit.reading.document, hit.reading.table
        formulas = [
            {"index": index, "key": table.key(index), **document.formula_as_json(table[index])}
            for index in (pages.page(number) if number <= pages.num_pages else ())
        ]
        for formula in formulas:
            del formula["image_url"]  # in a local document it may be a path
        following = f"{request.path}?page={number + 1}&page_size={size}" if number < pages.num_pages else None
        return JsonResponse({**description, "formulas": formulas, "next": following})
    raise Refusal(404, _NO_DOCUMENT)


def create(request: HttpRequest) -> JsonResponse:
    outcomes = list(add(_items(request), public=_is_public(request)))
    reports = [as_json(outcome) for outcome in outcomes]
    if all(outcome.error for outcome in outcomes):
        raise Refusal(422, f"{outcomes[0].place}: {outcomes[0].error}", outcomes=reports)
    is_new = any(outcome.status == "added" for outcome in outcomes)
    return JsonResponse({"outcomes": reports}, status=201 if is_new else 200)


def delete(request: HttpRequest, document_id: int) -> HttpResponse:
    if _document(request, document_id).origin == Document.Origin.SAMPLE:
        raise Refusal(409, SAMPLES_STAY)
    remove([document_id])
    return HttpResponse(status=204)


def _document(request: HttpRequest, document_id: int) -> Document:
    if document := listed_documents(audience(request)).filter(pk=document_id).first():
        return document
    raise Refusal(404, _NO_DOCUMENT)


def _is_public(request: HttpRequest) -> bool:
    given = (request.POST.get("public") or request.GET.get("public") or "false").lower()
    if given not in ("true", "false"):
        raise Refusal(400, "“public” must be true or false.")
    return given == "true"


def _items(request: HttpRequest) -> list[Item]:
    if request.content_type == "application/json":
        try:
            body = json.loads(request.body)
        except (ValueError, RecursionError) as error:
            raise Refusal(400, f"The body is not JSON: {error}.") from None
        addresses = [body["url"]] if isinstance(body, dict) and isinstance(body.get("url"), str) else []
    else:
        addresses = request.POST.getlist("url")
    uploads = [upload for name in request.FILES for upload in request.FILES.getlist(name)]
    if not (uploads or addresses):
        raise Refusal(400, 'Send a “file” as multipart/form-data, or {"url": "https://…"} as application/json.')
    return [*map(uploaded_item, uploads), *map(web_item, addresses)]


def _number(request: HttpRequest, name: str, default: int, most: int) -> int:
    given = request.GET.get(name, "").strip() or str(default)
    if not (given.isdecimal() and len(given) < 10 and 1 <= int(given) <= most):
        raise Refusal(400, f"“{name}” must be a number from 1 to {most}.")
    return int(given)
