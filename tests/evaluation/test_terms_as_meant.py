"""The labels of "kinetic energy" count for "kinetic energy formula"."""

import pytest

from search.evaluation.runs import Plan, carry_out, plan_run
from search.labels.models import Label
from tests.labelling import TERM, label, mark, search
from tests.small_web import KINETIC

FRAMED = f"{TERM} formula"


@pytest.fixture(autouse=True)
def _labelled(add_page):
    add_page(KINETIC)
    label((TERM, r"K = \frac12 m v^2", 2), (FRAMED, "F = -k x_0", 0))


@pytest.mark.needs("libsvm", "lightgbm")
def test_evaluation_grades_by_them_and_knows_that_the_term_was_trained_on():
    carry_out(run := plan_run(Plan("folds", ablation=False)))
    [framed] = (row for row in run.summary["terms"] if row["term"] == FRAMED)
    assert (framed["trained"], sorted(framed["rankers"]["learned"]["grades"])) == ("shipped", [0, 2])
    carry_out(run := plan_run(Plan("leave-out", ablation=False)))
    assert "Left out: 2 terms" in run.error


def test_the_queue_does_not_ask_again(staff_client):
    assert [result["term"] for result in staff_client.get("/labels/queue").context["results"]] == [TERM]


def test_a_new_grade_goes_to_the_term_as_typed_and_clearing_takes_what_is_shown(staff_client):
    right = search(staff_client)[0]
    grades = Label.objects.filter(formula_key=right["key"]).order_by("pk").values_list("term", "grade")
    mark(staff_client, right, FRAMED, grade=1)
    assert list(grades.all()) == [(TERM, 2), (FRAMED, 1)]
    assert (
        'class="right" aria-keyshortcuts="r" aria-pressed="true"'
        in mark(staff_client, right, FRAMED, grade="none").text
    )
    mark(staff_client, right, FRAMED, grade="none")
    assert not grades.exists()
