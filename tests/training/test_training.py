import io
import json
import sys
from dataclasses import replace
from unittest.mock import patch

import numpy as np
import pytest
from django.core.management import CommandError, call_command

from search.evaluation.folds import FOLD_COUNT, fold_file, was_trained_on
from search.evaluation.runs import Plan, carry_out, plan_run
from search.evaluation.training import comparison, examples, trainer, trainings
from search.evaluation.training.examples import load_examples, save_examples
from search.evaluation.training.fold_models import held_out
from search.evaluation.training.judgments import judged_example
from search.labels.terms import labelled_terms
from search.language.terms import Term
from search.ranking.evidence import Query
from search.ranking.learned.agreement import agreement_signals
from search.ranking.learned.sheet import Sheet
from search.ranking.learned.shortlist import shortlist
from search.ranking.learned.trees import Forest
from search.ranking.model_set import LEARNED_FILES, SVM_FILE, Models, shipped_models
from search.runtime.model_store.models import Training
from search.searches.rankers import active_models
from tests.documents import hits
from tests.labelling import label
from tests.small_web import KINETIC, html

pytestmark = pytest.mark.needs("libsvm", "lightgbm")
NOTES = ("The energy is defined as $$E = m c^2$$ and so $$E = 9 \\times 10^{16}$$", "Energy: $$E = M c^2$$")


@pytest.fixture
def few_examples():
    return examples.shipped_file()


def train(*arguments):
    output = io.StringIO()
    call_command("train", *arguments, stdout=output, stderr=io.StringIO())
    return output.getvalue()


def test_numpy_applies_trees_as_lightgbm_does():
    import lightgbm

    signals = np.random.default_rng(0).normal(size=(500, 4)).astype(np.float32)
    settings = {"objective": "cross_entropy", "verbose": -1, "use_missing": False, "num_threads": 1}
    booster = lightgbm.train(settings, lightgbm.Dataset(signals, signals[:, 0] * signals[:, 1] > 0), 20)
    forest = Forest.parse(booster.model_to_string())
    assert np.allclose(forest.predict(signals), booster.predict(signals, raw_score=True))
    moves = forest.moves(np.eye(4, dtype=bool))[forest.leaves(signals)].sum(0)
    assert np.allclose(forest.baseline + moves.sum(1), forest.predict(signals))
    assert abs(moves[:, :2]).mean() > 5 * abs(moves[:, 2:]).mean()


def test_the_shipped_examples_have_the_signals_that_the_code_computes(few_examples):
    computed = Sheet.of(shortlist(Query(Term("energy")), hits(*NOTES))).signal_names
    assert sorted(load_examples(few_examples)[0].sheet.signal_names) == sorted(computed)


def test_saved_examples_hold_no_formula_yet_give_the_same_signals(tmp_path):
    example = judged_example(Query(Term("energy")), hits(*NOTES), [{"tex": "E=mc^{2}", "grade": 2}], for_svm=True)
    save_examples([example], tmp_path / "examples.npz")
    [loaded] = load_examples(tmp_path / "examples.npz")
    assert sorted(loaded.grades) == [-1, -1, 2]
    assert not {shape.symbols for shape in loaded.sheet.outlines} & {shape.symbols for shape in example.sheet.outlines}
    before, after = (agreement_signals(each.sheet, np.arange(3.0)) for each in (example, loaded))
    assert all(np.allclose(before[name], after[name], atol=1e-5) for name in before)


def test_a_terms_own_labels_train_the_ranker_but_not_the_models_that_score_it(few_examples):
    target, *others = load_examples(few_examples)
    flipped = replace(target, grades=target.grades[::-1], image_grades=target.image_grades[::-1])
    one, two = (Models("", trainer.train([each, *others], lambda _: None)) for each in (target, flipped))
    assert held_out(one, target.term_key).files == held_out(two, target.term_key).files
    assert all(one.files[name] != two.files[name] for name in (*LEARNED_FILES, SVM_FILE))


def test_fold_models_are_made_once_for_the_same_examples_and_models(few_examples, configure, tmp_path, caplog):
    configure(home=tmp_path)
    everything = trainer.train(known := load_examples(few_examples), lambda _: None)
    shipped = {name: everything[name] for name in shipped_models().files}

    def fold_models(files):
        caplog.clear()
        return held_out(Models("", files), known[0].term_key).files, "Training the fold models" in caplog.text

    expected, _ = fold_models(everything)
    assert fold_models(shipped) == (expected, True)
    assert fold_models(shipped) == (expected, False)
    assert fold_models(shipped | {SVM_FILE: "another"})[1]
    save_examples(known[1:], fewer := tmp_path / "fewer.npz")
    with patch.object(examples, "shipped_file", lambda: fewer):
        assert fold_models(shipped)[1]


