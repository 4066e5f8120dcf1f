"""Visitors search. Only staff label, upload, train or crawl."""

from collections.abc import Callable
from functools import wraps
from typing import Concatenate, ParamSpec, TypeVar

from django.contrib import messages
from django.contrib.auth.models import AnonymousUser, User
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponseBase, HttpResponseRedirect
from django.utils.cache import add_never_cache_headers

from search.accounts import first_admin
from search.accounts.tokens import holder_of
from search.library.access import Audience, audience_of

Arguments = ParamSpec("Arguments")
Response = TypeVar("Response", bound=HttpResponseBase)
IS_OWNER = "is_owner"


def staff_only(
    view: Callable[Concatenate[HttpRequest, Arguments], Response],
) -> Callable[Concatenate[HttpRequest, Arguments], Response | HttpResponseRedirect]:
    """A visitor is sent to sign in; someone signed in who is not staff is refused."""

    @wraps(view)
    def guarded(
        request: HttpRequest, /, *args: Arguments.args, **kwargs: Arguments.kwargs
    ) -> Response | HttpResponseRedirect:
        if not request.user.is_authenticated:
            return to_sign_in(request)
        if not request.user.is_staff:
            raise PermissionDenied
        response = view(request, *args, **kwargs)
        if not response.has_header("Cache-Control"):
            add_never_cache_headers(response)
        return response

    return guarded


def to_sign_in(request: HttpRequest) -> HttpResponseRedirect:
    if request.method in ("GET", "HEAD"):
        return redirect_to_login(request.get_full_path())
    messages.error(request, "Nothing that you sent was saved: your sign-in had expired. Sign in, and send it again.")
    # A form's address cannot be returned to, so return to the page that held the form.
    return redirect_to_login(request.headers.get("Referer", "/"))


def bearer_token(request: HttpRequest) -> str | None:
    scheme, _space, secret = request.headers.get("Authorization", "").partition(" ")
    return secret.strip() if scheme.lower() == "bearer" else None  # any other scheme is for a proxy in front of us


def asker(request: HttpRequest) -> User | AnonymousUser:
    return (holder_of(token) if (token := bearer_token(request)) else None) or request.user


def audience(request: HttpRequest) -> Audience:
    """Until there is an admin, whoever opened the link that `serve` prints counts as signed in."""
    is_owner = request.session.get(IS_OWNER) and not first_admin.has_admin()
    return max(audience_of(asker(request)), Audience.MEMBER if is_owner else Audience.VISITOR)
