import io

import pytest
from PIL import Image

from tests.small_web import KINETIC, html

pytestmark = pytest.mark.django_db


def test_the_api_waits_for_the_search(web, workers, client):
    web.publish("/mechanics", KINETIC, delay=1)
    found = client.get("/api/search", {"q": " Kinetic energies", "ranker": "paper"}).json()
    assert (found["query"], found["results"][0]["tex"]) == (" Kinetic energies", r"K = \frac{1}{2} m v^2")


@pytest.mark.parametrize(
    ("parameters", "complaint"),
    [
        ({"q": " "}, "Type a term"),
        ({"q": "?!"}, "at least one word"),
        ({"q": "x" * 5000}, "at most"),
        ({"q": "x", "ranker": "best"}, "“ranker” must be"),
        ({"q": "x", "only": "doc"}, "html or pdf"),
        ({"q": "x", "top": "0"}, "“top” must be"),
    ],
)
def test_a_bad_query_gets_a_helpful_message(client, parameters, complaint):
    reply = client.get("/api/search", parameters)
    assert reply.status_code == 400 and complaint in reply.json()["error"]
    assert complaint in client.get("/", parameters).text


@pytest.mark.parametrize(
    ("query", "tex"),
    [
        ("kinetic energy formula", "K = mv^2/2"),
        ("What is the formula for kinetic energy?", "K = mv^2/2"),
        ("分散の公式", "V = E[X^2] - E[X]^2"),
        ("分散とは", "V = E[X^2] - E[X]^2"),
    ],
)
def test_words_around_a_term_do_not_hide_it(client, add_page, query, tex):
    add_page(html(r"<p>The kinetic energy of a body is \[K = mv^2/2\]</p>"))
    add_page(html(r"<p>確率変数の分散は \[V = E[X^2] - E[X]^2\]</p>"), "ja.html")
    [result] = client.get("/api/search", {"q": query}).json()["results"]
    assert result["tex"] == tex and any(part.get("marked") for part in result["sentence"])


@pytest.mark.parametrize("route", ["/documents/{}/", "/api/documents/{}", "/documents/{}/formulas/0/page.png"])
def test_an_id_too_large_for_the_database_is_not_found(client, route):
    assert client.get(route.format(10**20)).status_code == 404


def test_no_result_suggests_what_to_try(client):
    assert "Check the spelling" in client.get("/", {"q": "flibbertigibbet"}).text


def test_text_from_documents_and_queries_stays_text(client, add_page):
    markup = "&lt;script&gt;alert(1)&lt;/script&gt;"
    document = add_page(html(rf'<p>Energy script {markup} is \[E = m c^2 \text{{"{markup}}}\]</p>', title=markup))
    for page in (client.get("/", {"q": '"><energy> <script>'}), client.get(f"/documents/{document.pk}/")):
        assert markup in page.text
        assert "<script>" not in page.text and "<energy>" not in page.text


def test_only_staff_see_where_a_local_file_is(client, admin_client, add_page):
    document = add_page(KINETIC)
    for path in ("/", "/api/search"):
        assert "file:" not in client.get(path, {"q": "kinetic energy"}).text
        assert document.url in admin_client.get(path, {"q": "kinetic energy"}).text


def test_the_paper_ranker_shows_four_points_and_the_png_that_was_measured(client, add_page):
    add_page(KINETIC)
    parameters = {"q": "kinetic energy", "ranker": "paper"}
    result, page = client.get("/api/search", parameters).json()["results"][0], client.get("/", parameters).text
    assert all(text in page for text in ("Line 1", "Keyword 1", "SVM", "Bonus", result["png"]))
    assert Image.open(io.BytesIO(client.get(result["png"]).content)).format == "PNG"
    assert client.get(result["png"].replace("/0/", "/99/").partition("?")[0]).status_code == 404
    assert client.get(result["png"] + "0").status_code == 404
