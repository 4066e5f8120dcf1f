import io
import json
import math
from zipfile import ZipFile

import pytest
from django.core.management import call_command
from playwright.sync_api import expect
from selectolax.lexbor import LexborHTMLParser

from search.calculation.answers import Plot, calculate
from search.calculation.charts import chart
from search.calculation.worksheets import handbook_worksheets
from search.formulas.keys import formula_key
from search.language.concepts import Formula, Symbol
from tests.handout import KINETIC_PAGE
from tests.labelling import label
from tests.small_web import KINETIC, html
from tests.web.test_accessibility import LOOKS, findings

pytestmark = pytest.mark.django_db
GAS = "/formulas/{}/".format(formula_key("PV = nRT"))


@pytest.fixture
def with_handbook(configure):
    configure(handbook=True)


def parsed(client, path, given=None):
    reply = client.get(path, given, follow=True)
    assert reply.status_code == 200
    return LexborHTMLParser(reply.text)


def texts(page, selector):
    return [" ".join(node.text().split()) for node in page.css(selector)]


def stated(add_page, tex, words=""):
    add_page(html(rf"<p>We have \[{tex}\] {words}</p>"))
    return f"/formulas/{formula_key(tex)}/"


def test_a_documents_formula_gives_every_real_solution_from_values_in_the_address(client, add_page):
    add_page(KINETIC)
    assert "mass" in texts(parsed(client, KINETIC_PAGE), ".fields label")
    page = parsed(client, KINETIC_PAGE, {"K": "0.1 kJ", "m": "2 kg", "v": ""})
    assert texts(page, ".solution") == ["= -10 m/s", "= 10 m/s"]
    assert page.css_first("input[name=m]").attributes["value"] == "2 kg"


def test_a_wrong_value_is_named_and_stays_in_its_field_as_text(client, add_page):
    add_page(KINETIC)
    page = parsed(client, f"{KINETIC_PAGE}calculate", {"m": '"><b>two', "v": "3"})
    assert "is not a number" in page.css_first("[role=alert]").text() and not page.css("output, b")
    assert page.css_first("input[name=m]").attributes["value"] == '"><b>two'


def test_two_open_symbols_give_a_plot_over_the_range_asked_for(client, add_page):
    add_page(KINETIC)
    page = parsed(client, f"{KINETIC_PAGE}calculate", {"m": "2", "from": "-2", "to": "6"})
    cells = texts(page, ".legend td")
    assert (cells[:2], cells[-2:]) == (["-2", "4"], ["6", "36"]) and page.css(".plot .line")


def test_no_line_is_drawn_across_a_pole():
    drawn = chart(Plot("x", "y", None, None, [(x / 10, [1 / (x / 10 - 0.55)]) for x in range(11)]))
    starts = [line.split()[0] for line in drawn.lines.split("M")[1:]]
    assert "84.0" in starts and "270.0" not in starts and drawn.dots.count("M") == 11


def test_capitals_that_may_be_matrices_are_asked_about(client, add_page):
    address, given = stated(add_page, "PA = LU") + "calculate", {"P": "2", "A": "6", "L": "3"}
    asked = parsed(client, address, given)
    assert asked.css("input[name=numbers]") and "confirm" in asked.css_first("[role=alert]").text()
    assert not asked.css("output")
    assert texts(parsed(client, address, given | {"numbers": "yes"}), "output") == ["4"]


def test_what_the_source_calls_a_matrix_is_refused(client, add_page):
    page = parsed(
        client, stated(add_page, "PA = LU", r"where \(P\) is a permutation matrix.") + "calculate?numbers=yes"
    )
    assert "matrices" in page.css_first(".calculator").text() and not page.css(".fields")


def test_a_constant_in_a_document_is_offered_with_its_unit_and_not_filled_in(client, add_page):
    page = parsed(client, stated(add_page, "w = c t", r"where \(c\) is the speed of light."))
    assert page.css_first("datalist option").attributes["value"] == "299792458 m/s"
    assert not page.css_first("input[name=c]").attributes["value"]


def test_a_handbook_formula_has_a_page_with_no_document(client, with_handbook):
    page = parsed(client, GAS, {"n": "1", "T": "0 °C", "P": "1 atm"})
    assert page.css_first("h1").text().startswith("Ideal gas") and "model" in page.css_first(".lead-formula").text()
    assert float(page.css_first("output").text()) == pytest.approx(0.022413969545)
    assert page.css_first("input[name=R]").attributes["value"].startswith("8.314")
    assert parsed(client, page.css_first(".relatives a").attributes["href"]).css_first("h1").text().startswith("Ideal")
    assert "must be in K" in parsed(client, GAS, {"n": "1", "T": "3 kg", "P": "1"}).css_first("[role=alert]").text()
    assert client.get(f"{GAS}formula.svg").status_code == 200
    assert "model" in client.get(f"{GAS}formula.md").text


def test_each_equation_of_a_named_set_can_be_chosen():
    rows, symbols = ("v = u + a t", r"s = u t + \frac12 a t^2"), [Symbol(letter, "number") for letter in "vuats"]
    first, second = handbook_worksheets(Formula(rows), symbols)
    given = {"u": "1", "a": "2", "t": "3"}
    assert [calculate(each.equation, given).values for each in (first, second)] == [[7], [12]]


