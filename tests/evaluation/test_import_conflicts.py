"""An import never undoes newer work, and names what it leaves and what it replaces."""

import pytest
from django.db import connection

from search.labels import imports
from search.labels.files import export_labels
from search.labels.history import remove
from search.labels.imports import import_labels
from search.labels.models import Change, Label
from tests.labelling import NOTES, TERM, label, mark, search

pytestmark = pytest.mark.django_db


def load(content, **options):
    data = content.encode() if isinstance(content, str) else content
    return import_labels(data, **{"author": "bo", "made_by": "person"} | options)


def stored():
    return list(Label.objects.order_by("pk").values_list("grade", "corrected_tex"))


@pytest.fixture
def first(add_page, staff_client):
    add_page(NOTES)
    result = search(staff_client)[0]
    mark(staff_client, result, grade=2)
    return result


@pytest.mark.parametrize("file_format", ["csv", "jsonl"])
@pytest.mark.parametrize("later", [{"grade": 0}, {"grade": "none"}, {"tex": "K = b"}, {"tex": ""}, {"undo": None}])
def test_an_older_export_reverts_nothing(first, staff_client, later, file_format):
    mark(staff_client, first, tex="K = a")
    older = export_labels(file_format)
    mark(staff_client, first, **({"undo": Change.objects.latest("pk").pk} if "undo" in later else later))
    newer = stored()
    outcome = load(older)
    assert (stored(), outcome.kept) == (newer, 1)
    assert f"“{TERM}”" in outcome.notes[0] and "changed here later" in outcome.notes[0]
    load(older, overwrite=True)
    assert stored() == [(2, "K = a")]


def test_an_older_export_brings_no_removed_label_back(first):
    older = export_labels("csv")
    remove(Label.objects.get(), "ada")
    assert (load(older).kept, stored()) == (1, [])


def test_a_regraded_row_is_taken_while_a_newer_correction_stays(first, staff_client):
    edited = export_labels("csv").replace(b",2,", b",1,")
    mark(staff_client, first, tex="K = a")
    outcome = load(edited)
    assert (stored(), outcome.changed, outcome.kept) == ([(1, "K = a")], 1, 1)


def test_a_correction_added_in_a_spreadsheet_leaves_the_grade_with_its_author(first):
    load(export_labels("csv").replace(b',2,"",', b',2,"K = a",'))
    assert list(Label.objects.values_list("corrected_tex", "author")) == [("K = a", "ada")]


def test_a_row_with_no_date_does_not_replace_what_a_person_marked(first):
    outcome = label((TERM, first["tex"], 0))
    assert stored() == [(2, "")]
    assert "no date" in outcome.notes[0]


def test_a_file_may_be_edited_and_imported_again_but_its_earlier_copy_reverts_nothing():
    label(("work", "W = F s", 2))
    assert "now has the grade “related”" in label(("work", "W = F s", 1)).notes[0]
    assert (label(("work", "W = F s", 2)).kept, stored()) == (1, [(1, "")])


def test_a_model_does_not_overrule_a_person():
    label(("work", "W = F s", 2))
    assert (label(("work", "W = F s", 0), made_by="model").kept, stored()) == (1, [(2, "")])


def test_each_conflict_is_named():
    label(*(("work", f"W = {number} s", 2) for number in range(15)))
    assert len(label(*(("work", f"W = {number} s", 0) for number in range(15)), made_by="model").notes) == 15


@pytest.mark.parametrize("order", [1, -1])
def test_one_row_grades_and_another_corrects(order):
    load("\n".join(["term,tex,grade,corrected_tex", *["work,W = F s,2,", "work,W=Fs,,W = F d"][::order]]))
    assert stored() == [(2, "W = F d")]


def test_of_two_joined_exports_the_newer_row_holds():
    load("term,tex,grade,labelled_at\nwork,W,0,2024-02-01\nwork,W,2,2024-01-01")
    assert stored() == [(0, "")]


def test_a_large_import_lets_other_writers_in(transactional_db, monkeypatch):
    pauses = []
    monkeypatch.setattr(imports, "_BATCH", 2)
    monkeypatch.setattr(imports.time, "sleep", lambda _: pauses.append((connection.in_atomic_block, len(stored()))))
    label(*(("work", f"W = {number} s", 2) for number in range(5)))
    assert pauses == [(False, 0), (False, 2), (False, 4)]
