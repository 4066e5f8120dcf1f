"""Each visitor's allowance, the throttle on signing in, a private site, HTTPS and the content security policy."""

import io
from datetime import timedelta

import pytest
import requests
from django.contrib import admin
from django.contrib.auth.models import User
from django.db.models import F
from django.test import Client
from django.urls import reverse
from playwright.sync_api import expect

from search.accounts import throttling
from search.accounts.models import SignInAttempt
from search.accounts.tokens import create_token
from search.labels.models import Label
from tests.small_web import KINETIC

pytestmark = pytest.mark.django_db


def bearer(user):
    return {"Authorization": f"Bearer {create_token(user)[1]}"}


def test_past_the_allowance_a_search_is_refused_but_not_other_pages_visitors_or_staff(
    client, configure, staff, staff_client
):
    configure(searches_per_minute=2)
    assert [client.get(path, {"q": "x"}).status_code for path in ("/", "/api/search", "/")] == [200, 200, 429]
    refused = client.get("/api/search?q=x")
    assert "2 searches a minute" in refused.json()["error"] and 0 < int(refused["Retry-After"]) <= 60
    assert client.get("/").status_code == 200
    assert client.get("/?q=x", REMOTE_ADDR="192.0.2.1").status_code == 200
    assert client.get("/?q=x", headers={"X-Forwarded-For": "192.0.2.2"}).status_code == 429
    assert staff_client.get("/?q=x").status_code == 200
    assert client.get("/api/search?q=x", headers=bearer(staff)).status_code == 200


def test_an_ipv6_network_is_one_visitor(client, configure):
    configure(searches_per_minute=1)
    addresses = ("2001:db8::1", "2001:db8::2", "2001:db8:0:1::1", "::ffff:192.0.2.1", "::ffff:192.0.2.2")
    assert [client.get("/?q=x", REMOTE_ADDR=each).status_code for each in addresses] == [200, 429, 200, 200, 200]


def test_images_have_an_allowance_of_their_own(client, configure, monkeypatch):
    configure(searches_per_minute=1)
    monkeypatch.setattr("search.views.guards.LEAST_COSTLY_PAGES", 2)
    assert [client.get("/documents/1/formulas/0/page.png").status_code for _ in range(3)] == [404, 404, 429]
    assert client.get("/?q=x").status_code == 200


def test_behind_an_https_proxy_the_deploy_check_is_clean_and_visitors_are_told_apart(transactional_db, cluster):
    assert cluster.run("check", "--deploy", "--fail-level", "WARNING", TERMULA_HTTPS="on").returncode == 0
    server = cluster.server(TERMULA_HTTPS="on", TERMULA_SEARCHES_PER_MINUTE="1")

    def get(path, forwarded_for="192.0.2.1", scheme="https"):
        headers = {"X-Forwarded-For": forwarded_for, "X-Forwarded-Proto": scheme}
        return requests.get(server.address + path, headers=headers, allow_redirects=False)

    # A visitor may send the header too, and the proxy then adds the true address after it.
    chains = ("192.0.2.1", "192.0.2.2", "192.0.2.3, 192.0.2.1")
    assert [get("/?q=x", chain).status_code for chain in chains] == [200, 200, 429]
    assert get("/", scheme="http").headers["Location"].startswith("https://")
    assert get("/health", scheme="http").status_code == 200
    headers = get("/sign-in").headers
    assert "Secure" in headers["Set-Cookie"] and "max-age" in headers["Strict-Transport-Security"]


def test_an_unknown_name_and_a_proxy_that_hides_https_are_explained_as_text(client, caplog):
    unknown = client.get("/", headers={"Host": "<b>math.example.org"})
    assert unknown.status_code == 400 and "&lt;b&gt;math.example.org" in unknown.text
    [line] = caplog.messages
    assert "TERMULA_ALLOWED_HOSTS" in line and "TERMULA_ALLOWED_HOSTS" in unknown.text
    browser = Client(enforce_csrf_checks=True, headers={"Host": "localhost"})
    hidden, stale = (browser.post("/sign-in", headers={"Origin": f"{s}://localhost"}) for s in ("https", "http"))
    assert hidden.status_code == stale.status_code == 403
    assert "set TERMULA_HTTPS" in hidden.text and "reload the page" in stale.text


