"""From examples to the files of a set of models, and how well a set does on them."""

import json
from collections.abc import Callable, Sequence
from importlib.util import find_spec
from statistics import fmean

import numpy as np

from search.evaluation.metrics import DEPTH, Graded
from search.evaluation.training.examples import RIGHT, UNJUDGED, Example
from search.evaluation.training.learned import LearnedTrainer
from search.evaluation.training.svm import train_svm
from search.ranking.bundle import FOLDS_FILE, Models, file_name
from search.ranking.folds import FOLD_COUNT, assign_folds

FIGURES = ("P@1", "MRR", "MAP (paper)", "Judged")
SVM_FIGURE = "SVM balanced accuracy"


class TrainingError(Exception):
    """Training cannot go ahead. The message says what to do."""


def require_extra() -> None:
    if not all(map(find_spec, ("libsvm", "lightgbm", "sklearn"))):
        raise TrainingError("Training needs the `train` extra. In a checkout, run: pip install '.[train]'")


def fit(examples: Sequence[Example], on_progress: Callable[[str], None]) -> dict[str, str]:
    """Each model once on all terms, and once without each fold of them."""
    with_images = [example for example in examples if len(example.image_grades)]
    folds = {
        "learned": assign_folds(example.term_key for example in examples),
        "svm": assign_folds(example.term_key for example in with_images),
    }
    if min(map(len, folds.values())) < FOLD_COUNT:
        raise TrainingError(f"Training needs at least {FOLD_COUNT} terms with judged formulas.")
    files, trainer = {FOLDS_FILE: json.dumps(folds)}, LearnedTrainer(examples, folds["learned"])
    for done, fold in enumerate((*range(FOLD_COUNT), None)):
        on_progress(f"Training models: {done} of {FOLD_COUNT + 1} done")
        files |= {file_name(part, fold): text for part, text in trainer.train(fold).items()}
        kept = [example for example in with_images if folds["svm"][example.term_key] != fold]
        right = np.concatenate([example.image_grades for example in kept]) == RIGHT
        files[file_name("svm", fold)] = train_svm(np.concatenate([example.images for example in kept]), right)
    return files


def cross_validated(models: Models, examples: Sequence[Example]) -> dict[str, float]:
    """Means over the terms that have a right answer, each ranked by models that were not trained on it."""
    measures = [_graded(models, example).measures() for example in examples if example.right_count]
    figures = {name: fmean(term[name] for term in measures) for name in FIGURES if measures}
    said: dict[bool, list[bool]] = {True: [], False: []}
    for example in examples:
        svm = models.svm.for_term(example.term_key)
        for features, right in zip(example.images.tolist(), (example.image_grades == RIGHT).tolist(), strict=True):
            said[right].append((svm.decision(features) > 0) == right)
    return figures | ({SVM_FIGURE: fmean(map(fmean, said.values()))} if all(said.values()) else {})


def _graded(models: Models, example: Example) -> Graded:
    model = models.learned.for_term(example.term_key)
    order = np.argsort(-model.forest.predict(model.signals(example.sheet)), kind="stable")
    _, firsts = np.unique(example.formulas[order], return_index=True)
    grades = [None if grade == UNJUDGED else grade for grade in example.grades[order[np.sort(firsts)[:DEPTH]]].tolist()]
    return Graded(grades, known=[RIGHT] * max(example.right_count, grades.count(RIGHT)))
