from xml.etree import ElementTree

import pytest
from selectolax.lexbor import LexborHTMLParser

from tests.small_web import KINETIC, html

pytestmark = pytest.mark.django_db

LAWS = html(
    r"<p>Ohm's law states that \[V = IR\] where \(R\) is the resistance.</p>"
    r"<p>Much later, and in quite another subject, a body is pushed with the force \[F = ma.\]</p>"
    r"<p>The logistic curve is \[s = \frac{e^x}{1+e^x}\]</p>"
)


def texts(reply, selector):
    return [" ".join(node.text().split()) for node in LexborHTMLParser(reply.text).css(selector)]


def values(reply, selector, attribute):
    return [node.attributes[attribute] for node in LexborHTMLParser(reply.text).css(selector)]


@pytest.mark.parametrize("query", ["$V = IR$", r"V = I \cdot R"])
def test_a_formula_query_says_how_each_result_matches_and_what_it_is_called(client, add_page, query):
    add_page(LAWS)
    reply = client.get("/", {"q": query})
    assert texts(reply, ".match .tag")[:2] == ["Same formula", "Other letters or order"]
    assert texts(reply, ".question p") == ["The sources call it Ohm's law."]
    assert texts(reply, ".result .meanings dd") == ["resistance"]
    assert values(reply, ".copy", "data-copy")[:2] == ["V = IR", "F = ma"]


def test_a_wildcard_stands_for_any_part(client, add_page):
    add_page(LAWS)
    assert texts(client.get("/", {"q": r"\frac{?a}{1+?a}"}), ".match .tag") == ["Contains it"]


def test_words_beside_a_formula_ask_the_web_and_the_page_follows(web, workers, client):
    web.publish("/mechanics", KINETIC, delay=1)
    query = {"q": "kinetic energy $T = Mu^2/2$"}
    [poll] = values(client.get("/", query), "#answer", "data-poll")
    client.get("/api/search", query)
    assert texts(client.get(poll), ".result:first-child .source a") == ["Mechanics"]
    assert texts(client.get(poll), ".match .tag")


def test_staff_get_no_grades_for_a_formula_query(staff_client, add_page):
    add_page(LAWS)
    reply = staff_client.get("/", {"q": "$V=IR$", "ranker": "paper"})
    assert texts(reply, ".result") and not texts(reply, ".labelling, .points")


@pytest.mark.parametrize("path", ["/", "/hints"])
def test_a_tex_error_marks_its_place(client, path):
    reply = client.get(path, {"q": r"<b> $\frac{a}{b$"})
    assert r"&lt;b&gt; $\frac{a}<mark>{</mark>b$" in reply.text and "character 14" in reply.text


def test_the_library_scope_asks_no_source_and_the_web_scope_no_local_file(web, workers, client, add_page):
    web.publish("/mechanics", KINETIC)
    add_page(html(r"<p>The kinetic energy is \[T = p^2/2m\]</p>", "My notes"))
    assert texts(client.get("/", {"q": "kinetic energy", "scope": "library"}), ".source a") == ["My notes"]
    assert not web.engine.requests
    client.get("/api/search", {"q": "kinetic energy"})
    assert set(texts(client.get("/", {"q": "kinetic energy", "scope": "web"}), ".source a")) == {"Mechanics"}


def test_chosen_options_last_to_the_next_query(client, add_page):
    add_page(html(r"<h2>Kinetic energy</h2><p>It is \[K = m v^2/2\]</p>"))
    options = {"ranker": "paper", "only": "html", "scope": "library"}
    for query in ("$x^{$", "kinetik energy"):
        reply = client.get("/", {"q": query, "top": "30", **options})
        hidden = ".box [type=hidden]"
        assert dict(zip(values(reply, hidden, "name"), values(reply, hidden, "value"), strict=True)) == options
    [as_typed] = values(reply, ".understood a", "href")
    offered = values(client.get(as_typed), ".correction-offer a", "href")
    assert offered == ["/?q=Kinetic+energy&ranker=paper&only=html&scope=library"]
    assert not values(client.get("/", {"q": "energy", "only": "doc"}), ".box [type=hidden]", "name")


def test_a_term_that_is_found_gets_no_correction(client, add_page):
    add_page(html(r"<h2>Covariance</h2><p>The covariant is given by \[C = a b + c d\]</p>"))
    assert not texts(client.get("/", {"q": "covariant", "ranker": "paper"}), ".correction-offer")


def test_a_browser_can_add_the_site_as_a_search_engine(client, add_page):
    add_page(html(r"<h2>Kinetic energy</h2><p>It is \[K = m v^2/2\]</p>"))
    [description] = values(client.get("/"), "link[rel=search]", "href")
    urls = ElementTree.fromstring(client.get(description).content).iterfind("{*}Url")
    search, suggest = (url.get("template").replace("{searchTerms}", "kinetic") for url in urls)
    assert search.startswith("http://testserver/") and texts(client.get(search), ".result")
    assert client.get(suggest).json() == ["kinetic", ["Kinetic energy"]]
