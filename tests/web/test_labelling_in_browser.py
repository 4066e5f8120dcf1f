import pytest
from playwright.sync_api import expect

from search.accounts import first_admin
from search.evaluation.models import Label
from tests.labelling import BURIED, NOTES, TERM, label

RESULTS = "/?q=kinetic+energy&ranker=paper"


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


def test_a_run_leads_from_its_worst_term_to_that_terms_labels_on_a_phone(staff, workers, live_server, page):
    label((TERM, BURIED, 2))
    page.set_viewport_size({"width": 360, "height": 700})
    sign_in(page, f"{live_server.url}/evaluation/")
    expect(page.get_by_role("heading", name="Rankers side by side")).to_be_visible()
    page.wait_for_function("() => [...document.images].every((image) => image.naturalWidth)")
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    page.get_by_role("link", name=TERM).click()
    expect(page.locator(".result:has([aria-pressed=true]) pre")).to_have_text(BURIED)
