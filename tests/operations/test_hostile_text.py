"""A web page with markup in its title, TeX, prose, drawing and address, followed through all that the site serves."""

import csv
import io
from html import escape
from urllib.parse import quote, urlsplit

import pytest
from selectolax.lexbor import LexborHTMLParser

from search.labels.models import Label
from search.library.models import Document
from search.searches.exports import FORMATS
from tests.loopback import Response
from tests.small_web import html

MARKUP = "\"'><b data-planted onclick=planted()>"
TITLE = f"=1+1 {MARKUP}"
DRAWING = (
    '<svg xmlns="http://www.w3.org/2000/svg" width="200" height="48" data-planted="" onload="planted()">'
    '<script>planted()</script><rect width="150" height="20"/></svg>'
)
PAGE = html(
    f"<script>planted()</script><h1>{escape(MARKUP)}</h1>"
    rf"<p>The kinetic energy {escape(MARKUP)} is \[ K = \frac12 m v^2 + \text{{{escape(MARKUP)}}} \]"
    rf" where \(m\) is the {escape(MARKUP)} mass.</p>"
    r"<p>The kinetic energy is also \[ K = \href{javascript:planted()}{p}^2 / 2 m \]</p>"
    '<p>Drawn, the kinetic energy is</p><div class="equation"><img src="/images/eq1.svg"></div>',
    title=escape(TITLE),
)


@pytest.fixture
def results(web, workers, client):
    web.publish("/notes", PAGE)
    web.publish("/images/eq1.svg", DRAWING, content_type="image/svg+xml")
    hit = {"url": f"{web.site.url('/notes')}?{MARKUP}", "title": TITLE, "content": MARKUP}
    web.engine.routes["/search"] = Response.json({"results": [hit]})
    found = client.get("/api/search", {"q": "kinetic energy"}).json()["results"]
    assert len(found) == 3 and all(result["title"] == TITLE for result in found)
    return found


def assert_inert(markup, address):
    tree = LexborHTMLParser(markup)
    assert not tree.css("[data-planted], [onclick], [onload], [href^=javascript]"), address
    assert not any("planted" in script.text() for script in tree.css("script")), address
    return tree


def test_no_page_or_file_that_a_search_leads_to_carries_the_markup(results, web, staff_client, add_page):
    assert staff_client.get(f"/documents/{Document.objects.get().pk}/").url.startswith(web.site.url("/notes"))
    added = add_page(PAGE.replace("also", "too"), f"{MARKUP}.html")
    Label.objects.create(term=MARKUP, tex=rf"\text{{{MARKUP}}}", grade=2, url=f"http://site.test/{MARKUP}")
    waiting = ["/?q=kinetic+energy", "/?q=kinetic+energy&ranker=paper", f"/?q={quote(MARKUP)}", "/library/", "/labels/"]
    waiting += ["/labels/term?q=kinetic+energy", f"/hints?q={quote(f'${MARKUP}$')}", "/admin/labels/label/"]
    waiting += [f"/documents/{added.pk}/"]
    seen, types = set(waiting), set()
    while waiting:
        reply = staff_client.get(address := waiting.pop())
        types.add(kind := reply["Content-Type"].partition(";")[0])
        assert reply.status_code == 200 and reply["X-Content-Type-Options"] == "nosniff", address
        if kind in ("text/html", "image/svg+xml"):
            for node in assert_inert(reply.text, address).css("a[href], img[src]"):
                link = urlsplit(node.attributes.get("href") or node.attributes["src"])._replace(fragment="").geturl()
                if link.startswith(("/documents/", "/formulas/")) and link not in seen:
                    seen.add(link)
                    waiting.append(link)
    assert types == {"text/html", "image/svg+xml", "image/png", FORMATS["docx"][1]}


def test_a_query_adds_nothing_to_a_header_and_a_label_no_formula_to_a_spreadsheet(staff_client):
    export = staff_client.get("/export.md", {"q": 'energy";\r\nSet-Cookie: a=b'})
    assert export["Content-Disposition"] == 'attachment; filename="energy-set-cookie-ab.md"'
    Label.objects.create(term=TITLE, tex="-x", grade=2, url="@site")
    _, row = csv.reader(io.StringIO(staff_client.get("/labels/export.csv").content.decode("utf-8-sig")))
    assert any(TITLE in cell for cell in row) and not any(cell.startswith(tuple("=+-@")) for cell in row)
