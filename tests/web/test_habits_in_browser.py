from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect

from tests.handout import HANDOUT, KINETIC_PAGE
from tests.small_web import html


@pytest.fixture(autouse=True)
def _handout(transactional_db, add_page):
    add_page(HANDOUT, "handout.pdf")


def clipboard(page):
    return page.evaluate("navigator.clipboard.readText()")


def test_from_a_few_letters_to_a_formulas_page_by_keys_alone(live_server, page):
    page.goto(f"{live_server.url}/?q=nothing")
    page.keyboard.press("/")
    page.keyboard.type("kin")
    expect(page.get_by_role("option")).to_have_text(["Kinetic energy"])
    page.keyboard.press("ArrowDown")
    page.keyboard.press("ArrowDown")
    expect(page.get_by_role("combobox")).to_have_value("kin")
    page.keyboard.press("ArrowUp")
    page.keyboard.press("Enter")
    page.wait_for_url("**/?q=Kinetic+energy")

    page.keyboard.type("jjkc")
    expect(page.get_by_role("status")).to_have_text("Copied")
    assert clipboard(page).replace(" ", "") == r"K=\frac{1}{2}mv^2"
    page.keyboard.press("Enter")
    page.wait_for_url(f"{live_server.url}{KINETIC_PAGE}?*")


def test_a_suggestion_can_be_clicked(live_server, page):
    page.goto(live_server.url)
    page.get_by_role("combobox").fill("pend")
    page.get_by_role("option", name="Simple pendulum").click()
    expect(page.locator("mark").first).to_have_text("simple pendulum")


def test_the_box_previews_tex_and_says_where_it_goes_wrong(live_server, page):
    page.goto(live_server.url)
    page.keyboard.type(r"$\frac{a}{b")
    expect(page.locator(".hints")).to_contain_text("character 10")
    page.keyboard.type("}")
    expect(page.get_by_role("img", name="a over b")).to_be_visible()
    page.keyboard.press("Escape")
    expect(page.locator(".hints")).to_be_hidden()
    expect(page.get_by_role("combobox")).to_have_value(r"$\frac{a}{b}")


def test_mathml_and_a_citation_are_copied_also_on_a_site_without_https(live_server, page):
    page.goto(live_server.url + KINETIC_PAGE)
    page.get_by_text("Take it away").click()
    page.get_by_role("button", name="Copy MathML").click()
    expect(page.get_by_role("status")).to_have_text("Copied")
    assert ElementTree.fromstring(clipboard(page)).tag == "{http://www.w3.org/1998/Math/MathML}math"

    page.evaluate("Object.defineProperty(navigator, 'clipboard', {value: undefined, configurable: true})")
    page.get_by_role("button", name="Copy citation").click()
    page.evaluate("delete navigator.clipboard")
    assert clipboard(page).startswith("“Energy and motion”, equation (1), p. 1.")


def test_the_formula_page_needs_no_javascript(live_server, browser):
    with browser.new_context(java_script_enabled=False) as context:
        page = context.new_page()
        page.goto(live_server.url)
        page.get_by_role("searchbox").fill("$E = M u^2 / 2$")
        page.keyboard.press("Enter")
        page.get_by_role("link", name="Details").first.click()
        page.get_by_text("Take it away").click()
        page.get_by_text("MathML", exact=True).click()
        expect(page.get_by_text("<math")).to_be_visible()
        expect(page.get_by_role("button", name="Copy TeX")).to_have_count(0)


def test_a_formula_shrinks_to_fit_a_phone_but_a_very_long_one_scrolls(add_page, live_server, page):
    add_page(html(rf"<p>One sum is \[s = {'+'.join('abcdefghij')}\] Another sum is \[t = {'a+b+' * 20}c\]</p>"))
    page.set_viewport_size({"width": 360, "height": 700})
    page.goto(f"{live_server.url}/?q=sum&only=html&ranker=paper")
    scrolls = page.locator(".result > .formula").evaluate_all("all => all.map(f => f.scrollWidth > f.clientWidth)")
    assert sorted(scrolls) == [False, True]
