"""A picture of a formula as a query. The picture goes back in the page, and is kept nowhere."""

import logging
from base64 import b64encode
from typing import Any

from django.core.cache import caches
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_http_methods

from extraction import ExtractionError
from extraction.document import SURE_CONFIDENCE
from extraction.ocr.model import Transcriber
from search.accounts.visitors import seconds_to_wait, visitor_of
from search.ingest import transcriptions
from search.runtime.lanes import stepping_aside
from search.runtime.processes import worker_pool
from search.searches.search import Options, QueryError, respond
from search.views.access import audience
from search.views.guards import POLICY
from search.views.parameters import visible_to

MOST_MEGABYTES, MOST_A_MINUTE = 10, 6
_TURN = "screenshot"
_RETRY_SECONDS = 10
logger = logging.getLogger(__name__)


@csrf_exempt  # it changes nothing, and the box on every page would need a cookie
@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def page(request: HttpRequest) -> HttpResponse:
    if not (model := transcriptions.transcriber()):
        return _page(request, 404, missing=transcriptions.how_to_get_it())
    if request.method != "POST":
        return _page(request)
    if int(request.headers.get("Content-Length") or 0) > MOST_MEGABYTES * 1024**2:
        return _page(request, 413, error=_("The picture has more than %d MB, which is the limit.") % MOST_MEGABYTES)
    if not (upload := request.FILES.get("picture")):
        return _page(request, 400, error=_("Choose a picture first."))
    seconds = seconds_to_wait(visitor_of(request), "screenshots", MOST_A_MINUTE)
    if seconds and not request.user.is_staff:
        message = _("This site reads %(most)d pictures a minute for each visitor. Try again in %(seconds)d s.")
        return _later(request, 429, message % {"most": MOST_A_MINUTE, "seconds": seconds}, seconds)
    try:
        png = worker_pool().submit("extraction.ocr.pictures:screenshot_png", upload.read()).result()
    except ExtractionError as error:
        return _page(request, 400, error=str(error))
    return _read(request, png, model)


def _read(request: HttpRequest, png: bytes, model: Transcriber) -> HttpResponse:
    turns = caches["counters"]  # which a server's processes share
    if not turns.add(_TURN, True, 2 * transcriptions.SECONDS):  # it may wait for one crop of a stored document
        return _later(request, 503, _("Another picture is being read. Try again in a moment."), _RETRY_SECONDS)
    try:
        with stepping_aside():
            job = transcriptions.model_pool().submit("extraction.ocr.transcription:transcribe_png", png, model)
            tex, confidence = job.result()
    except ExtractionError as error:
        logger.warning("A screenshot could not be transcribed. %s", error)
        return _page(request, 503, error=_("The formula model failed on this picture. The server’s log says why."))
    finally:
        turns.delete(_TURN)
    formula = {"tex": tex, "sure": confidence >= SURE_CONFIDENCE}
    return _page(request, picture=b64encode(png).decode(), formula=formula, **_sources(request, tex) if tex else {})


def _sources(request: HttpRequest, tex: str) -> dict[str, Any]:
    try:
        found = respond(query := f"${tex}$", Options(scope="library", audience=audience(request)))
    except QueryError as error:
        return {"unsearched": str(error)}
    names = found["formula"]["names"] if found["formula"] else []
    return {"formula_query": query, "names": names, "results": visible_to(request, found["results"])}


def _later(request: HttpRequest, status: int, message: str, seconds: int) -> HttpResponse:
    response = _page(request, status, error=message)
    response["Retry-After"] = seconds
    return response


def _page(request: HttpRequest, status: int = 200, **context: Any) -> HttpResponse:
    response = render(request, "search/screenshot.html", context, status=status)
    response["Content-Security-Policy"] = f"{POLICY}; img-src 'self' data:"
    return response
