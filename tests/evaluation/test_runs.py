import json
import sys

import ir_measures
import pytest
from django.core.management import CommandError, call_command
from ir_measures import AP, RR, P, nDCG

from search.evaluation.folds import FOLDS_FILE, fold_file
from search.evaluation.models import Run
from search.evaluation.runs import Plan, carry_out, fail_lost_runs, plan_run
from search.ingest.samples import FOLDER, install_sample_labels
from search.language.terms import Term
from search.ranking.model_set import shipped_models
from search.ranking.rankers import RANKERS, SIGNALS
from search.runtime.heartbeats import beating
from search.runtime.model_store.models import Training
from tests.labelling import BURIED, NOTES, TERM, label, search, texs
from tests.small_web import html

pytestmark = pytest.mark.needs("libsvm", "lightgbm")  # "kinetic energy" is scored by fold models
FIRST = r"K = \frac{1}{2} m v^2"
NEW_TERM = "school"  # in the notes, and unknown to the shipped models


@pytest.fixture(autouse=True)
def _notes(add_page):
    add_page(NOTES)


@pytest.fixture
def evaluate(capsys):
    def run(*arguments):
        call_command("evaluate", "--json", *arguments)
        return json.loads(capsys.readouterr().out)

    return run


@pytest.fixture
def trained_term(add_page):
    """A labelled term that the shipped models were trained on."""
    term = min(key for key in json.loads(shipped_models().files[FOLDS_FILE])["svm"] if Term(key).key == key)
    add_page(html(rf"<p>The {term} is \[ a + b = c + d \]</p>"), "trained.html")
    label((term, "a + b = c + d", 2))
    return term


def scored(report):
    return {term["term"]: term["trained"] for term in report["terms"]}


def test_a_ranker_is_scored_on_its_own_order_and_not_on_what_labels_make_of_it(evaluate, client):
    label((TERM, BURIED, 2), (TERM, FIRST, 0), (TERM, "in = no + document", 2))
    assert texs(search(client))[0] == BURIED
    report = evaluate()
    assert report["terms"][0]["rankers"]["paper"]["grades"] == [0] + [None] * 9
    assert report["rankers"]["paper"]["overall"]["MRR"]["mean"] == 0
    assert report["data_set"]["HTML"] == {"right": 1, "formulas": 16, "documents": 1}
    assert "count for nothing: 1." in report["notes"][-1]


def test_every_ranker_and_signal_is_reported(evaluate):
    label((TERM, FIRST, 2), (TERM, BURIED, 2))
    rankers = evaluate()["rankers"]
    assert {name: tuple(figures["without"]) for name, figures in rankers.items()} == {r: SIGNALS[r] for r in RANKERS}
    html_part, pdf_part = (rankers["paper"]["parts"][part] for part in ("HTML", "PDF"))
    assert (html_part["precision"][1], html_part["recall"][1], html_part["MAP (paper)"]) == (0.5, 0.5, 0.5)
    assert pdf_part["MRR"] == 0


def test_terms_of_the_shipped_models_are_left_out_unless_fold_models_are_asked_for(evaluate, trained_term):
    label((NEW_TERM, FIRST, 2), ("never searched", "a + b = c", 2))
    report = evaluate("--no-ablation")
    assert (scored(report), report["left_out"]) == ({NEW_TERM: ""}, [trained_term])
    assert report["unsearched"] == ["never searched"]
    assert "Left out: 1 term that the models were trained on." in report["notes"]
    assert scored(evaluate("--trained-terms", "folds")) == {NEW_TERM: "", trained_term: "shipped"}


def test_fold_models_step_in_when_nothing_else_is_left(evaluate, trained_term):
    label(("never searched", "a + b = c", 2))
    assert "would leave nothing: 1 term" in evaluate()["notes"][1]
    with pytest.raises(CommandError, match="fold models could score"):
        evaluate("--trained-terms", "leave-out")


def test_without_the_extra_trained_terms_are_left_out_and_the_report_says_how_to_score_them(
    evaluate, trained_term, monkeypatch
):
    monkeypatch.setitem(sys.modules, "termula_examples", None)
    with pytest.raises(CommandError, match=r"Left out: 1 term.*pip install '.\[train\]'"):
        evaluate()
    label((NEW_TERM, FIRST, 2))
    report = evaluate("--no-ablation", "--trained-terms", "folds")
    assert (scored(report), report["left_out"]) == ({NEW_TERM: ""}, [trained_term])
    assert "pip install '.[train]'" in report["notes"][2]


