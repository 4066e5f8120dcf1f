import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from search.ingest.backlog import reread
from search.language.terms import Term
from search.library.access import Audience
from search.library.documents import remove
from search.library.models import Document
from search.library.suggestions import entries
from search.library.suggestions.models import Entry
from search.library.suggestions.phrases import phrases_of
from search.runtime.processes import worker_pool
from search.runtime.tasks import Tasks
from search.searches.suggestions import completions, correction
from tests.documents import reading
from tests.small_web import html


def sections(*headings, title="Notes"):
    return html("".join(rf"<h2>{heading}</h2><p>So \[x = y^2\] holds.</p>" for heading in headings), title)


@pytest.fixture
def library(add_page):
    add_page(sections("Kinetic theory", "Kinetic energy", "Schrödinger equation", "Eigenvalues"), "a.html")
    add_page(
        sections("2.1 Kinetic Energies", "Energy levels", "正定値行列", "行列の固有値", "Bayes’ theorem"), "b.html"
    )


@pytest.mark.parametrize(
    ("heading", "phrases"),
    [
        ("3.2 The chain rule", ["chain rule"]),
        ("Definition 4 (Cross entropy)", ["Cross entropy"]),
        ("Kinetic and potential energy", ["potential energy"]),
        ("第3章 行列式の定義", ["行列式"]),
        ("固有値と固有ベクトル", ["固有値", "固有ベクトル"]),
        ("Exercises", []),
        ("Example 2", []),
    ],
)
def test_a_heading_gives_the_terms_that_it_names(heading, phrases):
    assert phrases_of(reading(f"#{heading}\n$$x=1$$").document) == phrases


def test_a_heading_with_no_formula_under_it_is_not_offered():
    assert phrases_of(reading("#Early history\nWords.\n#Entropy\n$$S=k$$\n#Further reading", "Notes").document) == [
        "Entropy"
    ]


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("KIN", ["Kinetic energy", "Kinetic theory"]),
        ("ener", ["Energy levels", "Kinetic energy"]),
        ("schrod", ["Schrödinger equation"]),
        ("ｂａｙｅｓ　ｔ", ["Bayes’ theorem"]),
        ("正", ["正定値行列"]),
        ("固有", ["行列の固有値"]),
        ("k", []),
        ("%_", []),
    ],
)
def test_completions_match_as_people_type(library, typed, offered):
    assert [Term(each).key for each in completions(typed, Audience.STAFF)] == [Term(each).key for each in offered]


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("kinetik enrgy", "Kinetic energy"),
        ("egienvalues", "Eigenvalues"),
        ("shrodinger equation", "Schrödinger equation"),
        ("正定置行列", "正定値行列"),
        ("性定値行列", "正定値行列"),
        ("eigenvaleus holds", "Eigenvalues holds"),
        ("kinetic energies", None),
        ("flibbertigibbet", None),
    ],
)
def test_a_slip_is_mended_and_a_right_term_is_left(library, typed, meant):
    assert correction(Term(typed), Audience.STAFF) == meant


def test_phrases_go_with_their_conversion(add_page):
    document = add_page(sections("Kinetic energy"))
    tasks = Tasks()
    tasks.start(reread(document.original_id, worker_pool()))
    tasks.finish()
    assert Entry.objects.count() == 2
    add_page(sections("Kinetic theory"))
    assert completions("kin", Audience.STAFF) == ["Kinetic theory"]
    remove([document.pk])
    assert not Entry.objects.exists()


def test_samples_that_are_switched_off_suggest_nothing(library, configure):
    Document.objects.filter(url__endswith="a.html").update(origin=Document.Origin.SAMPLE)
    configure(samples=True)
    assert completions("eigen", Audience.STAFF) == ["Eigenvalues"]
    configure(samples=False)
    assert completions("eigen", Audience.STAFF) == []


@pytest.mark.skipif(connection.vendor != "sqlite", reason="PostgreSQL scans any table this small")
@pytest.mark.parametrize("look_up", [entries.starting_with, entries.ending_with])
def test_a_look_up_scans_no_table(library, look_up):
    asked = []
    with connection.execute_wrapper(lambda run, *query: asked.append(query[:2]) or run(*query)):
        look_up("energy", Audience.VISITOR)
    [(statement, parameters)] = asked
    plan = str(connection.cursor().execute(f"EXPLAIN QUERY PLAN {statement}", parameters).fetchall())
    assert "USING INDEX suggestions_entry" in plan and "SCAN" not in plan


def test_an_import_costs_one_insert(add_page):
    with CaptureQueriesContext(connection) as queries:
        add_page(sections("Kinetic energy", "Kinetic theory"))
    assert sum("suggestions_entry" in query["sql"] for query in queries) == 1
