import threading

import pytest
from playwright.sync_api import expect

from search.accounts import first_admin
from search.labels.models import Label
from tests.labelling import BURIED, NOTES, TERM, label
from tests.loopback import Response
from tests.small_web import KINETIC, html

RESULTS = "/?q=kinetic+energy"


@pytest.fixture(autouse=True)
def _notes(transactional_db, add_page):
    add_page(NOTES)


def sign_in(page, address):
    page.goto(address)
    if "sign-in" not in page.url:
        page.get_by_role("link", name="Staff sign-in").click()
    page.get_by_label("Username").fill("ada")
    page.get_by_label("Password").fill("an apt password")
    page.get_by_role("button", name="Sign in").click()
    page.wait_for_url(lambda url: "sign-in" not in url)


def test_a_new_admin_labels_with_keys_and_visitors_get_the_benefit(live_server, page):
    page.goto(f"{live_server.url}/welcome/{first_admin.invite()}")
    page.get_by_label("Username").fill("ada")
    for field in page.get_by_label("Password").all():
        field.fill("an apt password")
    page.get_by_role("button", name="Create admin").click()
    expect(page.get_by_role("status")).to_contain_text("Welcome")
    page.goto(live_server.url + RESULTS)
    page.evaluate("window.sameLoad = true")
    results, pressed = page.locator(".result"), page.locator("[aria-pressed=true]")

    page.keyboard.type("wlrr")
    expect(pressed).to_have_text(["Wrong", "Related", "Right", "Right"])
    page.keyboard.press("u")
    expect(pressed).to_have_text(["Wrong", "Related", "Right"])
    page.keyboard.type("ke")
    results.nth(2).get_by_label("Corrected TeX").fill("w = r + l")
    page.keyboard.press("Control+Enter")
    expect(results.nth(2).locator(".verdict")).to_contain_text("corrected")
    assert page.evaluate("window.sameLoad")

    page.get_by_role("button", name="Sign out").click()
    page.wait_for_url(f"{live_server.url}/")
    page.goto(live_server.url + RESULTS)
    expect(results.first).to_contain_text("Confirmed by this site’s staff")
    expect(results.first.locator(".copy")).to_have_attribute("data-copy", "w = r + l")
    expect(page.locator(".labelling")).to_have_count(0)


def test_a_label_that_was_not_saved_says_so(staff, live_server, page):
    sign_in(page, live_server.url + RESULTS)
    page.context.clear_cookies(name="sessionid")
    page.get_by_role("button", name="Right").first.click()
    expect(page.locator(".failure").first).to_contain_text("Not saved")
    assert not Label.objects.exists()


def test_labelling_and_undo_work_without_javascript(staff, live_server, browser):
    with browser.new_context(java_script_enabled=False) as context:
        page = context.new_page()
        sign_in(page, live_server.url + RESULTS)
        first = page.locator(".result").first
        key = first.get_attribute("data-key")
        first.get_by_role("button", name="Wrong").click()
        expect(first).not_to_have_attribute("data-key", key)
        page.locator(".receipt").get_by_role("button", name="Undo").click()
        expect(first).to_have_attribute("data-key", key)


@pytest.mark.needs("libsvm", "lightgbm")
def test_a_run_leads_from_its_worst_term_to_that_terms_labels_on_a_phone(staff, workers, live_server, page):
    label((TERM, BURIED, 2))
    page.set_viewport_size({"width": 360, "height": 700})
    sign_in(page, f"{live_server.url}/evaluation/")
    expect(page.get_by_role("heading", name="Rankers side by side")).to_be_visible()
    page.wait_for_function("() => [...document.images].every((image) => image.naturalWidth)")
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    page.get_by_role("link", name=TERM).click()
    expect(page.locator(".result:has([aria-pressed=true]) pre")).to_have_text(BURIED)


def grades():
    return list(Label.objects.order_by("pk").values_list("grade", flat=True))


def settle(page):
    """Requests go in turn, so once this empty correction is answered, all before it have been."""
    with page.expect_response(lambda reply: 'name="tex"' in (reply.request.post_data or "")):
        page.evaluate("{ const box = document.querySelector('textarea'); box.value = ''; box.form.requestSubmit() }")


def test_keys_stop_at_the_end_of_the_queue_and_at_ones_own_first_mark(staff, live_server, page):
    label((TERM, BURIED, 2))
    sign_in(page, f"{live_server.url}/labels/queue?top=3")
    expect(page.locator(".result.current")).to_have_count(1)
    page.keyboard.type("lllwjw")
    settle(page)
    expect(page.get_by_text("That was the last result")).to_be_visible()
    assert grades() == [2, 1, 1, 1]
    page.keyboard.type("uuuuu")
    settle(page)
    assert grades() == [2]
    page.goto(live_server.url + RESULTS)
    expect(page.locator(".result.current [aria-pressed=true]")).to_have_text("Right")
    page.keyboard.type("u")
    settle(page)
    assert grades() == [2]


def test_back_shows_a_label_that_was_just_made(staff, live_server, page):
    sign_in(page, live_server.url + RESULTS)
    page.get_by_role("button", name="Related").first.click()
    expect(page.locator("[aria-pressed=true]")).to_have_text(["Related"])
    page.locator("a.open").first.click()
    page.wait_for_url(lambda url: "formula" in url)
    page.go_back()
    expect(page.locator("[aria-pressed=true]")).to_have_text(["Related"])


def test_while_results_arrive_keys_act_on_the_first_and_a_mark_can_be_undone(staff, web, workers, live_server, page):
    gates = [threading.Event() for _ in range(2)]
    web.publish("/aside", html(r"<p>Leave kinetic energy aside. A spring has \[ F = -k x + 0 \]</p>"))
    for number, (gate, content) in enumerate(zip(gates, (KINETIC, NOTES), strict=True)):
        web.publish(f"/late-{number}", lambda _, gate=gate, content=content: gate.wait(60) and Response(content))
    try:
        sign_in(page, f"{live_server.url}/labels/")
        page.goto(f"{live_server.url}/?q=kinetic+energy")
        results = page.locator(".result")
        expect(results).to_have_count(1)
        gates[0].set()
        expect(results).to_have_count(3)
        expect(results.first).to_have_class("result current")
        page.keyboard.press("w")
        expect(page.get_by_text("1 hidden from visitors")).to_be_visible()
    finally:
        for gate in gates:
            gate.set()
    expect(page.locator("#answer[data-poll]")).to_have_count(0)
    assert grades() == [0]
    page.keyboard.press("u")
    settle(page)
    assert grades() == []
