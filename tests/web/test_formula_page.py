import io
from xml.etree import ElementTree

import pytest
from PIL import Image
from selectolax.lexbor import LexborHTMLParser

from search.formulas.keys import formula_key
from search.formulas.table import FormulaTable
from search.library import conversions
from search.library.models import Conversion, Document, Formula
from search.searches.sentences import without_stop
from tests.handout import HANDOUT, KINETIC_PAGE
from tests.small_web import KINETIC, html

pytestmark = pytest.mark.django_db


def parsed(client, path, **parameters):
    return LexborHTMLParser(client.get(path, parameters).text)


def picture(client, node):
    return Image.open(io.BytesIO(client.get(node.attributes["src"]).content))


def test_every_source_is_shown_with_its_passage_and_the_symbols_are_explained(client, add_page):
    add_page(KINETIC)
    add_page(HANDOUT, "handout.pdf")
    page = parsed(client, KINETIC_PAGE)
    assert {link.text() for link in page.css(".statement .source a")} == {"Mechanics", "Energy and motion"}
    assert all("is the mass" in passage.text() for passage in page.css("blockquote"))
    assert "mass" in [meaning.text() for meaning in page.css(".meanings dd")]
    assert "file:" not in page.html

    first = parsed(client, KINETIC_PAGE, sources=1)
    assert len(first.css(".statement")) == 1 and first.css_first(".more a")


def test_a_pdf_shows_its_crop_beside_our_version_and_its_page(client, add_page):
    add_page(HANDOUT, "handout.pdf")
    page = parsed(client, KINETIC_PAGE)
    crop = page.css_first(".comparison img")
    size, given = picture(client, crop).size, (int(crop.attributes["width"]), int(crop.attributes["height"]))
    assert size[0] / size[1] == pytest.approx(given[0] / given[1], rel=0.05)
    assert page.css_first(".comparison svg").attributes["aria-label"] == "K equals 1 over 2 m v squared"
    frame = (0xC2, 0x41, 0x0C)
    assert frame in {colour for _, colour in picture(client, page.css_first(".page img")).getcolors(1 << 20)}
    assert (
        page.css_first(".citation pre").text().startswith("“Energy and motion”, equation (1), p. 1. http://testserver/")
    )


def test_a_source_that_forbids_it_shows_no_page(client, add_page):
    document = add_page(HANDOUT, "handout.pdf")
    Document.objects.update(may_show_pages=False)
    page = parsed(client, KINETIC_PAGE)
    assert page.css(".comparison img") and not page.css(".page")
    assert client.get(f"/documents/{document.pk}/formulas/0/page.png").status_code == 404


def test_an_unsure_reading_is_shown_as_printed_and_cannot_be_taken_away(client, add_page):
    add_page(HANDOUT + b"\n% read again with doubts", "handout.pdf")
    Formula.objects.update(confidence=0.3)
    stored = Conversion.objects.get(format="pdf")
    rows = FormulaTable.parse(bytes(stored.formula_rows), stored.formula_texts).rows.copy()
    rows["confidence"] = 0.3
    Conversion.objects.filter(pk=stored.pk).update(formula_rows=rows.tobytes())
    conversions._readings.clear()
    for page in (parsed(client, KINETIC_PAGE), parsed(client, "/", q="kinetic energy", ranker="paper")):
        assert page.css(".formula img.original") and page.css(".sentence img.original, .result > .formula img")
        assert not page.css("main svg") and "Copy TeX" not in page.html
    assert client.get(f"{KINETIC_PAGE}formula.svg").status_code == 404
    page = parsed(client, f"{KINETIC_PAGE}calculate", m=2, v=3)
    assert not page.css("output") and page.css_first(".snippet pre").text().startswith("% An uncertain reading")
    assert not parsed(client, f"{KINETIC_PAGE}code").css("pre")
    compact = client.get("/api/search", {"q": "kinetic energy", "ranker": "paper", "fields": "tex"}).json()
    assert compact["results"][0]["sure"] is False
    assert "frac" not in client.get("/export.md", {"q": "kinetic energy", "ranker": "paper"}).text


