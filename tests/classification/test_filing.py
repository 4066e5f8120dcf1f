import pytest

from search.classification import shipped
from search.classification.models import Verdict
from search.classification.verdicts import classify_missing
from search.ingest.backlog import reread
from search.ingest.samples import FOLDER as SAMPLES
from search.library.models import Conversion
from search.runtime.processes import worker_pool
from search.runtime.tasks import Tasks


def note(name):
    return (SAMPLES / "notes" / name).read_bytes()


@pytest.fixture
def physics(add_page):
    return add_page(note("electromagnetism.html"))


def test_an_added_document_is_classified(physics):
    assert physics.verdict.subject == "physics"
    assert physics.verdict.kind in shipped.KINDS


def test_only_the_documents_asked_for_are_classified(physics, add_page):
    other = add_page(note("matrices.html"), "other.html")
    Verdict.objects.all().delete()
    classify_missing([other.pk, other.pk + 1000])
    assert list(Verdict.objects.values_list("document", "subject")) == [(other.pk, "linear-algebra")]
    classify_missing()
    assert Verdict.objects.count() == 2


def test_with_nothing_missing_a_call_is_one_query(physics, django_assert_num_queries):
    with django_assert_num_queries(2):
        classify_missing()
        classify_missing([physics.pk])


def test_new_content_gets_a_new_verdict_and_keeps_the_correction(physics, add_page):
    Verdict.objects.update(corrected_kind="blog")
    add_page(note("matrices.html"))
    assert Verdict.objects.values_list("subject", "corrected_kind").get() == ("linear-algebra", "blog")


def test_another_conversion_of_the_same_bytes_gets_a_new_verdict(physics):
    Verdict.objects.update(subject="analysis")
    Conversion.objects.update(reader_version=0)
    tasks = Tasks()
    tasks.start(reread(physics.original_id, worker_pool()))
    tasks.finish()
    classify_missing()
    assert Verdict.objects.get().subject == "physics"


def test_other_models_give_a_new_verdict(physics):
    Verdict.objects.update(subject="analysis", edition=shipped.edition() + 1)
    classify_missing()
    assert Verdict.objects.get().subject == "physics"


def test_out_of_time_it_leaves_the_rest_for_later(physics):
    Verdict.objects.all().delete()
    classify_missing(seconds=0)
    assert not Verdict.objects.exists()
