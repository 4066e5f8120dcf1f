"""Saying no, or that the machine is at fault, as a page or as JSON. Nothing here needs the database."""

import logging
import sys

from django.conf import settings
from django.core.exceptions import DisallowedHost, RequestDataTooBig, TooManyFieldsSent, TooManyFilesSent
from django.db import DataError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string

from search.runtime.faults import explain
from search.runtime.translation import translated

_RETRY_SECONDS = 5
logger = logging.getLogger(__name__)


def is_for_api(request: HttpRequest) -> bool:
    return request.path.startswith("/api/")


def refusal(request: HttpRequest, status: int, heading: str, message: str) -> HttpResponse:
    if is_for_api(request):
        return JsonResponse({"error": translated(message)}, status=status)
    page = render_to_string("operations/refusal.html", {"heading": heading, "message": message})
    return HttpResponse(page, status=status)


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    if isinstance(exception, DisallowedHost):
        name = request.headers.get("Host", "")[:300]
        message = f"This site does not answer to the name {name!r}. Its admin can add it to TERMULA_ALLOWED_HOSTS."
        logger.warning(message)
    elif isinstance(exception, TooManyFilesSent):
        message = (
            f"Nothing was added. Send at most {settings.DATA_UPLOAD_MAX_NUMBER_FILES:,} files at a time, "
            "or give their folder to “termula add”."
        )
        return refusal(request, 400, "Too many files", message)
    elif isinstance(exception, RequestDataTooBig | TooManyFieldsSent):
        message = "The request is too large."
    else:
        message = "The request cannot be read."
    return refusal(request, 400, "Bad request", message)


def untrusted_form(request: HttpRequest, reason: str = "") -> HttpResponse:
    """Django's check against forgery has failed. A proxy that hides the true address is the usual cause."""
    origin, seen = request.headers.get("Origin", ""), f"{request.scheme}://{request.get_host()}"
    if origin in ("", seen):
        message = "The form is out of date, or this site's cookies are blocked. Go back, reload the page and try again."
    else:
        message = (
            f"The form came from {origin}, but this site was reached as {seen}. "
            "Behind a proxy, set TERMULA_HTTPS and pass on the headers Host and X-Forwarded-Proto."
        )
    return refusal(request, 403, "The form was not accepted", f"Nothing was saved. {message}")


def server_error(request: HttpRequest) -> HttpResponse:
    """The answer to the exception that is being handled."""
    error = sys.exception()
    if words := explain(error):
        response = refusal(request, 503, "Termula cannot do this now", words)
        response["Retry-After"] = _RETRY_SECONDS
        logger.exception("A request was refused")  # once a minute, where Django would log each
        response._has_been_logged = True  # type: ignore[attr-defined]
        return response
    if isinstance(error, DataError) and "NUL" in str(error):  # SQLite takes it, and PostgreSQL does not
        return refusal(request, 400, "Bad request", "The request holds a null character.")
    if is_for_api(request):
        return refusal(request, 500, "", "The server failed. Its log says why.")
    return HttpResponse(render_to_string("500.html"), status=500)
