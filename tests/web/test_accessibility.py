"""axe-core over the site: light on a desktop, and dark on a phone."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.handout import HANDOUT, KINETIC_PAGE
from tests.labelling import BURIED, NOTES, TERM, label
from tests.small_web import html

JAPANESE = html(
    r"<h2>運動エネルギー</h2><p>運動エネルギーは \[K = \frac{1}{2} m v^2\] ここで \(m\) は質量である。</p>", "力学"
)
LOOKS = {"light": {"width": 1100, "height": 800}, "dark": {"width": 360, "height": 700}}


@pytest.fixture(params=LOOKS)
def site(request, transactional_db, add_page, live_server, page):
    documents = [add_page(NOTES), add_page(JAPANESE, "ja.html"), add_page(HANDOUT, "handout.pdf")]
    page.emulate_media(color_scheme=request.param)
    page.set_viewport_size(LOOKS[request.param])

    def findings_at(*paths):
        found = []
        for path in paths:
            page.goto(live_server.url + path.format(document=documents[0].pk))
            page.evaluate("document.querySelectorAll('.result:first-child details').forEach(d => d.open = true)")
            found += findings(page)
        return found

    return findings_at


def findings(page):
    found = [
        f"{page.url} {violation['id']}: {node['html'][:120]} {node['failureSummary']}"
        for violation in Axe().run(page).response["violations"]
        for node in violation["nodes"]
        if violation["impact"] in ("serious", "critical")
    ]
    is_too_wide = page.evaluate("document.documentElement.scrollWidth > innerWidth")
    return found + [f"{page.url} scrolls sideways"] * is_too_wide


def test_a_visitors_pages(site, page):
    queries = (
        "kinetic energy",
        "kinetic energy&ranker=paper",
        "運動エネルギー",
        "$K=mv^2/2$",
        "kinetik energy",
        "$x^$",
    )
    others = (KINETIC_PAGE, "/documents/{document}/", "/sign-in", "/nowhere", "/")
    assert site(*(f"/?q={query}" for query in queries), *others) == []

    for typed, hint in (("kin", "#terms"), ("$x^2$", ".preview"), ("$x^", ".tex-error")):
        page.get_by_role("combobox").fill(typed)
        expect(page.locator(hint)).to_be_visible()
        assert findings(page) == []


@pytest.mark.needs("libsvm", "lightgbm")
def test_the_staffs_pages(site, staff_client, workers, live_server, page):
    label((TERM, BURIED, 2), (TERM, "y_{1} = a x + 1 b", 0))
    page.context.add_cookies([{"name": "sessionid", "value": staff_client.session.session_key, "url": live_server.url}])
    page.goto(f"{live_server.url}/evaluation/")
    expect(page.get_by_role("heading", name="Rankers side by side")).to_be_visible()
    assert findings(page) == []
    paths = ("/labels/", "/labels/queue", f"/labels/term?q={TERM}", "/evaluation/", "/training/", "/library/")
    assert site(f"/?q={TERM}", *paths, "/collections/") == []
