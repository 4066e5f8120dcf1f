"""The API's OpenAPI description."""

from typing import Any

from django.http import HttpRequest, JsonResponse

from search.classification.shipped import KINDS, SUBJECTS
from search.library.models import Document
from search.ranking.rankers import DEFAULT_RANKER, RANKERS
from search.searches.options import MOST_RESULTS, ONLY_CHOICES, SCOPES
from search.views.api.documents import FORMULAS_A_REPLY, LARGEST_PAGE_SIZE, PAGE_SIZE
from search.views.api.shapes import SCHEMAS, Schema, array, named, record, typed

_TOKEN: list[Schema] = [{"token": []}]
_BAD_PARAMETER = "A parameter is wrong."
_NO_DOCUMENT = "There is no such document."


def describe(request: HttpRequest) -> JsonResponse:
    about = "Type a term, get its formula. Public documents need no token. Later releases may add fields to any object."
    return JsonResponse(
        {
            "openapi": "3.1.0",
            "info": {"title": "Termula", "version": "1", "description": about},
            "security": [{}, *_TOKEN],
            "paths": {
                "/api/search": {"get": _search()},
                "/api/formulas/{key}": {"get": _formula()},
                "/api/documents": {"get": _list_documents(), "post": _add_documents()},
                "/api/documents/{id}": _one_document(),
                "/api/collections": {"get": _list_collections()},
            },
            "components": {
                "schemas": SCHEMAS,
                "securitySchemes": {"token": {"type": "http", "scheme": "bearer", "description": "`termula token`"}},
            },
        },
        json_dumps_params={"indent": 1},
    )


def _search() -> Schema:
    parameters = [
        _parameter("q", typed("string"), "A term, a formula between dollar signs, or both.", required=True),
        _parameter("ranker", typed("string", enum=list(RANKERS), default=DEFAULT_RANKER), "How terms are ranked."),
        _parameter("only", typed("string", enum=list(ONLY_CHOICES)), "Read one format."),
        _parameter("scope", typed("string", enum=list(SCOPES)), "Leave out local files, or ask no outside source."),
        *_filters(),
        _parameter("top", typed("integer", minimum=1, maximum=MOST_RESULTS, default=10), "How many results."),
    ]
    replies = {200: _reply("The answer, once the search has ended.", "Search"), 400: _reply(_BAD_PARAMETER)}
    return _operation("search", "Find the formulas of a term, or a formula", replies, parameters=parameters)


def _formula() -> Schema:
    key = _parameter("key", typed("string"), "As a result or a document gives it.", place="path", required=True)
    replies = {200: _reply("The formula.", "Formula"), 404: _reply("No document states it.")}
    return _operation("getFormula", "A formula, with every source that states it", replies, parameters=[key])


def _list_documents() -> Schema:
    parameters = [
        _parameter("q", typed("string"), "Words of the title or, for staff, of the address."),
        _parameter("origin", typed("string", enum=Document.Origin.values), "How it came into the library."),
        *_filters(),
        _parameter("page", typed("integer", minimum=1, default=1), "A page past the last is empty."),
        _parameter(
            "page_size", typed("integer", minimum=1, maximum=LARGEST_PAGE_SIZE, default=PAGE_SIZE), "Documents."
        ),
    ]
    replies = {200: _reply("The latest first.", "Documents"), 400: _reply(_BAD_PARAMETER)}
    return _operation("listDocuments", "List the library", replies, parameters=parameters)


def _add_documents() -> Schema:
    content = {
        "multipart/form-data": {"schema": record({"file": array(typed("string", format="binary"))})},
        "application/json": {"schema": record({"url": typed("string", "An http or https address.")})},
    }
    replies = {
        200: _reply("Nothing was new.", "Outcomes"),
        201: _reply("At least one document was added.", "Outcomes"),
        400: _reply("The request holds neither a file nor an address."),
        422: _reply("Nothing could be read. `outcomes` has each cause."),
    }
    body = {"required": True, "content": content}
    return _operation("addDocuments", "Add files or an address", replies, requestBody=body, security=_TOKEN)


def _one_document() -> Schema:
    reading = {200: _reply("The document.", "DocumentWithFormulas"), 404: _reply(_NO_DOCUMENT)}
    size = typed("integer", minimum=1, maximum=FORMULAS_A_REPLY, default=FORMULAS_A_REPLY)
    paging = [
        _parameter("page", typed("integer", minimum=1, default=1), "Of formulas."),
        _parameter("page_size", size, ""),
    ]
    removing = {204: {"description": "It is gone."}, 404: _reply(_NO_DOCUMENT), 409: _reply("It is a sample.")}
    return {
        "parameters": [_parameter("id", typed("integer"), "The document's id.", place="path", required=True)],
        "get": _operation("getDocument", "A document, with its formulas", reading, parameters=paging),
        "delete": _operation("removeDocument", "Remove a document from every result", removing, security=_TOKEN),
    }


def _list_collections() -> Schema:
    return _operation("listCollections", "List the collections", {200: _reply("In order of name.", "Collections")})


def _filters() -> list[Schema]:
    return [
        _parameter("subject", typed("string", enum=list(SUBJECTS)), "Only documents of this subject."),
        _parameter("kind", typed("string", enum=list(KINDS)), "Only documents of this kind."),
        _parameter("collection", typed("string"), "Only members of the collection with this name."),
    ]


def _operation(name: str, summary: str, replies: dict[int, Schema], **more: Any) -> Schema:
    replies = replies | {401: _reply("The token is missing or not valid.")}
    responses = {str(status): replies[status] for status in sorted(replies)}
    return {"operationId": name, "summary": summary, **more, "responses": responses}


def _parameter(name: str, schema: Schema, description: str, *, place: str = "query", required: bool = False) -> Schema:
    return {"name": name, "in": place, "required": required, "description": description, "schema": schema}


def _reply(description: str, shape: str = "Error") -> Schema:
    return {"description": description, "content": {"application/json": {"schema": named(shape)}}}
