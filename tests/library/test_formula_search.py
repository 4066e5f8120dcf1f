from itertools import permutations

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from search.formulas.keys import formula_key
from search.formulas.names import Name, names_of
from search.formulas.patterns import Pattern
from search.formulas.terms import probe
from search.library import formula_index, stating
from search.library.access import Audience, visible_documents
from search.library.documents import remove
from search.library.formula_index import with_terms
from search.library.formula_search import find_formulas, related, statements_of
from search.library.models import DistinctFormula, Document
from tests.small_web import html


def displays(*formulas):
    return html("".join(rf"<p>Next, \[{tex}\]</p>" for tex in formulas))


def every():
    return visible_documents(Audience.VISITOR)


def found(tex, within=None, **options):
    return [(match.kind, match.places[0].formula.tex) for match in find_formulas(tex, within or every(), **options)]


def test_the_formula_comes_first_then_its_own_letters_then_others(add_page):
    add_page(displays(r"\int_0^1 t", "E=mc^3", "E=mc^2=h", "W=kx^2", "E = m c^{2}"))
    assert found("E=mc^2") == [
        ("same", "E = m c^{2}"),
        ("contains", "E=mc^2=h"),
        ("similar", "E=mc^3"),
        ("renamed", "W=kx^2"),
    ]


def test_a_telling_shape_in_other_letters_comes_before_a_part(add_page):
    add_page(displays("a^2+b^2=c^2=25", "x^2+y^2=z^2"))
    assert [kind for kind, _ in found("a^2+b^2=c^2")] == ["renamed", "contains"]


@pytest.mark.parametrize(
    "stated",
    [
        r"V=IR=(2.0\times10^{-3})(4.7\times10^{3})=\frac{94}{10}",
        r"\begin{aligned}P&=\int_0^T\frac{v(t)^2}{R}dt\\V&=RI\\Q&=\sum_k C_kV_k\end{aligned}",
        r"\vec V=I\vec R",
    ],
)
def test_a_short_formula_finds_its_own_letters_among_hundreds_of_its_shape(add_page, stated):
    add_page(displays(*(f"{one}={two}{three}" for one, two, three in permutations("ABCDEFGR", 3))), "shapes.html")
    add_page(displays(stated))
    [match] = find_formulas("V=IR", every(), limit=1)
    assert match.key == formula_key(stated)


def test_a_repeated_wildcard_must_agree(add_page):
    add_page(displays(r"s=\frac{e^x}{1+e^x}", r"s=\frac{e^x}{1+e^y}"))
    assert found(r"\frac{?a}{1+?a}") == [("contains", r"s=\frac{e^x}{1+e^x}")]


@pytest.mark.parametrize("tex", ["", "?a", '" OR *', "{", "x'); DROP TABLE library_postings"])
def test_a_query_that_says_nothing_finds_nothing(add_page, tex):
    add_page(displays(r"\int_0^1 t"))
    assert found(tex) == []


def test_a_formula_is_found_though_all_its_terms_are_common(add_page, monkeypatch):
    monkeypatch.setattr(formula_index, "COMMON", 3)
    monkeypatch.setattr(formula_index, "_frequent_terms", {})
    add_page(displays(*(f"{letter}=ma" for letter in "ABCDEG")), "many.html")
    add_page(displays("F=ma"))
    assert found("F=ma", limit=1) == [("same", "F=ma")]


def test_a_named_display_is_the_best_place(add_page):
    passing = add_page(html(r"<p>As \(V=IR\), it heats up.</p>"), "a.html")
    named = add_page(html(r"<p>See \(V=IR\).</p><p>The <b>voltage drop</b> is given by \[V=IR\]</p>"), "b.html")
    [match] = find_formulas("V=IR", every())
    assert [(place.hit.document_id, place.formula.display) for place in match.places] == [
        (named.pk, True),
        (passing.pk, False),
    ]
    assert match.document_count == 2
    assert names_of(statements_of(match.key, every())) == [Name("voltage drop", 1)]