@pytest.mark.django_db
def test_training_uses_the_sites_labels_reports_before_and_after_and_can_be_undone(add_page, tmp_path):
    add_page(KINETIC.replace("kinetic energy", "vital force"))
    rows = [{"term": term, "tex": r"K=\frac12 mv^2", "grade": 2} for term in ("vital force", "unheard of")]
    (tmp_path / "labels.jsonl").write_text("\n".join(map(json.dumps, rows)))
    call_command("labels", "import", str(tmp_path / "labels.jsonl"), stdout=io.StringIO())

    report = json.loads(train("--json"))
    assert [(group["name"], group["terms"]) for group in report["groups"]] == [
        ("This site’s terms", 1),
        ("Shipped terms", 6),
    ]
    assert report["groups"][0]["figures"][1]["name"] == "MRR" and report["groups"][0]["figures"][1]["before"] == 1
    assert report["without_documents"] == ["unheard of"]
    assert report["in_use"] == (not report["setback"]) == (active_models() is not shipped_models())

    train("--use", str(report["training"]))
    assert was_trained_on(active_models(), Term("vital force").key)
    assert "in use" in train("--list").splitlines()[0]
    with pytest.raises(CommandError, match="no finished training 99"):
        train("--use", "99")
    assert json.loads(train("--json"))["in_use"]  # the same models again are no worse
    train("--use", "shipped")
    assert active_models() is shipped_models()


@pytest.mark.django_db
def test_the_figures_of_a_training_are_those_of_an_evaluation(add_page):
    add_page(KINETIC.replace("kinetic energy", "vital force"))
    add_page(KINETIC.replace("kinetic energy", "living force"), "force.html")
    add_page(KINETIC, "kinetic.html")
    right = r"K=\frac12 mv^2"
    label(("vital force", right, 2), ("living force", right, 0), ("kinetic energy", right, 2))
    own = json.loads(train("--json"))["groups"][0]
    for models, side in (("shipped", "before"), (str(Training.objects.get().pk), "after")):
        train("--use", models)
        carry_out(run := plan_run(Plan(ablation=False)))
        assert own["terms"] == len(run.summary["terms"]) == 2
        assert own["figures"][1][side] == run.summary["rankers"]["learned"]["overall"]["MRR"]["mean"]


@pytest.mark.parametrize(
    ("own", "shipped", "is_worse"),
    [(0.1, 0, False), (0.1, -0.005, False), (0.1, -0.05, True), (0, -0.005, True), (-0.001, 0.1, True)],
)
def test_only_a_gain_on_the_sites_terms_excuses_a_small_loss_on_the_shipped(own, shipped, is_worse):
    groups = [
        {"name": name, "figures": [{"name": "MRR", "before": 0.5, "after": 0.5 + change}]}
        for name, change in ((comparison.OWN, own), (comparison.SHIPPED, shipped))
    ]
    assert bool(comparison.setback(groups)) == is_worse


@pytest.mark.django_db
def test_a_term_with_formula_after_it_is_trained_with_its_bare_terms_labels_and_fold(add_page):
    add_page(KINETIC)
    label(("kinetic energy", r"K=\frac12 mv^2", 2), ("kinetic energy formula", "F = -k x_0", 0))
    terms = {each.term.key: each for each in labelled_terms()}
    example = trainings._own_example(terms["kinetic energy formula"], terms)
    assert (example.term_key, sorted(example.grades)) == ("kineticenergy", [0, 2])


@pytest.mark.django_db
def test_without_the_extra_training_says_how_to_install_it(monkeypatch, admin_client):
    monkeypatch.setitem(sys.modules, "lightgbm", None)
    with pytest.raises(CommandError, match=r"pip install .*\[train\]"):
        train()
    assert "[train]" in admin_client.post("/training/start", follow=True).text
    assert not Training.objects.exists()


def test_the_shipped_models_can_be_built_again_from_judgments(web, tmp_path):
    terms = [f"{name} number" for name in ("alpha", "beta", "gamma", "delta", "kappa", "omega")]
    for number, term in enumerate(terms):
        web.publish(
            f"/{number}", html(rf"<p>The {term} is \[Z = x^{number} + y\], not \[\frac{{1}}{{2}} + 3 - 45\]</p>")
        )
    judged = [[{"tex": f"Z=x^{n}+y", "grade": 2}, {"tex": r"\frac12+3-45", "grade": 0}] for n in range(len(terms))]
    lines = (json.dumps({"term": term, "judged": entries}) for term, entries in zip(terms, judged, strict=True))
    (tmp_path / "judgments.jsonl").write_text("\n".join(lines))
    models, package = tmp_path / "search" / "shipped", tmp_path / "termula_examples"
    package.mkdir()
    assert "MRR" in train("--judgments", str(tmp_path / "judgments.jsonl"), "--out", str(models))
    assert {path.name for path in models.iterdir()} == set(shipped_models().files)
    assert len(load_examples(package / "examples.npz")) == len(terms)


def test_worse_models_are_not_used_until_an_admin_chooses_them(workers, live_server, page, admin_user):
    files = shipped_models().files  # as its own fold models they have seen every term, so no training matches them
    folds = {fold_file(name, fold): text for name, text in files.items() for fold in range(FOLD_COUNT)}
    better = Training.objects.create(state="finished", is_active=True, files=files | folds)
    page.goto(f"{live_server.url}/training/")
    page.get_by_label("Username").fill("admin")
    page.get_by_label("Password").fill("password")
    page.keyboard.press("Enter")
    page.get_by_role("button", name="Train now").click()
    page.get_by_text("Not put into use").wait_for(timeout=120_000)
    assert Training.objects.get(is_active=True) == better
    page.get_by_role("button", name="Use these models").click()
    page.get_by_text("Not put into use").wait_for(state="detached")
    assert Training.objects.get(is_active=True) != better
    page.get_by_role("button", name="Go back to these").click()
    page.get_by_role("button", name="Go back to these").wait_for(state="detached")
    assert active_models() is shipped_models()
