"""New models against those in use: their figures side by side, and whether they are worse."""

from collections.abc import Sequence
from statistics import fmean
from typing import Any

import numpy as np

from search.evaluation.metrics import DEPTH, Graded
from search.evaluation.runs import Plan, score_terms
from search.evaluation.training.examples import RIGHT, UNJUDGED, Example
from search.evaluation.training.fold_models import held_out
from search.evaluation.trials import Trial, graded
from search.labels.terms import graded_labels
from search.ranking.model_set import Models

Group = dict[str, Any]

OWN, SHIPPED = "This site’s terms", "Shipped terms"
_FIGURES = ("P@1", "MRR", "MAP (paper)", "Judged")
_SVM_FIGURE = "SVM balanced accuracy"
_PAPER_FIGURE = "MRR of the paper ranker"
_DECIDING = ("P@1", "MRR", "MAP (paper)", _PAPER_FIGURE)
_PRICE_OF_A_GAIN = 0.01  # what the shipped terms may lose, if the site's own gain
_ROUNDING = 1e-9


def compare(before: Models, after: Models, shipped: Sequence[Example]) -> list[Group]:
    """The site's terms are chosen and scored as an evaluation does it. `terms` counts those in the means."""
    labels = graded_labels(with_samples=False)
    trials = [score_terms(labels, models, Plan(ablation=False)).trials for models in (before, after)]
    groups = [_group(OWN, len(trials[1]), *map(_means, trials))] if all(trials) else []
    answerable = sum(bool(example.right_count) for example in shipped)
    return [*groups, _group(SHIPPED, answerable, *(cross_validated(models, shipped) for models in (before, after)))]


def setback(groups: Sequence[Group]) -> str:
    """The first figure that makes the new models worse, in words; empty if there is none."""
    deciding = [(group["name"], each) for group in groups for each in group["figures"] if each["name"] in _DECIDING]
    has_gained = any(name == OWN and each["after"] > each["before"] + _ROUNDING for name, each in deciding)
    for name, each in deciding:
        if each["before"] - each["after"] > (_PRICE_OF_A_GAIN if name == SHIPPED and has_gained else _ROUNDING):
            return f"{each['name']} fell from {each['before']:.3f} to {each['after']:.3f} on {name.lower()}"
    return ""


def cross_validated(models: Models, examples: Sequence[Example]) -> dict[str, float]:
    """Means over the terms that have a right answer, each ranked by models that were not trained on it."""
    measures = [_graded(models, example).measures() for example in examples if example.right_count]
    figures = {name: fmean(term[name] for term in measures) for name in _FIGURES if measures}
    said: dict[bool, list[bool]] = {True: [], False: []}
    for example in examples:
        svm = held_out(models, example.term_key).svm
        for features, right in zip(example.images.tolist(), (example.image_grades == RIGHT).tolist(), strict=True):
            said[right].append((svm.decision(features) > 0) == right)
    return figures | ({_SVM_FIGURE: fmean(map(fmean, said.values()))} if all(said.values()) else {})


def _graded(models: Models, example: Example) -> Graded:
    model = held_out(models, example.term_key).learned
    sheet = example.sheet
    sifted = model.sifted(dict(zip(sheet.signal_names, sheet.signals.T, strict=True)), np.zeros(len(sheet.signals)))
    order = sifted[np.argsort(-model.scores(model.signals(sheet.only(sifted)))[0], kind="stable")]
    _, firsts = np.unique(example.formulas[order], return_index=True)
    grades = [None if grade == UNJUDGED else grade for grade in example.grades[order[np.sort(firsts)[:DEPTH]]].tolist()]
    return Graded(grades, known=[RIGHT] * max(example.right_count, grades.count(RIGHT)))


def _means(trials: Sequence[Trial]) -> dict[str, float]:
    measures = [graded(trial, "learned").measures() for trial in trials]
    means = {name: fmean(term[name] for term in measures) for name in _FIGURES}
    return means | {_PAPER_FIGURE: fmean(graded(trial, "paper").reciprocal_rank() for trial in trials)}


def _group(name: str, terms: int, before: dict[str, float], after: dict[str, float]) -> Group:
    figures = [{"name": figure, "before": before[figure], "after": after[figure]} for figure in after]
    return {"name": name, "terms": terms, "figures": figures}
