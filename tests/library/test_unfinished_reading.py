"""What was not read to its end is never passed off as whole."""

import errno
import io
import os
import re
import signal
from importlib import import_module
from types import SimpleNamespace

import pytest
from django.core.management import call_command
from django.db import connection
from django.db.migrations.loader import MigrationLoader
from PIL import Image
from pypdfium2 import PdfDocument

from extraction import ExtractionError, extract
from search.ingest.backlog import finish, unfinished
from search.ingest.imports import add
from search.ingest.items import expand
from search.ingest.samples import FOLDER
from search.library.models import Conversion, DistinctFormula, Document, Original
from search.runtime.processes import worker_pool
from tests.small_web import html

pytestmark = pytest.mark.django_db
HANDOUT = FOLDER / "notes/mechanics-handout.pdf"


def pool_that(*job):
    """Real workers, which do this in the place of any reading."""
    return SimpleNamespace(size=1, submit=lambda *_, **__: worker_pool().submit(*job))


def state():
    return Conversion.objects.values_list("pages", "is_filed", "warnings").get()


@pytest.mark.parametrize(("pages", "stop"), [([1], signal.SIGTERM), (None, signal.SIGKILL)])
def test_a_reading_or_filing_that_a_signal_ends_is_taken_up_again(add_page, pages, stop):
    add_page(HANDOUT.read_bytes(), "a.pdf")
    Conversion.objects.update(pages=pages, is_filed=False)
    DistinctFormula.objects.all().delete()
    list(finish(unfinished(), pool_that(signal.raise_signal, stop)))
    assert state() == (pages, False, [])
    list(finish(unfinished(), worker_pool()))
    assert state() == (None, True, []) and DistinctFormula.objects.exists()


def test_a_pdf_whose_rest_crashes_the_reader_stays_partly_read_until_it_is_added_again(add_page):
    add_page(HANDOUT.read_bytes(), "a.pdf")
    Conversion.objects.update(pages=[1], is_filed=False)
    list(finish(unfinished(), pool_that(os._exit, 1)))
    assert state() == ([1], True, ["Only 1 of its pages were read. It crashed the reader."])
    add_page(HANDOUT.read_bytes(), "a.pdf")
    assert state() == (None, True, [])


@pytest.mark.parametrize("warnings", [["Only 1 of its pages were read. It crashed the reader."], []])
def test_the_upgrade_reopens_what_was_wrongly_marked_as_done(add_page, warnings):
    connection.cursor().execute("ALTER TABLE library_formula ADD COLUMN tex text NOT NULL DEFAULT 'as it then was'")
    add_page(HANDOUT.read_bytes(), "a.pdf")
    Conversion.objects.update(warnings=warnings)
    if not warnings:
        DistinctFormula.objects.all().delete()
    migration = import_module("search.library.migrations.0007_read_again")
    apps = MigrationLoader(connection).project_state(("library", "0006_succession")).apps
    migration.reopen_doubtful_readings(apps, SimpleNamespace(connection=connection))
    list(finish(unfinished(), worker_pool()))
    assert state() == (None, True, []) and DistinctFormula.objects.exists()


def test_a_scan_fails_and_a_pdf_with_scanned_pages_is_partial(tmp_path, capsys):
    Image.new("L", (200, 300), 128).save(tmp_path / "scan.pdf")
    mixed = PdfDocument(HANDOUT)
    mixed.import_pages(PdfDocument(tmp_path / "scan.pdf"))
    mixed.save(saved := io.BytesIO())
    (tmp_path / "mixed.pdf").write_bytes(saved.getvalue())
    call_command("add", str(tmp_path))
    out, errors = capsys.readouterr()
    assert out.startswith("partial ") and out.endswith("1 failed, 1 partial.\n")
    assert f"failed  {tmp_path}/scan.pdf: No text could be read in this PDF. No text layer" in errors
    assert Document.objects.count() == Original.objects.count() == 1


def test_a_pdf_with_a_damaged_stream_says_so_and_is_sure_of_nothing_there():
    data = (FOLDER / "notes/formula-sheet.pdf").read_bytes()
    assert not extract(data).warnings
    starts = [found.end() for found in re.finditer(rb"(?<!end)stream\r?\n", data)]
    for start in starts[:2]:  # the page's content, and a font
        end = data.index(b"endstream", start) - 1
        middle = (start + end) // 2
        damaged = extract(data[:middle] + bytes(end - middle) + data[end:])
        assert "damaged on page 1" in damaged.warnings[0]
        assert max(formula.confidence for formula in damaged.formulas) < 0.8


def test_a_warning_names_no_folder(add_page):
    add_page(r"\input{/home/ada lovelace/private/one} $x=y+z$", "a.tex")
    assert state()[2] == ["The document takes in another file, one, which was not read."]


def test_a_full_disk_is_not_taken_for_a_missing_image(tmp_path, monkeypatch):
    def submit(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr("search.ingest.fetcher._fetcher", lambda _: SimpleNamespace(submit=submit))
    (tmp_path / "a.html").write_text(html('<div class="equation"><img src="http://127.0.0.1/equation1.png"></div>'))
    with pytest.raises(OSError, match="No space"):
        list(add(expand([str(tmp_path)])))


@pytest.mark.parametrize("name", ["a.tex", "a.md", "a.txt"])
@pytest.mark.parametrize("formula", ["Ĥ ψ = E ψ", "x ∈ A", "θ"])
def test_utf8_with_a_stray_byte_is_refused_with_its_line(name, formula):
    with pytest.raises(ExtractionError, match="mixes UTF-8 with another encoding: line 2 has the byte 0xE9"):
        extract(f"Let ${formula}$\n".encode() + b"caf\xe9 au lait", name=name)


@pytest.mark.parametrize(
    ("text", "encoding"),
    [("„Die Größe ist groß“ für $x$.", "cp1252"), ("運動エネルギーは速さの二乗に比例する $x$ である。", "euc_jp")],
)
def test_an_older_encoding_that_looks_like_utf8_in_places_still_reads(text, encoding):
    assert extract(text.encode(encoding), name="a.md") == extract(text.encode(), name="a.md")
