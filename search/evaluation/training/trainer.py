"""From examples to the files of a set of models."""

import json
from collections.abc import Callable, Sequence
from importlib.util import find_spec

import numpy as np

from search.evaluation.folds import FOLD_COUNT, FOLDS_FILE, Folds, assign_folds, fold_file
from search.evaluation.training.examples import PACKAGE, RIGHT, Example
from search.evaluation.training.learned import LearnedTrainer
from search.evaluation.training.svm import train_svm
from search.ranking.model_set import SVM_FILE

HOW_TO_INSTALL = "In a checkout, run: pip install '.[train]'"


class TrainingError(Exception):
    """Training cannot go ahead. The message says what to do."""


def has_extra() -> bool:
    return all(map(find_spec, ("libsvm", "lightgbm", "sklearn", PACKAGE)))


def require_extra() -> None:
    if not has_extra():
        raise TrainingError(f"Training needs the `train` extra. {HOW_TO_INSTALL}")


def train(examples: Sequence[Example], on_progress: Callable[[str], None]) -> dict[str, str]:
    """Each model on all terms, for searches, and without each fold of them, to measure it."""
    folds = {
        "learned": assign_folds(example.term_key for example in examples),
        "svm": assign_folds(example.term_key for example in examples if len(example.image_grades)),
    }
    if min(map(len, folds.values())) < FOLD_COUNT:
        raise TrainingError(f"Training needs at least {FOLD_COUNT} terms with judged formulas.")
    return {FOLDS_FILE: json.dumps(folds)} | fit(examples, folds, (*range(FOLD_COUNT), None), on_progress)


def fit(
    examples: Sequence[Example],
    folds: Folds,
    without: Sequence[int | None],
    on_progress: Callable[[str], None] = lambda _: None,
) -> dict[str, str]:
    """Both models once without each fold of `without`, where None leaves no term out."""
    files: dict[str, str] = {}
    trainer = LearnedTrainer(examples, folds["learned"])
    for done, fold in enumerate(without):
        on_progress(f"Training models: {done} of {len(without)} done")
        kept = [each for each in examples if len(each.image_grades) and folds["svm"][each.term_key] != fold]
        right = np.concatenate([example.image_grades for example in kept]) == RIGHT
        svm = train_svm(np.concatenate([example.images for example in kept]), right)
        files |= {fold_file(name, fold): text for name, text in (trainer.train(fold) | {SVM_FILE: svm}).items()}
    return files