def test_the_handbook_is_not_shown_unless_it_is_a_source(client):
    assert client.get(GAS).status_code == 404


def test_a_document_that_means_something_else_by_the_letters_keeps_its_meanings(client, add_page, with_handbook):
    address = stated(add_page, "F = ma", r"where \(m\) is the number of months and \(a\) is the monthly fee.")
    [source] = client.get(f"/api{address}".rstrip("/")).json()["sources"]
    page = parsed(client, address, {"document": source["document"], "index": source["index"]})
    assert "kg" not in page.css_first(".fields").text() and "number of months" in texts(page, ".fields label")
    assert "kg" in parsed(client, address, {"concept": "newtons-second-law"}).css_first(".fields").text()


def test_the_code_on_the_page_runs_and_says_who_wrote_the_formula(client, with_handbook):
    python, sympy, spreadsheet = (node.text() for node in parsed(client, f"{GAS}code", {"for": "T"}).css("pre"))
    names = {}
    exec(sympy, names)
    assert len(names["equation"].free_symbols) == 5
    exec(python, names)
    assert names["T"](P=6, V=4, n=2, R=3) == 4 and "model" in python and spreadsheet.startswith("=")


def test_the_api_and_the_command_take_a_term_and_name_its_source(client, add_page):
    add_page(KINETIC)
    label(("kinetic energy", r"K = \frac{1}{2} m v^2", 2))  # one short page alone leaves the ranker in doubt
    answer = client.get("/api/calculate", {"formula": "kinetic energy", "m": 2, "v": 3}).json()
    assert (answer["symbol"], answer["values"], answer["formula"]["title"]) == ("K", [9], "Mechanics")
    call_command("calculate", "kinetic", "energy", "m=2", "v=3", "--json", stdout=(out := io.StringIO()))
    assert json.loads(out.getvalue()) == answer
    assert client.get("/api/calculate", {"formula": r"A = \pi r^2", "r": 1}).json()["values"] == [
        pytest.approx(math.pi)
    ]


@pytest.mark.parametrize(
    ("query", "words"),
    [
        ("formula=zebra&m=2", "No formula was found"),
        ("formula=y%3Dx&x=1&x=2", "twice"),
        ("x=1", "formula"),
    ],
)
def test_the_api_refuses_rather_than_guesses(client, add_page, query, words):
    add_page(KINETIC)
    reply = client.get(f"/api/calculate?{query}")
    assert reply.status_code == 400 and words in reply.json()["error"]


def test_a_doubtful_term_is_not_calculated(client, add_page):
    add_page(
        html(r"<p>A zebra walked by.</p><h2>Sums</h2>" + "<p>It was late.</p>" * 40 + r"<p>So \(y = 2 a + 17\).</p>")
    )
    assert client.get("/api/search?q=zebra").json()["doubtful"]
    assert "likely" in client.get("/api/calculate?formula=zebra&a=1").json()["error"]


def test_a_private_formula_is_not_calculated_for_a_visitor(client, add_page):
    add_page(KINETIC, public=False)
    key = KINETIC_PAGE.split("/")[2]
    assert client.get("/api/calculate", {"formula": key, "m": 2, "v": 3}).status_code == 400
    assert [client.get(KINETIC_PAGE + tool).status_code for tool in ("calculate", "code", "formula.docx")] == [404] * 3


@pytest.mark.parametrize("look", LOOKS)
def test_the_tools_work_by_keyboard_and_pass_axe(transactional_db, with_handbook, live_server, page, look):
    page.emulate_media(color_scheme=look)
    page.set_viewport_size(LOOKS[look])
    page.goto(live_server.url + GAS)
    page.locator("#calculator > summary").press("Enter")
    for typed in ("100 kPa", "", "1"):
        page.keyboard.press("Tab")
        if page.evaluate("document.activeElement.matches('.formula')"):
            page.keyboard.press("Tab")
        page.keyboard.type(typed)
    page.keyboard.press("Enter")
    expect(page.locator(".plot")).to_be_visible()
    page.get_by_text("Take it away").press("Enter")
    page.get_by_role("button", name="Copy Typst").press("Enter")
    assert page.evaluate("navigator.clipboard.readText()") == "$ P V = n R T $"
    page.get_by_role("button", name="Add to sheet").press("Enter")
    expect(page.locator("#sheet-link")).to_have_text("Sheet (1)")
    found = findings(page)
    for path in (f"{GAS}code", "/sheet/"):
        page.goto(live_server.url + path)
        found += findings(page)
    assert found == []


def test_a_term_is_calculated_from_the_handbook_and_its_export_says_model_written(client, with_handbook):
    answer = client.get("/api/calculate", {"formula": "kinetic energy", "m": 2, "v": "36 km/h"}).json()
    assert (answer["values"], answer["unit"]) == ([pytest.approx(100)], "J") and "model-written" in answer["notes"][-1]
    assert client.get("/export.md?q=kinetic+energy").text.count("model-written") == 1
    with ZipFile(io.BytesIO(client.get("/export.docx?q=kinetic+energy").content)) as word:
        assert b"model-written" in word.read("word/document.xml") and b"<m:f>" in word.read("word/document.xml")
