"""The JSON API's door: methods, tokens and errors. docs/api.md is its manual.

Commands load these routes to make links, so the operations, and pydantic with them, load at the first request.
"""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.urls import Resolver404, path, re_path, resolve
from django.utils.cache import patch_vary_headers
from django.utils.translation import gettext as _
from django.views.decorators.csrf import csrf_exempt
from django.views.generic import RedirectView

from search.accounts.tokens import holder_of
from search.views.access import bearer_token
from search.views.refusals import refusal


@csrf_exempt
def door(request: HttpRequest, **_route: Any) -> HttpResponse:
    """Only a token can write, never a session, so no other site can forge a request."""
    response = _answer(request)
    if response.status_code == 405:
        allowed = ", ".join([*sorted(response["Allow"].split(", "), key="GET".__ne__), "HEAD"])
        response = refusal(request, 405, "", _("This address takes %s.") % allowed)
        response["Allow"] = allowed
    elif response.status_code == 401:
        response["WWW-Authenticate"] = "Bearer"
    patch_vary_headers(response, ["Authorization"])
    return response


def _answer(request: HttpRequest) -> HttpResponse:
    try:
        operation = resolve(request.path_info, "search.views.api.operations")
    except Resolver404:
        return refusal(request, 404, "", _("The API has no such address. /api/openapi.json lists them."))
    if (token := bearer_token(request)) is not None:
        if (holder := holder_of(token)) is None:
            return refusal(request, 401, "", _("The token is unknown or revoked, or its holder is no longer staff."))
        request.user = holder
    if request.method == "HEAD":  # the server leaves out the body
        request.method = "GET"
    response: HttpResponse = operation.func(request, **operation.kwargs)
    return response


urlpatterns = [
    path("", RedirectView.as_view(pattern_name="api-schema")),
    path("openapi.json", door, name="api-schema"),
    path("search", door, name="api-search"),
    path("calculate", door, name="api-calculate"),
    path("formulas/<str:key>", door, name="api-formula"),
    path("documents", door, name="api-documents"),
    path("documents/<int:document_id>", door, name="api-document"),
    path("collections", door, name="api-collections"),
    re_path(r"^", door),
]
