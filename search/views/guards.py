"""The middleware that every request passes: the content security policy, allowances, lanes, a private site."""

from collections.abc import Callable
from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.utils.cache import patch_cache_control
from django.utils.deprecation import MiddlewareMixin

from search.accounts.visitors import seconds_to_wait, visitor_of
from search.runtime.lanes import Lane, leave_lane
from search.runtime.rush import note_rush
from search.views.access import asker, audience, to_sign_in
from search.views.refusals import is_for_api, refusal

POLICY = "default-src 'self'; object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
LEAST_COSTLY_PAGES, LEAST_REQUESTS = 1200, 6000
_SEARCHES = {"api-search", "export", "refresh"}
_COSTLY_PAGES = {"formula", "api-formula", "document"}
_OPEN_ON_A_PRIVATE_SITE = {"language", "sign-in", "sign-out", "welcome", "health", "robots"}
# A process computes on one core, so wider lanes gain only where requests wait for the disk or for a reader.
LANES = {
    "searches": Lane(2),
    "progress": Lane(3),
    "calculations": Lane(2, patience_seconds=15),
    "pages": Lane(4),
    "changes": Lane(8),
}


def content_security_policy(respond: Callable[[HttpRequest], HttpResponse]) -> Callable[[HttpRequest], HttpResponse]:
    def with_policy(request: HttpRequest) -> HttpResponse:
        response = respond(request)
        response.headers.setdefault("Content-Security-Policy", POLICY)
        return response

    return with_policy


class Allowances(MiddlewareMixin):
    """Staff have no limit. Who is asking is looked up only past the limit, as that costs a query."""

    def process_view(self, request: HttpRequest, *_: Any) -> HttpResponse | None:
        kind, most = _allowance(request)
        if not (seconds := seconds_to_wait(visitor_of(request), kind, most)) or asker(request).is_staff:
            return None
        message = f"This site allows each visitor {most:,} {kind} a minute. Try again in {seconds} s."
        response = refusal(request, 429, "Too many requests", message)
        response["Retry-After"] = seconds
        return response


class Lanes(MiddlewareMixin):
    """Nothing before this may use the database, or each request in a queue would hold a connection."""

    def process_view(self, request: HttpRequest, *_: Any) -> None:
        if _route(request) != "health":  # a busy server is not a dead one
            LANES[_lane(request)].enter()
            if LANES["searches"].has_queue:
                note_rush()

    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        leave_lane()
        return response


class PrivateSite(MiddlewareMixin):
    def process_view(self, request: HttpRequest, *_: Any) -> HttpResponse | None:
        if not settings.TERMULA.private or _route(request) in _OPEN_ON_A_PRIVATE_SITE or audience(request):
            return None
        if not is_for_api(request):
            return to_sign_in(request)
        response = refusal(request, 401, "", "This site is private. Send the header “Authorization: Bearer TOKEN”.")
        response["WWW-Authenticate"] = "Bearer"
        return response

    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        has_credentials = settings.SESSION_COOKIE_NAME in request.COOKIES or "Authorization" in request.headers
        if settings.TERMULA.private or has_credentials:  # no shared cache may keep what was shown to a member
            patch_cache_control(response, private=True)
        return response


def _allowance(request: HttpRequest) -> tuple[str, int]:
    """One results page brings many images and polls, so those are counted apart from searches."""
    route, searches = _route(request), settings.TERMULA.searches_per_minute
    if _is_search(request):
        return "searches", searches
    if route in _COSTLY_PAGES or route.endswith("-image"):
        return "images and formula or document pages", max(searches, LEAST_COSTLY_PAGES)
    return "requests", max(5 * searches, LEAST_REQUESTS)


def _lane(request: HttpRequest) -> str:
    if "calculate" in _route(request):
        return "calculations"
    if _is_search(request):
        return "searches"
    return "progress" if _route(request) == "so-far" else "changes" if request.method == "POST" else "pages"


def _is_search(request: HttpRequest) -> bool:
    return _route(request) in _SEARCHES or (_route(request) == "search" and "q" in request.GET)


def _route(request: HttpRequest) -> str:
    return request.resolver_match.view_name if request.resolver_match else ""
