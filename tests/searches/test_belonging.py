"""What is shown, cited and exported belongs to the question that was asked."""

import re
from html import unescape

import pytest

from search.formulas.keys import formula_key
from search.labels.models import Grade, Label
from search.language.terms import Term
from search.searches.reuse import begin_search
from tests.small_web import KINETIC, html

RIGHT, MISREAD = r"K = \frac{1}{2} m v^2", r"K = \frac{1}{3} m v^3"
FAULTY = html(rf"<p>The kinetic energy, or energy of motion, is \[ {MISREAD} \]</p>", title="Faulty")


def results(client, query):
    return client.get("/api/search", {"q": query}).json()["results"]


def texs(client, query):
    return [result["tex"] for result in results(client, query)]


def test_details_cite_the_document_of_the_result(client, add_page):
    add_page(html(rf"<p>A definition is \[ {RIGHT} \tag{{1}} \] as is known.</p>", title="Digest"), "a.html")
    add_page(html(rf"<p>Recall the kinetic energy \( {RIGHT} \) of a body.</p>", title="Lecture"), "b.html")
    [details] = re.findall('class="button open" href="([^"]+)"', client.get("/?q=kinetic+energy").text)
    assert re.search('data-copy="“(\\w+)”[^>]*>Copy citation', client.get(unescape(details)).text)[1] == "Lecture"


@pytest.mark.parametrize("extension", ["md", "tex"])
def test_an_export_carries_the_doubt_of_its_page(client, add_page, extension):
    add_page(html(r"<p>Lemonade is sweet.</p>" + "<p>Other matters.</p>" * 40 + r"<p>So \(x + y + z + 1\).</p>"))
    assert client.get("/api/search?q=lemonade").json()["doubtful"]
    assert "probably not what you want" in client.get(f"/export.{extension}?q=lemonade").text


def test_the_latex_export_keeps_greek_letters_and_signs_in_prose(client, add_page):
    add_page(html(rf"<p>Take ω as given, → with CO₂, the kinetic energy is \[ {RIGHT} \]</p>"))
    assert r"Take \(ω\) as given, \(→\) with CO\textsubscript{2}" in client.get("/export.tex?q=kinetic+energy").text


def test_the_labels_of_a_term_hold_when_formula_is_typed_after_it(client, add_page):
    add_page(KINETIC)
    assert RIGHT in texs(client, "kinetic energy formula")
    Label.objects.create(term="kinetic energy", tex=RIGHT, grade=Grade.WRONG)
    assert RIGHT not in texs(client, "kinetic energy formula")


def test_a_hasty_search_is_not_reused_for_a_thorough_one(web):
    hasty, _ = begin_search(Term("variance"))
    thorough, is_new = begin_search(Term("variance"), thorough=True)
    assert is_new and thorough != hasty
    assert begin_search(Term("variance")) == (thorough, False)


def test_search_everywhere_drops_every_filter(client, db):
    page = client.get("/?q=lemonade&scope=library&subject=analysis&only=pdf").text
    assert re.search('href="([^"]+)">search everywhere', page)[1] == "/?q=lemonade"


@pytest.mark.parametrize(("query", "kind"), [("$C=AB$", "same"), ("$AB=C$", "renamed"), ("$C=BA$", "similar")])
def test_factors_in_another_order_are_not_the_same_formula(client, add_page, query, kind):
    add_page(html(r"<p>The product is \[ C = AB \]</p>"))
    assert results(client, query)[0]["match"] == kind


@pytest.mark.parametrize("grade", [Grade.WRONG, Grade.RELATED, None])
def test_correcting_a_result_to_a_right_one_leaves_that_one_in_the_list(client, add_page, grade):
    add_page(KINETIC)
    add_page(FAULTY, "faulty.html")
    Label.objects.create(term="kinetic energy", tex=MISREAD, grade=grade, corrected_tex=RIGHT)
    assert texs(client, "kinetic energy").count(RIGHT) == 1


def test_a_correction_holds_for_other_terms_and_for_formula_queries(client, add_page):
    add_page(FAULTY)
    assert texs(client, "energy of motion") == texs(client, f"${MISREAD}$") == [MISREAD]
    Label.objects.create(term="kinetic energy", tex=MISREAD, corrected_tex=RIGHT)
    assert texs(client, "energy of motion") == [RIGHT]
    assert "corrected on this site" in client.get("/?q=energy+of+motion").text
    assert [(each["tex"], each["match"]) for each in results(client, f"${RIGHT}$")] == [(RIGHT, "same")]
    assert "same" not in [each["match"] for each in results(client, f"${MISREAD}$")]


def test_a_long_documents_formulas_come_in_pages(client, add_page):
    document = add_page(html("".join(rf"<p>Row \(x = {n}\)</p>" for n in range(1003))))
    first = client.get(f"/api/documents/{document.pk}").json()
    rest = client.get(first["next"]).json()
    assert (len(first["formulas"]), rest["next"]) == (1000, None)
    assert [each["tex"] for each in rest["formulas"]] == ["x = 1000", "x = 1001", "x = 1002"]


@pytest.mark.parametrize("address", ["/formulas/{}/", "/api/formulas/{}"])
def test_the_address_of_an_edited_formula_leads_to_its_successor(client, add_page, address):
    add_page(FAULTY)
    add_page(FAULTY.replace(MISREAD, RIGHT))
    assert client.get(address.format(formula_key(MISREAD))).url == address.format(formula_key(RIGHT))
