"""What every address of the API does alike: methods, tokens and errors."""

import logging
from collections.abc import Callable
from typing import Any

from django.core.exceptions import SuspiciousOperation, TooManyFilesSent
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.http.multipartparser import MultiPartParserError
from django.utils.cache import patch_vary_headers
from django.views.decorators.csrf import csrf_exempt

from search.accounts.tokens import holder_of
from search.views.refusals import bad_request, server_error

View = Callable[..., HttpResponse]

logger = logging.getLogger(__name__)


class Refusal(Exception):
    """`fields` go into the reply beside the message."""

    def __init__(self, status: int, message: str, **fields: Any) -> None:
        super().__init__(message)
        self.status, self.fields = status, fields


def endpoint(**views: View) -> View:
    """One view a method. All but GET need a token: a session cannot write, so no other site can forge a request."""
    views["HEAD"] = views["GET"]

    @csrf_exempt
    def dispatch(request: HttpRequest, **arguments: Any) -> HttpResponse:
        try:
            if request.method not in views:
                raise Refusal(405, f"This address takes {', '.join(views)}.")
            _authenticate(request, is_needed=request.method not in ("GET", "HEAD"))
            response = views[request.method](request, **arguments)
        except Refusal as refusal:
            response = JsonResponse({**refusal.fields, "error": str(refusal)}, status=refusal.status)
        except TooManyFilesSent as error:
            response = bad_request(request, error)
        except (SuspiciousOperation, MultiPartParserError) as error:
            response = JsonResponse({"error": f"The request cannot be read: {error}"}, status=400)
        except Exception:
            logger.exception("The API failed on %s", request.path)
            response = server_error(request)
        if response.status_code == 405:
            response["Allow"] = ", ".join(views)
        elif response.status_code == 401:
            response["WWW-Authenticate"] = "Bearer"
        patch_vary_headers(response, ["Authorization"])
        return response

    return dispatch


@csrf_exempt
def not_found(request: HttpRequest) -> JsonResponse:
    return JsonResponse({"error": "The API has no such address. /api/openapi.json lists them."}, status=404)


def _authenticate(request: HttpRequest, *, is_needed: bool) -> None:
    scheme, _, secret = request.headers.get("Authorization", "").partition(" ")
    if scheme.lower() == "bearer":  # any other scheme is for a proxy in front of us
        if (holder := holder_of(secret.strip())) is None:
            raise Refusal(401, "The token is unknown or revoked, or its holder is no longer staff.")
        request.user = holder
    elif is_needed:
        raise Refusal(401, "This needs the header “Authorization: Bearer TOKEN”. `termula token create` makes one.")
