import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from django.core.management import CommandError

from search.classification.methods import METHODS
from tests.needs import require

EXPERIMENTS = ("method", "dividers", "comparison")
NEW = [
    {"text": "The kernel of a homomorphism is a subgroup, and a ring has an ideal."},
    {"text": "<p>A <b>photon</b> has energy and momentum but no mass.</p>"},
    {"text": r"\begin{thm} The \emph{sample} median is an estimator with bias. \end{thm}"},
]


@pytest.fixture
def model(classifier, save_lines, records, tmp_path):
    classifier("train", "--data", save_lines(records), "--out", tmp_path / "model")
    return tmp_path / "model"


@pytest.mark.parametrize("method", [name for name in METHODS if name != "kind"])  # it goes by form, not topic
def test_each_method_labels_text_html_and_latex(method, classifier, save_lines, records, tmp_path):
    if any(learner.name == "boosting" for learner in METHODS[method].learners):
        require("lightgbm")
    classifier("train", "--data", save_lines(records), "--out", tmp_path / "m", "--method", method, "--seconds", 1)
    answers, _ = classifier("predict", tmp_path / "m", "--data", save_lines(NEW), "--json")
    assert [answer["label"] for answer in answers] == ["algebra", "physics", "statistics"]
    assert all(sum(answer["probabilities"].values()) == pytest.approx(1, abs=1e-4) for answer in answers)


def test_predict_answers_every_line_in_order(classifier, model, save_lines):
    lines = [NEW[1], "{broken", {"text": ""}, {"path": "gone.pdf"}, NEW[0]]
    answers, warnings = classifier("predict", model, "--data", save_lines(lines), "--json")
    assert ["error" in answer for answer in answers] == [False, True, False, True, False]
    assert (answers[0]["label"], answers[4]["label"]) == ("physics", "algebra")
    assert answers[2]["probability"] < 0.7 < answers[0]["probability"]
    assert "line 2: It is not JSON" in warnings
    assert "line 4: No such file or directory" in warnings


def test_predict_fails_when_no_line_can_be_read(classifier, model, save_lines):
    with pytest.raises(SystemExit, match="1"):
        classifier("predict", model, "--data", save_lines(["{broken"]), "--json")


def test_bad_rows_are_named_and_the_rest_are_learned(classifier, save_lines, records, tmp_path):
    bad = [{"text": "no label"}, "[1]", {"text": " ", "label": "physics"}, {"text": "x", "label": ["a", "b"]}]
    data = save_lines([*bad, {"text": "force", "label": " PHYSICS"}, *records])
    [summary], warnings = classifier("train", "--data", data, "--out", tmp_path / "m", "--json")
    assert (summary["classes"], summary["left_out"]) == ({"algebra": 12, "physics": 13, "statistics": 12}, 4)
    for complaint in (
        "1: It has no label",
        "2: It is not a JSON object",
        "3: Its text is empty",
        "4: Its label is not",
    ):
        assert f"line {complaint}" in warnings


def test_one_document_a_class_is_enough_and_numbers_stay_numbers(classifier, save_lines, tmp_path):
    data = save_lines([{"text": "素数と整数", "label": 11}, {"text": "行列の固有値", "label": 15}])
    classifier("train", "--data", data, "--out", tmp_path / "m")
    answers, _ = classifier("predict", tmp_path / "m", "--data", save_lines([{"text": "固有値を求める"}]), "--json")
    assert answers[0]["label"] == 15


def test_a_folder_a_class_is_learned_without_the_folders_names(classifier, records, tmp_path):
    for number, record in enumerate(records[::3]):
        (folder := tmp_path / "documents" / record["label"]).mkdir(parents=True, exist_ok=True)
        (folder / f"{number}.md").write_text(record["text"])
        (folder / ".DS_Store").write_bytes(b"\0")
    _, warnings = classifier("train", "--data", tmp_path / "documents", "--out", tmp_path / "m")
    answers, _ = classifier("predict", tmp_path / "m", "--data", tmp_path / "documents", "--json")
    assert warnings == ""
    assert [answer["label"] for answer in answers] == [record["label"] for record in records[::3]]
    assert "address" not in [block["block"] for block in json.loads((tmp_path / "m/model.json").read_text())["blocks"]]


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ([], "is empty"),
        ([{"text": "energy", "label": "a"}], "two classes or more"),
        ([{"text": "energy", "class": "a"}], "has no 'label', only class, text"),
        ([{"text": "1", "label": "a"}, {"text": "2", "label": "b"}], "no words to learn from"),
    ],
)
def test_data_that_cannot_be_learned_is_explained(lines, message, classifier, save_lines, tmp_path):
    with pytest.raises(CommandError, match=message):
        classifier("train", "--data", save_lines(lines), "--out", tmp_path / "m")
    assert not (tmp_path / "m").exists()


def test_a_missing_or_damaged_model_is_explained(classifier, model, save_lines):
    with pytest.raises(CommandError, match="holds no model"):
        classifier("predict", model / "other", "--data", save_lines(NEW))
    (model / "arrays.npz").write_bytes((model / "arrays.npz").read_bytes()[:200])
    with pytest.raises(CommandError, match="is damaged"):
        classifier("predict", model, "--data", save_lines(NEW))


def test_without_the_extra_predicting_works_and_training_says_what_to_install(model, save_lines, tmp_path):
    program = (
        "import sys; sys.modules.update(dict.fromkeys(['sklearn', 'scipy', 'lightgbm', 'imblearn']));"
        "from search.cli import main; main()"
    )
    environment = os.environ | {"TERMULA_HOME": str(tmp_path / "home"), "TERMULA_SOURCES": "library"}

    def run(*arguments):
        command = [sys.executable, "-c", program, "classifier", *arguments, "--data", save_lines(NEW)]
        return subprocess.run(command, env=environment, cwd=Path(__file__).parents[2], capture_output=True, text=True)

    assert run("predict", model).stdout.startswith("line 1: algebra")
    refused = run("train", "--out", tmp_path / "other")
    assert refused.returncode == 1
    assert "pip install '.[train]'" in refused.stderr


@pytest.mark.needs("lightgbm")
def test_the_report_runs_both_papers_experiments(classifier, save_lines, records, tmp_path):
    lines, _ = classifier("report", "--data", save_lines(records), "--out", tmp_path, "--seconds", 1, "--json")
    method, dividers, comparison = ([x for x in lines if x["experiment"] == name] for name in EXPERIMENTS)
    assert method[0]["accuracy"] == 1
    assert [line["divider"] for line in dividers] == [2, 4, 6, 8, 10, 12, 14, 16, 18, None] * 2
    features = [line["features"] for line in dividers[:10]]
    assert features == sorted(features)
    assert features[0] < features[-1]
    assert (tmp_path / "dividers.png").read_bytes().startswith(b"\x89PNG")
    treatments = {(x["learner"], x["stemmed"], x["weighting"], x["smote"]) for x in comparison[:-1]}
    assert len(treatments) == 4 * 2 * 2 * 2
    assert comparison[-1]["members"]
    assert [each["label"] for each in comparison[-1]["classes"]] == ["algebra", "physics", "statistics"]


def test_the_report_for_people_names_its_split(classifier, save_lines, records):
    text, _ = classifier("report", "--data", save_lines(records), "--only", "method", "--folds", 3)
    assert "3 folds, split by site" in text
    assert "Accuracy 1.000" in text
