"""Crops in the library, with real Tesseract, processes and check. A transcriber stands in for the model."""

import io
import json

import pytest
from django.core.management import CommandError, call_command
from PIL import Image

from search.ingest import backlog, transcriptions
from search.labels.models import Grade
from search.library.models import Conversion, Document, Transcription
from search.runtime.processes import worker_pool
from search.site.chores import transcribe_crops
from tests.scans import KINETIC, Dies, Says, saved, scanned_page, screenshot

pytestmark = [pytest.mark.django_db, pytest.mark.needs("tesseract")]


@pytest.fixture
def model(monkeypatch):
    return lambda transcriber: monkeypatch.setattr(transcriptions, "transcriber", lambda: transcriber)


@pytest.fixture
def scan(add_page, configure):
    configure(sources=("library",), samples=False)
    return add_page(saved(scanned_page(), "PDF", resolution=300), "scan.pdf")


def results(client, query, **options):
    return client.get("/api/search", {"q": query, **options}).json()["results"]


def test_a_crop_is_found_by_its_words_and_once_transcribed_by_formula_and_keeps_its_label(scan, staff_client, model):
    crop = results(staff_client, "kinetic energy")[0]
    assert (crop["tex"], crop["sure"], crop["number"]) == (None, False, "1")
    assert Image.open(io.BytesIO(staff_client.get(crop["original_image"]).content)).width > 100
    assert results(staff_client, "kinetic energy", ranker="paper")
    place = {name: crop[name] for name in ("key", "document", "index")}
    staff_client.post("/labels/mark", {"q": "kinetic energy", "grade": Grade.RIGHT, **place})
    assert results(staff_client, "kinetic energy")[0]["label"]["grade"] == Grade.RIGHT

    model(Says(KINETIC))
    call_command("ocr", "run", stdout=(said := io.StringIO()))
    assert "2 transcribed, 0 waiting" in said.getvalue()
    found = results(staff_client, "kinetic energy")[0]
    assert (found["tex"], found["sure"], found["label"]["grade"]) == (KINETIC, True, Grade.RIGHT)
    assert results(staff_client, r"$K = \frac12 m v^2$")[0]["match"] == "same"

    Conversion.objects.update(reader_version=0)  # as after an upgrade
    list(backlog.finish(backlog.outdated(), worker_pool()))
    model(None)
    assert transcribe_crops() and not transcribe_crops()
    stored = staff_client.get(f"/api/documents/{scan.pk}").json()["formulas"]
    assert [(each["tex"], each["confidence"]) for each in stored] == [(KINETIC, 0.9), (KINETIC, 0.5)]


def test_crops_that_were_results_go_first_and_of_the_web_only_they(scan, client):
    last = transcriptions.waiting().last()
    transcriptions.note_shown([{"key": last.key, "tex": None, "bbox": [0, 0, 1, 1]}])
    assert transcriptions.waiting().first() == last
    Document.objects.update(origin=Document.Origin.WEB)
    assert list(transcriptions.waiting()) == [last]
    Transcription.objects.update(shown_at=None)
    shown = {each["key"] for each in results(client, "kinetic energy")}
    assert shown and {each.key for each in transcriptions.waiting()} == shown


def test_a_crop_whose_model_was_killed_is_tried_again_but_not_for_ever(add_page, model):
    add_page(saved(screenshot()), "formula.png")
    Transcription.objects.update(attempts=2)
    model(Dies())
    assert transcribe_crops() and not transcribe_crops()
    assert Transcription.objects.values_list("tex", "attempts").get() == (None, 3)
    Transcription.objects.update(attempts=1)  # as if the whole server had been killed at the first
    model(Says(KINETIC))
    assert transcribe_crops()
    assert Transcription.objects.get().tex == KINETIC


def test_an_added_picture_is_shown_with_its_crop_and_its_page(add_page, client, configure):
    configure(sources=("library",), samples=False)
    document = add_page(data := saved(scanned_page(), "JPEG"), "page.jpg")
    crop = results(client, "kinetic energy")[0]
    assert client.get(f"/documents/{document.pk}/").content == data
    assert client.get(crop["original_image"].replace("original.png", "page.png"))["Content-Type"] == "image/png"
    assert crop["original_image"] in client.get("/", {"q": "kinetic energy"}).text
    assert client.get(crop["formula_page"]).status_code == 200


def test_extract_gives_checked_transcriptions_when_there_is_a_model(tmp_path, model):
    def extracted():
        call_command("extract", str(path), json=True, stdout=(said := io.StringIO()))
        return [(each["tex"], each["confidence"]) for each in json.loads(said.getvalue())["formulas"]]

    (path := tmp_path / "formula.png").write_bytes(saved(screenshot()))
    assert extracted() == [(None, 0)]
    model(Says(KINETIC))
    assert extracted() == [(KINETIC, 0.9)]
    model(Says("K=mv^{2}"))
    assert extracted() == [("K=mv^{2}", 0.5)]


def test_without_the_model_the_command_says_how_to_get_it():
    with pytest.raises(CommandError, match="termula ocr fetch"):
        call_command("ocr", "run")
