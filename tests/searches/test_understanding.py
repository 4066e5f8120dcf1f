"""Questions in any wording, the handbook's answers, and doubt."""

import pytest

from search.ingest.imports import add
from search.ingest.items import expand
from search.labels.models import Grade, Label
from search.language.intent import understand
from search.sources.handbook import vocabulary
from tests.labelling import mark
from tests.small_web import KINETIC, html

pytestmark = pytest.mark.django_db
ENERGY = r"K = \frac{1}{2} m v^2"
WOBBLE = html(
    r"<h1>Two laws</h1><h2>Wobble distribution</h2>"
    r"<p>The wobble distribution, also called the jelly law, has the density"
    r" \[ f(x) = 3 a x^2 e^{-a x^3} \]</p><p>Its mean is \[ E[X] = 2 / (3 a) \]</p>"
    r"<p>Its variance is \[ \operatorname{Var}(X) = 7 / a^2 \]</p>"
    + "<p>Much else could be said, and is.</p>"
    * 40
    + r"<h2>Other laws</h2><p>The variance is \[ \operatorname{Var}(X) = b + c + 1 \]</p>"
    r"<h2>Rules</h2><p>The quick wobble rule (QWR) states that \[ w = q \, r^2 + s \]</p>"
)


def ask(client, query, **options):
    return client.get("/api/search", {"q": query, **options}).json()


@pytest.fixture
def with_handbook(configure):
    configure(handbook=True)


@pytest.mark.parametrize(
    ("query", "concept", "role"),
    [
        ("CLT", "central-limit-theorem", None),
        ("What does Bayes' theorem say?", "bayes-theorem", None),
        ("運動エネルギーの公式は？", "kinetic-energy", None),
        ("could you remind me how the chain rule goes", "chain-rule", None),
        ("what does variance mean", "variance", None),
        ("pythagorian theorm", "pythagorean-theorem", None),
        ("2nd law of thermo", "second-law-of-thermodynamics", None),
        ("Stirling's rule", "stirlings-approximation", None),
        ("area of a triangle from its three sides", "herons-formula", None),
        ("determinant of a matrix", "determinant", None),
        ("the variance of the Poisson distribution", "poisson-distribution", "variance"),
        ("exponential cdf", "exponential-distribution", "distribution function"),
        ("球の体積を教えてください", "sphere", "volume"),
        ("derivative of tan x", "tangent-function", "derivative"),
        ("variance of the wobble distribution", None, "variance"),
        ("asymmetric matrix", None, None),
        ("free central limit theorem", None, None),
        ("∇ operator zoo", None, None),
    ],
)
def test_a_question_is_understood(query, concept, role):
    intent = understand(query, vocabulary(), lambda _: 0)
    assert (intent.concept and intent.concept.id, intent.role and intent.role.id) == (concept, role)


@pytest.mark.parametrize("query", ["KE", "運動エネルギー", "kinetik energy", "energy of a moving body"])
def test_documents_are_found_under_any_name_and_the_handbook_is_no_result_unless_asked(client, add_page, query):
    add_page(KINETIC)
    found = ask(client, query)
    assert (found["results"][0]["tex"], found["understood"]["concept"]) == (ENERGY, "kinetic-energy")
    assert not any(each["handbook"] or "handbook" in each["parts"] for each in found["results"])
    assert ask(client, query, literal="on")["results"] == []


@pytest.mark.parametrize(
    ("query", "tex"),
    [
        ("variance of the wobble distribution", r"\operatorname{Var}(X) = 7 / a^2"),
        ("what is the mean of a wobble distribution?", "E[X] = 2 / (3 a)"),
        ("jelly law", "f(x) = 3 a x^2 e^{-a x^3}"),
        ("QWR", r"w = q \, r^2 + s"),
    ],
)
def test_what_only_the_users_documents_know(client, add_page, with_handbook, query, tex):
    add_page(WOBBLE)
    assert ask(client, query)["results"][0]["tex"] == tex


def test_a_name_that_one_document_gives_finds_another(client, add_page):
    add_page(html("<p>The quick wobble rule (QWR) is the subject of the next note.</p>"), "a.html")
    add_page(html(r"<h1>Quick wobble rule</h1><p>It states that \[ w = q \, r^2 + s \]</p>"), "b.html")
    assert ask(client, "QWR")["results"][0]["tex"] == r"w = q \, r^2 + s"


