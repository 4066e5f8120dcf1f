"""What the API does. Each reply is sent as it was made, so that a field which `shapes` lacks is never dropped."""

import logging
from typing import Any

from django.core.exceptions import SuspiciousOperation
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.http.multipartparser import MultiPartParserError
from django.shortcuts import redirect
from django.urls import path
from django.utils.translation import gettext as _
from ninja import NinjaAPI, Query
from ninja.errors import AuthenticationError, HttpError, ValidationError
from ninja.security import HttpBearer
from pydantic import ValidationError as BodyError

from search.calculation.terms import CalculationError
from search.collections.store import summaries
from search.ingest.imports import add
from search.ingest.items import uploaded_item, web_item
from search.ingest.outcomes import as_json
from search.ingest.removal import SAMPLES_STAY, remove
from search.library.access import audience_of, listed_documents, visible_documents
from search.library.models import Document
from search.library.successors import successor
from search.runtime.translation import translated
from search.searches.calculations import calculation
from search.searches.catalogue import described, find_documents, formulas_in
from search.searches.formula_details import Reference, formula_details
from search.searches.search import QueryError, respond
from search.views.access import audience
from search.views.api import queries, shapes
from search.views.languages import translated_answer
from search.views.parameters import filters_of, options_of, visible_to
from search.views.refusals import bad_request, refusal, server_error

logger = logging.getLogger(__name__)


class Token(HttpBearer):
    """The door has already refused a token that is not valid."""

    def authenticate(self, request: HttpRequest, token: str) -> Any:
        return request.user


api = NinjaAPI(
    title="Termula",
    version="1",
    description="Ask for it any way, get its formula. Public documents need no token. Later releases may add fields.",
    openapi_url=None,
    openapi_extra={"security": [{}, {"Token": []}]},
)


def _replies(shape: Any, *errors: int) -> dict[int, Any]:
    return {200: shape} | dict.fromkeys((*errors, 401), shapes.Error)


@api.get("openapi.json", include_in_schema=False)
def description(request: HttpRequest) -> HttpResponse:
    return JsonResponse(api.get_openapi_schema(path_prefix="/api/"), json_dumps_params={"indent": 1})


@api.get("search", response=_replies(shapes.Search, 400), operation_id="search")
def search(request: HttpRequest, given: Query[queries.Search]) -> HttpResponse:
    """Find the formulas of a term, or a formula. The answer comes once the search has ended."""
    names = given.fields.replace(",", " ").split()
    try:
        if unknown := [name for name in names if name not in shapes.Result.model_fields]:
            raise QueryError(_("A result has no field “%s”. /api/openapi.json lists those it has.") % unknown[0][:40])
        found = translated_answer(respond(given.q, options_of(request)))
    except QueryError as error:
        return JsonResponse({"query": given.q, "results": [], "warnings": [], "error": translated(error)}, status=400)
    results = visible_to(request, found["results"])
    return JsonResponse({**found, "results": [_compact(result, names) for result in results] if names else results})


def _compact(result: dict[str, Any], names: list[str]) -> dict[str, Any]:
    """A guess never passes for a sure reading, however few fields are asked for."""
    return {name: result.get(name) for name in names} | (
        {"sure": False} if "tex" in names and not result["sure"] else {}
    )


@api.get("calculate", response=_replies(shapes.Calculation, 400), operation_id="calculate")
def calculate(request: HttpRequest, formula: str) -> HttpResponse:
    """Solve a formula, given as TeX, a term or a key. Each other parameter is a symbol's value, such as `m=2 kg`."""
    if twice := [name for name, texts in request.GET.lists() if len(texts) > 1]:
        raise CalculationError(_("%s is given twice.") % twice[0])
    given = {name: str(text) for name, text in request.GET.items() if name != "formula"}
    answer = calculation(formula, given, audience(request))
    return JsonResponse(answer | {"notes": [translated(note) for note in answer["notes"]]})


@api.get("formulas/{key}", response=_replies(shapes.Formula, 404), operation_id="getFormula")
def formula(request: HttpRequest, key: str, concept: str = "") -> HttpResponse:
    """A formula, with every source that states it. Where concepts of the handbook share it, `concept` picks one."""
    if details := formula_details(Reference(key, concept=concept), audience(request)):
        return JsonResponse(visible_to(request, [details])[0])
    if edited := successor(key, visible_documents(audience(request))):
        return redirect("api-formula", edited)
    raise HttpError(404, _("Neither a document nor the handbook states a formula with this key."))