def test_a_term_trained_on_here_is_flagged_and_scored_by_a_stored_fold_model(evaluate, monkeypatch):
    monkeypatch.setitem(sys.modules, "lightgbm", None)
    label((NEW_TERM, FIRST, 2))
    files = dict(shipped_models().files)
    files |= {fold_file(name, 0): text for name, text in files.items()}
    folds = {model: terms | {Term(NEW_TERM).key: 0} for model, terms in json.loads(files[FOLDS_FILE]).items()}
    # The model that saw every term is unusable, so the run fails if it is so much as loaded.
    broken = dict.fromkeys(("svm.txt", "trees.txt"), "broken")
    Training.objects.create(is_active=True, files=files | {FOLDS_FILE: json.dumps(folds), **broken})
    assert scored(evaluate()) == {NEW_TERM: "here"}


def test_samples_are_scored_only_until_the_site_has_labels(evaluate, configure):
    configure(samples=True, sources=("searxng",))  # the sample notes are not needed, and are slow to read
    install_sample_labels()
    assert evaluate("--no-ablation")["with_samples"]
    label(("school", FIRST, 1))
    assert scored(evaluate("--no-ablation")) == {"school": ""}
    with_samples = scored(evaluate("--no-ablation", "--with-samples", "--trained-terms", "folds"))
    assert with_samples.keys() == {"school", TERM, "運動エネルギー"}


def test_the_trec_files_give_the_same_figures_in_ir_measures(evaluate, add_page, tmp_path):
    add_page((FOLDER / "notes" / "mechanics-handout.pdf").read_bytes(), "handout.pdf")
    label((TERM, FIRST, 1), (TERM, "y_2 = ax + 2b", 2), (TERM, BURIED, 2), ("school", "y_0 = ax + 0b", 2))
    report = evaluate("--no-ablation", "--export", str(tmp_path))
    names = {RR(rel=2): "MRR", AP(rel=2): "MAP (TREC)", nDCG @ 10: "nDCG", P(rel=2) @ 1: "P@1"}
    assert report["rankers"]["paper"]["parts"]["MIX"]["MRR"] > 0
    for ranker, figures in report["rankers"].items():
        for part, ours in figures["parts"].items():
            qrels = ir_measures.read_trec_qrels(str(tmp_path / f"qrels-{part.lower()}.txt"))
            run = ir_measures.read_trec_run(str(tmp_path / f"run-{ranker}-{part.lower()}.txt"))
            theirs = ir_measures.calc_aggregate(names, list(qrels), list(run))
            assert theirs == pytest.approx({measure: ours[name] for measure, name in names.items()})


def test_a_saved_run_stays_as_it_was_and_the_pages_show_the_commands_numbers(evaluate, staff_client, capsys):
    label((TERM, "y_1 = ax + 1b", 2))
    first = evaluate()
    label((TERM, FIRST, 2))
    second = evaluate("--compare", str(first["run"]))
    assert evaluate("--run", str(first["run"])) == first
    was = first["rankers"]["paper"]["overall"]["MRR"]["mean"]
    assert second["comparison"]["rankers"]["paper"]["moved"] == [{"term": TERM, "before": was, "after": 1}]
    assert second["comparison"]["regraded"] == 1

    call_command("evaluate", "--run", str(first["run"]))
    page = f"/evaluation/{first['run']}/"
    compared = staff_client.get("/evaluation/compare", {"earlier": first["run"], "later": second["run"]})
    for shown in (capsys.readouterr().out, staff_client.get(page).text, compared.text):
        assert f"{was:.3f}" in shown
    assert f'"paper","MIX","","MRR",{was}' in staff_client.get(f"{page}files/figures.csv").text
    assert staff_client.get(f"{page}plots/f-paper.png").content.startswith(b"\x89PNG")
    assert staff_client.get(f"{page}plots/other.png").status_code == 404


def test_a_run_that_cannot_finish_says_why(staff_client):
    empty, lost = plan_run(Plan()), plan_run(Plan())
    carry_out(empty)
    Run.objects.filter(pk=lost.pk).update(state=Run.State.RUNNING)
    with beating(f"run {lost.pk}"):
        fail_lost_runs()
    assert Run.objects.get(pk=lost.pk).state == Run.State.RUNNING
    fail_lost_runs()
    assert "no labels yet" in staff_client.get(f"/evaluation/{empty.pk}/").text
    assert "process was stopped" in staff_client.get(f"/evaluation/{lost.pk}/").text
