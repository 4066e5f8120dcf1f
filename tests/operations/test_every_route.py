"""Every route, with every method, as a visitor, a reader and staff. A new route is taken to be for staff."""

import re

import pytest
from django.contrib.auth.models import User
from django.urls import URLPattern, get_resolver

from search.accounts.tokens import create_token

pytestmark = pytest.mark.django_db

OPEN_ON_A_PRIVATE_SITE = {"/sign-in", "/sign-out", "/welcome/1", "/health", "/robots.txt", "/language/1"}
VISITORS_MAY_POST = {
    "/screenshot",
    "/sign-in",
    "/sign-out",
    "/welcome/1",
    "/searches/1/refresh",
    "/sheet/add",
    "/sheet/change",
}
VISITORS_MAY_READ = re.compile(
    r"/(|searches/1/|export\.1|hints|screenshot|suggestions|opensearch\.xml|api/.*|collections/(1/)?|documents/.*|formulas/.*"
    r"|sheet/.*)"
)
ONLY_REDIRECTS = {"/api/", "/admin/login/"}


def addresses(patterns, prefix="/", fill=True):
    for each in patterns:
        route = prefix + str(each.pattern)
        if not isinstance(each, URLPattern):
            yield from addresses(each.url_patterns, route, fill)
        elif not re.search(r"[\^(]", route):  # the API's and the admin's answers to unknown addresses
            yield re.sub("<[^>]+>", "1", route) if fill else route


@pytest.fixture
def requests():
    every = sorted(set(addresses(get_resolver().url_patterns)) - ONLY_REDIRECTS)
    assert {"/library/add", "/labels/mark", "/training/start", "/crawls/", "/admin/auth/user/"} <= set(every)
    return [(method, address) for address in every for method in ("GET", "POST", "DELETE")]


def is_public(method, address):
    if method == "GET":
        return address in OPEN_ON_A_PRIVATE_SITE or bool(VISITORS_MAY_READ.fullmatch(address))
    return address in VISITORS_MAY_POST


def outcome(client, method, address, **options):
    reply = client.generic(method, address, **options)
    assert reply.status_code < 500 or address == "/health", (method, address)
    assert "default-src" in reply["Content-Security-Policy"], (method, address)
    if reply.status_code == 405:
        return "no such method"
    is_sent_to_sign_in = reply.get("Location", "").startswith(("/sign-in?", "/admin/login/"))
    return "refused" if is_sent_to_sign_in or reply.status_code in (401, 403) else "admitted"


def admitted_and_refused(client, requests, **options):
    outcomes = {request: outcome(client, *request, **options) for request in requests}
    return [{request for request in requests if outcomes[request] == kind} for kind in ("admitted", "refused")]


def keeping_the_session(requests):
    return [(method, address) for method, address in requests if address not in ("/sign-out", "/admin/logout/")]


@pytest.mark.parametrize("who", ["visitor", "reader"])
def test_visitors_and_readers_reach_the_public_routes_and_no_other(client, requests, who):
    if who == "reader":
        client.force_login(User.objects.create_user("reader"))
    admitted, refused = admitted_and_refused(client, keeping_the_session(requests))
    assert {request for request in admitted if not is_public(*request)} == set()
    assert {request for request in refused if is_public(*request)} == set()


def test_staff_reach_every_page_and_write_to_the_api_with_a_token(staff, staff_client, client, requests):
    # What the admin refuses to a superuser is a choice of that page, not a guard.
    ours = [(method, address) for method, address in keeping_the_session(requests) if not address.startswith("/admin/")]
    _, refused = admitted_and_refused(staff_client, ours)
    assert refused == {("POST", "/api/documents"), ("DELETE", "/api/documents/1")}
    headers = {"Authorization": f"Bearer {create_token(staff)[1]}"}
    assert admitted_and_refused(client, refused, headers=headers) == [refused, set()]
    assert outcome(client, "GET", "/library/", headers=headers) == "refused"


def test_a_private_site_shows_a_visitor_only_the_way_in(client, configure, requests):
    configure(private=True)
    admitted, _ = admitted_and_refused(client, requests)
    assert {address for _, address in admitted} == OPEN_ON_A_PRIVATE_SITE
