import io

import pytest
from PIL import Image

from extraction import READER_VERSION, extract
from search.library.adding import add, expand, reread_outdated
from search.library.lookup import load_hits
from search.library.models import Conversion, Document, Original, Picture
from search.library.samples import FOLDER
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
    reread_outdated()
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
