import pytest

from search.formulas.terms import posting
from search.language.terms import Term
from search.library.databases import dialect
from search.library.documents import remove
from search.library.hits import search_library
from search.library.models import DistinctFormula, Document, Formula, Original
from tests.language.test_terms import SAME
from tests.small_web import html


@pytest.mark.parametrize(("typed", "written"), SAME)
def test_the_index_finds_a_term_as_people_type_it(add_page, typed, written):
    document = add_page(html(f"<p>So: {written}, then</p>"))
    assert search_library(Term(typed), Document.objects.all()) == [document.pk]


@pytest.mark.parametrize(("typed", "found"), [("分散", True), ("散", True), ("共分散行列", True), ("分布", False)])
def test_japanese_is_found_inside_running_text(add_page, typed, found):
    add_page(html("<p>次に共分散行列を求める。</p>"))
    assert bool(search_library(Term(typed), Document.objects.all())) == found


def test_the_phrase_ranks_above_its_scattered_words(add_page):
    scattered = add_page(html("<p>Heat, heat and more heat. An equation.</p>", "Heat"), "a.html")
    phrase = add_page(html("<p>Among much else, there is the heat equation.</p>"), "b.html")
    assert search_library(Term("heat equation"), Document.objects.all()) == [phrase.pk, scattered.pk]


@pytest.mark.parametrize("typed", ['" OR 1', "title:x NEAR(a b)", "a* AND -b ^c", "x'); DROP TABLE library_index"])
def test_query_syntax_is_just_words(add_page, typed):
    add_page(html("<p>Nothing of the kind.</p>"))
    assert search_library(Term(typed), Document.objects.all()) == []


def test_a_removed_document_leaves_nothing_behind(add_page):
    remove([add_page(html(r"<p>The variance is \(E X^2 - (E X)^2\)</p>")).pk])
    assert (
        search_library(Term("variance"), Document.objects.all()),
        Original.objects.count(),
        Formula.objects.count(),
    ) == ([], 0, 0)


def test_documents_come_in_the_order_of_bm25_on_every_database(add_page):
    filler = "<p>" + "Other words follow. " * 6000 + "</p>"
    pages = {
        "title": html("<p>The heat equation.</p>", "Heat equation"),
        "heading": html("<h2>Heat equation</h2><p>More.</p>"),
        "twice": html("<p>The heat equation, heat equation.</p>"),
        "a tie": html("<p>The heat equation is one.</p>"),
        "b tie": html("<p>The heat equation is two.</p>"),
        "far into a book": html(filler + "<p>The heat equation.</p>"),
        "scattered": html("<p>An equation of heat.</p>"),
    }
    documents = {name: add_page(pages[name], f"{name}.html").pk for name in sorted(pages, reverse=True)}
    add_page(html("<p>Heat alone.</p>"), "neither.html")
    assert search_library(Term("heat equation"), Document.objects.all()) == [documents[name] for name in pages]


def test_a_removed_formula_leaves_no_posting(add_page):
    document = add_page(html(r"<p>The variance is \(E X^2 - (E X)^2\)</p>"))
    terms = [[term] for term in posting(DistinctFormula.objects.get().normal).terms.split()]
    assert all(map(len, dialect().find_formulas(terms, 9)))
    remove([document.pk])
    assert not any(map(len, dialect().find_formulas(terms, 9)))
