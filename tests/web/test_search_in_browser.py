import threading

from playwright.sync_api import expect

from tests.loopback import Response
from tests.small_web import KINETIC, html

OTHER = html(r"<p>The kinetic energy of a spinning body is \[ K = \frac{1}{2} I \omega^2 \]</p>", "Rotation")


def test_typing_a_term_shows_formulas_as_documents_arrive(web, workers, live_server, page, sign_in):
    sign_in(page.context)
    release = threading.Event()
    web.publish("/quick", KINETIC)
    web.publish("/slow", lambda _: release.wait(30) and Response(OTHER))
    page.goto(live_server.url)
    page.get_by_role("combobox").fill("kinetic energy")
    page.keyboard.press("Enter")

    first = page.locator(".result").first
    expect(page.locator("#count")).to_have_text("Reading documents: 1 of 2")
    expect(first.locator(".formula svg")).to_be_visible()
    expect(first.locator("mark")).to_have_text("kinetic energy")
    first.get_by_role("button", name="Copy TeX").click()
    assert page.evaluate("navigator.clipboard.readText()") == r"K = \frac{1}{2} m v^2"

    release.set()
    expect(page.get_by_role("link", name="Rotation").first).to_be_visible()
    expect(page.locator("#count")).to_have_text("3 formulas from 2 documents")


def test_japanese_in_a_formula_shows_as_japanese_and_fits_a_phone(transactional_db, add_page, live_server, page):
    add_page(
        html(r"<p>正解率は \[ \text{正解率} = \frac{\text{正解の数}}{\text{全体の数}} + a+b+c+d+e+f+g+h+i+j \]</p>")
    )
    page.set_viewport_size({"width": 360, "height": 700})
    page.goto(f"{live_server.url}/?q=正解率")
    expect(page.locator(".formula").first).to_contain_text("正解率")
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_results_arrive_without_javascript(web, workers, live_server, browser, sign_in):
    web.publish("/mechanics", KINETIC, delay=1)
    with browser.new_context(java_script_enabled=False) as context:
        sign_in(context)
        page = context.new_page()
        page.goto(f"{live_server.url}/?q=kinetic+energy")
        expect(page.locator(".result").first).to_contain_text("Mechanics")
