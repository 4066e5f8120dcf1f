"""A search converts the pages about its term, answers, and leaves the rest for later."""

import io

import pytest
from django.conf import settings
from django.core.management import call_command
from pypdfium2 import PdfDocument

from search.ingest.samples import FOLDER
from search.language.terms import Term
from search.library.access import Audience
from search.library.formula_search import find_formulas
from search.library.hits import search_library
from search.library.models import Conversion, Document
from search.searches.answers import answer
from search.searches.jobs import run_search
from search.searches.options import Options
from search.searches.reuse import begin_search
from search.site.chores import finish_reading
from search.sources.registry import configured_sources
from tests.small_web import KINETIC

MATRICES, MECHANICS, SHEET, JAPANESE = "linear-algebra-notes", "mechanics-handout", "formula-sheet", "ja-lecture-notes"


def book(*names):
    bound, saved = PdfDocument.new(), io.BytesIO()
    for name in names:
        bound.import_pages(PdfDocument(FOLDER / "notes" / f"{name}.pdf"))
    bound.save(saved)
    return saved.getvalue()


@pytest.fixture
def published(web):
    pages = [MATRICES] * 3 + [MECHANICS] + [MATRICES] * 3 + [SHEET, MATRICES, MATRICES, JAPANESE, MATRICES]
    web.publish("/book.pdf", book(*pages), content_type="application/pdf")
    return web


def searched(term, **options):
    search, _ = begin_search(Term(term), **options)
    run_search(search, configured_sources(settings.TERMULA))
    return search


def ranking(search):
    return [
        (result["tex"], result["page"], result["score"])
        for result in answer(search, Options(audience=Audience.STAFF)).results
    ]


@pytest.mark.parametrize(("term", "pages"), [("kinetic energy", [1, 4, 5, 11, 12]), ("Pythagorean theorem", [1, 8, 9])])
def test_the_pages_about_the_term_give_the_answer_that_all_pages_give(published, term, pages):
    search = searched(term)
    assert Conversion.objects.get().pages == pages
    hasty = ranking(search)
    assert hasty[0][1] == pages[1]

    finish_reading()
    assert Conversion.objects.values_list("pages", "is_filed").get() == (None, True)
    assert ranking(search) == hasty
    assert search_library(Term("volume of a cone"), Document.objects.all()) == [Document.objects.get().pk]


def test_another_term_adds_its_pages_without_a_download(published):
    first = searched("kinetic energy")
    before = ranking(first)
    assert ranking(searched("Pythagorean theorem"))[0][1] == 8
    assert Conversion.objects.get().pages == [1, 4, 5, 8, 9, 11, 12]
    assert published.site.paths.count("/book.pdf") == 1
    assert ranking(first) == before


def test_an_image_that_was_shown_stays_the_same_when_its_formula_moves(published, client):
    best = answer(searched("Pythagorean theorem"), Options(audience=Audience.STAFF)).results[0]
    crop = client.get(best["original_image"]).content
    finish_reading()
    assert client.get(best["original_image"]).content == crop


@pytest.mark.parametrize(("term", "thorough"), [("kinetic energy", True), ("zymurgy", False)])
def test_all_is_read_when_asked_for_or_when_the_term_cannot_be_seen(published, term, thorough):
    searched(term, thorough=thorough)
    assert Conversion.objects.get().pages is None


def test_formulas_are_filed_after_the_answer(web):
    web.publish("/mechanics", KINETIC)
    searched("kinetic energy")
    assert find_formulas("F=-kx_0", Document.objects.all()) == []
    finish_reading()
    assert [match.kind for match in find_formulas("F=-kx_0", Document.objects.all())] == ["same"]


def test_a_command_leaves_nothing_unfinished(published):
    call_command("search", "kinetic energy", stdout=io.StringIO())
    assert Conversion.objects.values_list("pages", "is_filed").get() == (None, True)


def test_adding_a_partly_read_document_reads_it_whole(published, add_page):
    searched("kinetic energy")
    add_page(published.site.routes["/book.pdf"].body, "book.pdf")
    assert Conversion.objects.values_list("pages", "is_filed").get() == (None, True)