@api.get("documents", response=_replies(shapes.Documents, 400), operation_id="listDocuments")
def list_documents(request: HttpRequest, given: Query[queries.Documents]) -> HttpResponse:
    """The library, the latest first."""
    found = find_documents(given.q, given.origin or "", audience(request))
    pages = Paginator(filters_of(request).narrow(found), given.page_size)
    rows = described(pages.page(given.page), with_paths=request.user.is_staff) if given.page <= pages.num_pages else []
    return JsonResponse({"count": pages.count, "page": given.page, "pages": pages.num_pages, "documents": rows})


@api.post(
    "documents",
    auth=Token(),
    response=_replies(shapes.Outcomes, 400, 422) | {201: shapes.Outcomes},
    operation_id="addDocuments",
    openapi_extra={"requestBody": queries.ADDITIONS},
)
def add_documents(request: HttpRequest) -> HttpResponse:
    """Add files or an address: 201 if one was new, and 422 if none could be read. `outcomes` has each cause."""
    is_json = request.content_type == "application/json"
    addresses = [queries.Address.model_validate_json(request.body).url] if is_json else request.POST.getlist("url")
    uploads = [upload for name in request.FILES for upload in request.FILES.getlist(name)]
    public = (request.POST.get("public") or request.GET.get("public") or "false").lower()
    if not (uploads or addresses):
        raise HttpError(400, _('Send a “file” as multipart/form-data, or {"url": "https://…"} as application/json.'))
    if public not in ("true", "false"):
        raise HttpError(400, _("“public” must be true or false."))
    outcomes = list(add([*map(uploaded_item, uploads), *map(web_item, addresses)], public=public == "true"))
    reply = {"outcomes": [as_json(outcome) for outcome in outcomes]}
    if all(outcome.error for outcome in outcomes):
        return JsonResponse({**reply, "error": f"{outcomes[0].place}: {outcomes[0].error}"}, status=422)
    return JsonResponse(reply, status=201 if any(outcome.status == "added" for outcome in outcomes) else 200)


@api.get("documents/{int:id}", response=_replies(shapes.DocumentWithFormulas, 400, 404), operation_id="getDocument")
def document(request: HttpRequest, id: int, given: Query[queries.Formulas]) -> HttpResponse:
    """A document, with its formulas."""
    for facts in described([_document(request, id)], with_paths=request.user.is_staff):
        formulas, has_more = formulas_in(id, given.page, given.page_size)
        following = f"{request.path}?page={given.page + 1}&page_size={given.page_size}" if has_more else None
        return JsonResponse({**facts, "formulas": formulas, "next": following})
    raise HttpError(404, _("The library has no document with this id."))


@api.delete(
    "documents/{int:id}",
    auth=Token(),
    response={204: None} | dict.fromkeys((401, 404, 409), shapes.Error),
    operation_id="removeDocument",
)
def remove_document(request: HttpRequest, id: int) -> HttpResponse:
    """Remove a document from every result. A sample stays, with 409."""
    if _document(request, id).origin == Document.Origin.SAMPLE:
        raise HttpError(409, SAMPLES_STAY)
    remove([id])
    return HttpResponse(status=204)


@api.get("collections", response=_replies(shapes.Collections), operation_id="listCollections")
def collections(request: HttpRequest) -> HttpResponse:
    """The collections that a search can be limited to, in order of name."""
    return JsonResponse({"collections": summaries(audience_of(request.user))})


def _document(request: HttpRequest, document_id: int) -> Document:
    if found := listed_documents(audience(request)).filter(pk=document_id).first():
        return found
    raise HttpError(404, _("The library has no document with this id."))


def _refuse(request: HttpRequest, error: Any) -> HttpResponse:
    match error:
        case AuthenticationError():
            needed = _("This needs the header “Authorization: Bearer TOKEN”. `termula token create` makes one.")
            return refusal(request, 401, "", needed)
        case HttpError():
            return refusal(request, error.status_code, "", str(error))
        case QueryError() | CalculationError():
            return refusal(request, 400, "", str(error))
        case ValidationError() | BodyError():
            first = (error.errors() if isinstance(error, BodyError) else error.errors)[0]
            return refusal(request, 400, "", f"“{('body', *first['loc'])[-1]}”: {first['msg']}.")
        case SuspiciousOperation() | MultiPartParserError():
            return bad_request(request, error)
    logger.exception("The API failed on %s", request.path)
    return server_error(request)


for _kind in (Exception, HttpError, ValidationError):
    api.add_exception_handler(_kind, _refuse)

urlpatterns = [path("api/", api.urls)]