def test_the_formula_downloads_as_svg_and_png(client, add_page):
    add_page(KINETIC)
    _, svg, png = (client.get(link.attributes["href"]) for link in parsed(client, KINETIC_PAGE).css("a[download]"))
    assert ElementTree.fromstring(svg.content).tag == "{http://www.w3.org/2000/svg}svg"
    assert Image.open(io.BytesIO(png.content)).width > 200
    assert all(reply["Content-Disposition"].startswith("attachment") for reply in (svg, png))


def test_relatives_share_more_than_a_common_shape(client, add_page):
    texs = ("PV = nRT", "PV = NkT", "QE = mgh", "W = PV = nRT")
    add_page(html("".join(rf"<p>Next, \[{tex}\]</p>" for tex in texs)))
    own, notation, _, close = (f"/formulas/{formula_key(tex)}/" for tex in texs)
    lists = parsed(client, own).css(".relatives")
    assert [[link.attributes["href"] for link in each.css("a")] for each in lists] == [[notation], [close]]


def test_a_documents_text_stays_text(client, add_page):
    markup = "&lt;script&gt;alert(1)&lt;/script&gt;"
    add_page(html(rf"<h2>{markup}</h2><p>So {markup} is \[E = m c^2\] where \(m\) is the {markup}.</p>", markup))
    reply = client.get(f"/formulas/{formula_key('E = m c^2')}/")
    assert markup in reply.text and "<script>" not in reply.text


@pytest.mark.parametrize("path", ["/formulas/0123/", "/formulas/a-b/", f"{KINETIC_PAGE}formula.pdf"])
def test_what_no_document_states_is_not_found(client, add_page, path):
    add_page(KINETIC)
    assert client.get(path).status_code == 404


def test_a_result_leads_to_its_place_in_a_long_document(client, add_page):
    filler = "".join(rf"<p>Step {n}: \(y_{{{n}}}\) and \(z\) and \(w\).</p>" for n in range(150))
    document = add_page(html(rf"{filler}<p>The zeta value is \[\zeta = a + b + c\]</p>"))
    link = parsed(client, "/", q="zeta value").css_first(".source a").attributes["href"]
    address, _, anchor = link.partition("#")
    first, second = (
        LexborHTMLParser(client.get(f"/documents/{document.pk}/").text),
        LexborHTMLParser(client.get(address).text),
    )
    assert second.css(f"#{anchor}") and not first.css(f"#{anchor}")
    assert len({node.id for page in (first, second) for node in page.css("[id^=formula-]")}) == 451


@pytest.mark.parametrize(
    ("tex", "bare"),
    [
        ("F = ma.", "F = ma"),
        (r"F = ma \,, ", "F = ma"),
        (r"x\text{.}", "x"),
        (r"\begin{aligned}a&=b,\\c&=d.\end{aligned}", r"\begin{aligned}a&=b,\\c&=d\end{aligned}"),
        (r"\left\{ x \right.", None),
        (r"\left\{ x \right .", None),
        ("1, 2, ...", None),
        (r"a\;", None),
        (".", None),
    ],
)
def test_a_formula_alone_drops_its_sentences_stop(tex, bare):
    assert without_stop(tex) == (bare or tex)


def test_symbols_are_explained_in_the_language_of_the_heading(client, add_page):
    add_page(html(r"<p>ここで \[ K = \frac{1}{2} m v^2 \] ただし \(m\) は質量、\(v\) は速さである。</p>"), "ja.html")
    assert [each.text() for each in parsed(client, KINETIC_PAGE).css(".meanings dd")][:2] == ["質量", "速さ"]
    add_page(KINETIC)
    assert parsed(client, KINETIC_PAGE).css(".meanings dd")[1].text() == "mass"
