"""Who is asking, and the link by which the owner of a site gets in."""

from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth.models import AnonymousUser, User
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.cache import never_cache

from search.accounts import first_admin
from search.accounts.tokens import holder_of
from search.library.access import Audience, audience_of
from search.views.accounts import welcome

_IS_OWNER = "is_owner"


def asker(request: HttpRequest) -> User | AnonymousUser:
    scheme, _, secret = request.headers.get("Authorization", "").partition(" ")
    return (holder_of(secret.strip()) if scheme.lower() == "bearer" else None) or request.user


def audience(request: HttpRequest) -> Audience:
    """Until there is an admin, whoever opened the link that `serve` prints counts as signed in."""
    is_owner = request.session.get(_IS_OWNER) and not first_admin.has_admin()
    return max(audience_of(asker(request)), Audience.MEMBER if is_owner else Audience.VISITOR)


@never_cache
def enter(request: HttpRequest, token: str) -> HttpResponse:
    if request.method == "GET" and (owner := first_admin.redeem(token)):
        login(request, owner)
        return redirect("search")
    if request.method == "GET" and first_admin.is_invited(token):
        request.session.cycle_key()
        request.session[_IS_OWNER] = True
        messages.success(request, "You are signed in: your searches now include your private documents.")
    return welcome(request, token)
