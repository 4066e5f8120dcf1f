import io

import pytest
from django.core.management import call_command
from PIL import Image

from extraction import READER_VERSION, extract
from search.ingest.backlog import finish, outdated
from search.ingest.imports import add
from search.ingest.items import expand
from search.ingest.samples import FOLDER
from search.library.hits import load_hits
from search.library.models import Conversion, Document, Original, Picture
from search.runtime.processes import worker_pool
from tests.small_web import KINETIC, html

pytestmark = pytest.mark.django_db


def statuses(*targets):
    return sorted((outcome.source.rpartition("/")[2], outcome.status) for outcome in add(expand(map(str, targets))))


def test_a_folder_is_added_then_skipped_then_updated_where_it_changed(tmp_path):
    (tmp_path / "deep").mkdir()
    (tmp_path / ".hidden").mkdir()
    for name in ("a.html", "deep/B.MD", ".hidden/c.md", "d.png"):
        (tmp_path / name).write_text(f"{name} $$x=y+z$$")
    assert statuses(tmp_path) == [("B.MD", "added"), ("a.html", "added")]
    (tmp_path / "a.html").write_text("$$y=2x$$")
    assert statuses(tmp_path) == [("B.MD", "unchanged"), ("a.html", "updated")]
    assert Original.objects.count() == 2


def test_a_file_that_cannot_be_read_is_named_and_keeps_its_earlier_version(tmp_path, add_page):
    document = add_page(KINETIC)
    (tmp_path / "notes.html").write_bytes(b"")
    outcomes = add(expand([str(tmp_path / "notes.html"), str(tmp_path / "missing.pdf")]))
    assert sorted(outcome.error for outcome in outcomes) == ["No such file or directory.", "The file is empty."]
    assert Document.objects.get().original_id == document.original_id


def test_the_same_content_is_converted_once_and_counts_once(add_page):
    first, second = add_page(KINETIC, "a.html"), add_page(KINETIC, "b.html")
    assert Conversion.objects.count() == 1
    assert [hit.url for hit in load_hits([first.pk, second.pk])] == [first.url]


@pytest.mark.parametrize("pattern", ["*.html", "*.pdf"])
def test_a_document_comes_back_from_the_database_as_the_reader_gave_it(add_page, pattern):
    path = min((FOLDER / "notes").glob(pattern))
    [hit] = load_hits([add_page(path.read_bytes(), path.name).pk])
    assert hit.reading.document == extract(path)


def test_what_an_older_reader_stored_is_read_again(add_page):
    add_page(KINETIC)
    Conversion.objects.update(reader_version=READER_VERSION - 1, title="stale")
    list(finish(outdated(), worker_pool()))
    assert list(Conversion.objects.values_list("reader_version", "title")) == [(READER_VERSION, "Mechanics")]


def test_formula_images_are_copied_only_from_the_added_folder(tmp_path):
    (tmp_path / "notes").mkdir()
    for name in ("notes/equation1.png", "equation2.png"):
        Image.new("L", (180, 40), 255).save(tmp_path / name)
    images = "".join(f'<div class="equation"><img src="{src}"></div>' for src in ("equation1.png", "../equation2.png"))
    (tmp_path / "notes/a.html").write_text(html(images))
    statuses(tmp_path / "notes")
    picture = Picture.objects.get()
    assert picture.features[:3] == [(tmp_path / "notes/equation1.png").stat().st_size, 180, 40]
    assert Image.open(io.BytesIO(picture.png)).size == (180, 40)


def test_a_file_address_is_the_same_document_as_its_path(tmp_path, add_page):
    document = add_page(KINETIC, "my notes.html")
    assert statuses(document.url, tmp_path / "my notes.html") == [("my notes.html", "unchanged")]


def test_a_file_that_is_too_large_or_of_an_unread_kind_is_refused_by_name(tmp_path, monkeypatch):
    monkeypatch.setattr("search.ingest.imports.MOST_MEGABYTES", 1)
    (tmp_path / "big.txt").write_bytes(b"x" * (1024**2 + 1))
    (tmp_path / "slides.ppt").write_bytes(b"PK")
    big, slides = add(expand([str(tmp_path)]))
    assert "larger than 1 MB" in big.error and "Save it as PDF" in slides.error


def test_a_folder_is_removed_though_its_files_are_gone_and_its_neighbours_stay(tmp_path, add_page):
    for folder in ("notes", "Notes", "notes-2"):
        (tmp_path / folder).mkdir()
        add_page(KINETIC, f"{folder}/a.html")
    (tmp_path / "notes/a.html").unlink()
    call_command("add", "--remove", str(tmp_path / "notes"))
    assert sorted(document.url.split("/")[-2] for document in Document.objects.all()) == ["Notes", "notes-2"]
    with pytest.raises(SystemExit):
        call_command("add", "--remove", str(tmp_path / "notes"))
    call_command("add", "--remove", f"{tmp_path}/*")
    assert not Original.objects.exists()