def test_a_functions_property_is_found_by_its_form(client, add_page):
    rows = (r"\frac{d}{dx} \sin x = \cos x", r"\frac{d}{dx} \tan x = \sec^2 x", r"\tan x = \sin x / \cos x")
    add_page(html("".join(rf"<p>Also \[ {row} \]</p>" for row in rows)))
    assert ask(client, "derivative of tan(x)")["results"][0]["tex"] == rows[1]


def test_the_handbook_answers_offline_and_shows_who_agrees(client, add_page, with_handbook):
    alone = ask(client, "pH")
    assert alone["results"][0]["handbook"]["concept"] == "ph" and not alone["doubtful"]
    assert "model-written" in client.get("/?q=pH").text
    add_page(KINETIC.replace("K =", "T ="))
    first, second, *_ = ask(client, "kinetic energy")["results"]
    assert (first["tex"], [source["title"] for source in first["sources"]]) == (ENERGY, ["Mechanics"])
    assert second["tex"].startswith("T =") and second["parts"]["handbook"] > 0
    assert ask(client, "kinetic energy", only="html")["results"][0]["tex"] == second["tex"]


def test_a_named_set_comes_whole_and_other_senses_are_offered(client, with_handbook):
    assert ask(client, "Maxwell's equations")["results"][0]["tex"].count(r"\nabla") == 4
    found = ask(client, "entropy")
    other = ask(client, found["senses"][0]["name"])
    assert other["understood"]["concept"] not in (None, found["understood"]["concept"])


def test_the_handbook_yields_to_labels_under_any_name(client, staff_client, add_page, with_handbook):
    add_page(KINETIC)
    Label.objects.create(term="運動エネルギー", tex="F = -k x_0", grade=Grade.RIGHT)
    first, second, *_ = ask(client, "KE")["results"]
    assert (first["tex"], second["origin"]) == ("F = -k x_0", "handbook")
    assert mark(staff_client, second | {"document": "", "index": ""}, grade="0").status_code == 200
    assert ENERGY not in [each["tex"] for each in ask(client, "kinetic energy")["results"]]


@pytest.mark.parametrize("query", ["lemonade", "variance of the zork distribution", "free central limit theorem"])
def test_what_nothing_answers_is_doubtful(client, add_page, with_handbook, query):
    add_page(WOBBLE)
    assert ask(client, query)["doubtful"]


def test_a_site_adds_concepts_of_its_own(client, configure, tmp_path):
    (tmp_path / "handbook").mkdir()
    (tmp_path / "handbook/ours.toml").write_text("[tea]\nen = ['tea strength']\nformulas = [{ tex = 's = t m' }]\n")
    configure(handbook=True, home=tmp_path)
    [result] = ask(client, "how do I calculate tea strength")["results"]
    assert (result["tex"], result["credit"]) == ("s = t m", "This site’s handbook")


def test_a_formula_is_found_by_its_own_context_behind_many_better_documents(client, add_page, tmp_path):
    (folder := tmp_path / "chatter").mkdir()
    for number in range(30):
        (folder / f"{number}.html").write_text(html(f"<p>Wobble index, wobble index {number}.</p>", "Wobble index"))
    list(add(expand([str(folder)]), public=True))
    add_page(html("<p>Other matters.</p>" * 200 + r"<p>The wobble index is \[ w = q r^2 + s \]</p>"))
    assert ask(client, "wobble index")["results"][0]["tex"] == "w = q r^2 + s"


@pytest.mark.parametrize("term", ["uniform sampling", "等式制約", "stretched spring force", "Stirling rule"])
def test_a_term_that_one_document_uses_is_found_whatever_the_vocabulary_makes_of_it(client, add_page, term):
    add_page(html(rf"<p>{term}: \[ w = q r^2 + s \]</p>"))
    assert "w = q r^2 + s" in [each["tex"] for each in ask(client, term)["results"]]


def test_the_box_suggests_the_handbooks_names(client, with_handbook):
    assert "Poisson distribution" in client.get("/suggestions?q=pois").json()[1]
