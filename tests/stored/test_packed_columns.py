"""Rows as the first release wrote them are packed and indexed anew, on either database."""

import zlib
from dataclasses import astuple
from importlib import import_module
from types import SimpleNamespace

from django.apps import apps
from django.db import connection

from search.formulas.table import FormulaTable
from search.language.terms import Term
from search.library.conversions import original_bytes, stored_reading
from search.library.databases import dialect
from search.library.documents import remove
from search.library.hits import search_library
from search.library.models import Conversion, Document, Original
from search.library.segments import IndexEntry
from tests.small_web import html

PAGE = html(r"<p>The L2 norm is \(\sqrt{x^2+y^2}\), and \(\sqrt{x^2+y^2}\) again.</p>", "Norms").encode()
migration = import_module("search.library.migrations.0010_packed_columns")


def test_a_stored_document_reads_the_same_and_is_found_by_its_parted_words(add_page):
    document, cursor = add_page(PAGE), connection.cursor()
    before = Conversion.objects.values().get()
    Original.objects.update(compressed=zlib.compress(PAGE, 1))
    plain = "UPDATE library_conversion SET formula_count = 0, formula_rows = %s, formula_texts = %s, text = %s"
    cursor.execute(plain, [before[column] for column in ("formula_rows", "formula_texts", "text")])
    if connection.vendor == "sqlite":
        cursor.execute("DROP TABLE library_index")
        cursor.execute("CREATE VIRTUAL TABLE library_index USING fts5(title, headings, body, compounds)")
    cursor.execute(f"DELETE FROM {'library_tokens' if connection.vendor == 'sqlite' else 'library_index'}")
    dialect().index_text(before["id"], IndexEntry("norm", "", "the l2 norm is and again", ""))
    assert search_library(Term("L2 norm"), Document.objects.all()) == []

    upgrade = migration.Migration.operations[1].code
    upgrade(None, SimpleNamespace(connection=connection, execute=cursor.execute))
    assert Conversion.objects.values().get() == before
    assert len(FormulaTable.parse(bytes(before["formula_rows"]), "")) == before["formula_count"] == 2
    assert original_bytes(document.original_id) == PAGE
    for typed in ("L2 norm", "L-2 norm"):
        assert search_library(Term(typed), Document.objects.all()) == [document.pk]
    remove([document.pk])
    assert search_library(Term("norm"), Document.objects.all()) == []


def test_an_outline_that_was_stored_as_json_becomes_the_same_arrays(add_page):
    add_page(html(r'<h2>分散</h2><div class="theorem">Theorem. The <em>norm</em> is \(\sqrt{x^2+y^2}\).</div>'))
    before = Conversion.objects.values().get()
    document = stored_reading(before["original_id"]).document
    outline = {name: list(map(astuple, getattr(document, name))) for name in ("headings", "boxes", "emphases")}
    assert all(outline.values())
    Conversion.objects.update(outline=before["outline"] | outline, spans=b"", sketch=b"", is_japanese=False)

    import_module("search.library.migrations.0013_spans_and_sketch").fill(apps, SimpleNamespace(connection=connection))
    assert Conversion.objects.values().get() == before


def test_only_words_with_both_letters_and_digits_are_parted():
    assert migration.parted(" h2o  2025  heat  3d  分散 ") == "h 2 o 2025 heat 3 d 分散"
