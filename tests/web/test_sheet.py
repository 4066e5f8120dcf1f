import pytest
from django.test import Client
from playwright.sync_api import expect
from selectolax.lexbor import LexborHTMLParser

from search.formulas.keys import formula_key
from search.library.models import Document
from search.searches import sheets
from tests.small_web import KINETIC, html

pytestmark = pytest.mark.django_db
ENERGY, GAS = formula_key(r"K = \frac{1}{2} m v^2"), formula_key("PV = nRT")


def add(client, key, **more):
    return client.post("/sheet/add", {"formula": f"key={key}", **more})


def order(client):
    return [node.attributes["value"] for node in LexborHTMLParser(client.get("/sheet/").text).css("[name=remove]")]


def test_a_visitor_gathers_reorders_and_exports_with_sources(client, add_page, configure):
    configure(handbook=True)
    add_page(html(r"<p>The zeta value is \[\zeta = a + b\]</p>", "Zeta notes"))
    zeta = formula_key(r"\zeta = a + b")
    assert add(client, zeta, next="/?q=zeta").url == "/?q=zeta"
    assert add(client, GAS, next="//example.org/").url == "/sheet/"
    add(client, zeta)
    assert order(client) == [zeta, GAS] and order(Client()) == []
    client.post("/sheet/change", {"up": GAS})
    client.post("/sheet/change", {"up": GAS})
    assert order(client) == [GAS, zeta]
    for extension in ("md", "tex"):
        text = client.get(f"/sheet/export.{extension}").text
        assert text.index("Ideal gas") < text.index("model-written") < text.index("Zeta notes")
        assert "http://testserver/documents/" in text
    client.post("/sheet/change", {"remove": GAS})
    assert order(client) == [zeta]
    client.post("/sheet/change", {"clear": ""})
    assert order(client) == []


def test_a_document_that_becomes_private_leaves_the_sheet_and_cannot_be_added(client, add_page):
    add_page(KINETIC)
    add(client, ENERGY)
    assert "Mechanics" in client.get("/sheet/").text
    Document.objects.update(is_public=False)
    for path in ("/sheet/", "/sheet/export.md"):
        text = client.get(path).text
        assert "no longer here" in text and "Mechanics" not in text and "mass" not in text
    add(other := Client(), ENERGY)
    assert order(other) == []


def test_a_sheet_of_the_staffs_names_no_path(staff_client, add_page, tmp_path):
    add_page(KINETIC, public=False)
    add(staff_client, ENERGY)
    for reply in (staff_client.get("/sheet/"), staff_client.get("/sheet/export.tex")):
        assert "Mechanics" in reply.text and tmp_path.name not in reply.text and "private" in reply["Cache-Control"]


def test_a_full_sheet_says_so_and_loses_nothing(client, add_page, configure, monkeypatch):
    configure(handbook=True)
    monkeypatch.setattr(sheets, "MOST_FORMULAS", 1)
    add_page(KINETIC)
    add(client, ENERGY)
    add(client, GAS)
    assert "at most 1" in client.get("/sheet/").text and order(client) == [ENERGY]


def test_it_works_without_scripts(transactional_db, add_page, live_server, browser):
    add_page(KINETIC)
    with browser.new_context(java_script_enabled=False) as context:
        page = context.new_page()
        page.goto(f"{live_server.url}/formulas/{ENERGY}/")
        page.get_by_role("button", name="Add to sheet").click()
        page.locator("#calculator > summary").click()
        page.fill("[name=m]", "2")
        page.fill("[name=v]", "3")
        page.keyboard.press("Enter")
        assert page.locator("output").inner_text() == "9"
        page.get_by_role("link", name="Sheet (1)").click()
        assert "Mechanics" in page.locator(".result").inner_text()
        page.get_by_role("button", name="Move down").press("Enter")
        page.wait_for_url(f"**#down-{ENERGY}")
        expect(page.get_by_role("button", name="Move down")).to_be_focused()
