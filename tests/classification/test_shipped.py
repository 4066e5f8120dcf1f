import pytest

from extraction import Document, extract
from search.classification.model import load
from search.classification.shipped import FOLDER, KINDS, SUBJECTS, classify
from search.ingest.samples import FOLDER as SAMPLES


def classes_of(name):
    data = (SAMPLES / "notes" / name).read_bytes()
    return classify(extract(data, name=name), "https://notes.test/a", data)


@pytest.mark.parametrize(
    ("name", "subject"),
    [
        ("electromagnetism.html", "physics"),
        ("distributions.html", "probability-statistics"),
        ("matrices.html", "linear-algebra"),
        ("integration.html", "analysis"),
        ("ja-physics.html", "physics"),
        ("ja-probability.html", "probability-statistics"),
    ],
)
def test_the_sample_notes_get_their_subjects(name, subject):
    assert classes_of(name).subject == subject


def test_slides_are_told_from_notes():
    assert classes_of("learning-slides.pdf").kind == "slides"
    assert classes_of("linear-algebra-notes.pdf").kind != "slides"


@pytest.mark.parametrize("text", ["", "Stir the butter into the flour, and bake until golden."])
def test_a_document_of_no_subject_gets_none_but_still_a_kind(text):
    classes = classify(Document("text", "", text, ()), "", b"")
    assert classes.subject is None
    assert classes.kind in KINDS


def test_every_class_has_a_name_for_people():
    assert set(load(FOLDER / "subject").labels) == {*SUBJECTS, "other"}
    assert set(load(FOLDER / "kind").labels) == set(KINDS)
