"""The language of a reply: the one that the visitor switched to, or else the browser's."""

from typing import Any

from django.conf import settings
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase, HttpResponseRedirect
from django.middleware.locale import LocaleMiddleware
from django.utils import translation
from django.utils.cache import patch_vary_headers
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from search.runtime.translation import translated
from search.searches.handbook_results import in_page_language
from search.views.parameters import way_back


class Locale(LocaleMiddleware):
    def process_response(self, request: HttpRequest, response: HttpResponseBase) -> HttpResponseBase:
        response = super().process_response(request, response)
        patch_vary_headers(response, ["Cookie"])
        translation.deactivate()  # or the thread would keep this visitor's language
        return response


@require_safe
@never_cache
def switch(request: HttpRequest, code: str) -> HttpResponse:
    """A link rather than Django's form, whose token would give every visitor a cookie and fail on an error page."""
    if code not in dict(settings.LANGUAGES):
        raise Http404("There is no such language.")
    response = HttpResponseRedirect(way_back(request, "search"))
    response.set_cookie(
        settings.LANGUAGE_COOKIE_NAME, code, settings.LANGUAGE_COOKIE_AGE, secure=request.is_secure(), samesite="Lax"
    )
    return response


def translated_answer(answer: dict[str, Any]) -> dict[str, Any]:
    """The JSON object of a search."""
    return answer | {
        "results": [in_page_language(result) for result in answer["results"]],
        "warnings": [translated(warning) for warning in answer["warnings"]],
        "unread": [each | {"error": translated(each["error"])} for each in answer["unread"]],
    }
