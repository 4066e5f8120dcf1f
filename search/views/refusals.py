"""Saying no, or that the machine is at fault, as a page or as JSON. Nothing here needs the database."""

import sys

from django.db import DataError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string

from search.operations.faults import explain


def is_for_api(request: HttpRequest) -> bool:
    return request.path.startswith("/api/")


def refusal(request: HttpRequest, status: int, heading: str, message: str) -> HttpResponse:
    if is_for_api(request):
        return JsonResponse({"error": message}, status=status)
    page = render_to_string("operations/refusal.html", {"heading": heading, "message": message})
    return HttpResponse(page, status=status)


def server_error(request: HttpRequest) -> HttpResponse:
    """The answer to the exception that is being handled."""
    error = sys.exception()
    if words := explain(error):
        return refusal(request, 503, "Termula cannot do this now", words)
    if isinstance(error, DataError) and "NUL" in str(error):  # SQLite takes it, and PostgreSQL does not
        return refusal(request, 400, "Bad request", "The request holds a null character.")
    if is_for_api(request):
        return refusal(request, 500, "", "The server failed. Its log says why.")
    return HttpResponse(render_to_string("500.html"), status=500)