def test_words_choose_among_formulas_and_among_places(add_page):
    add_page(displays("F=ma", "V=IR"), "bare.html")
    circuits = add_page(html(r"<p>Across resistors, \(V=IR\).</p>"), "circuits.html")
    [match] = find_formulas("y=ab", every(), words="resistor", limit=1)
    assert (match.key, match.places[0].hit.document_id) == (formula_key("V=IR"), circuits.pk)


def test_a_search_keeps_to_its_documents(add_page, configure):
    add_page("Here $$F=ma$$", "notes.md")
    sample = add_page(displays("V=IR"))
    Document.objects.filter(pk=sample.pk).update(origin="sample")
    configure(samples=True)
    assert found("F=ma", every().filter(original__conversion__format="html")) == [("renamed", "V=IR")]
    configure(samples=False)
    assert found("F=ma") == [("same", "F=ma")]
    assert statements_of(formula_key("V=IR"), every()) == []


@pytest.mark.skipif(connection.vendor != "sqlite", reason="PostgreSQL plans by statistics, which no empty table has")
@pytest.mark.parametrize("narrowing", [{}, {"original__conversion__format": "pdf"}])
@pytest.mark.parametrize("ask", [stating.count_stating, stating.stating_documents])
def test_documents_are_checked_by_key_without_reading_other_formulas(db, narrowing, ask):
    with CaptureQueriesContext(connection) as queries:
        ask(["one", "two"], every().filter(**narrowing))
    plan = [row[-1] for row in connection.cursor().execute(f"EXPLAIN QUERY PLAN {queries[0]['sql']}").fetchall()]
    assert any("library_formula_key" in step for step in plan)
    assert not any("library_document_origin_" in step or step.startswith(("SCAN formula", "SCAN doc")) for step in plan)


def test_a_formula_added_after_a_search_is_found_by_its_frequent_terms(add_page, monkeypatch):
    monkeypatch.setattr(formula_index, "_FREQUENT", 1)
    add_page(displays("a^2+b^2=1"), "first.html")
    assert len(found("a^2+b^2=c^2")) == 1
    add_page(displays("a^2+b^2=2"))
    assert len(found("a^2+b^2=c^2")) == 2


def test_formulas_that_may_not_be_seen_crowd_out_none_that_may(add_page):
    hidden = add_page(displays(*(f"a^2+b^2=c^2+{number}" for number in range(300))), "hidden.html")
    add_page(displays("x^2+y^2=1"))
    assert found("a^2+b^2=c^2", every().exclude(pk=hidden.pk)) == [("similar", "x^2+y^2=1")]


@pytest.mark.parametrize("attested", ["a^2+b^2=1", "a^2+b^2=3"])
def test_of_two_as_alike_the_one_that_more_documents_state_is_first(add_page, attested):
    add_page(displays("a^2+b^2=1", "a^2+b^2=3", "x^2+y^2=z^2"), "all.html")
    add_page(displays(attested))
    assert found("a^2+b^2=c^2")[:2] == [("renamed", "x^2+y^2=z^2"), ("similar", attested)]
    assert find_formulas("a^2+b^2=c^2", every(), words="nowhere")[1].key == formula_key(attested)


def test_related_formulas_are_other_notations_and_close_ones(add_page):
    add_page(displays("a^2+b^2=c^2", "z^2=x^2+y^2", "a^2+b^2=1", r"\int f"))
    notations, close = related(formula_key("a^2+b^2=c^2"), every())
    assert [match.key for match in notations] == [formula_key("z^2=x^2+y^2")]
    assert [match.key for match in close] == [formula_key("a^2+b^2=1")]
    assert related("unknown", every()) == ([], [])


def test_a_formula_leaves_the_index_with_its_last_document(add_page):
    first, second = add_page(displays("F=ma", "x^2"), "a.html"), add_page(displays("F = m a"), "b.html")
    remove([first.pk])
    assert list(DistinctFormula.objects.values_list("normal", flat=True)) == ["F=ma"]
    assert found("F=ma") == [("same", "F = m a")]
    remove([second.pk])
    assert not any(map(len, with_terms(probe(Pattern("F=ma").tree).verbatim)))