def test_too_many_files_at_once_are_refused_with_the_limit(staff_client):
    refused = staff_client.post("/library/add", {"files": [io.BytesIO(b"x") for _ in range(1001)]})
    assert refused.status_code == 400 and "at most 1,000 files" in refused.text


def sign_in(client, username="ada", password="a guess", address="192.0.2.1"):
    return client.post("/sign-in", {"username": username, "password": password}, REMOTE_ADDR=address).status_code


def test_guessing_a_password_is_stopped_for_a_while_without_locking_its_owner_out(client, staff):
    assert [sign_in(client, name) for name in ("ada", "Ada", " ada ", "ａｄａ", "ada")] == [200] * 5
    assert sign_in(client, password="an apt password") == 429
    assert sign_in(client, password="an apt password", address="192.0.2.2") == 302
    SignInAttempt.objects.update(made_at=F("made_at") - throttling.MEMORY - timedelta(seconds=1))
    assert sign_in(client, password="an apt password") == 302
    assert not SignInAttempt.objects.exists()


def test_guessing_many_names_or_from_many_addresses_is_stopped(client):
    by_name = [sign_in(client, f"user{number}") for number in range(throttling.MOST_BY_VISITOR + 1)]
    by_address = [sign_in(client, address=f"198.51.100.{number}") for number in range(throttling.MOST_BY_NAME + 1)]
    assert by_name[-2:] == by_address[-2:] == [200, 429]


def test_a_private_site_answers_accounts_and_tokens_alone(client, configure, staff, add_page):
    add_page(KINETIC)
    configure(private=True)
    assert "This site is private" in client.get("/?q=kinetic+energy", follow=True).text
    assert client.get("/api/search?q=kinetic+energy").status_code == 401
    assert client.get("/api/search?q=kinetic+energy", headers={"Authorization": "Bearer guess"}).status_code == 401
    assert client.get("/api/search?q=kinetic+energy", headers=bearer(staff)).json()["results"]
    assert client.get("/health").json().keys() == {"status", "checks"}
    client.force_login(User.objects.create_user("reader"))
    page = client.get("/?q=kinetic+energy")
    assert "Mechanics" in page.text and "private" in page["Cache-Control"]


def test_the_policy_blocks_an_inline_script_and_nothing_of_the_admin_or_a_formula(
    live_server, page, staff, add_page, browser
):
    add_page(KINETIC)
    label = Label.objects.create(term="kinetic energy", tex="K = m v^2", grade=2)
    page.goto(f"{live_server.url}/admin/")
    page.get_by_label("Username").fill("ada")
    page.get_by_label("Password").fill("an apt password")
    page.get_by_role("button", name="Sign in").click()
    expect(page.get_by_text("Recent actions")).to_be_visible()
    paths = [
        reverse(f"admin:{model._meta.app_label}_{model._meta.model_name}_{view}")
        for model in admin.site._registry
        for view in ("changelist", "add")
    ]
    paths += [f"/admin/auth/user/{staff.pk}/{view}/" for view in ("change", "password", "history", "delete")]
    paths += [f"/admin/labels/label/{label.pk}/change/", "/admin/password_change/", "/?q=kinetic+energy"]
    for path in paths:
        assert page.goto(live_server.url + path).headers["content-security-policy"].startswith("default-src 'self';")
    assert page.locator(".result svg").first.bounding_box()["width"] > 20

    with browser.new_context() as other:
        tab = other.new_page()
        tab.goto(live_server.url)
        tab.evaluate("document.head.append(Object.assign(document.createElement('script'), {text: 'window.ran = 1'}))")
        assert tab.evaluate("window.ran") is None
